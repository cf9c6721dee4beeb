//! Sub-graphs, the recipes that come with throng, and the examples that are built from them.

#[path = "../common/mod.rs"]
mod common;

mod character_tree;
mod docs;
mod errors;
mod nodes;
mod shipped;
mod variables;
mod weapons;

use common::{Actor, held, ramp, rig, shared};
use throng::asset::{Asset, Clip, Track};

/// A chain of `root`, `spine` and `hand`. The clips `a` to `e` hold the root's x at 1 to 5, and in `half`, `one` and
/// `two`, which last that many seconds, it is the clip's time. `wave` and `shot` hold the x of every joint at 9.
fn asset() -> Asset {
    let everywhere = |name, seconds| {
        let mut clip = Clip::new(name, seconds);
        for joint in 0..3 {
            clip.joint_mut(joint).translation = Some(Track::linear([(0.0, [9.0, 0.0, 0.0])]).unwrap());
        }
        clip
    };
    let still = ["a", "b", "c", "d", "e"].into_iter().zip(1..).map(|(name, x)| held(name, x as f32));
    let others =
        [ramp("half", 0.5), ramp("one", 1.0), ramp("two", 2.0), everywhere("wave", 1.0), everywhere("shot", 0.3)];
    let up = [0.0, 1.0, 0.0];
    rig(&[("root", None, [0.0; 3]), ("spine", Some(0), up), ("hand", Some(1), up)], still.chain(others))
}

/// One character of an example's graph on a rig from `shared`, if that is there.
fn example(rig: &str, graph: &str) -> Option<Actor> {
    let path = shared(&format!("assets/{rig}"))?;
    Some(Actor::new(&throng::import::load(path, &Default::default()).unwrap().asset, graph))
}

fn joint(actor: &Actor, name: &str) -> usize {
    actor.graph.asset().skeleton().find_joint(name).unwrap()
}
