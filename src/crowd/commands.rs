//! Telling a character's nodes what to do.
//!
//! A command changes the character's state at once. Its pose follows, and its events are delivered, at the next
//! advance. Times are seconds. A node within a state can be commanded only while that state plays, except a slot.

use super::change::Change;
use super::{CharacterId, Crowd, advance};
use crate::{AnimationSet, Error, Name, Node, PlayOptions, Result, Transform};
use throng_graph::NameId;
use throng_graph::decide::{self, Command};

/// A clip that the host holds at a time and a weight, as a cutscene's timeline does.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Driven {
    /// One of the slot's actions.
    pub clip: Name,
    /// Seconds from the clip's start.
    pub time: f32,
    /// From 0 to 1.
    pub weight: f32,
}

impl Driven {
    /// A clip that is held so many seconds from its start.
    pub const fn new(clip: Name, time: f32, weight: f32) -> Self {
        Self { clip, time, weight }
    }
}

impl Crowd {
    /// Plays an action in a slot, in place of what plays or waits there. Returns the seconds that it takes.
    pub fn play(&mut self, id: CharacterId, slot: Node, clip: Name, options: PlayOptions) -> Result<f32> {
        self.command(id, slot, &Command::Play { clip: self.name(clip)?, options })
    }

    /// Plays an action in a slot after the one-shots that play or wait there. Returns the seconds that it takes.
    pub fn queue(&mut self, id: CharacterId, slot: Node, clip: Name, options: PlayOptions) -> Result<f32> {
        self.command(id, slot, &Command::Queue { clip: self.name(clip)?, options })
    }

    /// Makes a slot hold these clips until it is told otherwise. Its base has what weight they leave.
    pub fn drive(&mut self, id: CharacterId, slot: Node, clips: &[Driven]) -> Result<()> {
        let mut own = [decide::Driven { clip: NameId::EMPTY, time: 0.0, weight: 0.0 }; decide::MAX_CHANNELS];
        let own =
            own.get_mut(..clips.len()).ok_or_else(|| Error::limit(format!("no slot holds {} clips", clips.len())))?;
        for (own, &Driven { clip, time, weight }) in own.iter_mut().zip(clips) {
            *own = decide::Driven { clip: self.name(clip)?, time, weight };
        }
        self.command(id, slot, &Command::Drive(own)).map(drop)
    }

    /// Fades a slot's actions out over `blend` seconds, or stops a clip where it is.
    pub fn stop(&mut self, id: CharacterId, node: Node, blend: f32) -> Result<()> {
        self.command(id, node, &Command::Stop { blend }).map(drop)
    }

    /// Lets a stopped clip play on.
    pub fn resume(&mut self, id: CharacterId, clip: Node) -> Result<()> {
        self.command(id, clip, &Command::Resume).map(drop)
    }

    /// Plays a clip, or a slot's action, again from its start.
    pub fn replay(&mut self, id: CharacterId, node: Node) -> Result<()> {
        self.command(id, node, &Command::Replay).map(drop)
    }

    /// Moves a clip, or a slot's action, to a time. No events fire, and there is no root motion.
    pub fn seek(&mut self, id: CharacterId, node: Node, time: f32) -> Result<()> {
        self.command(id, node, &Command::Seek { time, events: false }).map(drop)
    }

    /// Makes the next advance also play a clip from where it is to a time, with the events and root motion between.
    pub fn scrub(&mut self, id: CharacterId, clip: Node, time: f32) -> Result<()> {
        self.command(id, clip, &Command::Seek { time, events: true }).map(drop)
    }

    /// Sets the rate of a clip or of a slot's action. The graph's own rates multiply it.
    pub fn set_rate(&mut self, id: CharacterId, node: Node, rate: f32) -> Result<()> {
        self.command(id, node, &Command::SetRate(rate)).map(drop)
    }

    /// Switches at once: a clip to one of its `alternatives` at the same phase, or a slot's action to another at the
    /// same time, clamped to its length.
    pub fn set_clip(&mut self, id: CharacterId, node: Node, clip: Name) -> Result<()> {
        self.command(id, node, &Command::SetClip(self.name(clip)?)).map(drop)
    }

    /// Takes a state machine to a state over `blend` seconds, whatever its transitions say.
    pub fn enter(&mut self, id: CharacterId, machine: Node, state: Name, blend: f32) -> Result<()> {
        self.command(id, machine, &Command::Enter { state: self.name(state)?, blend }).map(drop)
    }

    /// Gives a character up to four animation sets, and cross-fades to their clips over `blend` seconds.
    ///
    /// A name is looked for in each set in turn, with its parents; then in the set `default`; then in the asset.
    pub fn use_sets(&mut self, id: CharacterId, sets: &[AnimationSet], blend: f32) -> Result<()> {
        sets.iter().try_for_each(|set| self.graph.id.accept(set.0, ()))?;
        let words = self.wake(id).and_then(|()| self.words(id))?;
        self.graph.compiled.change_sets(
            &mut self.states[words],
            sets.iter().map(|set| set.1),
            blend,
            &mut self.workspace,
        )?;
        self.replication.record(|| Change::Sets { place: id.index(), sets, blend });
        Ok(())
    }

    /// Gives a `host_pose` node a local transform for every joint or, with `None`, takes them away.
    pub fn set_pose(&mut self, id: CharacterId, node: Node, pose: Option<&[Transform]>) -> Result<()> {
        let ((words, lines), node) = (self.place_ranges(self.roster.index(id)?), self.graph.id.accept(node.0, node.1)?);
        self.graph.compiled.set_pose(&mut self.states[words], &mut self.memory[lines], node, pose)?;
        self.replication.record(|| Change::Pose { place: id.index(), node, pose });
        Ok(())
    }

    fn name(&self, name: Name) -> Result<NameId> {
        self.graph.id.accept(name.0, name.1)
    }

    pub(super) fn command(&mut self, id: CharacterId, node: Node, command: &Command) -> Result<f32> {
        let (words, node) = (self.words(id)?, self.graph.id.accept(node.0, node.1)?);
        self.wake(id)?;
        let seconds = self.graph.compiled.command(&mut self.states[words], node, command, &mut self.workspace)?;
        advance::collect(&mut self.pending, &self.graph, id, &self.workspace);
        self.replication.record(|| Change::Command { place: id.index(), node, command: *command });
        Ok(seconds)
    }
}
