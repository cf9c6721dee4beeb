//! The worst that a host can do to the unsafe code with safe calls. `.ci/memcheck` runs these under valgrind.

use crate::common::*;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use throng::{
    Backend, CharacterId, Crowd, CrowdOptions, ErrorKind, Ground, Hit, Matrix3x4, Output, Ray, Scheduler, Target, Work,
};

/// Enough for whole cache lines to be streamed to a buffer that does not start on one.
const JOINTS: usize = 7;
const BYTES: usize = JOINTS * size_of::<Matrix3x4>();
const UNTOUCHED: u8 = 0xa5;

/// Chains that stand 1 m a joint along Y. Character `i` has `i / 512` as its x.
fn crowd(characters: usize, options: CrowdOptions, more: &str) -> (Crowd, Vec<CharacterId>) {
    let chain = (0..JOINTS).map(|index| ("joint", index.checked_sub(1), [0.0, index.min(1) as f32, 0.0]));
    let text = format!("parameters.rate = 0.0\noutput = {{ clip = 'ramp', rate = 'rate' }}\n{more}");
    let graph = compile(&rig(&Vec::from_iter(chain), [ramp("ramp", 1.0)]), &text);
    let mut crowd = Crowd::with_options(&graph, options).unwrap();
    let ids = Vec::from_iter((0..characters).map(|_| crowd.spawn()));
    crowd.set_column_from(graph.parameter("rate").unwrap(), (0..characters).map(|i| i as f32 / 512.0)).unwrap();
    crowd.advance(1.0).unwrap();
    (crowd, ids)
}

/// A buffer of which the last character's output is the very end, so that valgrind sees a write past that.
struct Tight {
    bytes: Box<[u8]>,
    start: usize,
    stride: usize,
}

impl Tight {
    /// The first output starts `lead` bytes into a cache line.
    fn new(characters: usize, lead: usize, stride: usize) -> Self {
        let needed = (characters - 1) * stride + BYTES;
        // Where memory begins is up to the allocator. The misses are kept, so that it gives another address each time.
        let mut misses = Vec::new();
        for attempt in 0..4096_u32 {
            // In no short cycle, which the addresses could fall in step with.
            let start = lead % 16 + 16 * (attempt.count_ones() as usize % 4);
            let bytes = vec![UNTOUCHED; start + needed].into_boxed_slice();
            if (bytes.as_ptr().addr() + start) % 64 == lead {
                return Self { bytes, start, stride };
            }
            misses.push(bytes);
        }
        panic!("no allocation had the alignment");
    }

    fn target(&mut self) -> Target<'_> {
        Target::new(Output::Model, &mut self.bytes[self.start..], self.stride)
    }

    /// Checks that each of these parts has its character's matrices, and that no other byte was written.
    #[track_caller]
    fn assert_holds(&self, parts: impl Iterator<Item = (usize, CharacterId)>) {
        let mut expected = vec![UNTOUCHED; self.bytes.len()];
        for (part, id) in parts {
            let matrices: [Matrix3x4; JOINTS] = std::array::from_fn(|joint| {
                let mut matrix = Matrix3x4::IDENTITY;
                (matrix.0[3], matrix.0[7]) = (id.index() as f32 / 512.0, joint as f32);
                matrix
            });
            let at = self.start + part * self.stride;
            let found: [Matrix3x4; JOINTS] = bytemuck::pod_read_unaligned(&self.bytes[at..][..BYTES]);
            assert_eq!(found, matrices, "part {part}, {} bytes apart", self.stride);
            expected[at..][..BYTES].copy_from_slice(&self.bytes[at..][..BYTES]);
        }
        assert!(*self.bytes == expected, "a gap was written");
    }
}

