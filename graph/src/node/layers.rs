//! `layers` puts poses over a base, each over the result so far.

use crate::compile::clip_names::Baseline;
use crate::compile::library::Treatment;
use crate::compile::masks::JointWeights;
use crate::decide::fold::{Fold, Form, LoneClip};
use crate::decide::probe::ProbeId;
use crate::decide::sync::Presence;
use crate::model::{MaskChoice, Reference};
use crate::prelude::*;
use throng_core::control::ModelLayer;
use throng_core::program::{self, Instruction};

/// Poses over a base, in order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Layers {
    /// The pose beneath them all.
    pub base: Pose,
    /// From the bottom up.
    pub layers: Vec<Layer>,
}

/// One pose over those beneath it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Setters)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct Layer {
    /// What plays.
    pub pose: Pose,
    /// From 0 to 1. At 0 it costs nothing, and its clips wait. Default: 1.
    pub weight: Option<Input>,
    /// How it meets the pose beneath.
    #[serde(default)]
    pub mode: LayerMode,
    /// Which joints it affects. Default: all.
    pub mask: Option<MaskChoice>,
    /// Where its rotations are mixed.
    #[serde(default)]
    pub space: RotationSpace,
    /// What an additive layer's clips are a difference from. Default: each one's first frame.
    pub reference: Option<Reference>,
    /// Its weight is 0 while the parameter `lod` is this or more.
    pub off_at_lod: Option<u16>,
}

/// How a layer meets the pose beneath it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum LayerMode {
    /// It replaces that pose, as far as its weight goes.
    #[default]
    Override,
    /// What it does, less its reference, is added to that pose.
    Additive,
}

/// What a joint's rotation is measured against.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum RotationSpace {
    /// Its parent, so that it goes along with whatever turns that.
    #[default]
    Local,
    /// The model, so that it faces the same way however its parent is turned.
    Model,
}

impl Layer {
    /// An override layer on every joint, at full weight.
    pub fn new(pose: impl Into<Pose>) -> Self {
        let (mode, space) = (LayerMode::Override, RotationSpace::Local);
        Self { pose: pose.into(), weight: None, mode, mask: None, space, reference: None, off_at_lod: None }
    }
}

impl Layers {
    /// A base without layers yet.
    pub fn new(base: impl Into<Pose>) -> Self {
        Self { base: base.into(), layers: Vec::new() }
    }

    /// Adds a layer on top.
    pub fn layer(mut self, layer: Layer) -> Self {
        self.layers.push(layer);
        self
    }

    pub(super) fn resolve<'m>(&'m self, cx: &mut Resolver<'m>) -> Result<Kind> {
        cx.child("base", "base", &self.base)?;
        let overlays = cx.each("layers", &self.layers, |cx, index, layer| {
            cx.listed_child(Some("pose"), index + 1, &layer.pose)?;
            let mut overlay = Overlay::new(cx.weight_until(&layer.weight, layer.off_at_lod)?, layer.mode);
            overlay.model_space = layer.space == RotationSpace::Model;
            // Each layer may differ in the curves that it lets through.
            cx.spend_on_rig(usize::from(overlay.model_space) + usize::from(!cx.asset.curves().is_empty()))?;
            overlay.mask = layer.mask.as_ref().map(|mask| cx.mask(mask)).transpose()?;
            match cx.baseline(&layer.reference)? {
                Some(_) if layer.mode != LayerMode::Additive => {
                    return cx.fail("reference", "only an additive layer has a `reference`");
                }
                Some(baseline) => overlay.baseline = baseline,
                None => {}
            }
            Ok(overlay)
        })?;
        Ok(Kind::Layers(LayersNode::new(overlays)))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Overlay {
    weight: Operand,
    mode: LayerMode,
    mask: Option<JointWeights>,
    baseline: Baseline,
    model_space: bool,
    /// The share of its weight that it takes from the final weight of what is beneath, and from its root motion.
    hides: f32,
    hides_root: f32,
    fold: Fold,
    /// Its clip and the instruction that applies it, if it is no more than that.
    lone: Option<(LoneClip, u16)>,
    /// The instruction that applies it, unless the fold's does.
    apply: Option<u16>,
    /// In model space, the control that applies its rotations.
    turn: Option<u16>,
    /// For a layer that can hide everything beneath, the instruction that then stands for the one that applies it.
    replace: Option<u16>,
}

impl Overlay {
    pub(super) fn new(weight: Operand, mode: LayerMode) -> Self {
        let (baseline, fold) = (Baseline::FirstFrame, Fold::default());
        let (model_space, hides, hides_root, apply, turn, replace) = (false, 0.0, 0.0, None, None, None);
        Self {
            weight,
            mode,
            mask: None,
            baseline,
            model_space,
            hides,
            hides_root,
            fold,
            lone: None,
            apply,
            turn,
            replace,
        }
    }

