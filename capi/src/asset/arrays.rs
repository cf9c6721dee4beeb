//! Making rigs and clips from the host's own arrays.

use super::{THRONG_NO_JOINT, ThrongAsset, ThrongClipEvent, ThrongCurve, ThrongJoint, ThrongSkin};
use crate::pointers::{array, choice, create, required};
use crate::status::{Failure, Result, ThrongStatus, guard};
use crate::text::Text;
use bytemuck::CheckedBitPattern;
use std::mem::MaybeUninit;
use throng::asset::{Asset, Clip, ClipEvent, Curve, Interpolation, Joint, Skeleton, Skin, Track};

/// What a track animates.
#[derive(Clone, Copy, CheckedBitPattern)]
#[repr(u32)]
#[allow(dead_code, reason = "C makes its values")]
pub enum ThrongChannel {
    /// A joint's, with three floats a value.
    Translation,
    /// A joint's, with four floats a value. They need not be of unit length.
    Rotation,
    /// A joint's, with three floats a value.
    Scale,
    /// A curve, with one float a value.
    Curve,
}

/// How a track gets from one key to the next.
#[derive(Clone, Copy, CheckedBitPattern)]
#[repr(u32)]
#[allow(dead_code, reason = "C makes its values")]
pub enum ThrongInterpolation {
    /// Along a straight line, or for rotations the shorter arc.
    Linear,
    /// It holds each key until the next.
    Step,
    /// Along a Hermite spline. Each key has three values: in-tangent, value and out-tangent, per second.
    Cubic,
}

/// The keys of one channel.
#[repr(C)]
pub struct ThrongTrack {
    pub channel: MaybeUninit<ThrongChannel>,
    /// The index of the joint or curve.
    pub index: u32,
    pub interpolation: MaybeUninit<ThrongInterpolation>,
    /// Seconds, in order.
    pub times: *const f32,
    pub key_count: usize,
    /// The keys' values, one after another.
    pub floats: *const f32,
    pub float_count: usize,
}

/// An animation. What has no track keeps its rest value.
#[repr(C)]
pub struct ThrongClip {
    /// Unique within the asset.
    pub name: Text,
    /// Seconds. It is zero for a still pose.
    pub duration: f32,
    pub tracks: *const ThrongTrack,
    pub track_count: usize,
    pub events: *const ThrongClipEvent,
    pub event_count: usize,
}

impl ThrongTrack {
    fn read<const N: usize>(&self) -> Result<Track<N>> {
        let interpolation = match choice(self.interpolation, "interpolation")? {
            ThrongInterpolation::Linear => Interpolation::Linear,
            ThrongInterpolation::Step => Interpolation::Step,
            ThrongInterpolation::Cubic => Interpolation::Cubic,
        };
        // SAFETY: the contract for arrays.
        let (times, floats) =
            unsafe { (array(self.times, self.key_count, "times")?, array(self.floats, self.float_count, "floats")?) };
        let (values, []) = floats.as_chunks() else {
            return Err(Failure::argument(format!("`float_count` is {}, but a value has {N}", floats.len())));
        };
        Ok(Track::new(interpolation, times.to_vec(), values.to_vec())?)
    }

    fn add_to(&self, clip: &mut Clip) -> Result {
        let index = self.index as usize;
        let is_repeat = match choice(self.channel, "channel")? {
            ThrongChannel::Translation => clip.joint_mut(index).translation.replace(self.read()?).is_some(),
            ThrongChannel::Rotation => clip.joint_mut(index).rotation.replace(self.read()?).is_some(),
            ThrongChannel::Scale => clip.joint_mut(index).scale.replace(self.read()?).is_some(),
            ThrongChannel::Curve => clip.curves.insert(index, self.read()?).is_some(),
        };
        if is_repeat { Err(Failure::argument("an earlier track animates the same")) } else { Ok(()) }
    }
}

