//! A clip from a pack as the sample kernel reads it: a row of 16-bit codes for each frame.
//!
//! A value is its *base* plus a code times its *step*, and both fit the range that it covers in this clip. Each block
//! of 16 rotations, and each line of other values, has a [`Span`]: its lanes from the first that moves to the last.
//! Only those have codes. The kernel loads whole registers all the same, and a step of zero cancels whatever the
//! other lanes pick up.

use super::frames::check_size;
use super::grid::Grid;
use super::rows::first_row;
use super::strand::{Leverage, Strand, Target, Value};
use super::timeline::Timeline;
use super::{Channels, Part, Take};
use crate::Result;
use crate::asset::Asset;
use std::ops::Range;
use throng_simd::{LINE, Lanes, Line, MinMax, Quat};

/// What a code of a fine plane is worth beside one of a coarse plane.
pub(crate) const FINE: f32 = 1.0 / 65536.0;
/// How many times as coarse as the pack's steps those in memory may be, before a span gets fine planes.
const SLACK: f32 = 2.0;

/// Where the codes of a block of rotations, or of a line of other values, lie in a row.
///
/// They form a plane for each component, each as wide as the lanes that move.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Span {
    /// Where lane 0 of the first plane would be.
    pub start: u32,
    /// The first lane that moves, and the one after the last.
    pub first: u8,
    pub end: u8,
    /// As many planes again follow with 16 more bits, for a range as wide as a long walk's.
    pub is_fine: bool,
    /// Some rotation turns so far between two frames that nlerp would stray from slerp.
    pub is_fast: bool,
}

impl Span {
    #[inline(always)]
    pub(crate) fn width(self) -> usize {
        usize::from(self.end - self.first)
    }
}

/// A quantised clip in the layout of one program's registers.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct QuantisedClip {
    pub name: String,
    pub timeline: Timeline,
    /// A row of floats.
    pub bases: Vec<Line>,
    /// The blocks' spans and then the lines', and a line of steps for each. A rotation's components share a step.
    pub spans: Vec<Span>,
    pub steps: Vec<Line>,
    /// The rows, with a line's worth of zeros at both ends for the loads that reach past them.
    pub codes: Vec<u16>,
    pub row_length: usize,
}

/// A rotation, or one float of anything else, that moves.
struct Lane<'a> {
    column: usize,
    span: usize,
    lane: usize,
    frames: &'a [Value],
    components: Range<usize>,
    /// The coarsest step that will do.
    tolerance: f32,
}

impl QuantisedClip {
    /// Bakes a take so that no step moves the skin by much more than `grain` metres.
    pub(crate) fn new(
        asset: &Asset,
        take: &Take,
        channels: &Channels,
        leverage: &Leverage,
        grain: f32,
    ) -> Result<Self> {
        let moves = |strand: &Strand| strand.times().len() > 1 && column(channels, strand.target).is_some();
        let strands = Strand::all(&take.clip).filter(moves).map(|own| (own, leverage.step(own.target, grain)));
        let strands: Vec<_> = strands.collect();
        let grid = Grid::new(&strands, take.clip.duration)?;
        let times: Vec<f64> = grid.times.iter().map(|&time| time.into()).collect();
        let blocks = channels.rotation_lines() / 4;
        let spans = channels.lines() - 3 * blocks;
        let mut clip = Self {
            name: take.clip.name.clone(),
            timeline: Timeline::new(&times),
            bases: first_row(asset, take, channels),
            spans: vec![Span::default(); spans],
            steps: vec![Line::default(); spans],
            codes: Vec::new(),
            row_length: 0,
        };
        let mut lanes = Vec::new();
        for (&(strand, step), frames) in strands.iter().zip(&grid.values) {
            let (first, tolerance) = (column(channels, strand.target).unwrap_or_default(), SLACK * step);
            let lane = |column, index: usize, components| Lane {
                column,
                span: index / LINE,
                lane: index % LINE,
                frames,
                components,
                tolerance,
            };
            if strand.target.is_rotation() {
                lanes.push(lane(first, first / 4, 0..4));
            } else {
                let float = |k: usize| lane(first + k, first + k - 3 * blocks * LINE, k..k + 1);
                lanes.extend((0..strand.target.components()).map(float));
            }
        }
        lanes.retain(|lane| clip.fit_range(lane, channels));
        clip.place_spans(blocks);
        check_size(times.len(), clip.row_length / 2)?;
        clip.codes = vec![0; times.len() * clip.row_length + 2 * LINE];
        lanes.iter().for_each(|lane| clip.write_codes(lane, channels));
        // A lane that stands still must give the same bits whether a kernel skips it or adds a zero to it.
        bytemuck::cast_slice_mut::<Line, f32>(&mut clip.bases).iter_mut().for_each(|base| *base += 0.0);
        Ok(clip)
    }

