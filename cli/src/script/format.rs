//! What a script file holds. The commands are named after the methods of `Crowd`, and times are seconds.

use indexmap::IndexMap;
use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};
use std::fmt;
use throng::model::{Input, OneOrMany};

#[derive(Deserialize)]
pub struct File {
    #[serde(rename = "version")]
    _version: u32,
    pub dt: Option<f64>,
    pub frames: Option<u64>,
    pub duration: Option<f64>,
    #[serde(default)]
    pub steps: Vec<Step>,
}

#[derive(Default)]
pub struct Step {
    pub time: Option<f64>,
    pub frame: Option<u64>,
    pub over: Option<f64>,
    /// With their keys, in the order they were written, which a derived struct would lose.
    pub actions: Vec<(&'static str, Action)>,
}

macro_rules! actions {
    ($($key:literal => $variant:ident($content:ty),)+) => {
        pub enum Action {
            $($variant($content),)+
        }

        #[derive(Deserialize)]
        #[serde(rename_all = "snake_case")]
        enum Key {
            Time,
            Frame,
            Over,
            $(#[serde(rename = $key)] $variant,)+
        }

        impl Step {
            fn read<'de, A: MapAccess<'de>>(&mut self, key: Key, table: &mut A) -> Result<(), A::Error> {
                match key {
                    Key::Time => self.time = table.next_value()?,
                    Key::Frame => self.frame = table.next_value()?,
                    Key::Over => self.over = table.next_value()?,
                    $(Key::$variant => self.actions.push(($key, Action::$variant(table.next_value()?))),)+
                }
                Ok(())
            }
        }
    };
}

actions! {
    "set" => Set(IndexMap<String, Input>),
    "play" => Play(Play),
    "queue" => Queue(Play),
    "drive" => Drive(Drive),
    "stop" => Stop(Stop),
    "resume" => Resume(Target),
    "replay" => Replay(Target),
    "seek" => Seek(Seek),
    "scrub" => Scrub(Seek),
    "set_rate" => SetRate(SetRate),
    "set_clip" => SetClip(SetClip),
    "enter" => Enter(Enter),
    "use_sets" => UseSets(UseSets),
    "set_pose" => SetPose(SetPose),
    "clear_pose" => ClearPose(Target),
    "override_input" => OverrideInput(OverrideInput),
    "set_ground" => SetGround(SetGround),
    "snapshot" => Snapshot(String),
    "restore" => Restore(String),
    "save" => Save(String),
    "load" => Load(String),
    "load_text" => LoadText(String),
    "reload" => Reload(String),
}

impl<'de> Deserialize<'de> for Step {
    fn deserialize<D: Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
        reader.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Step {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a table")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut table: A) -> Result<Self, A::Error> {
        while let Some(key) = table.next_key()? {
            self.read(key, &mut table)?;
        }
        Ok(self)
    }
}

#[derive(Deserialize)]
pub struct Target {
    pub node: String,
}

#[derive(Deserialize)]
pub struct Play {
    pub node: String,
    pub clip: String,
    pub rate: Option<f32>,
    pub duration: Option<f32>,
    pub blend_in: Option<f32>,
    pub blend_out: Option<f32>,
    #[serde(rename = "loop")]
    pub looping: Option<bool>,
    pub hold: Option<bool>,
    #[serde(default)]
    pub restart: bool,
    pub from: Option<f32>,
    pub to: Option<f32>,
}

#[derive(Deserialize)]
pub struct Drive {
    pub node: String,
    pub clips: Vec<Driven>,
}

#[derive(Deserialize)]
pub struct Driven {
    pub clip: String,
    pub time: f32,
    pub weight: Option<f32>,
}

#[derive(Deserialize)]
pub struct Stop {
    pub node: String,
    #[serde(default)]
    pub blend: f32,
}

#[derive(Deserialize)]
pub struct Seek {
    pub node: String,
    pub time: f32,
}

#[derive(Deserialize)]
pub struct SetRate {
    pub node: String,
    pub rate: f32,
}

#[derive(Deserialize)]
pub struct SetClip {
    pub node: String,
    pub clip: String,
}

#[derive(Deserialize)]
pub struct Enter {
    pub node: String,
    pub state: String,
    #[serde(default)]
    pub blend: f32,
}

#[derive(Deserialize)]
pub struct UseSets {
    pub sets: OneOrMany,
    #[serde(default)]
    pub blend: f32,
}

#[derive(Deserialize)]
pub struct OverrideInput {
    pub node: String,
    pub key: String,
    pub value: Option<Input>,
}

#[derive(Deserialize)]
pub struct SetGround {
    pub point: [f32; 3],
    pub normal: [f32; 3],
}

/// A moment of a clip, or else the rest pose, with some joints changed.
#[derive(Deserialize)]
pub struct SetPose {
    pub node: String,
    pub clip: Option<String>,
    #[serde(default)]
    pub time: f64,
    #[serde(default)]
    pub joints: IndexMap<String, Local>,
}

#[derive(Deserialize)]
pub struct Local {
    pub translation: Option<[f32; 3]>,
    pub rotation: Option<[f32; 4]>,
    pub scale: Option<[f32; 3]>,
}
