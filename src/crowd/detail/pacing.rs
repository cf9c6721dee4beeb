//! Who is stepped and who is posed. It is all worked out from one small entry for each character, before the threads
//! start, so that the state of one that is not due is never read.

use super::Detail;
use super::budget::{Claims, Meter};
use super::motions::Motions;
use crate::crowd::{CharacterId, Skipped, Work};
use crate::{Graph, Result};
use bytemuck::{Pod, Zeroable};
use throng_core::run::{Allocator, Array, Distinct, Grade, Grades, Posing};
use throng_graph::Compiled;
use throng_graph::detail::{Levels, Pace, Stride};
use throng_simd::MinMax;

/// One character. All but its pace follows from its state, or changes no result.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(in crate::crowd) struct Entry {
    pub pace: Pace,
    /// Its step in the last advance, if it had one.
    stride: Stride,
    seed: u32,
    /// Its parameter `lod`, within the levels.
    level: u8,
    /// How the present work poses it: an index into [`POSINGS`].
    posing: u8,
    marks: u16,
    padding: u32,
}

const _: () = assert!(size_of::<Entry>() == size_of::<throng_simd::Line>(), "reading one must take one cache line");

const POSINGS: [Posing; 5] = [Posing::Skip, Posing::Tape, Posing::Repeat, Posing::Aim, Posing::Between];

const VISIBLE: u16 = 1;
/// Its parameter `lod` is no level's index.
const LOD_OUT_OF_RANGE: u16 = 2;
/// The crowd's own outputs lack its pose, and the host's buffers do.
const OWN_STALE: u16 = 4;
const HOST_STALE: u16 = 8;
/// The host's buffers have got a new pose since the last advance.
const HOST_WRITTEN: u16 = 16;
/// A budget lets this advance step it.
const AFFORDED: u16 = 32;

impl Entry {
    fn is(&self, marks: u16) -> bool {
        self.marks & marks != 0
    }

    /// Returns whether any of the marks was there.
    fn set(&mut self, marks: u16, on: bool) -> bool {
        let was = self.is(marks);
        self.marks = if on { self.marks | marks } else { self.marks & !marks };
        was
    }

    pub(super) fn level(&self) -> usize {
        self.level.into()
    }

    pub(super) fn has_level(&self, level: usize) -> bool {
        self.level() == level && !self.is(LOD_OUT_OF_RANGE)
    }

    pub(super) fn set_lod(&mut self, levels: &Levels, lod: f32) {
        self.level = levels.nearest(lod) as u8;
        self.set(LOD_OUT_OF_RANGE, f32::from(self.level) != lod);
    }

    pub(super) fn is_visible(&self) -> bool {
        self.is(VISIBLE)
    }

    /// Returns whether it was.
    pub(super) fn set_visible(&mut self, visible: bool) -> bool {
        self.set(VISIBLE, visible)
    }

    /// Returns the seconds by which it must be stepped now, if any.
    pub(super) fn wake(&mut self) -> Option<f32> {
        self.pace.set(Pace::WOKEN, true);
        self.pace.catch_up().inspect(|_| self.marks |= OWN_STALE | HOST_STALE)
    }

    /// Notes that the host's buffers get its pose. Returns whether that is new to them since the last advance.
    pub(in crate::crowd) fn show(&mut self) -> bool {
        if self.set(HOST_STALE, false) {
            self.marks |= HOST_WRITTEN;
        }
        self.is(HOST_WRITTEN)
    }

    pub(super) fn detail(&self) -> Detail {
        Detail {
            lod: self.level(),
            visible: self.is_visible(),
            importance: self.pace.importance,
            stepped: self.pace.is(Pace::STEPPED),
            new_pose: self.is(HOST_WRITTEN),
            behind: self.pace.behind(),
        }
    }

    /// Its step in the last advance.
    #[inline]
    pub(in crate::crowd) fn stride(&self) -> Option<Stride> {
        self.pace.is(Pace::STEPPED).then_some(self.stride)
    }

