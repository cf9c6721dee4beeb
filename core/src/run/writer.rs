//! Turns columns back into one run of floats for each character, a cache line at a time.
//!
//! A crowd's matrices are far larger than the cache and are not read here again. Streaming them past it saves reading
//! each line before it is overwritten, and leaves the clips cached.

#![allow(unsafe_code)]

use super::convert::Converter;
use crate::kernel::Push;
use throng_simd::{LINE, Lanes, Line, prefetch_line};

const LINE_BYTES: usize = LINE * size_of::<f32>();
/// The most floats that can be pushed before a push ends on a line's edge: eight transforms of ten floats.
const PENDING: usize = 80;
/// For so few characters, moving floats singly is less work than transposing.
const FEW: usize = 2;
/// An output of fewer bytes that does not start on a cache line has too few whole ones to be worth streaming.
const WORTH_SHIFTING: usize = 4 * LINE_BYTES;

/// Where a writer keeps what has not left yet.
#[derive(Clone, Debug)]
pub(super) struct Staging {
    pending: [Line; PENDING],
    recent: [[Line; 2]; LINE],
}

impl Default for Staging {
    fn default() -> Self {
        Self { pending: [Line::default(); PENDING], recent: Default::default() }
    }
}

/// Writes one output for the characters of a batch.
pub(super) struct Writer<'a, 'b, L> {
    lines: Lines<'a, 'b>,
    pending: &'b mut [L; PENDING],
    filled: usize,
    converter: Option<&'b mut Converter<L>>,
}

impl<'a, 'b, L: Lanes> Writer<'a, 'b, L> {
    /// A writer that fills `targets`, one for each lane in use. What does not fit in them is dropped. Unless it
    /// `streams`, they stay in the cache.
    ///
    /// # Safety
    /// This thread must call [`Lanes::fence`] before anything else reads or writes the targets' bytes.
    #[inline(always)]
    pub(super) unsafe fn new(targets: &'b mut [&'a mut [u8]], staging: &'b mut Staging, streams: bool) -> Self {
        let Staging { pending, recent } = staging;
        let pending = &mut bytemuck::cast_slice_mut(pending).as_chunks_mut().0[0];
        let is_aligned = targets.iter().all(|target| target.as_ptr().addr().is_multiple_of(LINE_BYTES));
        let shortest = targets.iter().map(|target| target.len()).min().unwrap_or(0);
        let streamable = if streams && is_aligned { shortest } else { 0 };
        let recent = (streams && !is_aligned && shortest >= WORTH_SHIFTING).then_some(recent);
        Self {
            lines: Lines { targets, streamable, written: 0, recent, ahead: &[] },
            pending,
            filled: 0,
            converter: None,
        }
    }

    /// Asks for a line of each of some runs whenever one is written. All at once, they would be waited for.
    #[inline(always)]
    pub(super) fn fetch_meanwhile(&mut self, runs: &'b [&'b [Line]]) {
        self.lines.ahead = runs;
    }

    /// Has all that is pushed go through a converter.
    #[inline(always)]
    pub(super) fn convert_with(&mut self, converter: &'b mut Converter<L>) {
        self.converter = Some(converter);
    }

    /// Writes what is left, with zeros to the end of its line where the targets have room.
    #[inline(always)]
    pub(super) fn finish(&mut self) {
        for index in self.filled..self.filled.next_multiple_of(LINE) {
            self.pending[index] = L::splat(0.0);
        }
        self.flush(true);
        self.lines.finish();
    }

    #[inline(always)]
    fn flush(&mut self, is_last: bool) {
        if let Some(converter) = &mut self.converter {
            converter.write(&self.pending[..self.filled], is_last, &mut self.lines);
        } else {
            for line in 0..self.filled.div_ceil(LINE) {
                self.lines.put(&self.pending.as_chunks().0[line]);
            }
        }
        self.filled = 0;
    }
}

impl<L: Lanes> Push<L> for Writer<'_, '_, L> {
    #[inline(always)]
    fn push<const N: usize>(&mut self, values: [L; N]) {
        self.pending[self.filled..][..N].copy_from_slice(&values);
        self.filled += N;
        // Lines leave as soon as some are whole, so that the stores drain behind the arithmetic.
        if self.filled.is_multiple_of(LINE) {
            self.flush(false);
        }
    }
}

/// Where the next line of each character goes.
pub(super) struct Lines<'a, 'b> {
    /// Each character's bytes.
    targets: &'b mut [&'a mut [u8]],
    /// The bytes at the start of every target that lines may be streamed to as they are.
    streamable: usize,
    written: usize,
    /// Each character's last two lines, if the targets are streamed to although they do not start on cache lines.
    recent: Option<&'b mut [[Line; 2]; LINE]>,
    /// What the next batch will read.
    ahead: &'b [&'b [Line]],
}

impl Lines<'_, '_> {
    /// Appends a line of floats to every character's output.
    #[inline(always)]
    pub(super) fn put<L: Lanes>(&mut self, columns: &[L; LINE]) {
        self.ahead.iter().filter_map(|run| run.get(self.written / LINE_BYTES)).for_each(prefetch_line);
        if self.written + LINE_BYTES <= self.streamable && self.targets.len() == L::WIDTH {
            self.stream(&transposed(columns), L::WIDTH);
        } else {
            L::outlined(
                #[inline(always)]
                || self.put_elsewhere(columns),
            );
        }
        self.written += LINE_BYTES;
    }

