//! Nothing allocates in a frame, not even in the first.

use crate::common::*;
use crate::counting::allocations_so_far;
use throng::asset::{Asset, ClipEvent, Track};
use throng::{CharacterId, Crowd, CrowdOptions, Driven, Graph, Matrix3x4, Output, PlayOptions, Result, Target, Work};

const CHARACTERS: usize = 21;
const FRAMES: usize = 1000;

fn asset() -> Asset {
    let lengths = [("idle", 2.0), ("walk", 1.0), ("run", 0.6), ("limp", 1.3), ("wave", 0.8), ("hit", 0.4)];
    let clips = lengths.map(|(name, seconds)| {
        let mut clip = ramp(name, seconds);
        let turns = [(0.0, x_turn(10.0).into()), (seconds, x_turn(40.0 * seconds).into())];
        clip.joint_mut(2).rotation = Track::linear(turns).ok();
        clip.events = vec![ClipEvent::new("step", 0.1, None), ClipEvent::new("swing", 0.2, Some(0.35))];
        clip
    });
    let (up, down) = ([0.0, 1.0, 0.0], [0.0, -0.5, 0.0]);
    rig(&[("root", None, [0.0; 3]), ("hip", Some(0), up), ("knee", Some(1), down), ("foot", Some(2), down)], clips)
}

/// Counts the allocations of all frames. In each, the host sets parameters, updates, and does `more`.
fn allocations(graph: &Graph, mut more: impl FnMut(&mut Crowd, &[CharacterId], usize) -> Result<()>) -> usize {
    let outputs = [Output::Skinning(0), Output::Model, Output::Local, Output::Curves];
    let at_first = allocations_so_far();
    let mut crowd = Crowd::with_options(graph, CrowdOptions::default().threads(1).outputs(outputs)).unwrap();
    let mut ids = [(); CHARACTERS].map(|()| crowd.spawn());
    let [speed, lift] = ["speed", "lift"].map(|name| graph.parameter::<f32>(name).unwrap());
    let mut matrices = [Matrix3x4::IDENTITY; 4 * CHARACTERS];

    let before = allocations_so_far();
    assert!(before > at_first, "the allocator does not count");
    for frame in 0..FRAMES {
        let speeds: [f32; CHARACTERS] = std::array::from_fn(|index| ((frame + 9 * index) % 120) as f32 / 50.0);
        crowd.set_column(speed, &speeds).unwrap();
        crowd.set(ids[frame % CHARACTERS], lift, (frame % 5) as f32 / 4.0).unwrap();
        crowd.update(if frame % 100 == 99 { 0.3 } else { 1.0 / 60.0 }).unwrap();
        crowd.evaluate(&ids[2..5]).unwrap();
        let target = Target::new(Output::Model, &mut matrices, 4 * 48);
        crowd.run(Work::evaluate(&ids[frame % CHARACTERS..]).to(&mut [target])).unwrap();
        more(&mut crowd, &ids, frame).unwrap();
        // A place that is free needs no new memory.
        if frame % 200 == 150 {
            crowd.despawn(ids[6]).unwrap();
            ids[6] = crowd.spawn();
        }
    }
    allocations_so_far() - before
}

#[test]
fn a_layered_graph_allocates_nothing() {
    let text = "parameters = { speed = 0.0, lift = 0.0 }
        controls = [{ type = 'two_bone_ik', start = 'hip', middle = 'knee', end = 'foot', offset = [0, 'lift', 0] }]
        [nodes.move]
        type = 'blend_1d'
        x = 'speed'
        points = [{ at = 0, pose = 'idle' }, { at = 1, pose = 'walk' }, { at = 2, pose = 'run' }]
        [output]
        type = 'layers'
        base = 'move'
        layers = [{ pose = 'wave', weight = 'lift', mask = 'knee' }, { pose = 'hit', weight = 'speed', mode = 'additive' }]";
    assert_eq!(allocations(&compile(&asset(), text), |_, _, _| Ok(())), 0);
}

const GAME: &str = "
output = 'action'
parameters = { speed = 0.0, lift = 0.0, hurt = 'trigger' }
expressions.moving = 'speed > 0.5'
emit = [{ event = 'fast', when = 'speed > 2', values = ['speed'] }]
root_motion.translation = 'extract'
sets.injured.clips.walk = 'limp'
groups.gait = {}

[nodes.move]
type = 'blend_1d'
x = 'speed'
sync = 'gait'
points = [{ at = 1, pose = 'walk' }, { at = 2, pose = 'run' }]

