//! Each option of `foot_placement`.

use crate::*;
use throng::LineKind;

#[test]
fn a_planted_ankle_is_its_offset_over_the_step() {
    let mut actor = standing("lift", "mode = 'plant'\nfoot_offset = 0.1", steps(Some(0.2), None));
    assert_at(actor.step(DT).position(LEFT), [0.1, 0.3, 0.0]);
    assert_turned(actor.model_rotation(LEFT), Quat::IDENTITY);
    assert_at(actor.position(RIGHT), [-0.1, 0.15, 0.0]);
    assert_turned(actor.rotation(RIGHT - 1), Quat::IDENTITY);
    let mut by_default = standing("lift", "mode = 'plant'", steps(Some(0.2), None));
    assert_near(by_default.step(DT).position(LEFT).y, 0.3);
}

#[test]
fn limits_cap_how_far_a_foot_goes() {
    let mut actor = standing("stand", "max_up = 0.1\nmax_down = 0.05", steps(Some(0.2), Some(-0.2)));
    assert_near(actor.step(DT).position(LEFT).y, 0.2);
    assert_near(actor.position(RIGHT).y, 0.05);
}

#[test]
fn a_foot_tilts_with_the_slope_about_its_sole() {
    let mut actor = standing("stand", "", tilted(x_turn(20.0)));
    assert_turned(actor.step(DT).model_rotation(LEFT), x_turn(20.0));
    assert_at(actor.position(LEFT), x_turn(20.0) * Vec3::new(0.1, 0.1, 0.0));
    let mut level = standing("stand", "orient = false", tilted(x_turn(20.0)));
    assert_turned(level.step(DT).model_rotation(LEFT), Quat::IDENTITY);
}

#[test]
fn an_up_axis_lays_the_foot_flat_and_an_offset_turns_it_further() {
    let legs = "legs = [{ end = 'left', up_axis = [0, 2, 0], rotation_offset = [0, 1, 0, 1] }, { end = 'right' }]";
    let mut actor = standing("stride", legs, tilted(x_turn(5.0)));
    assert_turned(actor.step(DT).model_rotation(LEFT), x_turn(5.0) * y_turn(90.0));
    assert_turned(actor.model_rotation(RIGHT), x_turn(20.0));
}

#[test]
fn a_ray_along_the_leg_goes_from_the_hip_through_the_foot_and_plants_it_on_that_line() {
    let (hip, line) = (Vec3::new(0.1, 1.0, 0.0), x_turn(-15.0) * Vec3::NEG_Y);
    let options = "ray = 'along_leg'\nmode = 'plant'\nfoot_offset = 0.1";
    let mut actor = standing("stride", options, GroundPlane::level(0.2));
    assert_at(actor.step(DT).position(LEFT), hip + line * (0.8 / -line.y - 0.1));
    let lines = actor.crowd.debug_lines(actor.id).unwrap();
    let ray = lines.iter().find(|line| line.kind == LineKind::Ray).unwrap();
    assert_at(ray.from, hip);
    assert_at((Vec3::from(ray.to) - hip).normalize(), line);

    let mut capped = standing("stride", &format!("{options}\nmax_up = 0.1"), GroundPlane::level(0.2));
    assert_at(capped.step(DT).position(LEFT), hip + line * 0.8);
    let mut lifted = standing("stride", "ray = 'along_leg'", GroundPlane::level(0.2));
    assert_at(lifted.step(DT).position(LEFT), hip + line * 0.9 + Vec3::Y * 0.2);
}

#[test]
fn after_physics_it_places_the_feet_of_the_hosts_pose_whichever_way_rays_are_answered() {
    for lends in [false, true] {
        let (mut actor, floor) =
            (Actor::new(&biped(), &text("stand", "stage = 'after_physics'")), GroundPlane::level(0.2));
        if !lends {
            actor.crowd.set_ground(Arc::new(floor));
        }
        for frame in 0..2 {
            assert_near(actor.step(DT).position(LEFT).y, 0.1);
            let mut pose = actor.crowd.local(actor.id).unwrap().to_vec();
            pose[PELVIS].translation = [0.5, 1.05, 0.0];
            actor.crowd.evaluate_after_physics(&[actor.id], &[Some(&pose)]).unwrap();
            let rays: Vec<_> = actor.crowd.rays().map(|ray| ray.origin).collect();
            assert_eq!(rays, if lends { &[[0.6, 1.05, 0.0], [0.4, 1.05, 0.0]][..] } else { &[] });
            actor.crowd.cast_rays(&floor);
            // A listed answer comes a frame late, and is then eased in.
            let height = actor.position(LEFT).y;
            match (lends, frame) {
                (false, _) => assert_at(actor.position(LEFT), [0.6, 0.35, 0.0]),
                (true, 0) => assert_near(height, 0.15),
                (true, _) => assert!(0.17 < height && height < 0.35, "{height}"),
            }
        }
    }
}

