//! The recipes that come with throng.

use crate::asset;
use crate::common::{Actor, assert_near, assert_turned, turned, y_turn, z_turn};

/// A graph of one `recipe` node, `it`, that has taken a step at rest.
fn using(recipe: &str, with: &str) -> Actor {
    let text = format!(
        "output = 'it'
         nodes.it = {{ type = 'recipe', recipe = '{recipe}', with = {{ {with} }} }}
         [parameters]
         mode = 'int'
         speed = 0.0
         turn = 0.0
         amount = 0.0
         velocity = 'vec3'
         airborne = false
         flying = false
         flag = false
         go = 'trigger'"
    );
    let mut actor = Actor::new(&asset(), &text);
    actor.step(0.125);
    actor
}

/// The states that are entered in so many steps.
fn entered(actor: &mut Actor, steps: usize, dt: f32) -> Vec<String> {
    actor.steps(steps, dt).iter().filter_map(|event| event.strip_prefix("entered ")).map(Into::into).collect()
}

#[test]
fn a_lean_into_a_turn_changes_at_a_limited_rate() {
    let mut actor = using("lean_by_turn", "straight = 'a', left = 'b', right = 'c', gain = 0.1, max_rate = 2");
    assert_near(actor.set("turn", 90.0).step(0.25).weight("it/right"), 0.5);
    assert_near(actor.step(5.0).set("turn", -90.0).step(0.75).weight("it/left"), 0.5);
}

#[test]
fn speed_bands_have_slack_and_ignore_spikes() {
    let bands = "poses = ['a', 'b', 'c'], bounds = [0, 1.8, 6, 12], blend = 0";
    let mut actor = using("by_speed_band", bands);
    assert_eq!([5.9, 6.0, 5.2, 5.1].map(|speed| actor.set("speed", speed).step(0.1).x()), [2.0, 3.0, 3.0, 2.0]);
    let mut actor = using("by_speed_band", &format!("{bands}, delay_up = 0.2"));
    assert_eq!([9.0, 0.0, 9.0].map(|speed| actor.set("speed", speed).step(0.1).x()), [1.0; 3]);
    assert_eq!(actor.step(0.15).x(), 3.0);
}

#[test]
fn directions_are_mixed_in_the_characters_frame_at_a_rate_that_follows_speed() {
    let mut actor =
        using("directional", "forward = 'one', back = 'b', left = 'c', right = 'd', base_speed = 6, turn_rate = 90");
    assert_near(actor.set("velocity", [0.0, 0.0, 3.0]).step(0.5).status("it/forward").rate, 0.5);
    // Facing +X, a character has +Z on its right.
    actor.set("rotation", y_turn(90.0).to_array()).step(0.5);
    assert_near(actor.weight("it/forward"), 0.5);
    assert_near(actor.weight("it/right"), 0.5);
    assert_near(actor.step(1.0).set("velocity", [0.0; 3]).step(1.0).weight("it/right"), 1.0);
}

#[test]
fn modes_are_mapped_to_poses_and_a_negative_entry_is_the_first() {
    let mut actor = using("by_movement_mode", "poses = ['a', 'b', 'c'], map = [2, -1, 1], blend = 0");
    assert_eq!([0, 1, 2].map(|mode| actor.set("mode", mode).step(0.1).x()), [3.0, 1.0, 2.0]);
}

#[test]
fn only_a_long_fall_lands_late() {
    let with = "poses = ['a', 'b', 'c'], airborne = 'mode == 1', landing_delay = 0.2, blend = 0";
    let mut actor = using("by_movement_mode", with);
    for (frames_in_air, frames_late) in [(40, 0..=0), (60, 19..=20), (40, 0..=0)] {
        actor.set("mode", 1).steps(frames_in_air, 0.01);
        let late = (0..30).filter(|_| actor.set("mode", 0).step(0.01).x() == 2.0).count();
        assert!(frames_late.contains(&late), "{late} frames late after {frames_in_air}");
        assert_eq!(actor.set("mode", 2).step(0.01).x(), 3.0);
    }
}

