//! State that leaves the process and comes back.
//!
//! Each node [describes](crate::node::Behavior::describe) its words once, by name and [`Shape`]. From that come:
//!
//! | File | Does |
//! | --- | --- |
//! | `map.rs` | gathers the descriptions into a [`StateMap`] of the whole character |
//! | `check.rs` | says whether words from outside are safe to run |

mod check;
mod map;
mod shape;

pub(crate) use map::Description;
pub use map::StateMap;
pub(crate) use shape::{Keys, Shape, record};
