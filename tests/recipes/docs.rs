//! The manual's pages on recipes and on coming from Unreal.

use crate::common::{Actor, held, point, shared, toml_blocks};
use std::collections::BTreeSet;
use std::fs::{read_dir, read_to_string};
use std::path::Path;
use throng::model::GraphDef;

const FROM_UNREAL: &str = include_str!("../../docs/from-unreal.md");
const RECIPES: &str = include_str!("../../docs/recipes.md");

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
}

fn first_cells(page: &str) -> impl Iterator<Item = &str> {
    page.lines().filter_map(|line| line.strip_prefix("| ")?.split(" | ").next())
}

/// The lines of a source that stand alone and are no sentence.
fn headings(source: &str) -> Vec<&str> {
    let is_heading = |line: &&str| !line.is_empty() && !line.contains(['.', ':', ';', '(', '\n', '•']);
    source.split("\n\n").map(str::trim).filter(is_heading).collect()
}

#[test]
fn every_class_of_unreals_reference_has_a_row() {
    let Some(path) = shared("sources/ue3-animation-nodes.txt") else { return };
    let source = read_to_string(path).unwrap();
    // Sample scripts and pictures have names that only look like a class's, so those of `AnimNode` count in headings.
    let in_headings = headings(&source).into_iter().flat_map(words).filter(|word| word.starts_with("AnimNode"));
    let anywhere = words(&source).filter(|word| word.starts_with("UDKAnim") || word.starts_with("UTAnim"));
    let classes: BTreeSet<&str> = in_headings.chain(anywhere).collect();
    let rows: BTreeSet<&str> = first_cells(FROM_UNREAL).flat_map(words).collect();
    assert!(classes.len() > 70, "{classes:?}");
    assert_eq!(classes.difference(&rows).collect::<Vec<_>>(), [&""; 0]);
}

#[test]
fn every_controller_of_unreals_reference_has_a_row() {
    let Some(path) = shared("sources/ue3-skeletal-controllers.txt") else { return };
    let source = read_to_string(path).unwrap();
    let is_class = |word: &&str| {
        word.contains("SkelControl") && !matches!(*word, "SkelControl" | "SkelControls" | "SkelController")
    };
    let classes: BTreeSet<&str> = headings(&source).into_iter().flat_map(words).filter(is_class).collect();
    let rows: BTreeSet<&str> = first_cells(FROM_UNREAL).flat_map(words).collect();
    assert!(classes.len() > 35, "{classes:?}");
    assert_eq!(classes.difference(&rows).collect::<Vec<_>>(), [&""; 0]);
}

#[test]
fn every_node_of_the_editors_reference_has_a_row() {
    let Some(path) = shared("sources/animation-graph-nodes.txt") else { return };
    let source = read_to_string(path).unwrap();
    // The first two are the page's own.
    let nodes = &headings(&source)[2..];
    assert_eq!(nodes.len(), 8, "{nodes:?}");
    for node in nodes {
        assert!(first_cells(FROM_UNREAL).any(|cell| cell == *node), "{node}");
    }
}

#[test]
fn the_table_of_recipes_lists_each_file_with_its_arguments() {
    let mut names = BTreeSet::new();
    for file in read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("graph/recipes")).unwrap() {
        let path = file.unwrap().path();
        let graph = GraphDef::parse(&format!("include = [{path:?}]\noutput = ''")).unwrap();
        let (name, recipe) = graph.recipes.first().unwrap();
        let row = RECIPES.lines().find(|line| line.starts_with(&format!("| `{name}` |"))).expect(name);
        let listed = row.splitn(4, '|').last().unwrap();
        for argument in recipe.arguments.iter().chain(recipe.defaults.keys()) {
            assert!(words(listed).any(|word| word == argument), "{name}: {argument}");
        }
        names.insert(name.clone());
    }
    for mention in FROM_UNREAL.split("The recipe `").skip(1) {
        assert!(names.contains(words(mention).next().unwrap()), "{mention}");
    }
}

#[test]
fn the_graphs_in_the_page_on_recipes_run() {
    let asset = point(["Run", "Run_Back", "Strafe_Left", "Strafe_Right", "Limp"].map(|name| held(name, 1.0)));
    let graphs = toml_blocks(RECIPES);
    assert_eq!(graphs.len(), 2);
    for graph in graphs {
        assert_eq!(Actor::new(&asset, graph).step(0.1).x(), 1.0);
    }
}