impl ThrongClip {
    fn read(&self) -> Result<Clip> {
        let mut clip = Clip::new(self.name.read("name")?, self.duration);
        // SAFETY: the contract for arrays.
        for (index, track) in unsafe { array(self.tracks, self.track_count, "tracks") }?.iter().enumerate() {
            track
                .add_to(&mut clip)
                .map_err(|error| error.within(format_args!("clip `{}`: track {index}", clip.name)))?;
        }
        // SAFETY: the contract for arrays.
        for (index, event) in unsafe { array(self.events, self.event_count, "events") }?.iter().enumerate() {
            let name = event.name.read("name").map_err(|error| error.within(format_args!("event {index}")))?;
            clip.events.push(ClipEvent::new(name, event.time, Some(event.end).filter(|&end| end != event.time)));
        }
        Ok(clip)
    }
}

/// Makes an asset with a skeleton and nothing else. Until it has a skin, it has one over all joints, bound at rest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_asset_create(
    joints: *const ThrongJoint,
    count: usize,
    asset: Option<&mut MaybeUninit<Option<Box<ThrongAsset>>>>,
) -> ThrongStatus {
    let read = |(index, joint): (usize, &ThrongJoint)| {
        let name = joint.name.read("name").map_err(|error| error.within(format_args!("joint {index}")))?;
        // Other negative numbers become indices that the skeleton refuses.
        let parent = (joint.parent != THRONG_NO_JOINT).then_some(joint.parent as usize);
        Ok(Joint::new(name, parent, bytemuck::cast(joint.rest)))
    };
    create(asset, "asset", || {
        // SAFETY: the contract for arrays.
        let joints = unsafe { array(joints, count, "joints") }?.iter().enumerate().map(read).collect::<Result<_>>()?;
        Ok(ThrongAsset::new(Asset::new(Skeleton::new(joints)?), Vec::new()))
    })
}

/// Adds a skin after the others.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_asset_add_skin(
    asset: Option<&mut ThrongAsset>,
    skin: *const ThrongSkin,
) -> ThrongStatus {
    guard(|| {
        // It may be one that this asset has lent, which the change frees, so no reference to it lasts the call.
        // SAFETY: the contract for objects.
        let &ThrongSkin { name, joints, inverse_binds, joint_count } = required(unsafe { skin.as_ref() }, "skin")?;
        // SAFETY: the contract for arrays.
        let (joints, binds) =
            unsafe { (array(joints, joint_count, "joints")?, array(inverse_binds, joint_count, "inverse_binds")?) };
        let joints = joints.iter().map(|&joint| joint as usize).collect();
        let skin = Skin::new(name.read("name")?, joints, bytemuck::cast_slice(binds).to_vec());
        required(asset, "asset")?.change(|asset| asset.add_skin(skin).map(drop))
    })
}

/// Adds a curve after the others.
#[unsafe(no_mangle)]
pub extern "C" fn throng_asset_add_curve(asset: Option<&mut ThrongAsset>, curve: Option<&ThrongCurve>) -> ThrongStatus {
    guard(|| {
        let given = required(curve, "curve")?;
        let mut curve = Curve::new(given.name.read("name")?, given.rest);
        curve.morph_of = given.morph_of.optional("morph_of")?.map(String::from);
        required(asset, "asset")?.change(|asset| asset.add_curve(curve).map(drop))
    })
}

/// Adds a clip after the others. Add the curves that it animates first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_asset_add_clip(
    asset: Option<&mut ThrongAsset>,
    clip: Option<&ThrongClip>,
) -> ThrongStatus {
    guard(|| {
        let clip = required(clip, "clip")?.read()?;
        required(asset, "asset")?.change(|asset| asset.add_clip(clip).map(drop))
    })
}

/// Puts a clip in the place of another. Graphs that are compiled already keep the old one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_asset_replace_clip(
    asset: Option<&mut ThrongAsset>,
    index: u32,
    clip: Option<&ThrongClip>,
) -> ThrongStatus {
    guard(|| {
        let clip = required(clip, "clip")?.read()?;
        required(asset, "asset")?.change(|asset| asset.replace_clip(index as usize, clip))
    })
}
