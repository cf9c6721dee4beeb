//! Which joint of a humanoid is which.
//!
//! Names alone mislead: `LeftLeg` is a shin in one convention and a thigh in another, and a control may be called
//! `IK-foot`. So a limb counts only as a chain, found upwards from its hand or foot, and the trunk is what joins limbs.

use crate::spelling::{is_number, words};
use std::collections::BTreeMap;
use throng_core::asset::{Asset, Skeleton};

/// Sides are 0 for left and 1 for right. The last number counts joints away from the hips.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Root,
    Hips,
    Spine(usize),
    Neck(usize),
    Head,
    Clavicle(usize),
    /// Upper arm, forearm, hand.
    Arm(usize, usize),
    /// Thigh, shin, foot, toes.
    Leg(usize, usize),
    /// The middle number is the finger, from the thumb.
    Finger(usize, usize, usize),
}

pub type Roles = BTreeMap<Role, usize>;

/// What each joint of a limb may be called, the surest first.
type Limb = [&'static [&'static str]; 3];
const ARM: Limb = [
    &["upperarm", "uparm", "humerus", "shldrbend", "shldr", "arm", "shoulder"],
    &["forearm", "forearmbend", "lowerarm", "lowarm", "radius", "elbow"],
    &["wrist", "hand"],
];
const LEG: Limb = [
    &["thigh", "thighbend", "upperleg", "upleg", "femur", "hip", "leg"],
    &["shin", "calf", "lowerleg", "lowleg", "tibia", "knee", "leg"],
    &["ankle", "foot"],
];
const TOES: &[&str] = &["toe", "toes", "toebase", "ball", "foot"];
const FINGERS: [&[&str]; 5] = [&["thumb"], &["index"], &["middle", "mid"], &["ring"], &["pinky", "little"]];

struct Name {
    side: Option<usize>,
    /// Without the side and any numbers.
    words: Vec<String>,
}

impl Name {
    fn new(name: &str) -> Self {
        let mut words = words(name);
        // Some names run the side into the part, as `lfemur` does.
        if let [only] = &words[..]
            && let Some((side @ ("l" | "r"), part)) = only.split_at_checked(1)
            && ARM.iter().chain(&LEG).chain([&TOES]).any(|spellings| spellings.contains(&part))
        {
            words = vec![side.into(), part.into()];
        }
        let side =
            |word: &String| [["l", "left"], ["r", "right"]].iter().position(|side| side.contains(&word.as_str()));
        let found = words.iter().find_map(side);
        words.retain(|word| side(word).is_none() && !is_number(word) && !["joint", "jnt", "bone"].contains(&&**word));
        Self { side: found, words }
    }

    /// Whether its last words spell `part`.
    fn is(&self, part: &str) -> bool {
        let mut rest = part;
        self.words
            .iter()
            .rev()
            .map_while(|word| rest.strip_suffix(word.as_str()).inspect(|left| rest = left))
            .any(str::is_empty)
    }

    fn is_any(&self, parts: &[&str]) -> bool {
        parts.iter().any(|part| self.is(part))
    }
}

struct Search<'a> {
    skeleton: &'a Skeleton,
    names: Vec<Name>,
    /// Every joint, parents first, with those that deform a mesh before the rest.
    order: Vec<usize>,
}

/// Whatever roles can be told. A skeleton that is no humanoid has few or none.
pub fn find(asset: &Asset) -> Roles {
    let (skeleton, deforms, search) = (asset.skeleton(), super::deforming(asset), Search::new(asset));
    let mut roles = Roles::new();
    for side in 0..2 {
        if let Some(leg) = search.limb(side, LEG).or_else(|| search.numbered_limb(side, "leg")) {
            let toes = search.below(leg[2], |name| name.is_any(TOES) || name.is("leg")).next();
            roles.extend(leg.into_iter().chain(toes).enumerate().map(|(at, joint)| (Role::Leg(side, at), joint)));
        }
        if let Some(arm) = search.limb(side, ARM).or_else(|| search.numbered_limb(side, "arm")) {
            roles.extend(arm.into_iter().enumerate().map(|(at, joint)| (Role::Arm(side, at), joint)));
            let clavicle =
                skeleton.ancestors(arm[0]).take_while(|&joint| search.names[joint].side == Some(side)).last();
            roles.extend(clavicle.map(|joint| (Role::Clavicle(side), joint)));
            for (finger, spellings) in FINGERS.iter().enumerate() {
                let has = |name: &Name, words: &[&str]| name.words.iter().any(|word| words.contains(&word.as_str()));
                let joints = search.below(arm[2], |name| has(name, spellings) && !has(name, &["metacarpal", "palm"]));
                roles.extend(joints.take(3).enumerate().map(|(at, joint)| (Role::Finger(side, finger, at), joint)));
            }
        }
    }
    search.add_trunk(&mut roles);
    if let Some(&hips) = roles.get(&Role::Hips) {
        let is_root =
            |&joint: &usize| deforms[joint] && search.names[joint].is_any(&["root", "reference", "rootmotion"]);
        roles.extend(skeleton.ancestors(hips).find(is_root).map(|joint| (Role::Root, joint)));
    }
    roles
}

