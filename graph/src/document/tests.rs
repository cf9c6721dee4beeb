use super::*;
use indexmap::IndexMap;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
struct Graph {
    version: u8,
    up: Option<[f32; 3]>,
    ease: Option<Ease>,
    nodes: IndexMap<String, Pose>,
}

#[derive(Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
enum Ease {
    Linear,
    Power(f32),
}

#[derive(Debug, PartialEq, Deserialize, Serialize)]
struct PoseNode {
    rate: Option<f32>,
    #[serde(rename = "type")]
    kind: Kind,
}

#[derive(Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Clip(Clip),
    Layers { layers: Vec<Pose> },
    Rest,
}

#[derive(Debug, PartialEq, Deserialize, Serialize)]
struct Clip {
    clip: String,
}

#[derive(Debug, PartialEq)]
enum Pose {
    Name(String),
    Inline(PoseNode),
}

impl Serialize for Pose {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Name(name) => name.serialize(serializer),
            Self::Inline(node) => node.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Pose {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct NameOrNode;
        impl<'de> Visitor<'de> for NameOrNode {
            type Value = Pose;
            fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                formatter.write_str("a name or a node")
            }
            fn visit_str<E>(self, name: &str) -> Result<Pose, E> {
                Ok(Pose::Name(name.into()))
            }
            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Pose, A::Error> {
                tagged(map).map(Pose::Inline)
            }
        }
        deserializer.deserialize_any(NameOrNode)
    }
}

const TOML: &str = r#"version = 1
up = [0, 0.1, 1_0]
ease = { power = 2 }

[nodes.type]
type = "LAYERS"
rate = 2
layers = ["idle", { clip = "Wälk" }, { type = "rest" }]
"#;

const JSON: &str = r#"// A comment.
{ "$schema": "graph.json", "version": 1.0, "up": [0, 1e-1, 10], "ease": { "Power": 2 },
  "nodes": { "type": { "rate": 2, "type": "layers",
    "layers": ["idle", { "clip": "W\u00e4lk", "rate": null }, { "type": "rest" },] } } }"#;

fn example() -> Graph {
    let inline = |rate, kind| Pose::Inline(PoseNode { rate, kind });
    let walk = Kind::Clip(Clip { clip: "Wälk".into() });
    let layers = vec![Pose::Name("idle".into()), inline(None, walk), inline(None, Kind::Rest)];
    let nodes = [("type".into(), inline(Some(2.0), Kind::Layers { layers }))].into();
    Graph { version: 1, up: Some([0.0, 0.1, 10.0]), ease: Some(Ease::Power(2.0)), nodes }
}

fn read(text: &str) -> Result<Graph> {
    Document::parse(text)?.deserialize()
}

#[track_caller]
fn assert_refused(cases: &[(&str, (usize, usize), &str)]) {
    for &(text, position, message) in cases {
        let error = read(text).unwrap_err();
        assert_eq!((error.position(), error.message()), (Some(position), message), "{text}");
    }
}

#[test]
fn toml_and_json_read_alike() {
    for text in [TOML, JSON, &format!("\u{feff}{}", TOML.replace('\n', "\r"))] {
        assert_eq!(read(text).unwrap(), example());
        assert!(Document::parse(text).unwrap().has_version());
    }
}

