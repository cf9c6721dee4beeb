//! `slot` plays actions over a pose when it is told to.
//!
//! A slot's state belongs to no frame, and is updated in every step whether or not the walk reaches it. So the host
//! can always command it, and an action that was started always ends.

mod actions;
mod commands;
mod description;
mod playback;
mod players;
mod state;

use super::layers::{LayerMode, LayersNode, Overlay};
use crate::compile::clip_names::{Baseline, ClipName};
use crate::compile::library::Treatment;
use crate::decide::Command;
use crate::decide::clock::ClockPlace;
use crate::decide::direct::DirectClip;
use crate::decide::fade::{DEFAULT_BLEND, FadePlace};
use crate::decide::sets::ClipsBySet;
use crate::expr::Expr;
use crate::model::{MaskChoice, Reference, RootMotion};
use crate::prelude::*;
use state::{Channel, Request, SlotState};
use throng_core::bake::RootModes;

/// The most actions that can wait in a slot's queue.
const MAX_QUEUE: usize = 64;

/// Passes a pose through until the host, or an expression, plays an action over it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Setters)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct Slot {
    /// The pose beneath the actions. It keeps time while they hide it. Default: the rest pose.
    pub base: Option<Pose>,
    /// What it can play. In a file, a name alone will do for each. Default: every clip, once.
    #[serde(default, deserialize_with = "names_or_tables")]
    #[schemars(with = "NamesOr<Action>")]
    pub actions: Vec<Action>,
    /// The action that loops whenever no other plays.
    pub default: Option<String>,
    /// Plays the action with this index whenever the index changes. Out of range, it stops.
    pub index: Option<Input>,
    /// Seconds that an action fades in for unless it says otherwise. Default: 0.2.
    pub blend_in: Option<Input>,
    /// Seconds that an action fades out for unless it says otherwise. Default: 0.2.
    pub blend_out: Option<Input>,
    /// The joints that its actions affect. The others follow the base. Default: all.
    pub mask: Option<MaskChoice>,
    /// The least final weight at which its actions fire their clips' events. A constant. Default: 0.
    pub event_weight: Option<Input>,
    /// When the host hears that an action has ended.
    #[serde(default)]
    pub end_event: EndEvent,
    /// An action with a `reference` replaces the base with its difference, rather than being added to it.
    #[serde(default)]
    pub replace: bool,
    /// What becomes of the root joint's movement.
    #[serde(default)]
    pub root_motion: RootMotion,
    /// How many actions can be fading at once. When one more starts, the lightest is dropped. Default: 4.
    pub max_fading: Option<usize>,
    /// How many actions can wait. Default: 4.
    pub max_queued: Option<usize>,
}

/// When the host hears that a slot's action has ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum EndEvent {
    /// At the clip's end.
    #[default]
    End,
    /// Early, as it begins to fade out.
    FadeOut,
    /// Never, and not of interruptions either.
    Off,
}

/// A clip that a slot can play, with how it does so unless the host says otherwise.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Setters)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct Action {
    /// Its name in the animation sets, or else in the asset.
    pub clip: String,
    /// It repeats until it is stopped.
    #[serde(default, rename = "loop")]
    pub looping: bool,
    /// It stays on its last frame until it is stopped.
    #[serde(default)]
    pub hold: bool,
    /// A constant. Default: 1.
    pub rate: Option<Input>,
    /// Seconds, a constant. Default: the slot's.
    pub blend_in: Option<Input>,
    /// Seconds, a constant. Default: the slot's.
    pub blend_out: Option<Input>,
    /// Makes it additive: what it does, less this pose, is added to the base.
    pub reference: Option<Reference>,
    /// A character whose sets lack the clip plays nothing.
    #[serde(default)]
    pub optional: bool,
}

impl Action {
    /// An action that plays once.
    pub fn new(clip: impl Into<String>) -> Self {
        Self { clip: clip.into(), ..Self::default() }
    }
}

impl From<String> for Action {
    fn from(clip: String) -> Self {
        Self::new(clip)
    }
}

impl Slot {
    /// A slot over `base` that can play every clip.
    pub fn new(base: impl Into<Pose>) -> Self {
        Self {
            base: Some(base.into()),
            actions: Vec::new(),
            default: None,
            index: None,
            blend_in: None,
            blend_out: None,
            mask: None,
            event_weight: None,
            end_event: EndEvent::End,
            replace: false,
            root_motion: RootMotion::default(),
            max_fading: None,
            max_queued: None,
        }
    }

