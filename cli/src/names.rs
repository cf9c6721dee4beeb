//! Reading the names that artists give joints and clips.

/// In lower case: `LHipJoint_02` has `l`, `hip` and `joint`.
pub fn words(name: &str) -> Vec<String> {
    let (letters, mut spaced): (Vec<char>, _) = (name.chars().collect(), String::new());
    let is_lower = |index: usize| letters.get(index).is_some_and(|letter| letter.is_lowercase());
    for (index, letter) in letters.iter().enumerate() {
        if letter.is_uppercase() && (is_lower(index.wrapping_sub(1)) || is_lower(index + 1)) {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphabetic() { letter.to_ascii_lowercase() } else { ' ' });
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}
