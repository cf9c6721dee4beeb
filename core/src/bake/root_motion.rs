//! Root motion: the travel taken out of a clip and handed to the host.
//!
//! Axes are the model's, whatever the root joint's own are. What is extracted forms a moving frame, and the pose is
//! what remains when seen from that frame, so a host that applies the motion shows the clip as it was authored.

use super::Phase;
use super::frames::{Frame, Frames, Keys};
use super::timeline::Timeline;
use crate::Result;
use crate::asset::{Clip, Skeleton};
use glam::{DAffine3, DQuat, DVec3};
use std::array::from_fn;
use throng_simd::{Quat, Vec3};

/// What becomes of the root's movement along, or turn about, one axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum AxisMode {
    /// It stays in the pose.
    #[default]
    Keep,
    /// It is held at the first frame's value.
    Lock,
    /// It is taken out of the pose and reported.
    Extract,
    /// It is held at zero: the model's origin, or the rest pose's orientation.
    Zero,
}

/// A mode for each of X, Y and Z.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs)]
pub struct RootModes {
    pub translation: [AxisMode; 3],
    pub rotation: [AxisMode; 3],
}

/// A rigid movement: a turn, and a displacement measured before the turn.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Motion {
    pub translation: Vec3<f32>,
    pub rotation: Quat<f32>,
}

impl Motion {
    /// No movement.
    pub const NONE: Self =
        Self { translation: Vec3 { x: 0.0, y: 0.0, z: 0.0 }, rotation: Quat { x: 0.0, y: 0.0, z: 0.0, w: 1.0 } };

    /// This movement followed by `next`, which is given in the frame where this one ends.
    #[inline]
    pub fn then(self, next: Self) -> Self {
        let translation = self.translation + self.rotation.rotate(next.translation);
        Self { translation, rotation: (self.rotation * next.rotation).normalize() }
    }

    /// This movement, made in a frame that lies at `place`, as the movement of the space around. None stays exactly none.
    #[inline]
    pub fn seen_from_outside(self, place: Self) -> Self {
        let rotation = Quat::from_parts(place.rotation.rotate(self.rotation.vector()), self.rotation.w);
        let swing = place.translation - rotation.rotate(place.translation);
        Self { translation: place.rotation.rotate(self.translation) + swing, rotation }
    }

    /// This movement `times` times over, in logarithmic time.
    pub fn repeated(mut self, mut times: u64) -> Self {
        let mut total = Self::NONE;
        while times > 0 {
            if times & 1 == 1 {
                total = total.then(self);
            }
            (self, times) = (self.then(self), times >> 1);
        }
        total
    }
}

/// The extracted part of a clip's root motion.
#[derive(Clone, Debug, PartialEq)]
pub struct RootTrack {
    timeline: Timeline,
    places: Vec<Motion>,
}

impl RootTrack {
    /// The movement from one phase to another, in the root's own frame at the first.
    #[inline]
    pub fn between(&self, from: Phase, to: Phase) -> Motion {
        if from == to {
            return Motion::NONE;
        }
        let (from, to) = (self.place(from), self.place(to));
        let undo = from.rotation.conjugate();
        Motion { translation: undo.rotate(to.translation - from.translation), rotation: undo * to.rotation }
    }

    #[inline]
    fn place(&self, phase: Phase) -> Motion {
        let ([before, after], fraction) = self.timeline.locate(phase);
        let (before, after) = (self.places[before], self.places[after]);
        Motion {
            translation: before.translation.lerp(after.translation, fraction),
            rotation: before.rotation.lerp(after.rotation, fraction).normalize(),
        }
    }
}

/// The root joint at one moment, in model space.
struct Root {
    parent: DAffine3,
    parent_rotation: DQuat,
    position: DVec3,
    rotation: DQuat,
}

impl Root {
    fn at(skeleton: &Skeleton, clip: &Clip, joint: usize, time: f64) -> Self {
        let (mut parent, mut parent_rotation) = (DAffine3::IDENTITY, DQuat::IDENTITY);
        for above in skeleton.ancestors(joint).map(|ancestor| clip.sample(skeleton, ancestor, time)) {
            (parent, parent_rotation) = (above.to_affine() * parent, above.to_quat() * parent_rotation);
        }
        let local = clip.sample(skeleton, joint, time);
        let position = (parent * local.to_affine()).translation;
        Self { parent, parent_rotation, position, rotation: parent_rotation * local.to_quat() }
    }
}

