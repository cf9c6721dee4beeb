//! How much of a layer each joint and curve gets.

use throng::asset::Skeleton;
use throng::model::{GraphDef, Mask, MaskChoice};

pub struct Weights {
    pub joints: Vec<f64>,
    pub curves: Vec<f64>,
}

/// Each joint's weight in a mask.
pub fn joints(graph: &GraphDef, skeleton: &Skeleton, choice: &MaskChoice) -> Vec<f64> {
    let mask = match choice {
        MaskChoice::Name(name) => graph.masks.get(name).cloned().unwrap_or_else(|| Mask::branch(name)),
        MaskChoice::Table(mask) => mask.clone(),
        other => unimplemented!("{other:?}"),
    };
    let all = skeleton.joints();
    let weight = |joint: usize| {
        let lineage = || std::iter::successors(Some(joint), |&joint| all[joint].parent);
        let from_branch = mask.branches.iter().rev().find_map(|branch| {
            let level = 1 + lineage().position(|above| all[above].name == branch.from)?;
            let [weight, ramp] = [branch.weight, branch.ramp].map(|given| given.map_or(1.0, f64::from));
            Some(weight * (level as f64 * ramp).min(1.0))
        });
        mask.joints.get(&all[joint].name).map(|&weight| weight.into()).or(from_branch).unwrap_or(0.0)
    };
    (0..all.len()).map(weight).collect()
}
