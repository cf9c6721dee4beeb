//! What a starter graph needs to know of a skeleton.

use crate::names::words;
use glam::DVec3;
use std::ops::RangeInclusive;
use throng::asset::{Asset, Clip, Skeleton};
use throng::import::{self, FootPlants};

/// A rig that spans more metres than this is likely in other units.
const LARGEST: f64 = 20.0;
/// A joint travels if a clip leaves it this share of the rig's size from where it began.
const TRAVEL: f64 = 0.1;
/// A joint that rests within this share of the rig's size of the origin is on the ground.
const NEAR_ORIGIN: f64 = 0.02;
/// One bone is often only a marker at a joint's tip, and a trail takes no more than these.
const TAIL_BONES: RangeInclusive<usize> = 2..=32;

pub struct Rig<'a> {
    asset: &'a Asset,
    hips: Option<usize>,
    /// The longest side of the box around the joints at rest, in metres.
    pub size: f64,
    /// Hip, knee and ankle. The first two are the left and right (hind) leg.
    pub legs: Vec<[&'a str; 3]>,
    /// The top of the upper body's branch.
    pub spine: Option<&'a str>,
    pub head: Option<Head<'a>>,
    /// The joint above the hips that rests on the ground, for the body to tilt about.
    pub root: Option<&'a str>,
    /// Its first joint and its last.
    pub tail: Option<[&'a str; 2]>,
    pub notes: Vec<String>,
}

pub struct Head<'a> {
    pub joint: &'a str,
    /// How many joints share the turn.
    pub chain: usize,
    /// The way that it faces in its own space, unless that is the model's +Z.
    pub forward: Option<DVec3>,
    /// A point ahead of it, in model space.
    pub ahead: DVec3,
}

impl<'a> Rig<'a> {
    pub fn of(asset: &'a Asset) -> Self {
        let (skeleton, anatomy) = (asset.skeleton(), throng::unstable::anatomy(asset));
        let name = |joint: usize| skeleton.joints()[joint].name.as_str();
        let rest = skeleton.rest_model();
        let corner = |pick: fn(DVec3, DVec3) -> DVec3| rest.iter().map(|at| at.translation).reduce(pick);
        let size = corner(DVec3::max).zip(corner(DVec3::min)).map_or(0.0, |(most, least)| (most - least).max_element());

        let facing = DVec3::from(anatomy.forward.map(f64::from));
        let head = anatomy.head.map(|head| Head {
            joint: name(head),
            chain: 1 + anatomy.neck.len().min(2),
            forward: rest[head].inverse().transform_vector3(facing).try_normalize().filter(|_| facing.z < 0.5),
            ahead: rest[head].translation + facing * size,
        });
        let mut notes = Vec::new();
        if size > LARGEST {
            notes.push(format!("the rig spans {size:.0} m; if it is not in metres, give `--unit`, such as 0.01"));
        }
        if anatomy.lies_down {
            notes.push("the rig does not rest upright; if the file has Z up, give `--up z`".into());
        }
        let legs = anatomy.legs.iter().filter(|_| !anatomy.lies_down).map(|leg| leg.map(name)).collect();
        let head = head.filter(|_| !anatomy.lies_down);
        let is_on_ground = |&joint: &usize| rest[joint].translation.length() < NEAR_ORIGIN * size;
        let root = anatomy.hips.and_then(|hips| skeleton.ancestors(hips).find(is_on_ground)).map(name);
        let (spine, tail) = (anatomy.spine.map(name), tail(skeleton).map(|ends| ends.map(name)));
        Self { asset, hips: anatomy.hips, size, legs, spine, head, root, tail, notes }
    }

    pub fn is_quadruped(&self) -> bool {
        self.legs.len() > 2
    }

    /// How the feet land in a clip, if there are feet and both do.
    pub fn steps(&self, clip: &Clip) -> Option<FootPlants> {
        let [left, right, ..] = self.legs[..] else { return None };
        let plants = import::foot_plants(self.asset, clip, Some([left[2], right[2]])).ok()?;
        (!plants.left.is_empty() && !plants.right.is_empty()).then_some(plants)
    }

    /// The topmost joint that carries the body over the ground. The hips count only in `gaits`, since they also fall.
    pub fn travelling_joint(&self, gaits: &[&Clip]) -> Option<&'a str> {
        let skeleton = self.asset.skeleton();
        let is_skinned = |joint: &usize| self.asset.skins().first().is_none_or(|skin| skin.joints.contains(joint));
        let hips = self.hips.or_else(|| skeleton.depth_first().iter().copied().find(is_skinned))?;
        let travels = |joint: usize, clip: &Clip| {
            let at = |time: f32| skeleton.to_model(|own| clip.sample(skeleton, own, time.into()))[joint].translation;
            let is_moved = clip.joints.get(&joint).is_some_and(|tracks| tracks.translation.is_some());
            is_moved && (at(clip.duration) - at(0.0)).with_y(0.0).length() > TRAVEL * self.size
        };
        let root =
            skeleton.ancestors(hips).filter(|&up| self.asset.clips().iter().any(|clip| travels(up, clip))).last();
        let joint = root.or(gaits.iter().any(|clip| travels(hips, clip)).then_some(hips))?;
        // Where feet hang from the root rather than the hips, holding the hips still would leave them behind.
        let is_related =
            |other: usize| other == joint || skeleton.is_below(other, joint) || skeleton.is_below(joint, other);
        let carries_all = self.asset.skins().iter().flat_map(|skin| &skin.joints).all(|&other| is_related(other));
        carries_all.then_some(&skeleton.joints()[joint].name)
    }
}

/// The ends of the longest chain of joints with the word `tail` in their names, if a trail can have so many bones.
fn tail(skeleton: &Skeleton) -> Option<[usize; 2]> {
    let is_tail = Vec::from_iter(skeleton.joints().iter().map(|joint| words(&joint.name).contains(&"tail".into())));
    let chain = |end: usize| Some(((1..).zip(skeleton.ancestors(end).take_while(|&up| is_tail[up])).last()?, end));
    let ((bones, start), end) = (0..is_tail.len()).filter(|&joint| is_tail[joint]).filter_map(chain).max()?;
    TAIL_BONES.contains(&bones).then_some([start, end])
}
