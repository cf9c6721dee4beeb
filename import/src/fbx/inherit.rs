//! FBX's other ways of inheriting scale, in terms of the one that we have.
//!
//! Under Maya's segment scale compensation, and 3ds Max's per-axis scaling, a parent's scale moves its child but does
//! not shear it. As a product of matrices, that child is `translate * unscale * rotate * scale`, where `unscale`
//! undoes the parent's scale. An even `unscale` folds into `scale`. An uneven one needs a joint of its own.

use super::take::RATE;
use super::{index, xyz};
use crate::reading::Reading;
use crate::tracks::{constant, sampled};
use std::array::from_fn;
use std::collections::BTreeMap;
use throng_core::asset::{JointTracks, Track};
use throng_core::{MinMax, Result};
use ufbx::{InheritMode, Node};

/// How far a scale's axes may differ, as a share of it, for it to count as even.
const EVEN: f32 = 1e-4;

/// For each node, its scale with what its inherit mode takes from above.
pub struct Scales(BTreeMap<usize, Track<3>>);

impl Scales {
    /// `nodes` has parents first. A node without a scale in `animated` has its rest scale.
    pub fn new(nodes: &[&Node], animated: &BTreeMap<usize, JointTracks>, reading: &Reading) -> Result<Self> {
        let mut scales = BTreeMap::new();
        for node in nodes {
            let own = animated.get(&index(node)).and_then(|tracks| tracks.scale.clone());
            let mut scale = own.map_or_else(|| constant(xyz(node.local_transform.scale)), Ok)?;
            let source = node.inherit_scale_node.as_ref().filter(|_| node.inherit_mode != InheritMode::Normal);
            if let Some(inherited) = source.and_then(|source| scales.get(&index(source))) {
                scale = combine(&scale, inherited, |own, inherited| own * inherited, reading)?;
            }
            scales.insert(index(node), scale);
        }
        Ok(Self(scales))
    }

    /// The parent's scale, if `node` must undo it.
    fn to_undo(&self, node: &Node) -> Option<&Track<3>> {
        self.0.get(&index(node.parent.as_ref().filter(|_| node.inherit_mode != InheritMode::Normal)?))
    }

    pub fn needs_own_joint(&self, node: &Node) -> bool {
        let is_uneven = |&[x, y, z]: &[f32; 3]| (x - y).abs().larger((x - z).abs()) > EVEN * x.abs();
        self.to_undo(node).is_some_and(|scale| scale.values().iter().any(is_uneven))
    }

    /// The `unscale` and `scale` of a node that has a joint for each.
    pub fn apart(&self, node: &Node, reading: &Reading) -> Result<[Track<3>; 2]> {
        let one = constant([1.0; 3])?;
        Ok([combine(&one, self.to_undo(node).unwrap_or(&one), divide, reading)?, self.0[&index(node)].clone()])
    }

    /// Both in one scale.
    pub fn folded(&self, node: &Node, reading: &Reading) -> Result<Track<3>> {
        let own = &self.0[&index(node)];
        self.to_undo(node).map_or_else(|| Ok(own.clone()), |parent| combine(own, parent, divide, reading))
    }
}

/// Nothing undoes a scale of zero, so the child collapses with its parent.
fn divide(scale: f32, by: f32) -> f32 {
    if by.abs() < 1e-8 { scale } else { scale / by }
}

fn combine(a: &Track<3>, b: &Track<3>, operation: fn(f32, f32) -> f32, reading: &Reading) -> Result<Track<3>> {
    let mut corners = [a.times(), b.times()].concat();
    corners.sort_by(f32::total_cmp);
    corners.dedup();
    let value = |time: f64| {
        let (a, b) = (a.sample(time), b.sample(time));
        from_fn(|axis| operation(a[axis], b[axis]))
    };
    let (mut times, mut values) = (vec![corners[0]], vec![value(corners[0].into())]);
    for pair in corners.windows(2) {
        let (start, end) = (f64::from(pair[0]), f64::from(pair[1]));
        let (before_end, at_end): ([f32; 3], _) = (value(end.next_down()), value(end));
        // A product or quotient of lines is no line.
        let steps = if b.sample(start) == b.sample(end.next_down()) { 1.0 } else { ((end - start) * RATE).ceil() };
        reading.reserve(steps as usize + 1, size_of::<[f32; 4]>())?;
        let between = (1..steps as usize).map(|step| start + (end - start) * step as f64 / steps);
        let jump = (before_end != at_end).then_some((end, before_end));
        for (time, value) in between.map(|time| (time, value(time))).chain(jump).chain([(end, at_end)]) {
            times.push(time as f32);
            values.push(value);
        }
    }
    sampled(&times, values)
}