/// Splits a rotation into `y * x * z`, given as `[x, y, z]`: its twist about Y, the remainder's about X, and the rest.
///
/// Unlike Euler angles, the heading that this finds does not flip when a character pitches past the vertical.
fn turns(rotation: DQuat) -> [DQuat; 3] {
    let twist = |q: DQuat, axis: DVec3| {
        let part = (q.xyz() * axis).extend(q.w);
        if part.length() < 1e-3 { DQuat::IDENTITY } else { DQuat::from_vec4(part.normalize()) }
    };
    let y = twist(rotation, DVec3::Y);
    let x = twist(y.conjugate() * rotation, DVec3::X);
    [x, y, (y * x).conjugate() * rotation]
}

fn compose([x, y, z]: [DQuat; 3]) -> DQuat {
    y * x * z
}

/// Applies `modes` to the `root` joint of a clip. Gives the clip that remains, and the motion if any was extracted.
pub fn split_root_motion(
    skeleton: &Skeleton,
    clip: &Clip,
    root: usize,
    modes: RootModes,
) -> Result<(Clip, Option<RootTrack>)> {
    use AxisMode::*;
    let rest = Root::at(skeleton, &Clip::new("", 0.0), root, 0.0).rotation;
    let turns_of = |now: &Root| turns(now.rotation * rest.conjugate());
    let extracted =
        |turns: [DQuat; 3]| compose(from_fn(|k| if modes.rotation[k] == Extract { turns[k] } else { DQuat::IDENTITY }));
    let first = Root::at(skeleton, clip, root, 0.0);
    let first_turns = turns_of(&first);
    let first_position = extracted(first_turns).conjugate() * first.position;

    let motion = |time| {
        let now = Root::at(skeleton, clip, root, time);
        let turns = turns_of(&now);
        let heading = extracted(turns);
        let seen = heading.conjugate() * now.position;
        let travel =
            DVec3::from(from_fn(|k| if modes.translation[k] == Extract { seen[k] - first_position[k] } else { 0.0 }));
        let position = DVec3::from(from_fn(|k| match modes.translation[k] {
            Keep => seen[k],
            Lock | Extract => first_position[k],
            Zero => 0.0,
        }));
        let held = from_fn(|k| match modes.rotation[k] {
            Keep | Extract => turns[k],
            Lock => first_turns[k],
            Zero => DQuat::IDENTITY,
        });
        let rotation = now.parent_rotation.conjugate() * heading.conjugate() * compose(held) * rest;
        // Under a parent of zero scale, every translation looks the same.
        let translation = Some(now.parent.inverse().transform_point3(position)).filter(|t| t.is_finite());
        let vectors = [translation.unwrap_or_default(), heading * travel];
        Frame {
            rotations: [rotation, heading].map(|q| q.as_quat().to_array()).to_vec(),
            values: vectors.into_iter().flat_map(|vector| vector.as_vec3().to_array()).collect(),
        }
    };
    let mut keys = Keys::default();
    skeleton.ancestors(root).chain([root]).filter_map(|joint| clip.joints.get(&joint)).for_each(|t| keys.add_joint(t));
    let frames = Frames::new(keys, clip.duration, motion)?;

    let mut remaining = clip.clone();
    remaining.joint_mut(root).rotation = Some(frames.rotation_track(0)?);
    remaining.joint_mut(root).translation = Some(frames.vector_track(0)?);
    let place = |Frame { rotations, values }: &Frame| Motion {
        translation: Vec3::new(values[3], values[4], values[5]),
        rotation: rotations[1].into(),
    };
    let places: Vec<Motion> = frames.frames.iter().map(place).collect();
    let moves = places.iter().any(|place| *place != places[0]);
    Ok((remaining, moves.then(|| RootTrack { timeline: Timeline::new(&frames.times), places })))
}
