//! How much may be made from an asset's keys.
//!
//! A few lines of a graph can ask for a clip thousands of times over. Each stage that copies or resamples clips counts
//! what it makes against an allowance, which grows with the keys so that a large library is never refused for its size.

use crate::{Error, Result};

const LEAST_BYTES: usize = 512 << 20;
const TIMES: usize = 8;

/// The bytes that one stage has made, and those of the keys that it started from.
#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    /// What is made, for the error.
    subject: &'static str,
    key_bytes: usize,
    spent: usize,
}

impl Allowance {
    /// For a stage that starts from so many bytes of keys.
    pub fn new(subject: &'static str, key_bytes: usize) -> Self {
        Self { subject, key_bytes, spent: 0 }
    }

    /// Counts more keys among those that it starts from.
    pub fn earn(&mut self, key_bytes: usize) {
        self.key_bytes = self.key_bytes.saturating_add(key_bytes);
    }

    /// Counts bytes as made, and fails once they are too many.
    pub fn spend(&mut self, bytes: usize) -> Result<()> {
        self.spent = self.spent.saturating_add(bytes);
        if self.spent > LEAST_BYTES.max(self.key_bytes.saturating_mul(TIMES)) {
            let (subject, least) = (self.subject, LEAST_BYTES >> 20);
            return Err(Error::limit(format!(
                "{subject} would take over {least} MiB, and over {TIMES} times as much as the keys that they come from"
            )));
        }
        Ok(())
    }
}
