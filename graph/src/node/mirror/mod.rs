//! `mirror` swaps left and right.

mod names;

use crate::decide::fold::Fold;
use crate::model::ReferenceFrame;
use crate::prelude::*;
use glam::{DAffine3, DMat3, DVec3};
use names::Pairing;
use throng_core::asset::{Asset, Skeleton, Transform, neutral_pose, rotation_and_scale};
use throng_core::bake::Role;
use throng_core::control::{self, Symmetry};
use throng_core::program::Instruction;

/// A pose with left and right swapped, root motion included.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Setters)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct Mirror {
    /// What is mirrored.
    pub pose: Pose,
    /// While this is false, the pose passes through. Default: true.
    pub active: Option<Input>,
    /// Joints or curves that trade places. A `*` in both names of a pair stands for any text.
    #[serde(default)]
    pub pairs: Vec<[String; 2]>,
    /// Also pairs names that differ only by `.L` and `.R`, `Left` and `Right` and the like. Default: true.
    pub auto_pairs: Option<bool>,
    /// The axis of the model that the mirror's plane lies across. Default: the one that the pairs lie apart on.
    pub plane: Option<Axis>,
    /// A symmetric pose. Default: the rest pose or the bind pose, whichever is more so.
    pub reference: Option<ReferenceFrame>,
}

/// An axis of the model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Axis {
    X,
    Y,
    Z,
}

impl Mirror {
    /// A mirror that is always on, and finds its pairs by name.
    pub fn new(pose: impl Into<Pose>) -> Self {
        Self { pose: pose.into(), active: None, pairs: Vec::new(), auto_pairs: None, plane: None, reference: None }
    }

    pub(super) fn resolve<'m>(&'m self, cx: &mut Resolver<'m>) -> Result<Kind> {
        cx.child("pose", "pose", &self.pose)?;
        let active = cx.input("active", &self.active, Type::Bool, 1.0)?;
        cx.spend_on_rig(4)?;
        let ([joints, curves], asset) = (self.pairings(cx)?, cx.asset);
        let (skeleton, count) = (asset.skeleton(), asset.skeleton().joints().len());

        let references = match &self.reference {
            Some(frame) => {
                let (clip, time) = cx.within("reference", |cx| cx.frame(frame))?;
                vec![(0..count).map(|joint| clip.sample(skeleton, joint, time)).collect::<Vec<_>>()]
            }
            None => vec![skeleton.joints().iter().map(|joint| joint.rest).collect(), bind_pose(asset)],
        };
        let sided: Vec<[usize; 2]> = joints.pairs().filter(|[left, right]| left != right).collect();
        let judged = references.into_iter().map(|pose| (spread(skeleton, &pose, &sided), pose));
        // The rest pose holds unless the other is clearly better.
        let better = |a: (DVec3, _), b: (DVec3, _)| if self.slant(b.0) + 1e-3 < self.slant(a.0) { b } else { a };
        let (apart, reference) = judged.reduce(better).unwrap_or_default();
        let axis = self.axis(apart);
        if *cx.tree.layout.mirror_axis.get_or_insert(axis) != axis {
            return cx.fail("plane", "all the mirrors of a graph must have the same `plane`");
        }

