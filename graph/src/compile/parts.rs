//! Counting what a graph comes to, so that a small file cannot take gigabytes or hours to compile.
//!
//! Recipes, lists and the size of the rig multiply each other. Whatever resolving copies or searches for each use of
//! something is counted here, in parts. A part takes a few hundred bytes or microseconds at most, in all stages together.

use super::resolve::Resolver;
use throng_core::asset::{Skeleton, Track};
use throng_core::{Error, Result};

/// The most that a graph may come to, with its recipes inlined.
const MAX_PARTS: usize = 1 << 22;
/// What is only copied, such as a name, counts as one part for this many bytes.
pub(super) const BYTES_PER_PART: usize = 16;
/// What is only looked at counts as one part for this many names, or for this many keys of clips.
const NAMES_PER_PART: usize = 64;
const KEYS_PER_PART: usize = 1024;

/// The joints on the longest way down from a root.
pub(super) fn height(skeleton: &Skeleton) -> usize {
    let mut depths = vec![0; skeleton.joints().len()];
    for &joint in skeleton.depth_first() {
        depths[joint] = 1 + skeleton.joints()[joint].parent.map_or(0, |parent| depths[parent]);
    }
    depths.into_iter().max().unwrap_or(0)
}

impl Resolver<'_> {
    /// Counts parts, and fails once they are too many.
    pub(crate) fn spend(&self, parts: usize) -> Result<()> {
        self.count(parts);
        if self.parts.get() > MAX_PARTS {
            let message = format!("with its recipes inlined, and on this rig, the graph has over {MAX_PARTS} parts");
            return Err(self.place.locate(Error::limit(message)));
        }
        Ok(())
    }

    /// Counts parts where nothing can fail. The next [`Resolver::spend`] does.
    pub(super) fn count(&self, parts: usize) {
        self.parts.set(self.parts.get().saturating_add(parts));
    }

    pub(super) fn count_copy(&self, text: &str) {
        self.count(text.len() / BYTES_PER_PART);
    }

    pub(super) fn count_search(&self, names: usize) {
        self.count(names / NAMES_PER_PART);
    }

    /// For a table with an entry for every joint and curve.
    pub(crate) fn spend_on_rig(&self, parts_each: usize) -> Result<()> {
        // A curve is one float, where a joint is ten.
        let channels = self.asset.skeleton().joints().len() + self.asset.curves().len() / 10;
        self.spend(parts_each * channels * self.joint_sets())
    }

    /// For a solver, which works out the rest pose and keeps a few ways down from the root.
    pub(super) fn spend_on_solver(&self) -> Result<()> {
        self.spend(self.asset.skeleton().joints().len() / 16 + (8 + self.height) * self.joint_sets())
    }

    /// For a limb, whose hinge may be sought in the keys of its `middle` joint.
    pub(crate) fn spend_on_limb(&self, middle: usize) -> Result<()> {
        let tracks = self.asset.clips().iter().filter_map(|clip| clip.joints.get(&middle)?.rotation.as_ref());
        self.count_search(self.asset.clips().len());
        self.spend(tracks.map(Track::times).map(<[f32]>::len).sum::<usize>() / KEYS_PER_PART)
    }

    /// The program is linked once for each.
    fn joint_sets(&self) -> usize {
        let coarsest = self.tree.layout.levels.as_ref().and_then(|levels| levels.tiers.last());
        1 + coarsest.map_or(0, |tier| usize::from(tier.joint_set))
    }
}
