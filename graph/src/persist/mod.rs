//! State that leaves the process and comes back.
//!
//! Each node describes its words once, by name and `Shape`. From that come:
//!
//! | File | Does |
//! | --- | --- |
//! | `map.rs` | gathers the descriptions into a [`StateMap`] of the whole character |
//! | `check.rs` | says whether words from outside are safe to run |
//! | `save.rs` | spells a character as JSON |
//! | `load.rs` | reads that back, on this graph or another |

mod check;
mod load;
mod map;
mod save;
mod shape;

pub use load::Loaded;
pub(crate) use map::Description;
pub use map::StateMap;
pub(crate) use shape::{Keys, Shape, record, unique};

/// Adds a name to a path within a save, and returns the length that it had.
fn descend(path: &mut String, name: &str) -> usize {
    let outer = path.len();
    path.extend([if outer == 0 { "" } else { "." }, name]);
    outer
}
