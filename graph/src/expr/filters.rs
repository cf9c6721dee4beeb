//! The functions with memory.
//!
//! An input is taken to have held its value through the whole step, and each filter solves that step exactly, so
//! the frame rate does not change its path. A body's memory is finite, but it may hold any such values.

use super::math::{self, stored};
use super::signature::Shape::{Any, Bool, Continuous, Float, Int, Linear, List};
use super::signature::{Body, Function, Shape};
use crate::random::uniform;
use Gaps::{Counts, Latches, Smooths, Tracks};
use throng_simd::MinMax;

/// Steps that should add up to a duration may miss it by rounding. This many seconds short is on time.
const ON_TIME: f64 = 1e-6;
/// A decay this near its goal has arrived, so that a weight does reach 0 and its branch stops costing time.
const SETTLED: f64 = 1e-6;
/// What `since` gives for something that never happened.
const NEVER: f64 = 1e9;
/// The slices of its window that `average` keeps.
const SLICES: usize = 8;
/// The lattice points after which `noise` repeats.
const NOISE_PERIOD: u32 = 1 << 24;

pub struct Filter {
    pub gaps: Gaps,
    /// The numbers remembered: so many for each component of the result, and so many more.
    memory: (usize, usize),
    pub step: fn(FilterCall),
}

impl Filter {
    pub fn memory(&self, width: usize) -> usize {
        self.memory.0 * width + self.memory.1
    }
}

/// What a filter makes of steps that it missed, and of steps of no time.
#[derive(Clone, Copy, PartialEq)]
pub enum Gaps {
    /// Starts afresh after missed steps, and whenever blends are to finish at once.
    Smooths,
    /// Starts afresh after missed steps.
    Tracks,
    /// Goes on from where it was.
    Counts,
    /// Goes on from where it was, and remembers even a step of no time, which may be the only one to show a trigger.
    Latches,
}

pub struct FilterCall<'a> {
    /// The arguments, to be replaced by the result.
    pub registers: &'a mut [f64],
    pub memory: &'a mut [f64],
    /// The number of the result's components.
    pub width: usize,
    /// The memory is not to be used: the filter starts at its input.
    pub fresh: bool,
    /// Seconds, at least 0.
    pub dt: f64,
    /// As [`Env::advance`](super::Env::advance).
    pub advance: f64,
    pub time: f64,
    pub seed: u32,
    pub stream: u32,
}

#[rustfmt::skip]
pub static FILTERS: &[Function] = &[
    row("limit", &[Continuous, Float], Continuous, Smooths, (1, 0), limit),
    row("limit", &[Float, Float, Float], Float, Smooths, (1, 0), |step| wrapped(step, limit)),
    row("smooth", &[Continuous, Float], Continuous, Smooths, (1, 0), smooth),
    row("smooth", &[Float, Float, Float], Float, Smooths, (1, 0), |step| wrapped(step, smooth)),
    row("tween", &[Continuous, Float], Continuous, Smooths, (2, 1), tween),
    row("spring", &[Linear, Float, Float], Linear, Smooths, (2, 0), spring),
    row("spring", &[Linear, Float, Float, Linear], Linear, Smooths, (2, 0), spring),
    row("average", &[Linear, Float], Linear, Smooths, (SLICES + 1, 1), average),
    row("deriv", &[Linear], Linear, Tracks, (2, 0), deriv),
    row("deriv", &[Float, Float], Float, Tracks, (2, 0), deriv),
    row("delay", &[Any, Float], Any, Tracks, (2, 1), delay),
    row("delay", &[Any, Float, Float], Any, Tracks, (2, 1), delay),
    row("band", &[Float, List(&Float), Float], Int, Tracks, (0, 1), band),
    row("integrate", &[Linear], Linear, Counts, (1, 0), integrate),
    row("integrate", &[Linear, Float, Float], Linear, Counts, (1, 0), integrate),
    row("noise", &[Float], Float, Counts, (0, 1), noise),
    row("hold", &[Any, Bool], Any, Latches, (1, 1), hold),
    row("since", &[Bool], Float, Latches, (0, 2), since),
    row("rand", &[], Float, Latches, (0, 0), |step| step.registers[0] = uniform(step.seed, step.stream, 0).into()),
    row("rand", &[Bool], Float, Latches, (0, 2), rand),
];

/// In place of `deriv` for a value that only the host changes, and so once an advance, however that is cut into steps.
#[rustfmt::skip]
pub static STEADY_DERIV: Function =
    row("deriv", &[Linear], Linear, Tracks, (2, 0), |step| deriv(FilterCall { dt: step.advance, ..step }));

const fn row(
    name: &'static str,
    parameters: &'static [Shape],
    result: Shape,
    gaps: Gaps,
    memory: (usize, usize),
    step: fn(FilterCall),
) -> Function {
    Function { name, parameters, result, body: Body::Filter(Filter { gaps, memory, step }) }
}