    /// Sets a lane's bases and step, and widens its span to hold it. Returns false if it does not move after all.
    fn fit_range(&mut self, lane: &Lane, channels: &Channels) -> bool {
        let (mut low, mut high) = (lane.frames[0], lane.frames[0]);
        for value in lane.frames {
            for k in 0..4 {
                low[k] = if value[k] < low[k] { value[k] } else { low[k] };
                high[k] = if value[k] > high[k] { value[k] } else { high[k] };
            }
        }
        let bases: &mut [f32] = bytemuck::cast_slice_mut(&mut self.bases);
        for (plane, k) in lane.components.clone().enumerate() {
            bases[channels.in_row(lane.column + plane)] = low[k];
        }
        let step = lane.components.clone().map(|k| high[k] - low[k]).fold(0.0, f32::larger) / f32::from(u16::MAX);
        // Smaller steps have subnormal squares, which are slow.
        if step < 1e-15 {
            return false;
        }
        self.steps[lane.span].0[lane.lane] = step;
        let (span, own) = (&mut self.spans[lane.span], lane.lane as u8);
        span.first = if span.end == 0 { own } else { span.first.min(own) };
        span.end = span.end.max(own + 1);
        span.is_fine |= step > lane.tolerance;
        if lane.components.len() == 4 && !span.is_fast {
            let chord = |pair: &[Value]| Quat::from(pair[1]) - Quat::from(pair[0]);
            let squared = lane.frames.windows(2).map(chord).fold(0.0, |most, chord| chord.dot(chord).at_least(most));
            // Nlerp strays by 0.016 times the cube of the chord at most.
            span.is_fast = 0.016 * squared * squared.sqrt() > lane.tolerance / 4.0;
        }
        true
    }

    fn place_spans(&mut self, blocks: usize) {
        for (index, span) in self.spans.iter_mut().enumerate() {
            let planes = if index < blocks { 4 } else { 1 } << u8::from(span.is_fine);
            span.start = (LINE + self.row_length - usize::from(span.first)) as u32;
            self.row_length += planes * span.width();
        }
    }

    fn write_codes(&mut self, lane: &Lane, channels: &Channels) {
        let (span, bases): (_, &[f32]) = (self.spans[lane.span], bytemuck::cast_slice(&self.bases));
        let per_step = 1.0 / f64::from(self.steps[lane.span].0[lane.lane]);
        let to_fine = lane.components.len() * span.width();
        for (plane, k) in lane.components.clone().enumerate() {
            let base = f64::from(bases[channels.in_row(lane.column + plane)]);
            let rows = self.codes[span.start as usize + plane * span.width() + lane.lane..].chunks_mut(self.row_length);
            for (row, value) in rows.zip(lane.frames) {
                let code = (f64::from(value[k]) - base) * per_step;
                if span.is_fine {
                    let both = (code / f64::from(FINE) + 0.5) as u32;
                    (row[0], row[to_fine]) = ((both >> 16) as u16, both as u16);
                } else {
                    row[0] = (code + 0.5) as u16;
                }
            }
        }
    }

    /// The memory that it takes.
    pub(crate) fn bytes(&self) -> usize {
        let lines = size_of::<Line>() * (self.bases.len() + self.steps.len());
        lines + size_of_val(&self.spans[..]) + size_of_val(&self.codes[..]) + self.timeline.bytes()
    }
}

/// The first column of a target that has a place in the registers.
fn column(channels: &Channels, target: Target) -> Option<usize> {
    let column = match target {
        Target::Joint(joint, Part::Translation) => channels.joints[joint].translation.column(),
        Target::Joint(joint, Part::Rotation) => channels.joints[joint].rotation.column(),
        Target::Joint(joint, Part::Scale) => channels.joints[joint].scale.column(),
        Target::Curve(curve) => channels.curves[curve].column(),
    };
    column.map(|column| column as usize)
}
