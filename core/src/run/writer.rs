//! Turns columns back into one run of floats for each character, a cache line at a time.
//!
//! A crowd's matrices are far larger than the cache and are not read here again. Streaming them past it saves reading
//! each line before it is overwritten, and leaves the clips cached.

#![allow(unsafe_code)]

use super::convert::Converter;
use throng_simd::{LINE, Lanes};

const LINE_BYTES: usize = LINE * size_of::<f32>();
/// The most floats that can be pushed before a push ends on a line's edge: eight transforms of ten floats.
pub(super) const PENDING: usize = 80;
/// For so few characters, moving floats singly is less work than transposing.
const FEW: usize = 2;

/// Writes one output for the characters of a batch.
pub(crate) struct Writer<'a, 'b, L> {
    lines: Lines<'a, 'b>,
    pending: &'b mut [L; PENDING],
    filled: usize,
    converter: Option<&'b mut Converter<L>>,
}

impl<'a, 'b, L: Lanes> Writer<'a, 'b, L> {
    /// A writer that fills `targets`, one for each lane in use. What does not fit in them is dropped.
    ///
    /// # Safety
    /// This thread must call [`Lanes::fence`] before anything else reads or writes the targets' bytes.
    #[inline(always)]
    pub(super) unsafe fn new(targets: &'b mut [&'a mut [u8]], pending: &'b mut [L; PENDING]) -> Self {
        let room =
            |target: &&mut [u8]| if target.as_ptr().addr().is_multiple_of(LINE_BYTES) { target.len() } else { 0 };
        let streamable = if targets.len() == L::WIDTH { targets.iter().map(room).min().unwrap_or(0) } else { 0 };
        Self { lines: Lines { targets, streamable, written: 0 }, pending, filled: 0, converter: None }
    }

    /// For an output that is about to be read.
    #[inline(always)]
    pub(super) fn stay_in_cache(&mut self) {
        self.lines.streamable = 0;
    }

    /// Has all that is pushed go through a converter.
    #[inline(always)]
    pub(super) fn convert_with(&mut self, converter: &'b mut Converter<L>) {
        self.converter = Some(converter);
    }

    /// Appends `N` floats to every character's output. One output pushes one size of item only.
    #[inline(always)]
    pub(crate) fn push<const N: usize>(&mut self, values: [L; N]) {
        self.pending[self.filled..][..N].copy_from_slice(&values);
        self.filled += N;
        // Lines leave as soon as some are whole, so that the stores drain behind the arithmetic.
        if self.filled.is_multiple_of(LINE) {
            self.flush(false);
        }
    }

    /// Writes what is left, with zeros to the end of its line where the targets have room.
    #[inline(always)]
    pub(super) fn finish(&mut self) {
        for index in self.filled..self.filled.next_multiple_of(LINE) {
            self.pending[index] = L::splat(0.0);
        }
        self.flush(true);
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

/// Where the next line of each character goes.
pub(super) struct Lines<'a, 'b> {
    /// Each character's bytes.
    targets: &'b mut [&'a mut [u8]],
    /// The bytes at the start of every target that may be streamed to.
    streamable: usize,
    written: usize,
}

impl Lines<'_, '_> {
    /// Appends a line of floats to every character's output.
    #[inline(always)]
    pub(super) fn put<L: Lanes>(&mut self, columns: &[L; LINE]) {
        let streams = self.written + LINE_BYTES <= self.streamable;
        if !streams && self.targets.len() <= FEW {
            pick(self.targets, self.written, columns);
        } else {
            let mut squares = *columns;
            for square in 0..LINE / L::WIDTH {
                L::transpose(&mut squares[square * L::WIDTH..]);
            }
            if streams {
                self.stream(&squares);
            } else {
                let spilled = squares;
                copy(self.targets, self.written, &spilled);
            }
        }
        self.written += LINE_BYTES;
    }

    /// Finishes each character's line before it begins the next, so that the processor writes them whole.
    #[inline(always)]
    fn stream<L: Lanes>(&mut self, squares: &[L; LINE]) {
        let targets = &mut self.targets[..L::WIDTH];
        for lane in 0..L::WIDTH {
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
}

/// Writes a line, or as much of it as fits, to targets of any alignment.
#[inline(always)]
fn copy<L: Lanes>(targets: &mut [&mut [u8]], offset: usize, squares: &[L; LINE]) {
    for (lane, target) in targets.iter_mut().enumerate() {
        for square in 0..LINE / L::WIDTH {
            let bytes = bytemuck::bytes_of(&squares[square * L::WIDTH + lane]);
            let room = target.get_mut(offset + square * bytes.len()..).unwrap_or_default();
            match room.get_mut(..bytes.len()) {
                Some(whole) => whole.copy_from_slice(bytes),
                None => room.copy_from_slice(&bytes[..room.len()]),
            }
        }
    }
}

/// As [`copy`], from columns that were not transposed.
#[inline(always)]
fn pick<L: Lanes>(targets: &mut [&mut [u8]], offset: usize, columns: &[L; LINE]) {
    for (lane, target) in targets.iter_mut().enumerate().take(L::WIDTH) {
        let room = target.get_mut(offset..).unwrap_or_default().as_chunks_mut().0;
        for (float, column) in room.iter_mut().zip(columns) {
            *float = column.lanes()[lane].to_ne_bytes();
        }
    }
}
