//! Rigs and clips as their authors made them. The compiler bakes what a graph uses into its own layout.

mod allowance;
mod bind;
mod clip;
mod skeleton;
mod track;
mod transform;

pub use allowance::Allowance;
pub use bind::neutral_pose;
pub use clip::{Clip, ClipEvent, JointTracks, Packing};
pub use skeleton::{Joint, Skeleton};
pub use track::{Interpolation, Track};
pub use transform::{Matrix3x4, Transform, is_unit, rotation_and_scale};

use crate::limits::FAR;
use crate::{Error, Result, find};
use std::sync::Arc;

/// The most that the skins times the joints may come to, since a program can walk the whole skeleton for each skin.
const MAX_SKIN_JOINTS: usize = 1 << 20;

/// The joints that a mesh is bound to, in the order its vertices count them.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Skin {
    /// The name in the file, which may be empty.
    pub name: String,
    /// Indices into the skeleton.
    pub joints: Vec<usize>,
    /// For each of `joints`, the matrix from the mesh's space to that joint's, in the bind pose.
    pub inverse_binds: Vec<Matrix3x4>,
}

impl Skin {
    /// A skin from its joints and their inverse bind matrices.
    pub fn new(name: impl Into<String>, joints: Vec<usize>, inverse_binds: Vec<Matrix3x4>) -> Self {
        Self { name: name.into(), joints, inverse_binds }
    }
}

/// A named number that clips animate beside the joints, such as a morph target's weight.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Curve {
    /// Unique within the asset.
    pub name: String,
    /// The value in clips that do not animate it.
    pub rest: f32,
    /// For a morph weight, the name of the node whose mesh it deforms. A node's curves are in its targets' order.
    pub morph_of: Option<String>,
}

impl Curve {
    /// A curve that is no morph weight.
    pub fn new(name: impl Into<String>, rest: f32) -> Self {
        Self { name: name.into(), rest, morph_of: None }
    }
}

/// A skeleton with its skins, curves and clips. Each part is checked as it is added, and cloning shares the clips.
#[derive(Clone, Debug, PartialEq)]
pub struct Asset {
    skeleton: Skeleton,
    skins: Vec<Skin>,
    curves: Vec<Curve>,
    clips: Vec<Arc<Clip>>,
}

impl Asset {
    /// The most clips that an asset may have, and the most curves.
    pub const MAX_NAMES: usize = 16_384;

    /// An asset with a skeleton and nothing else.
    pub fn new(skeleton: Skeleton) -> Self {
        Self { skeleton, skins: Vec::new(), curves: Vec::new(), clips: Vec::new() }
    }

    /// Adds a skin and returns its index.
    pub fn add_skin(&mut self, skin: Skin) -> Result<usize> {
        let fault = |cause: String| Err(Error::invalid(cause).within(format_args!("skin `{}`", skin.name)));
        let (joints, binds, known) = (skin.joints.len(), skin.inverse_binds.len(), self.skeleton.joints().len());
        if self.skins.len() >= MAX_SKIN_JOINTS / known {
            return Err(Error::limit(format!("a skeleton of {known} joints has {} skins at most", self.skins.len())));
        }
        if joints != binds {
            return fault(format!("it has {joints} joints but {binds} inverse bind matrices"));
        }
        if let Some(joint) = skin.joints.iter().find(|&&joint| joint >= known) {
            return fault(format!("it uses joint {joint}, but the skeleton has {known} joints"));
        }
        if let Some(index) = skin.inverse_binds.iter().position(|matrix| !all_finite(&matrix.0)) {
            return fault(format!("inverse bind matrix {index} is not finite"));
        }
        self.skins.push(skin);
        Ok(self.skins.len() - 1)
    }