#[test]
fn wings_open_before_flight_and_close_after_it() {
    let mut actor = using("flight", "ground = 'a', fly = 'b', open = 'half', close = 'one'");
    assert_eq!(entered(actor.set("flying", true), 49, 0.01), ["open"]);
    assert_eq!(entered(&mut actor, 2, 0.01), ["fly"]);
    assert_eq!(entered(actor.set("flying", false), 20, 0.1), ["close", "ground"]);
}

#[test]
fn flight_without_those_clips_starts_at_once() {
    let mut actor = using("flight", "ground = 'a', fly = 'b'");
    assert_eq!(entered(actor.set("flying", true), 1, 0.1), ["fly"]);
    assert_near(actor.x(), 1.5);
    assert_eq!(entered(actor.set("flying", false), 1, 0.1), ["ground"]);
}

/// The states of a jump with a second one in it, as the time to land runs down to 0.19 seconds.
fn double_jump(clips: &str) -> Vec<Vec<String>> {
    let mut actor =
        using("jump", &format!("ground = 'a', fall = 'b', time_to_land = 'amount', double_jump = 'go'{clips}"));
    let moments = [(3.0, 1.0, false), (-1.0, 0.5, false), (3.0, 1.0, true), (-1.0, 0.21, false), (-2.0, 0.19, false)];
    let mut states = Vec::from(moments.map(|(up, time_to_land, again)| {
        actor.set("airborne", true).set("velocity", [0.0, up, 0.0]).set("amount", time_to_land).set("go", again);
        entered(&mut actor, 3, 0.1)
    }));
    states.push(entered(actor.set("airborne", false), 10, 0.1));
    states.push(entered(actor.set("airborne", true).set("amount", 1.0), 3, 0.1));
    states
}

#[test]
fn a_jump_passes_through_the_parts_that_it_has_clips_for() {
    let single = ", rise = 'c', pre_land = 'd', land = 'half'";
    let twins = ", double_rise = 'e', double_fall = 'e', double_pre_land = 'e', double_land = 'half'";
    let spelled = |clips: &str| double_jump(clips).iter().map(|states| states.join(" ")).collect::<Vec<_>>();
    assert_eq!(spelled(""), ["fall", "", "", "", "", "ground", "fall"]);
    assert_eq!(spelled(single), ["rise", "fall", "rise", "fall", "pre_land", "land ground", "fall"]);
    assert_eq!(
        spelled(&format!("{single}{twins}")),
        ["rise", "fall", "double_rise", "double_fall", "double_pre_land", "double_land ground", "fall"]
    );
}

#[test]
fn a_turn_in_place_settles_once() {
    let mut actor = using("turn_in_place", "idle = 'a', left = 'b', right = 'c', settle = 'half', threshold = 30");
    assert_eq!(entered(actor.set("turn", 10.0), 5, 0.1), [""; 0]);
    assert_eq!(entered(actor.set("turn", -40.0), 5, 0.1), ["left"]);
    assert_eq!(entered(actor.set("turn", 10.0), 30, 0.1), ["settle", "idle"]);
    assert_eq!(entered(actor.set("turn", 40.0), 5, 0.1), ["right"]);
}

#[test]
fn a_single_shot_ends_itself_and_leaves_the_rest_of_the_body_alone() {
    let mut actor = using("weapon_fire", "base = 'two', mask = 'hand', shot = 'shot', fire = 'go'");
    assert_near(actor.local(2).translation[0], 0.0);
    actor.set("go", true).steps(29, 0.01);
    assert_near(actor.local(2).translation[0], 9.0);
    assert_near(actor.x(), 0.125 + 0.29);
    actor.steps(12, 0.01);
    assert_near(actor.local(2).translation[0], 0.0);
    // A long step begins with one of no length, which must not lose the trigger.
    assert_near(actor.set("go", true).step(0.2).local(2).translation[0], 9.0);
    assert_near(actor.status("it/firing").time, 0.2);
}

