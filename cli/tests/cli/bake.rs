//! `.ci/bake` holds the files to outside readers. These tests need none.

use crate::support::{ARM_BVH, Folder, items, named, number, place};
use glam::DVec3;
use serde_json::{Value, json};

const START: &str = "version = 1
frames = 60
steps = [{ frame = 0, set = { speed = 1.3 } }, { frame = 30, set = { waving = true } }]";

fn arm() -> Folder {
    Folder::new()
        .with("arm.bvh", ARM_BVH)
        .with("arm.toml", "asset = 'arm.bvh'\noutput = { clip = 'arm', loop = false }")
}

fn document(folder: &Folder, name: &str) -> Value {
    let bytes = std::fs::read(folder.path(name)).unwrap();
    serde_json::from_slice(&bytes[20..][..u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize]).unwrap()
}

#[test]
fn a_glb_reads_back_as_what_ran_with_its_events() {
    let folder = Folder::new().with("start.toml", START);
    assert_eq!(folder.run("bake demo --script start.toml --json").json()["keys"], 61);
    let frames = folder.run("run demo --script start.toml --joints all --json").json_lines();
    for frame in [&frames[0], &frames[17], &frames[59]] {
        let baked = folder.run(&format!("sample demo.baked.glb --clip start --time {} --json", frame["time"])).json();
        for name in items(&frame["joints"]).iter().map(|joint| joint["name"].as_str().unwrap()) {
            assert!(place(&baked, name).distance(place(frame, name)) < 1e-4, "{name} at {}", frame["time"]);
        }
    }
    let heard = frames.iter().flat_map(|frame| items(&frame["events"])).filter(|event| event["kind"] == "point");
    let written = &document(&folder, "demo.baked.glb")["animations"][0]["extras"]["events"];
    assert!(
        items(written).len() >= 2
            && heard.map(|event| &event["name"]).eq(items(written).iter().map(|event| &event["name"]))
    );
}

#[test]
fn root_motion_moves_the_character_on_request() {
    let graph = "asset = 'arm.bvh'\noutput = 'arm'\nroot_motion = { translation = 'extract' }";
    // Neither where the model sits on its object nor that it is hidden changes the file.
    let hidden = "model_offset = { rotation = [0, 1, 0, 0] }\nlevels = [{}]\nparameters.visible = false";
    for (flag, x, more) in [("", 0.0, ""), ("--root-motion", 5.0, ""), ("--root-motion", 5.0, hidden)] {
        let folder = arm().with("arm.toml", format!("{graph}\n{more}"));
        folder.run(&format!("bake arm.toml --frames 10 --dt 0.25 -o out.glb --force {flag}")).text();
        let tip = place(&folder.run("sample out.glb --clip arm --time 2.5 --json").json(), "tip");
        assert!(tip.distance(DVec3::new(x, 1.0, 0.0)) < 1e-5, "{tip}");
    }
}

#[test]
fn a_floor_is_there_from_the_first_key() {
    let graph = "asset = 'arm.bvh'\noutput = 'arm'\ncontrols = [{ type = 'hug_ground', joint = 'tip', height = 0, max_distance = 5 }]";
    let folder = arm().with("arm.toml", graph);
    folder.run("bake arm.toml --ground 0.25 --frames 2 --dt 0.1 -o out.glb").text();
    for time in [0.0, 0.2] {
        let tip = place(&folder.run(&format!("sample out.glb --clip arm --time {time} --json")).json(), "tip");
        assert!((tip.y - 0.25).abs() < 1e-5, "{tip}");
    }
}

#[test]
fn each_script_and_clip_becomes_an_animation() {
    let folder = Folder::new().with("start.toml", START).with("rest.toml", "version = 1\nduration = 0.5");
    folder.run("bake demo --script start.toml --script rest.toml --clip all --dt 0.07 -o out.glb").text();
    let (baked, source) = (folder.run("info out.glb --json").json(), folder.run("info demo --json").json());
    let names: Vec<_> = items(&baked["clips"]).iter().map(|clip| &clip["name"]).collect();
    assert_eq!(names, ["start", "rest", "idle", "walk", "run", "wave"]);
    // A clip keeps its length whatever the step, so that it still loops.
    assert_eq!(named(&baked["clips"], "wave")["duration"], named(&source["clips"], "wave")["duration"]);
}

