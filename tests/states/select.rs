use crate::common::{Actor, assert_near};
use crate::common::{held, point};
use crate::{actor, assert_path, refusal};

fn select(keys: &str) -> Actor {
    actor(&format!("type = 'select'\n{keys}"))
}

#[test]
fn an_index_picks_its_pose_and_one_out_of_range_the_first() {
    let mut actor = select("index = 'i'\nposes = ['A', 'B', 'C', 'D', 'E']");
    for (index, x) in [(1, 10.0), (2, 20.0), (3, 30.0), (4, 40.0), (200, 0.0), (3, 30.0), (-1, 0.0)] {
        assert_near(actor.set("i", index).step(0.2).x(), x);
    }
}

#[test]
fn it_takes_256_poses() {
    let mut actor = select(&format!("index = 'i'\nposes = [{}'B']", "'A', ".repeat(255)));
    assert_path(actor.set("i", 255), 0.1, &[5.0, 10.0]);
}

#[test]
fn a_condition_fades_to_the_second_pose_and_back() {
    let mut actor = select("index = 'i == 7'\nposes = ['A', 'B']");
    assert_near(actor.weight("n/A"), 1.0);
    assert_path(actor.set("i", 7), 0.1, &[5.0, 10.0, 10.0]);
    assert_near(actor.weight("n/B"), 1.0);
    assert_path(actor.set("i", 8), 0.1, &[5.0, 0.0]);
}

#[test]
fn conditions_on_the_hosts_numbers_pick_poses() {
    let picks = |index: &str, x: f32| {
        let mut actor = select(&format!("index = '{index}'\nposes = ['A', 'B']"));
        actor.set("x", x).set("v", throng::Value::Vec3([0.0, 0.0, x])).step(0.2).x() == 10.0
    };
    assert!(!picks("x > 0.01", 0.005) && picks("x > 0.01", 0.5));
    let dry_and_light = "if(not on and x >= 1 and x <= 5, 1, 0)";
    assert!(picks(dry_and_light, 3.0) && !picks(dry_and_light, 9.8));
    assert!(picks("len(v - position) <= 2.56", 2.0) && !picks("len(v - position) <= 2.56", 3.0));
}

#[test]
fn time_alone_can_drive_it() {
    let mut flips = select("index = 'floor(time / 2) % 2'\nposes = ['A', 'B']");
    flips.steps(150, 0.02);
    assert_near(flips.x(), 10.0);
    let mut counts = select("index = 'floor(time / 2) % 5'\nposes = ['A', 'B', 'C', 'D', 'E']\nblend = 0");
    assert_path(&mut counts, 2.0, &[10.0, 20.0, 30.0, 40.0, 0.0]);
    let mut ramps =
        actor("type = 'blend_1d'\nx = 'time / 2'\npoints = [{ at = 0, pose = 'A' }, { at = 1, pose = 'B' }]");
    assert_path(&mut ramps, 1.0, &[5.0]);
}

#[test]
fn each_pose_and_each_direction_can_have_its_own_time() {
    for times in ["blends = [0.1, 0.4]", "blend = 0.4\nblend_down = 0.1"] {
        let mut actor = select(&format!("index = 'on'\nposes = ['A', 'B']\n{times}"));
        assert_path(actor.set("on", true), 0.1, &[2.5, 5.0, 7.5, 10.0]);
        assert_path(actor.set("on", false), 0.05, &[5.0, 0.0]);
    }
}

#[test]
fn a_blend_time_can_be_a_parameter_and_a_poses_duration_counts_its_rate() {
    let mut actor = select("index = 'i'\nposes = ['A', 'B', { clip = 'ramp2', rate = 2 }]\nblends = [0.25, 'x', 0.25]");
    assert_path(actor.set("x", 0.5).set("i", 1), 0.25, &[5.0, 10.0]);
    assert_near(actor.set("i", 2).step(0.25).weight("n/ramp2"), 1.0);
    assert_near(actor.status("n/ramp2").duration, 1.0);
}

#[test]
fn a_pose_waits_where_it_was_unless_it_restarts() {
    for (restart, time) in [(false, 1.35), (true, 0.1)] {
        let mut actor = select(&format!("index = 'on'\nposes = ['ramp4', 'A']\nblend = 0.25\nrestart = {restart}"));
        actor.step(1.05).set("on", true).steps(10, 0.1);
        let status = actor.set("on", false).step(0.1).status("n/ramp4");
        assert_near(status.weight, 0.4);
        assert_near(status.time, time);
    }
}

