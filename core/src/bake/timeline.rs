//! Finding the two frames around a time, in constant time whatever the frames' spacing.

/// A place in a clip, as a fraction of its duration in units of 2^-31.
///
/// Unlike seconds in an `f32`, it resolves microseconds at the end of an hour-long take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Phase(pub u32);

impl Phase {
    /// The end of the clip.
    pub const END: Self = Self(1 << 31);

    /// From a fraction in `0..=1`.
    #[inline]
    pub fn new(fraction: f64) -> Self {
        // From 2^52 up an f64 counts whole numbers in its low bits. A cast would add tests for the range.
        Self((fraction * f64::from(Self::END.0) + (1_u64 << 52) as f64).to_bits() as u32)
    }
}

/// The stretch from one frame to the next.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Segment {
    start: u32,
    /// The share of the segment that one unit of phase covers.
    slope: f32,
    frames: [u32; 2],
}

/// When a clip's frames fall. Two frames at one time make a jump.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Timeline {
    /// In order; then one that holds the last frame; then two that no phase reaches.
    segments: Vec<Segment>,
    /// The segment in which each of a number of equal stretches of the clip begins, and the one at the end.
    buckets: Vec<u32>,
}

impl Timeline {
    /// A timeline for frames at `times`, which run from 0 to the clip's duration.
    pub(crate) fn new(times: &[f64]) -> Self {
        let last = times.len() - 1;
        let mut starts = vec![0; times.len()];
        for frame in 1..=last {
            // A key's time was rounded to an f32. A jump comes that much early, so that the time as typed is past it.
            let jumps = times[frame - 1] == times[frame] || times.get(frame + 1) == Some(&times[frame]);
            let early = if jumps { 1.0 - f64::from(f32::EPSILON) } else { 1.0 };
            starts[frame] = Phase::new(times[frame] / times[last] * early).0.max(starts[frame - 1]);
        }
        let segment = |frame: usize| {
            let (start, next) = (starts[frame], (frame + 1).min(last));
            let slope = if next == frame { 0.0 } else { 1.0 / (starts[next] - start) as f32 };
            Segment { start, slope, frames: [frame as u32, next as u32] }
        };
        let lasting = (0..=last).filter(|&frame| frame == last || starts[frame] < starts[frame + 1]);
        let mut segments: Vec<Segment> = lasting.map(segment).collect();

        // Twice as many buckets as segments: with evenly spaced frames, no bucket holds more than one boundary.
        let count = 2 * segments.len() as u64;
        let first_in = |bucket: u64| {
            let start = (bucket << 31).div_ceil(count);
            segments.partition_point(|segment| u64::from(segment.start) <= start) as u32 - 1
        };
        let buckets = (0..=count).map(first_in).collect();
        segments.extend([Segment { start: u32::MAX, ..segment(last) }; 2]);
        segments.shrink_to_fit();
        Self { segments, buckets }
    }

    /// The frames before and after `phase`, and how far it is from the one to the other.
    #[inline(always)]
    pub(crate) fn locate(&self, phase: Phase) -> ([usize; 2], f32) {
        let phase = phase.0.min(Phase::END.0);
        let bucket = ((u64::from(phase) * (self.buckets.len() as u64 - 1)) >> 31) as usize;
        let first = self.buckets[bucket] as usize;
        let near = &self.segments[first..first + 3];
        // Either of the first two is as likely, so no branch picks between them.
        let found = if phase < near[2].start { &near[usize::from(near[1].start <= phase)] } else { self.search(phase) };
        let Segment { start, slope, frames: [before, after] } = *found;
        ([before as usize, after as usize], (phase - start) as f32 * slope)
    }

    #[cold]
    fn search(&self, phase: u32) -> &Segment {
        &self.segments[self.segments.partition_point(|segment| segment.start <= phase) - 1]
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.segments[..]) + size_of_val(&self.buckets[..])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_uneven_crowded_and_doubled_frames() {
        let timeline = Timeline::new(&[0.0, 0.001, 0.002, 0.003, 0.5, 0.5, 1.0]);
        let cases = [(0.0, 0, 0.0), (0.0025, 2, 0.5), (0.2515, 3, 0.5), (0.5, 5, 0.0), (0.75, 5, 0.5), (1.0, 6, 0.0)];
        for (time, frame, fraction) in cases {
            let ([before, _], found) = timeline.locate(Phase::new(time));
            assert!(before == frame && (found - fraction).abs() < 1e-5, "{time}: frame {before} and {found}");
        }
    }

    #[test]
    fn one_frame_is_held() {
        assert_eq!(Timeline::new(&[0.0]).locate(Phase::new(0.7)), ([0, 0], 0.0));
    }
}
