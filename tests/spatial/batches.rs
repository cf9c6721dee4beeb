use crate::body::*;
use throng::model::GraphDef;
use throng::{Backend, Crowd, CrowdOptions, Graph, Output};

const GRAPH: &str = "
output = 'mirror'
parameters = { flip = false, aim = 0.0, over = 0.0, add = 0.0, profile = 'int' }
nodes.mirror = { type = 'mirror', pose = 'aim', active = 'flip' }

[nodes.aim]
type = 'aim_offset'
pose = 'layers'
aim = ['aim', '0.3 - aim']
weight = 'aim'
profile = 'profile'
profiles = [
    { clips = { center = 'a', right = 'b', up = 'c' } },
    { offsets.chest.right = { angles = [10, 20, 30], translation = [0.1, 0.2, 0.3] } },
    { offsets.hips.right = { angles = [10, 20, 30], translation = [0.1, 0.2, 0.3] }, space = 'local' },
]

[nodes.layers]
type = 'layers'
base = 'a'
layers = [
    { pose = 'b', weight = 'over', space = 'model', mask = 'chest' },
    { pose = 'c', weight = 'add', space = 'model', mode = 'additive', reference = 'rest' },
]
";

/// The bits of some characters' poses. Each character's number decides which controls it runs.
fn bits(graph: &Graph, backend: Backend, characters: &[u8]) -> Vec<Vec<u32>> {
    let options = CrowdOptions::default().backend(backend).threads(1).outputs([Output::Model]);
    let mut crowd = Crowd::with_options(graph, options).unwrap();
    let ids: Vec<_> = characters.iter().map(|_| crowd.spawn()).collect();
    for (&id, &number) in ids.iter().zip(characters) {
        crowd.set(id, graph.parameter("flip").unwrap(), number & 1 == 1).unwrap();
        crowd.set(id, graph.parameter("profile").unwrap(), i32::from(number % 3)).unwrap();
        for (bit, name) in [(2, "aim"), (4, "over"), (8, "add")] {
            let weight = if number & bit == 0 { 0.0 } else { f32::from(number) / 50.0 };
            crowd.set(id, graph.parameter(name).unwrap(), weight).unwrap();
        }
    }
    crowd.update(0.1).unwrap();
    ids.iter()
        .map(|&id| crowd.model(id).unwrap().iter().flat_map(|matrix| matrix.0.map(f32::to_bits)).collect())
        .collect()
}

#[test]
fn a_character_has_the_same_bits_alone_and_in_mixed_batches_on_every_back_end() {
    let graph = Graph::compile(&GraphDef::parse(GRAPH).unwrap(), &body(&[(HIPS, [-1.0, 2.0, 1.0])])).unwrap();
    let (all, portable): (Vec<u8>, _) = ((0..51).collect(), Backend::from_name("portable").unwrap());
    let alone: Vec<_> = all.iter().flat_map(|&number| bits(&graph, portable, &[number])).collect();
    for backend in Backend::available() {
        assert!(bits(&graph, backend, &all) == alone, "{}", backend.name());
    }
}
