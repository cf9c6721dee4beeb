//! Taking the root's travel out of clips, and blending it.

use crate::support::*;

fn asset() -> Asset {
    let clip = |name, to, turn| travelling(Clip::new(name, 1.0), to, turn);
    let clips = [
        clip("ahead", [0.0, 0.0, 2.0], [0.0; 2]),
        clip("turn", [0.0; 3], [0.0, 90.0]),
        clip("corner", [0.0, 0.0, 1.0], [0.0, 90.0]),
        clip("sideways", [2.0, 0.0, 0.0], [90.0; 2]),
        clip("leap", [1.0, 3.0, 2.0], [0.0, 90.0]),
        Clip::new("idle", 1.0),
    ];
    rig(&[("root", None, [0.0; 3]), ("arm", Some(0), [0.0; 3])], clips)
}

fn mover(keys: &str) -> Actor {
    Actor::new(&asset(), &format!("output = 'n'\n{EXTRACT}\n[nodes.n]\n{keys}"))
}

#[test]
fn every_lap_counts_and_jumps_do_not() {
    let mut actor = mover("clip = 'ahead'\nstart_phase = 'from'\n[parameters]\nfrom = 0.9");
    assert_at(actor.step(0.2).moved().0, [0.0, 0.0, 0.4]);
    assert_at(actor.step(2.5).moved().0, [0.0, 0.0, 5.0]);
    assert_at(actor.set("from", 0.5).restart("n").step(0.1).moved().0, [0.0, 0.0, 0.2]);
    assert_at(actor.position(0), Vec3::ZERO);
    assert_at(actor.seek_to("n", 0.0).step(0.0).moved().0, Vec3::ZERO);
    assert_at(actor.scrub_to("n", 0.75).step(0.0).moved().0, [0.0, 0.0, 1.5]);
}

#[test]
fn travel_is_that_of_the_object_that_the_model_sits_on() {
    // The model faces the object's +X, and stands 1 m along its Z.
    let half = 0.5_f32.sqrt();
    let offset = format!("[model_offset]\ntranslation = [0, 0, 1]\nrotation = [0, {half}, 0, {half}]");
    let moved = |clip: &str| mover(&format!("clip = '{clip}'\nloop = false\n{offset}")).step(1.0).moved();
    assert_at(moved("ahead").0, [2.0, 0.0, 0.0]);
    // For the model to turn on the spot, the object goes around it.
    assert_at(moved("turn").0, [-1.0, 0.0, 1.0]);
    assert_turned(moved("turn").1, y_turn(90.0));
    assert_eq!(moved("idle"), (Vec3::ZERO, Quat::IDENTITY));
}

#[test]
fn reverse_and_ping_pong_retrace_the_path() {
    assert_at(mover("clip = 'ahead'\nrate = -1").step(2.25).moved().0, [0.0, 0.0, -4.5]);
    assert_at(mover("clip = 'ahead'\nping_pong = true").step(3.25).moved().0, [0.0, 0.0, 1.5]);
}

#[test]
fn a_turn_played_once_adds_up_and_stops() {
    let mut actor = mover("clip = 'turn'\nloop = false");
    let before = actor.journey(62, 0.016).2;
    let last = actor.step(0.016).moved().1;
    assert_turned(last, y_turn(0.72));
    assert_turned(before * last, y_turn(90.0));
    (64..=100).for_each(|_| assert_eq!(actor.step(0.016).moved(), (Vec3::ZERO, Quat::IDENTITY)));
}

#[test]
fn laps_compose_in_the_turning_frame() {
    for (count, dt, place, degrees) in [(1, 2.0, 1.0, 180.0), (1, 4.0, 0.0, 0.0), (128, 1.0 / 64.0, 1.0, 180.0)] {
        let (_, at, facing) = mover("clip = 'corner'").journey(count, dt);
        assert_at(at, [place, 0.0, place]);
        assert_turned(facing, y_turn(degrees));
    }
}

#[test]
fn each_clips_step_is_blended_in_its_own_frame() {
    let keys =
        "type = 'select'\nrate = 0.5\nindex = 'go'\nblend = 1\nposes = ['sideways', 'ahead']\n[parameters]\ngo = false";
    let mut actor = mover(keys);
    actor.step(0.0).set("go", true);
    for _ in 0..10 {
        assert_at(actor.step(0.1).moved().0, [0.0, 0.0, 0.1]);
        assert_turned(actor.moved().1, Quat::IDENTITY);
    }
}

#[test]
fn a_long_step_follows_a_blends_curve() {
    // 1 m/s and 45 degrees a second: half a circle in 4 s.
    let (_, at, facing) = mover("type = 'blend'\ninputs = [{ pose = 'ahead' }, { pose = 'turn' }]").journey(1, 4.0);
    // Each part of 1/64 s goes straight before it turns, which puts the end a part's length ahead.
    assert!(at.distance(Vec3::new(8.0 / std::f32::consts::PI, 0.0, 1.0 / 64.0)) < 1e-3, "{at}");
    assert_turned(facing, y_turn(180.0));
}