    /// Adds a curve and returns its index.
    pub fn add_curve(&mut self, curve: Curve) -> Result<usize> {
        check_room("curves", self.curves.len())?;
        if self.curves.iter().any(|known| known.name == curve.name) {
            return Err(Error::invalid(format!("there are two curves named `{}`", curve.name)));
        }
        if !curve.rest.is_finite() {
            return Err(Error::invalid(format!("the rest value of curve `{}` is not finite", curve.name)));
        }
        check_near(&[curve.rest], format_args!("curve `{}`", curve.name))?;
        self.curves.push(curve);
        Ok(self.curves.len() - 1)
    }

    /// Adds a clip and returns its index. Add the curves that it animates first.
    pub fn add_clip(&mut self, clip: Clip) -> Result<usize> {
        check_room("clips", self.clips.len())?;
        self.check_clip(self.clips.len(), &clip)?;
        self.clips.push(Arc::new(clip));
        Ok(self.clips.len() - 1)
    }

    /// Puts a clip in the place of another.
    pub fn replace_clip(&mut self, index: usize, clip: Clip) -> Result<()> {
        self.check_clip(index, &clip)?;
        *self.clips.get_mut(index).ok_or_else(|| Error::argument(format!("there is no clip {index}")))? =
            Arc::new(clip);
        Ok(())
    }

    fn check_clip(&self, index: usize, clip: &Clip) -> Result<()> {
        if self.clips.iter().enumerate().any(|(other, known)| other != index && known.name == clip.name) {
            return Err(Error::invalid(format!("there are two clips named `{}`", clip.name)));
        }
        clip.check(&self.skeleton, self.curves.len()).map_err(|error| error.within(format!("clip `{}`", clip.name)))
    }

    /// This asset without the keys of its clips from packs, which a compiled graph has in a smaller form.
    #[doc(hidden)]
    pub fn without_packed_keys(&self) -> Self {
        let lean = |clip: &Arc<Clip>| match clip.packing {
            Some(packing) => {
                Clip { packing: Some(Packing { has_keys: false, ..packing }), ..clip.without_tracks() }.into()
            }
            None => clip.clone(),
        };
        Self { clips: self.clips.iter().map(lean).collect(), ..self.clone() }
    }

    /// About how much memory its clips take.
    #[doc(hidden)]
    pub fn key_bytes(&self) -> usize {
        self.clips.iter().map(|clip| clip.key_bytes()).sum()
    }

    /// The joints.
    pub fn skeleton(&self) -> &Skeleton {
        &self.skeleton
    }

    /// The skins, in the order they were added.
    pub fn skins(&self) -> &[Skin] {
        &self.skins
    }

    /// The curves, in the order they were added.
    pub fn curves(&self) -> &[Curve] {
        &self.curves
    }

    /// The clips, in the order they were added.
    pub fn clips(&self) -> &[Arc<Clip>] {
        &self.clips
    }

    /// The index of the clip with this name.
    pub fn find_clip(&self, name: &str) -> Result<usize> {
        find("clip", name, self.clips.iter().map(|clip| clip.name.as_str()))
    }

    /// The index of the curve with this name.
    pub fn find_curve(&self, name: &str) -> Result<usize> {
        find("curve", name, self.curves.iter().map(|curve| curve.name.as_str()))
    }
}

fn check_room(what: &str, count: usize) -> Result<()> {
    if count >= Asset::MAX_NAMES {
        return Err(Error::limit(format!("an asset has {} {what} at most", Asset::MAX_NAMES)));
    }
    Ok(())
}

/// Refuses numbers of a pose that blending, or a lap of root motion, could take past what a float holds.
fn check_near(values: &[f32], subject: impl std::fmt::Display) -> Result<()> {
    match values.iter().find(|value| value.abs() > FAR) {
        Some(value) => Err(Error::limit(format!("{subject} has the number {value:e}; the limit is ±{FAR:e}"))),
        None => Ok(()),
    }
}

fn all_finite(values: &[f32]) -> bool {
    values.iter().all(|value| value.is_finite())
}