#[test]
fn a_pole_turns_the_knee() {
    let mut actor = standing("stand", "legs = [{ end = 'left', pole = [1, 0, 0] }]", GroundPlane::level(0.0));
    assert_at(actor.step(DT).position(LEFT - 1), [0.35, 0.55, 0.0]);
}

#[test]
fn a_leg_bends_as_two_bone_ik_does() {
    let shape = "pole = [1, 0, 1], twist = 20, soften = 0.8, align = true";
    let mut leg = standing("stand", &format!("legs = [{{ end = 'left', {shape} }}]"), GroundPlane::level(-0.1));
    let ik = "type = 'two_bone_ik', start = 'left_hip', middle = 'left_knee', end = 'left', offset = [0, -0.1, 0]";
    let mut limb = Actor::new(&biped(), &format!("output = 'stand'\ncontrols = [{{ {ik}, {shape} }}]"));
    assert_at(leg.step(DT).position(LEFT - 1), limb.step(DT).position(LEFT - 1));
    assert_at(leg.position(LEFT), limb.position(LEFT));
    assert!(leg.position(LEFT).y > 0.01, "softening keeps it short of the ground");
}

#[test]
fn an_aim_after_conforming_stays_on_its_target() {
    let aim = "[[controls]]\ntype = 'aim'\njoint = 'right_hip'\ntarget = [3, 1, 4]";
    let mut actor = standing("stand", &format!("body = {{}}\nconform = {{}}\n{aim}"), tilted(x_turn(-15.0)));
    assert_turned(actor.step(DT).model_rotation(PELVIS), x_turn(-15.0));
    let toward = Vec3::new(3.0, 1.0, 4.0) - actor.position(RIGHT - 2);
    assert_at(actor.model_rotation(RIGHT - 2) * Vec3::Z, toward.normalize());
}

#[test]
fn feet_rise_with_a_raised_floor_and_keep_their_lift() {
    assert_near(standing("stand", "", GroundPlane::level(0.1)).step(DT).position(RIGHT).y, 0.2);
    assert_near(standing("lift", "", GroundPlane::level(0.2)).step(DT).position(LEFT).y, 0.35);
    assert_near(standing("lift", "foot_offset = 0.02", GroundPlane::level(0.2)).step(DT).position(LEFT).y, 0.37);
}

#[test]
fn the_body_goes_to_the_lowest_hit() {
    let heights = |body: &str, left, right, airborne: bool| {
        let mut actor = standing("stand", &format!("airborne = 'flag'\nbody = {body}"), steps(left, right));
        actor.set("flag", airborne).step(DT);
        [PELVIS, LEFT, RIGHT].map(|joint| actor.position(joint).y)
    };
    let wide = "{ range = 0.96 }";
    assert_at(heights(wide, Some(0.0), Some(-0.3), false), [0.7, 0.1, -0.2]);
    assert_at(heights(wide, None, Some(-0.3), false), [0.7, -0.2, -0.2]);
    assert_at(heights(wide, Some(0.2), None, false), [1.2, 0.3, 0.3]);
    assert_at(heights(wide, None, None, false), [1.0, 0.1, 0.1]);
    assert_at(heights(wide, Some(0.0), Some(-0.3), true), [1.0, 0.1, 0.1]);
    assert_at(heights("{ range = 0.25, bias = 0.02 }", Some(0.0), Some(-0.3), false), [0.77, 0.1, -0.2]);
}

