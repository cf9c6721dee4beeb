//! `clip` plays one animation.

use super::modifier::MAX_RATE;
use super::prelude::*;
use crate::compile::clip_names::{Baseline, ClipName};
use crate::compile::library::Treatment;
use crate::decide::Command;
use crate::decide::clock::{ClockPlace, ClockState, Player};
use crate::decide::quiet::Quiet;
use crate::decide::sets::Binding;
use crate::decide::span::Mode;
use crate::model::{Reference, RootMotion};
use std::sync::LazyLock;
use throng_core::bake::RootModes;

/// Plays one animation.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Setters)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct Clip {
    /// Its name in the animation sets, or else in the asset.
    pub clip: String,
    /// It starts again at its end. Otherwise it holds its last frame. Default: true.
    #[serde(rename = "loop")]
    pub looping: Option<Input>,
    /// It loops by playing forward and backward in turn.
    #[serde(default)]
    pub ping_pong: bool,
    /// While this is false, its time stands still. Default: true.
    pub playing: Option<Input>,
    /// Where it starts, from 0 to 1. Default: 0, or 1 if it plays once backward.
    pub start: Option<Input>,
    /// Where it starts, in seconds.
    pub start_time: Option<Input>,
    /// Shows this point, from 0 to 1, in place of playing.
    pub phase: Option<Input>,
    /// Shows this second in place of playing.
    pub time: Option<Input>,
    /// Shows this frame, counted from 0 at the rate of the clip's keys, in place of playing.
    pub frame: Option<Input>,
    /// The part of a cycle by which it is ahead of the other clips that it is in sync with.
    pub sync_offset: Option<Input>,
    /// It fires the clip's events. Default: true.
    pub events: Option<bool>,
    /// The weight below which it fires none.
    pub event_weight: Option<Input>,
    /// The host hears when it starts, ends or is interrupted.
    #[serde(default)]
    pub notify: bool,
    /// It gives the rest pose while it is stopped or over.
    #[serde(default)]
    pub rest_when_stopped: bool,
    /// If there is no such clip, it gives the rest pose and counts as over.
    #[serde(default)]
    pub optional: bool,
    /// Makes it a difference from this pose. In an additive layer it is one anyway, against the layer's reference.
    pub reference: Option<Reference>,
    /// What becomes of the root joint's movement.
    #[serde(default)]
    pub root_motion: RootMotion,
    /// Other clips that the host may switch it to.
    #[serde(default)]
    pub alternatives: Vec<String>,
}

impl Clip {
    /// A clip that loops.
    pub fn new(clip: impl Into<String>) -> Self {
        Self { clip: clip.into(), ..Self::default() }
    }

    /// Resolves a clip of which only the name was written.
    pub(crate) fn resolve_name<'m>(cx: &mut Resolver<'m>, name: &'m str) -> Result<Kind> {
        static DEFAULTS: LazyLock<Clip> = LazyLock::new(Clip::default);
        let name = cx.clip(None, name, false)?;
        DEFAULTS.resolve_options(cx, name)
    }

    pub(super) fn resolve<'m>(&'m self, cx: &mut Resolver<'m>) -> Result<Kind> {
        let name = cx.clip(Some("clip"), &self.clip, self.optional)?;
        self.resolve_options(cx, name)
    }

    fn resolve_options<'m>(&'m self, cx: &mut Resolver<'m>, name: ClipName) -> Result<Kind> {
        let alternatives =
            cx.each("alternatives", &self.alternatives, |cx, _, name| cx.clip(None, name, self.optional))?;
        let start = Point::resolve(
            cx,
            &[("start", &self.start, Unit::Phase), ("start_time", &self.start_time, Unit::Seconds)],
        )?;
        let shown = [
            ("phase", &self.phase, Unit::Phase),
            ("time", &self.time, Unit::Seconds),
            ("frame", &self.frame, Unit::Frames),
        ];
        let looping = cx.constant_or("loop", &self.looping, Type::Bool, 1.0)? != 0.0;
        if self.ping_pong && !looping {
            return cx.fail("ping_pong", "`ping_pong` is a way to loop, but `loop` is false");
        }
        let threshold = cx.constant_or("event_weight", &self.event_weight, Type::Float, 0.0)?.min(1.0);
        let node = ClipNode {
            names: [name].into_iter().chain(alternatives).collect(),
            baseline: cx.baseline(&self.reference)?,
            root: cx.root_modes(&self.root_motion),
            bindings: Vec::new(),
            clock: ClockPlace::default(),
            mode: if self.ping_pong {
                Mode::PingPong
            } else if looping {
                Mode::Loop
            } else {
                Mode::Once
            },
            start,
            shown: Point::resolve(cx, &shown)?,
            playing: cx.optional("playing", &self.playing, Type::Bool)?,
            offset: cx.optional("sync_offset", &self.sync_offset, Type::Float)?,
            event_weight: if self.events == Some(false) { f32::MAX } else { threshold },
            notifies: self.notify,
            rest: self.rest_when_stopped.then_some(0),
            orders: cx.draft().node.is_named.then(|| cx.reserve(words::<Orders>())),
            plain: None,
            quiet: None,
            owns_clock: false,
        };
        Ok(Kind::Clip(node))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Unit {
    Phase,
    Seconds,
    Frames,
}

