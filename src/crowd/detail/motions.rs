//! A copy of the root motion of each character's last step.
//!
//! A host reads everyone's in every frame. In their states, those of the few who were stepped lie far apart and in no
//! pattern, so that each would be a wait for memory.

use std::array::from_fn;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use throng_core::bake::Motion;
use throng_graph::Compiled;
use throng_simd::Vec3;

/// By place, if the graph has root motion. They are atomic only so that threads can each write their own.
pub(in crate::crowd) struct Motions(Option<Vec<[AtomicU32; 7]>>);

impl Motions {
    pub(super) fn new(graph: &Compiled) -> Self {
        Self(graph.has_root_motion().then(Vec::new))
    }

    pub(super) fn grow(&mut self, places: usize) {
        self.0.iter_mut().for_each(|all| all.resize_with(places, Default::default));
    }

    #[inline]
    pub(in crate::crowd) fn set(&self, index: usize, motion: Motion) {
        let Some(all) = &self.0 else { return };
        all[index].iter().zip(bits(motion)).for_each(|(word, bits)| word.store(bits, Relaxed));
    }

    #[inline]
    pub(in crate::crowd) fn get(&self, index: usize) -> Motion {
        let Some(words) = self.0.as_ref().map(|all| &all[index]) else { return Motion::NONE };
        let [x, y, z, rotation @ ..]: [f32; 7] = from_fn(|k| f32::from_bits(words[k].load(Relaxed)));
        Motion { translation: Vec3::new(x, y, z), rotation: rotation.into() }
    }

    /// Whether the copy is of this motion, bit for bit.
    pub(in crate::crowd) fn holds(&self, index: usize, motion: Motion) -> bool {
        bits(self.get(index)) == bits(motion)
    }
}

#[inline]
fn bits(Motion { translation: t, rotation: r }: Motion) -> [u32; 7] {
    [t.x, t.y, t.z, r.x, r.y, r.z, r.w].map(f32::to_bits)
}
