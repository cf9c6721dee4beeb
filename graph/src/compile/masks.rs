//! From a mask's branches to a weight for each joint.

use super::parts::BYTES_PER_PART;
use super::resolve::Resolver;
use crate::model::{Mask, MaskChoice};
use throng_core::{Error, Result};
use throng_simd::MinMax;

/// A name, for the disassembly, and a weight for each joint.
pub(crate) type JointWeights = (String, Vec<f32>);

impl<'m> Resolver<'m> {
    /// Looks up the `mask` of the present table.
    pub(crate) fn mask(&mut self, choice: &'m MaskChoice) -> Result<JointWeights> {
        self.spend_on_rig(1)?;
        let name = match choice {
            MaskChoice::Table(mask) => return Ok((String::new(), self.within("mask", |cx| cx.mask_weights(mask))?)),
            MaskChoice::Name(name) => name,
        };
        let (name, place) = self.name_of("a mask or joint", name, self.place.key("mask"))?;
        for scope in [place.scope, 0] {
            if let Some(mask) = self.scopes[scope].masks.get(name) {
                let place = self.scopes[scope].place.key("masks").key(name);
                return Ok((name.into(), self.at(place, |cx| cx.mask_weights(mask))?));
            }
        }
        let skeleton = self.asset.skeleton();
        let masks = self.scopes[place.scope].masks.keys().chain(self.graph.masks.keys().filter(|_| place.scope != 0));
        let known = masks.chain(skeleton.joints().iter().map(|joint| &joint.name)).map(String::as_str);
        let top = skeleton.find_joint(name).map_err(|_| place.locate(Error::unknown("mask or joint", name, known)))?;
        let mut weights = vec![0.0; skeleton.joints().len()];
        self.fill_branch(&mut weights, top, 1.0, 1.0)?;
        Ok((name.into(), weights))
    }

    pub(super) fn mask_weights(&mut self, mask: &'m Mask) -> Result<Vec<f32>> {
        let mut weights = vec![0.0; self.asset.skeleton().joints().len()];
        self.spend(size_of_val(&weights[..]) / BYTES_PER_PART)?;
        self.each("branches", &mask.branches, |cx, _, branch| {
            let top = cx.find_joint("from", &branch.from)?;
            let (weight, ramp) = (
                cx.fraction("weight", branch.weight.unwrap_or(1.0))?,
                cx.fraction("ramp", branch.ramp.unwrap_or(1.0))?,
            );
            cx.fill_branch(&mut weights, top, weight, ramp)
        })?;
        for (name, &weight) in &mask.joints {
            let (joint, weight) =
                self.within("joints", |cx| Ok((cx.find_joint(name, name)?, cx.fraction(name, weight)?)))?;
            weights[joint] = weight;
        }
        Ok(weights)
    }

    fn fraction(&self, key: &str, value: f32) -> Result<f32> {
        if (0.0..=1.0).contains(&value) { Ok(value) } else { self.fail(key, format!("{value} is not from 0 to 1")) }
    }

    fn fill_branch(&mut self, weights: &mut [f32], top: usize, weight: f32, ramp: f32) -> Result<()> {
        self.spend(size_of_val(weights) / BYTES_PER_PART)?;
        let skeleton = self.asset.skeleton();
        let mut levels = vec![None; weights.len()];
        for &joint in skeleton.depth_first() {
            let above = skeleton.joints()[joint].parent.and_then(|parent| levels[parent]);
            levels[joint] = if joint == top { Some(1.0) } else { above.map(|level: f32| level + 1.0) };
            weights[joint] = levels[joint].map_or(weights[joint], |level| weight * (level * ramp).smaller(1.0));
        }
        Ok(())
    }
}
