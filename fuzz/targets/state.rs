//! The `state` harness, for libFuzzer.

#![no_main]

throng_fuzz::for_libfuzzer!(state);
