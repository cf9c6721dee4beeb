//! Parameters and poses that are huge, tiny, far away, of no size, or no numbers at all.

use crate::common::{Actor, assert_near, held, point};
use crate::random_graph::{GAUGES, asset};
use crate::subjects::{Recovers, Subject, for_all};
use crate::support::{DT, FRAMES, Host};
use std::collections::BTreeMap;
use std::ops::Range;
use throng::asset::{Asset, Clip, Joint, Skeleton, Track};
use throng::{CharacterId, ErrorKind, Transform, Value};

const BAD_FRAMES: Range<usize> = 4..12;
/// Short enough that no control starts anew, which would hide what it has kept.
const HEALING_DT: f32 = 0.1875;
const SCALES: [&str; 3] = ["scale(root)", "scale(hip)", "scale(knee)"];

/// What goes wrong for one character.
#[derive(Clone, Copy, Debug)]
enum Bad {
    /// Every number of every input.
    Inputs(f32),
    /// The same, with a sign that changes.
    Flipping(f32),
    /// `x` is this, and `y` its negative.
    Opposed(f32),
    Index(i32),
    Position(f32),
    /// One for each of [`SCALES`].
    Scales([f32; 3]),
}

impl Bad {
    fn give(self, host: &mut Host, id: CharacterId, frame: usize) {
        match self {
            Self::Inputs(size) => {
                ["x", "y"].into_iter().for_each(|name| host.set(id, name, size));
                host.set(id, "v", [size; 3]);
            }
            Self::Flipping(size) => Self::Inputs(if frame & 2 == 0 { -size } else { size }).give(host, id, frame),
            Self::Opposed(size) => {
                [("x", size), ("y", -size)].into_iter().for_each(|(name, to)| host.set(id, name, to))
            }
            Self::Index(index) => host.set(id, "i", index),
            Self::Position(far) => host.set(id, "position", [if frame & 4 == 0 { -far } else { far }; 3]),
            Self::Scales(scales) => SCALES.into_iter().zip(scales).for_each(|(name, scale)| host.set(id, name, scale)),
        }
    }

    fn undo(self, host: &mut Host, id: CharacterId) {
        if matches!(self, Self::Scales(_)) {
            Self::Scales([1.0; 3]).give(host, id, 0);
        }
    }
}

/// Puts a character for each bad case between two others, and compares them all with a crowd that has none.
fn endure(subject: &Subject, cases: &[Bad]) {
    let graph = subject.compile();
    let (mut host, mut calm) = (Host::new(subject, &graph), Host::new(subject, &graph));
    let (first, victims, last) = (host.spawn(1), Vec::from_iter(cases.iter().map(|_| host.spawn(1))), host.spawn(2));
    let twins = [calm.spawn(1), calm.spawn(2)];
    let mut flaws = BTreeMap::new();
    for frame in 0..FRAMES {
        let (is_bad, dt) = (BAD_FRAMES.contains(&frame), if frame < 16 { DT } else { HEALING_DT });
        calm.play(frame, dt);
        [first, last].into_iter().for_each(|id| host.feed(id, frame));
        for (&id, case) in victims.iter().zip(cases) {
            host.feed(id, frame);
            if is_bad { case.give(&mut host, id, frame) } else { case.undo(&mut host, id) }
        }
        host.crowd.update(dt).unwrap();
        assert!([first, last].map(|id| host.bits(id)) == twins.map(|id| calm.bits(id)), "neighbours in frame {frame}");

        for (&id, case) in victims.iter().zip(cases).filter(|_| (BAD_FRAMES.start..20).contains(&frame)) {
            let flaw = host.flaw(id).or_else(|| (frame == BAD_FRAMES.end - 1).then(|| host.flaw_of_state(id))?);
            flaw.map(|flaw| flaws.entry(format!("{case:?}")).or_insert(format!("frame {frame}: {flaw}")));
        }
    }
    for (&id, case) in victims.iter().zip(cases) {
        let flaw = host.flaw(id).or_else(|| lasting_harm(subject, (&host, id), (&calm, twins[0])));
        flaws.extend(flaw.map(|flaw| (format!("after {case:?}"), flaw)));
    }
    assert!(flaws.is_empty(), "{flaws:?}");
}