        // What only one hand holds has no image: it rides along.
        let is_sided = |joint: usize| joints.partners[joint].is_some_and(|partner| partner != joint);
        let is_central = |&joint: &usize| joints.partners[joint].is_none() && !skeleton.ancestors(joint).any(is_sided);
        let joints = joints.pairs().chain((0..count).filter(is_central).map(|joint| [joint; 2])).collect();
        let symmetry = Symmetry { axis, joints, curves: curves.pairs().collect(), reference };
        Ok(Kind::Mirror(MirrorNode { active, symmetry, source: Fold::default(), instruction: 0 }))
    }

    /// Pairs the joints and the curves.
    fn pairings<'m>(&'m self, cx: &mut Resolver<'m>) -> Result<[Pairing<'m>; 2]> {
        let all = cx.asset.skeleton().joints();
        let mut joints = Pairing::new(all.iter().map(|joint| &*joint.name).collect());
        let mut curves = Pairing::new(cx.asset.curves().iter().map(|curve| &*curve.name).collect());
        let (count, bytes) = (joints.names.len() + curves.names.len(), joints.bytes() + curves.bytes());
        cx.spend(bytes / 8)?;
        cx.each("pairs", &self.pairs, |cx, _, pair| {
            let [left, right] = pair.each_ref().map(|name| cx.argument_text(name));
            // A pattern spells out a partner for every name.
            cx.spend(
                if left.contains('*') { bytes.saturating_add(count.saturating_mul(right.len())) } else { count } / 64,
            )?;
            let stars = [left, right].map(|name| name.matches('*').count());
            let known = || joints.names.iter().chain(&curves.names).copied();
            let unknown = [left, right].into_iter().find(|&name| stars == [0, 0] && known().all(|other| other != name));
            let fault = if let Some(name) = unknown {
                Error::unknown("joint or curve", name, known())
            } else if !matches!(stars, [0, 0] | [1, 1]) {
                Error::invalid("a pattern needs one `*` in each of its two names")
            } else if joints.by_pattern(left, right) | curves.by_pattern(left, right) {
                return Ok(());
            } else {
                Error::invalid(format!("no two joints or curves are named as `{left}` and `{right}`"))
            };
            Err(cx.locate_here(fault))
        })?;
        if self.auto_pairs != Some(false) {
            joints.by_convention();
            curves.by_convention();
            let mut parents: Vec<usize> = all.iter().filter_map(|joint| joint.parent).collect();
            parents.sort_unstable();
            let has_limbs = parents.windows(2).any(|pair| pair[0] == pair[1]);
            if has_limbs && joints.pairs().chain(curves.pairs()).next().is_none() {
                let message = "no joint's name says left or right; list the `pairs`, or set `auto_pairs` to false";
                return cx.fail("pairs", message);
            }
        }
        Ok([joints, curves])
    }

    fn axis(&self, spread: DVec3) -> usize {
        self.plane.map_or(spread.max_position(), |axis| axis as usize)
    }

    /// The share of a spread that is not across the plane: 0 in a symmetric pose.
    fn slant(&self, spread: DVec3) -> f64 {
        1.0 - spread[self.axis(spread)] / spread.element_sum()
    }
}

/// How far apart the pairs are along each axis, summed.
fn spread(skeleton: &Skeleton, pose: &[Transform], pairs: &[[usize; 2]]) -> DVec3 {
    let model = skeleton.to_model(|joint| pose[joint]);
    pairs.iter().map(|&[left, right]| (model[left].translation - model[right].translation).abs()).sum()
}

/// The local transforms of the pose that the skin was bound in, with the scales of the rest pose.
fn bind_pose(asset: &Asset) -> Vec<Transform> {
    let model = neutral_pose(asset);
    let locals = asset.skeleton().joints().iter().zip(&model).map(|(joint, &own)| {
        let local = joint.parent.map_or(DAffine3::IDENTITY, |parent| model[parent].inverse()) * own;
        let signs = DMat3::from_diagonal(joint.rest.scale.map(|scale| f64::from(scale.signum())).into());
        let rotation = rotation_and_scale(local.matrix3 * signs).0.as_quat().to_array();
        let bound = Transform { translation: local.translation.as_vec3().into(), rotation, ..joint.rest };
        if local.is_finite() { bound } else { joint.rest }
    });
    locals.collect()
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct MirrorNode {
    active: Operand,
    symmetry: Symmetry,
    source: Fold,
    instruction: u16,
}

impl Behavior for MirrorNode {
    const NAME: &str = "mirror";
    const ENDS_FOLD: bool = true;

    fn lower(&mut self, cx: &mut Lowerer, id: NodeId, context: &Context) -> Result<Needs> {
        let (first_curve, skeleton) = (cx.curves_seen.len(), cx.asset.skeleton());
        let (source, needs) = cx.fold(cx.children(id)[0], context)?;
        // A masked layer above must let through the curves that the clips' own become.
        let mut seen = vec![false; cx.asset.curves().len()];
        cx.curves_seen[first_curve..].iter().for_each(|&curve| seen[curve] = true);
        let swapped = self.symmetry.curves.iter().filter(|pair| pair.iter().any(|&curve| seen[curve]));
        let swapped: Vec<usize> = swapped.flatten().copied().collect();
        cx.curves_seen.extend(swapped);

        let solver = match (context.treatment.additive, context.treatment.model_space) {
            (false, _) => control::Mirror::new(skeleton, &self.symmetry, Role::Pose),
            (true, false) => control::Mirror::new(skeleton, &self.symmetry, Role::Delta),
            (true, true) => control::Mirror::of_model_turns(skeleton, &self.symmetry),
        };
        self.source = source;
        self.instruction =
            cx.push(Instruction::Control { pose: context.register, other: None, control: solver.into() })?;
        Ok(needs + Needs::entry(0))
    }

    fn step(&self, step: &mut Step, node: &Node, visit: &Visit) {
        let active = step.flag(self.active, node.site(visit));
        let mirrored = if active { 1.0 - visit.mirrored } else { visit.mirrored };
        step.fold(&self.source, &Visit { mirrored, ..*visit }, &[]);
        if active && visit.posed() {
            step.write(self.instruction, &[], 0);
        }
    }
}
