//! Replication.

#[derive(Default)]
pub(super) struct Replication {
    /// How many of a server's changes this crowd has.
    pub applied: u64,
}

impl Replication {
    pub(super) fn position(&self) -> u64 {
        self.applied
    }
}
