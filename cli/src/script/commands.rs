//! Carrying out one action. Names are looked up as it happens, since a reload changes what they mean.

use super::Cue;
use super::format::{
    self, Action, Drive, Enter, OverrideInput, Seek, SetClip, SetGround, SetPose, SetRate, Stop, Target, UseSets,
};
use super::parameters::{self, Ramp};
use super::player::Player;
use std::sync::Arc;
use throng::model::Input;
use throng::unstable::{Document, KeyPath};
use throng::{
    CharacterId, Crowd, Driven, Error, Graph, GroundPlane, ParameterInfo, PlayOptions, Result, Transform, Value,
};

impl Action {
    /// The one action of a step that is given as text, without a time.
    pub fn parse(text: &str) -> Result<Self> {
        let format::Step { time, frame, over, mut actions } = Document::parse(text)?.deserialize()?;
        let is_bare = actions.len() == 1 && (time, frame, over) == (None, None, None);
        actions.pop().filter(|_| is_bare).map(|(_, action)| action).ok_or_else(|| Error::invalid("expected one action"))
    }

    /// Carries out an action that needs nothing but a crowd. `locate` gives an error about a name that name's place,
    /// from the keys that lead to it from `place`.
    fn command_at(
        &self,
        crowd: &mut Crowd,
        id: CharacterId,
        place: &KeyPath,
        locate: &dyn Fn(&KeyPath, Error) -> Error,
    ) -> Result<()> {
        let graph = crowd.graph().clone();
        let at = |place: KeyPath| move |error| locate(&place, error);
        let find_node = |name: &str| graph.node(name).map_err(at(place.key("node")));
        let find_clip = |name: &str| graph.name(name).map_err(at(place.key("clip")));
        match self {
            Action::Set(values) => {
                // If one is refused, none is set.
                let mut before = Vec::new();
                let outcome = values.iter().try_for_each(|(name, input)| {
                    let parameter = graph.parameter(name)?;
                    before.push((parameter, crowd.get(id, parameter)?));
                    crowd.set(id, parameter, parameters::value(input, &describe(&graph, name))?)
                });
                outcome
                    .inspect_err(|_| before.into_iter().for_each(|(parameter, old)| _ = crowd.set(id, parameter, old)))
            }
            Action::Play(play) => {
                crowd.play(id, find_node(&play.node)?, find_clip(&play.clip)?, play.options()).map(drop)
            }
            Action::Queue(play) => {
                crowd.queue(id, find_node(&play.node)?, find_clip(&play.clip)?, play.options()).map(drop)
            }
            Action::Drive(Drive { node, clips }) => {
                let driven = |(index, own): (usize, &format::Driven)| {
                    let clip = graph.name(&own.clip).map_err(at(place.key("clips").index(index).key("clip")))?;
                    Ok(Driven::new(clip, own.time, own.weight.unwrap_or(1.0)))
                };
                crowd.drive(id, find_node(node)?, &clips.iter().enumerate().map(driven).collect::<Result<Vec<_>>>()?)
            }
            Action::Stop(Stop { node, blend }) => crowd.stop(id, find_node(node)?, *blend),
            Action::Resume(Target { node }) => crowd.resume(id, find_node(node)?),
            Action::Replay(Target { node }) => crowd.replay(id, find_node(node)?),
            Action::Seek(Seek { node, time }) => crowd.seek(id, find_node(node)?, *time),
            Action::Scrub(Seek { node, time }) => crowd.scrub(id, find_node(node)?, *time),
            Action::SetRate(SetRate { node, rate }) => crowd.set_rate(id, find_node(node)?, *rate),
            Action::SetClip(SetClip { node, clip }) => crowd.set_clip(id, find_node(node)?, find_clip(clip)?),
            Action::Enter(Enter { node, state, blend }) => {
                crowd.enter(id, find_node(node)?, graph.name(state).map_err(at(place.key("state")))?, *blend)
            }
            Action::UseSets(UseSets { sets, blend }) => {
                let find = |(index, name): (usize, &String)| {
                    graph.animation_set(name).map_err(at(place.key("sets").index(index)))
                };
                crowd.use_sets(id, &sets.0.iter().enumerate().map(find).collect::<Result<Vec<_>>>()?, *blend)
            }
            Action::ClearPose(Target { node }) => crowd.set_pose(id, find_node(node)?, None),
            Action::OverrideInput(OverrideInput { node, key, value }) => {
                crowd.override_input(id, find_node(node)?, key, value.as_ref().map(parameters::untyped).transpose()?)
            }
            &Action::SetGround(SetGround { point, normal }) => {
                crowd.set_ground(Arc::new(GroundPlane { point, normal }.checked()?));
                Ok(())
            }
            _ => Err(Error::invalid("only a script can do that")),
        }
    }