    #[inline(always)]
    fn wait(&mut self, dt: f32, levels: &Levels) -> bool {
        self.pace.wait(dt, levels, self.level.into(), self.seed)
    }

    #[inline]
    fn advance(&mut self, steps: bool, dt: f32, levels: &Levels) {
        self.marks &= !HOST_WRITTEN;
        if steps {
            self.stride = self.pace.step(dt, levels, self.level.into(), self.seed);
        }
        if steps || self.pace.has_moved() && levels.tiers[self.pace.level as usize].interpolates {
            self.marks |= OWN_STALE | HOST_STALE;
        }
    }

    /// Decides how the present work poses it. Returns whether it does.
    #[inline]
    fn pose(&mut self, request: PoseRequest, levels: &Levels) -> bool {
        let lacking = if request.is_for_host { HOST_STALE | HOST_WRITTEN } else { OWN_STALE };
        if !(request.poses && (request.is_listed || self.is(VISIBLE)) && (!request.skips || self.is(lacking))) {
            self.posing = Posing::Skip as u8;
            return false;
        }
        self.posing = match levels.tiers[self.pace.level as usize].interpolates {
            true if self.pace.is(Pace::UNPOSED) => Posing::Aim,
            true => Posing::Between,
            false if self.pace.is(Pace::UNPOSED) => Posing::Tape,
            // Whom a call skips depends on what was written where, which no snapshot holds, so no state may.
            false if self.pace.is(Pace::STEPPED) && !request.skips => Posing::Tape,
            false => Posing::Repeat,
        } as u8;
        self.pace.set(Pace::UNPOSED, false);
        _ = if request.is_for_host { self.show() } else { self.set(OWN_STALE, false) };
        true
    }
}

/// Whose poses some work asks for.
#[derive(Clone, Copy)]
struct PoseRequest {
    poses: bool,
    is_listed: bool,
    is_for_host: bool,
    /// Only of those whose pose is not where it is to go already.
    skips: bool,
}

impl PoseRequest {
    fn of(work: &Work) -> Self {
        let (is_listed, is_for_host) = (work.characters.is_some(), work.targets.is_some());
        let skips = work.skipped.map_or(!is_listed && !is_for_host, |skipped| skipped == Skipped::Leave);
        Self { poses: work.makes_poses, is_listed, is_for_host, skips: skips && work.physics.is_none() }
    }
}

/// What a crowd keeps if its graph has levels.
pub(in crate::crowd) struct Pacing {
    pub(super) levels: Levels,
    /// By place.
    pub entries: Array<Entry>,
    pub motions: Motions,
    /// Those whom the present work concerns, if it `is_narrowed` to them.
    active: Distinct,
    is_narrowed: bool,
    /// The most steps that the next advance may take.
    pub(super) limit: Option<usize>,
    claims: Claims,
    pub(super) meter: Meter,
}

impl Pacing {
    pub(in crate::crowd) fn new(graph: &Graph, allocator: &Allocator) -> Option<Box<Self>> {
        Some(Box::new(Self {
            levels: graph.compiled.levels()?.clone(),
            entries: Array::new(allocator),
            motions: Motions::new(&graph.compiled),
            active: Distinct::default(),
            is_narrowed: false,
            limit: None,
            claims: Claims::default(),
            meter: Meter::default(),
        }))
    }

    pub(in crate::crowd) fn reserve(&mut self, places: usize) -> Result<()> {
        self.entries.reserve(places)
    }

    pub(in crate::crowd) fn grow(&mut self, places: usize) {
        self.entries.resize(places);
        self.motions.grow(places);
        self.active.grow(places);
        self.claims.grow(places);
    }