    /// With a mask or additive actions it becomes layers: the slot with its base, and over it the sums of those actions.
    pub(super) fn resolve<'m>(&'m self, cx: &mut Resolver<'m>) -> Result<Kind> {
        let adds = !self.replace && self.actions.iter().any(|action| action.reference.is_some());
        let layer_weights = [self.mask.is_some(), adds].map(|is_needed| is_needed.then(|| cx.global(1)));
        if layer_weights == [None; 2] {
            return self.resolve_slot(cx, layer_weights);
        }
        let slot = cx.part(|cx| self.resolve_slot(cx, layer_weights))?;
        let mask = self.mask.as_ref().map(|mask| cx.mask(mask)).transpose()?;
        let mut overlays = Vec::new();
        for (layer, mode) in [LayerMode::Override, LayerMode::Additive].into_iter().enumerate() {
            let Some(address) = layer_weights[layer] else { continue };
            cx.spend_on_rig(1)?;
            cx.part(|_| Ok(Kind::SlotLayer(SlotLayer { slot, layer })))?;
            let weight = cx.tree.code.compile(&Expr::global(Type::Float, address), &mut 0);
            overlays.push(Overlay::new(weight, mode).masked(mask.clone()));
        }
        Ok(Kind::Layers(LayersNode::new(overlays)))
    }

    fn resolve_slot<'m>(&'m self, cx: &mut Resolver<'m>, layer_weights: [Option<usize>; 2]) -> Result<Kind> {
        if let Some(base) = &self.base {
            cx.child("base", "base", base)?;
        }
        let blend_in = cx.constant_or("blend_in", &self.blend_in, Type::Float, DEFAULT_BLEND)?;
        let blend_out = cx.constant_or("blend_out", &self.blend_out, Type::Float, DEFAULT_BLEND)?;
        let plain = Request { blend_in, blend_out, ..Request::ONCE };
        let mut actions = cx.each("actions", &self.actions, |cx, _, action| {
            let request = Request {
                rate: cx.constant_or("rate", &action.rate, Type::Float, 1.0)?,
                blend_in: cx.constant_or("blend_in", &action.blend_in, Type::Float, blend_in)?,
                blend_out: cx.constant_or("blend_out", &action.blend_out, Type::Float, blend_out)?,
                ..plain.with(Request::LOOPS, action.looping).with(Request::HOLDS, action.hold)
            };
            Ok(SlotAction::new(
                cx.clip(Some("clip"), &action.clip, action.optional)?,
                cx.baseline(&action.reference)?,
                request,
            ))
        })?;
        if actions.is_empty() {
            for name in cx.clip_names().collect::<indexmap::IndexSet<_>>() {
                actions.push(SlotAction::new(cx.graph_clip(name)?, None, plain));
            }
        }
        cx.note_clips(actions.iter().map(|offer| &offer.clip));
        let listed = actions.len();
        let is_optional = |name: &str| self.actions.iter().any(|action| action.clip == name && action.optional);
        let default = self.default.as_ref().map(|name| cx.clip(Some("default"), name, is_optional(name)));
        let default = default.transpose()?.map(|clip| {
            actions.iter().position(|action| action.clip.name == clip.name).unwrap_or_else(|| {
                actions.push(SlotAction::new(clip, None, plain));
                actions.len() - 1
            })
        });
        actions.iter_mut().enumerate().for_each(|(index, action)| action.request.action = index as u32 + 1);

        let (channels, queue) = (cx.channels(self.max_fading)?, self.max_queued.unwrap_or(4));
        if queue > MAX_QUEUE {
            return cx.fail("max_queued", format!("a queue holds {MAX_QUEUE} actions at most"));
        }
        Ok(Kind::Slot(SlotNode {
            id: cx.draft().node.id,
            default: default.map(|index| actions[index].request.with(Request::LOOPS | Request::DEFAULT, true)),
            index: self.index.as_ref().map(|index| cx.global_input("index", index, Type::Int)).transpose()?,
            listed,
            is_all_layers: layer_weights[0].is_some()
                || layer_weights[1].is_some() && actions.iter().all(|action| action.baseline.is_some()),
            actions,
            blend_out,
            event_weight: cx.constant_or("event_weight", &self.event_weight, Type::Float, 0.0)?.smaller(1.0),
            end_event: self.end_event,
            root: cx.root_modes(&self.root_motion),
            group: None,
            rest: 0,
            layer_weights,
            watchers: Vec::new(),
            own: cx.global(words::<SlotState>()),
            fade: FadePlace { offset: cx.global(FadePlace::words(channels + 1)), capacity: channels + 1 },
            channels: cx.global(channels * words::<Channel>()),
            queue: (cx.global(queue * words::<Request>()), queue),
        }))
    }
}

