//! Following a graph's `asset` and `import` keys to the files that they name.

use super::Source;
use crate::asset::{Asset, Clip};
use crate::import::{self, Imported, Options, TransferOptions};
use crate::model::{AssetFile, BvhPositions, ClipPart, Excerpt, GraphDef, Import, JointMap, Up};
use crate::{Error, Result};
use std::collections::BTreeSet;
use std::path::PathBuf;
use throng_core::asset::Allowance;
use throng_graph::document::KeyPath;

/// Reading a file again takes time but keeps nothing, so it counts as this many times fewer bytes than its keys have.
const REREADING_DISCOUNT: usize = 16;

/// What a graph's imports share.
struct Imports {
    options: Options,
    allowance: Allowance,
    files: BTreeSet<PathBuf>,
}

impl Imports {
    fn read(&mut self, definition: &GraphDef, file: &AssetFile, warnings: &mut Vec<String>) -> Result<Asset> {
        let asset = read(definition, file, &self.options, warnings)?.asset;
        let path = definition.beside(&file.file);
        if self.files.insert(path.canonicalize().unwrap_or(path)) {
            self.allowance.earn(asset.key_bytes());
        } else {
            self.allowance.spend(asset.key_bytes() / REREADING_DISCOUNT)?;
        }
        Ok(asset)
    }
}

impl Source {
    /// Reads the files that a graph names. What `options` sets overrules what the graph says about its `asset`,
    /// and its `max_bytes` and `max_expansion` hold for each import too.
    pub fn import(definition: GraphDef, options: &Options) -> Result<Self> {
        let missing = || Error::invalid("the graph names no `asset`, the file with its rig and clips");
        let mut warnings = Vec::new();
        let Imported { asset, meshes, .. } = (definition.asset.as_ref().ok_or_else(missing))
            .and_then(|file| read(&definition, file, options, &mut warnings))
            .map_err(|error| definition.locate("asset", error))?;
        let mut source = Self::bare(definition, asset).gather(options)?;
        source.warnings.splice(0..0, warnings);
        source.meshes = meshes;
        Ok(source)
    }

    /// Carries out the keys that need the importers, within the `limits` on each file.
    pub(super) fn gather(mut self, limits: &Options) -> Result<Self> {
        self.definition.asset = None;
        let mut imports = Imports {
            options: Options::default().max_bytes(limits.max_bytes).max_expansion(limits.max_expansion),
            allowance: Allowance::new("the imported clips", self.asset.key_bytes()),
            files: BTreeSet::new(),
        };
        for (index, entry) in std::mem::take(&mut self.definition.import).iter().enumerate() {
            let place = KeyPath::default().key("import").index(index);
            self.add(entry, &place, &mut imports).map_err(|error| self.definition.locate_at(&place, error))?;
        }
        self.with_foot_markers()
    }

    fn add(&mut self, entry: &Import, place: &KeyPath, imports: &mut Imports) -> Result<()> {
        let definition = &self.definition;
        let at = |key: &'static str| move |error| definition.locate_at(&place.key(key), error);
        if let Some((key, cause)) = ineffective_key(entry) {
            return Err(at(key)(Error::invalid(format!("`{key}` {cause}"))));
        }
        let mut donor = match &entry.file {
            Some(file) => {
                let mut file = AssetFile::from(file.as_str()).allow_outside_folder(entry.allow_outside_folder);
                (file.unit, file.up, file.bvh_positions) = (entry.unit, entry.up, entry.bvh_positions);
                imports.read(definition, &file, &mut self.warnings).map_err(at("file"))?
            }
            None if entry.clips.is_empty() => {
                return Err(Error::invalid("an import needs a `file`, or `clips` to cut"));
            }
            None => self.asset.clone(),
        };
        let mut clips = Vec::new();
        let mut keep = |clip: Clip, name: &String| {
            imports.allowance.spend(clip.key_bytes()).map(|()| clips.push((clip, name.clone())))
        };
        if let Some(name) = &entry.name {
            keep(only_clip(&donor, "choose among them with `clips`").map_err(at("name"))?.clone(), name)?;
        }
        for (name, excerpt) in &entry.clips {
            let clip = choose(&donor, excerpt).map_err(|e| definition.locate_at(&place.key("clips").key(name), e))?;
            keep(clip, name)?;
        }
        let Some(file) = &entry.file else {
            return clips.into_iter().try_for_each(|(mut clip, name)| {
                clip.name = name;
                self.asset.add_clip(clip).map(drop)
            });
        };

        let mut transfer = TransferOptions::default().joints(joint_map(definition, entry).map_err(at("joints"))?);
        (transfer.feet, transfer.rest_in_first_frame) = (entry.feet.clone(), entry.rest_in_first_frame);
        transfer.plant_feet = entry.plant_feet.unwrap_or(transfer.plant_feet);
        for (clip, name) in clips {
            transfer.clips.push((clip.name.clone(), name));
            // The whole takes stay in the donor, since they show where its ground is.
            if donor.find_clip(&clip.name).is_err() {
                donor.add_clip(clip)?;
            }
        }
        let bring = if entry.retarget { import::retarget } else { import::transfer_clips };
        let report = bring(&mut self.asset, &donor, &transfer)?;
        imports.allowance.spend(report.clips.iter().map(|&clip| self.asset.clips()[clip].key_bytes()).sum())?;
        let path = definition.beside(file);
        self.warnings.extend(report.warnings.iter().map(|warning| format!("{}: {warning}", path.display())));
        Ok(())
    }
}

