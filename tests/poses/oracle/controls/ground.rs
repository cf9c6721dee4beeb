//! Foot placement, without smoothing or locks, and hugging the ground. The ground is one plane.

use super::rig::{Rig, arc, radians};
use super::{Run, two_bone_ik};
use glam::{DMat3, DQuat, DVec3};
use std::ops::RangeInclusive;
use throng::model::{FootMode, FootPlacement, HugGround, TwoBoneIk};

/// The ground's upward normal in model space.
fn normal(rig: &Rig, run: &Run) -> DVec3 {
    rig.world.transform_vector3(run.ground.unwrap().normal.map(f64::from).into()).normalize()
}

/// The ground's height over or under a place in model space, if it is within `reach`.
fn height(place: DVec3, reach: RangeInclusive<f64>, rig: &Rig, run: &Run) -> Option<f64> {
    let (point, normal) =
        (rig.world.transform_point3(run.ground.unwrap().point.map(f64::from).into()), normal(rig, run));
    Some(place.y + (point - place).dot(normal) / normal.y).filter(|height| reach.contains(height))
}

pub fn hug(settings: &HugGround, rig: &mut Rig, run: &mut Run) {
    let (inputs, joint) = (run.inputs, rig.find(&settings.joint));
    let (animated, most) = (rig.place(joint), inputs.or(&settings.max_distance, 0.5));
    let anchor = settings.anchor.as_ref().map_or(animated, |name| rig.place(rig.find(name)));
    let beside = |distance: f64| (anchor + (animated - anchor).with_y(0.0).normalize() * distance).with_y(animated.y);
    let place = inputs.optional(&settings.horizontal).map_or(animated, beside);

    let over = inputs.or(&settings.height, rig.rest().place(joint).y);
    let ground = height(place, place.y - 2.0 * (most + over.abs())..=place.y + most, rig, run);
    let level =
        inputs.optional(&settings.vertical).map(|distance| anchor.y + distance * (animated - anchor).y.signum());
    let mut rise = (level.or(ground.map(|ground| ground + over)).unwrap_or(place.y) - place.y).clamp(-most, most);
    if let Some(speed) = inputs.optional(&settings.max_speed) {
        let (last, step) = (run.memory.entry(("rise", joint)).or_default(), speed * run.dt.unwrap_or(0.0));
        rise = rise.clamp(last.y - step, last.y + step).clamp(-most, most);
        last.y = rise;
    }
    rig.shift(joint, (place - animated).with_y(rise) * run.weight);
}

pub fn place_feet(settings: &FootPlacement, rig: &mut Rig, run: &Run) {
    let (inputs, animated, rest, normal) = (run.inputs, rig.clone(), rig.rest(), normal(rig, run));
    assert!(inputs.optional(&settings.smooth) == Some(0.0) && settings.lock.is_none() && settings.velocity.is_none());
    let names = settings.legs.iter().map(|leg| [leg.start.as_ref().unwrap(), leg.middle.as_ref().unwrap(), &leg.end]);
    let joints: Vec<_> = names.clone().map(|names| names.map(|name| rig.find(name))).collect();
    let length =
        |leg: usize| joints[leg].windows(2).map(|bone| rest.place(bone[0]).distance(rest.place(bone[1]))).sum::<f64>();
    let longest = (0..joints.len()).map(length).fold(0.0, f64::max);
    let range = settings.body.as_ref().map_or(0.0, |body| inputs.or(&body.range, longest / 2.0));
    let limits = |leg| [&settings.max_down, &settings.max_up].map(|most| inputs.or(most, length(leg) / 2.0));

    let ground = |(leg, &[hip, _, ankle]): (usize, &[usize; 3])| {
        let [down, up] = limits(leg);
        let depth = range + down.max(length(leg));
        let ground = height(rig.place(ankle), -depth..=rig.place(hip).y.max(up.min(depth)), rig, run)?;
        let is_placed = inputs.or(&settings.legs[leg].active, 1.0) != 0.0 && inputs.or(&settings.airborne, 0.0) == 0.0;
        is_placed.then_some((leg, ankle, ground))
    };
    let hits: Vec<_> = joints.iter().enumerate().filter_map(ground).collect();
    if let Some(conform) = settings.conform.as_ref().filter(|_| !hits.is_empty()) {
        let joint = rig.find(conform.joint.as_ref().unwrap());
        let sideways = normal.project_onto(rig.actor.transform_vector3(DVec3::X));
        let lessened = (normal - sideways + sideways * inputs.or(&conform.roll, 1.0)).normalize();
        let tilt = radians(arc(DVec3::Y, lessened)) * inputs.or(&conform.factor, 1.0) * run.weight;
        let tilted = DMat3::from_quat(DQuat::from_scaled_axis(tilt)) * rig.orientation(joint);
        rig.local[joint].rotation = rig.rotation_for(joint, tilted);
    }
    if let Some(body) = settings.body.as_ref().filter(|_| !hits.is_empty()) {
        let drops = hits.iter().map(|&(_, ankle, ground)| ground - (rig.place(ankle) - animated.place(ankle)).y);
        let drop = drops.fold(range, f64::min).max(-range) + inputs.or(&body.bias, 0.0);
        rig.shift(rig.find(body.joint.as_ref().unwrap()), DVec3::Y * drop * run.weight);
    }

    for (index, ankle, ground) in hits {
        let (leg, place, mut orientation) = (&settings.legs[index], animated.place(ankle), animated.orientation(ankle));
        let (offset, plants) = (inputs.optional(&settings.foot_offset), settings.mode == FootMode::Plant);
        let sole = offset.filter(|_| plants).unwrap_or(rest.place(ankle).y);
        let mut goal = place.with_y(ground + if plants { sole } else { place.y + offset.unwrap_or(0.0) });
        if inputs.or(&settings.orient, 1.0) != 0.0 {
            let up = inputs.vector(&leg.up_axis).map_or(DVec3::Y, |axis| animated.axes(Some(ankle)) * axis);
            let last = inputs.rotation(&leg.rotation_offset).unwrap_or_default();
            orientation = DMat3::from_quat(arc(up, normal)) * orientation * DMat3::from_quat(last);
            goal += (normal - DVec3::Y) * sole;
        }
        let (offset, [down, up]) = (goal - rig.place(ankle), limits(index));
        let [start, middle, end] = names.clone().nth(index).unwrap();
        let mut ik = TwoBoneIk::new(start, middle, end).offset(offset.with_y(offset.y.clamp(-down, up)).to_array());
        [ik.hinge, ik.pole, ik.twist, ik.soften] = [&leg.hinge, &leg.pole, &leg.twist, &leg.soften].map(Clone::clone);
        two_bone_ik::solve(&ik.align(leg.align), rig, inputs, run.weight);
        rig.blend(ankle, rig.rotation_for(ankle, orientation), run.weight);
    }
}
