//! `state_machine` plays one state, and takes at most one transition a step.

use crate::NameId;
use crate::decide::fade::DEFAULT_BLEND;
use crate::decide::probe::{Progress, Purpose};
use crate::decide::turns::{Occupant, Turns};
use crate::decide::walk::INSTANT;
use crate::decide::{Command, EventKind, EventRecord};
use crate::expr::Code;
use crate::model::{Ease, OneOrMany};
use crate::prelude::*;
use crate::words::Wide;
use throng_core::find;

/// States, each of which is any pose and starts from its beginning when it is entered.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Setters)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct StateMachine {
    /// By name.
    pub states: IndexMap<String, Pose>,
    /// The state to start in. Default: the first.
    pub initial: Option<String>,
    /// The first that is allowed is taken.
    #[serde(default)]
    pub transitions: Vec<Transition>,
    /// Seconds that a transition takes unless it says otherwise. Default: 0.2.
    pub blend: Option<Input>,
    /// How many states can be fading at once. Default: 4.
    pub max_fading: Option<usize>,
}

/// A way from one state to another. It is allowed when all of `when`, `exit` and `after` that are given hold.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Setters)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct Transition {
    /// The states that it leaves. Default: any but `to`.
    pub from: Option<OneOrMany>,
    /// The state that it enters. Listing it in `from` too restarts it.
    pub to: String,
    /// A condition or a trigger.
    pub when: Option<Input>,
    /// How much of the state's clip must have played: 1 is its end, and 2 the end of a second lap.
    pub exit: Option<Input>,
    /// Seconds that must have passed in the state.
    pub after: Option<Input>,
    /// Seconds that it takes. Default: the machine's.
    pub blend: Option<Input>,
    /// How the weight rises.
    #[serde(default)]
    pub ease: Ease,
    /// It switches at once, and inertialization hides the jump. The old state then costs nothing.
    #[serde(default)]
    pub inertial: bool,
    /// Another transition can start before it is over. Default: true.
    pub interruptible: Option<bool>,
    /// Higher ones are tried first, and equal ones in their order. Default: 0.
    #[serde(default)]
    pub priority: i32,
}

impl Transition {
    /// A transition from any other state, which is always allowed.
    pub fn new(to: impl Into<String>) -> Self {
        Self { to: to.into(), ..Self::default() }
    }
}

impl StateMachine {
    /// Adds a state.
    pub fn state(mut self, name: impl Into<String>, pose: impl Into<Pose>) -> Self {
        self.states.insert(name.into(), pose.into());
        self
    }

    /// Adds a transition after the others.
    pub fn transition(mut self, transition: Transition) -> Self {
        self.transitions.push(transition);
        self
    }

