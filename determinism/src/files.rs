//! Hashes of what the importers make of any file, and of how any pack plays.

use crate::Result;
use crate::hash::{Hash, mix};
use throng::{Crowd, CrowdOptions, Graph, Output};

/// Plays a pack for 200 frames. Those of [`pack`] play random clips.
pub fn play_pack(bytes: &[u8]) -> Result<u64> {
    let outputs = [Output::Skinning(0), Output::Curves];
    let mut crowd =
        Crowd::with_options(&Graph::from_pack(bytes)?, CrowdOptions::default().threads(1).outputs(outputs))?;
    let (ids, mut hash) = ([(); 17].map(|()| crowd.spawn()), Hash::default());
    for _ in 0..200 {
        crowd.update(0.07)?;
        for id in ids {
            hash.words(bytemuck::cast_slice(crowd.skinning(id, 0)?));
            hash.floats(crowd.curves(id)?);
        }
    }
    Ok(mix(hash.0))
}

#[cfg(feature = "import")]
pub use importing::{import, pack, retarget};

#[cfg(feature = "import")]
mod importing {
    use super::{Hash, Result, mix};
    use std::fmt::{Debug, Write};
    use throng::import::{self, Options, TransferOptions};
    use throng::model::GraphDef;
    use throng::{PackOptions, Source};

    /// `Debug` shows every field, and tells any two numbers apart.
    fn hash_of(value: impl Debug) -> Result<u64> {
        let mut hash = Hash::default();
        write!(hash, "{value:?}")?;
        Ok(mix(hash.0))
    }

    /// Of a file's rig, clips, meshes and warnings.
    pub fn import(path: &str) -> Result<u64> {
        hash_of(import::load(path, &Options::default().meshes(true))?)
    }

    /// Of one file's clips on another's rig, and of when their feet land.
    pub fn retarget(target: &str, source: &str) -> Result<u64> {
        let [target, source] = [target, source].map(|path| import::load(path, &Options::default()));
        let mut asset = target?.asset;
        let own = asset.clips().len();
        let report = import::retarget(&mut asset, &source?.asset, &TransferOptions::default())?;
        let clips = &asset.clips()[own..];
        let plants = clips.iter().map(|clip| import::foot_plants(&asset, clip, None));
        hash_of((report, clips, plants.collect::<throng::Result<Vec<_>>>()?))
    }

    /// A pack of a file, with a graph that plays its clips in a random order.
    pub fn pack(path: &str) -> Result<Vec<u8>> {
        let asset = import::load(path, &Options::default())?.asset;
        let clips: Vec<_> = asset.clips().iter().map(|clip| &clip.name).collect();
        let definition =
            GraphDef::parse(&format!("output = {{ type = 'random', repick = 'end', choices = {clips:?} }}"))?;
        Ok(Source::new(definition, asset)?.pack(&PackOptions::default())?.bytes)
    }
}
