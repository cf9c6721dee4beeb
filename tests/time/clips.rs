//! A clip's keys and commands.

use crate::support::*;
use throng::asset::Interpolation;

fn ramps() -> Asset {
    point([ramp("one", 1.0), ramp("two", 2.0), held("five", 5.0)])
}

#[test]
fn a_clip_loops_or_holds_its_last_frame() {
    assert_near(solo(&ramps(), "clip = 'one'\nrate = 2").step(0.75).x(), 0.5);
    assert_near(solo(&ramps(), "clip = 'one'\nrate = 2\nloop = false").step(0.75).x(), 1.0);
}

#[test]
fn a_clip_starts_at_a_phase_or_a_time() {
    assert_near(solo(&ramps(), "clip = 'two'\nstart_phase = 0.25\nrate = 2").step(0.25).x(), 1.0);
    assert_near(solo(&ramps(), "clip = 'two'\nstart_time = 0.25").step(0.25).x(), 0.5);
}

#[test]
fn a_negative_rate_plays_from_the_end() {
    assert_near(solo(&ramps(), "clip = 'two'\nrate = -1").step(2.5).x(), 1.5);
    let mut once = solo(&ramps(), "clip = 'two'\nrate = -1\nloop = false\nplaying = 'go'\n[parameters]\ngo = false");
    assert_near(once.step(0.5).x(), 2.0);
    assert_near(once.set("go", true).step(0.5).x(), 1.5);
    assert_near(once.step(9.0).x(), 0.0);
}

#[test]
fn ping_pong_turns_at_both_ends_and_keeps_its_direction_through_a_seek() {
    let mut actor = solo(&ramps(), "clip = 'one'\nping_pong = true");
    for expected in [0.75, 0.5, 0.25, 1.0, 0.25] {
        assert_near(actor.step(0.75).x(), expected);
    }
    assert_near(actor.seek_to("n", 0.9).step(0.1).x(), 0.8);
    assert_near(actor.scrub_to("n", 0.3).step(0.0).x(), 0.3);
}

#[test]
fn rates_multiply_down_the_graph() {
    let keys = "type = 'blend'\nrate = 0.5\ninputs = [{ pose = { clip = 'two', rate = 3 } }]";
    assert_near(solo(&ramps(), keys).step(1.0).x(), 1.5);
}

#[test]
fn a_rate_follows_the_speed() {
    let mut actor = solo(&ramps(), "clip = 'two'\nrate = 'speed / 6'\n[parameters]\nspeed = 3.0");
    assert_near(actor.step(1.0).x(), 0.5);
    assert_near(actor.set("speed", 6.0 * 0.25).step(1.0).x(), 0.75);
    assert_near(actor.status("n").rate, 0.25);
}

#[test]
fn a_swinging_rate_plays_half_of_its_period() {
    let mut actor = solo(&ramps(), "clip = 'two'\nrate = '(sin(180 * (time + 0.3)) + 1) / 2'");
    actor.steps(128, 1.0 / 64.0);
    assert_near(actor.x(), 1.0);
}

#[test]
fn a_pose_is_shown_by_phase_time_or_frame_whatever_the_step() {
    let mut asset = ramps();
    let (times, mut stairs) = ((0..=70).map(|key| key as f32 / 30.0).collect(), Clip::new("stairs", 70.0 / 30.0));
    let values = (0..=70).map(|key| [key as f32, 0.0, 0.0]).collect();
    stairs.joint_mut(0).translation = Some(Track::new(Interpolation::Step, times, values).unwrap());
    asset.add_clip(stairs).unwrap();
    for dt in [0.0, 0.01, 7.0] {
        assert_near(solo(&asset, "clip = 'two'\nphase = 0.25").step(dt).x(), 0.5);
        assert_near(solo(&asset, "clip = 'two'\ntime = 9").step(dt).x(), 2.0);
    }
    let mut by_frame = solo(&asset, "clip = 'stairs'\nframe = 'at'\n[parameters]\nat = 0.0");
    let mut by_time = solo(&asset, "clip = 'stairs'\ntime = 'at'\n[parameters]\nat = 0.0");
    for key in (0..=70).map(|key| key as f32) {
        assert_near(by_frame.set("at", key).step(0.1).x(), key);
        assert_near(by_time.set("at", key / 30.0).step(0.1).x(), key);
    }
}

