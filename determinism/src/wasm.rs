//! The command for `wasm.mjs`, since this target has no arguments and no streams. One buffer takes bytes in and out.

#![allow(unsafe_code, reason = "exports need fixed names")]

use std::sync::Mutex;

static BUFFER: Mutex<Vec<u8>> = Mutex::new(Vec::new());

/// Makes the buffer so long, keeping what it holds, and returns its address.
#[unsafe(no_mangle)]
extern "C" fn buffer(length: usize) -> *mut u8 {
    let mut buffer = BUFFER.lock().unwrap();
    buffer.resize(length, 0);
    buffer.as_mut_ptr()
}

/// Runs the command on so many bytes of arguments, with the rest of the buffer as its input. Returns the length of
/// the output that the buffer then holds, or minus that of an error's text.
#[unsafe(no_mangle)]
extern "C" fn command(argument_bytes: usize) -> isize {
    let mut buffer = BUFFER.lock().unwrap();
    let (arguments, input) = buffer.split_at(argument_bytes);
    let result = super::run(&Vec::from_iter(String::from_utf8_lossy(arguments).split(' ')), input);
    let sign = if result.is_ok() { 1 } else { -1 };
    *buffer = result.unwrap_or_else(|error| error.to_string().into());
    sign * buffer.len() as isize
}
