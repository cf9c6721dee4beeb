//! One thing that a host does to a crowd, and its bytes: a tag, the character's place, and the arguments.

use super::wire::{Reader, Writer};
use crate::model::ParameterType;
use crate::{AnimationSet, Error, Graph, PlayOptions, Result, Transform};
use throng_graph::decide::{Command, Driven};
use throng_graph::{NameId, NodeId};

/// `place` is that of the character. A `parameter`, an `input` and a `sweep` are indices.
#[derive(Clone, Copy)]
pub(super) enum Change<'a> {
    Spawn { place: usize, seed: u32 },
    Despawn { place: usize },
    Set { place: usize, parameter: usize, kind: ParameterType, floats: [f32; 4] },
    Command { place: usize, node: NodeId, command: Command<'a> },
    Sets { place: usize, sets: &'a [AnimationSet], blend: f32 },
    Pose { place: usize, node: NodeId, pose: Option<&'a [Transform]> },
    Override { place: usize, node: NodeId, input: usize, value: Option<[f32; 4]> },
    Wake { place: usize },
    Importance { place: usize, importance: f32 },
    Hit { place: usize, sweep: usize, target: u64 },
    Character { place: usize, snapshot: &'a [u8] },
    Crowd { snapshot: &'a [u8] },
}

mod tag {
    pub const SPAWN: usize = 0;
    pub const DESPAWN: usize = 1;
    pub const SET: usize = 2;
    pub const COMMAND: usize = 3;
    pub const SETS: usize = 4;
    pub const POSE: usize = 5;
    pub const OVERRIDE: usize = 6;
    pub const CHARACTER: usize = 7;
    pub const CROWD: usize = 8;
    pub const WAKE: usize = 9;
    pub const IMPORTANCE: usize = 10;
    pub const HIT: usize = 11;
}

/// The lists that a change which has been read borrows.
#[derive(Default)]
pub(super) struct Lists {
    driven: Vec<Driven>,
    sets: Vec<AnimationSet>,
    pose: Vec<Transform>,
}

impl<'a> Change<'a> {
    pub(super) fn write(self, out: &mut Writer) {
        match self {
            Self::Spawn { place, seed } => out.indices(&[tag::SPAWN, place, seed as usize]),
            Self::Despawn { place } => out.indices(&[tag::DESPAWN, place]),
            Self::Set {
                place,
                parameter: index,
                kind: ParameterType::Bool | ParameterType::Trigger,
                floats: [value, ..],
            } => {
                out.indices(&[tag::SET, place, index, value as usize]);
            }
            Self::Set { place, parameter: index, kind, floats } => {
                out.indices(&[tag::SET, place, index]);
                out.floats(&floats[..kind.words()]);
            }
            Self::Command { place, node, command } => {
                out.indices(&[tag::COMMAND, place, index_of(node)]);
                write_command(command, out);
            }
            Self::Sets { place, sets, blend } => {
                out.indices(&[tag::SETS, place, sets.len()]);
                sets.iter().for_each(|set| out.indices(&[set.1]));
                out.floats(&[blend]);
            }
            Self::Pose { place, node, pose } => {
                out.indices(&[tag::POSE, place, index_of(node), pose.is_some().into()]);
                out.floats(bytemuck::cast_slice(pose.unwrap_or_default()));
            }
            Self::Override { place, node, input, value } => {
                out.indices(&[tag::OVERRIDE, place, index_of(node), input, value.is_some().into()]);
                out.floats(value.as_slice().as_flattened());
            }
            Self::Wake { place } => out.indices(&[tag::WAKE, place]),
            Self::Importance { place, importance } => {
                out.indices(&[tag::IMPORTANCE, place]);
                out.floats(&[importance]);
            }
            Self::Hit { place, sweep, target } => {
                out.indices(&[tag::HIT, place, sweep]);
                out.varint(target);
            }
            Self::Character { place, snapshot } => {
                out.indices(&[tag::CHARACTER, place, snapshot.len()]);
                out.0.extend(snapshot);
            }
            Self::Crowd { snapshot } => {
                out.indices(&[tag::CROWD, 0, snapshot.len()]);
                out.0.extend(snapshot);
            }
        }
    }

    /// Whatever it gives is safe to apply.
    pub(super) fn read<'b: 'a>(input: &mut Reader<'b>, graph: &Graph, lists: &'a mut Lists) -> Result<Self> {
        let compiled = &graph.compiled;
        let node = |input: &mut Reader| {
            let node: NodeId = bytemuck::cast(input.index()? as u32);
            compiled.is_valid_handle(node).then_some(node).ok_or_else(out_of_range)
        };
        let (tag, place) = (input.index()?, input.index()?);
        Ok(match tag {
            tag::SPAWN => Self::Spawn { place, seed: input.index()? as u32 },
            tag::DESPAWN => Self::Despawn { place },
            tag::SET => {
                let (index, mut floats) = (input.index()?, [0.0; 4]);
                let kind =
                    compiled.variables().get(index).filter(|own| own.is_parameter).ok_or_else(out_of_range)?.kind;
                match kind {
                    ParameterType::Bool | ParameterType::Trigger => floats[0] = input.index()? as f32,
                    _ => input.fill(bytemuck::cast_slice_mut(&mut floats[..kind.words()]))?,
                }
                kind.holds(&floats)
                    .then_some(Self::Set { place, parameter: index, kind, floats })
                    .ok_or_else(out_of_range)?
            }
            tag::COMMAND => {
                Self::Command { place, node: node(input)?, command: read_command(input, &mut lists.driven)? }
            }
            tag::SETS => {
                let set =
                    |input: &mut Reader| Ok(AnimationSet(graph.id, below(input.index()?, compiled.sets().len())?));
                Self::Sets {
                    place,
                    sets: read_list(input.index()?, input, &mut lists.sets, set)?,
                    blend: float(input)?,
                }
            }
            tag::POSE => {
                let (node, joints) = (node(input)?, graph.asset().skeleton().joints().len());
                let local = |input: &mut Reader| input.floats::<10>().map(bytemuck::cast);
                let pose = flag(input)?.then(|| read_list(joints, input, &mut lists.pose, local));
                Self::Pose { place, node, pose: pose.transpose()? }
            }
            tag::OVERRIDE => Self::Override {
                place,
                node: node(input)?,
                input: input.index()?,
                value: flag(input)?.then(|| input.floats()).transpose()?,
            },
            tag::CHARACTER => {
                Self::Character { place, snapshot: input.index().and_then(|length| input.bytes(length))? }
            }
            tag::CROWD => Self::Crowd { snapshot: input.index().and_then(|length| input.bytes(length))? },
            tag::WAKE => Self::Wake { place },
            tag::IMPORTANCE => Self::Importance { place, importance: float(input)? },
            tag::HIT => {
                Self::Hit { place, sweep: below(input.index()?, compiled.sweep_count())?, target: input.varint()? }
            }
            _ => return Err(out_of_range()),
        })
    }
}

fn write_command(command: Command, out: &mut Writer) {
    let mut write = |tag: usize, name: Option<NameId>, number: Option<f32>| {
        out.indices(&[tag]);
        out.indices(name.map(|name| name.0 as usize).as_slice());
        out.floats(number.as_slice());
    };
    match command {
        Command::Play { clip, options } | Command::Queue { clip, options } => {
            write(matches!(command, Command::Queue { .. }).into(), Some(clip), None);
            let PlayOptions { rate, duration, blend_in, blend_out, from, to, looping, hold, restart, .. } = options;
            let numbers = [rate, duration, blend_in, blend_out, from, to];
            // A bit for each number that is given; then two for each flag, which may be left out too.
            let flags = [looping, hold].map(|flag| [flag.is_some(), flag == Some(true)]);
            let bits = numbers.iter().map(Option::is_some).chain([restart]).chain(flags.into_iter().flatten());
            out.indices(&[bits.enumerate().map(|(place, bit)| usize::from(bit) << place).sum()]);
            numbers.iter().for_each(|number| out.floats(number.as_slice()));
        }
        Command::Drive(clips) => {
            out.indices(&[2, clips.len()]);
            for driven in clips {
                out.indices(&[driven.clip.0 as usize]);
                out.floats(&[driven.time, driven.weight]);
            }
        }
        Command::Stop { blend } => write(3, None, Some(blend)),
        Command::Resume => write(4, None, None),
        Command::Replay => write(5, None, None),
        Command::Seek { time, events } => write(6 + usize::from(events), None, Some(time)),
        Command::SetRate(rate) => write(8, None, Some(rate)),
        Command::SetClip(clip) => write(9, Some(clip), None),
        Command::Enter { state, blend } => write(10, Some(state), Some(blend)),
    }
}

fn read_command<'a>(input: &mut Reader, driven: &'a mut Vec<Driven>) -> Result<Command<'a>> {
    let name = |input: &mut Reader| input.index().map(|name| NameId(name as u32));
    Ok(match input.index()? {
        tag @ (0 | 1) => {
            let (clip, bits, mut options) = (name(input)?, input.index()?, PlayOptions::default());
            let bit = |place: usize| bits >> place & 1 == 1;
            let PlayOptions { rate, duration, blend_in, blend_out, from, to, .. } = &mut options;
            for (place, number) in [rate, duration, blend_in, blend_out, from, to].into_iter().enumerate() {
                *number = bit(place).then(|| float(input)).transpose()?;
            }
            (options.restart, options.looping, options.hold) =
                (bit(6), bit(7).then(|| bit(8)), bit(9).then(|| bit(10)));
            if tag == 0 { Command::Play { clip, options } } else { Command::Queue { clip, options } }
        }
        2 => Command::Drive(read_list(input.index()?, input, driven, |input| {
            Ok(Driven { clip: name(input)?, time: float(input)?, weight: float(input)? })
        })?),
        3 => Command::Stop { blend: float(input)? },
        4 => Command::Resume,
        5 => Command::Replay,
        tag @ (6 | 7) => Command::Seek { time: float(input)?, events: tag == 7 },
        8 => Command::SetRate(float(input)?),
        9 => Command::SetClip(name(input)?),
        10 => Command::Enter { state: name(input)?, blend: float(input)? },
        _ => return Err(out_of_range()),
    })
}

fn read_list<'a, T>(
    count: usize,
    input: &mut Reader,
    list: &'a mut Vec<T>,
    item: impl Fn(&mut Reader) -> Result<T>,
) -> Result<&'a [T]> {
    list.clear();
    (0..count).try_for_each(|_| item(input).map(|item| list.push(item)))?;
    Ok(list)
}

fn index_of(node: NodeId) -> usize {
    bytemuck::cast::<_, u32>(node) as usize
}

fn float(input: &mut Reader) -> Result<f32> {
    input.floats().map(|[float]| float)
}

fn flag(input: &mut Reader) -> Result<bool> {
    Ok(below(input.index()?, 2)? == 1)
}

fn below(index: usize, count: usize) -> Result<usize> {
    (index < count).then_some(index).ok_or_else(out_of_range)
}

fn out_of_range() -> Error {
    Error::invalid("a value is out of range")
}
