//! What holds for every subcommand.

use crate::support::{Folder, Outcome, throng};

#[test]
fn wrong_usage_has_status_2() {
    for arguments in [
        "",
        "dance",
        "info",
        "demo --characters 0",
        "demo --characters 99999999999",
        "demo --threads 0",
        "demo --frames 0",
        "demo --backend sse9",
        "sample demo --clip walk --time nan",
        "info demo --unit 0",
        "run demo --dt 0",
        "run demo --dt 1/0",
        "run demo --frames 0",
        "check demo --dot --json",
        "init",
        "bake demo -o take.fbx",
        "bench --threads 1,0",
    ] {
        let outcome = throng(arguments);
        assert_eq!((outcome.status, outcome.stdout.as_str()), (Some(2), ""), "{arguments}");
        assert!(!outcome.stderr.is_empty());
    }
}

#[test]
fn a_file_that_is_missing_or_no_asset_has_status_1() {
    assert!(throng("info gone.glb --json").error().starts_with("error: gone.glb: "));
    let outcome = Folder::new().with("notes.txt", "hello").run("info notes.txt");
    assert_eq!(outcome.error(), "error: notes.txt: the file is not glTF, GLB, FBX or BVH");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    for arguments in [
        "info demo",
        "check demo --bytecode",
        "check demo --dot",
        "init demo -o -",
        "sample demo --clip 0 --json",
        "run demo --frames 999999999999",
        "--help",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let outcome = Outcome::of(Folder::new().command(arguments).stdout(writer));
        assert_eq!((outcome.status, outcome.stderr.as_str()), (Some(0), ""), "{arguments}");
    }
}

#[test]
fn names_from_files_cannot_steer_the_terminal() {
    let escaped = r"腕\u001b[2J\u009b\u000a\u202e";
    let gltf = format!(
        r#"{{"asset": {{"version": "2.0"}}, "nodes": [{{"name": "{escaped}"}}], "skins": [{{"joints": [0]}}]}}"#
    );
    let folder = Folder::new().with("odd.gltf", gltf).with("odd.json", format!(r#"{{"output": "{escaped}"}}"#));
    assert!(folder.run("info odd.gltf").text().contains(escaped));
    assert!(folder.run("check odd.json").error().contains(escaped));
    let outcome = folder.run("info odd.gltf --json");
    assert_eq!(outcome.json()["joints"][0]["name"], "腕\u{1b}[2J\u{9b}\n\u{202e}");
    assert!(!outcome.stdout.contains(['\u{1b}', '\u{9b}', '\u{202e}']));
}
