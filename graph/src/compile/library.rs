//! The clips that a graph plays, each in every form that it is needed in, with what deciding must know of them.

use super::clip_names::{Baseline, ClipName};
use super::lower::Lowerer;
use crate::NameId;
use crate::decide::playable::{Mark, MarkKind, Playable};
use crate::decide::sets::ClipsBySet;
use crate::decide::sync::Warp;
use std::collections::BTreeMap;
use std::sync::Arc;
use throng_core::asset::{Clip, ClipEvent, JointTracks, Track, Transform};
use throng_core::bake::{CurveTrack, Role, RootModes, Take, delta, split_root_motion};
use throng_core::{Error, Result};
use throng_simd::MinMax;

/// What the poses below some node mean.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Treatment {
    /// They are the differences of an additive layer.
    pub additive: bool,
    /// What clips are a difference from, unless they say otherwise.
    pub baseline: Option<Baseline>,
    /// Differences of rotation are taken in model space.
    pub model_space: bool,
}

/// All that decides how a clip is baked.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Form {
    name: u32,
    source: Option<usize>,
    role: Role,
    /// A clip, or the rest pose, and the bits of a time.
    reference: Option<(Option<usize>, u32)>,
    model_space: bool,
    root: RootModes,
}

impl Lowerer<'_> {
    /// The rest pose or, in an additive layer, no difference.
    pub(crate) fn rest(&mut self, treatment: &Treatment) -> Result<u32> {
        let name = ClipName { name: NameId::EMPTY, default: None, by_set: Vec::new() };
        Ok(self.bind(&name, treatment, RootModes::default(), None)?.default)
    }

    /// Adds the clips that a name stands for to the library, as members of a sync `group` if they are in one.
    pub(crate) fn bind(
        &mut self,
        clip: &ClipName,
        treatment: &Treatment,
        root: RootModes,
        group: Option<u16>,
    ) -> Result<ClipsBySet> {
        let mut add = |source: Option<usize>, set: Option<usize>| {
            let reference = treatment.baseline.as_ref().filter(|_| source.is_some()).map(|baseline| match baseline {
                Baseline::FirstFrame => (source, 0),
                Baseline::Rest => (None, 0),
                Baseline::Frame(name, time) => {
                    (set.and_then(|set| *name.by_set.get(set)?).or(name.default), time.to_bits())
                }
            });
            let role = if treatment.additive { Role::Delta } else { Role::Pose };
            let root = if source.is_none() { RootModes::default() } else { root };
            let index = self.playable(Form {
                name: clip.name.0,
                source,
                role,
                reference,
                model_space: treatment.model_space,
                root,
            })?;
            group.map_or(Ok(()), |group| self.join(index, group)).map(|()| index)
        };
        let default = add(clip.default, None)?;
        let in_set =
            |(set, source): (usize, &Option<usize>)| source.map(|source| add(Some(source), Some(set))).transpose();
        Ok(ClipsBySet { default, by_set: clip.by_set.iter().enumerate().map(in_set).collect::<Result<_>>()? })
    }

    fn playable(&mut self, form: Form) -> Result<u32> {
        let clip_at = |index: Option<usize>| {
            index.map_or_else(|| Arc::new(Clip::new("rest", 0.0)), |i| self.asset.clips()[i].clone())
        };
        let source = clip_at(form.source);
        self.allowance.spend(source.curves.len() * size_of::<usize>())?;
        self.curves_seen.extend(source.curves.keys());
        if let Some(&index) = self.forms.get(&form) {
            return Ok(index);
        }
        let in_clip = |error: Error| error.within(format_args!("clip `{}`", source.name));
        let split = |clip: Arc<Clip>| match form.root == RootModes::default() {
            true => Ok((clip, None)),
            false => split_root_motion(self.asset.skeleton(), &clip, self.tree.root_joint, form.root)
                .map(|(remaining, track)| (Arc::new(remaining), track))
                .map_err(in_clip),
        };
        let (mut clip, root) = split(source.clone())?;
        // A difference moves no character, but what is taken out of a pose must not come back in through one.
        let root = root.filter(|_| form.role == Role::Pose);
        if let Some((other, time)) = form.reference {
            let reference = delta::Reference { clip: &split(clip_at(other))?.0, time: f32::from_bits(time).into() };
            let mut delta = match form.model_space {
                true => delta::model(self.asset, &clip, reference).map_err(in_clip)?,
                false => delta::local(self.asset, &clip, reference),
            };
            if form.role == Role::Pose {
                self.spell_out_identity(&mut delta)?;
            }
            clip = delta.into();
        }
        // Even a form that shares its keys with another is read and baked by itself, for every joint and curve.
        let channels = self.asset.skeleton().joints().len() + self.asset.curves().len();
        self.allowance.spend(clip.key_bytes() + channels * size_of::<Transform>())?;
        let curve = |curve| clip.curves.get(curve).map(|track| CurveTrack::new(track, clip.duration)).transpose();
        let curves = self.tree.watched_curves.iter().map(curve).collect::<Result<_>>().map_err(in_clip)?;
        let marks = self.marks(&clip);
        let playable = Playable {
            name: NameId(form.name),
            source: form.source,
            duration: clip.duration.into(),
            frame_rate: source.frame_rate(),
            curves,
            points: marks.iter().map(|mark| (mark.kind == MarkKind::Point).then_some(mark.phase)).collect(),
            marks,
            root,
            groups: Vec::new(),
            warps: Vec::new(),
        };
        self.library.push(playable);
        let index = self.builder.add_clip(Take { clip, role: form.role });
        self.forms.insert(form, index);
        Ok(index)
    }

    /// A difference that is shown as a pose must not fall back on the rest pose where it has no track.
    fn spell_out_identity(&self, delta: &mut Clip) -> Result<()> {
        let Transform { translation, rotation, scale } = Transform::IDENTITY;
        let identity = JointTracks::new(
            Some(Track::linear([(0.0, translation)])?),
            Some(Track::linear([(0.0, rotation)])?),
            Some(Track::linear([(0.0, scale)])?),
        );
        (0..self.asset.skeleton().joints().len())
            .for_each(|joint| _ = delta.joints.entry(joint).or_insert_with(|| identity.clone()));
        Ok(())
    }

    fn marks(&mut self, clip: &Clip) -> Vec<Mark> {
        let phase = |time: f32| if clip.duration > 0.0 { f64::from(time) / f64::from(clip.duration) } else { 0.0 };
        let mut marks = Vec::new();
        for event in &without_overlaps(&clip.events) {
            let name = NameId(self.tree.names.insert_full(event.name.clone()).0 as u32);
            let kind = event.end.map_or(MarkKind::Point, |end| MarkKind::Begin { end: phase(end) });
            marks.push(Mark { phase: phase(event.time), kind, name });
            marks.extend(event.end.map(|end| Mark { phase: phase(end), kind: MarkKind::End, name }));
        }
        // Where one stretch ends as the next begins, the end comes first.
        marks.sort_by(|a, b| {
            a.phase.total_cmp(&b.phase).then((b.kind == MarkKind::End).cmp(&(a.kind == MarkKind::End)))
        });
        marks
    }

    /// Fits a clip to a group's markers. One that has none of them shares the group's phase instead.
    fn join(&mut self, clip: u32, group: u16) -> Result<()> {
        let (playable, settings) = (&mut self.library[clip as usize], &self.tree.groups[usize::from(group)]);
        if playable.groups.contains(&group) {
            return Ok(());
        }
        playable.groups.push(group);
        // Each of its events is compared with each marker, and may get a place in the warp.
        self.allowance.spend(playable.marks.len().saturating_mul(size_of::<f64>() + settings.markers.len()))?;
        let text = |mark: &Mark| &self.tree.names[mark.name.0 as usize];
        let is_marker = |mark: &&Mark| mark.kind == MarkKind::Point && settings.markers.contains(text(mark));
        let markers: Vec<&Mark> = playable.marks.iter().filter(is_marker).collect();
        if markers.is_empty() || playable.duration == 0.0 {
            return Ok(());
        }
        let (count, per_cycle) = (markers.len(), settings.markers.len());
        let in_order =
            |first: &usize| (0..=count).all(|k| *text(markers[(first + k) % count]) == settings.markers[k % per_cycle]);
        let first = (0..count.min(per_cycle)).find(in_order).filter(|_| count.is_multiple_of(per_cycle));
        let laps = first.map(|first| {
            (first..=first + count).map(|k| markers[k % count].phase + (k / count) as f64).collect::<Vec<_>>()
        });
        let Some(laps) = laps.filter(|laps| laps.windows(2).all(|pair| pair[0] < pair[1])) else {
            let (clip, order) =
                (playable.source.map_or("", |clip| &self.asset.clips()[clip].name), settings.markers.join("`, `"));
            return Err(Error::invalid(format!(
                "sync group `{}` needs the markers of clip `{clip}` to go round as `{order}`",
                settings.name
            )));
        };
        playable.warps.push((group, Warp { laps, per_cycle }));
        Ok(())
    }
}

/// Joins ranged events of one name that overlap, since the host could not tell their ends apart.
fn without_overlaps(events: &[ClipEvent]) -> Vec<ClipEvent> {
    let (mut sorted, mut joined) = (events.to_vec(), Vec::<ClipEvent>::new());
    sorted.sort_by(|a, b| a.time.total_cmp(&b.time));
    let mut latest = BTreeMap::new();
    for event in sorted {
        if let Some(end) = event.end {
            let earlier = latest.get(&event.name).and_then(|&index: &usize| joined[index].end.as_mut());
            if let Some(earlier) = earlier.filter(|earlier| **earlier > event.time) {
                *earlier = earlier.larger(end);
                continue;
            }
            latest.insert(event.name.clone(), joined.len());
        }
        joined.push(event);
    }
    joined
}
