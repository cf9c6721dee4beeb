//! From a save, perhaps of another graph, to a character's words. What does not fit is noted and starts anew.

use super::StateMap;
use super::check::check_fade;
use super::shape::{EASES, Fields, Keys, Shape};
use crate::decide::fade::{FadeEntry, FadeHeader, FadePlace};
use crate::decide::sets::MAX_STACK;
use crate::decide::turns::{Occupant, Turns};
use crate::decide::{EventKind, EventRecord, Workspace};
use crate::model::ParameterType;
use crate::words::{Factor, Wide, view};
use crate::{Compiled, NameId, NodeId};
use serde_json::{Map, Value};
use std::collections::BTreeMap;
use throng_core::Result;
use throng_core::asset::{Transform, is_unit};
use throng_core::control::FAR;
use throng_simd::{Line, MinMax};

/// What loading a character gives beside its words.
#[derive(Debug, Default)]
pub struct Loaded {
    /// The ends of the ranged events that could not be kept open.
    pub events: Vec<EventRecord>,
    /// The parts of the save that were not kept: each one's path, and why.
    pub dropped: Vec<(String, String)>,
}

impl StateMap {
    /// Overwrites a character's state and pose memory with what [`StateMap::save`] gave for any graph.
    pub fn load(
        &self,
        graph: &Compiled,
        save: &Map<String, Value>,
        (state, memory): (&mut [u32], &mut [Line]),
        work: &mut Workspace,
    ) -> Result<Loaded> {
        graph.reset(state, 0);
        memory.fill(Line::default());
        let (path, clocks, loaded) = Default::default();
        let mut loader = Loader { graph, state, memory, path, clocks, loaded };
        if let Some(history) = save.get("history") {
            loader.attempt("history", |loader| loader.history(history, &self.rows));
        }
        loader.group(&self.root, 0, save, &["history"]);
        let mut loaded = loader.loaded;
        self.check_words(graph, state)?;
        graph.replan(state, work);
        // Without levels there is no later step that would pay what the character is owed.
        let owed = save.get("pace").and_then(|pace| pace["owed"].as_f64()).filter(|_| graph.levels().is_none());
        if let Some(owed) = owed.filter(|owed| (1e-5..=4e7).contains(owed)) {
            graph.catch_up(state, owed as f32, work);
            let published =
                |&event: &EventRecord| EventRecord { node: event.node.map(|node| graph.handle_of(node)), ..event };
            loaded.events.extend(work.events().iter().map(published));
        }
        Ok(loaded)
    }
}

/// Lookups that suggest no other name. That compares every name with this one, and a save may ask thousands of times.
impl Compiled {
    fn node_named(&self, name: &str) -> Option<NodeId> {
        self.handles().find(|&node| self.node_name(node) == name)
    }

    fn name_id(&self, name: &str) -> Option<NameId> {
        self.names.get_index_of(name).map(|index| NameId(index as u32))
    }
}

impl EventRecord {
    /// From what [`EventRecord::save`] gave for any graph. The error says why it does not fit this one.
    pub fn load(graph: &Compiled, event: &Value) -> Result<Self, String> {
        let kind = named(&event["kind"], |name| EventKind::ALL.into_iter().find(|kind| kind.name() == name))?;
        let (weight, time, values) = (float(&event["weight"])?, float(&event["time"])?, floats(&event["values"], 4)?);
        let node = event["node"].as_str().and_then(|name| graph.node_named(name));
        let name = named(&event["name"], |name| graph.name_id(name));
        let name = name.or_else(|cause| if kind == EventKind::RangeEnd { Ok(NameId::EMPTY) } else { Err(cause) })?;
        Ok(Self { kind, name, node, weight, time, values: std::array::from_fn(|index| values[index]) })
    }
}

/// The error is why a part is dropped.
type Kept<T = ()> = Result<T, String>;

const GONE: &str = "the graph no longer has it";

fn fitting<T>(value: Option<T>) -> Kept<T> {
    value.ok_or_else(|| "its value no longer fits".into())
}

fn named<T>(name: &Value, find: impl FnOnce(&str) -> Option<T>) -> Kept<T> {
    let name = fitting(name.as_str())?;
    find(name).ok_or_else(|| format!("the graph no longer has `{name}` there"))
}

fn float(value: &Value) -> Kept<f32> {
    fitting(value.as_f64().map(|value| value as f32).filter(|value| value.is_finite()))
}

fn floats(value: &Value, count: usize) -> Kept<Vec<f32>> {
    fitting(value.as_array().filter(|items| items.len() == count))?.iter().map(float).collect()
}

fn whole<T: TryFrom<i64>>(value: &Value) -> Kept<T> {
    fitting(value.as_i64().and_then(|value| value.try_into().ok()))
}

