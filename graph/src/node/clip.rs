//! `clip` plays one animation.

use super::modifier::MAX_RATE;
use crate::compile::clip_names::{Baseline, ClipName};
use crate::compile::library::Treatment;
use crate::decide::Command;
use crate::decide::clock::{ClockPlace, ClockState, Player};
use crate::decide::direct::{DirectClip, Run};
use crate::decide::fold::LoneClip;
use crate::decide::playable::Playable;
use crate::decide::probe::ProbeId;
use crate::decide::sets::ClipsBySet;
use crate::decide::span::{Mode, Position};
use crate::decide::sync::Gearing;
use crate::model::{Reference, RootMotion};
use crate::prelude::*;
use crate::words::Factor;
use std::sync::LazyLock;
use throng_core::asset::Asset;
use throng_core::bake::RootModes;
use throng_core::program::tape::Term;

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
    pub start_phase: Option<Input>,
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
            &[("start_phase", &self.start_phase, Unit::Phase), ("start_time", &self.start_time, Unit::Seconds)],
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
        let threshold = cx.constant_or("event_weight", &self.event_weight, Type::Float, 0.0)?.smaller(1.0);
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
            direct: None,
            owns_clock: false,
        };
        cx.note_clips(node.names.iter());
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

    /// Reads its input, and gives what turns that into a phase of any clip.
    fn read(self, step: &mut Step, site: Site) -> impl Fn(&Playable) -> f64 + use<> {
        let value = f64::from(step.scalar(self.0, site));
        move |clip| match self.1 {
            Unit::Phase => value.clamp(0.0, 1.0),
            Unit::Seconds => clip.phase_at(value),
            // A little late, since the keys' own times are rounded.
            Unit::Frames => clip.phase_at(value / f64::from(clip.frame_rate) * (1.0 + 3e-7)),
        }
    }
}

/// Rounds a phase up, so that a stepped track shows the key that is there and not the one before.
fn held(phase: f64) -> f32 {
    if f64::from(phase as f32) < phase { (phase as f32).next_up() } else { phase as f32 }
}

/// What the host has told a clip. Only a clip with a name has room for it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Orders {
    /// An index into its clips.
    pub choice: u32,
    pub rate: Factor,
    /// A time above 0 that the next step first plays to, or 0 for none.
    pub scrub: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ClipNode {
    /// Its clip, then the alternatives.
    names: Vec<ClipName>,
    baseline: Option<Baseline>,
    root: RootModes,
    bindings: Vec<ClipsBySet>,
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
    /// That clip, if its steps need not all be listed.
    direct: Option<DirectClip>,
    owns_clock: bool,
}

impl ClipNode {
    pub(super) fn has_reference(&self) -> bool {
        self.baseline.is_some()
    }

    /// Whether it can play more than one lap, which takes a clip of some length.
    pub(crate) fn loops(&self, asset: &Asset) -> bool {
        let mut clips = self.names.iter().flat_map(|name| name.by_set.iter().chain([&name.default])).flatten();
        self.mode != Mode::Once && clips.any(|&clip| asset.clips()[clip].duration > 0.0)
    }

    /// Its clip and how it ends, if the node whose clock it follows can play it in its place.
    pub(super) fn follower(&self) -> Option<(DirectClip, Mode)> {
        self.direct.clone().filter(|_| self.orders.is_none() && !self.owns_clock).map(|clip| (clip, self.mode))
    }

    pub(super) fn lone(&self) -> Option<LoneClip> {
        let is_lone = self.orders.is_none() && self.owns_clock && self.mode == Mode::Loop;
        self.direct.clone().filter(|_| is_lone).map(|clip| LoneClip { clock: self.clock.address, clip })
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
        let start = match self.start {
            Some(start) => {
                let phase = start.read(step, site)(&step.graph.library[clip as usize]);
                self.gearing(step, site, clip).aim(Position::default(), phase)
            }
            None => Position { lap: 0, phase: f64::from(self.mode == Mode::Once && visit.rate < 0.0) },
        };
        view::<ClockState>(step.state, self.clock.address(visit)).seek(start);
    }