#[test]
fn a_pose_that_still_has_weight_does_not_restart() {
    let mut actor = select("index = 'on'\nposes = ['ramp4', 'A']\nblend = 1\nrestart = true");
    actor.step(1.0).set("on", true).step(0.5).set("on", false).step(0.1);
    assert_near(actor.status("n/ramp4").time, 1.6);
}

#[test]
fn bands_with_slack_and_a_delay_keep_it_from_flickering() {
    let bands = "band(x, [0, 1.8, 6, 12], 0.2)";
    let mut actor = select(&format!("index = '{bands}'\nposes = ['A', 'B', 'C']\nblend = 0"));
    for (speed, x) in [(5.99, 10.0), (6.0, 20.0), (5.17, 20.0), (5.15, 10.0)] {
        assert_near(actor.set("x", speed).step(0.01).x(), x);
    }
    let mut actor = select(&format!("index = 'delay({bands}, 0.2)'\nposes = ['A', 'B', 'C']\nblend = 0"));
    assert_path(actor.step(0.05).set("x", 7.0), 0.05, &[0.0, 0.0]);
    assert_path(actor.set("x", 0.0), 0.05, &[0.0; 6]);
    actor.set("x", 7.0).steps(6, 0.05);
    assert_near(actor.x(), 20.0);
}

#[test]
fn one_without_weight_catches_up_when_it_returns() {
    let mut actor =
        select("index = 'on'\nblend = 0\nposes = [{ type = 'select', index = 'i', poses = ['A', 'B'] }, 'C']");
    actor.set("on", true).step(0.01).set("i", 1).step(0.01);
    assert_near(actor.set("on", false).step(0.01).x(), 10.0);
}

#[test]
fn every_ease_has_its_value_a_quarter_in_and_is_symmetric() {
    let sine = (1.0 - std::f32::consts::FRAC_1_SQRT_2) / 2.0;
    let eases = [("linear", 0.25), ("cubic", 0.15625), ("sine", sine), ("ease2", 0.125), ("ease3", 0.0625)];
    for (ease, weight) in eases.into_iter().chain([("ease4", 0.03125), ("ease5", 0.015625)]) {
        let path = [10.0 * weight, 5.0, 10.0 - 10.0 * weight, 10.0];
        let mut chosen = select(&format!("index = 'on'\nposes = ['A', 'B']\nblend = 1\nease = '{ease}'"));
        assert_path(chosen.set("on", true), 0.25, &path);
        let transitions = format!("[{{ to = 'b', when = 'on', blend = 1, ease = '{ease}' }}]");
        let mut moved =
            actor(&format!("type = 'state_machine'\nstates = {{ a = 'A', b = 'B' }}\ntransitions = {transitions}"));
        assert_path(moved.set("on", true), 0.25, &path);
    }
}

#[test]
fn weights_sum_to_one_through_a_hundred_fades() {
    let mut actor = select("index = 'floor(5 * rand(hit))'\nposes = ['A', 'B', 'C', 'D', 'E']\nblend = 0.25");
    let mut fading = 0;
    for frame in 0..500 {
        actor.set("hit", frame % 5 == 0).step(0.05);
        let weights = ["n/A", "n/B", "n/C", "n/D", "n/E"].map(|pose| actor.weight(pose));
        assert_near(weights.iter().sum(), 1.0);
        fading += usize::from(!weights.contains(&1.0));
    }
    assert!(fading > 200, "{fading}");
}

#[test]
fn past_sixteen_fading_poses_a_weight_jumps_by_a_sixteenth_at_most() {
    let mut actor = select(&format!("index = 'i'\nposes = [{}]\nblend = 1", "{ clip = 'A' }, ".repeat(40)));
    let names = Vec::from_iter(["n/A".into()].into_iter().chain((1..40).map(|pose| format!("n/{pose}"))));
    let weights = |actor: &mut Actor| names.iter().map(|name| actor.weight(name)).collect::<Vec<_>>();
    for index in 1..40 {
        let before = weights(actor.step(1.0 / (index as f32 + 1.0)));
        let after = weights(actor.set("i", index).step(0.0));
        assert_near(after.iter().sum(), 1.0);
        let jump = before.iter().zip(after).map(|(before, after)| (before - after).abs()).fold(0.0, f32::max);
        assert!(jump <= if index < 16 { 1e-6 } else { 1.0 / 16.0 }, "{index}: {jump}");
    }
}