struct Loader<'a> {
    graph: &'a Compiled,
    state: &'a mut [u32],
    memory: &'a mut [Line],
    /// The names that lead to what is being loaded.
    path: String,
    /// The addresses of the clocks so far, by path.
    clocks: BTreeMap<String, usize>,
    loaded: Loaded,
}

impl Loader<'_> {
    fn within<T>(&mut self, name: &str, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = super::descend(&mut self.path, name);
        let result = work(self);
        self.path.truncate(outer);
        result
    }

    fn note(&mut self, cause: String) {
        self.loaded.dropped.push((self.path.clone(), cause));
    }

    /// Loads a part that may be dropped alone.
    fn attempt<T>(&mut self, name: &str, work: impl FnOnce(&mut Self) -> Kept<T>) -> Option<T> {
        self.within(name, |loader| work(loader).map_err(|cause| loader.note(cause)).ok())
    }

    fn group(&mut self, fields: &Fields, at: usize, save: &Map<String, Value>, others: &[&str]) {
        // In the map's order, in which a part follows those that it refers to.
        for (name, (offset, shape)) in fields {
            if let Some(value) = save.get(name) {
                self.attempt(name, |loader| loader.whole_or_none(shape, at + offset, value));
            }
        }
        self.note_unknown(fields, save, others);
    }

    /// Notes the keys of a save that are neither among the `fields` nor among the `others`.
    fn note_unknown(&mut self, fields: &Fields, save: &Map<String, Value>, others: &[&str]) {
        for name in save.keys().filter(|name| !fields.contains_key(*name) && !others.contains(&name.as_str())) {
            self.within(name, |loader| loader.note(GONE.into()));
        }
    }

    /// Loads and checks a part, and leaves its words as they were if that fails.
    fn whole_or_none(&mut self, shape: &Shape, at: usize, value: &Value) -> Kept {
        let before = self.state[at..][..shape.words()].to_vec();
        let is_sound = |state: &[u32], graph| before.is_empty() || shape.check(graph, state, at).is_ok();
        let kept = self.value(shape, at, value).and_then(|()| fitting(is_sound(self.state, self.graph).then_some(())));
        if kept.is_err() {
            self.state[at..][..before.len()].copy_from_slice(&before);
            self.clocks.retain(|_, address| !(at..at + before.len()).contains(address));
        }
        kept
    }

    fn write_floats(&mut self, at: usize, floats: &[f32]) {
        self.state[at..][..floats.len()].copy_from_slice(bytemuck::cast_slice(floats));
    }

    fn value(&mut self, shape: &Shape, at: usize, value: &Value) -> Kept {
        match shape {
            Shape::Derived => {}
            Shape::Count => self.state[at] = whole(value)?,
            Shape::Signed => self.state[at] = whole::<i32>(value)? as u32,
            Shape::Flags(names) => {
                let bit = |flag: &Value| match flag.as_u64() {
                    Some(bit @ 0..32) => Ok(bit as usize),
                    _ => named(flag, |name| names.iter().position(|&own| own == name)),
                };
                let add = |bits: u32, flag| bit(flag).map(|bit| bits | 1 << bit);
                self.state[at] = fitting(value.as_array())?.iter().try_fold(0, add)?;
            }
            Shape::Float(..) => self.write_floats(at, &[float(value)?]),
            Shape::Wide(..) => *view(self.state, at) = Wide::new(fitting(value.as_f64())?),
            Shape::Factor => *view(self.state, at) = Factor::new(float(value)?),
            Shape::Floats(_) | Shape::Range => self.write_floats(at, &floats(value, shape.words())?),
            Shape::Choice(choices) => self.state[at] = named(value, |name| choices.value(name))?,
            Shape::Parameter(kind, names) => self.write_floats(at, &parameter(*kind, names, value)?),
            Shape::Clock(record) => {
                self.value(record, at, value)?;
                self.clocks.insert(self.path.clone(), at);
            }
            // Its clock was gone when it was saved. Should another be there now, the event only stays open longer.
            Shape::ClockAddress if value.is_number() => self.state[at] = whole(value)?,
            Shape::ClockAddress => {
                let address = value.as_str().and_then(|path| self.clocks.get(path));
                self.state[at] = *address.ok_or("its clip has started anew")? as u32;
            }
            Shape::HostPose(pose) => self.host_pose(*pose, value).map(|()| self.state[at] = 1)?,
            Shape::Record { optional: true, .. } if value.is_null() => {}
            Shape::Record { fields, .. } => {
                let save = fitting(value.as_object())?;
                for (name, (offset, shape)) in fields {
                    // A field that is newer than the save is zero.
                    let Some(value) = save.get(name) else { continue };
                    self.within(name, |loader| loader.value(shape, at + offset, value))?;
                }
                self.note_unknown(fields, save, &[]);
            }
            Shape::Group(fields) => self.group(fields, at, fitting(value.as_object())?, &[]),
            Shape::List { count, first, capacity, item } => {
                for (index, value) in fitting(value.as_array())?.iter().enumerate() {
                    let filled = self.state[at + count] as usize;
                    let kept = self.attempt(&index.to_string(), |loader| match filled < *capacity {
                        true => loader.whole_or_none(item, at + first + filled * item.words(), value),
                        false => Err(NO_ROOM.into()),
                    });
                    self.state[at + count] += u32::from(kept.is_some());
                }
            }
            Shape::OpenEvents(count, item) => {
                fitting(value.as_object())?.iter().for_each(|entry| self.open_event((at, *count), item, entry))
            }
            Shape::Fade(place, keys) => {
                _ = self.fade(*place, at, value, |loader, input| loader.key(keys, at, input))?
            }
            Shape::Turns(turns, children, frames) => {
                let mut channels = Channels::new(turns, value);
                let key = |_: &Self, input: &Value| {
                    let child = named(&input["key"], |name| children.value(name))? as usize;
                    Ok(Occupant { child, channel: channels.take(&input["channel"])? }.key())
                };
                for (key, input) in self.fade(turns.fade, at, value, key)? {
                    let (occupant, name) = (Occupant::of(key), input["key"].as_str().unwrap_or_default());
                    self.attempt(&format!("{name}[{}]", input["channel"]), |loader| {
                        let save = fitting(input["frame"].as_object())?;
                        loader.group(&frames[occupant.child], turns.frame(at, occupant), save, &[]);
                        Ok(())
                    });
                }
            }
        }
        Ok(())
    }

    /// Loads a fade, less the inputs that have no `key` or no room. Without its target, it is dropped whole.
    ///
    /// Returns the keys that it holds, each with its table in the save.
    fn fade<'v>(
        &mut self,
        place: FadePlace,
        at: usize,
        value: &'v Value,
        mut key: impl FnMut(&Self, &Value) -> Kept<u32>,
    ) -> Kept<Vec<(u32, &'v Value)>> {
        let (elapsed, duration) = (float(&value["elapsed"])?, float(&value["duration"])?);
        let ease = named(&value["ease"], |name| EASES.iter().position(|&own| own == name))? as u32;
        let (target, others) = fitting(value["inputs"].as_array().and_then(|inputs| inputs.split_last()))?;
        let mut entry = |loader: &Self, input| -> Kept<FadeEntry> {
            Ok(FadeEntry { key: key(loader, input)?, weight: float(&input["weight"])? })
        };
        // The newest have first call on the room.
        let mut kept = vec![(entry(self, target)?, target)];
        for input in others.iter().rev() {
            let entry = if kept.len() < place.capacity { entry(self, input) } else { Err(NO_ROOM.into()) };
            kept.extend(entry.map_err(|cause| self.note(cause)).map(|entry| (entry, input)));
        }
        kept.reverse();
        let mut entries: Vec<FadeEntry> = kept.iter().map(|&(entry, _)| entry).collect();
        if kept.len() <= others.len() {
            // The target takes the weight of those that are gone.
            let (target, others) = entries.split_last_mut().expect("the target is kept");
            target.weight = (1.0 - others.iter().map(|entry| entry.weight).sum::<f32>()).larger(0.0);
        }
        let mut fade = place.open(self.state, at);
        fade.hold(&entries);
        *fade.header = FadeHeader { count: entries.len() as u32, elapsed, duration, ease };
        if check_fade(self.state, at, place, |key| key).is_err() {
            self.state[at + place.offset..][..FadePlace::words(place.capacity)].fill(0);
            return fitting(None);
        }
        Ok(kept.into_iter().map(|(entry, input)| (entry.key, input)).collect())
    }

    fn key(&self, keys: &Keys, at: usize, input: &Value) -> Kept<u32> {
        let (graph, saved) = (self.graph, &input["key"]);
        let key = match keys {
            Keys::Named(choices) => named(saved, |name| choices.value(name))?,
            Keys::Channels { other, .. } => {
                if saved == "base" {
                    *other
                } else {
                    whole(saved)?
                }
            }
            Keys::Sets => {
                let (names, mut stack) =
                    (fitting(saved.as_array().filter(|names| names.len() <= MAX_STACK))?, [0; MAX_STACK]);
                for (set, name) in stack.iter_mut().zip(names) {
                    *set = named(name, |name| graph.sets.iter().position(|own| own == name))? as u8 + 1;
                }
                u32::from_le_bytes(stack)
            }
        };
        keys.has(graph, self.state, at, key).then_some(key).ok_or_else(|| "one of its actions was dropped".into())
    }

    /// Keeps a ranged event open in its place among the `count` at `at`, or else ends it.
    fn open_event(&mut self, (at, count): (usize, usize), item: &Shape, (place, open): (&String, &Value)) {
        let (graph, name) = (self.graph, open["name"].as_str().unwrap_or_default());
        let kept = self.attempt(name, |loader| {
            let place = place.parse::<usize>().ok().filter(|&place| place < count).ok_or(NO_ROOM)?;
            loader.whole_or_none(item, at + place * item.words(), open)
        });
        if kept.is_none() {
            let kind = if open["is_clip"] == 0 { EventKind::RangeEnd } else { EventKind::Interrupted };
            let node = open["node"].as_str().and_then(|name| graph.node_named(name));
            self.loaded.events.push(EventRecord::new(kind, graph.name_id(name).unwrap_or(NameId::EMPTY), node, 0.0));
        }
    }

    /// A joint that the save lacks is at rest.
    fn host_pose(&mut self, pose: usize, value: &Value) -> Kept {
        let (asset, program) = (self.graph.asset(), self.graph.program());
        let unit = |rest: Transform| Transform { rotation: rest.unit_rotation(), ..rest };
        let mut locals: Vec<Transform> = asset.skeleton().joints().iter().map(|joint| unit(joint.rest)).collect();
        for (name, local) in fitting(value.as_object())? {
            self.attempt(name, |_| {
                let joint = asset.skeleton().joints().iter().position(|joint| joint.name == *name).ok_or(GONE)?;
                let numbers = floats(local, 10)?;
                let local: Transform = bytemuck::cast_slice(&numbers)[0];
                // Normalising it would change the bits of one that is sound.
                let is_sound = is_unit(local.rotation) && numbers.iter().all(|number| number.abs() <= FAR);
                locals[joint] = fitting(is_sound.then_some(local))?;
                Ok(())
            });
        }
        let row = &mut self.memory[program.host_pose(pose)];
        program.channels().write_row(row, |joint| locals[joint], |curve| asset.curves()[curve].rest);
        Ok(())
    }

    /// What inertialization and controls remember, which is of use only while it is laid out alike.
    fn history(&mut self, value: &Value, rows: &str) -> Kept {
        let (program, text) = (self.graph.program(), fitting(value["words"].as_str())?);
        let word = |digits| u32::from_str_radix(str::from_utf8(digits).ok()?, 16).ok();
        let words: Vec<u32> = fitting(text.as_bytes().chunks(8).map(word).collect())?;
        let history: &mut [u32] = bytemuck::cast_slice_mut(&mut self.memory[program.history()]);
        if history.is_empty() {
            return Err(GONE.into());
        }
        if value["rows"] != rows || words.len() != history.len() {
            return Err("the graph or the release lays it out differently".into());
        }
        history.copy_from_slice(&words);
        program.verify_memory(bytemuck::cast_slice(self.memory)).or_else(|_| {
            self.memory[program.history()].fill(Line::default());
            fitting(None)
        })
    }
}

