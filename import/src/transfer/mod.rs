//! Bringing clips from one asset to another: as they are, or retargeted to another body.

mod by_name;
mod retarget;

pub use by_name::transfer_clips;
pub use retarget::retarget;

use crate::names::unique;
use derive_setters::Setters;
use throng_core::asset::{Allowance, Asset, Clip, Curve, Track};
use throng_core::{Error, Result};

/// How to bring clips over. Start from `TransferOptions::default()` and chain the methods that are named after its fields.
#[derive(Clone, Debug, PartialEq, Setters)]
#[setters(strip_option)]
#[must_use]
#[non_exhaustive]
pub struct TransferOptions {
    /// Pairs of a clip of the source and the name to give it. When empty, every clip comes under its own name.
    pub clips: Vec<(String, String)>,
    /// Pairs of a source joint and the target joint that follows it. They overrule and complete the automatic map.
    pub joints: Vec<(String, String)>,
    /// For retargeting: the target's left and right ankle, where neither skeleton's names tell.
    pub feet: Option<[String; 2]>,
    /// For retargeting: whether to bend the legs so that planted feet stay put. On by default.
    pub plant_feet: bool,
    /// For retargeting: takes the first frame of the source's first clip as its rest pose, for motion capture that
    /// opens with a T-pose but whose skeleton alone is no pose at all. Off by default.
    pub rest_in_first_frame: bool,
}

impl Default for TransferOptions {
    fn default() -> Self {
        Self { clips: Vec::new(), joints: Vec::new(), feet: None, plant_feet: true, rest_in_first_frame: false }
    }
}

/// What came over, and what did not.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The new clips' indices in the target.
    pub clips: Vec<usize>,
    /// The map that was used, in the form of [`TransferOptions::joints`].
    pub joints: Vec<(String, String)>,
    /// Joints that move in the source and that nothing follows.
    pub unmatched_joints: Vec<String>,
    /// Curves that the source animates and the target lacks.
    pub unmatched_curves: Vec<String>,
    /// What is doubtful, in sentences for the user. The two lists above are among it.
    pub warnings: Vec<String>,
}

/// For each joint of the target, the joint of the source that it follows.
type Map = Vec<Option<usize>>;

impl TransferOptions {
    /// Writes the caller's pairs over an automatic map, and refuses a map that is empty.
    fn complete(&self, mut map: Map, source: &Asset, target: &Asset) -> Result<Map> {
        let mut given = vec![None; map.len()];
        for (from, to) in &self.joints {
            let leader = source.skeleton().find_joint(from).map_err(|error| error.within("in the source"))?;
            let follower = target.skeleton().find_joint(to).map_err(|error| error.within("in the target"))?;
            if given[follower].replace(leader).is_some_and(|other| other != leader) {
                return Err(Error::invalid(format!("joint `{to}` is mapped twice")));
            }
        }
        for (leader, &chosen) in map.iter_mut().zip(&given) {
            *leader = chosen.or(leader.filter(|_| !given.contains(leader)));
        }
        if map.iter().all(Option::is_none) {
            let [from, to] =
                [source, target].map(|asset| &asset.skeleton().joints()[asset.skeleton().joints().len() / 2].name);
            return Err(Error::invalid(format!(
                "no joint of the source, such as `{from}`, matches one of the target, such as `{to}`; \
                 pair them in a joint map"
            )));
        }
        Ok(map)
    }