/// Writes some characters, in an order far from that of their places, to one target by position and one by index.
#[track_caller]
fn write_scattered(crowd: &mut Crowd, ids: &[CharacterId], count: usize, lead: usize, stride: usize) {
    // The last place comes last in the list too, so that a full batch ends both buffers.
    let chosen = Vec::from_iter((0..count).rev().map(|rank| ids[ids.len() - 1 - 7 * rank % ids.len()]));
    let (mut dense, mut by_index) = (Tight::new(count, lead, stride), Tight::new(ids.len(), lead, stride));
    crowd.run(Work::evaluate(&chosen).to(&mut [dense.target(), by_index.target().by_index()])).unwrap();
    dense.assert_holds(chosen.iter().copied().enumerate());
    by_index.assert_holds(chosen.iter().map(|&id| (id.index(), id)));
}

#[test]
fn scattered_targets_are_filled_to_their_last_byte_and_no_further() {
    for backend in Backend::available() {
        let (mut crowd, ids) = crowd(19, CrowdOptions::default().threads(1).backend(backend), "");
        for count in [1, 3, 16] {
            for (lead, stride) in [(0, 384), (0, BYTES), (16, 384), (48, 384), (1, BYTES + 1), (63, BYTES + 13)] {
                write_scattered(&mut crowd, &ids, count, lead, stride);
            }
        }
    }
}

/// Runs the tasks on twice as many threads as it was asked for, all with one index that is none of theirs.
struct Unruly;

impl Scheduler for Unruly {
    fn threads(&self) -> usize {
        3
    }

    fn run(&self, count: usize, task: &(dyn Fn(usize) + Sync)) {
        std::thread::scope(|scope| (0..2 * count).for_each(|_| _ = scope.spawn(|| task(usize::MAX))));
    }
}

#[test]
fn a_scheduler_cannot_give_two_threads_one_character() {
    let (mut crowd, ids) = crowd(401, CrowdOptions::default().scheduler(Arc::new(Unruly)), "");
    write_scattered(&mut crowd, &ids, 400, 4, BYTES + 4);
}

struct Brittle;

impl Ground for Brittle {
    fn cast(&self, rays: &[Ray], _: &mut [Option<Hit>]) {
        if rays.iter().any(|ray| ray.character == Some(40)) {
            // Without the message that `panic!` would print.
            std::panic::resume_unwind(Box::new(()));
        }
    }
}

#[test]
fn a_ground_that_panics_leaves_the_streamed_outputs_whole_and_the_crowd_usable() {
    let hug = "controls = [{ type = 'hug_ground', joint = 'joint' }]";
    let (mut crowd, ids) = crowd(48, CrowdOptions::default().threads(1), hug);
    crowd.set_ground(Arc::new(Brittle));
    let mut buffer = Tight::new(48, 0, 384);
    assert!(catch_unwind(AssertUnwindSafe(|| crowd.run(Work::evaluate_all().to(&mut [buffer.target()])))).is_err());
    let done = 40 / crowd.backend().lanes() * crowd.backend().lanes();
    buffer.assert_holds(ids[..done].iter().copied().enumerate());

    crowd.take_ground();
    write_scattered(&mut crowd, &ids, 48, 0, 384);
}

#[test]
fn strides_that_overflow_or_overlap_are_refused() {
    let (mut crowd, ids) = crowd(5, CrowdOptions::default().threads(1), "");
    let mut buffer = Tight::new(5, 0, BYTES);
    // Four times the last of these wraps round to nothing.
    for stride in [0, BYTES - 1, BYTES + 1, usize::MAX, usize::MAX / 4 + 1] {
        buffer.stride = stride;
        let dense = crowd.run(Work::evaluate(&ids).to(&mut [buffer.target()]));
        let by_index = crowd.run(Work::evaluate(&ids[4..]).to(&mut [buffer.target().by_index()]));
        assert_eq!([dense, by_index].map(|outcome| outcome.unwrap_err().kind()), [ErrorKind::Argument; 2]);
    }
    buffer.assert_holds([].into_iter());

    // One character needs no second part, and an output of no bytes needs no room.
    crowd.run(Work::evaluate(&ids[4..]).to(&mut [buffer.target()])).unwrap();
    crowd.run(Work::evaluate(&ids).to(&mut [Target::new::<u8>(Output::Curves, &mut [], 0)])).unwrap();
    buffer.assert_holds([(0, ids[4])].into_iter());
}
