//! Expressions that are mostly well typed, from the functions that the manual lists.

use super::{number, text};
use crate::Dice;
use std::sync::LazyLock;

/// Each function's name and the names of its arguments, from the first column of the manual's tables.
pub static FUNCTIONS: LazyLock<Vec<(&str, Vec<&str>)>> = LazyLock::new(|| {
    let rows = include_str!("../../../docs/expressions.md").lines();
    let spans = rows.filter_map(|row| row.strip_prefix("| ")?.split(" | ").next()).flat_map(|cell| cell.split('`'));
    let signature = |span: &'static str| {
        let (name, arguments) = span.split_once('(')?;
        let arguments =
            arguments.rsplit_once(')')?.0.split_inclusive("…]").flat_map(|part| match part.split_once(", [") {
                Some((first, rest)) if rest.ends_with("…]") => vec![first, "[bounds]"],
                _ => part.split(", ").collect(),
            });
        Some((name, arguments.filter(|argument| !argument.is_empty()).collect()))
    };
    spans.filter_map(signature).collect()
});

const OPERATORS: [&str; 13] = ["+", "-", "*", "/", "%", "*", "<", "<=", ">", "==", "!=", "and", "or"];

/// An expression for an argument of this name, which reads the parameters of `everything.toml`.
pub fn make(argument: &str, depth: usize, dice: &mut Dice) -> String {
    let Some(depth) = depth.checked_sub(dice.below(2)) else { return leaf(argument, dice) };
    match argument {
        "x" | "a" | "b" | "seconds" | "rate" if depth > 0 || dice.one_in(2) => match dice.below(3) {
            0 => format!("({} {} {})", make("x", depth / 2, dice), dice.pick(&OPERATORS), make("x", depth / 2, dice)),
            _ => call(dice.below(FUNCTIONS.len()), None, depth.saturating_sub(1), dice),
        },
        _ => leaf(argument, dice),
    }
}

/// A call of one of the [`FUNCTIONS`], perhaps with a given first argument.
pub fn call(function: usize, mut first: Option<&str>, depth: usize, dice: &mut Dice) -> String {
    let ((name, arguments), any) = (&FUNCTIONS[function], dice.pick(&["x", "x", "x", "v", "q"]));
    let argument = |&own: &&str| match (first.take(), own) {
        (Some(given), _) => given.into(),
        (_, "x" | "a" | "b" | "yes" | "no") => make(any, depth, dice),
        _ => make(own, depth, dice),
    };
    let mut arguments: Vec<String> = arguments.iter().map(argument).collect();
    arguments.extend(dice.one_in(16).then(|| leaf("x", dice)));
    format!("{name}({}){}", arguments.join(", "), if dice.one_in(8) { dice.pick(&[".x", ".w", ".hit"]) } else { "" })
}

fn leaf(argument: &str, dice: &mut Dice) -> String {
    let list =
        |item, count, dice: &mut Dice| format!("[{}]", Vec::from_iter((0..count).map(|_| leaf(item, dice))).join(", "));
    let names: &[&str] = match argument {
        "v" | "axis" | "direction" | "point" if dice.one_in(3) => return list("x", 3, dice),
        "v" | "axis" | "direction" | "point" => &["v", "position"],
        "q" if dice.one_in(3) => return list("x", 4, dice),
        "q" => &["q", "rotation"],
        "[bounds]" => return list(dice.pick(&["x", "v", "number", "number"]), 1 + dice.below(4), dice),
        "when" | "while" | "condition" => &["on", "hit", "true", "x > y"],
        "node" | "slot" => &["upper", "leap", "top"],
        "child" => &["0", "1", "leap"],
        "name" => &["blink"],
        "control" | "turret" => &["gun"],
        "joint" => &["root", "knee", "foot"],
        "space" => &["world", "parent", "actor", "hip"],
        "number" => return number(dice),
        _ if dice.one_in(2) => return number(dice),
        _ => &["x", "y", "x", "y", "stance", "dt", "time"],
    };
    dice.pick(names).into()
}

/// Puts another expression in place of a word, or a call around it.
pub fn mutate(input: &[u8], dice: &mut Dice) -> Vec<u8> {
    let mut text = String::from_utf8_lossy(input).into_owned();
    let mut words = text::words(&text);
    words.retain(|word| !text[word.end..].starts_with('('));
    let word = if words.is_empty() { 0..text.len() } else { dice.pick(&words) };
    let new = match dice.below(4) {
        0 => number(dice),
        1 => make("x", 1, dice),
        2 => format!("({} {} {})", &text[word.clone()], dice.pick(&OPERATORS), make("x", 0, dice)),
        _ => call(dice.below(FUNCTIONS.len()), Some(&text[word.clone()]), 0, dice),
    };
    text.replace_range(word, &new);
    text.into()
}
