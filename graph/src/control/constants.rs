//! Settings that are constants within a range.

use crate::prelude::*;
use std::ops::RangeInclusive;

/// The size of the largest setting that has no limit of its own. Its square is far from overflowing.
const LARGEST: f32 = 1e6;

fn checked(cx: &mut Resolver, key: &str, input: &Input, range: &RangeInclusive<f32>) -> Result<f32> {
    let [value, ..] = cx.constant(key, input, Type::Float)?;
    if !range.contains(&value) {
        return cx.fail(key, format!("`{key}` must be from {} to {}", range.start(), range.end()));
    }
    Ok(value)
}

/// The number at `key`, if there is one.
pub(super) fn bounded(
    cx: &mut Resolver,
    key: &str,
    input: &Option<Input>,
    range: RangeInclusive<f32>,
) -> Result<Option<f32>> {
    input.as_ref().map(|input| checked(cx, key, input, &range)).transpose()
}

/// A number for each of so many things, given as one for all or as a list.
pub(super) fn one_or_each(
    cx: &mut Resolver,
    key: &str,
    input: &Input,
    (count, thing): (usize, &str),
    range: RangeInclusive<f32>,
) -> Result<Vec<f32>> {
    match input {
        Input::List(items) if items.len() == count => items.iter().map(|item| checked(cx, key, item, &range)).collect(),
        Input::List(items) => {
            cx.fail(key, format!("`{key}` lists {}, but needs {count}: one for each {thing}", items.len()))
        }
        _ => Ok(vec![checked(cx, key, input, &range)?; count]),
    }
}

/// A length or a time, if there is one.
pub(super) fn size(cx: &mut Resolver, key: &str, input: &Option<Input>) -> Result<Option<f32>> {
    bounded(cx, key, input, 0.0..=LARGEST)
}

/// A number of either sign, if there is one.
pub(super) fn signed(cx: &mut Resolver, key: &str, input: &Option<Input>) -> Result<Option<f32>> {
    bounded(cx, key, input, -LARGEST..=LARGEST)
}

/// The vector at `key`, if there is one.
pub(super) fn vector(cx: &mut Resolver, key: &str, input: &Option<Input>) -> Result<Option<[f32; 3]>> {
    let Some(input) = input else { return Ok(None) };
    let [x, y, z, _] = cx.constant(key, input, Type::Vec3)?;
    if [x, y, z].iter().any(|part| part.abs() > LARGEST) {
        return cx.fail(key, format!("each part of `{key}` must be from -{LARGEST} to {LARGEST}"));
    }
    Ok(Some([x, y, z]))
}

/// A vector that is long enough to be normalised, if there is one. That is left to the caller, in its own precision.
pub(super) fn axis(cx: &mut Resolver, key: &str, input: &Option<Input>) -> Result<Option<[f32; 3]>> {
    match vector(cx, key, input)? {
        Some(axis) if axis.iter().all(|part| part.abs() < LARGEST.recip()) => {
            cx.fail(key, format!("`{key}` has no length"))
        }
        axis => Ok(axis),
    }
}

/// The least and the most degrees, given as a pair or as the most either way, if they are given.
pub(super) fn angle_range(
    cx: &mut Resolver,
    key: &str,
    input: &Option<Input>,
    widest: f32,
) -> Result<Option<[f32; 2]>> {
    match input {
        Some(list @ Input::List(_)) => {
            one_or_each(cx, key, list, (2, "end of the range"), -widest..=widest).map(|ends| Some([ends[0], ends[1]]))
        }
        _ => Ok(bounded(cx, key, input, 0.0..=widest)?.map(|most| [-most, most])),
    }
}
