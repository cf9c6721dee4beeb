//! Random numbers with no generator to keep: each is a hash of who asks and how often they have.

/// A number in `0..1`. `seed` is the character's, `stream` tells its users apart, and `counter` their draws.
#[inline]
pub fn uniform(seed: u32, stream: u32, counter: u32) -> f32 {
    // SplitMix64, started from a hash of the seed and stream and stepped straight to `counter`.
    const STEP: u64 = 0x9e37_79b9_7f4a_7c15;
    let start = mix((u64::from(seed) << 32 | u64::from(stream)).wrapping_add(STEP));
    let bits = mix(start.wrapping_add(STEP.wrapping_mul(counter.into())));
    (bits >> 40) as f32 / (1 << 24) as f32
}

/// The stream of a user that has a name.
pub fn stream(name: &str) -> u32 {
    name.bytes().fold(0, |hash, byte| mix(hash ^ u64::from(byte))) as u32
}

#[inline]
fn mix(bits: u64) -> u64 {
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neighbouring_seeds_streams_and_counters_are_even_and_independent() {
        let draws: [fn(u32) -> f32; 3] = [|n| uniform(n, 0, 0), |n| uniform(0, n, 0), |n| uniform(0, 0, n)];
        for draw in draws {
            let mut cells = [[0.0_f64; 4]; 4];
            for pair in 0..16_000 {
                cells[(draw(2 * pair) * 4.0) as usize][(draw(2 * pair + 1) * 4.0) as usize] += 1.0;
            }
            let chi_square: f64 = cells.as_flattened().iter().map(|count| (count - 1000.0).powi(2) / 1000.0).sum();
            // The 99.9th percentile at 15 degrees of freedom.
            assert!(chi_square < 37.7, "{chi_square}");
        }
    }
}