#[test]
fn a_leg_that_is_not_active_is_left_alone() {
    let legs = "smooth = 0\nlegs = [{ end = 'left', active = 'flag' }, { end = 'right' }]";
    let mut actor = standing("stand", legs, GroundPlane::level(0.2));
    assert_near(actor.step(DT).position(LEFT).y, 0.1);
    assert_near(actor.position(RIGHT).y, 0.3);
    assert_near(actor.set("flag", true).step(DT).position(LEFT).y, 0.3);
}

#[test]
fn rays_lead_by_the_look_ahead() {
    let mut actor = standing("stand", "look_ahead = 0.2\nvelocity = 'v'", tilted(x_turn(-10.0)));
    actor.set("v", [0.0, 0.0, 2.0]).step(DT);
    let lines = actor.crowd.debug_lines(actor.id).unwrap();
    assert_at(lines.iter().find(|line| line.kind == LineKind::Ray).unwrap().from, [0.1, 1.0, 0.4]);
    // The slope is higher where the ray lands, but the foot is on it where it stands.
    assert_at(actor.position(LEFT), x_turn(-10.0) * Vec3::new(0.1, 0.1, 0.0));
}

#[test]
fn smoothing_halves_a_step_in_its_half_life_at_any_frame_rate() {
    for rate in [30, 60, 240] {
        let mut actor = standing("stand", "smooth = 0.1", GroundPlane::level(0.0));
        actor.step(DT).crowd.set_ground(Arc::new(GroundPlane::level(0.2)));
        actor.steps(rate / 10, 1.0 / rate as f32);
        assert_near(actor.position(LEFT).y, 0.2);
    }
}

#[test]
fn smoothing_hides_a_step_of_the_actor_and_does_not_lag_on_a_slope() {
    let mut actor = standing("stand", "body = {}", GroundPlane::level(0.0));
    assert_near(actor.step(DT).set("position", [0.0, 0.2, 0.0]).step(DT).position(LEFT).y, -0.1);

    let mut actor = standing("stand", "smooth = 0.3", tilted(x_turn(-20.0)));
    for frame in 0..30 {
        actor.set("position", (x_turn(-20.0) * Vec3::Z * 0.05 * frame as f32).to_array()).step(DT);
        assert_at(actor.position(LEFT), x_turn(-20.0) * Vec3::new(0.1, 0.1, 0.0));
    }
}

#[test]
fn a_conforming_joint_rolls_by_as_much_of_the_sideways_slope_as_it_is_told() {
    let ground = GroundPlane { point: [0.0; 3], normal: [0.4, 1.0, 0.3] };
    for (options, x) in [("{}", 0.4), ("{ roll = 0.25 }", 0.1), ("{ roll = 0 }", 0.0)] {
        let mut actor = standing("stand", &format!("conform = {options}"), ground);
        assert_at(actor.step(DT).model_rotation(PELVIS) * Vec3::Y, Vec3::new(x, 1.0, 0.3).normalize());
    }
}

#[test]
fn sideways_is_the_actors_way_on_a_model_that_is_turned() {
    let graph = format!("model_offset.rotation = 'euler(0, 90, 0)'\n{}", text("stand", "conform = { roll = 0 }"));
    let mut actor = Actor::new(&biped(), &graph);
    actor.crowd.set_ground(Arc::new(GroundPlane { point: [0.0; 3], normal: [0.4, 1.0, 0.3] }));
    let up = y_turn(90.0) * actor.step(DT).model_rotation(PELVIS) * Vec3::Y;
    assert_at(up, Vec3::new(0.0, 1.0, 0.3).normalize());
}

#[test]
fn a_stride_and_a_conforming_joint_tilt_with_the_slope() {
    for (fraction, degrees) in [(1.0, -15.0), (0.4, -6.0)] {
        let options = format!("body = {{}}\nconform = {{ factor = {fraction} }}");
        let mut actor = standing("stride", &options, tilted(x_turn(-15.0)));
        assert_turned(actor.step(DT).model_rotation(PELVIS), x_turn(degrees));
        let stride = actor.position(LEFT) - actor.position(RIGHT);
        assert_near(stride.y / stride.z, 15_f32.to_radians().tan());
    }
}

