//! Making poses.

use super::{CharacterId, Crowd, Work};
use crate::{DebugLine, Error, Result, Transform};
use throng_core::run::{Distinct, Evaluation, Pass, Scratch};

impl Crowd {
    /// Works out the [outputs](super::CrowdOptions::outputs) of every character, as of its last advance. With levels
    /// of detail, it skips those that are hidden and those whose pose has not changed.
    pub fn evaluate_all(&mut self) {
        self.run(Work::evaluate_all()).expect("this work has no arguments to refuse");
    }

    /// Works out the outputs of some characters, such as the visible ones. The others' stay as they are.
    pub fn evaluate(&mut self, characters: &[CharacterId]) -> Result<()> {
        self.run(Work::evaluate(characters))
    }

    /// Runs the controls whose `stage` is `after_physics`, and works out the outputs again, apart from curves.
    ///
    /// `poses` has an entry for each of the `characters`: a local transform for every joint, usually [`Crowd::local`]
    /// with the simulated joints replaced, or `None` for one that physics has left as it was animated.
    pub fn evaluate_after_physics(&mut self, characters: &[CharacterId], poses: &[Option<&[Transform]>]) -> Result<()> {
        self.run(Work::evaluate_after_physics(characters, poses))
    }

    pub(super) fn check_poses(&self, characters: &[CharacterId], poses: &[Option<&[Transform]>]) -> Result<()> {
        if !self.graph.compiled.program().waits_for_physics() {
            return Err(Error::argument("the graph has no control whose `stage` is `after_physics`"));
        }
        if poses.len() != characters.len() {
            return Err(Error::argument(format!(
                "`characters` lists {}, but `poses` lists {}",
                characters.len(),
                poses.len()
            )));
        }
        poses.iter().flatten().try_for_each(|pose| self.graph.compiled.check_pose(pose))
    }

    /// The lines that show a character's controls and sockets in the pose of its last advance. It changes nothing.
    pub fn debug_lines(&self, id: CharacterId) -> Result<Vec<DebugLine>> {
        let (compiled, (words, lines)) = (&self.graph.compiled, self.place_ranges(self.roster.index(id)?));
        let (mut only, mut memory, mut scratch) =
            (Distinct::default(), self.memory[lines].to_vec(), Scratch::new(compiled.program()));
        only.grow(1);
        only.push(0);
        scratch.lines = Some(Vec::new());
        let mut state = self.states[words].to_vec();
        let work = Evaluation::new(compiled.program(), &only, compiled.states(&mut state), &mut memory, []);
        if let Some(mut block) = work.in_pass(Pass::AfterPhysics(&[])).take(1) {
            block.evaluate(self.options.backend, &mut scratch);
        }
        Ok(scratch.lines.unwrap_or_default())
    }
}
