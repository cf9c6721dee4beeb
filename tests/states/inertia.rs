use crate::common::{Actor, assert_near, point, y_turn};
use crate::{actor, graph};
use throng::asset::{Clip, Track};

const DT: f32 = 1.0 / 500.0;
const SELECT: &str = "type = 'select'\nindex = 'i'\nposes = ['p', 'q', 'r']\nblend = 0.5\ninertial = true";

/// Three clips of 2 s, in which x and the yaw in radians are both a start plus a speed times the time.
fn movers(keys: &str) -> Actor {
    let clip = |(name, start, speed): (&str, f32, f32)| {
        let (mut clip, keys) = (Clip::new(name, 2.0), (0..=120).map(|key| key as f32 / 60.0));
        let keys = keys.map(|time| (time, start + speed * time));
        clip.joint_mut(0).translation =
            Some(Track::linear(keys.clone().map(|(time, x)| (time, [x, 0.0, 0.0]))).unwrap());
        let turn = |(time, yaw): (f32, f32)| (time, y_turn(yaw.to_degrees()).to_array());
        clip.joint_mut(0).rotation = Some(Track::linear(keys.map(turn)).unwrap());
        clip
    };
    Actor::new(&point([("p", 0.0, 1.0), ("q", 1.0, -1.0), ("r", -0.5, 0.5)].map(clip)), &graph(keys))
}

/// Plays 600 frames, setting `i` at some. Asserts that no speed changes abruptly, and returns the last x and yaw.
#[track_caller]
fn glide(mut actor: Actor, changes: &[(usize, i32)]) -> [f32; 2] {
    let mut path = Vec::new();
    for frame in 0..600 {
        changes.iter().filter(|change| change.0 == frame).for_each(|change| _ = actor.set("i", change.1));
        let turn = actor.step(DT).rotation(0);
        path.push([actor.x(), 2.0 * (turn.y / turn.w).atan()]);
    }
    for (frame, three) in path.windows(3).enumerate() {
        // An offset of 1.2 that decays in 0.5 s from a speed of 3 accelerates by 6 * 1.2 / 0.25 + 4 * 3 / 0.5 at most.
        let change = [0, 1].map(|part| (three[2][part] - 2.0 * three[1][part] + three[0][part]).abs() / DT);
        assert!(change.iter().all(|&change| change < 53.0 * DT), "frame {frame}: {change:?}");
    }
    path[599]
}

#[test]
fn position_and_speed_carry_through_a_switch_and_arrive_at_the_new_pose() {
    for part in glide(movers(SELECT), &[(100, 1)]) {
        assert_near(part, 0.0);
    }
}

#[test]
fn they_carry_through_an_interruption_too() {
    for part in glide(movers(SELECT), &[(100, 1), (200, 2)]) {
        assert_near(part, -0.1);
    }
}

#[test]
fn a_transition_can_be_inertial_and_the_old_state_then_costs_nothing() {
    let machine = "type = 'state_machine'\nstates = { a = 'p', b = 'q' }\n\
                   transitions = [{ to = 'b', when = 'i == 1', blend = 0.5, inertial = true }]";
    assert_near(glide(movers(machine), &[(100, 1)])[0], 0.0);
    assert!(!movers(machine).step(DT).set("i", 1).step(DT).status("n/a").active);
}

#[test]
fn a_switch_within_a_shared_node_is_hidden_too() {
    let keys = format!("type = 'blend'\ninputs = [{{ pose = 's' }}, {{ pose = 's' }}]\n[nodes.s]\n{SELECT}");
    assert_near(glide(movers(&keys), &[(100, 1)])[0], 0.0);
}

#[test]
fn between_still_poses_it_is_a_smoothstep() {
    let mut actor = actor("type = 'select'\nindex = 'on'\nposes = ['A', 'B']\nblend = 1\ninertial = true");
    assert_near(actor.step(0.1).set("on", true).step(0.0).x(), 0.0);
    crate::assert_path(&mut actor, 0.25, &[1.5625, 5.0, 8.4375, 10.0, 10.0]);
}

#[test]
fn a_character_that_was_not_evaluated_lately_has_no_jump_to_hide() {
    let mut actor = actor("type = 'select'\nindex = 'on'\nposes = ['A', 'B']\nblend = 1\ninertial = true");
    actor.crowd.advance(2.0).unwrap();
    assert_near(actor.set("on", true).step(0.01).x(), 10.0);
}