#[test]
fn a_random_pose_holds_between_ticks() {
    let mut actor = solo(&ramps(), "clip = 'one'\nphase = 'rand(tick)'\n[parameters]\ntick = { type = 'trigger' }");
    let mut before = -1.0;
    for _ in 0..4 {
        let x = actor.set("tick", true).step(0.125).x();
        assert_ne!(x, before);
        (0..3).for_each(|_| assert_eq!(actor.step(0.125).x(), x));
        before = x;
    }
}

#[test]
fn a_stopped_clip_keeps_its_time_until_resumed_or_replayed() {
    let mut actor = solo(&ramps(), "clip = 'two'\nstart_phase = 0.125");
    let (id, node) = (actor.id, actor.node("n"));
    actor.step(0.25).crowd.stop(id, node, 0.0).unwrap();
    assert_near(actor.step(1.0).x(), 0.5);
    assert_near(actor.seek_to("n", 1.0).step(1.0).x(), 1.0);
    actor.crowd.resume(id, node).unwrap();
    actor.crowd.set_rate(id, node, -0.5).unwrap();
    assert_near(actor.step(0.5).x(), 0.75);
    assert_near(actor.restart("n").step(0.0).x(), 0.25);
}

#[test]
fn rest_when_stopped_gives_the_rest_pose_from_the_moment_of_the_end() {
    let keys = "clip = 'five'\nloop = false\nrest_when_stopped = true";
    assert_near(solo(&ramps(), keys).step(1.5).x(), 0.0);
    let mut actor = solo(&ramps(), keys);
    actor.steps(33, 0.03);
    assert_near(actor.x(), 5.0);
    assert_near(actor.step(0.03).x(), 0.0);
    assert_near(actor.restart("n").step(0.5).x(), 5.0);
    actor.crowd.stop(actor.id, actor.node("n"), 0.0).unwrap();
    assert_near(actor.step(0.1).x(), 0.0);
}

#[test]
fn status_counts_the_total_rate() {
    let mut actor = solo(&point([marked("two", 2.0, &[("a", 0.25)])]), "clip = 'two'\nrate = 2");
    assert!(actor.seek_to("n", 0.5).step(0.0).events().is_empty());
    let status = actor.status("n");
    assert_eq!((status.time, status.phase, status.rate), (0.5, 0.25, 2.0));
    assert_eq!((status.duration, status.time_left), (1.0, 0.75));
}

#[test]
fn switching_one_characters_clip_leaves_the_other_alone() {
    let mut actor = solo(&ramps(), "clip = 'one'\nalternatives = ['two']");
    let (first, node, second) = (actor.id, actor.node("n"), actor.step(0.25).crowd.spawn());
    let xs = |actor: &Actor| [first, second].map(|id| actor.crowd.local(id).unwrap()[0].translation[0]);
    assert_eq!(xs(actor.step(0.25)), [0.5, 0.25]);
    actor.crowd.set_clip(first, node, actor.graph.name("two").unwrap()).unwrap();
    assert_eq!(xs(actor.step(0.25)), [1.25, 0.5]);
}

#[test]
fn a_missing_optional_clip_rests_and_counts_as_over() {
    assert_near(solo(&ramps(), "clip = 'none'\noptional = true").step(0.5).x(), 0.0);
    let keys = "type = 'state_machine'
        states = { open = { clip = 'none', optional = true }, fly = 'five' }
        transitions = [{ from = 'open', to = 'fly', exit = 1, blend = 0 }]";
    assert_near(solo(&ramps(), keys).step(0.5).x(), 5.0);
}

#[test]
fn contradictory_keys_are_refused() {
    let refused = |keys| refusal(&ramps(), &format!("output = {{ clip = 'one', {keys} }}"));
    assert!(refused("phase = 0, frame = 1").ends_with("give `phase` or `frame`, not both"));
    assert!(refused("ping_pong = true, loop = false").ends_with("`ping_pong` is a way to loop, but `loop` is false"));
}