#[test]
fn each_axis_has_its_own_mode() {
    let played = |modes: &str| {
        let mut actor = solo(&asset(), &format!("clip = 'leap'\nloop = false\nroot_motion = {{ {modes} }}"));
        (actor.step(1.0).moved(), (actor.position(0), actor.rotation(0)))
    };
    let (whole, none) = ((Vec3::new(1.0, 3.0, 2.0), 90.0), (Vec3::ZERO, 0.0));
    for (modes, reported, shown) in [
        ("translation = 'extract', rotation = 'extract'", whole, none),
        ("translation = 'keep', rotation = 'keep'", none, whole),
        ("translation = 'lock', rotation = 'lock'", none, none),
        ("translation = 'zero', rotation = 'zero'", none, none),
        ("translation = { x = 'lock', z = 'extract' }", (2.0 * Vec3::Z, 0.0), (3.0 * Vec3::Y, 90.0)),
        ("translation = 'zero', rotation.y = 'extract'", (Vec3::ZERO, 90.0), none),
    ] {
        for (found, (place, degrees)) in <[_; 2]>::from(played(modes)).into_iter().zip([reported, shown]) {
            assert_at(found.0, place);
            assert_turned(found.1, y_turn(degrees));
        }
    }
    let turn =
        |mode| solo(&asset(), &format!("clip = 'sideways'\nroot_motion.rotation = '{mode}'")).step(0.5).rotation(0);
    assert_turned(turn("lock"), y_turn(90.0));
    assert_turned(turn("zero"), Quat::IDENTITY);
}

#[test]
fn a_layer_moves_the_root_as_far_as_its_mask_has_it() {
    for (base, layer, z) in [
        ("ahead", "pose = 'idle', mask = 'arm'", 2.0),
        ("idle", "pose = 'ahead', mask = 'arm'", 0.0),
        ("idle", "pose = 'ahead', weight = 0.5, mask.joints.root = 0.5", 0.5),
        ("ahead", "pose = 'idle', weight = 0.25", 1.5),
        ("ahead", "pose = 'ahead', mode = 'additive'", 2.0),
    ] {
        let mut actor = mover(&format!("type = 'layers'\nbase = '{base}'\nlayers = [{{ {layer} }}]"));
        assert_at(actor.step(1.0).moved().0, [0.0, 0.0, z]);
    }
}

#[test]
#[cfg(feature = "import")]
fn applying_a_real_rolls_motion_gives_back_the_roll() {
    let Some(path) = shared("assets/ual/ual.gltf") else { return };
    let asset = throng::import::load(path, &Default::default()).unwrap().asset;
    let [root, head] = ["root", "DEF-head"].map(|name| asset.skeleton().find_joint(name).unwrap());
    let roll = |modes: &str| solo(&asset, &format!("clip = 'Roll_RM'\nloop = false\nroot_motion = {{ {modes} }}"));
    for modes in ["translation = 'extract', rotation = 'extract'", "translation.z = 'extract', rotation.y = 'extract'"]
    {
        let (mut kept, mut extracted, mut at) = (roll(""), roll(modes), Vec3::ZERO);
        let start = kept.step(0.0).position(root);
        for _ in 0..40 {
            at += extracted.step(0.05).moved().0;
            assert_turned(extracted.moved().1, Quat::IDENTITY);
            assert_at(at + extracted.position(head), kept.step(0.05).position(head));
            assert_at(extracted.position(root), start);
        }
        // The root joint lies on its back, but the axes are the model's.
        assert!(at.z > 1.0 && at.y.abs() < 1e-4, "{at}");
    }
    assert_at(roll("translation = { x = 'extract', y = 'extract' }").step(1.0).moved().0, Vec3::ZERO);
}

#[test]
fn a_locked_root_holds_its_first_place_and_a_zeroed_one_the_origin() {
    let mut clip = Clip::new("away", 1.0);
    clip.joint_mut(0).translation = Some(Track::linear([(0.0, [1.0, 2.0, 3.0]), (1.0, [5.0, 6.0, 7.0])]).unwrap());
    let asset = point([clip]);
    for (modes, place) in [
        ("'lock'", [1.0, 2.0, 3.0]),
        ("'zero'", [0.0; 3]),
        ("'extract'", [1.0, 2.0, 3.0]),
        ("{ x = 'zero', y = 'lock' }", [0.0, 2.0, 5.0]),
    ] {
        let mut actor = solo(&asset, &format!("clip = 'away'\nroot_motion.translation = {modes}"));
        assert_at(actor.step(0.5).position(0), place);
    }
}

#[test]
fn a_turn_is_taken_out_by_the_mode_of_its_own_axis_alone() {
    for (axis, turn) in [("x", x_turn(40.0)), ("y", y_turn(40.0)), ("z", z_turn(40.0))] {
        let mut clip = Clip::new("turn", 1.0);
        clip.joint_mut(0).rotation = Some(Track::linear([(0.0, Quat::IDENTITY.into()), (1.0, turn.into())]).unwrap());
        let asset = point([clip]);
        for (key, mode) in ["x", "y", "z"].into_iter().flat_map(|key| [(key, "extract"), (key, "lock")]) {
            let mut actor =
                solo(&asset, &format!("clip = 'turn'\nloop = false\nroot_motion.rotation.{key} = '{mode}'"));
            assert_turned(actor.step(1.0).rotation(0), if key == axis { Quat::IDENTITY } else { turn });
            assert_turned(actor.moved().1, if key == axis && mode == "extract" { turn } else { Quat::IDENTITY });
        }
    }
}

#[test]
fn a_slots_modes_replace_the_graphs_for_its_actions() {
    let mut actor = mover("type = 'slot'\nblend_in = 0\nroot_motion.translation = 'keep'");
    actor.play("n", "corner", PlayOptions::default().hold(true));
    assert_at(actor.step(1.0).moved().0, Vec3::ZERO);
    assert_turned(actor.moved().1, y_turn(90.0));
    assert_turned(actor.rotation(0), Quat::IDENTITY);
    assert_near(actor.position(0).length(), 1.0);
}
