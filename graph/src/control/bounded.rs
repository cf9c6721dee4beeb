//! Settings that are constants within a range.

use crate::node::prelude::*;
use std::ops::RangeInclusive;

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
