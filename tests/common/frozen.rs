//! The files of `tests/formats/version-1`, and comparing with them. Its README says what they are for.

use serde_json::Value;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// How far a number may be from the frozen one, or by what share of that if it is over 1. So a joint may move by half a
/// millimetre: enough for another order of operations or the compression of a pack, but not for another default.
const TOLERANCE: f64 = 5e-4;

pub fn folder() -> PathBuf {
    let mut folders = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().map(|own| own.join("tests/formats/version-1"));
    folders.find(|folder| folder.is_dir()).expect("the tests run in a checkout")
}

pub fn read(name: &str) -> String {
    std::fs::read_to_string(folder().join(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
}

/// Every line of a frozen listing must be among `today`'s, which are printed for whoever freezes the next version.
#[track_caller]
pub fn assert_still_listed(name: &str, today: &BTreeSet<String>) {
    today.iter().for_each(|line| println!("{name}: {line}"));
    let frozen = read(name);
    let broken: Vec<&str> = frozen.lines().filter(|&line| !today.contains(line)).collect();
    assert!(!frozen.is_empty() && broken.is_empty(), "these lines of {name} no longer hold: {broken:#?}");
}

/// All that is `frozen` must be in what was `found`, whose tables may have more keys. `at` names the place.
#[track_caller]
pub fn assert_holds(frozen: &Value, found: &Value, at: &str) {
    match (frozen, found) {
        (Value::Object(frozen), Value::Object(_)) => {
            frozen.iter().for_each(|(key, own)| assert_holds(own, &found[key], &format!("{at}.{key}")));
        }
        (Value::Array(frozen), Value::Array(found)) if frozen.len() == found.len() => {
            for (index, (frozen, found)) in frozen.iter().zip(found).enumerate() {
                assert_holds(frozen, found, &format!("{at}[{index}]"));
            }
        }
        _ => {
            let is_near = |(frozen, found): (f64, f64)| (frozen - found).abs() <= TOLERANCE * frozen.abs().max(1.0);
            let holds = frozen == found || frozen.as_f64().zip(found.as_f64()).is_some_and(is_near);
            assert!(holds, "{at} was {frozen}, but is {found}");
        }
    }
}
