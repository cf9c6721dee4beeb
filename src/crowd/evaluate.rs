//! Making poses, and reading them.

use super::workers::{Job, Worker};
use super::{CharacterId, Crowd};
use crate::{Backend, DebugLine, Error, Graph, Matrix3x4, Output, Result, Transform};
use bytemuck::Pod;
use throng_core::run::{Distinct, Evaluation, MAX_OUTPUTS, Pass, Placement, Scratch, Sink};
use throng_simd::Line;

/// One output of every character, each starting on a cache line.
pub(super) struct Buffer {
    output: Output,
    /// Of one character's, without and with the padding.
    bytes: usize,
    lines_each: usize,
    lines: Vec<Line>,
}

impl Buffer {
    /// One for each of the host's outputs, then one for the joints that the graph reads, if it reads any.
    pub(super) fn all(graph: &Graph, outputs: &[Output]) -> Result<Vec<Self>> {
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
            lines: Vec::new(),
        };
        wanted.chain(graph.compiled.program().readback().map(Ok)).map(|sized| sized.map(empty)).collect()
    }

    fn part<T: Pod>(&self, index: usize) -> &[T] {
        let bytes: &[u8] = bytemuck::cast_slice(&self.lines[index * self.lines_each..]);
        bytemuck::cast_slice(&bytes[..self.bytes])
    }

    pub(super) fn grow(&mut self, places: usize) {
        self.lines.resize(places * self.lines_each, Line::default());
    }

    pub(super) fn clear(&mut self, index: usize) {
        self.lines[index * self.lines_each..][..self.lines_each].fill(Line::default());
    }

    fn stride(&self) -> usize {
        self.lines_each * size_of::<Line>()
    }

    fn sink(&mut self) -> Sink<'_> {
        let (output, stride) = (self.output, self.stride());
        Sink {
            output,
            bytes: bytemuck::cast_slice_mut(&mut self.lines),
            stride,
            length: stride,
            placement: Placement::ByIndex,
        }
    }
}

impl Crowd {
    /// Works out the [outputs](super::CrowdOptions::outputs) of every character, as of its last advance.
    pub fn evaluate_all(&mut self) {
        if !std::mem::replace(&mut self.chose_all, true) {
            self.chosen.clear();
            self.roster.living().for_each(|id| _ = self.chosen.push(id.index() as u32));
        }
        self.evaluate_chosen(None, Pass::BeforePhysics);
    }

    /// Works out the outputs of some characters, such as the visible ones. The others' stay as they are.
    pub fn evaluate(&mut self, characters: &[CharacterId]) -> Result<()> {
        self.choose(characters)?;
        self.evaluate_chosen(None, Pass::BeforePhysics);
        Ok(())
    }

    /// Writes one output of some characters straight into `buffer`, in their order and `stride` bytes apart.
    ///
    /// Bytes between two characters' outputs are left alone, and so are the crowd's own outputs. Any alignment works;
    /// it is fastest when the buffer's address and `stride` are multiples of 64.
    pub fn evaluate_into<T: Pod>(
        &mut self,
        characters: &[CharacterId],
        output: Output,
        buffer: &mut [T],
        stride: usize,
    ) -> Result<()> {
        let (bytes, length): (&mut [u8], _) = (bytemuck::cast_slice_mut(buffer), self.graph.output_bytes(output)?);
        if stride < length {
            return Err(Error::argument(format!(
                "the stride is {stride} bytes, but one character's output takes {length}"
            )));
        }
        let needed =
            characters.len().checked_sub(1).map_or(0, |others| others.saturating_mul(stride).saturating_add(length));
        if bytes.len() < needed {
            return Err(Error::argument(format!(
                "the buffer has {} bytes, but the output needs {needed}",
                bytes.len()
            )));
        }
        self.choose(characters)?;
        self.evaluate_chosen(
            Some(Sink { output, bytes, stride, length, placement: Placement::Dense }),
            Pass::BeforePhysics,
        );
        Ok(())
    }