#[test]
fn standing_feet_stay_where_they_are_on_a_floor_that_tilts_and_rises() {
    let options = "smooth = 0.2\nbody = {}\nlock = {}\nfloor = { position = 'v', rotation = 'q' }";
    let mut actor = standing("stand", options, GroundPlane::level(0.0));
    for frame in 0..=40 {
        let (tilt, at) = (z_turn(frame as f32 / 2.0), Vec3::Y * frame as f32 / 100.0);
        // The host keeps its actor upright, over the same place in the world.
        let position = at + Vec3::X * 0.5;
        actor.crowd.set_ground(Arc::new(GroundPlane { point: at.into(), ..tilted(tilt) }));
        actor.set("v", at.to_array()).set("q", tilt.to_array()).set("position", position.to_array()).step(DT);
        assert_at(tilt.inverse() * (position + actor.position(LEFT) - at), [0.6, 0.1, 0.0]);
        assert_at(tilt.inverse() * (position + actor.position(RIGHT) - at), [0.4, 0.1, 0.0]);
    }
}

#[test]
fn a_locked_foot_stays_is_dragged_and_returns_when_released() {
    let options = "lock = { distance = 0.2, release = 0.1 }\nlegs = [{ end = 'left', planted = 'flag' }]";
    let mut actor = standing("stand", options, GroundPlane::level(0.0));
    actor.set("flag", true).step(DT);
    assert_at(actor.set("position", [0.0, 0.0, 0.15]).step(DT).position(LEFT), [0.1, 0.1, -0.15]);
    assert_at(actor.set("position", [0.0, 0.0, 0.3]).step(DT).position(LEFT), [0.1, 0.1, -0.2]);
    actor.set("flag", false).steps(6, DT);
    assert_at(actor.position(LEFT), [0.1, 0.1, -0.1]);
    actor.set("flag", true).step(DT).set("position", [50.0, 0.0, 0.0]);
    assert_at(actor.step(DT).position(LEFT), [0.1, 0.1, 0.0]);
}

#[test]
fn by_default_only_a_low_foot_is_locked() {
    for (clip, z) in [("stand", -0.1), ("lift", 0.0)] {
        let mut actor = standing(clip, "lock = {}", GroundPlane::level(0.0));
        assert_near(actor.step(DT).set("position", [0.0, 0.0, 0.1]).step(DT).position(LEFT).z, z);
    }
}

#[test]
fn strength_scales_the_effect_smoothly_from_nothing() {
    let mut actor = standing("stand", "weight = 'w'\nbody = {}", steps(Some(0.1), Some(-0.2)));
    let mut last = 0.1;
    assert_eq!(actor.set("w", 0.0).step(DT).rotation(LEFT - 1), Quat::IDENTITY);
    for step in 1..=20 {
        let (weight, height) = (step as f32 / 20.0, actor.set("w", step as f32 / 20.0).step(DT).position(LEFT).y);
        assert_near(actor.position(PELVIS).y, 1.0 - 0.2 * weight);
        assert!((height - last).abs() < 0.025, "{last} to {height}");
        last = height;
    }
    assert_near(last, 0.2);
}

#[test]
fn it_works_within_a_node_and_on_a_model_that_is_offset() {
    let text = format!(
        "output = 'legs'\nmodel_offset = {{ translation = [0, -0.9, 0], rotation = [0, 1, 0, 0] }}\n\
         [nodes.legs]\nclip = 'stand'\n[[nodes.legs.controls]]\ntype = 'foot_placement'\nbody = {{}}\n{LEGS}"
    );
    let mut actor = Actor::new(&biped(), &text);
    actor.crowd.set_ground(Arc::new(steps(Some(5.1), Some(4.8))));
    assert_at(actor.set("position", [0.0, 5.9, 0.0]).step(DT).position(LEFT), [0.1, -0.1, 0.0]);
    assert_at(actor.position(RIGHT), [-0.1, 0.2, 0.0]);
}

