//! Every text format has a version, which is checked first.

use crate::common::{held, point, refusal};
use std::path::MAIN_SEPARATOR;
use throng::Graph;

const BVH: &str = "HIERARCHY\nROOT a\n{\nOFFSET 0 0 0\nCHANNELS 1 Xposition\nEnd Site\n{\nOFFSET 0 1 0\n}\n}\n\
                   MOTION\nFrames: 2\nFrame Time: 1\n0\n1\n";

/// What each file is called in errors, its name, and its text without a version.
const FILES: [[&str; 3]; 4] = [
    [
        "graph",
        "graph.toml",
        "asset = 'walk.bvh'\noutput = 'walk'\ninclude = ['recipe.toml']\naim_profiles.look = 'profile.toml'\n\
         import = [{ file = 'walk.bvh', name = 'again', joints = 'map.toml' }]",
    ],
    ["recipe", "recipe.toml", "output = 'walk'"],
    ["aim profile", "profile.toml", "x_range = [-2, 2]"],
    ["joint map", "map.toml", "joints.a = 'a'"],
];

/// Loads the graph, with `lines` at the top of one file.
fn load(changed: &str, lines: &str) -> Result<(), String> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("walk.bvh"), BVH).unwrap();
    for [_, name, text] in FILES {
        std::fs::write(folder.path().join(name), [if name == changed { lines } else { "" }, text].concat()).unwrap();
    }
    let prefix = format!("{}{MAIN_SEPARATOR}", folder.path().display());
    Graph::load(folder.path().join("graph.toml")).map(drop).map_err(|error| error.to_string().replace(&prefix, ""))
}

#[test]
fn each_file_may_state_its_version_and_a_wrong_one_is_told_before_unknown_keys() {
    for [what, name, _] in FILES {
        assert_eq!([load(name, ""), load(name, "version = 1\n")], [Ok(()), Ok(())]);
        for version in [0, 2] {
            let expected = format!("{name}:2:11: this {what} has version {version}, but throng reads version 1");
            assert_eq!(load(name, &format!("novelty = 1\nversion = {version}\n")), Err(expected));
        }
        for version in ["'2'", "1.1"] {
            let expected = format!("{name}:2:11: `version` must be a whole number without quotes, such as 1");
            assert_eq!(load(name, &format!("novelty = 1\nversion = {version}\n")), Err(expected));
        }
    }
}

#[test]
fn a_newer_recipe_or_profile_that_is_written_in_a_graph_is_refused_too() {
    let refused = |text| refusal(&point([held("a", 0.0)]), text);
    assert_eq!(
        refused("output = { type = 'recipe', recipe = 'r' }\n[recipes.r]\nversion = 2\noutput = 'a'"),
        "line 3, column 11: node `output`: this recipe has version 2, but throng reads version 1"
    );
    assert_eq!(
        refused("output = { type = 'aim_offset', pose = 'a', profiles = ['p'] }\n[aim_profiles.p]\nversion = 2"),
        "line 3, column 11: this aim profile has version 2, but throng reads version 1"
    );
}