    /// The target with the chosen clips added. `move_joints` fills in a new clip's joints from the source's clip.
    /// `heeded` says for each joint of the source whether its motion reaches the target.
    fn apply(
        &self,
        source: &Asset,
        target: &Asset,
        map: &Map,
        heeded: impl Fn(usize) -> bool,
        move_joints: impl Fn(&Clip, &mut Clip) -> Result<()>,
    ) -> Result<(Asset, Report)> {
        let mut report = Report::default();
        let chosen = self.choose(source, target, &mut report.warnings)?;
        let curves: Vec<Option<usize>> = target.curves().iter().map(|curve| leading_curve(source, curve)).collect();
        let mut result = target.clone();
        let mut allowance = Allowance::new("the added clips", source.key_bytes());
        for (old, name) in &chosen {
            // Any number of curves can follow the same one, so they are counted before they are copied.
            for track in curves.iter().flatten().filter_map(|leader| old.curves.get(leader)) {
                allowance.spend(size_of_val(track) + size_of_val(track.times()) + size_of_val(track.values()))?;
            }
            let mut clip = Clip::new(name, old.duration);
            clip.events = old.events.clone();
            move_joints(old, &mut clip).map_err(|error| error.within(format_args!("clip `{}`", old.name)))?;
            allowance.spend(clip.key_bytes())?;
            let track = |(curve, leader): (usize, &Option<usize>)| Some((curve, old.curves.get(&(*leader)?)?.clone()));
            clip.curves = curves.iter().enumerate().filter_map(track).collect();
            report.clips.push(result.add_clip(clip)?);
        }

        let (from, to) = (source.skeleton().joints(), target.skeleton().joints());
        let pairs =
            map.iter().zip(to).filter_map(|(leader, joint)| Some((from[(*leader)?].name.clone(), joint.name.clone())));
        report.joints = pairs.collect();
        let clips = || chosen.iter().map(|(clip, _)| clip);
        let joint_moves = |joint: &usize| {
            let mut tracks = clips().filter_map(|clip| clip.joints.get(joint));
            tracks.any(|it| it.translation.iter().chain(&it.scale).any(moves) || it.rotation.iter().any(moves))
        };
        let joints = (0..from.len()).filter(|&joint| !heeded(joint)).filter(joint_moves);
        report.unmatched_joints = joints.map(|joint| from[joint].name.clone()).collect();
        let lost =
            |curve: &usize| !curves.contains(&Some(*curve)) && clips().any(|clip| clip.curves.contains_key(curve));
        report.unmatched_curves =
            (0..source.curves().len()).filter(lost).map(|at| source.curves()[at].name.clone()).collect();
        for (what, names) in [("joints", &report.unmatched_joints), ("curves", &report.unmatched_curves)] {
            if !names.is_empty() {
                report.warnings.push(format!("nothing follows these animated {what}: {}", listed(names)));
            }
        }
        Ok((result, report))
    }

    /// The clips to bring, each with its new name.
    fn choose<'a>(
        &self,
        source: &'a Asset,
        target: &Asset,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<(&'a Clip, String)>> {
        if source.clips().is_empty() {
            return Err(Error::invalid("the source has no clips"));
        }
        if !self.clips.is_empty() {
            let find = |(old, new): &(String, String)| Ok((&*source.clips()[source.find_clip(old)?], new.clone()));
            return self.clips.iter().map(find).collect();
        }
        let names = unique(target.clips().iter().chain(source.clips()).map(|clip| clip.name.clone()).collect());
        let chosen: Vec<_> =
            source.clips().iter().map(|clip| &**clip).zip(names.into_iter().skip(target.clips().len())).collect();
        let renamed = chosen.iter().filter(|(clip, name)| clip.name != *name);
        warnings.extend(
            renamed.map(|(clip, name)| format!("there is a clip `{}` already; the new one is `{name}`", clip.name)),
        );
        Ok(chosen)
    }
}

/// The source's curve of the same name, or else its morph target of the same name on any mesh.
fn leading_curve(source: &Asset, curve: &Curve) -> Option<usize> {
    fn morph_target(curve: &Curve) -> Option<&str> {
        curve.name.strip_prefix(curve.morph_of.as_deref()?)
    }
    let mut curves = source.curves().iter();
    let same_target = |other| morph_target(curve).is_some_and(|target| morph_target(other) == Some(target));
    curves.clone().position(|other| other.name == curve.name).or_else(|| curves.position(same_target))
}

/// Whether a track changes by more than an exporter's rounding.
fn moves<const N: usize>(track: &Track<N>) -> bool {
    let first = track.sample(track.times()[0].into());
    track.times().iter().any(|&time| track.sample(time.into()).iter().zip(first).any(|(a, b)| (a - b).abs() > 1e-4))
}

fn listed(names: &[String]) -> String {
    const SHOWN: usize = 8;
    let more = if names.len() > SHOWN { format!(" and {} more", names.len() - SHOWN) } else { String::new() };
    format!("`{}`{more}", names[..names.len().min(SHOWN)].join("`, `"))
}
