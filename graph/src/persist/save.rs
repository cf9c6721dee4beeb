//! A character's words as JSON, by name. What is all zero has not started, and is left out.

use super::StateMap;
use super::check::is_zero;
use super::shape::{EASES, Fields, Keys, Shape};
use crate::Compiled;
use crate::decide::EventRecord;
use crate::decide::fade::{FadeEntry, FadeHeader, FadePlace};
use crate::decide::turns::Occupant;
use crate::document::shortest;
use crate::model::ParameterType;
use crate::words::{Factor, Wide, read, words};
use serde_json::{Map, Value, json};
use std::collections::BTreeMap;
use throng_simd::Line;

impl StateMap {
    /// A character's state and pose memory.
    pub fn save(&self, graph: &Compiled, state: &[u32], memory: &[Line]) -> Map<String, Value> {
        let mut saver = Saver { graph, state, memory, path: String::new(), clocks: BTreeMap::new() };
        let mut save = saver.group(&self.root, 0);
        let history: &[u32] = bytemuck::cast_slice(&memory[graph.program().history()]);
        if !is_zero(history) {
            let words: String = history.iter().map(|word| format!("{word:08x}")).collect();
            save.insert("history".into(), json!({ "rows": self.rows, "words": words }));
        }
        save
    }
}

struct Saver<'a> {
    graph: &'a Compiled,
    state: &'a [u32],
    memory: &'a [Line],
    /// The names that lead to what is being saved.
    path: String,
    /// The paths of the clocks so far, by address.
    clocks: BTreeMap<usize, String>,
}

