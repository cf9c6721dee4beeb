//! Random skeletons, skins and clips.

use crate::common::dice::Dice;
use glam::{Affine3A, Mat4, Quat, Vec3};
use std::f32::consts::PI;
use throng::asset::{Asset, Clip, Curve, Interpolation, Joint, Skeleton, Skin, Track};
use throng::{Matrix3x4, Transform};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scaling {
    Rigid,
    /// Constant and uniform, and of either sign.
    Uniform,
    /// Animated too.
    NonUniform,
    /// Some axes are mirrored too.
    Negative,
}

impl Scaling {
    pub const ALL: [Self; 4] = [Self::Rigid, Self::Uniform, Self::NonUniform, Self::Negative];

    fn scale(self, dice: &mut Dice, in_limb: bool) -> Vec3 {
        let mirrors = if self == Self::NonUniform { 0.0 } else { 0.2 };
        let mut factor = || dice.between(0.75, 1.3) * if dice.chance(mirrors) { -1.0 } else { 1.0 };
        match self {
            Self::Rigid => Vec3::ONE,
            _ if in_limb || self == Self::Uniform => Vec3::splat(factor()),
            _ => Vec3::new(factor(), factor(), factor()),
        }
    }
}

/// An asset, and the start, middle and end of some limbs, within which scale is uniform.
pub fn asset(dice: &mut Dice, count: usize, scaling: Scaling) -> (Asset, Vec<[usize; 3]>) {
    let parents = parents(dice, count);
    let (limbs, in_limb) = limbs(dice, &parents);
    let joint = |index: usize| {
        let rest = Transform {
            translation: (dice.direction() * dice.between(0.2, 0.5)).into(),
            rotation: dice.turn(PI).into(),
            scale: if dice.chance(0.5) { scaling.scale(dice, in_limb[index]).into() } else { [1.0; 3] },
        };
        Joint::new(format!("joint{index}"), parents[index], rest)
    };
    let mut asset = Asset::new(Skeleton::new((0..count).map(joint).collect()).unwrap());
    for _ in 0..1 + dice.below(2) {
        asset.add_skin(skin(dice, count)).unwrap();
    }
    for index in 0..dice.pick(&[0, 1, 3, 18]) {
        asset.add_curve(Curve::new(format!("curve{index}"), dice.between(0.0, 1.0))).unwrap();
    }
    // Some channels move in no clip, so that the compiler drops them.
    let shares = [dice.pick(&[0.0, 0.2, 1.0]), dice.pick(&[0.5, 0.9, 1.0]), dice.pick(&[0.0, 0.2, 0.6])];
    let mut moving: Vec<[bool; 3]> = (0..count).map(|_| shares.map(|share| dice.chance(share))).collect();
    moving.iter_mut().for_each(|parts| parts[2] &= matches!(scaling, Scaling::NonUniform | Scaling::Negative));
    for index in 0..2 + dice.below(3) {
        asset.add_clip(clip(dice, format!("clip{index}"), &asset, &moving, &in_limb)).unwrap();
    }
    (asset, limbs)
}

/// A forest of chains, in an order that has nothing to do with it.
fn parents(dice: &mut Dice, count: usize) -> Vec<Option<usize>> {
    let (order, mut parents) = (dice.shuffled(count), vec![None; count]);
    for rank in 1..count {
        let parent = if dice.chance(0.6) { rank - 1 } else { dice.below(rank) };
        parents[order[rank]] = (!dice.chance(0.05)).then_some(order[parent]);
    }
    parents
}

fn limbs(dice: &mut Dice, parents: &[Option<usize>]) -> (Vec<[usize; 3]>, Vec<bool>) {
    let (mut limbs, mut in_limb) = (Vec::new(), vec![false; parents.len()]);
    for _ in 0..4 {
        let lineage: Vec<usize> = std::iter::successors(Some(dice.below(parents.len())), |&j| parents[j]).collect();
        let middle = dice.pick(&[1, 1, 2]);
        if let Some(limb @ [end, .., start]) = lineage.get(..=middle + dice.pick(&[1, 1, 2])) {
            limbs.push([*start, limb[middle], *end]);
            limb[1..].iter().for_each(|&joint| in_limb[joint] = true);
        }
    }
    (limbs, in_limb)
}

