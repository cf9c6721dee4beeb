//! Records one character's poses, root motion and events at even steps.

use crate::failure::{Failure, Result};
use crate::flags::GroundFlags;
use crate::script::{Player, Script};
use crate::source::Loaded;
use glam::{DAffine3, DQuat, DVec3};
use serde::Serialize;
use throng::model::{self, GraphDef};
use throng::{CharacterId, Crowd, CrowdOptions, EventKind, Graph, Matrix3x4, Output, RootMotion, Transform};

/// The most joints' poses in all takes. Each costs about 100 bytes while it is baked.
const MAX_POSES: u64 = 1 << 24;
/// The most frames of one take, at which a time in `f32` is still exact to a sixteenth of a frame.
const MAX_FRAMES: u64 = 1 << 20;

/// One clip of the result.
pub struct Take {
    pub name: String,
    /// The seconds between keys. The first is at 0.
    pub dt: f64,
    pub keys: Vec<Key>,
    pub events: Vec<Event>,
}

pub struct Key {
    pub locals: Vec<Transform>,
    pub skinning: Vec<Matrix3x4>,
    pub curves: Vec<f32>,
    /// Where the root motion so far has taken the character.
    pub position: DVec3,
    pub rotation: DQuat,
}

/// As the glTF importer reads them from an animation's `extras`.
#[derive(Serialize)]
pub struct Event {
    name: String,
    time: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    end: Option<f32>,
}

pub struct Recorder<'a> {
    pub loaded: &'a Loaded,
    pub skin: usize,
    pub seed: u32,
    pub ground: &'a GroundFlags,
    pub takes: Vec<Take>,
}

impl Recorder<'_> {
    /// Key 0 is the pose before any time has passed, and key `n + 1` is what `throng run` reports for frame `n`.
    pub fn script(&mut self, name: &str, script: &Script, frames: u64) -> Result {
        let mut take = self.begin(name, script.dt, frames)?;
        let is_same_rig = |other: &Loaded| {
            let (own, other) = (&self.loaded.asset, &other.asset);
            own.skeleton() == other.skeleton() && own.skins() == other.skins() && own.curves() == other.curves()
        };
        if let Some((file, _)) = script.graphs.iter().find(|(_, other)| !is_same_rig(other)) {
            return Err(Failure::about(file, "the script reloads this graph, but one baked file holds one rig"));
        }
        let mut player = Player::with_outputs(script, self.loaded, self.seed, &self.outputs())?;
        let mut start = Player::at_start(script, self.loaded, self.seed, &self.outputs())?;
        [&mut player, &mut start].into_iter().for_each(|player| self.ground.lay(&mut player.crowd));
        start.crowd.advance(0.0)?;
        take.add_key(&mut start.crowd, start.id, self.skin)?;
        for _ in 0..frames {
            player.advance()?;
            take.add_events(&player.crowd)?;
            take.add_key(&mut player.crowd, player.id, self.skin)?;
        }
        self.finish(take)
    }

    /// One pass of a clip as it was authored, with the step near `dt` that ends on its last frame.
    pub fn clip(&mut self, index: usize, dt: f64) -> Result {
        let clip = &self.loaded.graph.asset().clips()[index];
        let frames = (f64::from(clip.duration) / dt).round().max(f64::from(clip.duration > 0.0));
        let dt = if frames > 0.0 { f64::from(clip.duration) / frames } else { dt };
        let mut take = self.begin(&clip.name, dt, frames as u64)?;

        let alone = GraphDef::new(model::Clip::new(&clip.name).looping(false));
        let options = CrowdOptions::default().threads(1).outputs(self.outputs());
        let mut crowd = Crowd::with_options(&Graph::compile(&alone, &self.loaded.asset)?, options)?;
        let id = crowd.spawn();
        for frame in 0..=frames as u64 {
            crowd.advance(if frame == 0 { 0.0 } else { dt as f32 })?;
            take.add_key(&mut crowd, id, self.skin)?;
        }
        take.events =
            clip.events.iter().map(|own| Event { name: own.name.clone(), time: own.time, end: own.end }).collect();
        self.finish(take)
    }

    fn outputs(&self) -> [Output; 3] {
        [Output::Local, Output::Skinning(self.skin), Output::Curves]
    }

    fn begin(&self, name: &str, dt: f64, frames: u64) -> Result<Take> {
        let fault = |cause: String| Err(Failure::about(format_args!("clip `{name}`"), cause));
        let earlier: u64 = self.takes.iter().map(|take| take.keys.len() as u64).sum();
        let asset = self.loaded.graph.asset();
        let width = asset.skeleton().joints().len() + asset.curves().len() / 16;
        let room = (MAX_POSES / width as u64).saturating_sub(earlier).min(MAX_FRAMES);
        if frames >= room {
            return fault(format!(
                "it has {frames} frames, but there is room for {room}; bake less, or give a longer `--dt`"
            ));
        }
        if self.takes.iter().any(|take| take.name == name) {
            return fault("there are two of this name".into());
        }
        Ok(Take { name: name.into(), dt, keys: Vec::new(), events: Vec::new() })
    }

    fn finish(&mut self, mut take: Take) -> Result {
        // A range that is open lasts to the end, and rounding must not put anything past that.
        let duration = take.time(take.keys.len() - 1);
        for event in &mut take.events {
            event.time = event.time.min(duration);
            event.end = event.end.map(|end| end.min(duration)).filter(|&end| end > event.time);
        }
        self.takes.push(take);
        Ok(())
    }
}