#[test]
fn automatic_fire_starts_each_burst_from_the_shot_and_loops_until_released() {
    for (repeat, looped) in [(", repeat = 'wave'", "wave"), ("", "shot")] {
        let mut actor =
            using("weapon_fire", &format!("base = 'a', mask = 'hand', shot = 'shot', held = 'flag'{repeat}"));
        for _ in 0..3 {
            let mut states = entered(actor.set("flag", true), 10, 0.1);
            // The first burst both starts the machine and restarts its shot.
            states.dedup();
            assert_eq!(states, ["shot", "repeat"]);
            let clip = actor.status("it/firing").clip.unwrap();
            assert_eq!((actor.graph.text(clip).unwrap(), actor.local(2).translation[0]), (looped, 9.0));
            actor.set("flag", false).steps(5, 0.1);
            assert_near(actor.local(2).translation[0], 0.0);
        }
    }
}

#[test]
fn the_base_of_a_firing_weapon_stays_in_the_sync_group_above_it() {
    let text = "groups.gait = {}
        output = { type = 'blend', sync = 'gait', inputs = [{ pose = 'lead' }, { pose = 'armed' }] }
        nodes.lead.clip = 'one'
        nodes.follow.clip = 'two'
        nodes.armed = { type = 'recipe', recipe = 'weapon_fire', with = { base = 'follow', mask = 'hand', shot = 'shot' } }";
    let mut actor = Actor::new(&asset(), text);
    assert_near(actor.step(0.75).status("lead").phase, 0.5);
    assert_near(actor.status("follow").phase, 0.5);
}

#[test]
fn a_tilt_is_flat_within_its_dead_zone_and_scaled_beyond_it() {
    let with =
        "flat = 'a', forward = 'b', back = 'c', left = 'd', right = 'e', up = 'velocity', dead_zone = 0.1, gain = 2";
    let mut actor = using("lean_by_tilt", with);
    for ([x, z], pose, weight) in
        [([0.05, 0.0], "flat", 1.0), ([0.25, 0.0], "left", 0.5), ([0.0, 0.25], "forward", 0.5)]
    {
        actor.set("velocity", [x, (1.0_f32 - x * x - z * z).sqrt(), z]).step(0.2);
        assert_near(actor.weight(&format!("it/{pose}")), weight);
    }
}

#[test]
fn an_aim_between_four_poses_of_the_grid_gives_each_a_quarter() {
    let others = ["up_left", "left", "down_left", "down", "down_right"].map(|pose| format!("{pose} = 'a'")).join(",");
    let mut actor = using(
        "aim_grid",
        &format!("{others}, center = 'b', up = 'c', right = 'd', up_right = 'e', yaw = 45, pitch = 45"),
    );
    for pose in ["center", "up", "right", "up_right"] {
        assert_near(actor.weight(&format!("it/{pose}")), 0.25);
    }
}

/// Turns the spine by 30 degrees either way for a jump, and by 60 for a dodge.
fn leaning(with: &str) -> Actor {
    let profile =
        |degrees| format!("offsets.spine = {{ right.angles = [0, 0, {degrees}], left.angles = [0, 0, -{degrees}] }}");
    let text = format!(
        "output = {{ type = 'recipe', recipe = 'jump_lean', with = {{ base = 'a', jump = 'small', {with} }} }}
         parameters = {{ up = 1.0, flag = false }}
         aim_profiles = {{ small = {{ {} }}, large = {{ {} }} }}",
        profile(30),
        profile(60)
    );
    let mut actor = Actor::new(&asset(), &text);
    actor.step(0.125);
    actor
}

