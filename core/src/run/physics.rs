//! The two halves of a frame whose last controls wait for the host's physics.
//!
//! Both run the same tape. The first stops short of those controls. The second, given a pose, starts at them.

use super::Scratch;
use super::batch::Member;
use crate::asset::Transform;
use crate::program::Program;
use throng_simd::Quat;

/// Which of a program's instructions an evaluation runs.
#[derive(Clone, Copy)]
pub enum Pass<'a> {
    /// All but the controls that come after physics.
    BeforePhysics,
    /// Those controls, on the local poses that the host gives in the order of the list of characters. A character
    /// without one runs every instruction.
    AfterPhysics(&'a [Option<&'a [Transform]>]),
}

impl Pass<'_> {
    /// Narrows the tapes of a batch.
    #[inline(never)]
    pub(super) fn prepare<'p>(self, program: &'p Program, members: &mut [Member<'p>], scratch: &mut Scratch) {
        let (Some(first_late), lines) = (program.after_physics, program.channels.lines()) else { return };
        for (lane, member) in members.iter_mut().enumerate() {
            let (early, late) = member.tape.split(program, first_late);
            let Self::AfterPhysics(poses) = self else {
                member.tape = early;
                continue;
            };
            let Some(&Some(pose)) = poses.get(member.position) else { continue };
            let local = |joint: usize| Transform {
                rotation: Quat::from(pose[joint].rotation).normalize_or(Quat::identity()).to_array(),
                ..pose[joint]
            };
            let first_register = &mut scratch.registers[lane * program.registers * lines..][..lines];
            program.channels.write_row(first_register, local, |_| 0.0);
            member.tape = late;
        }
    }
}
