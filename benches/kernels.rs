//! Each kernel, as the time to evaluate a graph that adds it to `hierarchy`, which only holds a pose and skins it.

#![allow(missing_docs, reason = "criterion's macros make public functions")]

mod common;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use throng::model::GraphDef;
use throng::{Crowd, Graph};

/// Few enough that the output stays in the cache, and the kernels are what is timed.
const CHARACTERS: usize = 256;

const GRAPHS: &[(&str, &str)] = &[
    ("hierarchy", "output = { type = 'blend', inputs = [] }"),
    ("hierarchy_affine", "output = 'breathe'"),
    ("sample", "output = { clip = 'c0', start_phase = 'u' }"),
    ("blend_2", "output = { type = 'blend', inputs = [{ pose = 'c0' }, { pose = 'c1', weight = 'u' }] }"),
    (
        "blend_4",
        "output = { type = 'blend', inputs = [{ pose = 'c0' }, { pose = 'c1', weight = 'u' }, { pose = 'c2' }, { pose = 'c3' }] }",
    ),
    (
        "masked_layer",
        "output = { type = 'layers', base = 'c0', layers = [{ pose = 'c1', weight = 'u', mask = 'j1' }] }",
    ),
    (
        "additive",
        "output = { type = 'layers', base = 'c0', layers = [{ pose = 'c1', weight = 'u', mode = 'additive' }] }",
    ),
    ("aim", "output = 'c0'\ncontrols = [{ type = 'aim', joint = 'j4', target = [0.1, 'u', 1] }]"),
    (
        "aim_chain",
        "output = 'c0'\ncontrols = [{ type = 'aim', joint = 'j4', target = [0.1, 'u', 1], chain = 3, upright = true, max_angle = 60, smooth = 0.1 }]",
    ),
    (
        "chain_ik",
        "output = 'c0'\ncontrols = [{ type = 'chain_ik', start = 'j1', end = 'j4', target = [0.1, 'u', 0.1] }]",
    ),
    ("joint", "output = 'c0'\ncontrols = [{ type = 'joint', joint = 'j3', add_rotation = 'euler(0, 90 * u, 0)' }]"),
    ("twist", "output = 'c0'\ncontrols = [{ type = 'twist', joint = 'j3', source = 'j4', factor = 'u' }]"),
    ("turret", "output = 'c0'\ncontrols = [{ type = 'turret', joint = 'j2', pitch_joint = 'j3', yaw = '90 * u' }]"),
    (
        "foot_placement",
        "output = 'c0'\ncontrols = [{ type = 'foot_placement', legs = [{ end = 'j4' }, { end = 'j8' }], body = {}, lock = {} }]",
    ),
    ("hug_ground", "output = 'c0'\ncontrols = [{ type = 'hug_ground', joint = 'j4', height = 'u' }]"),
    (
        "two_bone_ik",
        "output = 'c0'\ncontrols = [{ type = 'two_bone_ik', start = 'j2', middle = 'j3', end = 'j4', target = [0.1, 'u', 0.1] }]",
    ),
    ("spline", "output = 'c0'\ncontrols = [{ type = 'spline', start = 'j1', end = 'j4' }]"),
    ("trail", "output = 'c0'\ncontrols = [{ type = 'trail', start = 'j1', end = 'j4', stiffness = 100 }]"),
];

fn kernels(criterion: &mut Criterion) {
    let asset = common::rig(4);
    for backend in common::backends() {
        let mut group = criterion.benchmark_group(format!("kernels/{backend}"));
        group.throughput(Throughput::Elements(CHARACTERS as u64));
        for (name, text) in GRAPHS {
            let graph = Graph::compile(&GraphDef::parse(text).unwrap().parameter("u", 0.0), &asset).unwrap();
            let make = |options| {
                let mut crowd = Crowd::with_options(&graph, options).unwrap();
                crowd.set_ground(std::sync::Arc::new(throng::GroundPlane::level(0.1)));
                for character in 0..CHARACTERS {
                    let id = crowd.spawn();
                    crowd.set(id, graph.parameter("u").unwrap(), common::scatter(character)).unwrap();
                }
                crowd
            };
            // A trail takes no steps unless time passes.
            let frame = |crowd: &mut Crowd| {
                if *name == "trail" { crowd.update(1.0 / 60.0).unwrap() } else { crowd.evaluate_all() }
            };
            common::time(&mut group, name, backend, make, frame);
        }
    }
}

criterion_group!(benches, kernels);
criterion_main!(benches);
