//! A growing array in memory that the host may supply.

#![allow(unsafe_code)]

use crate::{Error, Result};
use bytemuck::Pod;
use std::alloc::{self, GlobalAlloc, Layout};
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;
use std::sync::Arc;
use throng_simd::Line;

/// Where an array's memory comes from. `None` is the program's global allocator.
pub type Allocator = Option<Arc<dyn GlobalAlloc + Send + Sync>>;

/// Plain values that start on a cache line.
pub struct Array<T> {
    start: NonNull<T>,
    /// So many values are initialised, and there is memory for `capacity` of them.
    length: usize,
    capacity: usize,
    allocator: Allocator,
}

// SAFETY: it owns its values, as a `Vec` does, and its allocator may be used from any thread.
unsafe impl<T: Send> Send for Array<T> {}
// SAFETY: as above.
unsafe impl<T: Sync> Sync for Array<T> {}

impl<T> Array<T> {
    fn layout(capacity: usize) -> Option<Layout> {
        Layout::array::<T>(capacity).and_then(|layout| layout.align_to(align_of::<Line>())).ok()
    }
}

impl<T: Pod> Array<T> {
    /// An empty array, which has asked for no memory.
    pub fn new(allocator: &Allocator) -> Self {
        Self { start: NonNull::dangling(), length: 0, capacity: 0, allocator: allocator.clone() }
    }

    /// Makes room for `total` values. It asks for twice the present room if that is more, and then for just enough.
    pub fn reserve(&mut self, total: usize) -> Result<()> {
        if total > self.capacity {
            let doubled = Some(self.capacity.saturating_mul(2)).filter(|&doubled| doubled > total);
            let larger = doubled.into_iter().chain([total]).find_map(|capacity| self.copy_with(capacity));
            *self = larger.ok_or_else(|| Error::limit("there is no memory for so many characters"))?;
        }
        Ok(())
    }

    /// Cuts the array short, or fills it up with zeros. Like a `Vec`, it ends the process if memory runs out.
    pub fn resize(&mut self, length: usize) {
        if self.reserve(length).is_err() {
            alloc::handle_alloc_error(Self::layout(length).unwrap_or(Layout::new::<T>()));
        }
        // SAFETY: there is room for `length` values, and zeros are a value of any plain type.
        unsafe { self.start.add(self.length).write_bytes(0, length.saturating_sub(self.length)) };
        self.length = length;
    }

    fn copy_with(&self, capacity: usize) -> Option<Self> {
        let layout = Self::layout(capacity).filter(|layout| layout.size() > 0 && capacity >= self.length)?;
        // SAFETY: the layout is not empty, and the new memory has room for all of the values and is apart from theirs.
        let start = unsafe {
            let bytes = self.allocator.as_ref().map_or_else(|| alloc::alloc(layout), |host| host.alloc(layout));
            let start = NonNull::new(bytes)?.cast::<T>();
            if self.allocator.is_none() {
                ask_for_huge_pages(bytes, layout.size());
            }
            start.copy_from_nonoverlapping(self.start, self.length);
            start
        };
        Some(Self { start, length: self.length, capacity, allocator: self.allocator.clone() })
    }
}

/// Asks Linux to back the whole huge pages within an allocation with such. With small ones, every few characters
/// begin a page whose address the processor has to look up. A refusal changes nothing else.
fn ask_for_huge_pages(start: *mut u8, bytes: usize) {
    #[cfg(all(target_os = "linux", not(miri)))]
    {
        use std::ffi::{c_int, c_void};
        const HUGE_PAGE: usize = 2 << 20;
        const MADV_HUGEPAGE: c_int = 14;
        unsafe extern "C" {
            fn madvise(start: *mut c_void, bytes: usize, advice: c_int) -> c_int;
        }
        let lead = start.addr().wrapping_neg() % HUGE_PAGE;
        let whole = bytes.saturating_sub(lead) / HUGE_PAGE * HUGE_PAGE;
        if whole > 0 {
            // SAFETY: this advice changes neither what any memory holds nor who may use it.
            unsafe { madvise(start.wrapping_add(lead).cast(), whole, MADV_HUGEPAGE) };
        }
    }
    #[cfg(not(all(target_os = "linux", not(miri))))]
    let _ = (start, bytes);
}

impl<T> Drop for Array<T> {
    fn drop(&mut self) {
        let Some(layout) = Self::layout(self.capacity).filter(|layout| layout.size() > 0) else { return };
        // SAFETY: this allocator gave the memory, for this layout.
        unsafe {
            match &self.allocator {
                Some(host) => host.dealloc(self.start.as_ptr().cast(), layout),
                None => alloc::dealloc(self.start.as_ptr().cast(), layout),
            }
        }
    }
}

impl<T> Deref for Array<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        // SAFETY: so many values are initialised.
        unsafe { std::slice::from_raw_parts(self.start.as_ptr(), self.length) }
    }
}

impl<T> DerefMut for Array<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: so many values are initialised, and the array is borrowed mutably.
        unsafe { std::slice::from_raw_parts_mut(self.start.as_ptr(), self.length) }
    }
}