fn lasting_harm(subject: &Subject, (host, id): (&Host, CharacterId), twin: (&Host, CharacterId)) -> Option<String> {
    let (first, most) = match subject.recovers {
        Recovers::Pose => (0, 1e-3),
        Recovers::Weights => (GAUGES, 1e-3),
        Recovers::Size => (0, 20.0),
    };
    let distance = host.distance(id, twin, first);
    let [own, usual] = [(host, id), twin].map(|(host, id)| host.crowd.inspect(id).unwrap()[0].status.rate);
    let is_well = distance <= most && (subject.recovers == Recovers::Size || (own - usual).abs() <= 1e-4);
    (!is_well).then(|| format!("it is {distance} m off, and plays at {own} for {usual}"))
}

#[test]
fn huge_and_tiny_parameters_harm_no_neighbour_and_leave_no_trace() {
    use Bad::*;
    const MAX: f32 = f32::MAX;
    for_all(|subject| {
        let cases = [Inputs(MAX), Inputs(-MAX), Inputs(1e6), Inputs(1e-30), Inputs(0.0), Flipping(MAX), Opposed(MAX)];
        endure(subject, &[&cases[..], &[Index(1 << 24), Position(1e5), Position(MAX)]].concat());
    });
}

#[test]
fn scales_of_zero_and_other_extremes_harm_no_neighbour_and_leave_no_trace() {
    for_all(|subject| {
        if subject.recovers != Recovers::Weights {
            let cases =
                [[0.0, 1.0, 1.0], [1.0, 0.0, 1.0], [1.0, 1.0, 0.0], [1e-20, 1.0, 1.0], [-1.0; 3], [f32::MAX, 1.0, 1.0]];
            endure(&subject.scalable(), &cases.map(Bad::Scales));
        }
    });
}

#[test]
fn a_scale_of_zero_puts_all_below_a_joint_on_it() {
    let mut actor = Actor::new(&asset(), "output = 'a'\ncontrols = [{ type = 'joint', scalable = 'hip' }]");
    actor.set("scale(hip)", 0.0).step(DT);
    assert_eq!([actor.position(2), actor.position(3)], [actor.position(1); 2]);
}

#[test]
fn dividing_by_zero_gives_every_input_zero() {
    for_all(|subject| {
        let subject = subject.dividing();
        let mut host = Host::new(&subject, &subject.compile());
        let ids = [(0.0, 1.0), (0.0, 0.0), (-3.0, 0.0), (3.0, -0.0), (1e30, 1e-30)].map(|(top, bottom)| {
            let id = host.spawn(0);
            [("top", top), ("bottom", bottom)]
                .into_iter()
                .for_each(|(name, value): (_, f32)| host.set(id, name, value));
            id
        });
        for frame in 4..8 {
            ids.into_iter().for_each(|id| host.direct(id, frame));
            host.crowd.update(DT).unwrap();
            assert_eq!(ids.map(|id| host.flaw(id)), [const { None }; 5]);
            assert_eq!([1, 2, 3].map(|index| host.distance(ids[index], (&host, ids[0]), 0)), [0.0; 3]);
        }
    });
}

#[test]
fn a_character_100_km_away_is_posed_as_at_the_origin() {
    /// The gap between two floats there.
    const STEP: f32 = 1.0 / 128.0;
    for_all(|subject| {
        let mut host = Host::new(subject, &subject.without_whip().compile());
        let (near, far, mut worst) = (host.spawn(0), host.spawn(0), 0.0_f32);
        for frame in 0..16 {
            [near, far].into_iter().for_each(|id| host.feed(id, frame));
            host.set(far, "position", [-1e5, 0.0, 1e5 + frame as f32 * DT]);
            host.crowd.update(DT).unwrap();
            let pairs = host.crowd.model(near).unwrap().iter().zip(host.crowd.model(far).unwrap());
            let gaps = pairs.map(|(a, b)| glam::Vec3::from(a.translation()).distance(b.translation().into()));
            worst = gaps.chain([worst]).max_by(f32::total_cmp).unwrap();
        }
        host.assert_sound(far, "far away");
        assert!(worst <= 2.0 * STEP, "a joint is {worst} m off");
    });
}

#[test]
fn values_that_are_not_finite_are_refused_and_change_nothing() {
    let text = "output = 'a'\nparameters = { x = 0.0, v = 'vec3', q = 'quat' }";
    let Actor { graph, mut crowd, id } = Actor::new(&asset(), text);
    let before = crowd.save();
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        for (name, value) in
            [("x", Value::Float(bad)), ("v", [0.0, bad, 0.0].into()), ("q", [bad, 0.0, 0.0, 1.0].into())]
        {
            assert_eq!(crowd.set(id, graph.parameter(name).unwrap(), value).unwrap_err().kind(), ErrorKind::Argument);
        }
    }
    assert_eq!(crowd.save(), before);
}