    pub(super) fn masked(self, mask: Option<JointWeights>) -> Self {
        Self { mask, ..self }
    }

    fn lower(&mut self, cx: &mut Lowerer, child: NodeId, outer: &Context) -> Result<Needs> {
        let is_difference =
            matches!(&cx.tree.drafts[child.index()].node.kind, Kind::Clip(clip) if clip.has_reference());
        if is_difference && self.mode == LayerMode::Override && !outer.treatment.additive {
            return Err(Error::invalid(
                "a clip with a `reference` is a difference; give its layer `mode = \"additive\"`",
            ));
        }
        let (base, from, overrides) = (outer.register, outer.free, self.mode == LayerMode::Override);
        if self.model_space && outer.treatment.additive {
            return Err(Error::invalid(
                "a layer in model space needs a pose beneath it, but an additive layer holds only differences",
            ));
        }
        // Differences that are added to differences must be of their kind.
        let model_space = self.model_space || outer.treatment.model_space;
        let treatment = match overrides {
            true => outer.treatment.clone(),
            false => Treatment { additive: true, baseline: Some(self.baseline.clone()), model_space },
        };
        // A layer keeps its own time, unless it names a group itself.
        let context = Context { register: from, free: from.plus(1), clock: None, treatment, home: outer.home };
        let (first_curve, only_clips) = (cx.curves_seen.len(), cx.has_only_clips(child) && !self.model_space);
        let (fold, needs) = if only_clips {
            (None, cx.node(child, &context)?)
        } else {
            cx.fold(child, &context).map(|(f, n)| (Some(f), n))?
        };

        // A mask says nothing of curves, so a masked layer affects those that its own clips animate.
        let mut curves = vec![f32::from(self.mask.is_none()); cx.asset.curves().len()];
        cx.curves_seen[first_curve..].iter().for_each(|&curve| curves[curve] = 1.0);
        let (name, joints) =
            self.mask.clone().unwrap_or_else(|| ("all".into(), vec![1.0; cx.asset.skeleton().joints().len()]));
        self.hides = f32::from(overrides && self.mask.is_none());
        self.hides_root = if overrides { joints[cx.tree.root_joint] } else { 0.0 };

        let mode = if overrides { program::LayerMode::Override } else { program::LayerMode::Additive };
        let mut needs = needs.with_clips_written();
        if self.model_space {
            let control = ModelLayer::new(cx.asset.skeleton(), joints.clone(), mode).into();
            let turn = Instruction::Control { pose: base, other: Some(from), control };
            needs = needs + Needs::entry(turn.operands());
            self.turn = Some(cx.push(turn)?);
        }
        let mask = cx.builder.add_mask(program::Mask { name, joints, curves, rotates: !self.model_space });
        let layer = Instruction::Layer { base, from: fold.map(|_| from), mask, mode };
        let entry = Needs::entry(layer.operands());
        let instruction = cx.push(layer)?;
        let replace = if only_clips { Instruction::Blend { to: base } } else { Instruction::Copy { to: base, from } };
        self.replace = (self.hides == 1.0).then(|| cx.push(replace)).transpose()?;
        (self.fold, self.apply) =
            fold.map_or((Fold { node: child, form: Form::Clips(instruction) }, None), |fold| (fold, Some(instruction)));
        if let Node { kind: Kind::Clip(clip), watched: false, .. } = &cx.tree.drafts[child.index()].node {
            self.lone = clip.lone().filter(|_| only_clips).map(|lone| (lone, instruction));
        }
        Ok(entry + needs)
    }

    /// Returns false, having done nothing, if it takes a visit.
    #[inline(always)]
    fn step_lone(&self, step: &mut Step, visit: &Visit, weight: f32) -> bool {
        let Some((lone, instruction)) = &self.lone else { return false };
        step.layer_lone(lone, *instruction, visit, weight)
    }

    /// Takes the visit to the whole node, of which it has `weight` and takes nothing from the others.
    #[inline(never)]
    fn step_beside(&self, step: &mut Step, visit: &Visit, weight: f32) {
        let visit = Visit { weight: visit.weight * weight, root: 0.0, probe: ProbeId::NONE, ..*visit };
        self.step(step, &visit, weight, false);
    }