const NO_ROOM: &str = "there is no longer room for it";

fn parameter(kind: ParameterType, names: &[String], value: &Value) -> Kept<Vec<f32>> {
    Ok(match (kind, value) {
        (ParameterType::Bool | ParameterType::Trigger, _) => vec![fitting(value.as_bool())?.into()],
        (ParameterType::Int, Value::String(_)) => {
            vec![named(value, |name| names.iter().position(|own| own == name))? as f32]
        }
        (ParameterType::Int | ParameterType::Float, _) => vec![float(value)?],
        _ => floats(value, kind.words())?,
    })
}

/// Hands out the frames in which children take turns. An input keeps its own if it can, so that the same graph gets the same words.
struct Channels {
    free: Vec<bool>,
    /// Those that some input of the save has.
    wanted: Vec<usize>,
}

impl Channels {
    fn new(turns: &Turns, fade: &Value) -> Self {
        let inputs = fade["inputs"].as_array().into_iter().flatten();
        Self { free: vec![true; turns.fade.capacity], wanted: inputs.flat_map(|i| whole(&i["channel"])).collect() }
    }

    fn take(&mut self, saved: &Value) -> Kept<usize> {
        let (own, free) = (whole::<usize>(saved)?, (0..self.free.len()).filter(|&channel| self.free[channel]));
        let channel = free.min_by_key(|channel| (*channel != own, self.wanted.contains(channel))).ok_or(NO_ROOM)?;
        self.free[channel] = false;
        Ok(channel)
    }
}