#[test]
fn a_texture_has_a_row_of_half_floats_for_each_key() {
    let graph = "asset = 'arm.bvh'\noutput = 'arm'\nclips.arm.events = [{ name = 'hit', time = 0.25, end = 0.75 }]";
    let folder = arm().with("arm.toml", graph).with("early.toml", "version = 1\nframes = 1");
    let report = folder.run("bake arm.toml --script early.toml --clip arm --dt 0.5 -o arm.ktx2 --json").json();
    assert_eq!((&report["files"], number(&report["worst_error"]["distance"])), (&json!(["arm.ktx2", "arm.json"]), 0.0));

    let index: Value = serde_json::from_slice(&std::fs::read(folder.path("arm.json")).unwrap()).unwrap();
    assert_eq!(
        json!([index["format"], index["texture"], index["width"], index["height"], index["joints"]]),
        json!(["rgba16f_3x4", "arm.ktx2", 6, 5, [{ "name": "base" }, { "name": "tip" }]])
    );
    let clip = |clip: &Value| json!([clip["name"], clip["first_row"], clip["rows"], clip["duration"], clip["events"]]);
    assert_eq!(clip(&index["clips"][0]), json!(["early", 0, 2, 0.5, [{ "name": "hit", "time": 0.25, "end": 0.5 }]]));
    assert_eq!(clip(&index["clips"][1]), json!(["arm", 2, 3, 1.0, [{ "name": "hit", "time": 0.25, "end": 0.75 }]]));

    // As half floats, 1 is 0x3c00 and 2 is 0x4000.
    let file = std::fs::read(folder.path("arm.ktx2")).unwrap();
    let halves = file[file.len() - 5 * 6 * 8..].chunks(2).map(|pair| u16::from_le_bytes([pair[0], pair[1]]) & 0x7fff);
    let moved_by = |x: u16| [[0x3c00, 0, 0, x, 0, 0x3c00, 0, 0, 0, 0, 0x3c00, 0]; 2].concat();
    assert_eq!(halves.collect::<Vec<_>>(), [0, 0x3c00, 0, 0x3c00, 0x4000].map(moved_by).concat());
}

#[test]
fn a_gltf_keeps_its_materials_and_takes_in_its_images() {
    let source = json!({
        "asset": { "version": "2.0", "copyright": "Someone" },
        "nodes": [{ "name": "only", "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 3, 0, 1] }],
        "materials": [{ "name": "skin", "extras": { "bufferView": 7 } }],
        "images": [{ "uri": "skin.png" }, { "uri": "notes.txt" }, { "uri": "../outside.png" }],
    });
    let folder = Folder::new()
        .with("art/hero.gltf", source.to_string())
        .with("art/skin.png", b"\x89PNG pixels")
        .with("art/notes.txt", "private")
        .with("outside.png", b"\x89PNG private")
        .with("hero.toml", "asset = 'art/hero.gltf'\noutput = { type = 'host_pose' }");
    let outcome = folder.run("bake hero.toml -o out.glb");
    assert!(outcome.text().starts_with("out.glb: 1 clip of 61 keys in "));
    assert_eq!(
        outcome.stderr.lines().filter(|line| line.contains("stays a reference")).count(),
        2,
        "{}",
        outcome.stderr
    );
    let (baked, bytes) = (document(&folder, "out.glb"), std::fs::read(folder.path("out.glb")).unwrap());
    assert_eq!(
        [&baked["materials"], &baked["asset"]["copyright"]],
        [&source["materials"], &source["asset"]["copyright"]]
    );
    assert_eq!(baked["images"][0], json!({ "bufferView": 0, "mimeType": "image/png" }));
    assert_eq!([&baked["nodes"][0]["matrix"], &baked["nodes"][0]["translation"]], [&Value::Null, &json!([0., 3., 0.])]);
    let text = String::from_utf8_lossy(&bytes);
    assert!(text.contains("PNG pixels") && !text.contains("private"));
}

#[test]
fn nothing_is_lost_or_half_written() {
    let folder = arm()
        .with("taken.glb", "mine")
        .with("start.json", r#"{"version": 1}"#)
        .with("other.toml", "output = 'walk'")
        .with("part.json", "{}")
        .with("resume.toml", "version = 1\nsteps = [{ frame = 1, load = 'part.json' }]")
        .with("whole.toml", "asset = 'arm.bvh'\noutput = 'arm'\ninclude = ['part.json']")
        .with("swap.toml", "version = 1\nsteps = [{ frame = 1, reload = 'other.toml' }]");
    for (arguments, error) in [
        ("-o taken.glb", "taken.glb: it exists; `--force` replaces it"),
        ("--script start.json -o start.ktx2 --force", "start.json: this command reads it, so it is left alone"),
        ("--clip amr", "--clip: there is no clip `amr`; did you mean `arm`?"),
        ("--clip arm --clip all", "clip `arm`: there are two of this name"),
        ("--skin 1 -o out.ktx2", "--skin: there is no skin 1; the asset has 1"),
        ("--script swap.toml", "other.toml: the script reloads this graph, but one baked file holds one rig"),
        (
            "--frames 99999999999",
            "clip `arm`: it has 99999999999 frames, but there is room for 1048576; bake less, or give a longer `--dt`",
        ),
        ("--unit 1e5 -o out.ktx2", "out.ktx2: clip `arm` has a number over 65504, the largest half float"),
    ] {
        assert_eq!(folder.run(&format!("bake arm.toml {arguments}")).error(), format!("error: {error}"));
    }
    for inputs in ["whole.toml", "arm.toml --script resume.toml"] {
        let run = folder.run(&format!("bake {inputs} -o part.ktx2 --force"));
        assert_eq!(run.error(), "error: part.json: this command reads it, so it is left alone");
    }
    assert_eq!(std::fs::read(folder.path("taken.glb")).unwrap(), b"mine");
    assert_eq!(folder.path("").read_dir().unwrap().count(), 9);
}
