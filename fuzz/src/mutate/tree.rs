//! Changes to the values of a TOML or JSON document.

use super::{number, text};
use crate::Dice;
use serde_json::Value;
use throng::unstable::Document;

/// Changes a document as a tree, and writes it as JSON. One that does not parse is changed as text.
pub fn mutate(input: &[u8], dice: &mut Dice) -> Vec<u8> {
    mutate_with(input, dice, change)
}

/// The same with another kind of change.
pub fn mutate_with(input: &[u8], dice: &mut Dice, change: fn(&mut Value, &mut Dice)) -> Vec<u8> {
    let parse = |text| serde_json::from_str(text).or_else(|_| Document::parse(text)?.deserialize()).ok();
    match str::from_utf8(input).ok().filter(|_| !dice.one_in(8)).and_then(parse) {
        Some(mut tree) => {
            change(&mut tree, dice);
            tree.to_string().into()
        }
        None => text::mutate(input, dice),
    }
}

/// Every value in a tree, each after its parent, with the key that it is under.
pub fn parts(tree: &Value) -> Vec<(&str, &Value)> {
    let (mut parts, mut waiting) = (Vec::new(), vec![("", tree)]);
    while let Some((key, value)) = waiting.pop() {
        parts.push((key, value));
        match value {
            Value::Array(items) => waiting.extend(items.iter().map(|item| (key, item))),
            Value::Object(table) => waiting.extend(table.iter().map(|(key, item)| (key.as_str(), item))),
            _ => {}
        }
    }
    parts
}

/// The value that [`parts`] lists at this index.
pub fn part_mut(tree: &mut Value, index: usize) -> &mut Value {
    let mut waiting = vec![tree];
    for _ in 0..index {
        match waiting.pop() {
            Some(Value::Array(items)) => waiting.extend(items),
            Some(Value::Object(table)) => waiting.extend(table.values_mut()),
            _ => {}
        }
    }
    waiting.pop().expect("the tree has so many parts")
}

/// Replaces a value with one of its kind, or adds or drops an item.
pub fn change(tree: &mut Value, dice: &mut Dice) {
    let parts = parts(tree);
    let index = dice.below(parts.len());
    let ((key, old), any_key) = (parts[index], dice.one_in(3));
    let is_alike = |other: &Value| std::mem::discriminant(other) == std::mem::discriminant(old);
    let alike: Vec<_> = parts.iter().filter(|part| is_alike(part.1) && (any_key || part.0 == key)).collect();
    let (other, mut new) = (dice.pick(&alike).1, old.clone());
    match (&mut new, other) {
        _ if dice.one_in(20) => new = dice.pick(&parts).1.clone(),
        (Value::Bool(flag), _) => *flag = !*flag,
        (Value::Number(_), _) if !dice.one_in(4) => new = number(dice).parse().unwrap_or_default(),
        (Value::String(own), _) if dice.one_in(4) => {
            *own = String::from_utf8_lossy(&text::mutate(own.as_bytes(), dice)).into();
        }
        (Value::Array(items), _) if !items.is_empty() && dice.one_in(3) => _ = items.remove(dice.below(items.len())),
        (Value::Array(items), Value::Array(others)) if !others.is_empty() && dice.one_in(2) => {
            items.insert(dice.below(items.len() + 1), others[dice.below(others.len())].clone());
        }
        (Value::Object(table), _) if !table.is_empty() && dice.one_in(3) => {
            table.shift_remove(&dice.pick(&table.keys().collect::<Vec<_>>()).clone());
        }
        (Value::Object(table), Value::Object(others)) if !others.is_empty() && dice.one_in(2) => {
            let (key, value) = dice.pick(&others.iter().collect::<Vec<_>>());
            table.insert(key.clone(), value.clone());
        }
        _ => new = other.clone(),
    }
    *part_mut(tree, index) = new;
}
