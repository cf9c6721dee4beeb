use crate::support::{ARM_BVH, Folder, named, throng};

#[test]
fn a_graph_without_an_asset_runs_on_the_built_in_rig_and_says_so() {
    let outcome = Folder::new().with("hero.toml", "output = 'walk'").run("check hero.toml");
    assert!(outcome.text().starts_with("hero.toml is valid: 1 node, 0 parameters, 27 joints, "), "{}", outcome.stdout);
    assert_eq!(
        outcome.stderr,
        "note: hero.toml names no `asset`, so it runs on the built-in rig; `--asset FILE` chooses another\n"
    );
}

#[test]
fn the_asset_is_found_beside_the_graph_unless_a_flag_names_another() {
    let folder =
        Folder::new().with("art/walk.bvh", ARM_BVH).with("art/hero.toml", "asset = 'walk.bvh'\noutput = 'walk'");
    assert_eq!(folder.run("check art/hero.toml --json").json()["joint_count"], 2);
    assert_eq!(folder.run("check art/hero.toml --asset demo --json").json()["joint_count"], 27);
}

#[test]
fn an_error_has_its_file_line_and_nearest_name() {
    let folder = Folder::new().with("hero.toml", "\noutput = { clip = 'wlak' }");
    assert_eq!(
        folder.run("check hero.toml --json").error(),
        "error: hero.toml:2:19: there is no clip `wlak`; did you mean `walk`?"
    );
}

#[test]
fn a_missing_asset_is_reported_at_the_line_that_names_it() {
    let outcome = Folder::new().with("hero.toml", "output = 'walk'\nasset = 'gone.glb'").run("check hero.toml");
    assert!(outcome.error().starts_with("error: hero.toml:2:9: gone.glb: "), "{}", outcome.stderr);
}

#[test]
fn bytecode_is_printed_on_request() {
    assert_eq!(throng("check demo").text().lines().count(), 1);
    assert!(throng("check demo --bytecode").text().contains("two_bone_ik"));
    let report = throng("check demo --bytecode --json").json();
    assert!(report["bytecode"].as_str().unwrap().contains("two_bone_ik"));
    assert_eq!(named(&report["parameters"], "waving")["type"], "bool");
    assert_eq!(named(&report["nodes"], "gait")["type"], "blend_1d");
}

#[test]
fn what_a_graph_says_to_no_effect_is_warned_of() {
    let graph = "asset = 'walk.bvh'\noutput = 'walk'\nsets.tired.clips.wlak = 'walk'";
    let outcome = Folder::new().with("walk.bvh", ARM_BVH).with("hero.toml", graph).run("check hero.toml");
    assert_eq!(outcome.stderr, "warning: hero.toml:3:25: there is no node that plays `wlak`; did you mean `walk`?\n");
}
