use crate::shared::shared;
use crate::support::{ARM_BVH, Folder, Outcome, items, number, place};
use serde_json::{Value, json};

/// A rig of one joint, with clips of these names that each move it up for a second.
fn with_clips(names: &[&str]) -> String {
    let channel = json!({ "sampler": 0, "target": { "node": 0, "path": "translation" } });
    let clip = |name| json!({ "name": name, "channels": [channel], "samplers": [{ "input": 0, "output": 1 }] });
    let accessor =
        |at: u32, shape| json!({ "bufferView": 0, "byteOffset": at, "componentType": 5126, "count": 2, "type": shape });
    let floats = [0.0_f32, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0];
    let bytes: String =
        floats.iter().flat_map(|float| float.to_le_bytes()).map(|byte| format!("%{byte:02x}")).collect();
    json!({
        "asset": { "version": "2.0" },
        "nodes": [{ "name": "only" }],
        "buffers": [{ "byteLength": 32, "uri": format!("data:application/octet-stream,{bytes}") }],
        "bufferViews": [{ "buffer": 0, "byteLength": 32 }],
        "accessors": [accessor(0, "SCALAR"), accessor(8, "VEC3")],
        "animations": names.iter().map(clip).collect::<Vec<_>>(),
    })
    .to_string()
}

/// The last frame of a second in which `step` came first.
fn after(folder: &Folder, graph: &str, step: Value) -> Value {
    let mut script = json!({ "version": 1, "frames": 30, "steps": [step] });
    script["steps"][0]["frame"] = 0.into();
    std::fs::write(folder.path("script.json"), script.to_string()).unwrap();
    folder.run(&format!("run {graph} --script script.json --dt 1/40 --joints all --json")).json_lines().pop().unwrap()
}

fn playing(frame: &Value) -> Vec<&str> {
    let is_seen = |(node, _): &(&String, &Value)| number(&frame["weights"][node]) > 0.99;
    frame["clips"].as_object().unwrap().iter().filter(is_seen).map(|(_, own)| own["clip"].as_str().unwrap()).collect()
}

#[test]
fn the_built_in_rig_gets_gaits_at_their_own_speeds_a_gesture_and_a_head_that_looks() {
    let folder = Folder::new();
    let summary = folder.run("init demo");
    assert!(summary.text().contains("  feet         foot_left, foot_right\n"), "{}", summary.stdout);
    assert_eq!(playing(&after(&folder, "demo.toml", json!({ "set": { "speed": 0 } }))), ["idle"]);
    // The clips were made to travel at these speeds.
    for (clip, speed) in [("walk", 1.3), ("run", 3.8)] {
        let frame = after(&folder, "demo.toml", json!({ "set": { "speed": speed } }));
        assert_eq!(playing(&frame), [clip]);
        assert!((number(&frame["root_motion"]["translation"][2]) * 40.0 - speed).abs() < 0.02, "{frame}");
    }
    let [still, waving] = [json!({ "set": { "speed": 0 } }), json!({ "play": { "node": "upper", "clip": "wave" } })]
        .map(|step| after(&folder, "demo.toml", step));
    assert!(place(&waving, "hand_right").y > place(&still, "hand_right").y + 0.5);
    assert!(place(&waving, "foot_right").distance(place(&still, "foot_right")) < 1e-5);

    let looking = after(&folder, "demo.toml", json!({ "set": { "looking": true, "look_at": [100, 1.6, 100] } }));
    let facing = crate::support::column(&crate::support::named(&looking["joints"], "head")["matrix"], 2);
    assert!(facing.distance(glam::DVec3::new(1.0, 0.0, 1.0).normalize()) < 0.02, "{facing}");
}

#[test]
fn the_plainest_name_gets_each_part() {
    let names = [
        "Crouch_Idle",
        "Sword_Idle",
        "Rig|Idle_Loop",
        "WalkBackwards",
        "WalkJump",
        "Walk_Formal",
        "walking",
        "Drunk",
        "RunFwd",
        "Jump_Start",
        "Jump_Loop",
        "Jump_Land",
        "Death01",
    ];
    let folder = Folder::new().with("hero.gltf", with_clips(&names));
    assert_eq!(
        folder.run("init hero.gltf").text(),
        "Wrote hero.toml.
  stands       Rig|Idle_Loop
  moves        walking at 1.4 m/s (a guess), RunFwd at 4 m/s (a guess)
  jumps        Jump_Start, Jump_Loop, Jump_Land
  actions      7 clips
"
    );
    assert_eq!(playing(&after(&folder, "hero.toml", json!({ "set": { "airborne": true } }))), ["Jump_Start"]);
    let dead = after(&folder, "hero.toml", json!({ "play": { "node": "actions", "clip": "Death01", "rate": 4 } }));
    assert_eq!(place(&dead, "only").y, 1.0);
}

#[test]
fn any_names_stay_text() {
    let odd = "a\"\\\n\u{7f}'''# [x]";
    for names in [
        &[][..],
        &["gait"],
        &["actions", "movement"],
        &["move", "idle", "jump", "upper"],
        &[odd, &format!("walk{odd}"), "腕"],
    ] {
        let folder = Folder::new().with("it's #1.gltf", with_clips(names));
        Outcome::of(folder.command("init -o hero.toml").arg("it's #1.gltf")).text();
        assert_eq!(folder.run("run hero.toml --frames 2 --json").json_lines().len(), 2, "{names:?}");
    }
}

