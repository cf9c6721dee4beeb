//! One component's codes over time, stored as their differences in as few bits as each eight of them need.
//!
//! Smooth motion has small second differences and noisy motion small first ones, so each series takes the order that
//! suits it. Reading one takes no table and hardly a branch, which keeps loading quick.

use super::wire::{Reader, Writer};
use crate::{Error, Result};

/// The differences that share a width. Eight of any width fill whole bytes.
const GROUP: usize = 8;
/// Differences are taken up to this many times over.
const MAX_ORDER: u8 = 3;

/// Folds the sign into the lowest bit, so that small numbers of either sign are small.
fn zigzag(number: i32) -> u32 {
    (number << 1 ^ number >> 31) as u32
}

fn unzigzag(number: u32) -> i32 {
    (number >> 1) as i32 ^ -((number & 1) as i32)
}

fn width(group: &[i32]) -> usize {
    (u32::BITS - group.iter().fold(0, |bits, &number| bits | zigzag(number)).leading_zeros()) as usize
}

pub(super) fn write(out: &mut Writer, codes: &[i32]) {
    let differences = |order: u8| {
        let mut series = codes.to_vec();
        for first in 1..=usize::from(order) {
            (first..series.len()).rev().for_each(|at| series[at] = series[at].wrapping_sub(series[at - 1]));
        }
        (order, series)
    };
    let bytes = |(_, series): &(u8, Vec<i32>)| series[1..].chunks(GROUP).map(width).sum::<usize>();
    let (order, series) = (1..=MAX_ORDER).map(differences).min_by_key(bytes).unwrap_or_default();
    out.0.push(order);
    out.number(zigzag(series[0]) as usize);
    for group in series[1..].chunks(GROUP) {
        let (width, mut bytes) = (width(group), [0; 5 * GROUP]);
        for (index, &number) in group.iter().enumerate() {
            let bits = u64::from(zigzag(number)) << (index * width % 8);
            bytes[index * width / 8..].iter_mut().zip(bits.to_le_bytes()).for_each(|(byte, part)| *byte |= part);
        }
        out.0.push(width as u8);
        out.0.extend(&bytes[..(group.len() * width).div_ceil(8)]);
    }
}

/// Reads as many codes as `codes` holds, which is at least one.
pub(super) fn read(input: &mut Reader, codes: &mut [i32]) -> Result<()> {
    let order = input.byte()?;
    if !(1..=MAX_ORDER).contains(&order) {
        return Err(Error::invalid(format!("keys have differences of order {order}")));
    }
    codes[0] = unzigzag(input.number()? as u32);
    for group in codes[1..].chunks_mut(GROUP) {
        let (width, ahead, mut padded) = (usize::from(input.byte()?), input.0, [0; 5 * GROUP]);
        if width > 32 {
            return Err(Error::invalid(format!("keys are {width} bits wide")));
        }
        let stored = input.bytes((group.len() * width).div_ceil(8))?;
        // Whole words are loaded, which reach past the group.
        let bytes = ahead.first_chunk().unwrap_or_else(|| {
            padded[..stored.len()].copy_from_slice(stored);
            &padded
        });
        for (index, code) in group.iter_mut().enumerate() {
            let word = u64::from_le_bytes(*bytes[index * width / 8..].first_chunk().unwrap_or(&[0; 8]));
            *code = unzigzag((word >> (index * width % 8) & ((1 << width) - 1)) as u32);
        }
    }
    for first in (0..usize::from(order).min(codes.len())).rev() {
        let mut sum = 0_i32;
        for code in &mut codes[first..] {
            sum = sum.wrapping_add(*code);
            *code = sum;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(codes: &[i32]) -> Vec<u8> {
        let mut out = Writer::default();
        write(&mut out, codes);
        out.0
    }

    #[test]
    fn any_codes_read_back() {
        let noise = |index: i32, bits: u32| index.wrapping_mul(0x2c1b_3c6d).rotate_left(index as u32) >> (32 - bits);
        for (count, bits) in (1..20).flat_map(|count| (1..=32).map(move |bits| (count, bits))) {
            for curve in [0, 1, 40] {
                let codes: Vec<i32> =
                    (0..count).map(|at| noise(at + 1, bits).wrapping_add(curve * at.pow(3))).collect();
                let bytes = written(&codes);
                let (mut input, mut found) = (Reader(&bytes), vec![0; codes.len()]);
                read(&mut input, &mut found).unwrap();
                assert_eq!(found, codes);
                assert!(input.0.is_empty());
            }
        }
    }

    #[test]
    fn the_bytes_are_as_documented() {
        // First differences; -3 folds to 5; then 1, -1 and 0 fold to 2, 1 and 0, at two bits each.
        assert_eq!(written(&[-3, -2, -3, -3]), [1, 5, 2, 0b00_01_10]);
    }
}
