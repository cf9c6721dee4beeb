//! An answer to the page: the length of some JSON in four bytes, that JSON, and then arrays that it refers to.

use bytemuck::Pod;
use serde::Serialize;

#[derive(Default)]
pub struct Packet(Vec<u8>);

/// Where an array is, in bytes from the end of the JSON. It starts at a multiple of four.
#[derive(Clone, Copy, Serialize)]
pub struct Span {
    start: usize,
    length: usize,
}

impl Packet {
    /// The page runs on this machine, so numbers keep their byte order.
    pub fn add<T: Pod>(&mut self, array: &[T]) -> Span {
        let span = Span { start: self.0.len(), length: size_of_val(array) };
        self.0.extend_from_slice(bytemuck::cast_slice(array));
        self.0.resize(self.0.len().next_multiple_of(4), 0);
        span
    }

    pub fn finish(self, header: &impl Serialize) -> Vec<u8> {
        let mut json = serde_json::to_vec(header).expect("a header's maps have strings for keys");
        json.resize(json.len().next_multiple_of(4), b' ');
        [&(json.len() as u32).to_le_bytes()[..], &json, &self.0].concat()
    }
}
