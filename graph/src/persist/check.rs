//! Whether words from outside are a state that the engine could be in, as far as running them depends on it.
//!
//! A step trusts its state: it indexes with keys and counts, and the tape has room only for what can really be active.
//! Words that a step writes before it reads them, such as a frame that is not in use, are not looked at.

use super::StateMap;
use super::shape::{EASES, Fields, Keys, Shape};
use crate::Compiled;
use crate::decide::EventRecord;
use crate::decide::fade::{FadeEntry, FadeHeader, FadePlace};
use crate::decide::turns::Occupant;
use crate::words::{Factor, Wide, read, words};
use throng_core::{Error, Result};

/// How far from 1 the sum of a fade's weights may be.
const WEIGHT_SLACK: f32 = 1e-3;

impl StateMap {
    /// Checks a character's words and those of its pose memory. It allocates only to refuse them.
    pub fn check(&self, graph: &Compiled, state: &[u32], memory: &[u32]) -> Result<()> {
        self.check_words(graph, state)?;
        graph.program().verify_tape(&state[graph.layout.tape..])?;
        let mut given = graph.layout.host_poses.iter().enumerate().filter(|&(_, &given)| state[given] != 0);
        given.try_for_each(|(pose, _)| graph.program().verify_host_pose(memory, pose))?;
        graph.program().verify_memory(memory)
    }

    pub(super) fn check_words(&self, graph: &Compiled, state: &[u32]) -> Result<()> {
        check_fields(&self.root, graph, state, 0)
    }
}

fn check_fields(fields: &Fields, graph: &Compiled, state: &[u32], at: usize) -> Result<()> {
    let check = |(name, (offset, shape)): (&String, &(usize, Shape))| {
        shape.check(graph, state, at + offset).map_err(|error| error.within(name))
    };
    fields.iter().try_for_each(check)
}

impl EventRecord {
    /// Whether it could be an event of `graph`.
    pub fn fits(&self, graph: &Compiled) -> bool {
        (self.name.0 as usize) < graph.names.len()
            && self.node.is_none_or(|node| node.index() < graph.nodes.len())
            && [self.weight, self.time].iter().chain(&self.values).all(|number| number.is_finite())
    }
}

impl Shape {
    pub(super) fn check(&self, graph: &Compiled, state: &[u32], at: usize) -> Result<()> {
        let float = |index: usize| f32::from_bits(state[at + index]);
        let are_finite = |count: usize| (0..count).all(|index| float(index).is_finite());
        let fits = match self {
            Self::Derived | Self::Count | Self::Signed | Self::Flags(_) | Self::ClockAddress => true,
            Self::HostPose(_) => state[at] <= 1,
            Self::Float(low, high) => (*low..=*high).contains(&float(0)),
            Self::Wide(low, high) => (*low..=*high).contains(&read::<Wide>(state, at).get()),
            Self::Factor => read::<Factor>(state, at).get().is_finite(),
            Self::Floats(count) => are_finite(*count),
            Self::Range => are_finite(2) && float(0) <= float(1),
            Self::Choice(choices) => choices.name(state[at]).is_some(),
            Self::Parameter(kind, _) => kind.holds(bytemuck::cast_slice(&state[at..])),
            Self::Clock(record) => return record.check(graph, state, at),
            Self::Record { words, optional: true, .. } if is_zero(&state[at..][..*words]) => true,
            Self::Record { fields, .. } | Self::Group(fields) => return check_fields(fields, graph, state, at),
            Self::List { count, capacity, .. } if state[at + count] as usize > *capacity => false,
            Self::List { count, first, item, .. } => {
                return item.check_each(graph, state, at + first, state[at + count] as usize);
            }
            Self::OpenEvents(count, item) => return item.check_each(graph, state, at, *count),
            Self::Fade(place, keys) => {
                check_fade(state, at, *place, |key| key)?.iter().all(|entry| keys.has(graph, state, at, entry.key))
            }
            Self::Turns(turns, children, frames) => {
                for entry in check_fade(state, at, turns.fade, |key| Occupant::of(key).channel as u32)? {
                    let occupant = Occupant::of(entry.key);
                    let name = children.name(occupant.child as u32).filter(|_| occupant.channel < turns.fade.capacity);
                    let name = name.ok_or_else(out_of_range)?;
                    let frame = check_fields(&frames[occupant.child], graph, state, turns.frame(at, occupant));
                    frame.map_err(|error| error.within(name))?;
                }
                true
            }
        };
        if fits { Ok(()) } else { Err(out_of_range()) }
    }

    fn check_each(&self, graph: &Compiled, state: &[u32], first: usize, count: usize) -> Result<()> {
        (0..count).try_for_each(|index| self.check(graph, state, first + index * self.words()))
    }
}

impl Keys {
    pub(super) fn has(&self, graph: &Compiled, state: &[u32], at: usize, key: u32) -> bool {
        match *self {
            Self::Named(ref choices) => choices.name(key).is_some(),
            Self::Channels { first, words, count, other } => {
                key == other || (key as usize) < count && !is_zero(&state[at + first + key as usize * words..][..words])
            }
            Self::Sets => key.to_le_bytes().iter().all(|&set| usize::from(set) <= graph.sets.len()),
        }
    }
}

pub(super) fn is_zero(words: &[u32]) -> bool {
    words.iter().all(|&word| word == 0)
}

fn out_of_range() -> Error {
    Error::invalid("a value is out of range")
}

/// The entries of a fade whose weights will always sum to 1, and no two of whose keys have the same `seat`.
pub(super) fn check_fade(state: &[u32], at: usize, place: FadePlace, seat: fn(u32) -> u32) -> Result<&[FadeEntry]> {
    let FadeHeader { count, elapsed, duration, ease } = read(state, at + place.offset);
    let all = &state[at + place.offset..][words::<FadeHeader>()..FadePlace::words(place.capacity)];
    let entries: &[FadeEntry] = bytemuck::cast_slice(all).get(..count as usize).ok_or_else(out_of_range)?;
    let is_sound = |(index, entry): (usize, &FadeEntry)| {
        entry.weight >= 0.0 && entries[..index].iter().all(|other| seat(other.key) != seat(entry.key))
    };
    let fits = entries.is_empty()
        || (f32::MIN_POSITIVE..=f32::MAX).contains(&duration)
            && (0.0..=duration).contains(&elapsed)
            && (ease as usize) < EASES.len()
            && entries.iter().enumerate().all(is_sound)
            && (entries.iter().map(|entry| entry.weight).sum::<f32>() - 1.0).abs() <= WEIGHT_SLACK;
    if fits { Ok(entries) } else { Err(out_of_range()) }
}
