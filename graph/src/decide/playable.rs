//! What deciding knows of a clip.

use super::sync::Warp;
use crate::NameId;
use std::sync::Arc;
use throng_core::bake::{CurveTrack, RootTrack};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum MarkKind {
    End,
    Point,
    Begin { end: f64 },
}

/// A point event, or one end of a ranged event.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Mark {
    pub phase: f64,
    pub kind: MarkKind,
    pub name: NameId,
}

/// One form of one clip.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Playable {
    /// As the graph calls it.
    pub name: NameId,
    /// Its index in the asset, or `None` for the rest pose.
    pub source: Option<usize>,
    /// Seconds.
    pub duration: f64,
    /// Keys a second, in its densest track.
    pub frame_rate: f32,
    /// In order of phase.
    pub marks: Vec<Mark>,
    /// Their phases, if all are point events. Any number of nodes share them.
    pub points: Option<Arc<[f64]>>,
    pub root: Option<RootTrack>,
    /// For each curve that an expression reads.
    pub curves: Vec<Option<CurveTrack>>,
    /// The named sync groups that it is in.
    pub groups: Vec<u16>,
    /// For the groups with markers that it is in.
    pub warps: Vec<(u16, Warp)>,
}

impl Playable {
    /// The phase at a time in seconds, which is clamped to the clip.
    pub(crate) fn phase_at(&self, time: f64) -> f64 {
        if self.duration > 0.0 { (time / self.duration).clamp(0.0, 1.0) } else { 0.0 }
    }

    pub(crate) fn warp(&self, group: u16) -> Option<&Warp> {
        self.warps.iter().find(|(own, _)| *own == group).map(|(_, warp)| warp)
    }
}
