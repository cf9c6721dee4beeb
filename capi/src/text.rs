//! Text as C has it.

use std::ffi::{CStr, CString, c_char};

/// Null, or text that ends with a zero and outlives the call.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Text(*const c_char);

impl Text {
    /// cbindgen:ignore
    pub const NULL: Self = Self(std::ptr::null());
    /// cbindgen:ignore
    pub const EMPTY: Self = Self(c"".as_ptr());

    /// For handing to C, which is told how long it lasts.
    pub fn of(text: &CStr) -> Self {
        Self(text.as_ptr())
    }

    pub fn is_null(self) -> bool {
        self.0.is_null()
    }

    pub fn as_ptr(self) -> *const c_char {
        self.0
    }
}

/// A zero would end the text early, so it becomes the replacement character.
pub fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}
