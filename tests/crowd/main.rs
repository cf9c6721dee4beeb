//! The crowd as its host sees it: ids, parameters, outputs, threads, memory, and the errors of graphs.

#[path = "../common/mod.rs"]
mod common;
#[path = "../common/counting.rs"]
mod counting;

mod allocation;
mod characters;
mod errors;
mod events;
mod expressions;
mod formats;
mod memory;
mod outline;
mod outputs;
mod parameters;
mod profile;
mod schedulers;
mod soundness;
mod together;

use throng::{ErrorKind, Result};

#[track_caller]
fn assert_refused<T>(result: Result<T>, kind: ErrorKind, text: &str) {
    let error = result.err().expect("it was accepted");
    assert_eq!((error.kind(), error.to_string().as_str()), (kind, text));
}