#[test]
fn a_jumps_lean_reverses_on_the_way_down_and_has_a_profile_for_each_kind() {
    let mut actor = leaning("lean_x = 1, gain = 0.5, vertical_speed = 'up', dodge = 'large', dodging = 'flag'");
    assert_turned(actor.rotation(1), z_turn(15.0));
    assert_turned(actor.set("up", -1.0).step(0.125).rotation(1), z_turn(0.0));
    assert_turned(actor.step(0.5).rotation(1), z_turn(-15.0));
    assert_turned(actor.set("flag", true).step(0.1).rotation(1), z_turn(-30.0));
}

#[test]
fn a_jumps_lean_fades_in_and_out() {
    let mut actor = leaning("lean_x = 1, active = 'flag', blend = 0.2");
    for (active, dt, degrees) in [(true, 0.1, 15.0), (true, 0.1, 30.0), (true, 0.8, 30.0), (false, 0.2, 0.0)] {
        assert_turned(actor.set("flag", active).step(dt).rotation(1), z_turn(degrees));
    }
}

#[test]
fn a_joints_direction_picks_the_nearest_pose() {
    for (yaw, expected) in [(30.0, 1.0), (60.0, 2.0), (170.0, 3.0)] {
        let mut asset = asset();
        asset.add_clip(turned("fallen", &[(1, y_turn(yaw))])).unwrap();
        let mut actor = Actor::new(
            &asset,
            "output = { type = 'layers', base = 'get_up', layers = [{ pose = 'fallen', mask = 'spine' }] }
             [nodes.get_up]
             type = 'recipe'
             recipe = 'by_joint_direction'
             with = { joint = 'spine', directions = [[0, 0, 1], [1, 0, 0], [0, 0, -1]], poses = ['a', 'b', 'c'] }",
        );
        assert_near(actor.step(0.1).step(0.25).x(), expected);
    }
}

#[test]
fn a_joints_direction_is_taken_in_the_actors_space() {
    // The model faces the actor's +X, so its spine's 60 degrees are 150 there.
    let (mut asset, half) = (asset(), 0.5_f32.sqrt());
    asset.add_clip(turned("fallen", &[(1, y_turn(60.0))])).unwrap();
    let text = format!(
        "output = {{ type = 'layers', base = 'get_up', layers = [{{ pose = 'fallen', mask = 'spine' }}] }}
         model_offset.rotation = [0, {half}, 0, {half}]
         [nodes.get_up]
         type = 'recipe'
         recipe = 'by_joint_direction'
         with = {{ joint = 'spine', directions = [[0, 0, 1], [1, 0, 0], [0, 0, -1]], poses = ['a', 'b', 'c'] }}"
    );
    assert_near(Actor::new(&asset, &text).step(0.1).step(0.25).x(), 3.0);
}

#[test]
fn a_choice_by_a_joints_direction_follows_its_axis_and_holds_when_told_to() {
    let with = "joint = 'spine', axis = '[amount, 0, 1]', directions = [[0, 0, 1], [1, 0, 0]], poses = ['a', 'b']";
    let mut actor = using("by_joint_direction", &format!("{with}, choose = 'flag'"));
    assert_near(actor.set("amount", 2.0).step(0.25).x(), 1.0);
    assert_near(actor.set("flag", true).step(0.25).x(), 2.0);
}

#[test]
fn a_jumps_lean_has_a_profile_for_a_double_jump_and_keeps_its_side_without_a_vertical_speed() {
    let mut actor = leaning("lean_x = 0.5, double_jump = 'large', double_jumping = 'flag'");
    assert_turned(actor.set("up", -1.0).step(1.0).rotation(1), z_turn(15.0));
    assert_turned(actor.set("flag", true).step(0.1).rotation(1), z_turn(30.0));
}