    /// Carries out an action that is no part of a script. Those that keep state or read files are refused.
    pub fn command(&self, crowd: &mut Crowd, id: CharacterId) -> Result<()> {
        self.command_at(crowd, id, &KeyPath::default(), &|_, error| error)
    }
}

fn describe<'a>(graph: &'a Graph, name: &str) -> ParameterInfo<'a> {
    graph.parameters().find(|own| own.name == name).expect("the graph has just found it")
}

impl Player<'_> {
    /// An error about a name has that name's place. Any other has none yet.
    pub(super) fn act(&mut self, Cue { action, place, over, .. }: &Cue) -> Result<()> {
        let document = &self.script.document;
        let at = |place: KeyPath| move |error| document.locate(&place, error);
        match action {
            Action::Set(values) => {
                values.iter().try_for_each(|(name, input)| self.set(name, input, *over).map_err(at(place.key(name))))
            }
            Action::SetPose(pose) => {
                let node = self.crowd.graph().node(&pose.node).map_err(at(place.key("node")))?;
                let locals = self.locals(pose, place)?;
                self.crowd.set_pose(self.id, node, Some(&locals))
            }
            Action::Snapshot(name) => self.snapshot(name),
            Action::Restore(name) => self.restore(name),
            Action::Save(file) => self.save(file),
            Action::Load(file) => self.load(file, place),
            Action::LoadText(save) => {
                // A line of the save is no line of the script.
                self.load_text(save, place).map_err(|error| Error::invalid(error.message()))
            }
            Action::Reload(file) => self.reload(file, place),
            _ => action.command_at(&mut self.crowd, self.id, place, &|place, error| document.locate(place, error)),
        }
    }

    fn set(&mut self, name: &str, input: &Input, over: f64) -> Result<()> {
        let (graph, id) = (self.crowd.graph(), self.id);
        let parameter = graph.parameter::<Value>(name)?;
        let info = describe(graph, name);
        let (kind, from, value) = (info.kind, self.crowd.get(id, parameter)?, parameters::value(input, &info)?);
        // This checks the end of a ramp too, and makes a rotation unit.
        self.crowd.set(id, parameter, value)?;
        self.progress.ramps.shift_remove(name);
        if over > 0.0 {
            let ramp = Ramp { from, to: self.crowd.get(id, parameter)?, passed: 0.0, frames: over / self.script.dt };
            if ramp.value().is_none() {
                let kind = kind.name();
                return Err(Error::invalid(format!(
                    "parameter `{name}` is of type {kind}, which cannot change `over` a time"
                )));
            }
            self.crowd.set(id, parameter, from)?;
            self.progress.ramps.insert(name.into(), ramp);
        }
        Ok(())
    }

    fn locals(&self, pose: &SetPose, place: &KeyPath) -> Result<Vec<Transform>> {
        let (asset, document) = (self.asset, &self.script.document);
        let skeleton = asset.skeleton();
        let mut locals: Vec<Transform> = match &pose.clip {
            None => skeleton.joints().iter().map(|joint| joint.rest).collect(),
            Some(name) => {
                let clip = asset.find_clip(name).map_err(|error| document.locate(&place.key("clip"), error))?;
                (0..skeleton.joints().len())
                    .map(|joint| asset.clips()[clip].sample(skeleton, joint, pose.time))
                    .collect()
            }
        };
        for (name, changed) in &pose.joints {
            let joint =
                skeleton.find_joint(name).map_err(|error| document.locate(&place.key("joints").key(name), error))?;
            let local = &mut locals[joint];
            local.translation = changed.translation.unwrap_or(local.translation);
            local.rotation = changed.rotation.unwrap_or(local.rotation);
            local.scale = changed.scale.unwrap_or(local.scale);
        }
        Ok(locals)
    }
}

impl format::Play {
    fn options(&self) -> PlayOptions {
        let mut options = PlayOptions::default().restart(self.restart);
        (options.rate, options.duration) = (self.rate, self.duration);
        (options.blend_in, options.blend_out) = (self.blend_in, self.blend_out);
        (options.looping, options.hold) = (self.looping, self.hold);
        (options.from, options.to) = (self.from, self.to);
        options
    }
}
