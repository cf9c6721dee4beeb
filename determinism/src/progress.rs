//! How far the scenario has got, in a form that another process or platform can take up.

use crate::Result;
use crate::hash::{Hash, mix};
use std::collections::BTreeMap;

/// The scenario between two frames.
#[derive(Clone, Default, PartialEq)]
pub struct Progress {
    /// The next to play.
    pub frame: u32,
    /// What the giants are played from.
    pub(crate) pack: Vec<u8>,
    /// Each character's hash so far and its snapshot, by its seed.
    pub(crate) actors: BTreeMap<u32, (Hash, Vec<u8>)>,
}

impl Progress {
    /// The wrapping sum over its characters.
    pub fn hash(&self) -> u64 {
        self.actors.values().map(|(hash, _)| mix(hash.0)).fold(0, u64::wrapping_add)
    }

    /// The frame and the pack, then each character's seed, hash and snapshot.
    pub fn to_bytes(&self) -> Vec<u8> {
        let counted = |bytes: &[u8]| [&(bytes.len() as u32).to_le_bytes(), bytes].concat();
        let mut bytes = [self.frame.to_le_bytes().into(), counted(&self.pack)].concat();
        for (seed, (hash, snapshot)) in &self.actors {
            bytes.extend([&seed.to_le_bytes()[..], &hash.0.to_le_bytes(), &counted(snapshot)].concat());
        }
        bytes
    }

    /// Reads what [`Progress::to_bytes`] gave.
    pub fn from_bytes(mut bytes: &[u8]) -> Result<Self> {
        let input = &mut bytes;
        let mut progress = Self { frame: word(input)?, pack: counted(input)?, actors: BTreeMap::new() };
        while !input.is_empty() {
            let (seed, hash) = (word(input)?, u64::from_le_bytes(take(input, 8)?.try_into()?));
            progress.actors.insert(seed, (Hash(hash), counted(input)?));
        }
        Ok(progress)
    }
}

fn take<'a>(input: &mut &'a [u8], count: usize) -> Result<&'a [u8]> {
    Ok(input.split_off(..count).ok_or("the progress is cut off")?)
}

fn word(input: &mut &[u8]) -> Result<u32> {
    Ok(u32::from_le_bytes(take(input, 4)?.try_into()?))
}

fn counted(input: &mut &[u8]) -> Result<Vec<u8>> {
    let count = word(input)?;
    Ok(take(input, count as usize)?.into())
}
