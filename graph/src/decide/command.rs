//! What the host can tell a node to do. A command changes the state at once, and the pose at the next advance.

use super::Workspace;
use super::sets::MAX_STACK;
use super::walk::Step;
use crate::node::{Node, NodeId};
use crate::{Compiled, NameId};
use derive_setters::Setters;
use throng_core::asset::Transform;
use throng_core::limits::FAR;
use throng_core::{Error, Result};
use throng_simd::Line;

/// How a slot is to play a clip. What is left out is as the slot's file says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Setters)]
#[setters(strip_option)]
#[must_use]
#[non_exhaustive]
pub struct PlayOptions {
    /// Seconds of the clip to play in a second. Negative plays it backward.
    pub rate: Option<f32>,
    /// Seconds for it to take, in place of a rate.
    pub duration: Option<f32>,
    /// Seconds to fade in.
    pub blend_in: Option<f32>,
    /// Seconds to fade out. The fade ends with the clip, and takes half of it at most.
    pub blend_out: Option<f32>,
    /// It repeats until it is stopped, and one-shots return to it.
    pub looping: Option<bool>,
    /// It stays on its last frame until it is stopped.
    pub hold: Option<bool>,
    /// It starts again if it is playing already. Otherwise, asking for it again does nothing.
    pub restart: bool,
    /// The second of the clip at which to start.
    pub from: Option<f32>,
    /// The second of the clip at which to end.
    pub to: Option<f32>,
}

/// A clip that the host holds at a time and weight.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Driven {
    pub clip: NameId,
    pub time: f32,
    pub weight: f32,
}

/// Something for a node to do. Times are seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Command<'a> {
    Play { clip: NameId, options: PlayOptions },
    Queue { clip: NameId, options: PlayOptions },
    Drive(&'a [Driven]),
    Stop { blend: f32 },
    Resume,
    Replay,
    Seek { time: f32, events: bool },
    SetRate(f32),
    SetClip(NameId),
    Enter { state: NameId, blend: f32 },
}

impl Command<'_> {
    fn name(&self) -> &'static str {
        match self {
            Self::Play { .. } => "play",
            Self::Queue { .. } => "queue",
            Self::Drive(_) => "drive",
            Self::Stop { .. } => "stop",
            Self::Resume => "resume",
            Self::Replay => "replay",
            Self::Seek { .. } => "seek",
            Self::SetRate(_) => "set_rate",
            Self::SetClip(_) => "set_clip",
            Self::Enter { .. } => "enter",
        }
    }

    fn is_finite(&self) -> bool {
        match *self {
            Self::Play { options: o, .. } | Self::Queue { options: o, .. } => {
                [o.rate, o.duration, o.blend_in, o.blend_out, o.from, o.to].into_iter().flatten().all(f32::is_finite)
            }
            Self::Drive(clips) => clips.iter().all(|clip| clip.time.is_finite() && clip.weight.is_finite()),
            Self::Stop { blend: x } | Self::Seek { time: x, .. } | Self::SetRate(x) | Self::Enter { blend: x, .. } => {
                x.is_finite()
            }
            Self::Resume | Self::Replay | Self::SetClip(_) => true,
        }
    }

    /// The error for a node that cannot do this.
    pub(crate) fn refused_by(&self, node: &Node) -> Error {
        Error::argument(format!("a `{}` node cannot `{}`", node.kind.name(), self.name()))
    }
}

impl Compiled {
    /// Gives a node of one character a command. Any events that it causes are then in `work`.
    ///
    /// Returns the seconds that an action will take, if the command starts or queues one.
    pub fn command(&self, state: &mut [u32], node: NodeId, command: &Command, work: &mut Workspace) -> Result<f32> {
        work.events.clear();
        let target = self.innermost(node);
        // A slot must start before it can tell whether it takes a command, and a refusal must change nothing.
        let starts = target.slot().is_some_and(|slot| slot.is_new(state));
        if starts {
            work.spare.copy_from_slice(state);
        }
        let result = if command.is_finite() {
            self.frame_of(state, target).and_then(|frame| {
                target.kind.command(&mut Step::new(self, state, work, 0.0, 0.0), target, frame, command)
            })
        } else {
            Err(Error::argument(format!("`{}` was given a number that is not finite", command.name())))
        };
        if starts && result.is_err() {
            state.copy_from_slice(&work.spare);
        }
        result.map_err(|error| error.within(format_args!("node `{}`", self.node(node).name)))
    }

    /// Gives a character a stack of animation sets, the first to be asked first.
    pub fn change_sets(
        &self,
        state: &mut [u32],
        sets: impl ExactSizeIterator<Item = usize>,
        blend: f32,
        work: &mut Workspace,
    ) -> Result<()> {
        if sets.len() > MAX_STACK {
            return Err(Error::limit(format!("a character can have {MAX_STACK} animation sets, not {}", sets.len())));
        }
        if !blend.is_finite() {
            return Err(Error::argument("the blend time is not finite"));
        }
        let stack = sets.enumerate().fold(0, |stack, (place, set)| stack | (set as u32 + 1) << (8 * place));
        Step::new(self, state, work, 0.0, 0.0).change_sets(stack, blend);
        Ok(())
    }

    /// Gives a `host_pose` node a local transform for every joint or, with `None`, takes them away.
    pub fn set_pose(
        &self,
        state: &mut [u32],
        memory: &mut [Line],
        node: NodeId,
        pose: Option<&[Transform]>,
    ) -> Result<()> {
        let name = &self.node(node).name;
        let input =
            self.innermost(node).host_pose().ok_or_else(|| Error::argument("only a `host_pose` node takes a pose"));
        input
            .and_then(|input| input.set(self, state, memory, pose))
            .map_err(|error| error.within(format_args!("node `{name}`")))
    }

    /// The frame in which a node's state is just now.
    pub(crate) fn frame_of(&self, state: &mut [u32], node: &Node) -> Result<usize> {
        let Some((owner, child)) = node.home.filter(|_| node.slot().is_none()) else { return Ok(0) };
        let owner = self.node(owner);
        let base = self.frame_of(state, owner)? + owner.address as usize;
        let frame = owner.kind.turns().and_then(|turns| turns.frame_of(state, base, child));
        frame.ok_or_else(|| {
            Error::argument(format!("it is in `{}`, which is not playing", self.node(owner.children[child]).name))
        })
    }

    /// Checks a local pose from the host: a transform for each joint, with numbers that blends and controls can take.
    pub fn check_pose(&self, pose: &[Transform]) -> Result<()> {
        let joints = self.asset().skeleton().joints();
        if pose.len() != joints.len() {
            let (joints, given) = (joints.len(), pose.len());
            return Err(Error::argument(format!("the skeleton has {joints} joints, but the pose has {given}")));
        }
        let numbers = |joint: usize| bytemuck::cast::<_, [f32; 10]>(pose[joint]);
        let Some(joint) = (0..pose.len()).find(|&joint| !numbers(joint).iter().all(|x| x.abs() <= FAR)) else {
            return Ok(());
        };
        let fault = match numbers(joint).iter().all(|x| x.is_finite()) {
            true => format!("has a number over {FAR:e} from zero"),
            false => "is not finite".into(),
        };
        Err(Error::argument(format!("the transform of joint `{}` {fault}", joints[joint].name)))
    }
}
