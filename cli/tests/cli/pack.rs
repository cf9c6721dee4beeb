use crate::support::{ARM_BVH, Folder, items, number, place};

fn folder() -> Folder {
    let graph = "asset = { file = 'walk.bvh', unit = 0.5 }\noutput = 'late'\nimport = [{ clips.late.from = 0.5 }]";
    Folder::new().with("walk.bvh", ARM_BVH).with("hero.toml", graph)
}

#[test]
fn a_pack_is_checked_listed_sampled_and_run_without_its_sources() {
    let folder = folder();
    let report = folder.run("pack hero.toml -o hero.bin --json").json();
    assert_eq!(report["bytes"], folder.path("hero.bin").metadata().unwrap().len());
    assert!(report["clip_count"] == 2 && number(&report["worst_error"]["distance"]) <= 1e-4);
    std::fs::remove_file(folder.path("walk.bvh")).unwrap();

    assert_eq!(folder.run("check hero.bin --json").json()["joint_count"], 2);
    assert_eq!(items(&folder.run("info hero.bin --json").json()["clips"]).len(), 2);
    let sampled = folder.run("sample hero.bin --clip walk --time 0.75 --json").json();
    let frames = folder.run("run hero.bin --dt 0.25 --frames 1 --joints tip --json").json_lines();
    for pose in [&sampled, &frames[0]] {
        assert!(place(pose, "tip").distance([0.75, 0.5, 0.0].into()) <= 1e-4, "{pose}");
    }
}

#[test]
fn a_script_takes_a_pose_from_a_packed_clip() {
    let folder = folder().with("hero.toml", "asset = 'walk.bvh'\noutput = 'host'\nnodes.host.type = 'host_pose'").with(
        "script.toml",
        "version = 1\nsteps = [{ frame = 0, set_pose = { node = 'host', clip = 'walk', time = 0.5 } }]",
    );
    folder.run("pack hero.toml -o hero.pack").text();
    let frames = folder.run("run hero.pack --script script.toml --frames 1 --joints base --json").json_lines();
    assert!((place(&frames[0], "base").x - 1.0).abs() <= 1e-4);
}

#[test]
fn only_a_whole_pack_replaces_a_file_and_only_an_earlier_pack() {
    let folder = folder().with("bad.toml", "output = 'nothing'");
    let first = folder.run("pack demo -o out --max-error 1mm");
    assert!(first.text().starts_with("out: 27 joints and 4 clips in ") && first.stderr.is_empty());
    let read = || std::fs::read(folder.path("out")).unwrap();
    let coarse = read();
    folder.run("pack demo -o out --max-error 0.001").text();
    assert_eq!(read(), coarse);
    folder.run("pack bad.toml -o out").error();
    assert_eq!(read(), coarse);
    folder.run("pack demo -o out").text();
    assert!(read().len() > coarse.len());
    let refusal = "error: walk.bvh: it exists and is no pack, so it is left alone";
    assert_eq!(folder.run("pack hero.toml -o walk.bvh").error(), refusal);
    assert_eq!(folder.path("").read_dir().unwrap().count(), 4, "a temporary file was left");
}

#[test]
fn a_cut_pack_is_named() {
    let folder = Folder::new().with("hero.pack", b"\x89thr");
    assert_eq!(folder.run("check hero.pack").error(), "error: hero.pack: the pack is cut off after 4 bytes");
}

#[test]
fn what_an_import_could_not_match_is_printed() {
    let other = ARM_BVH.replace("tip", "wing").replace("2 0 0 0 0 0 0 0 0", "2 0 0 0 0 0 40 0 0");
    let graph = "asset = 'walk.bvh'\noutput = 'fly'\nimport = [{ file = 'fly.bvh' }]";
    let outcome = folder().with("fly.bvh", other).with("hero.toml", graph).run("check hero.toml");
    assert_eq!(outcome.stderr, "warning: fly.bvh: nothing follows these animated joints: `wing`\n");
}
