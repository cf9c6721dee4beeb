//! `host_pose` is a pose that the host writes, such as a ragdoll's.

use crate::Compiled;
use crate::prelude::*;
use throng_core::asset::Transform;
use throng_core::bake::Part;
use throng_core::program::Instruction;
use throng_core::program::tape::Term;
use throng_simd::{Line, Quat};

/// The local transforms that the host last gave this character, or else the rest pose.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(default)]
#[non_exhaustive]
pub struct HostPose {
    /// The host's scales count too. That costs the graph its rigid hierarchy.
    pub scale: bool,
}

impl HostPose {
    pub(super) fn resolve(&self, cx: &mut Resolver) -> Result<Kind> {
        cx.spend_on_rig(1)?;
        let given = cx.global(1);
        Ok(Kind::HostPose(HostPoseNode { scales: self.scale, given, pose: 0, recall: 0, rest: 0, blend: 0 }))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct HostPoseNode {
    scales: bool,
    /// The address of the word that says whether the host has given a pose.
    given: usize,
    /// Its index in the pose memory, and the instruction that fetches it.
    pose: usize,
    recall: u16,
    /// The rest pose in the library, and the instruction that samples it.
    rest: u32,
    blend: u16,
}

impl HostPoseNode {
    pub(crate) fn set(
        &self,
        graph: &Compiled,
        state: &mut [u32],
        memory: &mut [Line],
        pose: Option<&[Transform]>,
    ) -> Result<()> {
        if let Some(pose) = pose {
            let (asset, program) = (graph.asset(), graph.program());
            let joints = asset.skeleton().joints();
            graph.check_pose(pose)?;
            let local = |joint: usize| Transform {
                translation: pose[joint].translation,
                rotation: Quat::from(pose[joint].rotation).normalize_or(Quat::identity()).to_array(),
                scale: if self.scales { pose[joint].scale } else { joints[joint].rest.scale },
            };
            program
                .channels()
                .write_row(&mut memory[program.host_pose(self.pose)], local, |curve| asset.curves()[curve].rest);
        }
        state[self.given] = pose.is_some().into();
        Ok(())
    }
}

impl Behavior for HostPoseNode {
    const NAME: &str = "host_pose";
    const ENDS_FOLD: bool = true;

    fn lower(&mut self, cx: &mut Lowerer, _: NodeId, context: &Context) -> Result<Needs> {
        if context.treatment.additive {
            return Err(Error::invalid("a `host_pose` is a pose, but an additive layer holds only differences"));
        }
        let parts = &[Part::Translation, Part::Rotation, Part::Scale][..if self.scales { 3 } else { 2 }];
        let joints = 0..cx.asset.skeleton().joints().len();
        self.pose = cx.builder.add_host_pose(joints.flat_map(|joint| parts.iter().map(move |&part| (joint, part))));
        cx.tree.layout.host_poses.push(self.given);
        self.recall = cx.push(Instruction::Host { to: context.register, pose: self.pose })?;
        (self.rest, self.blend) = (cx.rest(&context.treatment)?, cx.push(Instruction::Blend { to: context.register })?);
        Ok(Needs::entry(0) + Needs::clips(1).with_clips_written())
    }

    fn step(&self, step: &mut Step, _: &Node, visit: &Visit) {
        if !visit.posed() {
            return;
        }
        if step.state[self.given] != 0 {
            step.write(self.recall, &[], 0);
        } else {
            step.write(self.blend, &[], 1);
            step.write_term(Term { clip: self.rest, phase: 0, weight: 1.0 });
        }
    }

    fn describe(&self, out: &mut Description) {
        out.global("pose", self.given, Shape::HostPose(self.pose));
    }
}
