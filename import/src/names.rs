//! Giving everything a name of its own.

use std::collections::{BTreeMap, BTreeSet};

/// The first to bear a name keeps it. Later ones get `_2`, `_3` and so on, skipping names that are taken.
pub(crate) fn unique(mut names: Vec<String>) -> Vec<String> {
    let mut taken: BTreeSet<String> = names.iter().cloned().collect();
    let mut bearers = BTreeMap::<String, usize>::new();
    for name in &mut names {
        let count = bearers.entry(name.clone()).or_default();
        *count += 1;
        if *count > 1 {
            while !taken.insert(format!("{name}_{count}")) {
                *count += 1;
            }
            *name = format!("{name}_{count}");
        }
    }
    names
}

/// `name`, or one like `node_7` where it is empty.
pub(crate) fn or_numbered(name: Option<&str>, kind: &str, index: usize) -> String {
    name.filter(|name| !name.is_empty()).map_or_else(|| format!("{kind}_{index}"), str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeat_never_takes_a_name_that_the_file_uses() {
        assert_eq!(unique(["a", "a", "a_2", "a"].map(String::from).into()), ["a", "a_3", "a_2", "a_4"]);
    }
}