#[test]
fn fades_finish_at_once_while_hidden_if_asked_to() {
    for (snaps, x) in [(true, 10.0), (false, 2.0)] {
        let keys = format!(
            "index = 'on'\nposes = ['A', 'B']\nblend = 1\nsnap_when_hidden = {snaps}\n[expressions]\nseen = 'visible'"
        );
        let mut actor = select(&keys);
        assert_near(actor.set("on", true).step(0.1).x(), 1.0);
        assert_near(actor.set("visible", false).step(0.1).x(), x);
    }
}

#[test]
fn faults_are_named() {
    assert_eq!(refusal("type = 'select'\nindex = 0\nposes = []"), "line 6, column 9: a select needs a pose");
    assert_eq!(
        refusal("type = 'select'\nindex = 0\nposes = ['A', 'B']\nblends = [1]"),
        "line 7, column 10: there are 2 poses but 1 blend times"
    );
}

#[test]
fn the_first_rule_that_holds_picks_the_pose() {
    let mut actor = select("index = 'if(on, 1, if(x >= 1 and x <= 5, 2, 0))'\nposes = ['A', 'B', 'C']");
    for (in_water, gravity, x) in [(true, 3.0, 10.0), (false, 3.0, 20.0), (false, 9.8, 0.0), (true, 9.8, 10.0)] {
        assert_near(actor.set("on", in_water).set("x", gravity).step(0.2).x(), x);
    }
}

#[test]
fn the_host_reads_back_the_blend_time_of_each_pose() {
    let mut actor = select("index = 'i'\nposes = ['A', 'B']\nblends = [0.25, 'x']");
    actor.set("x", 0.5).step(0.1);
    let active = actor.crowd.inspect(actor.id).unwrap().into_iter().find(|own| own.node == actor.node("n")).unwrap();
    let input = |key| active.inputs.iter().find(|input| input.0 == key).unwrap().1;
    assert_eq!(["blends[0]", "blends[1]"].map(input), [0.25, 0.5].map(throng::Value::Float));
}

#[test]
fn a_name_that_two_poses_have_means_the_first() {
    let mut actor = select("index = 'on'\nposes = ['A', 'A']\nblend = 1");
    assert_near(actor.set("on", true).step(0.25).weight("n/A"), 0.75);
}

#[test]
fn a_node_that_snaps_while_hidden_makes_the_fades_below_it_snap() {
    let below = "[nodes.s]\ntype = 'select'\nindex = 'on'\nposes = ['A', 'B']\nblend = 1";
    let mut actor = actor(&format!("type = 'blend'\ninputs = [{{ pose = 's' }}]\nsnap_when_hidden = true\n{below}"));
    assert_near(actor.set("on", true).step(0.1).x(), 1.0);
    assert_near(actor.set("visible", false).step(0.1).x(), 10.0);
}

#[test]
fn a_listed_clip_keeps_its_name_when_it_gets_options_and_no_two_poses_share_one() {
    let poses = "['2', { clip = 'A', rate = 2 }, { type = 'blend', inputs = [] }, 'A']";
    let actor = Actor::new(
        &point([held("A", 0.0), held("2", 0.0)]),
        &format!("output = {{ type = 'select', index = 0, poses = {poses} }}"),
    );
    let names = Vec::from_iter(actor.graph.nodes().map(|node| actor.graph.node_name(node).unwrap()));
    assert_eq!(names, ["output", "output/2", "output/A", "output/2#2", "output/3"]);
}

#[test]
fn a_clip_in_a_recipes_output_does_not_take_the_name_of_one_of_its_nodes() {
    let text = "output = { type = 'recipe', recipe = 'own' }
        [recipes.own]
        nodes.A.clip = 'A'
        output = { type = 'blend', inputs = [{ pose = { clip = 'A', rate = 2 }, weight = 3 }, { pose = 'A' }] }";
    let mut actor = Actor::new(&point([held("A", 0.0)]), text);
    assert_near(actor.step(0.1).weight("output/A"), 0.25);
    assert_near(actor.weight("output/A#2"), 0.75);
}