    pub(super) fn resolve<'m>(&'m self, cx: &mut Resolver<'m>) -> Result<Kind> {
        if self.states.is_empty() {
            return cx.fail("states", "a state machine needs a state");
        }
        for (name, pose) in &self.states {
            cx.within("states", |cx| cx.child(name, name, pose))?;
        }
        let state = |cx: &Resolver, key: &str, name: &str| {
            let known = || find("state", name, self.states.keys().map(String::as_str));
            self.states.get_index_of(name).map_or_else(known, Ok).map_err(|error| cx.locate(key, error))
        };
        let blend = cx.number("blend", &self.blend, DEFAULT_BLEND)?;
        let mut ways_out = vec![Vec::new(); self.states.len()];
        let edges = cx.each("transitions", &self.transitions, |cx, index, transition| {
            let to = state(cx, "to", &transition.to)?;
            let from: Vec<usize> = match &transition.from {
                Some(OneOrMany(names)) => names.iter().map(|name| state(cx, "from", name)).collect::<Result<_>>()?,
                None => (0..self.states.len()).filter(|&from| from != to).collect(),
            };
            cx.spend(1 + from.len())?;
            from.into_iter().for_each(|from| ways_out[from].push(index as u32));
            Ok(Edge {
                to,
                when: cx.optional("when", &transition.when, Type::Bool)?,
                exit: cx.constant_or("exit", &transition.exit, Type::Float, 0.0)?,
                after: cx.optional("after", &transition.after, Type::Float)?,
                blend: cx.optional("blend", &transition.blend, Type::Float)?.unwrap_or(blend),
                ease: transition.ease,
                inertial: cx.inertial(transition.inertial),
                locks: transition.interruptible == Some(false),
            })
        })?;
        cx.note_states(self);
        let priority = |&index: &u32| std::cmp::Reverse(self.transitions[index as usize].priority);
        ways_out.iter_mut().for_each(|ways| ways.sort_by_key(priority));
        let conditions: Vec<_> = edges.iter().map(|edge| edge.only_condition(&cx.tree.code)).collect();
        Ok(Kind::StateMachine(MachineNode {
            lookouts: ways_out.iter().map(|ways| Lookout::new(ways, &edges, &conditions)).collect(),
            names: self.states.keys().map(|name| cx.intern(name)).collect(),
            initial: self.initial.as_ref().map_or(Ok(0), |name| state(cx, "initial", name))?,
            edges,
            ways_out,
            own: cx.reserve(words::<InState>()),
            stamp: cx.reserve(1),
            turns: cx.turns(self.max_fading)?,
        }))
    }
}

#[derive(Clone, Debug, PartialEq)]
struct Edge {
    to: usize,
    when: Option<Operand>,
    exit: f32,
    after: Option<Operand>,
    blend: Operand,
    ease: Ease,
    inertial: bool,
    locks: bool,
}

impl Edge {
    /// Its condition, if it waits for nothing else and reading that changes nothing.
    fn only_condition(&self, code: &Code) -> Option<Operand> {
        self.when.filter(|&when| self.after.is_none() && self.exit <= 0.0 && code.filters(when).next().is_none())
    }
}

/// What a state has to keep an eye on.
#[derive(Clone, Debug, PartialEq)]
struct Lookout {
    /// The conditions of its ways out, if it stays while all are false, and reading them changes nothing.
    conditions: Option<Vec<Operand>>,
    /// Some way out has an `exit`.
    has_exit: bool,
    /// The last whole lap after which it may be left without a fade, or 0.
    last_cut: f32,
}

impl Lookout {
    fn new(ways: &[u32], edges: &[Edge], conditions: &[Option<Operand>]) -> Self {
        let conditions = ways.iter().map(|&way| conditions[way as usize]).collect();
        let ways = || ways.iter().map(|&way| &edges[way as usize]);
        let fades = |edge: &Edge| !edge.inertial && edge.blend.as_constant().is_some_and(|seconds| seconds > INSTANT);
        let cuts = ways().filter(|edge| !fades(edge) && edge.exit.fract() == 0.0);
        Self {
            conditions,
            has_exit: ways().any(|edge| edge.exit > 0.0),
            last_cut: cuts.map(|edge| edge.exit).fold(0.0, f32::larger),
        }
    }
}

/// How far the current state has got.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct InState {
    pub seconds: Wide,
    /// Until so many seconds, no transition may start.
    pub locked_for: f32,
    /// The laps that its clip has finished, and those with the part of the present one.
    pub laps: f32,
    pub played: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct MachineNode {
    names: Vec<NameId>,
    initial: usize,
    edges: Vec<Edge>,
    /// For each state, the edges to try, in order.
    ways_out: Vec<Vec<u32>>,
    lookouts: Vec<Lookout>,
    own: usize,
    stamp: usize,
    turns: Turns,
}

impl MachineNode {
    /// The transitions that wait for more than a lap, though none of their states is among those that `loop`.
    pub(crate) fn exits_beyond_reach(&self, loops: &[bool]) -> impl Iterator<Item = usize> {
        let mut is_reached: Vec<bool> = self.edges.iter().map(|edge| edge.exit <= 1.0).collect();
        for (ways, _) in self.ways_out.iter().zip(loops).filter(|(_, loops)| **loops) {
            ways.iter().for_each(|&way| is_reached[way as usize] = true);
        }
        (0..is_reached.len()).filter(move |&index| !is_reached[index])
    }