[nodes.machine]
type = 'state_machine'
states.stand = { type = 'random', choices = ['idle', 'wave'], repick = 'end' }
states.go = 'move'
states.flinch = { clip = 'hit', loop = false, notify = true }
transitions = [
    { to = 'flinch', when = 'hurt', inertial = true },
    { from = 'flinch', to = 'stand', exit = 1 },
    { from = 'stand', to = 'go', when = 'moving' },
    { from = 'go', to = 'stand', when = 'speed <= 0.5' },
]

[nodes.body]
type = 'layers'
base = 'machine'
layers = [{ pose = { type = 'select', index = 'moving', poses = ['pose', 'move'] }, mask = 'knee', weight = 'lift' }]
controls = [{ type = 'two_bone_ik', start = 'hip', middle = 'knee', end = 'foot', offset = [0, 'lift', 0] }]

[nodes.pose]
clip = 'idle'
alternatives = ['wave']

[nodes.action]
type = 'slot'
base = 'body'
actions = ['wave', 'hit']
";

#[test]
fn machines_slots_events_sets_commands_and_queries_allocate_nothing() {
    let graph = compile(&asset(), GAME);
    let [action, machine, pose] = ["action", "machine", "pose"].map(|name| graph.node(name).unwrap());
    let [wave, hit, go] = ["wave", "hit", "go"].map(|name| graph.name(name).unwrap());
    let (hurt, injured) = (graph.parameter("hurt").unwrap(), graph.animation_set("injured").unwrap());
    let (mut events, mut travel, mut going) = (0, 0.0, 0);
    let count = allocations(&graph, |crowd, ids, frame| {
        let id = ids[frame % CHARACTERS];
        events += crowd.events().len();
        travel += crowd.root_motion(id)?.translation[0];
        going += usize::from(crowd.status(id, machine)?.state == Some(go));
        match frame % 11 {
            0 => crowd
                .play(id, action, wave, PlayOptions::default())
                .and(crowd.queue(id, action, hit, PlayOptions::default()))
                .map(drop),
            1 => crowd.set(id, hurt, true),
            2 => crowd.use_sets(id, &[injured], 0.3),
            3 => crowd.enter(id, machine, go, 0.1),
            4 => crowd.drive(id, action, &[Driven::new(hit, 0.1, 0.5)]),
            5 => crowd.stop(id, action, 0.1),
            6 => crowd.seek(id, pose, 0.3).and(crowd.set_rate(id, pose, 1.5)),
            7 => crowd.set_clip(id, pose, wave).and(crowd.scrub(id, pose, 0.6)),
            8 => crowd.use_sets(id, &[], 0.0),
            9 => ids
                .iter()
                .try_for_each(|&id| crowd.play(id, action, hit, PlayOptions::default().restart(true)).map(drop)),
            _ => crowd.replay(id, pose),
        }
    });
    assert_eq!(count, 0);
    assert!(events > FRAMES && travel > 1.0 && going > 100, "{events} events, {travel} m, {going} frames going");
}

#[test]
fn snapshots_and_deltas_allocate_nothing_once_their_buffers_have_grown() {
    let graph = compile(&asset(), GAME);
    let (action, hit) = (graph.node("action").unwrap(), graph.name("hit").unwrap());
    let [mut server, mut replica] =
        [(); 2].map(|()| Crowd::with_options(&graph, CrowdOptions::default().threads(1)).unwrap());
    server.record_deltas(true);
    let (id, mut bytes, mut before) = (server.spawn(), Vec::with_capacity(1 << 16), 0);
    for frame in 0..100 {
        server.play(id, action, hit, PlayOptions::default().restart(true)).unwrap();
        server.take_delta(&mut bytes);
        replica.apply_delta(&bytes).unwrap();
        replica.snapshot(&mut bytes);
        replica.restore(&bytes).unwrap();
        replica.snapshot_character(id, &mut bytes).unwrap();
        replica.restore_character(id, &bytes).unwrap();
        [&mut server, &mut replica].into_iter().for_each(|crowd| crowd.update(0.02).unwrap());
        before = if frame == 0 { allocations_so_far() } else { before };
    }
    assert_eq!(allocations_so_far(), before);
}

#[test]
fn there_is_room_for_events_that_only_a_turret_fires() {
    let text = "output = 'a'\ncontrols = [{ type = 'turret', name = 'gun', joint = 'root', yaw = 90 }]";
    let graph = compile(&point([held("a", 0.0)]), text);
    let mut crowd = Crowd::with_options(&graph, CrowdOptions::default().threads(1)).unwrap();
    (0..CHARACTERS).for_each(|_| _ = crowd.spawn());
    let before = allocations_so_far();
    crowd.update(0.1).unwrap();
    assert_eq!((allocations_so_far(), crowd.events().len()), (before, CHARACTERS));
}
