//! `select` cross-fades to the pose that an index names.

use crate::decide::fade::{DEFAULT_BLEND, FadePlace};
use crate::model::Ease;
use crate::prelude::*;
use std::ops::Range;

/// The most poses that can be fading at once.
const MAX_FADING: usize = 16;

/// One of several poses. Those without weight wait where they are.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Setters)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct Select {
    /// An int or a bool. Out of range means 0.
    pub index: Input,
    /// The poses, from 0 up.
    pub poses: Vec<Pose>,
    /// Seconds that a fade takes. Default: 0.2.
    pub blend: Option<Input>,
    /// Seconds that a fade to a lower index takes. Default: `blend`.
    pub blend_down: Option<Input>,
    /// Seconds that a fade to each pose takes, in place of the two above.
    #[serde(default)]
    pub blends: Vec<Input>,
    /// How the weight rises.
    #[serde(default)]
    pub ease: Ease,
    /// A pose that had no weight starts from its beginning.
    #[serde(default)]
    pub restart: bool,
    /// It switches at once, and inertialization hides the jump.
    #[serde(default)]
    pub inertial: bool,
}

impl Select {
    /// A choice among `poses`.
    pub fn new(index: impl Into<Input>, poses: impl IntoIterator<Item = impl Into<Pose>>) -> Self {
        let (index, poses) = (index.into(), poses.into_iter().map(Into::into).collect());
        Self {
            index,
            poses,
            blend: None,
            blend_down: None,
            blends: Vec::new(),
            ease: Ease::Linear,
            restart: false,
            inertial: false,
        }
    }

    pub(super) fn resolve<'m>(&'m self, cx: &mut Resolver<'m>) -> Result<Kind> {
        let count = cx.children("poses", &self.poses)?;
        if count == 0 {
            return cx.fail("poses", "a select needs a pose");
        }
        if ![0, count].contains(&self.blends.len()) {
            return cx.fail("blends", format!("there are {count} poses but {} blend times", self.blends.len()));
        }
        let blend = cx.number("blend", &self.blend, DEFAULT_BLEND)?;
        Ok(Kind::Select(SelectNode {
            index: cx.input("index", &self.index, Type::Int, 0.0)?,
            up: blend,
            down: cx.optional("blend_down", &self.blend_down, Type::Float)?.unwrap_or(blend),
            each: (0..)
                .zip(&self.blends)
                .map(|(index, blend)| cx.number_in("blends", index, Some(blend)))
                .collect::<Result<_>>()?,
            ease: self.ease,
            restart: self.restart,
            inertial: cx.inertial(self.inertial),
            stamp: cx.reserve(1),
            fade: FadePlace::default(),
            states: Vec::new(),
        }))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SelectNode {
    index: Operand,
    up: Operand,
    down: Operand,
    each: Vec<Operand>,
    ease: Ease,
    restart: bool,
    inertial: bool,
    stamp: usize,
    fade: FadePlace,
    /// Each child's words within the frame.
    states: Vec<Range<usize>>,
}

impl SelectNode {
    #[inline(never)]
    fn step_fading(&self, step: &mut Step, node: &Node, visit: &Visit, index: f32, was_active: bool) {
        let site = node.site(visit);
        let wanted = if (0.0..node.children.len() as f32).contains(&index) { index as u32 } else { 0 };
        let current = self.fade.open(step.state, site.base).target();
        if current.is_none() || !step.frozen && current != Some(wanted) {
            let blend =
                self.each.get(wanted as usize).unwrap_or(if current > Some(wanted) { &self.down } else { &self.up });
            let seconds = if was_active && !site.snap { step.scalar(*blend, site) } else { 0.0 };
            if self.restart && !self.fade.open(step.state, site.base).contains(wanted) {
                step.leave_states(step.graph.node(node.children[wanted as usize]), visit.frame as usize, visit.weight);
                step.state[visit.frame as usize..][self.states[wanted as usize].clone()].fill(0);
            }
            let seconds = step.cross_fade(seconds, self.inertial);
            self.fade.open(step.state, site.base).start(wanted, seconds, self.ease);
        }
        step.advance_fade(self.fade, site.base, site.snap || !was_active);
        for index in 0.. {
            let Some((child, weight)) = self.fade.open(step.state, site.base).input(index) else { break };
            step.visit_blended(node.children[child as usize], visit, weight);
        }
    }
}

impl Behavior for SelectNode {
    const NAME: &str = "select";

    fn lower(&mut self, cx: &mut Lowerer, id: NodeId, context: &Context) -> Result<Needs> {
        let children = cx.children(id);
        let is_instant = |blend: &Operand| blend.as_constant().is_some_and(|seconds| seconds <= 0.0);
        let blends = if self.each.is_empty() { &[self.up, self.down][..] } else { &self.each };
        let capacity = if self.inertial || blends.iter().all(is_instant) { 1 } else { children.len().min(MAX_FADING) };
        self.fade = FadePlace { offset: cx.extend(id, FadePlace::words(capacity)), capacity };
        cx.has_deadlines |= capacity > 1;
        let mut all = Vec::new();
        for child in children {
            let first = cx.next_word;
            all.push(cx.node(child, context)?);
            self.states.push(first..cx.next_word);
        }
        Ok(Needs::of_any(&all, capacity))
    }

    fn step(&self, step: &mut Step, node: &Node, visit: &Visit) {
        let site = node.site(visit);
        let (index, was_active) = (step.raw_scalar(&self.index, site), step.was_active(site.base + self.stamp));
        match self.fade.settled(step.state, site.base) {
            Some(child) if child as f32 == index => step.visit(node.children[child as usize], visit),
            _ => self.step_fading(step, node, visit, index, was_active),
        }
    }

    fn describe(&self, out: &mut Description) {
        out.own("stamp", self.stamp, Shape::Count);
        out.own("fade", 0, Shape::Fade(self.fade, Keys::Named(out.children())));
    }
}
