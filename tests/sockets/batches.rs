use crate::common::compile;
use crate::support::*;
use throng::{Backend, Crowd, CrowdOptions, Graph, Output, Value};

pub const EVERYTHING: &str = "
parameters = { mix = 0.5, speed = 1.0, goal = [0.3, 1.2, 0.2] }
controls = [
    { type = 'two_bone_ik', start = 'root', middle = 'shoulder', end = 'hand', target = 'goal', weight = 0.5 },
    { type = 'spline', start = 'root', end = 'hand', weight = 'mix' },
    { type = 'trail', start = 'root', end = 'hand', stiffness = 80, max_stretch = 0.1, weight = 'mix' },
    { type = 'trail', start = 'shoulder', end = 'hand', stage = 'after_physics' },
]
[output]
type = 'blend'
inputs = [{ pose = { clip = 'slash', rate = 'speed' } }, { pose = 'idle', weight = 'mix * 0.2' }]
controls = [{ type = 'trail', start = 'root', end = 'shoulder', wind = 'goal' }]
";

pub fn everything() -> Graph {
    compile(&fencer(), &format!("{SWORD}{EVERYTHING}"))
}

/// Each frame's joints, sockets and bounds of 17 characters. At frame 5, character 3 may be given a `fault`.
fn run(backend: Backend, fault: Option<(&str, Value)>) -> Vec<Vec<Vec<f32>>> {
    let graph = everything();
    let options = CrowdOptions::default().threads(1).backend(backend).outputs(OUTPUTS);
    let mut crowd = Crowd::with_options(&graph, options).unwrap();
    let ids: Vec<_> = (0..17).map(|_| crowd.spawn()).collect();
    let frame = |frame: usize| {
        for (place, &id) in ids.iter().enumerate() {
            let position = vector([0.01 * (frame * place) as f32, 0.0, 0.0]);
            let usual =
                [("mix", Value::Float((place % 4) as f32 / 3.0)), ("speed", 1.0.into()), ("position", position)];
            for (name, value) in usual.into_iter().chain([("goal", vector([0.3, 1.2, 0.2]))]) {
                crowd.set(id, graph.parameter(name).unwrap(), value).unwrap();
            }
        }
        if let Some((name, value)) = fault.filter(|_| frame == 5) {
            // What is not finite is refused here.
            _ = crowd.set(ids[3], graph.parameter(name).unwrap(), value);
        }
        crowd.advance(0.02).unwrap();
        // Some skip frames, so that the lanes of a batch take different numbers of steps.
        let shown: Vec<_> = ids.iter().copied().filter(|id| id.index() % 5 != 1 || frame.is_multiple_of(3)).collect();
        crowd.evaluate(&shown).unwrap();
        crowd.evaluate_after_physics(&shown, &vec![None; shown.len()]).unwrap();
        let floats = |place: usize, output| {
            let (bytes, stride) = crowd.buffer(output).unwrap();
            bytes[place * stride..][..stride].as_chunks().0.iter().map(|&word| f32::from_ne_bytes(word))
        };
        let outputs = [Output::Model, Output::Sockets, Output::Bounds];
        (0..17).map(|place| outputs.into_iter().flat_map(|output| floats(place, output)).collect()).collect()
    };
    (0..12).map(frame).collect()
}

fn bits(floats: &[f32]) -> Vec<u32> {
    floats.iter().map(|float| float.to_bits()).collect()
}

#[test]
fn every_back_end_gives_the_same_bits() {
    let expected = bits(&run(Backend::default(), None).concat().concat());
    for backend in Backend::available() {
        assert!(bits(&run(backend, None).concat().concat()) == expected, "{backend}");
    }
}

#[test]
fn a_wild_value_harms_no_neighbour_and_passes() {
    let clean = run(Backend::default(), None);
    for wild in [f32::NAN, f32::INFINITY, 3e30] {
        let (number, point) = (Value::Float(wild), vector([wild; 3]));
        for fault in [("mix", number), ("speed", number), ("goal", point), ("position", point)] {
            let found = run(Backend::default(), Some(fault));
            for (found, clean) in found.iter().zip(&clean) {
                assert!((0..17).all(|place| place == 3 || bits(&found[place]) == bits(&clean[place])), "{fault:?}");
            }
            for pair in found[6..].windows(2) {
                assert!(pair[0][3].iter().all(|value| value.abs() < 10.0) && pair[0][3] != pair[1][3], "{fault:?}");
            }
        }
    }
}
