//! The README and `docs`: their graphs compile and their links lead somewhere.
//!
//! Their Rust is compiled by `src/manual.rs`. Their scripts and the tutorial's commands run in the tests of `cli`.

#[path = "../common/mod.rs"]
mod common;

mod contexts;
mod graphs;
mod links;
mod pages;
mod rig;

use pages::{Page, root};

#[test]
fn all_rust_is_a_doctest() {
    let doctests = std::fs::read_to_string(root().join("src/manual.rs")).unwrap();
    for page in Page::all() {
        // An unknown or missing tag would take a block out of every check.
        let tags = ["c", "cmake", "console", "glsl", "json", "rust", "rust,no_run", "sh", "text", "toml"];
        for block in &page.blocks {
            assert!(tags.contains(&&*block.tag), "{}: a block has the tag `{}`", page.name, block.tag);
        }
        let is_listed = doctests.contains(&format!("include_str!(\"../{}\")", page.name));
        assert!(is_listed || page.code("rust").next().is_none(), "add {} to src/manual.rs", page.name);
    }
}

#[test]
fn the_tutorial_shows_the_program_that_is_run() {
    let program = std::fs::read_to_string(root().join("examples/tutorial/main.rs")).unwrap();
    let (_header, program) = program.split_once("\n\n").unwrap();
    assert_eq!(Page::read("docs/tutorial.md").code("rust").collect::<Vec<_>>(), [program]);
}
