//! The command line's scripts. Their saves are only pretended, so none writes a file.

use crate::mutate::{text, tree};
use crate::script::{Player, Script, Troupe};
use crate::source::{GraphSource, Loaded};
use crate::{Target, fixtures, host, play, promises};
use std::sync::LazyLock;
use throng::{CrowdOptions, Result};

/// An input is TOML or JSON, for the graph in `everything.toml`.
pub const TARGET: Target =
    Target { name: "script", run: |input| super::taken(run(input)), seeds, words, mutate: tree::mutate };

/// A script may last for millions of frames. These are played.
const FRAMES: u64 = 6;

const ACTIONS: [&str; 12] = [
    "set = { x = 1.5, v = [1, 2, 3], q = [0, 1, 0, 0] }, over = 0.04",
    "set = { hit = true, on = true, stance = 'high' }",
    "play = { node = 'upper', clip = 'd', rate = 2, blend_in = 0.1, from = 0.1, to = 0.2, hold = true, restart = true }",
    "queue = { node = 'upper', clip = 'a', duration = 2, blend_out = 0.1, loop = true }, stop = { node = 'upper', blend = 1 }",
    "drive = { node = 'upper', clips = [{ clip = 'd', time = 0.1, weight = 0.5 }, { clip = 'grow', time = 0.2 }] }",
    "enter = { node = 'body', state = 'air', blend = 0.2 }, use_sets = { sets = ['other'], blend = 0.1 }",
    "set_pose = { node = 'ragdoll', clip = 'b', time = 0.4, joints.knee = { translation = [0, 1, 0], scale = [1, 2, 1] } }",
    "set_pose = { node = 'ragdoll', joints.foot.rotation = [1, 0, 0, 0] }, clear_pose.node = 'ragdoll'",
    "override_input = { node = 'gait', key = 'x', value = 0.3 }, set_ground = { point = [0, 0.1, 0], normal = [0, 1, 0.2] }",
    "snapshot = 'kept', restore = 'kept', save = 'kept.json', load = 'kept.json'",
    "reload = 'other.toml', load_text = '{ \"version\": 1, \"character\": {} }'",
    "seek = { node = 'leap', time = 1 }, scrub = { node = 'leap', time = 0.5 }, set_rate = { node = 'leap', rate = -1 }, \
        set_clip = { node = 'leap', clip = 'd' }, replay.node = 'leap', resume.node = 'leap'",
];

fn run(input: &[u8]) -> Result<()> {
    static LOADED: LazyLock<Loaded> =
        LazyLock::new(|| Loaded { graph: fixtures::graph(0).clone(), asset: fixtures::RIG.clone() });
    let script = Script::read(Some(&fixtures::as_file(input)), None, &GraphSource { confine: true })?;
    script.unreached(script.frames).into_iter().for_each(promises::explained);
    let frames = script.frames.min(FRAMES);
    if input.len().is_multiple_of(8)
        && let Ok(mut troupe) = Troupe::new(&script, &LOADED, play::crowd(&LOADED.graph, CrowdOptions::default()), 2)
    {
        (0..FRAMES).try_for_each(|_| troupe.prompt(true).and_then(|()| troupe.crowd().advance(script.dt as f32)))?;
    }
    if input.len() % 8 == 1 && script.unreached(FRAMES).is_none() {
        Player::rehearse(&script, &LOADED, 0)?;
    }
    let mut player = Player::at_start(&script, &LOADED, 0, &host::OUTPUTS)?;
    for _ in 0..frames {
        player.advance()?;
        player.crowd.evaluate_all();
        promises::finite(&player.crowd, player.id);
    }
    promises::restorable(&mut player.crowd);
    Ok(())
}

/// Each action between two others, after the state that takes commands for a clip has been entered.
fn seeds() -> Vec<Vec<u8>> {
    let script = |index: usize| {
        let [first, last] = [0, 1 + index % 9].map(|index| ACTIONS[index]);
        let steps =
            format!("{{ frame = 0, {} }}, {{ frame = 1, {first} }}, {{ time = 0.04, {} }}", ACTIONS[5], ACTIONS[index]);
        format!("version = 1\ndt = 0.02\nframes = 6\nsteps = [{steps}, {{ frame = 4, {last} }}]")
    };
    (0..ACTIONS.len()).map(|index| script(index).into()).collect()
}

fn words() -> Vec<String> {
    text::names(ACTIONS.into_iter().chain([fixtures::EVERYTHING, "version dt frames duration steps"]))
}