/// In degrees between rotations.
#[inline(always)]
fn distance(a: &[f64], b: &[f64]) -> f64 {
    match (a, b) {
        ([a], [b]) => (a - b).abs(),
        ([_, _, _, _], _) => math::turn_between(math::rotation(a), math::rotation(b)).1,
        _ => a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum::<f64>().sqrt(),
    }
}

/// Moves `value` that `share` of the way to the `goal`, and leaves it in both.
#[inline(always)]
fn approach(value: &mut [f64], goal: &mut [f64], share: f64) {
    if share < 1.0 && value.len() == 4 {
        math::slerp(math::rotation(value), math::rotation(goal), share).write_to_slice(goal);
        return value.copy_from_slice(goal);
    }
    for (value, goal) in value.iter_mut().zip(goal) {
        *value = if share < 1.0 { *value + (*goal - *value) * share } else { *goal };
        *goal = *value;
    }
}

/// Runs `filter` on a value that repeats with the period in the third argument, so that it goes the short way.
fn wrapped(step: FilterCall, filter: fn(FilterCall)) {
    let FilterCall { registers, memory, .. } = step;
    let period = registers[2];
    memory[0] = registers[0] + math::wrap(memory[0] - registers[0], period);
    filter(FilterCall { registers, memory, ..step });
    registers[0] = math::wrap(registers[0], period);
}

fn limit(FilterCall { registers, memory, width, fresh, dt, .. }: FilterCall) {
    let reach = registers[width].larger(0.0) * dt;
    let goal = &mut registers[..width];
    let gap = distance(memory, goal);
    approach(memory, goal, if fresh || gap <= reach { 1.0 } else { reach / gap });
}

fn smooth(FilterCall { registers, memory, width, fresh, dt, .. }: FilterCall) {
    let half_life = registers[width];
    let goal = &mut registers[..width];
    let kept = if fresh || half_life <= 0.0 { 0.0 } else { libm::exp2(-dt / half_life) };
    let share = if distance(memory, goal) * kept < SETTLED { 1.0 } else { 1.0 - kept };
    approach(memory, goal, share);
}

fn tween(FilterCall { registers, memory, width, fresh, dt, .. }: FilterCall) {
    let duration = registers[width];
    let goal = &mut registers[..width];
    let (value, last_goal, left) = two_values_and_a_timer(memory, width);
    if !math::same(last_goal, goal) {
        last_goal.copy_from_slice(goal);
        *left = duration;
    }
    let arrives = fresh || *left <= dt + ON_TIME;
    approach(value, goal, if arrives { 1.0 } else { dt / *left });
    *left = if arrives { 0.0 } else { *left - dt };
}

fn two_values_and_a_timer(memory: &mut [f64], width: usize) -> (&mut [f64], &mut [f64], &mut f64) {
    let (values, timer) = memory.split_at_mut(2 * width);
    let (first, second) = values.split_at_mut(width);
    (first, second, &mut timer[0])
}

/// Solves `offset'' = -stiffness * offset - damping * offset'`, after moving the mass by the carried velocity.
fn spring(FilterCall { registers, memory, width, fresh, dt, .. }: FilterCall) {
    let (stiffness, decay) = (registers[width].larger(0.0), registers[width + 1].larger(0.0) / 2.0);
    let (even, odd) = damped_waves(stiffness, decay, dt);
    for (component, [position, velocity]) in memory.as_chunks_mut().0.iter_mut().enumerate() {
        let carried = registers.get(width + 2 + component).unwrap_or(&0.0);
        let offset = *position + carried * dt - registers[component];
        let next_offset = even * offset + odd * (*velocity + decay * offset);
        let next_velocity = even * *velocity - odd * (stiffness * offset + decay * *velocity);
        let rests = fresh || next_offset.abs().larger(next_velocity.abs()) < SETTLED;
        registers[component] += if rests { 0.0 } else { next_offset };
        (*position, *velocity) = (registers[component], if rests { 0.0 } else { next_velocity });
    }
}

/// `exp(-decay t)` times `cos(w t)` and `sin(w t) / w`, where `w² = stiffness - decay²` may have either sign.
fn damped_waves(stiffness: f64, decay: f64, t: f64) -> (f64, f64) {
    let square = stiffness - decay * decay;
    let w = square.abs().sqrt();
    if square > 0.0 {
        // In f64: an f32's rounding, repeated every step, would feed a spring that has no damping.
        let (envelope, (sin, cos)) = (libm::exp(-decay * t), libm::sincos(w * t));
        return (envelope * cos, envelope * sin / w);
    }
    // Written over the slower of the two decays, so that nothing overflows or cancels.
    let slow = libm::exp(-math::divide(stiffness, decay + w) * t);
    let spread = -libm::expm1(-2.0 * w * t);
    (slow * (1.0 - spread / 2.0), slow * if w > 0.0 { spread / (2.0 * w) } else { t })
}

