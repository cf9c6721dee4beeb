//! Changes to the words and lines of a text.

use crate::Dice;
use std::ops::Range;

/// Where its names and numbers are.
pub fn words(text: &str) -> Vec<Range<usize>> {
    let (mut words, mut start) = (Vec::new(), 0);
    let is_gap = |letter: char| !letter.is_alphanumeric() && !"_.-".contains(letter);
    for (end, gap) in text.match_indices(is_gap).chain([(text.len(), "")]) {
        words.extend((start < end).then_some(start..end));
        start = end + gap.len();
    }
    words
}

/// The distinct names in some texts.
pub fn names<'a>(texts: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let all = texts.into_iter().flat_map(|text| words(text).into_iter().map(|word| &text[word]));
    let names = all.filter(|word| word.len() < 32 && word.starts_with(char::is_alphabetic));
    names.collect::<std::collections::BTreeSet<_>>().into_iter().map(String::from).collect()
}

/// Replaces a number or a name, or drops or repeats a line.
pub fn mutate(input: &[u8], dice: &mut Dice) -> Vec<u8> {
    let mut text = String::from_utf8_lossy(input).into_owned();
    let words = words(&text);
    if words.is_empty() {
        return super::bytes(input, dice);
    }
    if dice.one_in(5) {
        let mut lines: Vec<_> = text.split_inclusive('\n').collect();
        let (at, line) = (dice.below(lines.len()), dice.pick(&lines));
        if dice.one_in(2) {
            lines.insert(at, line)
        } else {
            _ = lines.remove(at)
        }
        return lines.concat().into();
    }
    let word = dice.pick(&words);
    let new =
        if text[word.clone()].parse::<f64>().is_ok() { super::number(dice) } else { text[dice.pick(&words)].into() };
    text.replace_range(word, &new);
    text.into()
}
