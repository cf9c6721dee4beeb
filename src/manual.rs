//! The pages of the manual that have Rust in them, as doctests. `tests/manual` checks that none is missing.

#[doc = include_str!("../README.md")]
struct Readme;

#[doc = include_str!("../docs/assets.md")]
struct Assets;

#[doc = include_str!("../docs/crowds.md")]
struct Crowds;

#[doc = include_str!("../docs/embedding.md")]
struct Embedding;

#[doc = include_str!("../docs/level-of-detail.md")]
struct LevelOfDetail;

#[doc = include_str!("../docs/limits.md")]
struct Limits;

#[doc = include_str!("../docs/packs.md")]
struct Packs;

#[doc = include_str!("../docs/sockets.md")]
struct Sockets;

#[doc = include_str!("../docs/state.md")]
struct State;

#[doc = include_str!("../docs/states.md")]
struct States;

#[doc = include_str!("../docs/time.md")]
struct Time;

#[doc = include_str!("../docs/tutorial.md")]
struct Tutorial;