    /// Finishes each character's line before it begins the next, so that the processor writes them whole.
    #[inline(always)]
    fn stream<L: Lanes>(&mut self, squares: &[L; LINE], lanes: usize) {
        let targets = &mut self.targets[..lanes];
        for lane in 0..lanes {
            for square in 0..LINE / L::WIDTH {
                // SAFETY: the target starts on a line and, by `streamable`, holds the whole line at `written`, which
                // is a multiple of a line. The fence is the duty of whoever made this writer.
                unsafe {
                    let line = targets[lane].as_mut_ptr().add(self.written).cast::<L>();
                    squares[square * L::WIDTH + lane].stream(line.add(square));
                }
            }
        }
    }

    #[inline(always)]
    fn put_elsewhere<L: Lanes>(&mut self, columns: &[L; LINE]) {
        let (lanes, end) = (self.targets.len().min(L::WIDTH), self.written + LINE_BYTES);
        let streams = end <= self.streamable;
        if lanes <= FEW && !streams && self.recent.is_none() && self.targets.iter().all(|target| end <= target.len()) {
            for lane in 0..lanes {
                let floats = self.targets[lane][self.written..end].as_chunks_mut().0;
                (0..LINE).for_each(|index| floats[index] = columns[index].lanes()[lane].to_ne_bytes());
            }
            return;
        }
        let squares = transposed(columns);
        if streams {
            return self.stream(&squares, lanes);
        }
        if let Some(recent) = &mut self.recent {
            (0..L::WIDTH).for_each(|lane| recent[lane] = [recent[lane][1], line_of(&squares, lane)]);
            return self.stream_recent::<L>();
        }
        for (lane, target) in self.targets.iter_mut().enumerate().take(L::WIDTH) {
            copy(&line_of(&squares, lane), target, self.written);
        }
    }

    /// Writes the cache line that each character's last two lines straddle, or the part of it that is in the target.
    #[inline(always)]
    fn stream_recent<L: Lanes>(&mut self) {
        let Some(recent) = &self.recent else { return };
        for (target, lines) in self.targets.iter_mut().zip(&**recent) {
            let lead = target.as_ptr().addr() % LINE_BYTES;
            let bytes = &bytemuck::bytes_of(lines)[LINE_BYTES - lead..][..LINE_BYTES];
            let Some(start) = self.written.checked_sub(lead) else {
                copy_part(&bytes[lead..], target, 0);
                continue;
            };
            let Some(whole) = target.get_mut(start..start + LINE_BYTES) else {
                copy_part(bytes, target, start);
                continue;
            };
            for (to, from) in whole.chunks_exact_mut(size_of::<L>()).zip(bytes.chunks_exact(size_of::<L>())) {
                // SAFETY: `whole` is a cache line, since `written` is a multiple of one and the target starts `lead`
                // bytes into one. The fence is the duty of whoever made this writer.
                unsafe { bytemuck::pod_read_unaligned::<L>(from).stream(to.as_mut_ptr().cast()) };
            }
        }
    }

    /// Writes the end of each character's last line, if that is still held back.
    #[inline(always)]
    fn finish(&mut self) {
        let Some(recent) = self.recent.as_ref().filter(|_| self.written > 0) else { return };
        for (target, [_, last]) in self.targets.iter_mut().zip(&**recent) {
            let lead = target.as_ptr().addr() % LINE_BYTES;
            copy_part(&bytemuck::bytes_of(last)[LINE_BYTES - lead..], target, self.written - lead);
        }
    }
}

#[inline(always)]
fn transposed<L: Lanes>(columns: &[L; LINE]) -> [L; LINE] {
    let mut squares = *columns;
    for square in 0..LINE / L::WIDTH {
        L::transpose(&mut squares[square * L::WIDTH..]);
    }
    squares
}

/// One character's floats from [`transposed`] columns.
#[inline(always)]
fn line_of<L: Lanes>(squares: &[L; LINE], lane: usize) -> Line {
    let mut line = Line::default();
    for square in 0..LINE / L::WIDTH {
        line.0[square * L::WIDTH..][..L::WIDTH].copy_from_slice(squares[square * L::WIDTH + lane].lanes());
    }
    line
}

/// Writes a line at an offset of any alignment, or as much of it as fits.
#[inline(always)]
fn copy(line: &Line, target: &mut [u8], offset: usize) {
    match target.get_mut(offset..offset + LINE_BYTES) {
        Some(whole) => whole.copy_from_slice(bytemuck::bytes_of(line)),
        None => copy_part(bytemuck::bytes_of(&{ *line }), target, offset),
    }
}

#[inline(never)]
fn copy_part(bytes: &[u8], target: &mut [u8], offset: usize) {
    let room = target.get_mut(offset..).unwrap_or_default();
    let length = room.len().min(bytes.len());
    room[..length].copy_from_slice(&bytes[..length]);
}
