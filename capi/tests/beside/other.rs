//! Another Rust static library, with its own copy of the standard library, the allocator and unwinding.

/// The sum of the numbers below `count`, by way of the heap and a panic.
#[unsafe(no_mangle)]
pub extern "C" fn other_sum(count: u32) -> u32 {
    let thrown = std::panic::catch_unwind(|| std::panic::resume_unwind(Box::new((0..count).collect::<Vec<u32>>())));
    thrown.unwrap_err().downcast::<Vec<u32>>().map_or(0, |numbers| numbers.iter().sum())
}
