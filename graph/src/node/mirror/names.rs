//! Pairing joints or curves by their names.

use std::collections::BTreeMap;

/// Only names of up to so many bytes are paired by convention, since each letter may give another spelling.
const LONGEST: usize = 256;
/// How rigs say left and right. An abbreviation counts only at the start of a word.
const SIDES: [(&str, &str); 7] =
    [("Left", "Right"), ("left", "right"), ("LEFT", "RIGHT"), ("Lf", "Rt"), ("lf", "rt"), ("L", "R"), ("l", "r")];

/// Names, each with a partner once it has one.
pub(super) struct Pairing<'a> {
    pub names: Vec<&'a str>,
    pub partners: Vec<Option<usize>>,
    /// The places of each name, in order.
    places: BTreeMap<&'a str, Vec<usize>>,
}

impl<'a> Pairing<'a> {
    pub(super) fn new(names: Vec<&'a str>) -> Self {
        let mut places = BTreeMap::<_, Vec<_>>::new();
        names.iter().enumerate().for_each(|(index, &name)| places.entry(name).or_default().push(index));
        Self { partners: vec![None; names.len()], names, places }
    }

    /// Of all the names.
    pub(super) fn bytes(&self) -> usize {
        self.names.iter().map(|name| name.len()).sum()
    }

    /// Pairs each free name that `left` matches with the one that `right` then spells. A `*` stands for any text.
    /// Returns whether any two names fit, free or not.
    pub(super) fn by_pattern(&mut self, left: &str, right: &str) -> bool {
        let mut fits = false;
        for index in 0..self.names.len() {
            let name = self.names[index];
            let wild = match left.split_once('*') {
                Some((before, after)) => name.strip_prefix(before).and_then(|rest| rest.strip_suffix(after)),
                None => (name == left).then_some(""),
            };
            let Some(partner) = wild.map(|wild| right.replacen('*', wild, 1)) else { continue };
            fits |= self.places.contains_key(&*partner);
            self.join(index, &partner);
        }
        fits
    }

    /// Pairs the free names that differ only in the side that they name.
    pub(super) fn by_convention(&mut self) {
        for index in 0..self.names.len() {
            if self.names[index].len() <= LONGEST {
                right_spellings(self.names[index]).iter().for_each(|partner| self.join(index, partner));
            }
        }
    }

    /// Where names repeat, they are paired in order.
    fn join(&mut self, index: usize, partner: &str) {
        let is_free = |index: usize| self.partners[index].is_none();
        let found = self.places.get(partner).filter(|_| is_free(index));
        let found = found.and_then(|places| places.iter().copied().find(|&other| is_free(other)));
        if let Some(other) = found {
            (self.partners[index], self.partners[other]) = (Some(other), Some(index));
        }
    }

    /// Each pair once.
    pub(super) fn pairs(&self) -> impl Iterator<Item = [usize; 2]> {
        self.partners.iter().enumerate().filter_map(|(own, other)| Some([own, other.filter(|&other| own <= other)?]))
    }
}

/// What a name would be on the right, if it is one on the left: with every word for the side changed, or one mention.
fn right_spellings(name: &str) -> Vec<String> {
    let (mut every_word, mut spellings) = (name.to_owned(), Vec::new());
    // From the end, so that a longer word does not move those still to be changed.
    for (start, _) in name.char_indices().rev() {
        let (before, mut is_changed) = (&name[..start], false);
        for (left, right) in SIDES {
            let starts_word = left.len() > 2 || left.starts_with('L') || !before.ends_with(char::is_alphabetic);
            let Some(after) = name[start..].strip_prefix(left).filter(|_| starts_word) else { continue };
            spellings.push(format!("{before}{right}{after}"));
            if !is_changed && (left.len() > 2 || !after.starts_with(char::is_lowercase)) {
                every_word.replace_range(start..start + left.len(), right);
                is_changed = true;
            }
        }
    }
    [every_word].into_iter().chain(spellings).filter(|other| other != name).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn common_namings_are_paired() {
        let pairs = [
            ["DEF-thigh.L", "DEF-thigh.R"],
            ["lowerarm.l", "lowerarm.r"],
            ["spine.L.001", "spine.R.001"],
            ["calf_l", "calf_r"],
            ["mixamorig:LeftUpLeg", "mixamorig:RightUpLeg"],
            ["Bip01 L Clavicle", "Bip01 R Clavicle"],
            ["LHipJoint", "RHipJoint"],
            ["lShldr", "rShldr"],
            ["lfemur", "rfemur"],
            ["rig:lfoot", "rig:rfoot"],
            ["Lf_Leg", "Rt_Leg"],
            ["LowerLegL", "LowerLegR"],
            ["Leg_LR", "Leg_RR"],
            ["left_leg_L", "right_leg_R"],
            ["épaule_l", "épaule_r"],
        ];
        let mut pairing = Pairing::new([pairs.as_flattened(), &["ball", "balr", "LowerBack", "lone_l"]].concat());
        pairing.by_convention();
        assert_eq!(pairing.pairs().map(|pair| pair.map(|index| pairing.names[index])).collect::<Vec<_>>(), pairs);
    }
}