/// How [`Source::import`] reads a graph's `asset`: as the graph says, but for what `overruling` sets.
pub fn asset_options(file: &AssetFile, overruling: &Options) -> Options {
    let mut options = overruling.clone();
    let up = file.up.map(|up| if up == Up::Z { import::Up::Z } else { import::Up::Y });
    let positions = file.bvh_positions.map(|positions| match positions {
        BvhPositions::Add => import::BvhPositions::Add,
        _ => import::BvhPositions::Replace,
    });
    options.unit = options.unit.or(file.unit);
    options.up = options.up.or(up);
    options.bvh_positions = options.bvh_positions.or(positions);
    options.allow_outside_folder |= file.allow_outside_folder;
    options
}

/// As [`Source::new`], with the `max_bytes` and `max_expansion` of `limits` on each import.
pub fn source_with_asset(definition: GraphDef, asset: Asset, limits: &Options) -> Result<Source> {
    Source::bare(definition, asset).gather(limits)
}

/// A key that is set but could do nothing, and why.
fn ineffective_key(entry: &Import) -> Option<(&'static str, &'static str)> {
    let of_files = [
        ("unit", entry.unit.is_some()),
        ("up", entry.up.is_some()),
        ("bvh_positions", entry.bvh_positions.is_some()),
        ("allow_outside_folder", entry.allow_outside_folder),
        ("joints", entry.joints.is_some()),
        ("retarget", entry.retarget),
    ];
    let of_retargeting = [
        ("feet", entry.feet.is_some()),
        ("plant_feet", entry.plant_feet.is_some()),
        ("rest_in_first_frame", entry.rest_in_first_frame),
    ];
    let first_set = |keys: &[(&'static str, bool)], is_idle: bool, cause| {
        keys.iter().find(|(_, is_set)| *is_set && is_idle).map(|&(key, _)| (key, cause))
    };
    first_set(&of_files, entry.file.is_none(), "needs a `file`")
        .or(first_set(&of_retargeting, !entry.retarget, "needs `retarget = true`"))
        .or(first_set(&[("name", entry.name.is_some())], !entry.clips.is_empty(), "cannot go with `clips`"))
}

fn read(definition: &GraphDef, file: &AssetFile, options: &Options, warnings: &mut Vec<String>) -> Result<Imported> {
    if definition.is_confined() && file.allow_outside_folder && !options.allow_outside_folder {
        return Err(Error::limit("a graph that is confined to its folder cannot set `allow_outside_folder`"));
    }
    let path = definition.named_file(&file.file)?;
    let imported = import::load(&path, &asset_options(file, options))?;
    warnings.extend(imported.warnings.iter().map(|warning| format!("{}: {warning}", path.display())));
    Ok(imported)
}

fn only_clip<'a>(asset: &'a Asset, advice: &str) -> Result<&'a Clip> {
    match asset.clips() {
        [only] => Ok(only),
        [] => Err(Error::invalid("the file has no clips")),
        all @ [first, second, ..] => Err(Error::invalid(format!(
            "there are {} clips, such as `{}` and `{}`; {advice}",
            all.len(),
            first.name,
            second.name
        ))),
    }
}

/// A clip of `asset`, or a part of one under a name that says which.
fn choose(asset: &Asset, excerpt: &Excerpt) -> Result<Clip> {
    let named = |name: &str| asset.find_clip(name).map(|index| &*asset.clips()[index]);
    match excerpt {
        Excerpt::Whole(name) => named(name).cloned(),
        Excerpt::Part(ClipPart { clip, from, to, .. }) => {
            let whole = clip.as_deref().map_or_else(|| only_clip(asset, "name one with `clip`"), named)?;
            let (from, to) = (from.unwrap_or(0.0), to.unwrap_or(whole.duration));
            import::cut(whole, format!("{} from {from} s to {to} s", whole.name), from..to)
        }
        _ => Err(Error::invalid("this form of clip is not known")),
    }
}

fn joint_map(definition: &GraphDef, entry: &Import) -> Result<Vec<(String, String)>> {
    let pairs = match &entry.joints {
        Some(JointMap::File(file)) => JointMap::read_pairs(&definition.named_file(file)?)?,
        Some(JointMap::Pairs(pairs)) => pairs.clone(),
        _ => return Ok(Vec::new()),
    };
    Ok(pairs.into_iter().collect())
}