/// A point of a clip.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Point(Operand, Unit);

impl Point {
    /// From whichever one of several keys is given.
    fn resolve<'m>(cx: &mut Resolver<'m>, keys: &[(&str, &'m Option<Input>, Unit)]) -> Result<Option<Self>> {
        let mut given = keys.iter().filter(|(_, input, _)| input.is_some());
        match (given.next(), given.next()) {
            (Some((first, ..)), Some((second, ..))) => {
                cx.fail(second, format!("give `{first}` or `{second}`, not both"))
            }
            (Some(&(key, input, unit)), None) => Ok(Some(Self(cx.number(key, input, 0.0)?, unit))),
            (None, _) => Ok(None),
        }
    }

    fn phase(self, step: &mut Step, site: Site, clip: u32) -> f64 {
        let (value, clip) = (f64::from(step.scalar(self.0, site)), &step.graph.library[clip as usize]);
        match self.1 {
            Unit::Phase => value.clamp(0.0, 1.0),
            Unit::Seconds => clip.phase_at(value),
            Unit::Frames => clip.phase_at(value / f64::from(clip.frame_rate)),
        }
    }
}

/// What the host has told a clip. Only a clip with a name has room for it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Orders {
    /// An index into its clips.
    pub choice: u32,
    /// The bits of a rate, exclusive-or those of 1, so that zero means unchanged.
    pub rate: u32,
    /// Laps that the next step covers besides, firing their events.
    pub skip: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ClipNode {
    /// Its clip, then the alternatives.
    names: Vec<ClipName>,
    baseline: Option<Baseline>,
    root: RootModes,
    bindings: Vec<Binding>,
    clock: ClockPlace,
    mode: Mode,
    start: Option<Point>,
    shown: Option<Point>,
    playing: Option<Operand>,
    offset: Option<Operand>,
    event_weight: f32,
    notifies: bool,
    /// The rest pose in the library, if it gives that when stopped.
    rest: Option<u32>,
    orders: Option<usize>,
    /// Its clip in the library, if it simply plays that: most do, and skip the tests for everything else.
    plain: Option<u32>,
    /// That clip, if it is a loop that nothing listens to.
    quiet: Option<Quiet>,
    owns_clock: bool,
}

impl ClipNode {
    /// Its clip, if its parent can play that in its place.
    pub(super) fn quiet(&self) -> Option<Quiet> {
        self.quiet.filter(|_| self.orders.is_none() && !self.owns_clock)
    }

    #[inline(never)]
    fn step_listed(&self, step: &mut Step, node: &Node, visit: &Visit, has_orders: bool) {
        match self.plain {
            Some(clip) if visit.hold < 0.0 && !has_orders => {
                let clock = self.join_clock(step, node.site(visit), visit, clip);
                step.play(self.player(clip, clock, node, visit));
            }
            _ => self.step_in_full(step, node, visit),
        }
    }

