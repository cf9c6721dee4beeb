//! Sharing slices between threads without a lock, by seeing to it that no two have the same part.

#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::sync::atomic::{AtomicUsize, Ordering};

/// A list of indices in which none repeats.
#[derive(Clone, Debug, Default)]
pub struct Distinct {
    list: Vec<u32>,
    present: Vec<bool>,
}

impl Distinct {
    /// Makes room for the indices below `count`.
    pub fn grow(&mut self, count: usize) {
        self.present.resize(count.max(self.present.len()), false);
        self.list.reserve(self.present.len() - self.list.len());
    }

    /// Appends an index that there is room for. Returns false, and does not, if it is listed already.
    #[inline]
    pub fn push(&mut self, index: u32) -> bool {
        let new = !std::mem::replace(&mut self.present[index as usize], true);
        if new {
            self.list.push(index);
        }
        new
    }

    /// Empties the list.
    pub fn clear(&mut self) {
        self.list.drain(..).for_each(|index| self.present[index as usize] = false);
    }

    /// The indices, in the order they were pushed.
    pub fn as_slice(&self) -> &[u32] {
        &self.list
    }
}

/// Equal parts of a mutable slice.
pub(super) struct Parts<'a, T> {
    start: *mut T,
    total: usize,
    stride: usize,
    length: usize,
    borrow: PhantomData<&'a mut [T]>,
}

// SAFETY: it stands for a mutable slice, and the users of `get` see to it that no two threads have the same part.
unsafe impl<T: Send> Sync for Parts<'_, T> {}

impl<'a, T> Parts<'a, T> {
    pub(super) fn new(all: &'a mut [T], stride: usize, length: usize) -> Self {
        assert!(length <= stride, "parts must not overlap");
        Self { start: all.as_mut_ptr(), total: all.len(), stride, length, borrow: PhantomData }
    }

    /// # Safety
    /// Nothing else may have this part for as long as the result is used.
    #[inline(always)]
    pub(super) unsafe fn get(&self, index: usize) -> &'a mut [T] {
        let offset = index.saturating_mul(self.stride);
        assert!(offset.saturating_add(self.length) <= self.total, "a buffer is too short for its characters");
        // SAFETY: the part lies within the slice, overlaps no other, and is the caller's alone.
        unsafe { std::slice::from_raw_parts_mut(self.start.add(offset), self.length) }
    }
}

/// Items that each go to the first thread to ask.
pub struct Supply<'a, T> {
    items: Parts<'a, T>,
    taken: AtomicUsize,
}

impl<'a, T> Supply<'a, T> {
    /// They are handed out in order.
    pub fn new(items: &'a mut [T]) -> Self {
        Self { items: Parts::new(items, 1, 1), taken: AtomicUsize::new(0) }
    }

    /// The next item, if any is left.
    pub fn take(&self) -> Option<&'a mut T> {
        let total = self.items.total;
        let next = |taken: usize| (taken < total).then_some(taken + 1);
        let index = self.taken.fetch_update(Ordering::Relaxed, Ordering::Relaxed, next).ok()?;
        // SAFETY: the count only grows, so each index comes up once.
        unsafe { self.items.get(index) }.first_mut()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[should_panic(expected = "too short")]
    fn a_part_whose_offset_would_wrap_round_is_not_lent() {
        // SAFETY: nothing else has a part.
        unsafe { Parts::new(&mut [0_u8; 8], usize::MAX / 2 + 1, 4).get(2) };
    }

    #[test]
    fn each_item_goes_to_one_thread() {
        let mut counts = [0; 1000];
        let supply = Supply::new(&mut counts);
        let work = || std::iter::from_fn(|| supply.take()).for_each(|count| *count += 1);
        std::thread::scope(|scope| (0..4).for_each(|_| _ = scope.spawn(work)));
        assert_eq!(counts, [1; 1000]);
    }
}
