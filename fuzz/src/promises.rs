//! What the manual promises of every crowd.

use throng::asset::Asset;
use throng::{CharacterId, Crowd, Error, Transform, Value};

/// The largest number that a pose may be given.
const MAX_INPUT: f32 = 1e8;

/// An error can be shown, and says something.
pub fn explained(error: Error) {
    assert!(!error.message().is_empty() && error.to_string().contains(error.message()), "{error:?}");
}

pub fn snapshot(crowd: &Crowd) -> Vec<u8> {
    let mut bytes = Vec::new();
    crowd.snapshot(&mut bytes);
    bytes
}

/// Two snapshots or poses have the same bits.
#[track_caller]
pub fn alike(what: &str, first: &[u8], second: &[u8]) {
    let word = || first.iter().zip(second).position(|(first, second)| first != second).map(|byte| byte / 4);
    assert!(first == second, "{what}: they differ from word {:?} on", word());
}

/// The crowd takes its own snapshot back, as it was.
pub fn restorable(crowd: &mut Crowd) {
    let before = snapshot(crowd);
    crowd.restore(&before).unwrap_or_else(|error| panic!("its own snapshot: {error}"));
    alike("restored", &before, &snapshot(crowd));
}

/// The crowd takes its own save back, whole.
pub fn loadable(crowd: &mut Crowd) {
    let save = crowd.save();
    let dropped = crowd.load(&save).unwrap_or_else(|error| panic!("its own save: {error}"));
    assert!(dropped.is_empty(), "its own save loses {}", dropped[0]);
    let again = crowd.save();
    assert!(again == save, "a save changes: {:?}", save.lines().zip(again.lines()).find(|(old, new)| old != new));
}

/// All that the host reads of a character is finite, unless its scales multiply to more than a float holds.
pub fn finite(crowd: &Crowd, id: CharacterId) {
    let check = |what: &str, floats: &[f32]| {
        let flaw = floats.iter().position(|float| !float.is_finite());
        assert!(flaw.is_none(), "{what} is not finite, at float {flaw:?}");
    };
    let (graph, motion) = (crowd.graph(), crowd.root_motion(id).unwrap());
    check("root motion", &motion.translation);
    check("root motion", &motion.rotation);
    for event in crowd.events().iter().filter(|event| event.character() == id) {
        check("an event", &[event.time(), event.weight()]);
        check("an event", &event.values());
    }
    for variable in graph.parameters() {
        match crowd.get(id, graph.parameter(variable.name).unwrap()).unwrap() {
            Value::Float(float) => check("a variable", &[float]),
            Value::Vec3(floats) => check("a variable", &floats),
            Value::Quat(floats) => check("a variable", &floats),
            _ => {}
        }
    }
    check("a curve", crowd.curves(id).unwrap_or_default());
    let Ok(locals) = crowd.local(id) else { return };
    if !is_vast(graph.asset(), locals) {
        check("the local pose", bytemuck::cast_slice(locals));
        check("the model pose", bytemuck::cast_slice(crowd.model(id).unwrap_or_default()));
        check("a socket", bytemuck::cast_slice(crowd.sockets(id).unwrap_or_default()));
    }
}

/// Whether the scales along some chain multiply to so much that a length times them may overflow.
fn is_vast(asset: &Asset, locals: &[Transform]) -> bool {
    let (skeleton, mut products) = (asset.skeleton(), vec![1.0; locals.len()]);
    for &joint in skeleton.depth_first() {
        let above = skeleton.joints()[joint].parent.map_or(1.0, |parent| products[parent]);
        products[joint] = above * locals[joint].scale.iter().fold(1.0, |most: f32, scale| most.max(scale.abs()));
    }
    products.iter().any(|&product| product * MAX_INPUT > 1e30)
}
