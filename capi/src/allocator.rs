//! The host's memory for crowds.

use crate::pointers::required;
use crate::status::Result;
use std::alloc::{GlobalAlloc, Layout};
use std::ffi::c_void;

/// Where a crowd gets the memory that grows with its characters: their state, pose memory and kept outputs. Only calls
/// that add or replace characters allocate. Crowds that share it and are used at once call it at once.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct ThrongAllocator {
    /// Returns memory at a multiple of `alignment`, or null if there is none.
    pub allocate: Option<unsafe extern "C" fn(context: *mut c_void, size: usize, alignment: usize) -> *mut c_void>,
    /// Takes memory back, with the size and alignment that it was asked for with.
    pub release: Option<unsafe extern "C" fn(context: *mut c_void, memory: *mut c_void, size: usize, alignment: usize)>,
    /// It must last until the crowd is destroyed.
    pub context: *mut c_void,
}

impl ThrongAllocator {
    /// `None` if it has no functions.
    pub fn read(self) -> Result<Option<HostAllocator>> {
        let Self { allocate, release, context } = self;
        if allocate.is_none() && release.is_none() {
            return Ok(None);
        }
        let (allocate, release) = (required(allocate, "allocate")?, required(release, "release")?);
        Ok(Some(HostAllocator { allocate, release, context }))
    }
}

pub struct HostAllocator {
    allocate: unsafe extern "C" fn(*mut c_void, usize, usize) -> *mut c_void,
    release: unsafe extern "C" fn(*mut c_void, *mut c_void, usize, usize),
    context: *mut c_void,
}

// SAFETY: the host is told that whichever threads use the crowds call it.
unsafe impl Send for HostAllocator {}
// SAFETY: as above.
unsafe impl Sync for HostAllocator {}

// SAFETY: the host promises the size, and the alignment is checked.
unsafe impl GlobalAlloc for HostAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the host keeps its context alive.
        let memory = unsafe { (self.allocate)(self.context, layout.size(), layout.align()) }.cast::<u8>();
        if memory.addr().is_multiple_of(layout.align()) {
            return memory;
        }
        // Plain `malloc` is an easy slip, and better refused than crashed on.
        // SAFETY: it was just allocated with this layout.
        unsafe { self.dealloc(memory, layout) };
        std::ptr::null_mut()
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: the caller gives what `allocate` gave.
        unsafe { (self.release)(self.context, memory.cast(), layout.size(), layout.align()) };
    }
}
