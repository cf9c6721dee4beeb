//! What the author of a faulty graph is told.

use crate::common::*;
use throng::asset::Asset;
use throng::model::{Blend1d, GraphDef, Layer, Layers};
use throng::{ErrorKind, Graph};

fn asset() -> Asset {
    let down = [0.0, -0.5, 0.0];
    rig(&[("Hip", None, down), ("Knee", Some(0), down), ("Foot", Some(1), down)], [ramp("Walk", 1.0), ramp("Run", 0.5)])
}

const GRAPH: &str = r#"output = "body"

[parameters]
speed = 0.0
armed = false

[masks.shin]
branches = ["Knee"]

[nodes.move]
type = "blend_1d"
x = "speed"
points = [{ at = 0, pose = "Walk" }, { at = 1, pose = { clip = "Run" } }]

[nodes.body]
type = "layers"
base = "move"
layers = [{ pose = "Run", weight = 0.5, mask = "shin", mode = "additive" }]

[[controls]]
type = "two_bone_ik"
start = "Hip"
middle = "Knee"
end = "Foot"
offset = [0, 0.1, 0]
"#;

/// Each case replaces one piece of the graph above, and gives the error that follows.
#[track_caller]
fn assert_errors(cases: &[[&str; 3]]) {
    let wrong = |&[right, typed, expected]: &[&str; 3]| {
        assert!(GRAPH.contains(right), "{right}");
        let compiled = GraphDef::parse(&GRAPH.replacen(right, typed, 1)).and_then(|own| Graph::compile(&own, &asset()));
        let found = compiled.map_or_else(|error| error.to_string(), |_| "no error".into());
        (found != expected).then(|| format!("{typed}\n  gave: {found}\n  not:  {expected}"))
    };
    let wrong: Vec<String> = cases.iter().filter_map(wrong).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn an_unknown_key_or_word_gets_the_nearest() {
    assert_errors(&[
        ["[parameters]", "[paramters]", "line 3, column 2: there is no key `paramters`; did you mean `parameters`?"],
        ["x = ", "rat = 2\nx = ", "line 12, column 1: there is no key `rat`; did you mean `rate`?"],
        ["weight", "wieght", "line 18, column 27: there is no key `wieght`; did you mean `weight`?"],
        ["middle", "midle", "line 23, column 1: there is no key `midle`; did you mean `middle`?"],
        ["branches", "branch", "line 8, column 1: there is no key `branch`; did you mean `branches`?"],
        ["blend_1d", "blend1d", "line 11, column 8: there is no type `blend1d`; did you mean `blend_1d`?"],
        ["two_bone_ik", "twobone_ik", "line 21, column 8: there is no type `twobone_ik`; did you mean `two_bone_ik`?"],
        ["additive", "add", "line 18, column 63: there is no choice `add`; did you mean `additive`?"],
    ]);
}

#[test]
fn an_unknown_name_gets_the_nearest() {
    assert_errors(&[
        ["\"body\"", "\"bdy\"", "line 1, column 10: there is no node or clip `bdy`; did you mean `body`?"],
        ["\"Walk\"", "\"walk\"", "line 13, column 28: there is no node or clip `walk`; did you mean `Walk`?"],
        ["\"Run\"", "\"Rum\"", "line 13, column 64: there is no clip `Rum`; did you mean `Run`?"],
        ["\"Foot\"", "\"Fot\"", "line 24, column 7: there is no joint `Fot`; did you mean `Foot`?"],
        ["\"Knee\"", "\"Tail\"", "line 8, column 13: there is no joint `Tail`; expected one of `Hip`, `Knee`, `Foot`"],
        ["\"shin\"", "\"shins\"", "line 18, column 48: there is no mask or joint `shins`; did you mean `shin`?"],
        [
            "\"speed\"",
            "\"2 * sped\"",
            "line 12, column 5: at character 5 of `2 * sped`: there is no parameter `sped`; did you mean `speed`?",
        ],
        ["speed = 0.0", "speed = \"flaot\"", "line 4, column 9: there is no type `flaot`; did you mean `float`?"],
    ]);
}

#[test]
fn a_cycle_is_spelled_out() {
    assert_errors(&[
        ["\"Walk\"", "\"body\"", "line 13, column 28: nodes form a cycle: `body` uses `move` uses `body`"],
        ["\"move\"", "\"body\"", "line 17, column 8: nodes form a cycle: `body` uses `body`"],
    ]);
}

#[test]
fn a_wrong_type_says_what_is_wanted() {
    assert_errors(&[
        ["[0, 0.1, 0]", "0.1", "line 25, column 10: expected a vec3, found a float"],
        ["[0, 0.1, 0]", "[0, 0.1]", "line 25, column 10: a vector has 3 numbers and a quaternion 4, not 2"],
        ["[0, 0.1, 0]", "\"speed\"", "line 25, column 10: expected a vec3, found a float"],
        ["0.5", "[1, 2, 3]", "line 18, column 36: expected a float, found a vec3"],
        ["0.5", "nan", "line 18, column 36: expected a finite number within ±3.4e38, found `nan`"],
        ["at = 1", "at = \"speed\"", "line 13, column 45: `at` must be a constant"],
        ["\"Foot\"", "3", "line 24, column 7: expected text, found a number"],
        ["[[controls]]", "[controls]", "line 20, column 1: expected a list, found a table"],
    ]);
}

#[test]
fn what_is_missing_or_makes_no_sense_is_named() {
    assert_errors(&[
        ["output = \"body\"", "", "line 1, column 1: the key `output` is missing"],
        ["x = \"speed\"", "", "line 10, column 1: the key `x` is missing"],
        ["offset = [0, 0.1, 0]", "", "line 20, column 1: two-bone IK needs either a `target` or an `offset`"],
        ["at = 1", "at = 0", "line 13, column 45: there are two points at 0"],
        ["start = \"Hip\"", "start = \"Foot\"", "line 23, column 10: joint `Knee` is not below `Foot`"],
        ["\"speed\"", "\"speed", "line 12, column 11: invalid TOML: invalid basic string, expected `\"`"],
        ["armed", "speed", "line 5, column 1: the key `speed` is given twice"],
    ]);
}

#[test]
fn a_newer_version_is_told_before_its_unknown_keys() {
    let expected = "line 1, column 11: this graph has version 2, but throng reads version 1";
    assert_errors(&[["output", "version = 2\nnovelty = 1\noutput", expected]]);
    let kind = |text| GraphDef::parse(text).unwrap_err().kind();
    assert_eq!(["version = 2", "version = 0"].map(kind), [throng::ErrorKind::Unsupported, throng::ErrorKind::Invalid]);
}

#[test]
fn a_graph_built_in_code_gives_the_path_of_the_key() {
    let layers = Layers::new(Blend1d::new(0).point(0, "Walk")).layer(Layer::new("Run").mask("Kne"));
    let error = Graph::compile(&GraphDef::new("body").node("body", layers), &asset()).unwrap_err();
    assert_eq!(error.to_string(), "nodes.body.layers[0].mask: there is no mask or joint `Kne`; did you mean `Knee`?");
}

#[test]
fn an_error_in_a_file_names_it() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text, (line, column)) in
        [("hero.toml", "\noutput = 'Wlak'", (2, 10)), ("hero.json", "{\r\n  \"output\": \"Wlak\"\r\n}", (2, 13))]
    {
        let path = folder.path().join(name);
        std::fs::write(&path, text).unwrap();
        let error = Graph::compile(&GraphDef::read(&path).unwrap(), &asset()).unwrap_err();
        let cause = "there is no node or clip `Wlak`; did you mean `Walk`?";
        assert_eq!(error.to_string(), format!("{}:{line}:{column}: {cause}", path.display()));
        assert_eq!(
            (error.kind(), error.file(), error.position()),
            (ErrorKind::UnknownName, Some(&*path), Some((line, column)))
        );
    }
}

#[cfg(feature = "import")]
#[test]
fn a_missing_graph_or_asset_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let [graph, asset] = ["hero.toml", "hero.glb"].map(|name| folder.path().join(name));
    let absent = std::fs::read(&graph).unwrap_err();
    let refused = |kind, text: String| crate::assert_refused(Graph::load(&graph), kind, &text);
    refused(ErrorKind::Io, format!("{}: {absent}", graph.display()));
    std::fs::write(&graph, "output = 'Walk'\nasset = 'hero.glb'").unwrap();
    refused(ErrorKind::Io, format!("{}:2:9: {}: {absent}", graph.display(), asset.display()));
    std::fs::write(&graph, "output = 'Walk'").unwrap();
    refused(
        ErrorKind::Invalid,
        format!("{}:1:1: the graph names no `asset`, the file with its rig and clips", graph.display()),
    );
}