    fn gearing<'a>(&self, step: &mut Step<'a>, site: Site, clip: u32) -> Gearing<'a> {
        let (graph, offset) = (step.graph, self.offset.map_or(0.0, |offset| step.scalar(offset, site)));
        Gearing::new(self.mode, offset, self.clock.group.and_then(|group| graph.library[clip as usize].warp(group)))
    }

    /// Where its clock is, and where that must go for a clip to show a time.
    fn aim(&self, step: &mut Step, site: Site, visit: &Visit, clip: u32, time: f32) -> (Position, Position) {
        let now = step.clock_state(self.clock, visit).position();
        (now, self.gearing(step, site, clip).aim(now, step.graph.library[clip as usize].phase_at(time.into())))
    }

    /// Whether it is stopped or over. If not, asks for a step to end when it will be.
    fn is_at_rest(&self, step: &mut Step, visit: &Visit, clip: u32) -> bool {
        let clock = *step.clock_state(self.clock, visit);
        let left = if visit.rate < 0.0 { clock.phase.get() } else { 1.0 - clock.phase.get() };
        if self.mode == Mode::Once && visit.rate != 0.0 {
            let seconds = left * step.graph.library[clip as usize].duration / f64::from(visit.rate.abs());
            step.due_in((seconds - step.dt) as f32);
        }
        let is_over = self.mode == Mode::Once && left == 0.0 && clock.flags & ClockState::MOVED != 0;
        is_over || clock.flags & ClockState::STOPPED != 0
    }

    fn orders(&self, state: &mut [u32], base: usize) -> Orders {
        self.orders.map_or(Orders::zeroed(), |offset| *view(state, base + offset))
    }

    #[inline(never)]
    fn step_in_full(&self, step: &mut Step, node: &Node, visit: &Visit) {
        let (site, library) = (node.site(visit), &step.graph.library);
        let orders = self.orders(step.state, site.base);
        let binding = &self.bindings[(orders.choice as usize).min(self.bindings.len() - 1)];
        let playing = self.playing.is_none_or(|playing| step.flag(playing, site));
        let rate = (visit.rate * orders.rate.get()).clamp(-MAX_RATE, MAX_RATE);
        let visit = Visit { rate, ..*visit };
        let clips = step.clips_of(binding);
        let clips = clips.into_iter().filter(|&(_, weight)| weight > 0.0);
        let still = |clip, weight, offset| Player { offset, ..Player::new(clip, node.id, &visit.times(weight)) };

        // A missing clip is over, and leaves the clock alone.
        let present = clips.clone().rfind(|&(clip, _)| library[clip as usize].source.is_some());
        let shown = self.shown.map(|point| point.read(step, site));
        let Some((main, _)) = present.filter(|_| shown.is_none() && visit.hold < 0.0) else {
            let otherwise = if present.is_some() { visit.hold } else { 1.0 };
            let phase = |clip| shown.as_ref().map_or(otherwise, |shown| held(shown(&library[clip as usize])));
            return clips.for_each(|(clip, weight)| step.play(still(clip, weight, phase(clip))));
        };

        let clock = self.join_clock(step, site, &visit, main);
        if let Some(offset) = self.orders.filter(|_| orders.scrub > 0.0 && !step.frozen) {
            let (now, to) = self.aim(step, site, &visit, main, orders.scrub);
            step.work.clocks[clock as usize].skip = to.laps_since(now);
            view::<Orders>(step.state, site.base + offset).scrub = 0.0;
        }
        let offset = self.offset.map_or(0.0, |offset| step.scalar(offset, site));
        let resting = self.rest.filter(|_| !playing || self.is_at_rest(step, &visit, main));
        for (clip, weight) in clips {
            let weight = if resting.is_some() { 0.0 } else { weight };
            step.play_part(&visit, weight, |step, visit| {
                let visit = Visit { rate: if playing { rate } else { 0.0 }, ..visit };
                step.play(match library[clip as usize].source {
                    Some(_) => Player { offset, ..self.player(clip, clock, node, &visit) },
                    None => still(clip, weight, 1.0),
                });
            });
        }
        if let Some(rest) = resting {
            step.play(Player { probe: ProbeId::NONE, ..still(rest, 1.0, 0.0) });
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
        cx.has_deadlines |= self.rest.is_some();
        cx.notifying += usize::from(self.notifies);
        let has_options =
            self.shown.is_some() || self.playing.is_some() || self.offset.is_some() || self.rest.is_some();
        let is_one_clip = self.names[0].default.is_some() && self.bindings[0].by_set.is_empty();
        self.plain = (is_one_clip && !has_options).then_some(self.bindings[0].default);
        let direct = self.plain.filter(|_| self.mode != Mode::PingPong && !self.notifies);
        self.direct = direct.and_then(|clip| DirectClip::new(&cx.library, clip, self.event_weight < f32::MAX));
        self.owns_clock = context.clock.is_none();
        Ok(Needs::clips(
            self.bindings.iter().map(ClipsBySet::breadth).max().unwrap_or(1) + usize::from(self.rest.is_some()),
        ))
    }

    #[inline(never)]
    fn step(&self, step: &mut Step, node: &Node, visit: &Visit) {
        let site = node.site(visit);
        let has_orders = self.orders.is_some_and(|offset| {
            *view::<[u32; words::<Orders>()]>(step.state, site.base + offset) != [0; words::<Orders>()]
        });
        if let Some(DirectClip { clip, seconds, marks }) = &self.direct
            && self.owns_clock
            && !has_orders
            && visit.hold < 0.0
        {
            let (address, speed) = ((visit.frame + self.clock.address) as usize, f64::from(visit.rate) / seconds);
            let run = Run { address, speed, mode: self.mode, marks, probe: visit.probe, weight: visit.weight };
            if let Some(phase) = step.run_directly(run) {
                if visit.posed() {
                    step.write_term(Term { clip: *clip, phase: phase.0, weight: visit.share });
                }
                return;
            }
        }
        self.step_listed(step, node, visit, has_orders);
    }

    fn command(&self, step: &mut Step, node: &Node, frame: usize, command: &Command) -> Result<f32> {
        let visit = Visit { frame: frame as u32, ..Visit::WHOLE };
        let site = node.site(&visit);
        let mut orders = self.orders(step.state, site.base);
        let clip = self.bindings[(orders.choice as usize).min(self.bindings.len() - 1)].clip(step.stack());
        let needs_name = || Error::argument("only a clip under `nodes` can be told that; give it a name there");
        match *command {
            Command::Stop { .. } => step.clock_state(self.clock, &visit).flags |= ClockState::STOPPED,
            Command::Resume => step.clock_state(self.clock, &visit).flags &= !ClockState::STOPPED,
            Command::Replay => (step.clock_state(self.clock, &visit).flags, orders.scrub) = (0, 0.0),
            Command::Seek { time, events: true } => {
                orders.scrub = self.orders.map(|_| time.larger(f32::MIN_POSITIVE)).ok_or_else(needs_name)?
            }
            Command::Seek { time, events: false } => {
                let to = self.aim(step, site, &visit, clip, time).1;
                step.clock_state(self.clock, &visit).seek(to);
                orders.scrub = 0.0;
            }
            Command::SetRate(rate) => orders.rate = self.orders.map(|_| Factor::new(rate)).ok_or_else(needs_name)?,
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
            out.own("orders", offset, record!(Orders { choice: choice, rate: Shape::Factor, scrub: Shape::FINITE }));
        }
    }
}