    #[inline(always)]
    fn player(&self, clip: u32, clock: u32, node: &Node, visit: &Visit) -> Player {
        Player {
            clock,
            mode: self.mode,
            event_weight: self.event_weight,
            notifies: self.notifies,
            ..Player::new(clip, node.id, visit)
        }
    }

    /// Starts its clock if no one has, and gives the clock's index in this step.
    #[inline(always)]
    fn join_clock(&self, step: &mut Step, site: Site, visit: &Visit, clip: u32) -> u32 {
        if !step.clock_state(self.clock, visit).is_started() {
            self.rewind(step, site, visit, clip);
        }
        step.clock(self.clock.address(visit), self.clock.group)
    }

    #[cold]
    fn rewind(&self, step: &mut Step, site: Site, visit: &Visit, clip: u32) {
        let backward = self.mode == Mode::Once && visit.rate < 0.0;
        let phase = self.start.map_or(f64::from(backward), |start| start.phase(step, site, clip));
        view::<ClockState>(step.state, self.clock.address(visit)).start(phase);
    }

    fn orders(&self, state: &mut [u32], base: usize) -> Orders {
        self.orders.map_or(Orders::zeroed(), |offset| *view(state, base + offset))
    }

    #[inline(never)]
    fn step_in_full(&self, step: &mut Step, node: &Node, visit: &Visit) {
        let site = node.site(visit);
        let orders = self.orders(step.state, site.base);
        let binding = &self.bindings[(orders.choice as usize).min(self.bindings.len() - 1)];
        let playing = self.playing.is_none_or(|playing| step.flag(playing, site));
        let rate = if playing { visit.rate * f32::from_bits(orders.rate ^ 1.0_f32.to_bits()) } else { 0.0 };
        let visit = Visit { rate: rate.clamp(-MAX_RATE, MAX_RATE), ..*visit };
        let clips = step.clips_of(binding);
        let clips = clips.iter().filter(|&&(_, weight)| weight > 0.0);

        let main = binding.clip(step.stack());
        let held =
            self.shown.map(|point| point.phase(step, site, main) as f32).or((visit.hold >= 0.0).then_some(visit.hold));
        if let Some(offset) = held {
            return clips.for_each(|&(clip, weight)| {
                step.play(Player { offset, ..Player::new(clip, node.id, &visit.times(weight)) })
            });
        }
        let clock = self.join_clock(step, site, &visit, main);
        let offset = self.offset.map_or(0.0, |offset| step.scalar(offset, site));
        if let Some(offset) = self.orders.filter(|_| !step.frozen) {
            step.work.clocks[clock as usize].skip +=
                f64::from(std::mem::take(&mut view::<Orders>(step.state, site.base + offset).skip));
        }
        let state = *view::<ClockState>(step.state, self.clock.address(&visit));
        let is_over = self.mode == Mode::Once
            && state.phase.get() == f64::from(rate >= 0.0)
            && state.flags & ClockState::MOVED != 0;
        let resting = self.rest.filter(|_| !playing || is_over || state.flags & ClockState::STOPPED != 0);
        for &(clip, weight) in clips {
            let visit = visit.times(if resting.is_some() { 0.0 } else { weight });
            let is_missing = step.graph.library[clip as usize].source.is_none();
            let missing = Player { offset: 1.0, ..Player::new(clip, node.id, &visit) };
            step.play(if is_missing { missing } else { Player { offset, ..self.player(clip, clock, node, &visit) } });
        }
        if let Some(rest) = resting {
            step.play(Player { probe: crate::decide::probe::ProbeId::NONE, ..Player::new(rest, node.id, &visit) });
        }
    }
}

impl Behavior for ClipNode {
    const NAME: &str = "clip";