/// A baked file has no actor, so its root travels in the model's own axes.
fn in_model_space(step: RootMotion, offset: Transform) -> (DVec3, DQuat) {
    let (vector, quat) =
        (|xyz: [f32; 3]| DVec3::from(xyz.map(f64::from)), |xyzw: [f32; 4]| DQuat::from_array(xyzw.map(f64::from)));
    let (turn, origin, to_model) = (quat(step.rotation), vector(offset.translation), quat(offset.rotation).conjugate());
    (to_model * (vector(step.translation) + turn * origin - origin), to_model * turn * to_model.conjugate())
}

impl Take {
    pub fn time(&self, key: usize) -> f32 {
        (key as f64 * self.dt) as f32
    }

    fn add_key(&mut self, crowd: &mut Crowd, id: CharacterId, skin: usize) -> Result {
        crate::pose::evaluate(crowd, &[id])?;
        let step = crowd.root_motion(id)?;
        let (position, rotation) = self.keys.last().map_or((DVec3::ZERO, DQuat::IDENTITY), |last| {
            let (travel, turn) = in_model_space(step, crowd.graph().model_offset());
            (last.position + last.rotation.mul_vec3(travel), (last.rotation * turn).normalize())
        });
        let (locals, skinning, curves) =
            (crowd.local(id)?.to_vec(), crowd.skinning(id, skin)?.to_vec(), crowd.curves(id)?.to_vec());
        let floats =
            locals.iter().flat_map(|local| local.translation.iter().chain(&local.rotation).chain(&local.scale));
        if !floats.chain(&curves).all(|number| number.is_finite()) {
            return Err(Failure::about(
                format_args!("clip `{}`", self.name),
                format_args!("key {} is not finite", self.keys.len()),
            ));
        }
        self.keys.push(Key { locals, skinning, curves, position, rotation });
        Ok(())
    }

    /// Those of the advance that follows the last key.
    fn add_events(&mut self, crowd: &Crowd) -> Result {
        for event in crowd.events() {
            let time = self.time(self.keys.len() - 1) + event.time();
            let name = crowd.graph().text(event.name())?.to_owned();
            match event.kind() {
                EventKind::Point => self.events.push(Event { name, time, end: None }),
                EventKind::RangeBegin => self.events.push(Event { name, time, end: Some(f32::INFINITY) }),
                EventKind::RangeEnd => {
                    let open = self.events.iter_mut().rfind(|own| own.name == name && own.end == Some(f32::INFINITY));
                    open.into_iter().for_each(|open| open.end = Some(time));
                }
                _ => {}
            }
        }
        Ok(())
    }
}

impl Key {
    pub fn travel(&self) -> DAffine3 {
        DAffine3::from_rotation_translation(self.rotation, self.position)
    }
}
