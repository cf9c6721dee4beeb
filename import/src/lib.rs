//! Internal to [throng](https://docs.rs/throng): readers of rigs and clips.

#![forbid(unsafe_code)]
