//! Bounds that several parts of the engine rely on.

/// The size of the largest number that a control or a pose is given, so that squares stay finite.
pub const FAR: f32 = 1e8;

/// After so many seconds without an evaluation, what is remembered of a character says nothing about the present.
pub const STALE_SECONDS: f32 = 0.5;