/// One of a slot's actions.
#[derive(Clone, Debug, PartialEq)]
struct SlotAction {
    clip: ClipName,
    baseline: Option<Baseline>,
    request: Request,
    binding: ClipsBySet,
    /// Its default clip, if that need not always be listed.
    direct: Option<DirectClip>,
}

impl SlotAction {
    fn new(clip: ClipName, baseline: Option<Baseline>, request: Request) -> Self {
        Self { clip, baseline, request, binding: ClipsBySet::default(), direct: None }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SlotNode {
    id: NodeId,
    actions: Vec<SlotAction>,
    /// How many of them `index` can name.
    listed: usize,
    default: Option<Request>,
    index: Option<Operand>,
    blend_out: f32,
    event_weight: f32,
    end_event: EndEvent,
    root: RootModes,
    /// The named sync group that its loops join.
    group: Option<ClockPlace>,
    /// The rest pose in the library, if it has no base.
    rest: u32,
    /// Where the total weights go of its masked actions and of its additive ones, if it has such. Each is a layer.
    layer_weights: [Option<usize>; 2],
    /// Every action is in one of those, so the node itself only passes its base on.
    pub is_all_layers: bool,
    /// The addresses that expressions read `playing` from.
    pub watchers: Vec<usize>,
    /// The addresses of its [`SlotState`], its fade, its [`Channel`]s, and its queue with how many fit.
    own: usize,
    fade: FadePlace,
    channels: usize,
    queue: (usize, usize),
}

impl SlotNode {
    pub(crate) fn channels(&self) -> usize {
        self.fade.capacity - 1
    }
}

impl Behavior for SlotNode {
    const NAME: &str = "slot";

    fn lower(&mut self, cx: &mut Lowerer, id: NodeId, context: &Context) -> Result<Needs> {
        self.group = context.clock.filter(|clock| clock.group.is_some());
        // Within a state, a slot can be visited twice in a step. One whose time is read needs its players.
        let is_direct = context.home.is_none() && !cx.is_timed(id);
        for action in &mut self.actions {
            let additive = context.treatment.additive || self.layer_weights[1].is_some() && action.baseline.is_some();
            let baseline = action.baseline.clone().or(context.treatment.baseline.clone());
            let treatment = Treatment { additive, baseline, ..context.treatment.clone() };
            action.binding = cx.bind(&action.clip, &treatment, self.root, self.group.and_then(|clock| clock.group))?;
            action.direct = DirectClip::new(&cx.library, action.binding.default, true).filter(|_| is_direct);
        }
        cx.has_deadlines = true;
        let base = match cx.children(id).first() {
            Some(&base) => cx.node(base, context)?,
            None => cx.rest(&context.treatment).map(|rest| self.rest = rest).map(|()| Needs::clips(1))?,
        };
        Ok(base + Needs::clips(if self.is_all_layers { 0 } else { self.channels() }))
    }

    fn step(&self, step: &mut Step, node: &Node, visit: &Visit) {
        self.visit(step, node, visit);
    }

    fn command(&self, step: &mut Step, node: &Node, _: usize, command: &Command) -> Result<f32> {
        let outcome = self.obey(step, node, command);
        if self.shows_only_base(step.state) {
            // No step looks at the channels of an idle slot.
            self.report_ends(step, false);
        }
        outcome
    }

    fn describe(&self, out: &mut Description) {
        self.describe_words(out);
    }
}

/// The sum of a slot's masked actions, or of its additive ones.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SlotLayer {
    slot: NodeId,
    /// An index into the slot's `layer_weights`.
    layer: usize,
}

impl Behavior for SlotLayer {
    const NAME: &str = "slot_layer";

    fn lower(&mut self, cx: &mut Lowerer, _: NodeId, _: &Context) -> Result<Needs> {
        Ok(Needs::clips(cx.tree.drafts[self.slot.index()].node.slot().map_or(0, SlotNode::channels)))
    }

    fn step(&self, step: &mut Step, _: &Node, visit: &Visit) {
        if let Some(slot) = step.graph.node(self.slot).slot() {
            slot.visit_layer(step, self.layer, visit);
        }
    }
}
