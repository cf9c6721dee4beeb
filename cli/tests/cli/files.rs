//! What commands do with the files that they are given: which they replace, how they tell them apart, and their limits.

use crate::support::{ARM_BVH, Folder};

const GRAPH: &str = "output = 'idle'";

#[test]
fn an_output_replaces_only_a_file_of_its_own_kind() {
    let folder = Folder::new().with("g.toml", GRAPH).with("notes.pack", "precious");
    for (command, file, kind) in [
        ("run g.toml --frames 1 --png", "g.toml", "PNG"),
        ("demo --characters 1 --frames 1 --png", "g.toml", "PNG"),
        ("pack g.toml -o", "notes.pack", "pack"),
    ] {
        let before = std::fs::read(folder.path(file)).unwrap();
        let refusal = format!("error: {file}: it exists and is no {kind}, so it is left alone");
        assert_eq!(folder.run(&format!("{command} {file}")).error(), refusal);
        assert_eq!(std::fs::read(folder.path(file)).unwrap(), before);
    }
    assert!(folder.run("run g.toml --png gone/strip.png").error().starts_with("error: gone/strip.png: "));
}

#[test]
fn a_script_saves_over_no_other_json() {
    for mine in [r#"{"character": "hero", "gold": 9}"#, r#"{"version": 1, "character": {"gold": 9}}"#] {
        let script = "version = 1\nsteps = [{ frame = 0, save = 'mine.json' }]";
        let folder = Folder::new().with("mine.json", mine).with("s.toml", script);
        assert!(folder.run("run demo --script s.toml").error().ends_with("it is not a save, so it is not replaced"));
    }
}

#[test]
fn no_flag_replaces_a_graph_that_a_script_reloads_or_a_file_that_it_names() {
    let folder = Folder::new().with("b.json", r#"{"output": "idle"}"#).with("c.json", "{}");
    let folder = folder.with("g.toml", format!("{GRAPH}\ninclude = ['c.json']"));
    for (graph, output) in [("b.json", "b"), ("g.toml", "c")] {
        let script = format!("version = 1\nsteps = [{{ frame = 1, reload = '{graph}' }}]");
        std::fs::write(folder.path("s.toml"), script).unwrap();
        let outcome = folder.run(&format!("bake demo --script s.toml -o {output}.ktx2 --force"));
        assert_eq!(outcome.error(), format!("error: {output}.json: this command reads it, so it is left alone"));
    }
}

#[test]
fn the_limits_on_assets_hold_for_imports_onto_any_rig() {
    let folder = Folder::new().with("w.bvh", ARM_BVH).with("g.toml", "output = 'idle'\nimport = [{ file = 'w.bvh' }]");
    for rig in ["", "--asset demo"] {
        let outcome = folder.run(&format!("check g.toml --max-bytes 100 {rig}"));
        assert!(outcome.error().contains("w.bvh") && outcome.error().contains("100"), "{}", outcome.stderr);
    }
}

#[test]
fn an_asset_in_place_of_a_graph_is_named_as_one() {
    let folder =
        Folder::new().with("a.gltf", "{\"scenes\": []}").with("a.vrm", b"glTF\x02\0\0\0").with("a.txt", ARM_BVH);
    for (command, file) in [("check", "a.gltf"), ("run", "a.vrm"), ("pack -o a.pack", "a.txt"), ("bake", "a.gltf")] {
        let refusal = format!("error: {file}: this is an asset and not a graph; `throng init` writes one for it");
        assert_eq!(folder.run(&format!("{command} {file}")).error(), refusal);
    }
}

#[test]
fn packing_shows_the_compilers_warnings() {
    let outcome =
        Folder::new().with("g.toml", format!("{GRAPH}\nsets.a.clips.idel = 'run'")).run("pack g.toml -o a.pack");
    outcome.text();
    assert_eq!(outcome.stderr.matches("there is no node that plays `idel`").count(), 1, "{}", outcome.stderr);
}

#[test]
fn a_scripts_ground_needs_a_normal() {
    let script = "version = 1\nsteps = [{ frame = 0, set_ground = { point = [0, 0, 0], normal = [0, 0, 0] } }]";
    let outcome = Folder::new().with("s.toml", script).run("run demo --script s.toml");
    assert!(outcome.error().starts_with("error: s.toml:2:") && outcome.error().ends_with("normal that is not zero"));
}
