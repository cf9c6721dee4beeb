//! The one cross-fade that selects, state machines, slots and animation sets all use.
//!
//! It lists the inputs that have weight, the *target* last, each with the weight it had when the fade began. The
//! target gains what the others lose, and they lose in proportion. A new fade starts from the present weights, so
//! interrupting one makes no weight jump, and the weights always sum to 1.

use super::walk::{INSTANT, NEGLIGIBLE, Step};
use crate::model::Ease;
use crate::words::{stretch, view, words};
use bytemuck::{Pod, Zeroable};
use std::f32::consts::PI;
use throng_simd::{MinMax, trig};

/// The seconds that a fade takes unless the graph says otherwise.
pub(crate) const DEFAULT_BLEND: f32 = 0.2;
/// The highest `max_fading` that a node can have.
pub const MAX_CHANNELS: usize = 32;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct FadeHeader {
    /// The entries in use. It is 0 until the fade is started.
    pub count: u32,
    pub elapsed: f32,
    pub duration: f32,
    pub ease: u32,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct FadeEntry {
    /// What the owner knows this input by.
    pub key: u32,
    /// When the fade began.
    pub weight: f32,
}

/// Where a fade is within its owner's words, and how many inputs it can hold.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct FadePlace {
    pub offset: usize,
    pub capacity: usize,
}

impl FadePlace {
    pub(crate) const fn words(capacity: usize) -> usize {
        words::<FadeHeader>() + capacity * words::<FadeEntry>()
    }

    /// The key that has all the weight, as one has for most of the time.
    #[inline(always)]
    pub(crate) fn settled(self, state: &mut [u32], base: usize) -> Option<u32> {
        let start = view::<[u32; FadePlace::words(1)]>(state, base + self.offset);
        (start[0] == 1).then_some(start[words::<FadeHeader>()])
    }

    /// The key that is being faded to, or `None` if the fade is not started.
    #[inline(always)]
    pub(crate) fn target(self, state: &mut [u32], base: usize) -> Option<u32> {
        self.settled(state, base).or_else(|| self.open(state, base).target())
    }

    #[inline(always)]
    pub(crate) fn open(self, state: &mut [u32], base: usize) -> Fade<'_> {
        let (header, entries) =
            stretch(state, base + self.offset, Self::words(self.capacity)).split_at_mut(words::<FadeHeader>());
        Fade { header: &mut bytemuck::cast_slice_mut(header)[0], entries: bytemuck::cast_slice_mut(entries) }
    }
}

pub(crate) struct Fade<'a> {
    pub header: &'a mut FadeHeader,
    entries: &'a mut [FadeEntry],
}

