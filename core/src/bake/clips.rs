//! A program's clips, in one of the two forms that can be sampled.

use super::strand::Leverage;
use super::{BakedClip, Channels, QuantisedClip, Take};
use crate::asset::{Allowance, Asset};
use crate::{Error, Result};

/// All are of one form, so that a blend has one kernel for all its inputs.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Clips {
    Exact(Vec<BakedClip>),
    Quantised(Vec<QuantisedClip>),
}

impl Clips {
    /// They are quantised if they came from a pack. One clip from elsewhere keeps all of them exact.
    pub(crate) fn new(asset: &Asset, takes: &[Take], channels: &Channels) -> Result<Self> {
        fn each<T>(takes: &[Take], mut bake: impl FnMut(&Take) -> Result<T>) -> Result<Vec<T>> {
            let named = |take: &Take| bake(take).map_err(|e| e.within(format_args!("clip `{}`", take.clip.name)));
            takes.iter().map(named).collect()
        }
        let grains = each(takes, |take| match take.clip.packing {
            Some(packing) if !packing.has_keys => {
                Err(Error::invalid("a graph from a pack keeps no keys; take the asset from the pack's `Source`"))
            }
            packing => Ok(packing.map(|packing| packing.grain)),
        })?;
        let mut allowance = Allowance::new("the graph's baked clips", asset.key_bytes());
        let is_packed = |take: &Take| take.clip.packing.is_some();
        let is_rest = |take: &Take| take.clip.joints.is_empty() && take.clip.curves.is_empty();
        if grains.iter().all(Option::is_none) || !takes.iter().all(|take| is_packed(take) || is_rest(take)) {
            let bake = |take: &Take| {
                let clip = BakedClip::new(asset, take, channels)?;
                allowance.spend(clip.bytes()).map(|()| clip)
            };
            return each(takes, bake).map(Self::Exact);
        }
        let leverage = Leverage::new(asset.skeleton());
        let grain = |take: &Take| take.clip.packing.map_or(1.0, |packing| packing.grain);
        let bake = |take: &Take| {
            let clip = QuantisedClip::new(asset, take, channels, &leverage, grain(take))?;
            allowance.spend(clip.bytes()).map(|()| clip)
        };
        each(takes, bake).map(Self::Quantised)
    }

    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Exact(clips) => clips.len(),
            Self::Quantised(clips) => clips.len(),
        }
    }

    /// Each one's name, and the memory that it takes.
    pub(crate) fn sizes(&self) -> Vec<(&str, usize)> {
        match self {
            Self::Exact(clips) => clips.iter().map(|clip| (clip.name(), clip.bytes())).collect(),
            Self::Quantised(clips) => clips.iter().map(|clip| (clip.name.as_str(), clip.bytes())).collect(),
        }
    }
}
