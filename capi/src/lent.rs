//! The memory behind lists and text that are lent to C.

use crate::text::{Text, c_string};
use std::any::Any;
use std::ffi::CStr;

/// Keeps things at fixed addresses until it is dropped.
#[derive(Default)]
pub struct Lent(Vec<Box<dyn Any>>);

impl Lent {
    pub fn text(&mut self, text: &str) -> Text {
        // Moving a `CString` would void pointers into it, which moving a `Vec` does not.
        let bytes = c_string(text).into_bytes_with_nul();
        let lent = CStr::from_bytes_with_nul(&bytes).map_or(Text::EMPTY, Text::of);
        self.0.push(Box::new(bytes));
        lent
    }

    /// A list with an entry for each item, which may lend more in turn.
    pub fn list<T, U: 'static>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut entry: impl FnMut(&mut Self, T) -> U,
    ) -> (*const U, usize) {
        let list: Vec<U> = items.into_iter().map(|item| entry(self, item)).collect();
        let lent = (list.as_ptr(), list.len());
        self.0.push(Box::new(list));
        lent
    }

    pub fn texts(&mut self, texts: impl IntoIterator<Item = impl AsRef<str>>) -> (*const Text, usize) {
        self.list(texts, |lent, text| lent.text(text.as_ref()))
    }
}