    #[inline(always)]
    fn step(&self, step: &mut Step, visit: &Visit, weight: f32, replaces: bool) {
        match (self.apply, self.replace.filter(|_| replaces)) {
            (None, None) => step.fold(&self.fold, visit, &[weight]),
            (None, Some(blend)) => step.fold(&Fold { form: Form::Clips(blend), ..self.fold }, visit, &[]),
            (Some(apply), replace) => {
                step.fold(&self.fold, visit, &[]);
                match replace {
                    _ if !visit.posed() => {}
                    Some(copy) => step.write(copy, &[], 0),
                    None => self.turn.into_iter().chain([apply]).for_each(|each| step.write(each, &[weight], 0)),
                }
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct LayersNode {
    base: Fold,
    overlays: Vec<Overlay>,
    /// Some layer takes weight, or root motion, from what is beneath it.
    takes_from_beneath: bool,
}

impl LayersNode {
    /// The node's children are the base and then the overlays' poses.
    pub(super) fn new(overlays: Vec<Overlay>) -> Self {
        Self { base: Fold::default(), overlays, takes_from_beneath: false }
    }
}

impl Behavior for LayersNode {
    const NAME: &str = "layers";
    const ENDS_FOLD: bool = true;

    fn lower(&mut self, cx: &mut Lowerer, id: NodeId, context: &Context) -> Result<Needs> {
        let children = cx.children(id);
        let (base, mut needs) = cx.fold(children[0], context)?;
        self.base = base;
        for (overlay, &child) in self.overlays.iter_mut().zip(&children[1..]) {
            needs = needs + overlay.lower(cx, child, context)?;
            self.takes_from_beneath |= overlay.hides_root > 0.0;
        }
        Ok(needs)
    }

    fn step(&self, step: &mut Step, node: &Node, visit: &Visit) {
        if self.takes_from_beneath {
            return self.step_hiding(step, node, visit);
        }
        step.fold(&self.base, visit, &[]);
        for overlay in &self.overlays {
            if let Some(weight) = step.some_weight(&overlay.weight, node.site(visit))
                && !overlay.step_lone(step, visit, weight)
            {
                overlay.step_beside(step, visit, weight);
            }
        }
    }
}

impl LayersNode {
    /// As `step`, where the weights of what is beneath depend on those above.
    #[inline(never)]
    fn step_hiding(&self, step: &mut Step, node: &Node, visit: &Visit) {
        // From the top down, each layer takes its share of what those above have left.
        let (site, mut beneath, mut lowest_seen) = (node.site(visit), *visit, None);
        let mut presence = Presence::of(visit);
        for (index, overlay) in self.overlays.iter().enumerate().rev() {
            let weight = step.weight(overlay.weight, site);
            let (root, hidden) = (beneath.root * weight * overlay.hides_root, presence.times(weight).if_hidden());
            step.work.numbers.extend([weight, beneath.weight * weight, root, hidden.unwrap_or(0.0)]);
            presence = presence.times(1.0 - weight * overlay.hides);
            beneath.weight *= 1.0 - weight * overlay.hides;
            beneath.root *= 1.0 - weight * overlay.hides_root;
            lowest_seen = lowest_seen.or((weight * overlay.hides == 1.0).then_some(index));
        }
        let first = step.work.players.len();
        // What is wholly hidden keeps time, so that it is ready when it shows again, but is not sampled.
        step.fold(&self.base, &Visit { share: if lowest_seen.is_none() { visit.share } else { 0.0 }, ..beneath }, &[]);
        step.keep_pace(first, presence);
        for (index, overlay) in self.overlays.iter().enumerate() {
            let (top, first) = (step.work.numbers.len() - 4, step.work.players.len());
            let [own, weight, root, hidden] = std::array::from_fn(|at| step.work.numbers[top + at]);
            step.work.numbers.truncate(top);
            let is_plain = lowest_seen.is_none_or(|lowest| index > lowest);
            if own > 0.0 && !(is_plain && overlay.step_lone(step, visit, own)) {
                let share = if lowest_seen.is_some_and(|lowest| index < lowest) { 0.0 } else { visit.share };
                overlay.step(
                    step,
                    &Visit { share, weight, root, probe: ProbeId::NONE, ..*visit },
                    own,
                    lowest_seen == Some(index),
                );
            }
            if hidden > 0.0 {
                step.keep_pace(first, Presence::Hidden(hidden));
            }
        }
    }
}
