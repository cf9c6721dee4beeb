//! Making poses, and reading them.

use super::{CharacterId, Crowd, CrowdOptions, Work};
use crate::{DebugLine, Error, Format, Graph, Matrix3x4, Output, Result, Transform};
use bytemuck::Pod;
use throng_core::run::{Array, Distinct, Evaluation, MAX_OUTPUTS, Pass, Placement, Scratch, Sink};
use throng_simd::Line;

/// One output of every character, each starting on a cache line.
pub(super) struct Buffer {
    pub output: Output,
    /// Of one character's, without and with the padding.
    bytes: usize,
    lines_each: usize,
    lines: Array<Line>,
}

impl Buffer {
    /// One for each of the host's outputs, then one for the joints that the graph reads, if it reads any.
    pub(super) fn all(graph: &Graph, CrowdOptions { outputs, allocator, .. }: &CrowdOptions) -> Result<Vec<Self>> {
        if outputs.len() >= MAX_OUTPUTS {
            return Err(Error::limit(format!(
                "a crowd keeps {} outputs at most, not {}",
                MAX_OUTPUTS - 1,
                outputs.len()
            )));
        }
        let wanted = outputs.iter().map(|&output| Ok((output, graph.output_bytes(output)?)));
        let empty = |(output, bytes): (Output, usize)| Self {
            output,
            bytes,
            lines_each: bytes.div_ceil(size_of::<Line>()),
            lines: Array::new(allocator),
        };
        wanted.chain(graph.compiled.program().readback().map(Ok)).map(|sized| sized.map(empty)).collect()
    }

    pub(super) fn find(all: &[Self], output: Output) -> Result<&Self> {
        let missing =
            || Error::argument(format!("the crowd does not keep {output:?}; add it to `CrowdOptions::outputs`"));
        all.iter().find(|buffer| buffer.output == output).ok_or_else(missing)
    }

    /// Its bytes, and its stride.
    pub(super) fn whole(&self) -> (&[u8], usize) {
        (bytemuck::cast_slice(&self.lines), self.stride())
    }

    /// Takes one character's output from a buffer like it.
    pub(super) fn copy(&mut self, index: usize, from: &Self) {
        let lines = index * self.lines_each..(index + 1) * self.lines_each;
        self.lines[lines.clone()].copy_from_slice(&from.lines[lines]);
    }

    pub(super) fn part<T: Pod>(&self, index: usize) -> &[T] {
        let bytes: &[u8] = bytemuck::cast_slice(&self.lines[index * self.lines_each..]);
        bytemuck::cast_slice(&bytes[..self.bytes])
    }

    pub(super) fn reserve(&mut self, places: usize) -> Result<()> {
        self.lines.reserve(places.saturating_mul(self.lines_each))
    }

    pub(super) fn grow(&mut self, places: usize) {
        self.lines.resize(places * self.lines_each);
    }

    pub(super) fn clear(&mut self, index: usize) {
        self.lines[index * self.lines_each..][..self.lines_each].fill(Line::default());
    }

    fn stride(&self) -> usize {
        self.lines_each * size_of::<Line>()
    }

    pub(super) fn sink(&mut self) -> Sink<'_> {
        let (output, stride) = (self.output, self.stride());
        Sink {
            output,
            format: Format::default(),
            bytes: bytemuck::cast_slice_mut(&mut self.lines),
            stride,
            length: stride,
            placement: Placement::ByIndex,
        }
    }
}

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
        let (compiled, (words, lines)) = (&self.graph.compiled, self.ranges(self.roster.index(id)?));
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

    /// A character's matrices for a skin that is among the outputs, in that skin's order. The first skin is 0.
    pub fn skinning(&self, id: CharacterId, skin: usize) -> Result<&[Matrix3x4]> {
        self.read(id, Output::Skinning(skin))
    }

    /// A character's joints in model space, if [`Output::Model`] is among the outputs.
    pub fn model(&self, id: CharacterId) -> Result<&[Matrix3x4]> {
        self.read(id, Output::Model)
    }

    /// A character's joints in their parents' spaces, if [`Output::Local`] is among the outputs.
    pub fn local(&self, id: CharacterId) -> Result<&[Transform]> {
        self.read(id, Output::Local)
    }

    /// A character's curves and morph weights in the asset's order, if [`Output::Curves`] is among the outputs.
    pub fn curves(&self, id: CharacterId) -> Result<&[f32]> {
        self.read(id, Output::Curves)
    }

    /// One output of the whole crowd, ready to upload, and its stride: a character's starts at byte
    /// `id.index() * stride`, which is a multiple of 64.
    pub fn buffer(&self, output: Output) -> Result<(&[u8], usize)> {
        self.kept(output).map(Buffer::whole)
    }

    fn kept(&self, output: Output) -> Result<&Buffer> {
        Buffer::find(&self.buffers[..self.options.outputs.len()], output)
    }

    pub(super) fn read<T: Pod>(&self, id: CharacterId, output: Output) -> Result<&[T]> {
        Ok(self.kept(output)?.part(self.roster.index(id)?))
    }
}
