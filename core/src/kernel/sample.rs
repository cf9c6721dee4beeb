//! A clip at one moment.

use super::row::{Row, Shape, Source};
use crate::bake::{BakedClip, FINE, Phase, QuantisedClip, Span};
use throng_simd::{LINE, Lanes, Quat};

/// A form in which clips are stored.
pub(crate) trait Stored {
    /// The pose at `phase`.
    fn at<L: Lanes>(&self, phase: Phase, shape: Shape) -> impl Source<L>;
}

/// The two frames around a moment of a clip.
struct Exact<'a, L> {
    before: Row<'a, L>,
    after: Row<'a, L>,
    fraction: L,
    /// Each group's sags, as [`BakedClip`] defines them, and `fraction * (1 - fraction)`.
    sags: &'a [L],
    hump: L,
}

impl Stored for BakedClip {
    #[inline(always)]
    fn at<L: Lanes>(&self, phase: Phase, shape: Shape) -> impl Source<L> {
        let ([before, sags, after], t) = self.rows_around(phase, shape.lines, shape.blocks);
        Exact {
            before: shape.read(before),
            after: shape.read(after),
            fraction: L::splat(t),
            sags: bytemuck::must_cast_slice(sags),
            hump: L::splat(t * (1.0 - t)),
        }
    }
}

impl<L: Lanes> Source<L> for Exact<'_, L> {
    /// Neighbouring frames were given like signs when they were baked.
    #[inline(always)]
    fn rotation(&self, group: usize) -> Quat<L> {
        self.before.rotation(group).lerp(self.after.rotation(group), self.fraction)
    }

    #[inline(always)]
    fn measured(&self, group: usize) -> (Quat<L>, L) {
        (self.rotation(group), L::splat(1.0) + self.sags[group] * self.hump)
    }

    #[inline(always)]
    fn value(&self, group: usize) -> L {
        self.before.value(group).lerp(self.after.value(group), self.fraction)
    }
}

/// The same, of a clip whose layout [`QuantisedClip`] describes.
struct Quantised<'a, L> {
    bases: Row<'a, L>,
    spans: &'a [Span],
    steps: &'a [L],
    /// The span of the first line after the rotations.
    first_line: usize,
    /// The codes from each of the two rows on.
    rows: [&'a [u16]; 2],
    fraction: f32,
    /// What to add to the fraction, so that a rotation follows slerp: factors of the squared chord and of its square.
    bend: [f32; 2],
}

impl Stored for QuantisedClip {
    #[inline(always)]
    fn at<L: Lanes>(&self, phase: Phase, shape: Shape) -> impl Source<L> {
        let ([before, after], t) = self.timeline.locate(phase);
        // Slerp by t through an angle 2h is nlerp by (1 + tan((2t - 1) h) / tan h) / 2. These are the first terms of
        // that, as a series in the chord 2 sin h.
        let hump = t * (1.0 - t);
        let wave = hump * (2.0 * t - 1.0);
        Quantised {
            bases: shape.read(&self.bases),
            spans: &self.spans,
            steps: bytemuck::cast_slice(&self.steps),
            first_line: shape.blocks,
            rows: [&self.codes[before * self.row_length..], &self.codes[after * self.row_length..]],
            fraction: t,
            bend: [wave * (-1.0 / 6.0), wave * (2.0 * hump - 1.0) * (1.0 / 30.0)],
        }
    }
}

impl<L: Lanes> Quantised<'_, L> {
    /// A group's codes in both rows, in `N` planes, and its steps. `None` if none of its lanes moves.
    #[inline(always)]
    fn codes<const N: usize>(&self, group: usize) -> Option<([[L; N]; 2], L)> {
        let parts = LINE / L::WIDTH;
        let (span, lane) = (self.spans[group / parts], group % parts * L::WIDTH);
        if lane >= span.end.into() || lane + L::WIDTH <= span.first.into() {
            return None;
        }
        let (start, width) = (span.start as usize + lane, span.width());
        let mut codes = [[L::splat(0.0); N]; 2];
        for (row, codes) in self.rows.iter().zip(&mut codes) {
            let planes = &row[start..][..(N - 1) * width + L::WIDTH];
            for k in 0..N {
                codes[k] = L::from_u16(&planes[k * width..][..L::WIDTH]);
            }
        }
        if span.is_fine {
            for (row, codes) in self.rows.iter().zip(&mut codes) {
                for k in 0..N {
                    codes[k] = codes[k] + L::from_u16(&row[start + (N + k) * width..]) * L::splat(FINE);
                }
            }
        }
        Some((codes, self.steps[group]))
    }
}

impl<L: Lanes> Source<L> for Quantised<'_, L> {
    #[inline(always)]
    fn rotation(&self, group: usize) -> Quat<L> {
        let base = self.bases.rotation(group);
        let Some(([before, after], step)) = self.codes::<4>(group) else { return base };
        let before = Quat::new(before[0], before[1], before[2], before[3]);
        let change = (Quat::new(after[0], after[1], after[2], after[3]) - before) * step;
        let mut fraction = L::splat(self.fraction);
        if self.spans[group / (LINE / L::WIDTH)].is_fast {
            let squared = change.dot(change);
            fraction = fraction + squared * (L::splat(self.bend[0]) + squared * L::splat(self.bend[1]));
        }
        (base + before * step) + change * fraction
    }

    #[inline(always)]
    fn measured(&self, group: usize) -> (Quat<L>, L) {
        let rotation = self.rotation(group);
        let squared = rotation.dot(rotation);
        if self.spans[group / (LINE / L::WIDTH)].is_fast {
            (rotation, L::splat(1.0) / squared.sqrt())
        } else {
            // This near to 1, one step of Newton's method is as good.
            (rotation, L::splat(1.5) - L::splat(0.5) * squared)
        }
    }

    #[inline(always)]
    fn value(&self, group: usize) -> L {
        let (base, group) = (self.bases.value(group), self.first_line * (LINE / L::WIDTH) + group);
        let Some(([[before], [after]], step)) = self.codes::<1>(group) else { return base };
        base + before.lerp(after, L::splat(self.fraction)) * step
    }
}