/// Makes `foot` and the two `usable` joints above it a leg, unless it is that leg's foot already.
pub fn set_leg(roles: &mut Roles, side: usize, skeleton: &Skeleton, foot: usize, usable: impl Fn(&usize) -> bool) {
    if roles.get(&Role::Leg(side, 2)) != Some(&foot) {
        roles.retain(|role, _| !matches!(*role, Role::Leg(other, _) if other == side));
        let upwards = std::iter::once(foot).chain(skeleton.ancestors(foot)).filter(usable);
        roles.extend([2, 1, 0].map(|at| Role::Leg(side, at)).into_iter().zip(upwards));
    }
}

/// Looks for the trunk again if it has none, now that `roles` has more limbs.
pub fn with_trunk(asset: &Asset, mut roles: Roles) -> Roles {
    if !roles.contains_key(&Role::Hips) {
        Search::new(asset).add_trunk(&mut roles);
    }
    roles
}

impl<'a> Search<'a> {
    fn new(asset: &'a Asset) -> Self {
        let (skeleton, deforms) = (asset.skeleton(), super::deforming(asset));
        let mut order = skeleton.depth_first().to_vec();
        order.sort_by_key(|&joint| !deforms[joint]);
        Self { skeleton, names: skeleton.joints().iter().map(|joint| Name::new(&joint.name)).collect(), order }
    }

    fn limb(&self, side: usize, [upper, middle, end]: Limb) -> Option<[usize; 3]> {
        let ends =
            self.order.iter().filter(|&&joint| self.names[joint].side == Some(side) && self.names[joint].is_any(end));
        ends.into_iter().find_map(|&end| {
            let middle = self.above(end, side, middle)?;
            Some([self.above(middle, side, upper)?, middle, end])
        })
    }

    /// A limb whose joints differ only by number, as `leg_L_1` to `leg_L_3` do.
    fn numbered_limb(&self, side: usize, word: &str) -> Option<[usize; 3]> {
        let fits = |name: &Name| name.side == Some(side) && name.words == [word];
        let upper = *self.order.iter().find(|&&joint| fits(&self.names[joint]))?;
        let middle = self.below(upper, fits).next()?;
        Some([upper, middle, self.below(middle, fits).next()?])
    }

    /// The ancestor with the surest of `spellings`. Of segments, such as `shin.L` and `shin.L.001`, the first.
    fn above(&self, joint: usize, side: usize, spellings: &[&str]) -> Option<usize> {
        let own_side = || self.skeleton.ancestors(joint).take(8).filter(|&joint| self.names[joint].side == Some(side));
        let nearest = spellings.iter().find_map(|part| own_side().find(|&joint| self.names[joint].is(part)))?;
        let segments =
            self.skeleton.ancestors(nearest).take_while(|&joint| self.names[joint].words == self.names[nearest].words);
        Some(segments.last().unwrap_or(nearest))
    }

    fn below(&self, top: usize, fits: impl Fn(&Name) -> bool) -> impl Iterator<Item = usize> {
        let fitting = self.order.iter().copied().filter(move |&joint| fits(&self.names[joint]));
        fitting.filter(move |&joint| self.skeleton.is_below(joint, top))
    }

    fn add_trunk(&self, roles: &mut Roles) {
        let limbs = |role: fn(usize, usize) -> Role| {
            Vec::from_iter((0..2).filter_map(|side| roles.get(&role(side, 0)).copied()))
        };
        let (arms, legs) = (limbs(Role::Arm), limbs(Role::Leg));
        let named = || self.order.iter().copied().find(|&joint| self.names[joint].is_any(&["hips", "pelvis"]));
        let joining = self.joining(&[&arms[..], &legs].concat()).filter(|_| !legs.is_empty());
        let Some(hips) = joining.or_else(named) else { return };
        roles.insert(Role::Hips, hips);

        let head = self.below(hips, |name| name.is("head")).next();
        let neck_start = self.below(hips, |name| name.is("neck")).next();
        let top = head.or_else(|| self.below(hips, |name| name.is("neck")).last());
        let mut trunk = Vec::from_iter(top.or_else(|| self.joining(&arms)).filter(|&top| top != hips));
        if let Some(&top) = trunk.first() {
            trunk.extend(self.skeleton.ancestors(top).take_while(|&joint| joint != hips));
        }
        trunk.reverse();
        if top.is_some() {
            roles.extend(trunk.pop().map(|joint| (Role::Head, joint)));
        }
        let chest = self.joining(&arms).and_then(|chest| trunk.iter().position(|&joint| joint == chest));
        let spine = trunk.iter().position(|&joint| Some(joint) == neck_start).or(chest.map(|chest| chest + 1));
        let (spine, neck) = trunk.split_at(spine.unwrap_or(trunk.len()));
        roles.extend(spine.iter().enumerate().map(|(at, &joint)| (Role::Spine(at), joint)));
        roles.extend(neck.iter().enumerate().map(|(at, &joint)| (Role::Neck(at), joint)));
    }

    /// The lowest joint above all of `joints` that belongs to neither side.
    fn joining(&self, joints: &[usize]) -> Option<usize> {
        let is_above_all = |top| joints.iter().all(|&joint| self.skeleton.is_below(joint, top));
        self.skeleton.ancestors(*joints.first()?).find(|&top| self.names[top].side.is_none() && is_above_all(top))
    }
}