/// Each component keeps the sum so far of the slice being filled, then the means of the full ones, newest first.
fn average(FilterCall { registers, memory, width, fresh, dt, .. }: FilterCall) {
    let window = registers[width];
    let (filled, histories) = memory.split_at_mut(1);
    let forgets = fresh || dt >= 2.0 * window;
    let before = filled[0].clamp(0.0, 1.0);
    let after = if forgets { 0.0 } else { before + dt / window * SLICES as f64 };
    filled[0] = after.fract();
    for (value, history) in registers.iter_mut().zip(histories.as_chunks_mut::<{ SLICES + 1 }>().0) {
        let [sum, means @ ..] = history;
        if forgets {
            (*sum, *means) = (0.0, [*value; SLICES]);
            continue;
        }
        let mut start = before;
        for _ in 0..after as usize {
            means.rotate_right(1);
            means[0] = *sum + *value * (1.0 - start);
            (*sum, start) = (0.0, 0.0);
        }
        *sum += *value * (filled[0] - start);
        *value = (*sum + means.iter().sum::<f64>() - means[SLICES - 1] * filled[0]) / SLICES as f64;
    }
}

fn deriv(FilterCall { registers, memory, width, fresh, dt, .. }: FilterCall) {
    let period = registers.get(width).copied().unwrap_or(0.0);
    for (value, [last, slope]) in registers.iter_mut().zip(memory.as_chunks_mut().0) {
        // Memory keeps about 48 bits, and what it rounded away is not motion.
        let change = if (*value - *last).abs() <= value.abs() * 1e-14 { 0.0 } else { *value - *last };
        if fresh {
            *slope = 0.0;
        } else if dt > 0.0 {
            *slope = math::wrap(change, period) / dt;
        }
        (*last, *value) = (*value, *slope);
    }
}

fn delay(FilterCall { registers, memory, width, fresh, dt, .. }: FilterCall) {
    let (value, waits) = registers.split_at_mut(width);
    let (passed, waiting, waited) = two_values_and_a_timer(memory, width);
    if !math::same(waiting, value) {
        waiting.copy_from_slice(value);
        *waited = 0.0;
    }
    *waited += dt;
    let wait = if value[0] > passed[0] { waits[0] } else { waits[waits.len() - 1] };
    if fresh || *waited + ON_TIME >= wait {
        passed.copy_from_slice(value);
    }
    value.copy_from_slice(passed);
}

fn band(FilterCall { registers, memory, fresh, .. }: FilterCall) {
    let [x, bounds @ .., slack] = registers else { return };
    let held = if fresh { 0 } else { memory[0] as usize };
    // A bound that has been crossed moves down into the band below it.
    let is_above = |index: &usize| {
        let lowered = if *index <= held { slack.larger(0.0) * (bounds[*index] - bounds[*index - 1]) } else { 0.0 };
        stored(*x) >= stored(bounds[*index] - lowered)
    };
    memory[0] = (1..bounds.len() - 1).rfind(is_above).unwrap_or(0) as f64;
    *x = memory[0];
}

fn integrate(FilterCall { registers, memory, width, dt, .. }: FilterCall) {
    let (low, high) = match registers[width..] {
        [low, high] => (low, high),
        _ => (f64::MIN, f64::MAX),
    };
    for (value, sum) in registers.iter_mut().zip(memory) {
        *sum = math::clamp(math::clamp(*sum, low, high) + *value * dt, low, high);
        *value = *sum;
    }
}

fn noise(FilterCall { registers, memory, dt, seed, stream, .. }: FilterCall) {
    memory[0] = math::modulo(memory[0] + registers[0] * dt, NOISE_PERIOD.into());
    // Without an offset of its own, every character would pause at the same moments.
    let phase = memory[0] + f64::from(uniform(seed, stream, NOISE_PERIOD));
    let height = |point: u32| 2.0 * f64::from(uniform(seed, stream, point % NOISE_PERIOD)) - 1.0;
    registers[0] = math::lerp(height(phase as u32), height(phase as u32 + 1), math::smoothstep(phase.fract()));
}

fn hold(FilterCall { registers, memory, width, dt, .. }: FilterCall) {
    let follows = registers[width] != 0.0;
    let (held, started) = memory.split_at_mut(width);
    if follows || started[0] == 0.0 {
        held.copy_from_slice(&registers[..width]);
        started[0] = f64::from(follows || dt > 0.0);
    }
    registers[..width].copy_from_slice(held);
}

/// Keeps the moment and not a count, so that the time goes on while the node is inactive.
fn since(FilterCall { registers, memory, time, .. }: FilterCall) {
    let [happened, moment] = memory else { return };
    if registers[0] != 0.0 {
        (*happened, *moment) = (1.0, time);
    }
    let seconds = time - *moment;
    registers[0] = match *happened {
        0.0 => NEVER,
        _ if seconds < ON_TIME => 0.0,
        _ => seconds,
    };
}

fn rand(FilterCall { registers, memory, seed, stream, .. }: FilterCall) {
    let [was_true, draws] = memory else { return };
    let rises = registers[0] != 0.0 && *was_true == 0.0;
    let draw = (*draws as u32).wrapping_add(rises.into());
    (*was_true, *draws) = (registers[0], draw.into());
    registers[0] = uniform(seed, stream, draw).into();
}
