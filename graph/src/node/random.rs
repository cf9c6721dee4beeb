//! `random` plays a pose picked by chance, from the character's own seed.

use super::modifier::MAX_RATE;
use crate::decide::fade::DEFAULT_BLEND;
use crate::decide::probe::{Progress, Purpose};
use crate::decide::turns::Turns;
use crate::decide::walk::INSTANT;
use crate::model::Ease;
use crate::prelude::*;
use crate::words::read;

/// One of several poses, picked anew each time that the node becomes active.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Setters)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct Random {
    /// In a file, a name alone will do for each.
    #[serde(deserialize_with = "names_or_tables")]
    #[schemars(with = "NamesOr<Choice>")]
    pub choices: Vec<Choice>,
    /// When else it picks.
    #[serde(default)]
    pub repick: Repick,
    /// How many poses can be fading at once. Default: 4.
    pub max_fading: Option<usize>,
}

/// When a random node picks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Repick {
    /// Only when it becomes active.
    #[default]
    Entry,
    /// Also whenever the pose's clip has ended.
    End,
}

/// A pose that a random node may pick.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Setters)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct Choice {
    /// What plays.
    pub pose: Pose,
    /// Relative to the others'. If all are 0 they are equal. Default: 1.
    pub chance: Option<Input>,
    /// The fewest and the most times that it repeats before the next pick. Default: none.
    pub repeats: Option<[u16; 2]>,
    /// Seconds that the fade to it takes. Default: 0.2.
    pub blend: Option<Input>,
    /// The lowest and the highest rate that it is given. Default: 1.
    pub rate: Option<[f32; 2]>,
    /// It holds one random frame in place of playing.
    #[serde(default)]
    pub still: bool,
}

impl Choice {
    /// A pose with a chance of 1.
    pub fn new(pose: impl Into<Pose>) -> Self {
        Self { pose: pose.into(), chance: None, repeats: None, blend: None, rate: None, still: false }
    }
}

impl From<String> for Choice {
    fn from(name: String) -> Self {
        Self::new(name)
    }
}

impl Random {
    /// A pick among `choices`.
    pub fn new(choices: impl Into<Vec<Choice>>) -> Self {
        Self { choices: choices.into(), repick: Repick::Entry, max_fading: None }
    }

    pub(super) fn resolve<'m>(&'m self, cx: &mut Resolver<'m>) -> Result<Kind> {
        let options = cx.each("choices", &self.choices, |cx, index, choice| {
            cx.listed_child(Some("pose"), index, &choice.pose)?;
            let (repeats, rate) = (choice.repeats.unwrap_or_default(), choice.rate.unwrap_or([1.0; 2]));
            if repeats[0] > repeats[1] {
                return cx.fail("repeats", "give the fewest repeats first");
            }
            if !rate.iter().all(|rate| rate.abs() <= MAX_RATE) {
                return cx.fail("rate", format!("a rate must be within {MAX_RATE} of 0"));
            }
            let (chance, blend) =
                (cx.number("chance", &choice.chance, 1.0)?, cx.number("blend", &choice.blend, DEFAULT_BLEND)?);
            Ok(Pick {
                chance,
                repeats,
                blend,
                rate: if rate == [0.0; 2] { [1.0; 2] } else { rate },
                still: choice.still,
            })
        })?;
        if options.is_empty() {
            return cx.fail("choices", "a random node needs a choice");
        }
        let (own, repicks) = (cx.reserve(words::<Turn>()), self.repick == Repick::End);
        Ok(Kind::Random(RandomNode { options, repicks, own, turns: cx.turns(self.max_fading)? }))
    }
}

#[derive(Clone, Debug, PartialEq)]
struct Pick {
    chance: Operand,
    repeats: [u16; 2],
    blend: Operand,
    rate: [f32; 2],
    still: bool,
}

/// How far the current pick has got.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Turn {
    pub stamp: u32,
    /// The plays that are still to finish.
    pub plays: f32,
    /// A clip that does not loop has reached its end.
    pub is_over: u32,
}

/// The start of each frame: what was drawn for the pose in it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Drawn {
    pub rate: f32,
    /// The phase that it holds, or -1.
    pub hold: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct RandomNode {
    options: Vec<Pick>,
    repicks: bool,
    own: usize,
    turns: Turns,
}