impl Fade<'_> {
    /// The inputs in use, with the weights that they had when the fade began.
    #[inline(always)]
    pub(crate) fn entries(&self) -> &[FadeEntry] {
        &self.entries[..self.header.count as usize]
    }

    /// The key that is being faded to, or `None` if the fade is not started.
    #[inline(always)]
    pub(crate) fn target(&self) -> Option<u32> {
        self.entries().last().map(|entry| entry.key)
    }

    pub(crate) fn contains(&self, key: u32) -> bool {
        self.entries().iter().any(|entry| entry.key == key)
    }

    pub(crate) fn is_full(&self) -> bool {
        self.header.count as usize == self.entries.len()
    }

    /// The key and present weight of an input, or `None` past the last.
    #[inline(always)]
    pub(crate) fn input(&self, index: usize) -> Option<(u32, f32)> {
        let entries = self.entries();
        let FadeEntry { key, weight } = *entries.get(index)?;
        if entries.len() == 1 {
            return Some((key, 1.0));
        }
        let progress = ease(self.header.ease, self.header.elapsed / self.header.duration);
        Some((key, weight * (1.0 - progress) + if index + 1 == entries.len() { progress } else { 0.0 }))
    }

    /// The seconds until an input has no weight. They are huge for the target, and while weights are held.
    pub(crate) fn seconds_left_to(&self, key: u32) -> f32 {
        match self.entries().iter().position(|entry| entry.key == key) {
            None => 0.0,
            Some(index) if index + 1 == self.entries().len() => f32::MAX,
            Some(_) => self.header.duration - self.header.elapsed,
        }
    }

    /// Gives one input all the weight.
    pub(crate) fn snap_to(&mut self, key: u32) {
        self.hold(&[FadeEntry { key, weight: 1.0 }]);
    }

    /// Holds these weights, which sum to 1, until told otherwise.
    pub(crate) fn hold(&mut self, entries: &[FadeEntry]) {
        self.entries[..entries.len()].copy_from_slice(entries);
        *self.header = FadeHeader { count: entries.len() as u32, elapsed: 0.0, duration: f32::MAX, ease: 0 };
    }

    /// Starts to fade to an input, new or not. If there is no room for it, the lightest is dropped.
    pub(crate) fn start(&mut self, key: u32, seconds: f32, curve: Ease) {
        if seconds <= INSTANT || self.header.count == 0 {
            return self.snap_to(key);
        }
        self.freeze();
        if self.is_full() && !self.contains(key) {
            self.drop_lightest(None);
        }
        let weight = self.remove(key);
        self.entries[self.header.count as usize] = FadeEntry { key, weight };
        *self.header = FadeHeader { count: self.header.count + 1, elapsed: 0.0, duration: seconds, ease: curve as u32 };
    }

    /// Stops the fade at its present weights, and forgets the inputs that have none.
    pub(crate) fn freeze(&mut self) {
        let (count, mut kept) = (self.header.count as usize, 0);
        for index in 0..count {
            if let Some((key, weight)) = self.input(index).filter(|&(_, weight)| weight >= NEGLIGIBLE) {
                self.entries[kept] = FadeEntry { key, weight };
                kept += 1;
            }
        }
        *self.header = FadeHeader { count: kept as u32, elapsed: 0.0, duration: f32::MAX, ease: 0 };
        self.normalize();
    }

    /// Drops the lightest input of a frozen fade, other than `spared`. The others share its weight.
    pub(crate) fn drop_lightest(&mut self, spared: Option<u32>) {
        let others = self.entries().iter().filter(|entry| Some(entry.key) != spared);
        if let Some(lightest) = others.min_by_key(|entry| entry.weight.to_bits()) {
            self.remove(lightest.key);
            self.normalize();
        }
    }

    /// Drops one input of a frozen fade and gives its weight to another.
    pub(crate) fn merge(&mut self, from: u32, into: u32) {
        let weight = self.remove(from);
        let count = self.header.count as usize;
        self.entries[..count].iter_mut().filter(|entry| entry.key == into).for_each(|entry| entry.weight += weight);
    }

    fn remove(&mut self, key: u32) -> f32 {
        let Some(index) = self.entries().iter().position(|entry| entry.key == key) else { return 0.0 };
        let weight = self.entries[index].weight;
        self.entries.copy_within(index + 1..self.header.count as usize, index);
        self.header.count -= 1;
        weight
    }

    fn normalize(&mut self) {
        let total: f32 = self.entries().iter().map(|entry| entry.weight).sum();
        self.entries[..self.header.count as usize].iter_mut().for_each(|entry| entry.weight /= total);
    }

    /// Lets `dt` seconds pass, or with `snap` all that the fade needs.
    #[inline(always)]
    pub(crate) fn advance(&mut self, dt: f64, snap: bool) {
        if self.header.count > 1 && self.header.duration < f32::MAX {
            self.header.elapsed += dt as f32;
            if let Some(target) =
                self.target().filter(|_| snap || self.header.elapsed + INSTANT >= self.header.duration)
            {
                self.snap_to(target);
            }
        }
    }
}

impl Step<'_> {
    /// Lets this step pass for a fade between poses, or with `snap` finishes it.
    #[inline(always)]
    pub(crate) fn advance_fade(&mut self, place: FadePlace, base: usize, snap: bool) {
        let mut fade = place.open(self.state, base);
        fade.advance(self.dt, snap);
        if fade.header.count > 1 && self.graph.has_clip_events {
            // A step ends just before the fade does, so that even in a long advance what fades out fires its events.
            let left = fade.header.duration - fade.header.elapsed;
            self.due_in(left - 2.0 * INSTANT);
        }
    }
}

/// The weight that a fade has handed over after the share `t` of its time.
#[inline]
pub(crate) fn ease(curve: u32, t: f32) -> f32 {
    const LINEAR: u32 = Ease::Linear as u32;
    const CUBIC: u32 = Ease::Cubic as u32;
    const SINE: u32 = Ease::Sine as u32;
    match curve {
        LINEAR => t,
        CUBIC => t * t * (3.0 - 2.0 * t),
        SINE => (0.5 - 0.5 * trig::sin_cos(PI * t).1).clamp(0.0, 1.0),
        _ => {
            let (power, from_edge) = (curve.min(Ease::Ease5 as u32) - Ease::Ease2 as u32 + 2, 2.0 * t.smaller(1.0 - t));
            let rise = (0..power).fold(0.5, |rise, _| rise * from_edge);
            if t < 0.5 { rise } else { 1.0 - rise }
        }
    }
}