#[test]
fn a_ragdoll_that_explodes_is_refused_or_finite() {
    let text = "output = { type = 'select', index = 'on', poses = ['a', 'doll'], inertial = true }
        controls = [{ type = 'aim', joint = 'foot', target = [1, 1, 1], stage = 'after_physics' }]
        parameters.on = true
        nodes.doll = { type = 'host_pose', scale = true }";
    for (size, is_taken) in [(0.0, true), (1e8, true), (1.1e8, false), (-f32::MAX, false), (f32::NAN, false)] {
        let mut actor = Actor::new(&asset(), text);
        let (id, doll, joints) = (actor.id, actor.node("doll"), asset().skeleton().joints().len());
        let flung = Transform { rotation: [size; 4], ..Transform::from_translation([size; 3]) };
        let mut pose = vec![flung; joints];
        pose[1].scale = [size; 3];
        actor.step(DT);
        assert_eq!(actor.crowd.set_pose(id, doll, Some(&pose)).is_ok(), is_taken, "{size}");
        for on in [true, false, false, true, false] {
            actor.set("on", on).step(DT);
            assert_eq!(actor.crowd.evaluate_after_physics(&[id], &[Some(&pose)]).is_ok(), is_taken, "{size}");
            assert!(actor.position(3).is_finite(), "{size}");
            assert!(actor.step(DT).position(3).is_finite(), "{size}");
        }
        actor.steps(16, DT);
        assert_near(actor.local(GAUGES).translation[1], 1.0);
    }
}

#[test]
fn a_level_that_interpolates_forgets_a_pose_that_overflowed() {
    let grow = "{ type = 'joint', joint = 'knee', scale = 'size' }, ".repeat(5);
    let levels = "levels = [{ every = 2, interpolate = true }]";
    let mut actor =
        Actor::new(&asset(), &format!("output = 'a'\n{levels}\ncontrols = [{grow}]\nparameters.size = 1e8"));
    actor.steps(8, DT);
    actor.set("size", 1.0).steps(12, DT);
    assert_eq!(actor.local(2).scale, [1.0; 3]);
}

#[test]
fn a_command_ends_a_transition_that_would_hold_a_machine_for_ever() {
    let text = "output = 'machine'
        parameters.seconds = 1e30
        [nodes.machine]
        type = 'state_machine'
        states = { p = 'zero', q = 'one', r = 'two' }
        transitions = [{ from = 'p', to = 'q', blend = 'seconds', interruptible = false }, { from = 'q', to = 'r' }]";
    let mut actor = Actor::new(&point([held("zero", 0.0), held("one", 1.0), held("two", 2.0)]), text);
    assert_near(actor.step(DT).set("seconds", 0.1).step(3600.0).x(), 0.0);
    actor.crowd.enter(actor.id, actor.node("machine"), actor.graph.name("q").unwrap(), 0.0).unwrap();
    assert_near(actor.step(1.0).x(), 2.0);
}

#[test]
fn a_short_rotation_in_an_asset_is_scaled_up_or_refused() {
    let about_x = |length: f32| [0.6 * length, 0.0, 0.0, 0.8 * length];
    let skeleton = |length| Skeleton::new(vec![Joint::new("only", None, Transform::from_rotation(about_x(length)))]);
    let track = |length| Track::linear([(0.0, about_x(length))]);
    for length in [0.0, 1e-40, 1e-25, 1e-7] {
        assert_eq!(skeleton(length).unwrap_err().to_string(), "joint `only` has a rest rotation of zero length");
        assert_eq!(track(length).unwrap_err().to_string(), "key 0 is a rotation of zero length");
    }

    let (mut asset, mut keyed) = (Asset::new(skeleton(2e-6).unwrap()), Clip::new("keyed", 1.0));
    keyed.joint_mut(0).rotation = Some(track(2e-6).unwrap());
    asset.add_clip(keyed).unwrap();
    asset.add_clip(Clip::new("bare", 1.0)).unwrap();
    // Each clip differs from the other by nothing.
    for (base, other) in [("keyed", "bare"), ("bare", "keyed")] {
        let layer = format!("pose = '{base}', mode = 'additive', reference = {{ clip = '{other}' }}");
        let text = format!("output = {{ type = 'layers', base = '{base}', layers = [{{ {layer} }}] }}");
        let mut actor = Actor::new(&asset, &text);
        actor.step(DT);
        let found = actor.crowd.local(actor.id).unwrap()[0].rotation;
        found.into_iter().zip(about_x(1.0)).for_each(|(found, expected)| assert_near(found, expected));
    }
}