    /// Runs the controls whose `stage` is `after_physics`, and works out the outputs again, apart from curves.
    ///
    /// `poses` has an entry for each of the `characters`: a local transform for every joint, usually [`Crowd::local`]
    /// with the simulated joints replaced, or `None` for one that physics has left as it was animated.
    pub fn evaluate_after_physics(&mut self, characters: &[CharacterId], poses: &[Option<&[Transform]>]) -> Result<()> {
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
        let joints = self.graph.asset().skeleton().joints();
        for pose in poses.iter().flatten() {
            if pose.len() != joints.len() {
                let (joints, given) = (joints.len(), pose.len());
                return Err(Error::argument(format!("the skeleton has {joints} joints, but the pose has {given}")));
            }
            let is_finite = |local: &Transform| bytemuck::cast::<_, [f32; 10]>(*local).iter().all(|x| x.is_finite());
            if let Some(joint) = pose.iter().position(|local| !is_finite(local)) {
                return Err(Error::argument(format!("the transform of joint `{}` is not finite", joints[joint].name)));
            }
        }
        self.choose(characters)?;
        self.evaluate_chosen(None, Pass::AfterPhysics(poses));
        Ok(())
    }

    fn choose(&mut self, characters: &[CharacterId]) -> Result<()> {
        self.chose_all = false;
        self.chosen.clear();
        for &id in characters {
            if !self.chosen.push(self.roster.index(id)? as u32) {
                return Err(Error::argument(format!("character {} is listed twice", id.index())));
            }
        }
        Ok(())
    }

    /// Writes the host's output if there is one, and otherwise the crowd's own.
    fn evaluate_chosen(&mut self, host: Option<Sink>, pass: Pass) {
        let hosts = self.options.outputs.len();
        let (compiled, own) = (&self.graph.compiled, &mut self.buffers[if host.is_some() { hosts } else { 0 }..]);
        // The host's poses have no curves, so those stay as they were before physics.
        let is_written = |buffer: &&mut Buffer| buffer.output != Output::Curves || matches!(pass, Pass::BeforePhysics);
        let sinks = host.into_iter().chain(own.iter_mut().filter(is_written).map(Buffer::sink));
        let work =
            Evaluation::new(compiled.program(), &self.chosen, compiled.states(&self.states), &mut self.memory, sinks);
        self.workers.run(Evaluate(work.on(self.ground.as_deref()).in_pass(pass), self.options.backend));
        if let Some(readback) = self.buffers.get(hosts) {
            for index in self.chosen.as_slice().iter().map(|&index| index as usize) {
                compiled.remember_joints(&mut self.states[index * compiled.state_words()..], readback.part(index));
            }
        }
    }

    /// The lines that show a character's controls and sockets in the pose of its last advance. It changes nothing.
    pub fn debug_lines(&self, id: CharacterId) -> Result<Vec<DebugLine>> {
        let (compiled, (words, lines)) = (&self.graph.compiled, self.ranges(self.roster.index(id)?));
        let (mut only, mut memory, mut scratch) =
            (Distinct::default(), self.memory[lines].to_vec(), Scratch::new(compiled.program()));
        only.grow(1);
        only.push(0);
        scratch.lines = Some(Vec::new());
        Evaluation::new(compiled.program(), &only, compiled.states(&self.states[words]), &mut memory, [])
            .in_pass(Pass::AfterPhysics(&[]))
            .run(self.options.backend, &mut scratch);
        Ok(scratch.lines.unwrap_or_default())
    }

    /// A character's matrices for the first skin, in the skin's order.
    pub fn skinning(&self, id: CharacterId) -> Result<&[Matrix3x4]> {
        self.skin(id, 0)
    }

    /// A character's matrices for any skin that is among the outputs.
    pub fn skin(&self, id: CharacterId, skin: usize) -> Result<&[Matrix3x4]> {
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
    pub fn bytes(&self, output: Output) -> Result<(&[u8], usize)> {
        let buffer = self.buffer(output)?;
        Ok((bytemuck::cast_slice(&buffer.lines), buffer.stride()))
    }

    fn buffer(&self, output: Output) -> Result<&Buffer> {
        let missing =
            || Error::argument(format!("the crowd does not keep {output:?}; add it to `CrowdOptions::outputs`"));
        self.buffers[..self.options.outputs.len()].iter().find(|buffer| buffer.output == output).ok_or_else(missing)
    }

    pub(super) fn read<T: Pod>(&self, id: CharacterId, output: Output) -> Result<&[T]> {
        Ok(self.buffer(output)?.part(self.roster.index(id)?))
    }
}

struct Evaluate<'a>(Evaluation<'a>, Backend);

impl Job for Evaluate<'_> {
    fn characters(&self) -> usize {
        self.0.characters()
    }

    fn split_at(self, count: usize) -> (Self, Self) {
        let (first, second) = self.0.split_at(count);
        (Self(first, self.1), Self(second, self.1))
    }

    fn run(self, worker: &mut Worker) {
        self.0.run(self.1, &mut worker.scratch);
    }
}