#[test]
fn the_graph_finds_the_asset_and_reads_it_with_the_same_flags() {
    let folder = Folder::new().with("art/arm.bvh", ARM_BVH).with("graphs/keep", "");
    folder.run("init art/arm.bvh -o graphs/arm.toml --unit 0.5 --up z").text();
    let text = std::fs::read_to_string(folder.path("graphs/arm.toml")).unwrap();
    assert!(text.starts_with("asset = { file = \"../art/arm.bvh\", unit = 0.5, up = \"z\" }\n"), "{text}");
    let frame = folder.run("run graphs/arm.toml --frames 1 --joints all --json").json();
    assert!((place(&frame, "tip") - place(&frame, "base")).distance(glam::DVec3::new(0.0, 0.0, -0.5)) < 1e-6);
}

#[test]
fn no_file_is_replaced_unasked() {
    let folder = Folder::new().with("arm.bvh", ARM_BVH).with("arm.toml", "mine");
    let read = |name| std::fs::read_to_string(folder.path(name)).unwrap();
    assert_eq!(folder.run("init arm.bvh").error(), "error: arm.toml: it exists; `--force` replaces it");
    assert_eq!(
        folder.run("init arm.bvh -o ./arm.bvh --force").error(),
        "error: ./arm.bvh: this command reads it, so it is left alone"
    );
    let printed = folder.run("init arm.bvh -o -");
    assert_eq!([read("arm.toml"), read("arm.bvh")], ["mine", ARM_BVH]);
    folder.run("init arm.bvh --force").text();
    assert_eq!(read("arm.toml"), printed.text());
}

#[test]
fn every_real_asset_gets_a_graph_that_plays() {
    let Some(shared) = shared("") else { return };
    let formats =
        std::fs::read_dir(shared.join("assets")).unwrap().filter_map(|entry| entry.unwrap().path().read_dir().ok());
    let is_asset = |path: &std::path::PathBuf| {
        path.extension().is_some_and(|own| ["glb", "gltf", "fbx", "bvh"].iter().any(|x| own == *x))
    };
    let assets: Vec<_> = formats.flatten().map(|entry| entry.unwrap().path()).filter(is_asset).collect();
    assert!(assets.len() >= 20);
    for asset in assets {
        let folder = Folder::new();
        let summary = Outcome::of(folder.command("init -o hero.toml").arg(&asset));
        let expected: &[&str] = match asset.file_name().unwrap().to_str().unwrap() {
            "ual.gltf" => &[
                "stands       Idle_Loop",
                "Walk_Loop at",
                "Jog_Fwd_Loop at",
                "Sprint_Loop at",
                "DEF-foot.L",
                "DEF-head",
            ],
            "Knight.glb" => {
                &["stands       Idle\n", "Walking_A at", "Running_A at", "Jump_Start, Jump_Idle, Jump_Land"]
            }
            "Fox.glb" => {
                &["stands       Survey", "Walk at", "Run at", "b_LeftFoot01_017", "b_RightHand_08", "b_Head_05"]
            }
            "CesiumMan.glb" => &["moves        clip_0 at"],
            "maya_kenney_character_7700_binary.fbx" => &["feet         LeftFoot, RightFoot"],
            "RobotExpressive.glb" => &["Punch, Wave\n  head"],
            _ => &[],
        };
        assert!(expected.iter().all(|part| summary.text().contains(part)), "{}: {}", asset.display(), summary.stdout);
        let frame = folder.run("run hero.toml --frames 1 --joints all --json").json();
        assert!(!playing(&frame).is_empty(), "{}", asset.display());
        assert!(items(&frame["joints"]).iter().all(|joint| items(&joint["matrix"]).iter().all(Value::is_number)));
    }
}

#[test]
fn characters_do_not_move_in_unison_and_go_faster_than_their_fastest_clip() {
    let folder = Folder::new();
    folder.run("init demo").text();
    let phase = |seed| {
        let frame = folder.run(&format!("run demo.toml --frames 1 --seed {seed} --json")).json();
        number(&frame["clips"]["movement/stand"]["phase"])
    };
    assert!((phase(1) - phase(2)).abs() > 0.01);
    let frame = after(&folder, "demo.toml", json!({ "set": { "speed": 7.6 } }));
    assert!((number(&frame["root_motion"]["translation"][2]) * 40.0 - 7.6).abs() < 0.04, "{frame}");
}

#[test]
fn a_quadruped_plays_one_gait_at_a_time_and_keeps_its_knees_bent_uphill() {
    let Some(fox) = shared("assets/gltf/Fox.glb") else { return };
    let folder = Folder::new();
    let summary = Outcome::of(folder.command("init -o fox.toml --unit 0.01").arg(fox));
    assert!(summary.text().ends_with("  tail         b_Tail01_012 to b_Tail03_014\n"), "{}", summary.stdout);
    for (speed, clip) in [(1.0, "Walk"), (1.15, "Run")] {
        assert_eq!(playing(&after(&folder, "fox.toml", json!({ "set": { "speed": speed } }))), [clip]);
    }
    let folder = folder.with("walk.toml", "version = 1\nsteps = [{ frame = 0, set.speed = 0.87 }]");
    let frames =
        folder.run("run fox.toml --script walk.toml --ground-normal 0,1,-0.36 --joints all --json").json_lines();
    for frame in &frames {
        let [hip, knee, ankle] =
            ["b_LeftLeg01_015", "b_LeftLeg02_016", "b_LeftFoot01_017"].map(|name| place(frame, name));
        assert!((knee - hip).angle_between(ankle - knee).to_degrees() > 10.0, "frame {}", frame["frame"]);
    }
}
