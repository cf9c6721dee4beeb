//! Results whose size only the library knows.

use crate::pointers::required;
use crate::status::Result;
use std::mem::ManuallyDrop;

/// Bytes that the library allocates and you free. Start with all fields zero, and only read them. A call replaces
/// the content and reuses the memory. A zero follows the content, so text can be used as it is.
#[repr(C)]
pub struct ThrongBytes {
    /// The content.
    pub data: *mut u8,
    /// Its size, without the zero.
    pub size: usize,
    /// What has been allocated.
    pub capacity: usize,
}

impl ThrongBytes {
    /// Takes the memory out, and leaves none.
    fn take(&mut self) -> Vec<u8> {
        let Self { data, size, capacity } =
            std::mem::replace(self, Self { data: std::ptr::null_mut(), size: 0, capacity: 0 });
        // SAFETY: by the contract, the fields are zero or as `write` left them.
        if data.is_null() { Vec::new() } else { unsafe { Vec::from_raw_parts(data, size, capacity) } }
    }
}

/// Lets `change` replace the content of the caller's bytes.
pub fn write(bytes: Option<&mut ThrongBytes>, name: &str, change: impl FnOnce(&mut Vec<u8>) -> Result) -> Result {
    let bytes = required(bytes, name)?;
    let mut list = bytes.take();
    let outcome = change(&mut list);
    if outcome.is_err() && list.capacity() == 0 {
        // A caller who returns on the error would leak even one byte.
        return outcome;
    }
    list.push(0);
    let mut list = ManuallyDrop::new(list);
    *bytes = ThrongBytes { data: list.as_mut_ptr(), size: list.len() - 1, capacity: list.capacity() };
    outcome
}

/// As [`write`], for content that is made whole.
pub fn replace(bytes: Option<&mut ThrongBytes>, name: &str, content: impl Into<Vec<u8>>) -> Result {
    write(bytes, name, |list| {
        *list = content.into();
        Ok(())
    })
}

/// Frees the memory, and sets the fields to zero.
#[unsafe(no_mangle)]
pub extern "C" fn throng_bytes_free(bytes: Option<&mut ThrongBytes>) {
    drop(bytes.map(ThrongBytes::take));
}