#[test]
fn a_jumps_lean_comes_upright_before_the_landing_and_in_a_double_jump() {
    // `up` is the time to land, and `flag` the double jump.
    let with = "lean_x = 1, active = 'up > 0.4 and not flag', blend = 'if(flag, 0.2, 0.4)'";
    assert_turned(leaning(with).set("up", 0.5).step(0.1).rotation(1), z_turn(30.0));
    assert_turned(leaning(with).set("up", 0.4).step(0.2).rotation(1), z_turn(15.0));
    assert_turned(leaning(with).set("flag", true).step(0.1).rotation(1), z_turn(15.0));
}

#[test]
fn a_lower_speed_band_has_its_own_delay_and_fade() {
    let with = "poses = ['a', 'b'], bounds = [0, 2, 6], blend = 0, delay_down = 0.25, blend_down = 1";
    let mut actor = using("by_speed_band", with);
    assert_near(actor.set("speed", 3.0).step(0.01).x(), 2.0);
    actor.set("speed", 0.0).steps(24, 0.01);
    assert_near(actor.x(), 2.0);
    actor.steps(51, 0.01);
    // Halfway down, to within a frame.
    assert!((actor.x() - 1.5).abs() < 0.011, "{}", actor.x());
}

#[test]
fn bands_can_go_by_acceleration() {
    let mut actor =
        using("by_speed_band", "poses = ['a', 'b', 'c'], bounds = [0, 2, 6, 12], speed = 'len(deriv(velocity))'");
    for frame in 1..=30 {
        let x = actor.set("velocity", [0.0, 0.0, 3.0 * 0.03 * frame as f32]).step(0.03).x();
        assert_near(x, 1.0 + (0.03 * frame as f32 / 0.2).min(1.0));
    }
    assert_near(actor.step(0.1).x(), 1.5);
}

#[test]
fn directions_can_go_by_acceleration_and_play_the_nearest_alone() {
    let with = "forward = 'a', back = 'b', left = 'c', right = 'd', velocity = 'deriv(velocity)', nearest = 'flag'";
    let mut actor = using("directional", with);
    // It moves to its right throughout, ever more slowly, and gains speed forward.
    let mut velocity = glam::vec3(-50.0, 0.0, 0.0);
    for (nearest, left) in [(false, 2.0 / 3.0), (true, 1.0)] {
        for _ in 0..10 {
            velocity += y_turn(60.0) * glam::Vec3::Z;
            actor.set("flag", nearest).set("velocity", velocity.to_array()).step(0.05);
        }
        assert_near(actor.weight("it/left"), left);
    }
}

#[test]
fn a_tilt_is_in_the_characters_frame_and_has_a_gain_of_its_own_for_forward_and_back() {
    let with = "flat = 'a', forward = 'b', back = 'c', left = 'd', right = 'e', up = 'velocity', forward_gain = 3";
    let mut actor = using("lean_by_tilt", with);
    // Facing +X, a character has +Z on its right.
    actor.set("rotation", y_turn(90.0).to_array());
    for ([x, z], pose, weight) in [([-0.25, 0.0], "back", 0.75), ([0.0, 0.25], "right", 0.5)] {
        actor.set("velocity", [x, (1.0_f32 - x * x - z * z).sqrt(), z]).step(0.2);
        assert_near(actor.weight(&format!("it/{pose}")), weight);
    }
}

#[test]
fn an_aim_grid_has_a_range_for_each_axis_and_takes_an_offset() {
    let others = ["up_left", "up", "up_right", "right", "down_right"].map(|pose| format!("{pose} = 'a'")).join(",");
    let poses = format!("{others}, center = 'b', left = 'c', down = 'd', down_left = 'e'");
    let mut actor = using("aim_grid", &format!("{poses}, yaw = 'turn - 5', max_yaw = 60, pitch = -20, max_pitch = 40"));
    actor.set("turn", -10.0).step(0.1);
    for (pose, weight) in [("center", 0.375), ("down", 0.375), ("left", 0.125), ("down_left", 0.125)] {
        assert_near(actor.weight(&format!("it/{pose}")), weight);
    }
}
