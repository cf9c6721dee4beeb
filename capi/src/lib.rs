//! throng as a C library. It only wraps the `throng` crate.
//!
//! `include/throng.h` is generated from these files, in the order of the modules below, so the comments on public
//! items are written for C. The rules that callers must keep head that file; safety comments call them "the contract".
//! The blank lines between the modules, here and in `graph` and `crowd`, keep rustfmt from sorting them.

#![allow(unsafe_code, reason = "C hands over raw pointers")]

mod pointers;

mod status;

mod math;

mod asset;

mod graph;

mod ground;

mod scheduler;

mod allocator;

mod crowd;

mod bytes;

mod lent;
mod text;
mod value;

/// The release that this header is of, as major * 1000000 + minor * 1000 + patch.
pub const THRONG_VERSION: u32 = 1000;

/// The release of the library, in the form of THRONG_VERSION.
#[unsafe(no_mangle)]
pub extern "C" fn throng_version() -> u32 {
    THRONG_VERSION
}

const _: () = {
    const fn number(text: &str) -> u32 {
        let Ok(number) = u32::from_str_radix(text, 10) else { panic!("a version is made of numbers") };
        number
    }
    let major_minor = number(env!("CARGO_PKG_VERSION_MAJOR")) * 1000 + number(env!("CARGO_PKG_VERSION_MINOR"));
    assert!(THRONG_VERSION == major_minor * 1000 + number(env!("CARGO_PKG_VERSION_PATCH")), "update THRONG_VERSION");
};