    /// A machine within a state that is fading away goes on, but the host has heard the last of it.
    #[cold]
    fn enter(&self, step: &mut Step, node: &Node, visit: &Visit, to: usize, seconds: f32, ease: Ease) {
        let (frame, base) = (visit.frame as usize, node.site(visit).base);
        if step.is_current(node, frame) {
            step.leave_states(node, frame, visit.weight);
            step.emit(EventRecord::new(EventKind::Entered, self.names[to], Some(node.id), visit.weight));
        }
        self.turns.enter(step.state, base, to, seconds, ease);
        *view(step.state, base + self.own) = InState::zeroed();
    }

    /// The current state, if it has all the weight and nothing can change that in this step, as in most.
    #[inline(always)]
    fn stays(&self, step: &mut Step, site: Site) -> Option<Occupant> {
        let occupant = Occupant::of(self.turns.fade.settled(step.state, site.base)?);
        for condition in self.lookouts[occupant.child].conditions.as_ref()? {
            if step.flag(*condition, site) {
                return None;
            }
        }
        let InState { seconds, locked_for, .. } = *self.own(step, site);
        (seconds.get() >= locked_for.into() && !step.tracing).then_some(occupant)
    }

    #[inline(never)]
    fn step_in_full(&self, step: &mut Step, node: &Node, visit: &Visit) {
        let mut site = node.site(visit);
        // Nobody has seen the pose that a machine had when it lost its weight, so there is nothing to fade from.
        let was_started = *view::<u32>(step.state, site.base + self.stamp) != 0;
        site.snap |= !step.was_active(site.base + self.stamp) && was_started;
        let mut current =
            self.turns.current(step.state, site.base).map(|occupant| occupant.child).unwrap_or_else(|| {
                self.enter(step, node, visit, self.initial, 0.0, Ease::Linear);
                self.initial
            });
        if !step.frozen
            && let Some(edge) = self.choose(step, site, current)
        {
            self.take(step, (node, site), visit, edge);
            current = edge.to;
        }
        let (dt, lookout, own) = (step.dt, &self.lookouts[current], self.own(step, site));
        own.seconds = Wide::new(own.seconds.get() + dt);
        let purpose = if own.played < lookout.last_cut { Purpose::ListenForEnd } else { Purpose::Listen };
        let probe = if lookout.has_exit | step.tracing { step.probe(node, visit, purpose) } else { visit.probe };
        self.turns.visit(step, (node, site), visit, probe, |_, visit| visit);
    }

    /// The first edge out of a state that is allowed. Asks for a step to end when a later one's time comes.
    #[inline(always)]
    fn choose(&self, step: &mut Step, site: Site, from: usize) -> Option<&Edge> {
        let locked_for = self.own(step, site).locked_for;
        let is_locked = locked_for > 0.0 && self.waits(step, site, locked_for);
        for &index in &self.ways_out[from] {
            let edge = &self.edges[index as usize];
            // The condition is read whether or not the time has come, so that its filters keep running.
            let holds = edge.when.is_none_or(|when| step.flag(when, site));
            let waits = edge.after.is_some_and(|after| {
                let until = step.scalar(after, site);
                self.waits(step, site, until)
            });
            if holds && !waits && !is_locked && self.own(step, site).played >= edge.exit {
                return Some(edge);
            }
        }
        None
    }