fn skin(dice: &mut Dice, count: usize) -> Skin {
    let mut joints = dice.shuffled(count);
    joints.truncate(if dice.chance(0.5) { count } else { 1 + dice.below(count) });
    let inverse_bind = |_| {
        let scale = Scaling::Negative.scale(dice, false);
        let matrix = Affine3A::from_scale_rotation_translation(scale, dice.turn(PI), dice.vector(1.0).into());
        let rows = Mat4::from(matrix).transpose().to_cols_array();
        if dice.chance(0.1) { Matrix3x4::IDENTITY } else { Matrix3x4(rows[..12].try_into().unwrap()) }
    };
    let inverse_binds = (0..joints.len()).map(inverse_bind).collect();
    Skin::new("", joints, inverse_binds)
}

fn clip(dice: &mut Dice, name: String, asset: &Asset, moving: &[[bool; 3]], in_limb: &[bool]) -> Clip {
    let duration = if dice.chance(0.08) { 0.0 } else { dice.between(0.3, 2.5) };
    let mut times: Vec<f32> = (0..4).map(|_| dice.between(0.0, duration)).chain([0.0, duration]).collect();
    times.sort_by(f32::total_cmp);
    times.dedup();

    let (mut clip, density, swing) = (Clip::new(name, duration), dice.pick(&[0.4, 0.9]), dice.pick(&[0.3, 1.0, 2.5]));
    for (index, joint) in asset.skeleton().joints().iter().enumerate() {
        let [moves, turns, scales] = moving[index].map(|moves| moves && dice.chance(density));
        let (rest, tracks) = (joint.rest, clip.joint_mut(index));
        let translation = |dice: &mut Dice| (Vec3::from(rest.translation) + Vec3::from(dice.vector(0.1))).into();
        let rotation = |dice: &mut Dice| (Quat::from_array(rest.rotation) * dice.turn(swing)).into();
        let wobble = |dice: &mut Dice| {
            let change = dice.vector(0.15);
            if in_limb[index] { [change[0]; 3] } else { change }
        };
        let scale = |dice: &mut Dice| (Vec3::from(rest.scale) * (Vec3::from(wobble(dice)) + 1.0)).into();
        tracks.translation = moves.then(|| track(dice, &times, translation, |dice| dice.vector(0.2)));
        tracks.rotation = turns.then(|| track(dice, &times, rotation, |dice| (dice.turn(PI) * 0.3).into()));
        tracks.scale = scales.then(|| track(dice, &times, scale, wobble));
    }
    for curve in 0..asset.curves().len() {
        let value = |dice: &mut Dice| [dice.between(-1.0, 1.0)];
        clip.curves.extend(dice.chance(0.5).then(|| (curve, track(dice, &times, value, value))));
    }
    clip
}

/// A track with keys at some of `times`.
fn track<const N: usize>(
    dice: &mut Dice,
    times: &[f32],
    value: impl Fn(&mut Dice) -> [f32; N],
    tangent: impl Fn(&mut Dice) -> [f32; N],
) -> Track<N> {
    let certain = dice.pick(times);
    let times: Vec<f32> = times.iter().copied().filter(|&time| time == certain || dice.chance(0.5)).collect();
    let interpolation =
        dice.pick(&[Interpolation::Step, Interpolation::Linear, Interpolation::Linear, Interpolation::Cubic]);
    let key = |_| match interpolation {
        Interpolation::Cubic => vec![tangent(dice), value(dice), tangent(dice)],
        _ if N == 4 && dice.chance(0.5) => vec![value(dice).map(|component| -component)],
        _ => vec![value(dice)],
    };
    let values = (0..times.len()).flat_map(key).collect();
    Track::new(interpolation, times, values).unwrap()
}