    pub(super) fn unpack(&mut self, index: usize, graph: &Compiled, state: &[u32]) {
        let ((pace, seed), entry) = (self.levels.unpack(state), &mut self.entries[index]);
        let value = |parameter: usize| f32::from_bits(state[graph.variables()[parameter].address]);
        *entry = Entry { pace, seed, marks: OWN_STALE | HOST_STALE, ..Entry::zeroed() };
        entry.set_lod(&self.levels, value(self.levels.lod));
        entry.set_visible(value(self.levels.visible) != 0.0);
        self.motions.set(index, graph.root_motion(state));
    }

    /// Notes that the crowd's own outputs have been overwritten.
    pub(in crate::crowd) fn forget_outputs(&mut self) {
        self.entries.iter_mut().for_each(|entry| entry.marks |= OWN_STALE);
    }

    /// The list that stands in for everyone in the present work, if one does.
    pub(in crate::crowd) fn narrowed(&self) -> Option<&Distinct> {
        self.is_narrowed.then_some(&self.active)
    }

    /// Works out what some work does to each character. If it lists any, they are the `chosen`.
    pub(in crate::crowd) fn plan(&mut self, work: &Work, generations: &[u32], chosen: &Distinct) {
        let (request, dt, limit) = (PoseRequest::of(work), work.seconds(), self.limit.take());
        self.meter.start(dt.is_some());
        // The host's buffers may be in the order of the whole list.
        self.is_narrowed = !request.is_listed && !request.is_for_host;
        if request.is_listed {
            return chosen
                .as_slice()
                .iter()
                .for_each(|&index| _ = self.entries[index as usize].pose(request, &self.levels));
        }
        if let Some((dt, limit)) = dt.zip(limit) {
            self.ration(dt, limit, generations);
        }
        self.active.clear();
        let (levels, mut steps) = (&self.levels, 0);
        for (index, entry) in living(&mut self.entries, generations) {
            let is_stepped = dt.is_some_and(|dt| {
                let is_due = if limit.is_some() { entry.set(AFFORDED, false) } else { entry.wait(dt, levels) };
                entry.advance(is_due, dt, levels);
                is_due
            });
            if entry.pose(request, levels) || is_stepped {
                self.active.push(index as u32);
            }
            steps += usize::from(is_stepped);
        }
        self.meter.count(steps);
    }

    /// Notes that the work which was planned is done.
    pub(in crate::crowd) fn finish(&mut self) {
        self.meter.stop();
    }

    /// Counts an advance for everyone, and marks those that it steps: the woken, and the strongest claims.
    fn ration(&mut self, dt: f32, limit: usize, generations: &[u32]) {
        let mut room = limit;
        self.claims.clear();
        for (index, entry) in living(&mut self.entries, generations) {
            if !entry.wait(dt, &self.levels) {
                continue;
            }
            entry.marks |= AFFORDED;
            if entry.pace.is(Pace::WOKEN) {
                room = room.saturating_sub(1);
            } else {
                let rank = if entry.is_visible() { entry.level() } else { self.levels.tiers.len() };
                self.claims.add(index, entry.pace.claim(&self.levels.tiers[entry.level()]) / (rank + 1) as f32);
            }
        }
        // One at least, or those who are woken again and again could starve the rest.
        for index in self.claims.beyond(room.max(1)) {
            self.entries[index].marks &= !AFFORDED;
            self.entries[index].pace.set(Pace::LATE, true);
        }
    }
}

fn living<'a>(entries: &'a mut [Entry], generations: &'a [u32]) -> impl Iterator<Item = (usize, &'a mut Entry)> {
    let alive = |(index, (entry, &generation))| CharacterId::at(index, generation).map(|_| (index, entry));
    entries.iter_mut().zip(generations).enumerate().filter_map(alive)
}

impl Grades for Pacing {
    fn of(&self, character: usize) -> Grade {
        let Entry { pace, posing, .. } = &self.entries[character];
        let joint_set = self.levels.tiers[pace.level as usize].joint_set;
        Grade { posing: POSINGS[usize::from(*posing)], joint_set, lead: (-pace.behind()).larger(0.0) }
    }
}
