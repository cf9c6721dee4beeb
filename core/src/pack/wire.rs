//! The numbers, texts and lists of which a pack is made.

use crate::{Error, Result};

#[derive(Default)]
pub(super) struct Writer(pub Vec<u8>);

impl Writer {
    /// Seven bits a byte, low bits first. The top bit says that more follow.
    pub(super) fn number(&mut self, mut number: usize) {
        while number >= 0x80 {
            self.0.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.0.push(number as u8);
    }

    pub(super) fn optional(&mut self, number: Option<usize>) {
        self.number(number.map_or(0, |number| number + 1));
    }

    pub(super) fn floats(&mut self, floats: &[f32]) {
        self.0.extend(floats.iter().flat_map(|float| float.to_le_bytes()));
    }

    pub(super) fn text(&mut self, text: &str) {
        self.number(text.len());
        self.0.extend(text.as_bytes());
    }

    pub(super) fn list<T>(&mut self, items: &[T], mut write: impl FnMut(&mut Self, &T)) {
        self.number(items.len());
        items.iter().for_each(|item| write(self, item));
    }
}

/// The bytes that are still to be read.
pub(super) struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    #[inline]
    pub(super) fn bytes(&mut self, count: usize) -> Result<&'a [u8]> {
        self.0.split_off(..count).ok_or_else(|| Error::invalid("it ends too soon"))
    }

    #[inline]
    pub(super) fn byte(&mut self) -> Result<u8> {
        Ok(self.bytes(1)?[0])
    }

    pub(super) fn number(&mut self) -> Result<usize> {
        let mut number = 0_u64;
        for shift in [0, 7, 14, 21, 28] {
            let byte = self.byte()?;
            number |= u64::from(byte & 0x7f) << shift;
            if let (0, Ok(number)) = (byte & 0x80, u32::try_from(number)) {
                return Ok(number as usize);
            }
        }
        Err(Error::invalid("a number has over 32 bits"))
    }

    pub(super) fn optional(&mut self) -> Result<Option<usize>> {
        Ok(self.number()?.checked_sub(1))
    }

    pub(super) fn float(&mut self) -> Result<f32> {
        self.floats().map(|[float]| float)
    }

    pub(super) fn floats<const N: usize>(&mut self) -> Result<[f32; N]> {
        let words = self.bytes(4 * N)?.as_chunks().0;
        Ok(std::array::from_fn(|k| f32::from_le_bytes(words[k])))
    }

    pub(super) fn text(&mut self) -> Result<&'a str> {
        let length = self.number()?;
        str::from_utf8(self.bytes(length)?).map_err(|_| Error::invalid("a text is not UTF-8"))
    }

    /// It grows only as items are read, so a false count reserves nothing.
    pub(super) fn list<T>(&mut self, mut read: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        (0..self.number()?).map(|_| read(self)).collect()
    }
}