#[test]
fn written_json_is_flat_and_reads_back() {
    let json = to_json(&example());
    assert_eq!(read(&json).unwrap(), example());
    let compact: String = json.split_whitespace().collect();
    assert!(compact.contains(r#""up":[0.0,0.1,10.0]"#), "{json}");
    assert!(compact.contains(r#"{"type":{"type":"layers","rate":2.0,"layers":["idle","#), "{json}");
    let extremes = Graph { up: Some([f32::MAX, 7.038531e-26, f32::MIN_POSITIVE]), ..Graph::default() };
    assert_eq!(read(&to_json(&extremes)).unwrap(), extremes);
}

#[test]
fn what_pasting_leaves_behind_is_named() {
    let refusal = |text| Document::parse(text).unwrap_err().to_string();
    assert_eq!(refusal("a = 1\nb\u{a0}= 1"), "line 2, column 2: this is not a plain space but U+00A0; type it again");
    assert_eq!(refusal("```toml\na = 1\n```"), "line 1, column 1: the text starts with a Markdown fence; remove it");
}

#[test]
fn unknown_words_offer_the_nearest() {
    assert_refused(&[
        ("\n  verison = 1", (2, 3), "there is no key `verison`; did you mean `version`?"),
        ("ease = 'liner'", (1, 8), "there is no choice `liner`; did you mean `linear`?"),
        ("nodes.a = { type = 'layer' }", (1, 20), "there is no type `layer`; did you mean `layers`?"),
        ("nodes.a = { type = 'clip', rte = 1 }", (1, 28), "there is no key `rte`; did you mean `rate`?"),
        ("nodes.a = { type = 'clip', clp = 1 }", (1, 28), "there is no key `clp`; did you mean `clip`?"),
        ("nodes.a = { type = 'rest', x = 1 }", (1, 28), "there is no key `x`; expected one of `rate`, `type`"),
        ("[nodes.a]\nlayers = []", (1, 1), "the key `type` is missing; expected one of `clip`, `layers`, `rest`"),
        (
            "[nodes.a]\nclp = 1",
            (2, 1),
            "with no `type`, this is read as `clip`: there is no key `clp`; did you mean `clip`?",
        ),
    ]);
}

#[test]
fn wrong_and_missing_values_are_placed() {
    assert_refused(&[
        ("up = [0, 'é', 0]", (1, 10), "expected a number, found text"),
        ("up = [0, 1]", (1, 6), "expected a list of 3, found a list of 2"),
        ("version = 256", (1, 11), "expected a whole number from 0 to 255, found 256"),
        ("version = 1.5", (1, 11), "expected a whole number, found 1.5"),
        ("ease = 3", (1, 8), "expected one of `linear`, `power`, found a number"),
        ("ease = 'power'", (1, 8), "`power` needs a value: write a table with the key `power`"),
        ("nodes.a = true", (1, 11), "expected a name or a node, found `true`"),
        ("nodes.a = {}", (1, 11), "the key `clip` is missing"),
        ("\n[nodes.a]\nrate = 1", (2, 1), "the key `clip` is missing"),
        ("[nodes.a]\ntype = 'layers'\nlayers = ['é', { clip = 1 }]", (3, 25), "expected text, found a number"),
        ("{\"nodes\": {\n\"a\": {\"clip\": null}}}", (2, 15), "expected text, found `null`"),
    ]);
}

#[test]
fn malformed_text_is_placed() {
    assert_refused(&[
        ("up = [nan]", (1, 7), "expected a finite number within ±3.4e38, found `nan`"),
        ("{\"up\": [1e39]}", (1, 9), "expected a finite number within ±3.4e38, found `1e39`"),
        ("{\"up\": [NaN]}", (1, 9), "expected a finite number within ±3.4e38, found `NaN`"),
        ("up = 1\nup = 2", (2, 1), "the key `up` is given twice"),
        ("{\"up\": 1,\n\"up\": 2}", (2, 1), "the key `up` is given twice"),
        ("{\"up\": 1 \"ease\": 2}", (1, 9), "invalid JSON: expected comma"),
        ("up = [1", (1, 8), "invalid TOML: unclosed array, expected `]`"),
    ]);
}

#[test]
fn depth_and_size_are_limited() {
    let nested = |start: &str, depth, end: &str| format!("{start}{}{}{end}", "[".repeat(depth), "]".repeat(depth));
    assert_refused(&[(&nested("a = ", 65, ""), (1, 69), "values are nested more than 64 deep")]);
    assert!(Document::parse(&nested("a = ", 64, "")).is_ok());
    assert!(Document::parse(&nested("a = ", 50_000, "")).is_err());
    assert!(Document::parse(&nested("{\"a\":", 50_000, "}")).is_err());
    let error = Document::parse(&" ".repeat(MAX_BYTES + 1)).unwrap_err();
    assert_eq!(error.to_string(), "the text is larger than the limit of 16 MiB");
}

#[test]
fn text_cut_anywhere_is_read_or_placed() {
    for text in [TOML, JSON] {
        for (end, _) in text.char_indices() {
            assert!(read(&text[..end]).err().is_none_or(|error| error.position().is_some()));
        }
    }
}

#[test]
fn a_path_locates_its_value_or_the_nearest_ancestor() {
    let document = Document::parse(TOML).unwrap();
    let place = |path: KeyPath| document.locate(&path, Error::invalid("bad")).position().unwrap();
    let layers = KeyPath::default().key("nodes").key("type").key("layers");
    assert_eq!(place(layers.index(1).key("clip")), (8, 28));
    assert_eq!(place(layers.index(1).key("rate")), (8, 19));
    assert_eq!(place(layers.index(9).key("clip")), (8, 10));
    assert_eq!(layers.index(1).key("a.b").to_string(), "nodes.type.layers[1].\"a.b\"");
    let foreign = document.locate(&layers, Error::invalid("bad").in_file("hero.glb"));
    assert_eq!(foreign.to_string(), "line 8, column 10: hero.glb: bad");
}

#[test]
fn files_are_read_by_extension_or_content_and_named_in_errors() {
    let folder = tempfile::tempdir().unwrap();
    let load = |name: &str, text: &str| {
        let path = folder.path().join(name);
        std::fs::write(&path, text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()).unwrap();
        Document::read(&path)?.deserialize::<Graph>()
    };
    assert_eq!(load("a.graph", JSON).unwrap(), example());
    assert_eq!(load("b.graph", TOML).unwrap(), example());
    let expected = format!(
        "{}:1:1: expected a table of `version`, `up`, `ease`, `nodes`, found a list",
        folder.path().join("c.JSON").display()
    );
    assert_eq!(load("c.JSON", "[]").unwrap_err().to_string(), expected);
}