    fn lower(&mut self, cx: &mut Lowerer, _: NodeId, context: &Context) -> Result<Needs> {
        let baseline = self.baseline.clone().or(context.treatment.baseline.clone());
        let treatment = Treatment { baseline, ..context.treatment.clone() };
        self.clock = context.clock.unwrap_or_else(|| cx.new_clock());
        self.bindings = self
            .names
            .iter()
            .map(|name| cx.bind(name, &treatment, self.root, self.clock.group))
            .collect::<Result<_>>()?;
        self.rest = self.rest.map(|_| cx.rest(&treatment)).transpose()?;
        cx.notifying += usize::from(self.notifies);
        let has_options =
            self.shown.is_some() || self.playing.is_some() || self.offset.is_some() || self.rest.is_some();
        let is_one_clip = self.names[0].default.is_some() && self.bindings[0].by_set.is_empty();
        self.plain = (is_one_clip && !has_options).then_some(self.bindings[0].default);
        let is_silent_loop = self.mode == Mode::Loop && !self.notifies;
        self.quiet = self.plain.filter(|_| is_silent_loop).and_then(|clip| Quiet::new(&cx.library, clip));
        self.owns_clock = context.clock.is_none();
        Ok(Needs::clips(
            self.bindings.iter().map(Binding::breadth).max().unwrap_or(1) + usize::from(self.rest.is_some()),
        ))
    }

    #[inline(never)]
    fn step(&self, step: &mut Step, node: &Node, visit: &Visit) {
        let site = node.site(visit);
        let has_orders =
            self.orders.is_some_and(|offset| step.state[site.base + offset..][..words::<Orders>()] != [0; 3]);
        let (quiet, clock) = (self.quiet.filter(|_| self.owns_clock && !has_orders), visit.frame + self.clock.address);
        if !quiet.is_some_and(|quiet| step.play_quietly(clock as usize, visit, [(quiet, 1.0)])) {
            self.step_listed(step, node, visit, has_orders);
        }
    }

    fn command(&self, step: &mut Step, node: &Node, frame: usize, command: &Command) -> Result<f32> {
        let visit = Visit { frame: frame as u32, ..Visit::WHOLE };
        let (site, address) = (node.site(&visit), self.clock.address(&visit));
        let mut orders = self.orders(step.state, site.base);
        let clip = self.bindings[(orders.choice as usize).min(self.bindings.len() - 1)].clip(step.stack());
        let needs_name = || Error::argument("only a clip under `nodes` can be told that; give it a name there");
        if self.clock.group.is_some() {
            step.keep_group_alive(address);
        }
        match *command {
            Command::Stop { .. } => view::<ClockState>(step.state, address).flags |= ClockState::STOPPED,
            Command::Resume => view::<ClockState>(step.state, address).flags &= !ClockState::STOPPED,
            Command::Replay => view::<ClockState>(step.state, address).flags = 0,
            Command::Seek { time, events } => {
                let phase = step.graph.library[clip as usize].phase_at(time.into());
                if events && !view::<ClockState>(step.state, address).is_started() {
                    self.rewind(step, site, &visit, clip);
                }
                let clock = view::<ClockState>(step.state, address);
                if events {
                    orders.skip = self.orders.map(|_| (phase - clock.phase.get()) as f32).ok_or_else(needs_name)?;
                } else {
                    clock.start(phase);
                }
            }
            Command::SetRate(rate) => {
                orders.rate = self.orders.map(|_| rate.to_bits() ^ 1.0_f32.to_bits()).ok_or_else(needs_name)?
            }
            Command::SetClip(name) => {
                let known = self.names.iter().map(|clip| step.graph.name(clip.name));
                let choice = self.names.iter().position(|clip| clip.name == name);
                let choice = choice.ok_or_else(|| Error::unknown("alternative", step.graph.name(name), known))?;
                orders.choice = self.orders.map(|_| choice as u32).ok_or_else(needs_name)?;
            }
            _ => return Err(command.refused_by(node)),
        }
        if let Some(offset) = self.orders {
            *view(step.state, site.base + offset) = orders;
        }
        Ok(0.0)
    }

    fn describe(&self, out: &mut Description) {
        if self.clock.group.is_none() {
            out.in_frame("clock", self.clock.address as usize, Shape::clock());
        }
        if let Some(offset) = self.orders {
            let choice = Shape::choice(0, self.names.iter().map(|clip| out.graph.name(clip.name)));
            out.own("orders", offset, record!(Orders { choice: choice, rate: Shape::Factor, skip: Shape::FINITE }));
        }
    }
}
