//! The manual's scripts, and the commands of its tutorial.

#[allow(dead_code, reason = "the library's tests use the rest")]
#[path = "../../../tests/manual/pages.rs"]
mod pages;

use crate::support::{Folder, Outcome};
use pages::{Page, is_script, root};
use std::io::{BufRead, BufReader};
use std::process::Stdio;

#[test]
fn every_script_plays_on_its_pages_graph() {
    let mut played = 0;
    for page in Page::all() {
        for script in page.code("toml").filter(|block| is_script(block)) {
            let graph = if page.name == "docs/tutorial.md" { "tutorial/hero.toml" } else { "demo" };
            let outcome =
                examples().with("script.toml", script).run(&format!("run {graph} --script script.toml --json"));
            assert!(outcome.json_lines().len() > 1 && outcome.stderr.is_empty(), "{}: {}", page.name, outcome.stderr);
            played += 1;
        }
    }
    assert!(played > 0);
}

/// A copy of what the tutorial reads.
fn examples() -> Folder {
    let files = ["stick/stick.gltf", "tutorial/hero.toml", "tutorial/stroll.toml"];
    let read = |name| std::fs::read(root().join("examples").join(name)).unwrap();
    files.into_iter().fold(Folder::new(), |folder, name| folder.with(name, read(name)))
}

#[test]
fn the_tutorials_commands_work() {
    let (page, folder) = (Page::read("docs/tutorial.md"), examples());
    let script = std::fs::read_to_string(folder.path("tutorial/stroll.toml")).unwrap();
    assert!(page.code("toml").any(|block| block == script), "the page and stroll.toml differ");

    let lines = page.code("sh").flat_map(str::lines).map(|line| line.split(" #").next().unwrap());
    for arguments in lines.filter_map(|line| line.strip_prefix("throng ")) {
        let mut command = folder.command(arguments);
        command.current_dir(folder.path("tutorial"));
        if arguments.starts_with("view ") {
            let mut viewer = command.args(["--port", "0"]).stdout(Stdio::piped()).spawn().unwrap();
            let first = BufReader::new(viewer.stdout.take().unwrap()).lines().next();
            viewer.kill().unwrap();
            viewer.wait().unwrap();
            assert!(first.unwrap().unwrap().contains("http://127.0.0.1:"));
        } else {
            let outcome = Outcome::of(&mut command);
            assert!(
                !outcome.text().is_empty() && !outcome.stderr.contains("warning"),
                "{arguments}: {}",
                outcome.stderr
            );
        }
    }
    for written in ["starter.toml", "stroll.png", "hero.pack"] {
        assert!(folder.path("tutorial").join(written).is_file(), "{written}");
    }
}
