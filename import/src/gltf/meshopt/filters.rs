//! Lossy packings of single elements, undone in place.

use std::array::from_fn;
use std::f64::consts::FRAC_1_SQRT_2;
use throng_core::MinMax;

/// Three components, then their scale with the index of the omitted, largest one in its low two bits.
pub fn quaternion(bytes: &mut [u8; 8]) {
    let parts = bytes.as_chunks_mut::<2>().0;
    let last = i16::from_le_bytes(parts[3]);
    let [x, y, z] = from_fn(|at| f64::from(i16::from_le_bytes(parts[at])) / f64::from(last | 3) * FRAC_1_SQRT_2);
    let largest = (1.0 - x * x - y * y - z * z).larger(0.0).sqrt();
    for (at, component) in [largest, x, y, z].into_iter().enumerate() {
        parts[(at + (last & 3) as usize) % 4] = ((component * 32767.0).round() as i16).to_le_bytes();
    }
}

/// A signed 24-bit mantissa under a signed 8-bit exponent.
pub fn exponential(bytes: &mut [u8; 4]) {
    let word = i32::from_le_bytes(*bytes);
    let power_of_two = f64::from_bits((((word >> 24) + 1023) as u64) << 52);
    *bytes = ((f64::from((word << 8) >> 8) * power_of_two) as f32).to_le_bytes();
}
