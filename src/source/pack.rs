//! Making and reading packs.

use super::Source;
use crate::model::GraphDef;
use crate::{Error, Result};
use std::fs::File;
use std::io::Read;
use std::path::Path;
use throng_core::pack;

/// The largest file that is read as a pack.
const MAX_BYTES: u64 = 2 << 30;

/// A rig, its compressed clips and a graph as one file, which loads without the importers.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pack {
    /// The file's content.
    pub bytes: Vec<u8>,
    /// Where the clips are furthest from their originals, or `None` if there are no clips.
    pub worst_error: Option<Deviation>,
}

/// How far compression moved a point 3 cm from a joint.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Deviation {
    /// Metres in model space.
    pub distance: f32,
    /// The clip's name.
    pub clip: String,
    /// The joint's name.
    pub joint: String,
    /// Seconds from the clip's start.
    pub time: f32,
}

/// How to make a [`Pack`].
#[derive(Clone, Debug, PartialEq)]
#[must_use]
#[non_exhaustive]
pub struct PackOptions {
    /// The metres by which compression may move a point 3 cm from a joint. No one sees the default, 0.0001.
    pub max_error: f32,
}

impl Default for PackOptions {
    fn default() -> Self {
        Self { max_error: 1e-4 }
    }
}

impl PackOptions {
    /// Sets the field of this name.
    pub fn max_error(self, max_error: f32) -> Self {
        Self { max_error }
    }
}

/// Whether a file is meant as a pack: it begins as one, or its name ends in `.pack`.
pub fn is_pack(path: impl AsRef<Path>) -> bool {
    let (path, mut start) = (path.as_ref(), [0; 4]);
    // Only a plain file, since a look at a pipe would use up its bytes.
    let is_read = path.is_file() && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok();
    is_read && pack::MAGIC.starts_with(&start) || path.extension().is_some_and(|it| it.eq_ignore_ascii_case("pack"))
}

pub(super) fn read_file(path: &Path) -> Result<Vec<u8>> {
    let io = |cause| Error::io(path, &cause);
    let check = |length: u64| match length > MAX_BYTES {
        true => Err(Error::limit(format!("the pack is larger than the limit of {} GiB", MAX_BYTES >> 30))),
        false => Ok(()),
    };
    let (file, mut bytes) = (File::open(path).map_err(io)?, Vec::new());
    let stated = file.metadata().map_err(io)?.len();
    check(stated)?;
    // A pipe or a device states no length, so one that holds no pack is given up at its first bytes.
    (&file).take(pack::MAGIC.len() as u64).read_to_end(&mut bytes).map_err(io)?;
    if bytes == pack::MAGIC {
        bytes.reserve(stated as usize);
        file.take(MAX_BYTES).read_to_end(&mut bytes).map_err(io)?;
    }
    check(bytes.len() as u64).map(|()| bytes)
}

impl Source {
    /// Reads a pack, which may lie at any address.
    pub fn from_pack(bytes: &[u8]) -> Result<Self> {
        let (text, asset) = pack::read(bytes)?;
        let definition = GraphDef::embedded(text).map_err(|error| error.within("the pack's graph"))?;
        Ok(Self::bare(definition, asset))
    }

    /// Packs the graph and all of the asset's clips.
    pub fn pack(&self, options: &PackOptions) -> Result<Pack> {
        self.pack_with_progress(options, |_| ())
    }

    /// As [`Source::pack`]. `progress` is told how many clips are done.
    pub fn pack_with_progress(&self, options: &PackOptions, mut progress: impl FnMut(usize)) -> Result<Pack> {
        let error = options.max_error;
        if !(1e-7..=1e3).contains(&error) {
            return Err(Error::argument(format!("the error must be from 0.0000001 to 1000 metres, not {error}")));
        }
        let (graph, mut definition) = (self.compile()?, self.definition.clone());
        // A later release that mends one of its recipes must not change a game that has shipped.
        definition.recipes.extend(graph.compiled.shipped_recipes());
        // With the graph's own curves, which count toward a clip's frame rate.
        let annotated = graph.asset();
        let (mut clips, mut worst) = (Vec::new(), None::<Deviation>);
        for (clip, annotated) in self.asset.clips().iter().zip(annotated.clips()) {
            let (packed, pack::Deviation { distance, joint, time }) =
                pack::compress(&self.asset, clip, annotated.frame_rate(), error)
                    .map_err(|error| error.within(format_args!("clip `{}`", clip.name)))?;
            if worst.as_ref().is_none_or(|worst| distance > worst.distance) {
                let joint = self.asset.skeleton().joints()[joint].name.clone();
                worst = Some(Deviation { distance, clip: clip.name.clone(), joint, time });
            }
            clips.push(packed);
            progress(clips.len());
        }
        let bytes = pack::write(&definition.to_json(), &self.asset, &clips)?;
        // Better to fail here than in a game that has shipped.
        Self::from_pack(&bytes)?.compile().map_err(|error| error.within("once packed"))?;
        Ok(Pack { bytes, worst_error: worst })
    }
}