#[test]
fn steps_of_no_time_change_nothing() {
    let walk = travelling(marked("walk", 1.0, &[("a", 0.25), ("b", 0.375)]), [1.0, 0.0, 2.0], [0.0, 30.0]);
    let asset = point([ranged(walk, &[("w", 0.125, 0.75)]), held("five", 5.0)]);
    for node in [
        "type = 'select'\nindex = 'go'\nblend = 0.5\nposes = ['five', 'walk']",
        "type = 'select'\nindex = 'go'\nblend = 0.5\nposes = ['five', 'walk']\ninertial = true",
        "type = 'blend_1d'\nx = 'spring(go, 40, 2)'\npoints = [{ at = 0, pose = 'five' }, { at = 2, pose = 'walk' }]",
    ] {
        let text =
            format!("output = 'n'\nroot_motion.translation.z = 'extract'\nparameters.go = false\n[nodes.n]\n{node}");
        let [mut paused, mut plain] = [(); 2].map(|()| Actor::new(&asset, &text));
        for actor in [&mut paused, &mut plain] {
            actor.steps(2, 0.0625);
            actor.set("go", true).steps(4, 0.0625);
        }
        assert!(0.5 < plain.x() && plain.x() < 4.9, "{node}: {} is not partway", plain.x());
        for _ in 0..5 {
            assert!(paused.step(0.0).events().is_empty());
            assert_eq!((paused.local(0), paused.moved()), (plain.local(0), (Vec3::ZERO, Quat::IDENTITY)), "{node}");
        }
        for _ in 0..20 {
            assert_eq!(paused.step(0.0625).events(), plain.step(0.0625).events());
            assert_eq!((paused.local(0), paused.moved()), (plain.local(0), plain.moved()), "{node}");
        }
    }
}

#[test]
fn a_backward_loop_plays_a_whole_lap_before_its_exit() {
    let keys = "type = 'state_machine'
        states = { back = { clip = 'one', rate = -1 }, next = 'two' }
        transitions = [{ from = 'back', to = 'next', exit = 1, blend = 0 }]";
    assert_near(solo(&ramps(), keys).step(1.25).x(), 0.25);
}

#[test]
fn every_kind_of_node_multiplies_the_rate_of_its_clips() {
    for keys in [
        "type = 'blend_1d'\nx = 0\npoints = [{ at = 0, pose = 'c' }]",
        "type = 'blend_2d'\nx = 0\ny = 0\npoints = [{ at = [0, 0], pose = 'c' }]",
        "type = 'layers'\nbase = 'c'\nlayers = [{ pose = 'five', weight = 0 }]",
        "type = 'layers'\nbase = 'five'\nlayers = [{ pose = 'c' }]",
        "type = 'select'\nindex = 0\nposes = ['c']",
        "type = 'state_machine'\nstates.only = 'c'",
        "type = 'random'\nchoices = ['c']",
        "type = 'slot'\nbase = 'c'",
        "type = 'aim_offset'\npose = 'c'\nprofiles = [{ offsets.root.up.angles = [10, 0, 0] }]",
        "type = 'mirror'\npose = 'c'\nauto_pairs = false\nplane = 'z'",
        "type = 'recipe'\nrecipe = 'same'\nwith.pose = 'c'\n[recipes.same]\narguments = ['pose']\noutput = 'pose'",
    ] {
        let x = solo(&ramps(), &format!("rate = 0.5\n{keys}\n[nodes.c]\nclip = 'two'\nrate = 3")).step(1.0).x();
        assert!((x - 1.5).abs() < 1e-4, "{keys}: {x}");
    }
}

#[test]
fn rest_when_stopped_follows_the_playing_input_too() {
    let mut actor = solo(&ramps(), "clip = 'two'\nrest_when_stopped = true\nplaying = 'go'\n[parameters]\ngo = true");
    for (go, x) in [(true, 0.5), (false, 0.0), (true, 1.0)] {
        assert_near(actor.set("go", go).step(0.5).x(), x);
    }
}

#[test]
fn a_node_without_a_clip_has_no_duration() {
    for keys in ["clip = 'none'\noptional = true", "type = 'slot'"] {
        let status = solo(&ramps(), keys).step(0.5).status("n");
        assert_eq!((status.weight, status.time, status.duration), (1.0, 0.0, 0.0), "{keys}");
    }
}
