//! Edits of single joints, and turrets, which are such edits.

use super::Run;
use super::rig::{Rig, capped, radians};
use glam::{DAffine3, DMat3, DQuat, DVec3, EulerRot};
use throng::model::{Joint, Turret};

pub fn edit(settings: &Joint, rig: &mut Rig, run: &Run) {
    let (inputs, rest) = (run.inputs, rig.rest());
    let factors = inputs.vector(&settings.stretch).unwrap_or(DVec3::ONE) * inputs.or(&settings.scale, 1.0);
    let changes = |inputs: [&Option<_>; 2], copy: &Option<_>| {
        copy.is_some() || settings.amplify.is_some() || inputs.iter().any(|input| input.is_some())
    };
    for name in &settings.joint.0 {
        let joint = rig.find(name);
        if changes([&settings.set_translation, &settings.add_translation], &settings.copy_translation) {
            rig.local[joint].translation = moved(settings, joint, rig, &rest, run);
        }
        if changes([&settings.set_rotation, &settings.add_rotation], &settings.copy_rotation) {
            rig.local[joint].rotation = turned(settings, joint, rig, &rest, run);
        }
        rig.local[joint].scale *= DVec3::ONE.lerp(factors, run.weight);
    }
    for (name, factor) in &settings.scales {
        let joint = rig.find(name);
        rig.local[joint].scale *= 1.0 + (inputs.number(factor) - 1.0) * run.weight;
    }
}

fn may_change(settings: &Joint, letter: char) -> bool {
    settings.axes.as_ref().is_none_or(|letters| letters.contains(letter))
}

fn moved(settings: &Joint, joint: usize, rig: &Rig, rest: &Rig, run: &Run) -> DVec3 {
    let (inputs, animated, home) = (run.inputs, rig.local[joint].translation, rest.local[joint].translation);
    // To the parent's space.
    let space = match settings.space.as_deref() {
        None | Some("rest") => DAffine3::from_mat3_translation(rest.above(joint).matrix3.inverse(), home),
        _ => rig.above(joint).inverse() * rig.space(&settings.space, joint),
    };
    let copy = |source: &String| rig.above(joint).inverse().transform_point3(rig.place(rig.find(source)));
    let wanted =
        home.lerp(settings.copy_translation.as_ref().map_or(animated, copy), inputs.or(&settings.amplify, 1.0));
    let wanted = inputs.vector(&settings.set_translation).map_or(wanted, |point| space.transform_point3(point));
    let change =
        space.matrix3.inverse() * (wanted - animated) + inputs.vector(&settings.add_translation).unwrap_or_default();
    let change =
        space.matrix3 * (change * DVec3::from(['x', 'y', 'z'].map(|axis| f64::from(may_change(settings, axis)))));
    let metres = rig.above(joint).transform_vector3(change).length();
    animated + change * (inputs.or(&settings.max_distance, f64::INFINITY).max(0.0) / metres).min(1.0) * run.weight
}

fn turned(settings: &Joint, joint: usize, rig: &Rig, rest: &Rig, run: &Run) -> DQuat {
    let (inputs, animated, home) = (run.inputs, rig.local[joint].rotation, rest.local[joint].rotation);
    // The space's axes in the parent's, and the joint's in the space's when it has no rotation there.
    let name = settings.rotation_space.clone().or(settings.space.clone());
    let (space, zero) = if name.as_deref().is_none_or(|name| name == "rest") {
        (rest.axes(rig.parent(joint)).transpose(), rest.orientation(joint))
    } else {
        let space = rig.axes(rig.parent(joint)).transpose() * rig.axes_for(&name, joint);
        (space, DMat3::from_diagonal(DVec3::new(space.determinant().signum(), 1.0, 1.0)))
    };
    let seen = |local| DQuat::from_mat3(&(space.transpose() * DMat3::from_quat(local) * zero.transpose()));

    let copy = |source: &String| rig.rotation_for(joint, rig.orientation(rig.find(source)));
    let departure = radians(settings.copy_rotation.as_ref().map_or(animated, copy) * home.inverse());
    let wanted = seen(DQuat::from_scaled_axis(departure * inputs.or(&settings.amplify, 1.0)) * home);
    let wanted = inputs.rotation(&settings.add_rotation).unwrap_or_default()
        * inputs.rotation(&settings.set_rotation).unwrap_or(wanted);
    let [old, new] = [seen(animated), wanted].map(|turn| <[f64; 3]>::from(turn.to_euler(EulerRot::YXZ)));
    let [y, x, z] =
        [(0, 'y'), (1, 'x'), (2, 'z')].map(|(k, axis)| if may_change(settings, axis) { new[k] } else { old[k] });
    let wanted = DQuat::from_mat3(&(space * DMat3::from_euler(EulerRot::YXZ, y, x, z) * zero));
    let change = capped(wanted * animated.inverse(), inputs.or(&settings.max_angle, 180.0).max(0.0).to_radians());
    DQuat::from_scaled_axis(radians(change) * run.weight) * animated
}

pub fn turn_turret(settings: &Turret, rig: &mut Rig, run: &mut Run) {
    assert!(settings.sectors.is_empty() && [&settings.frozen, &settings.reset, &settings.snap] == [&None; 3]);
    let inputs = run.inputs;
    let mut asked = [&settings.yaw, &settings.pitch, &settings.roll].map(|angle| inputs.or(angle, 0.0));
    if let Some(direction) = inputs.vector(&settings.direction) {
        asked[..2]
            .copy_from_slice(&[(-direction.x).atan2(direction.z), direction.normalize().y.asin()].map(f64::to_degrees));
    }
    let (speed, last) = (inputs.or(&settings.speed, 90.0), run.memory.get(&("angles", 0)).copied());
    let angles = [0, 1, 2].map(|axis| {
        let reach = if axis == 0 { speed } else { inputs.or(&settings.pitch_speed, speed) } * run.dt.unwrap();
        let around = |middle: f64, angle: f64| middle + (angle - middle + 180.0).rem_euclid(360.0) - 180.0;
        let (now, goal) =
            match inputs.range([&settings.yaw_limits, &settings.pitch_limits, &settings.roll_limits][axis]) {
                Some([low, high]) => {
                    let allowed = |angle| around(low.midpoint(high), angle).clamp(low, high);
                    (last.map_or(allowed(0.0), |last| last[axis]), allowed(asked[axis]))
                }
                None => (last.unwrap_or_default()[axis], around(last.unwrap_or_default()[axis], asked[axis])),
            };
        goal.clamp(now - reach, now + reach)
    });
    run.memory.insert(("angles", 0), angles.into());

    let [yaw, pitch, roll] = angles.map(f64::to_radians);
    let (base, barrel) = (DQuat::from_rotation_y(-yaw), DQuat::from_rotation_x(-pitch) * DQuat::from_rotation_z(roll));
    let turns = match &settings.pitch_joint {
        Some(name) => vec![(&settings.joint, base), (name, barrel)],
        None => vec![(&settings.joint, base * barrel)],
    };
    for (name, turn) in turns.into_iter().filter(|_| run.weight > 0.0) {
        edit(&Joint::new(name.as_str()).add_rotation(turn.to_array()), rig, run);
    }
}