impl RandomNode {
    /// A choice drawn by the chances.
    fn draw(&self, step: &mut Step, site: Site) -> usize {
        let first = step.work.numbers.len();
        for option in &self.options {
            let chance = step.scalar(option.chance, site).clamp(0.0, 1e9);
            step.work.numbers.push(step.work.numbers[first..].last().unwrap_or(&0.0) + chance);
        }
        let (draw, sums) = (step.draw(), &step.work.numbers[first..]);
        let total = sums[sums.len() - 1];
        let index = if total > 0.0 {
            sums.partition_point(|&sum| sum <= draw * total)
        } else {
            (draw * sums.len() as f32) as usize
        };
        let index = index.min(sums.len() - 1);
        step.work.numbers.truncate(first);
        index
    }

    fn pick(&self, step: &mut Step, node: &Node, visit: &Visit, fades: bool) {
        let site = node.site(visit);
        let index = self.draw(step, site);
        let Pick { repeats: [fewest, most], blend, rate: [slowest, fastest], still, .. } = self.options[index];
        let seconds = if fades && !site.snap { step.scalar(blend, site) } else { 0.0 };
        // A loop that is picked again plays on. A fresh copy would fire the lap's first events a second time.
        let loops = fades && view::<Turn>(step.state, site.base + self.own).is_over == 0;
        let frame = match self.turns.current(step.state, site.base).filter(|occupant| loops && occupant.child == index)
        {
            Some(occupant) => self.turns.frame(site.base, occupant),
            None => {
                step.leave_states(node, visit.frame as usize, visit.weight);
                self.turns.enter(step.state, site.base, index, seconds, Ease::Linear)
            }
        };
        let (rate, hold) = (slowest + (fastest - slowest) * step.draw(), if still { step.draw() } else { -1.0 });
        *view(step.state, frame) = Drawn { rate, hold };
        let plays = 1 + u32::from(fewest) + (step.draw() * (f32::from(most - fewest) + 1.0)) as u32;
        *view(step.state, site.base + self.own) = Turn { stamp: step.count, plays: plays as f32, is_over: 0 };
    }
}

impl Behavior for RandomNode {
    const NAME: &str = "random";

    fn lower(&mut self, cx: &mut Lowerer, id: NodeId, context: &Context) -> Result<Needs> {
        cx.turns(id, &mut self.turns, words::<Drawn>(), context)
    }

    fn step(&self, step: &mut Step, node: &Node, visit: &Visit) {
        let site = node.site(visit);
        let (was_active, turn) =
            (step.was_active(site.base + self.own), *view::<Turn>(step.state, site.base + self.own));
        match self.turns.current(step.state, site.base) {
            None => self.pick(step, node, visit, false),
            Some(_) if step.frozen => {}
            Some(_) if !was_active || turn.plays <= 0.0 => self.pick(step, node, visit, was_active),
            Some(occupant) if turn.is_over != 0 => {
                step.leave_states(node, visit.frame as usize, visit.weight);
                step.state[self.turns.frame(site.base, occupant)..][words::<Drawn>()..self.turns.frame_words].fill(0);
                view::<Turn>(step.state, site.base + self.own).is_over = 0;
            }
            Some(_) => {}
        }
        let probe = if self.repicks { step.probe(node, visit, Purpose::Listen) } else { visit.probe };
        self.turns.visit(step, (node, site), visit, probe, |state, visit| {
            let Drawn { rate, hold } = read(state, visit.frame as usize);
            Visit {
                rate: (visit.rate * rate).clamp(-MAX_RATE, MAX_RATE),
                hold: if hold < 0.0 { visit.hold } else { hold },
                ..visit
            }
        });
    }

    fn hear(&self, step: &mut Step, base: usize, progress: Option<Progress>) {
        let Some(Progress { played, wraps, speed, loops }) = progress else { return };
        let turn = view::<Turn>(step.state, base + self.own);
        turn.is_over = (!loops && played >= 1.0).into();
        turn.plays -= if loops { wraps } else { turn.is_over as f32 };
        let left = if loops { turn.plays - played } else { 1.0 - played };
        if loops && turn.plays > 0.0 && speed > 0.0 {
            // A little late rather than early, so that the lap is over before the next pick counts its own.
            step.due_in(left / speed + 2.0 * INSTANT);
        } else if !loops && speed > 0.0 {
            step.due_in(left / speed);
        }
    }

    fn turns(&self) -> Option<&Turns> {
        Some(&self.turns)
    }

    fn describe(&self, out: &mut Description) {
        out.own("turn", self.own, record!(Turn { stamp: Shape::Count, plays: Shape::FINITE, is_over: Shape::Count }));
        out.turns(&self.turns, Some(record!(Drawn { rate: Shape::FINITE, hold: Shape::Float(-1.0, 1.0) })));
    }
}
