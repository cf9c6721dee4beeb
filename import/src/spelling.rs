//! Seeing through the ways that tools spell joints' names.

use std::collections::BTreeMap;
use throng_core::asset::Skeleton;

/// What rigging tools put before every joint's name.
const PREFIXES: [&str; 16] = [
    "armature",
    "b",
    "base",
    "bind",
    "bip",
    "biped",
    "bn",
    "cc",
    "character",
    "def",
    "j",
    "jnt",
    "mixamorig",
    "rig",
    "skeleton",
    "valve",
];

/// A name's words and numbers in lower case, less its namespace and prefixes: `mixamorig:LeftUpLeg` is left, up, leg.
pub(crate) fn words(name: &str) -> Vec<String> {
    let characters: Vec<char> = name.rsplit([':', '|']).next().unwrap_or(name).chars().collect();
    let mut words: Vec<String> = Vec::new();
    for (at, &this) in characters.iter().enumerate().filter(|(_, this)| this.is_alphanumeric()) {
        let (before, after) = (at.checked_sub(1).map_or(' ', |at| characters[at]), characters.get(at + 1));
        let capital = this.is_uppercase() && (before.is_lowercase() || after.is_some_and(|after| after.is_lowercase()));
        let starts_word = !before.is_alphanumeric() || before.is_numeric() != this.is_numeric() || capital;
        match words.last_mut() {
            Some(word) if !starts_word => word.extend(this.to_lowercase()),
            _ => words.push(this.to_lowercase().collect()),
        }
    }
    let first = words.iter().position(|word| !PREFIXES.contains(&word.as_str()) && !is_number(word));
    words.split_off(first.unwrap_or(0))
}

pub(crate) fn is_number(word: &str) -> bool {
    word.starts_with(char::is_numeric)
}

/// For each joint of `target`, the joint of `source` with the same name, or else with the same [`words`].
pub(crate) fn namesakes(source: &Skeleton, target: &Skeleton) -> Vec<Option<usize>> {
    let (mut found, mut taken) = (vec![None; target.joints().len()], vec![false; source.joints().len()]);
    for key in [str::to_owned, |name: &str| words(name).concat()] {
        let free = source.joints().iter().enumerate().rev().filter(|&(index, _)| !taken[index]);
        let mut free: BTreeMap<String, usize> = free.map(|(index, joint)| (key(&joint.name), index)).collect();
        free.remove("");
        for (joint, found) in target.joints().iter().zip(&mut found).filter(|(_, found)| found.is_none()) {
            *found = free.remove(&key(&joint.name)).inspect(|&index| taken[index] = true);
        }
    }
    found
}
