//! Lossy packings of single elements, undone in place.

use glam::DVec3;
use std::array::from_fn;
use std::f64::consts::FRAC_1_SQRT_2;
use throng_core::MinMax;

/// A point of an unfolded octahedron, the number that stands for 1, and a component that is kept. Each has 1 or 2 bytes.
pub fn octahedral(bytes: &mut [u8]) {
    let size = bytes.len() / 4;
    let [x, y, one] = from_fn(|at| match size {
        1 => f64::from(bytes[at] as i8),
        _ => f64::from(i16::from_le_bytes([bytes[2 * at], bytes[2 * at + 1]])),
    });
    let z = one - x.abs() - y.abs();
    let [x, y] = [x, y].map(|side| side - z.smaller(0.0).copysign(side));
    let unit = DVec3::new(x, y, z).normalize_or_zero() * if size == 1 { 127.0 } else { 32767.0 };
    for (part, component) in bytes.chunks_exact_mut(size).zip(unit.to_array()) {
        part.copy_from_slice(&(component.round() as i16).to_le_bytes()[..size]);
    }
}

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

#[test]
fn an_octahedron_unfolds_to_unit_vectors() {
    for (packed, unit) in [([0, 0, 127, 9], [0, 0, 127, 9]), ([127, -127, 127, 0], [0, 0, -127, 0_i8])] {
        let mut bytes = packed.map(|part: i8| part as u8);
        octahedral(&mut bytes);
        assert_eq!(bytes.map(|byte| byte as i8), unit);
    }
    // Folded from -3, 0, -4 of a sum of 7, whose length is 5.
    let mut bytes = [-7, 4, 7, 5].map(i16::to_le_bytes);
    octahedral(bytes.as_flattened_mut());
    assert_eq!(bytes.map(i16::from_le_bytes), [-19660, 0, -26214, 5]);
}
