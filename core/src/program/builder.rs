//! Collects instructions, clips and masks, then lays out the registers and bakes everything to fit them.

use super::{Instruction, Mask, Program};
use crate::asset::{Asset, Matrix3x4, Skin};
use crate::bake::{BakedMask, Channels, Clips, JointSets, Part, Take, Varying};
use crate::kernel::hierarchy::Walk;
use crate::kernel::inertialize;
use crate::kernel::sockets::{Socket, Sockets};
use crate::{Error, Result};
use std::sync::Arc;
use throng_simd::LINE;

/// A program in the making.
pub struct Builder<'a> {
    asset: &'a Asset,
    instructions: Vec<Instruction>,
    takes: Vec<Take>,
    masks: Vec<Mask>,
    /// The channels that the host's poses write.
    host_writes: Vec<(usize, Part)>,
    host_poses: usize,
    readback: Vec<usize>,
    sockets: Vec<Socket>,
    model_offset: Matrix3x4,
    after_physics: Option<usize>,
    joint_sets: JointSets,
    interpolates: bool,
}

impl<'a> Builder<'a> {
    /// An empty program for this asset's rig.
    pub fn new(asset: &'a Asset) -> Self {
        Self {
            asset,
            instructions: vec![],
            takes: vec![],
            masks: vec![],
            host_writes: vec![],
            host_poses: 0,
            readback: vec![],
            sockets: vec![],
            model_offset: Matrix3x4::IDENTITY,
            after_physics: None,
            joint_sets: JointSets::default(),
            interpolates: false,
        }
    }

    /// Appends an instruction and returns its index.
    pub fn push(&mut self, instruction: Instruction) -> Result<u16> {
        let index = u16::try_from(self.instructions.len());
        self.instructions.push(instruction);
        index.map_err(|_| Error::limit("the graph needs over 65,536 instructions"))
    }

    /// Adds a clip and returns the index by which tapes name it.
    pub fn add_clip(&mut self, take: Take) -> u32 {
        self.takes.push(take);
        self.takes.len() as u32 - 1
    }

    /// Returns the index of this mask, adding it if it is new.
    pub fn add_mask(&mut self, mask: Mask) -> usize {
        self.masks.iter().position(|known| *known == mask).unwrap_or_else(|| {
            self.masks.push(mask);
            self.masks.len() - 1
        })
    }

    /// Reserves memory for a pose in which the host sets these channels, and returns its index.
    pub fn add_host_pose(&mut self, writes: impl IntoIterator<Item = (usize, Part)>) -> usize {
        self.host_writes.extend(writes);
        self.host_poses += 1;
        self.host_poses - 1
    }

    /// Asks for these joints' model matrices as an output of their own: see [`Program::readback`].
    pub fn read_back(&mut self, joints: impl IntoIterator<Item = usize>) {
        self.readback.extend(joints);
    }

    /// Gives the program its sockets, and the matrix from model space to the actor's.
    pub fn set_sockets(&mut self, sockets: Vec<Socket>, model_offset: Matrix3x4) {
        (self.sockets, self.model_offset) = (sockets, model_offset);
    }

    /// Makes the controls from here on wait for the host's physics, which may move and turn any joint.
    pub fn wait_for_physics(&mut self) {
        self.after_physics = Some(self.instructions.len());
        let joints = 0..self.asset.skeleton().joints().len();
        self.host_writes.extend(joints.flat_map(|joint| [(joint, Part::Translation), (joint, Part::Rotation)]));
    }

    /// Gives the program reduced joint sets and, if it `interpolates`, memory for the poses of two steps.
    pub fn set_detail(&mut self, joint_sets: JointSets, interpolates: bool) {
        (self.joint_sets, self.interpolates) = (joint_sets, interpolates);
    }

    /// Drops the channels that never change, bakes the clips and verifies the result.
    pub fn finish(self) -> Result<Program> {
        let channels = Channels::new(self.asset, &self.takes, &self.varying(), &self.joint_sets);
        let mut program = self.link(Arc::new(Clips::new(self.asset, &self.takes, &channels)?), channels);
        program.verify()?;
        for set in 1..=self.joint_sets.last() {
            let channels = program.channels.reduced(self.asset.skeleton(), &self.joint_sets, set, program.inertializes);
            program.reduced.push(self.link(Arc::clone(&program.clips), channels));
        }
        Ok(program)
    }

    /// Fits everything but the clips to the channels of one joint set.
    fn link(&self, clips: Arc<Clips>, channels: Channels) -> Program {
        let (asset, mut instructions) = (self.asset, self.instructions.clone());
        let inertializes = self.instructions.iter().any(|i| matches!(i, Instruction::Inertialize { .. }));
        let history = if inertializes { inertialize::memory_lines(channels.lines()) } else { 0 };
        let mut next_float = (self.host_poses * channels.lines() + history) * LINE;
        let mut probes = Vec::new();
        for instruction in &mut instructions {
            if let Instruction::Control { control, .. } = instruction {
                control.link(&channels, &mut next_float);
                probes.extend(control.probe_places());
            }
        }
        let between = if self.interpolates { super::between_lines(channels.lines()) } else { 0 };
        let skeleton = asset.skeleton();
        let rest_skin = asset.skins().is_empty().then(|| skeleton.rest_skin());
        let readback = Skin::new("", self.readback.clone(), vec![Matrix3x4::IDENTITY; self.readback.len()]);
        let skins = asset.skins().iter().chain(&rest_skin).chain([&readback]);
        let registers = instructions.iter().map(Instruction::registers).flat_map(|(read, written)| [read, written]);
        // Listed first, or the optimiser compares the absent ones too, which valgrind reports in the host.
        let registers: Vec<_> = registers.flatten().collect();
        Program {
            transposition: instructions.iter().position(|i| *i == Instruction::Transpose).unwrap_or(instructions.len()),
            operands: instructions.iter().map(|instruction| instruction.operands() as u8).collect(),
            registers: registers.iter().max().map_or(1, |last| usize::from(last.0) + 1),
            clips,
            masks: self.masks.iter().map(|mask| BakedMask::new(mask, &channels)).collect(),
            skins: skins.map(|skin| Walk::skin(skeleton, &channels, skin)).collect(),
            model: Walk::model(skeleton, &channels),
            sockets: Sockets::new(skeleton, &channels, self.sockets.clone(), self.model_offset),
            bounded: Walk::skinned(skeleton, &channels, asset.skins()),
            after_physics: self.after_physics,
            host_poses: self.host_poses,
            inertializes,
            probes,
            is_graded: !self.joint_sets.dropped_from.is_empty(),
            reduced: Vec::new(),
            memory_lines: next_float.div_ceil(LINE) + between,
            joint_names: skeleton.joints().iter().map(|joint| joint.name.clone()).collect(),
            instructions,
            channels,
        }
    }

    fn varying(&self) -> Varying {
        let mut varying = Varying::of(self.asset, &self.takes);
        self.host_writes.iter().for_each(|&(joint, part)| varying.insert(joint, part));
        // What one control writes can make another write more, as when a mirror follows IK.
        loop {
            let before = varying.clone();
            for instruction in &self.instructions {
                if let Instruction::Control { control, .. } = instruction {
                    control.widen(&mut varying);
                }
            }
            if varying == before {
                return varying;
            }
        }
    }
}