impl Saver<'_> {
    fn within<T>(&mut self, name: &str, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = super::descend(&mut self.path, name);
        let result = work(self);
        self.path.truncate(outer);
        result
    }

    fn group(&mut self, fields: &Fields, at: usize) -> Map<String, Value> {
        let part = |(name, (offset, shape)): (&String, &(usize, Shape))| {
            // What is left out is as in a new character, and an edit may give a parameter another default.
            let is_unset = |state: &[u32]| shape.words() > 0 && is_zero(&state[at + offset..][..shape.words()]);
            let is_idle =
                is_unset(self.state) && is_unset(&self.graph.template) && !matches!(shape, Shape::Parameter(..));
            let value = (!is_idle).then(|| self.within(name, |saver| saver.value(shape, at + offset)))?;
            (!value.is_null()).then(|| (name.clone(), value))
        };
        fields.iter().filter_map(part).collect()
    }

    /// Null if there is nothing to save.
    fn value(&mut self, shape: &Shape, at: usize) -> Value {
        let state = self.state;
        let floats = |count| state[at..][..count].iter().map(|&word| number(f32::from_bits(word))).collect();
        let or_null = |parts: Map<String, Value>| if parts.is_empty() { Value::Null } else { parts.into() };
        match shape {
            Shape::Derived => Value::Null,
            Shape::Count => state[at].into(),
            Shape::Signed => (state[at] as i32).into(),
            Shape::Flags(names) => {
                let name = |bit: usize| names.get(bit).map_or(bit.into(), |&name| Value::from(name));
                (0..32).filter(|bit| state[at] >> bit & 1 == 1).map(name).collect()
            }
            Shape::Float(..) => number(f32::from_bits(state[at])),
            Shape::Wide(..) => read::<Wide>(state, at).get().into(),
            Shape::Factor => number(read::<Factor>(state, at).get()),
            Shape::Floats(_) | Shape::Range => floats(shape.words()),
            Shape::Choice(choices) => choices.name(state[at]).into(),
            Shape::Parameter(kind, names) => match (kind, f32::from_bits(state[at])) {
                (ParameterType::Bool | ParameterType::Trigger, value) => (value != 0.0).into(),
                (ParameterType::Int, value) if (0.0..names.len() as f32).contains(&value) => {
                    names[value as usize].as_str().into()
                }
                (ParameterType::Int | ParameterType::Float, value) => number(value),
                _ => floats(kind.words()),
            },
            Shape::Clock(record) => {
                self.clocks.entry(at).or_insert_with(|| self.path.clone());
                self.value(record, at)
            }
            Shape::ClockAddress => {
                self.clocks.get(&(state[at] as usize)).map_or(state[at].into(), |path| path.as_str().into())
            }
            Shape::HostPose(pose) => self.host_pose(*pose),
            Shape::Record { words, optional: true, .. } if is_zero(&state[at..][..*words]) => Value::Null,
            Shape::Record { fields, .. } => {
                let field = |(name, (offset, shape)): (&String, &(usize, Shape))| {
                    (name.clone(), self.within(name, |saver| saver.value(shape, at + offset)))
                };
                Value::Object(fields.iter().map(field).collect())
            }
            Shape::Group(fields) => or_null(self.group(fields, at)),
            Shape::List { count, .. } if state[at + count] == 0 => Value::Null,
            Shape::List { count, first, item, .. } => (0..state[at + count] as usize)
                .map(|index| self.value(item, at + first + index * item.words()))
                .collect(),
            Shape::OpenEvents(count, item) => {
                let entries = (0..*count).map(|index| (index.to_string(), self.value(item, at + index * item.words())));
                or_null(entries.filter(|(_, entry)| !entry.is_null()).collect())
            }
            Shape::Fade(place, keys) => self.fade(*place, at, |saver, key| json!({ "key": saver.key(keys, key) })),
            Shape::Turns(turns, children, frames) => self.fade(turns.fade, at, |saver, key| {
                let (occupant, name) =
                    (Occupant::of(key), children.name(Occupant::of(key).child as u32).unwrap_or_default());
                let frame = saver.within(&format!("{name}[{}]", occupant.channel), |saver| {
                    saver.group(&frames[occupant.child], turns.frame(at, occupant))
                });
                let mut input = json!({ "key": name, "channel": occupant.channel });
                input["frame"] = frame.into();
                input
            }),
        }
    }

    /// `input` gives the table for one key.
    fn fade(&mut self, place: FadePlace, at: usize, mut input: impl FnMut(&mut Self, u32) -> Value) -> Value {
        let FadeHeader { count, elapsed, duration, ease } = read(self.state, at + place.offset);
        if count == 0 {
            return Value::Null;
        }
        let mut fade =
            json!({ "elapsed": number(elapsed), "duration": number(duration), "ease": EASES[ease as usize] });
        let entry = |index| {
            let address = at + place.offset + words::<FadeHeader>() + index * words::<FadeEntry>();
            let FadeEntry { key, weight } = read(self.state, address);
            let mut input = input(self, key);
            input["weight"] = number(weight);
            input
        };
        fade["inputs"] = (0..count as usize).map(entry).collect();
        fade
    }

    fn key(&self, keys: &Keys, key: u32) -> Value {
        match keys {
            Keys::Named(choices) => choices.name(key).into(),
            Keys::Channels { other, .. } => {
                if key == *other {
                    "base".into()
                } else {
                    key.into()
                }
            }
            Keys::Sets => {
                let name = |set: u8| Some(self.graph.sets[usize::from(set).checked_sub(1)?].as_str());
                key.to_le_bytes().into_iter().filter_map(name).collect()
            }
        }
    }

    fn host_pose(&self, pose: usize) -> Value {
        let program = self.graph.program();
        let joint = |(index, joint): (usize, &throng_core::asset::Joint)| {
            let local = program.channels().read_joint(&self.memory[program.host_pose(pose)], index);
            (joint.name.clone(), bytemuck::cast::<_, [f32; 10]>(local).into_iter().map(number).collect())
        };
        Value::Object(self.graph.asset.skeleton().joints().iter().enumerate().map(joint).collect())
    }
}

impl EventRecord {
    /// As JSON, by name.
    pub fn save(&self, graph: &Compiled) -> Value {
        json!({
            "kind": self.kind.name(),
            "name": graph.name(self.name),
            "node": self.node.map(|node| graph.node_name(node)),
            "weight": number(self.weight),
            "time": number(self.time),
            "values": self.values.map(number),
        })
    }
}

fn number(value: f32) -> Value {
    shortest(value).into()
}