#[cfg(feature = "import")]
#[test]
fn a_fox_walks_a_slope_on_four_legs() {
    let Some(path) = shared("assets/gltf/Fox.glb") else { return };
    let asset = throng::import::load(path, &Default::default()).unwrap().asset;
    let paws = ["b_LeftHand_011", "b_RightHand_08", "b_LeftFoot01_017", "b_RightFoot01_021"];
    let legs = paws.map(|paw| format!("{{ end = '{paw}' }}")).join(", ");
    let control =
        format!("type = 'foot_placement'\norient = false\nbody = {{ bias = -5 }}\nconform = {{}}\nlegs = [{legs}]");
    let mut flat = Actor::new(&asset, "output = 'Walk'");
    let mut placed = Actor::new(&asset, &format!("output = 'Walk'\n[[controls]]\n{control}"));
    placed.crowd.set_ground(Arc::new(tilted(x_turn(-12.0))));
    for _ in 0..45 {
        flat.step(DT);
        placed.step(DT);
        for paw in paws.map(|paw| asset.skeleton().find_joint(paw).unwrap()) {
            let expected = flat.position(paw) + Vec3::Y * flat.position(paw).z * 12_f32.to_radians().tan();
            // It is 150 units long.
            assert!(placed.position(paw).distance(expected) < 0.01, "{} is not {expected}", placed.position(paw));
        }
    }
}

/// Within what the hills' curvature makes the smoothing lag by.
#[cfg(feature = "import")]
#[test]
fn a_real_walk_keeps_its_clearance_over_hills() {
    let Some(path) = shared("assets/ual/ual.gltf") else { return };
    let asset = throng::import::load(path, &Default::default()).unwrap().asset;
    let heights = (0..1000).map(|index| 0.4 * (0.8 * 0.1 * (index / 10) as f32).sin()).collect();
    let hills = Arc::new(throng::HeightField::new([-0.45, -1.0], 0.1, 10, heights).unwrap());
    let control =
        "type = 'foot_placement'\norient = false\nbody = {}\nlegs = [{ end = 'DEF-foot.L' }, { end = 'DEF-foot.R' }]";
    let mut flat = Actor::new(&asset, "output = 'Walk_Loop'");
    let mut placed = Actor::new(&asset, &format!("output = 'Walk_Loop'\n[[controls]]\n{control}"));
    placed.crowd.set_ground(hills.clone());
    for frame in 0..420 {
        let z = frame as f32 * DT;
        let position = Vec3::new(0.0, hills.height(0.0, z).unwrap(), z);
        flat.step(DT);
        placed.set("position", position.to_array()).step(DT);
        for foot in ["DEF-foot.L", "DEF-foot.R"].map(|foot| asset.skeleton().find_joint(foot).unwrap()) {
            let at = position + placed.position(foot);
            let error = at.y - hills.height(at.x, at.z).unwrap() - flat.position(foot).y;
            assert!(error.abs() < 0.01, "{error} m in frame {frame}");
        }
    }
}

#[test]
fn mistakes_are_named() {
    let said = |options: &str| refusal(&biped(), &text("stand", options)).split_once(": ").unwrap().1.to_owned();
    let many = format!("legs = [{}]", "{ end = 'left', active = 'flag' },".repeat(24));
    for (options, message) in [
        ("legs = []", "foot placement needs at least one leg"),
        ("legs = [{ end = 'pelvis' }]", "joint `root` has no parent to be the leg's `start`"),
        ("legs = [{ end = 'left', middle = 'right_knee' }]", "joint `right_knee` is not above `left`"),
        ("legs = [{ end = 'left', planted = 'flag' }]", "`planted` needs the control's `lock`"),
        ("legs = [{ end = 'left', hinge = [0, 0, 0] }]", "`hinge` has no length"),
        ("legs = [{ end = 'left_hip' }]\nbody = {}", "no joint is above all legs, so name a `joint`"),
        ("legs = [{ end = 'left', detached = true }]", "a `detached` ankle needs its knee, as `middle`"),
        (
            "legs = [{ end = 'pelvis', middle = 'left_knee', detached = true }]",
            "the ankle must be neither the knee nor above it",
        ),
        (
            "ray = 'along_leg'\nmode = 'plant'\nlock = {}",
            "a foot that is planted along its leg slides with the hip, so it cannot be locked",
        ),
        ("max_up = -1", "`max_up` must be from 0 to 1000000"),
        ("body = { bias = 3e38 }", "`bias` must be from -1000000 to 1000000"),
        ("legs = [{ end = 'left', pole = [3e38, 0, 0] }]", "each part of `pole` must be from -1000000 to 1000000"),
        ("smooth = 'w'", "`smooth` must be a constant"),
        ("look_ahead = 0.2", "`look_ahead` and `velocity` go together"),
        (&many, "its inputs may come to 23 numbers, but with the legs' flags they are 24"),
    ] {
        assert_eq!(said(options), message);
    }
}