    #[inline(always)]
    fn own<'s>(&self, step: &'s mut Step, site: Site) -> &'s mut InState {
        view(step.state, site.base + self.own)
    }

    /// Whether the state has lasted less than so many seconds. If so, asks for a step to end when it has.
    #[inline(never)]
    fn waits(&self, step: &mut Step, site: Site, until: f32) -> bool {
        let left = f64::from(until) - self.own(step, site).seconds.get();
        step.due_in((left - step.dt) as f32);
        left > INSTANT.into()
    }

    #[cold]
    fn take(&self, step: &mut Step, (node, site): (&Node, Site), visit: &Visit, edge: &Edge) {
        let seconds = if site.snap { 0.0 } else { step.scalar(edge.blend, site) };
        let fade = step.cross_fade(seconds, edge.inertial);
        self.enter(step, node, visit, edge.to, fade, edge.ease);
        self.own(step, site).locked_for = if edge.locks { seconds } else { 0.0 };
        self.ask_for_times(step, site, edge.to);
    }

    /// Asks for steps to end at the times that a state which was just entered waits for.
    fn ask_for_times(&self, step: &mut Step, site: Site, state: usize) {
        let locked_for = self.own(step, site).locked_for;
        step.due_in(locked_for - step.dt as f32);
        for after in self.ways_out[state].iter().filter_map(|&index| self.edges[index as usize].after) {
            let after = step.scalar(after, site);
            step.due_in(after - step.dt as f32);
        }
    }
}

impl Behavior for MachineNode {
    const NAME: &str = "state_machine";

    fn lower(&mut self, cx: &mut Lowerer, id: NodeId, context: &Context) -> Result<Needs> {
        cx.turns(id, &mut self.turns, 0, context)
    }

    fn step(&self, step: &mut Step, node: &Node, visit: &Visit) {
        let site = node.site(visit);
        let Some(occupant) = self.stays(step, site) else { return self.step_in_full(step, node, visit) };
        let (dt, own) = (step.dt, self.own(step, site));
        own.seconds = Wide::new(own.seconds.get() + dt);
        *view(step.state, site.base + self.stamp) = step.count;
        step.visit(
            node.children[occupant.child],
            &Visit { frame: self.turns.frame(site.base, occupant) as u32, ..*visit },
        );
    }

    fn hear(&self, step: &mut Step, base: usize, progress: Option<Progress>) {
        // A state without a clip has nothing to wait for.
        let Progress { played, wraps, speed, loops } =
            progress.unwrap_or(Progress { played: 1.0, wraps: 0.0, speed: 0.0, loops: false });
        let own = view::<InState>(step.state, base + self.own);
        own.laps = if loops { own.laps + wraps } else { 0.0 };
        let played = own.laps + played;
        own.played = played + speed * INSTANT;
        if let Some(current) = self.turns.current(step.state, base).filter(|_| speed > 0.0) {
            for &index in &self.ways_out[current.child] {
                step.due_in((self.edges[index as usize].exit - played) / speed);
            }
        }
    }

    fn command(&self, step: &mut Step, node: &Node, frame: usize, command: &Command) -> Result<f32> {
        let Command::Enter { state, blend } = *command else { return Err(command.refused_by(node)) };
        let to = self.names.iter().position(|&name| name == state);
        let to =
            to.ok_or_else(|| Error::unknown("state", step.graph.name(state), node.labels.iter().map(String::as_str)))?;
        self.enter(step, node, &Visit { frame: frame as u32, ..Visit::WHOLE }, to, blend, Ease::Linear);
        Ok(0.0)
    }

    fn turns(&self) -> Option<&Turns> {
        Some(&self.turns)
    }

    fn state_name(&self, state: &mut [u32], base: usize) -> Option<NameId> {
        self.turns.current(state, base).map(|occupant| self.names[occupant.child])
    }

    fn describe(&self, out: &mut Description) {
        let (elapsed, finite) = (Shape::Wide(0.0, f64::MAX), || Shape::FINITE);
        let in_state = record!(InState { seconds: elapsed, locked_for: finite(), laps: finite(), played: finite() });
        out.own("in_state", self.own, in_state);
        out.own("stamp", self.stamp, Shape::Count);
        out.turns(&self.turns, None);
    }
}
