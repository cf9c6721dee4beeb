//! Controls: operations that follow the hierarchy, and so run with characters in the lanes.
//!
//! To add one, give it a file with a type that implements `Solver`, and a line in the list at the end of this file.

mod aim;
mod aim_offset;
mod call;
mod chain;
mod chain_ik;
mod descent;
mod foot_placement;
mod hinge;
mod hug_ground;
mod joint;
mod limb;
mod mirror;
mod model_joint;
mod model_layer;
pub(crate) mod probe;
mod rest_frame;
mod space;
mod spline;
mod trail;
mod twist;
mod two_bone_ik;

pub use crate::debug_line::{DebugLine, LineKind};
pub use crate::limits::FAR;
pub use aim::{Aim, AimLag, AimLimits, AimSettings, AimSpring};
pub use aim_offset::{AimOffset, JointOffsets, OffsetSpace};
pub(crate) use call::Call;
pub use chain_ik::{ChainIk, ChainSettings};
pub use foot_placement::{Conform, FootLock, FootPlacement, Leg};
pub use hug_ground::HugGround;
pub use joint::{Edit, EditMode, EditSpace, Edits, JointEdit};
pub use limb::Goal;
pub use mirror::{Mirror, Symmetry};
pub use model_joint::ModelJoint;
pub use model_layer::ModelLayer;
pub use space::Space;
pub use spline::{Spline, SplineTurn};
pub use trail::{Trail, TrailSettings};
pub use twist::{Twist, TwistAxes};
pub use two_bone_ik::{EndTurn, LimbOptions, Pole, TwoBoneIk};

use crate::bake::{Channel, Channels, Varying};
use crate::kernel::Columns;
use probe::ProbePlace;
use throng_simd::Lanes;

/// The most operands that a control may have.
pub const MAX_OPERANDS: usize = 24;
/// The floats of pose memory before a control's own: whether it has run, and when in two parts.
pub(crate) const MEMORY_HEADER: usize = 3;
/// What a control must provide.
pub(crate) trait Solver {
    /// Its name in a disassembly.
    const MNEMONIC: &str;
    /// Whether it reads a second pose.
    const READS_OTHER: bool = false;

    /// How many floats each character gives it.
    fn operands(&self) -> usize;

    /// Every joint that it reads or writes.
    fn joints(&self) -> Vec<usize>;

    /// Every curve that it reads or writes.
    fn curves(&self) -> Vec<usize> {
        Vec::new()
    }

    /// Whether it reads where the character is in the world.
    fn needs_world(&self) -> bool {
        false
    }

    /// How many floats it keeps for each character from one run to the next.
    fn memory(&self) -> usize {
        0
    }

    /// The joint that each of its rays to the ground is for. See [`Call::ask`].
    fn probes(&self) -> Vec<usize> {
        Vec::new()
    }

    /// Marks the channels that it writes.
    fn widen(&self, varying: &mut Varying);

    /// Its settings, for a disassembly. `names` are the joints'.
    fn describe(&self, names: &[String]) -> String;

    /// Changes `pose`. Lanes whose characters do not run the control hold anything, and what it writes there is
    /// dropped. Mark it `#[inline(always)]`.
    fn solve<L: Lanes>(&self, pose: &mut Columns<L>, call: &mut Call<L>);
}

/// A control as an instruction holds it.
#[derive(Clone, Debug, PartialEq)]
pub struct Control {
    kind: Kind,
    operands: usize,
    /// The columns of its joints, each with its index in a row: all that must be fetched to run it inside a graph.
    pub(crate) touched: Vec<[u32; 2]>,
    pub(crate) needs_world: bool,
    /// The floats of a character's pose memory that are its, if any.
    pub(crate) memory: std::ops::Range<usize>,
    /// The joints of its probes, which are the last of those floats.
    pub(crate) probes: Vec<usize>,
}

impl Control {
    /// How many floats each character gives it.
    #[inline(always)]
    pub fn operands(&self) -> usize {
        self.operands
    }

    /// Where its probes are, once it is linked.
    pub(crate) fn probe_places(&self) -> impl Iterator<Item = ProbePlace> {
        let (first, control) = (self.memory.end - self.probes.len() * probe::FLOATS, self.memory.start);
        let place = move |(index, &joint)| ProbePlace { first: first + index * probe::FLOATS, control, joint };
        self.probes.iter().enumerate().map(place)
    }

    /// Fits it to a program's registers, and gives it the floats of pose memory that it needs from `next_float` on.
    pub(crate) fn link(&mut self, channels: &Channels, next_float: &mut usize) {
        let kept = self.floats_kept() + self.probes.len() * probe::FLOATS;
        let floats = if kept > 0 { MEMORY_HEADER + kept } else { 0 };
        self.memory = *next_float..*next_float + floats;
        *next_float += floats;
        fn columns<const N: usize>(channel: Channel<N>) -> std::ops::Range<u32> {
            if let Channel::Varying(first) = channel { first..first + N as u32 } else { 0..0 }
        }
        let joints = self.joints().into_iter().map(|joint| channels.joints[joint]);
        let all = joints
            .flat_map(|joint| columns(joint.rotation).chain(columns(joint.translation)).chain(columns(joint.scale)));
        let all = all.chain(self.curves().into_iter().flat_map(|curve| columns(channels.curves[curve])));
        self.touched = all.map(|column| [column, channels.in_row(column as usize) as u32]).collect();
    }
}

macro_rules! controls {
    ($($kind:ident),+ $(,)?) => {
        #[derive(Clone, Debug, PartialEq)]
        #[allow(clippy::large_enum_variant, reason = "an instruction holds the whole control in a box")]
        enum Kind {
            $($kind($kind)),+
        }

        $(impl From<$kind> for Box<Control> {
            fn from(solver: $kind) -> Self {
                let (operands, needs_world) = (solver.operands(), solver.needs_world());
                let (probes, kind) = (solver.probes(), Kind::$kind(solver));
                Box::new(Control { operands, needs_world, probes, kind, touched: Vec::new(), memory: 0..0 })
            }
        })+

        impl Control {
            fn joints(&self) -> Vec<usize> {
                match &self.kind { $(Kind::$kind(solver) => solver.joints()),+ }
            }

            fn curves(&self) -> Vec<usize> {
                match &self.kind { $(Kind::$kind(solver) => solver.curves()),+ }
            }

            fn floats_kept(&self) -> usize {
                match &self.kind { $(Kind::$kind(solver) => solver.memory()),+ }
            }

            pub(crate) fn widen(&self, varying: &mut Varying) {
                match &self.kind { $(Kind::$kind(solver) => solver.widen(varying)),+ }
            }

            pub(crate) fn reads_other(&self) -> bool {
                match &self.kind { $(Kind::$kind(_) => $kind::READS_OTHER),+ }
            }

            pub(crate) fn describe(&self, names: &[String]) -> (&'static str, String) {
                match &self.kind { $(Kind::$kind(solver) => ($kind::MNEMONIC, solver.describe(names))),+ }
            }

            #[inline(always)]
            pub(crate) fn solve<L: Lanes>(&self, pose: &mut Columns<L>, call: &mut Call<L>) {
                match &self.kind {
                    $(Kind::$kind(solver) => L::outlined(#[inline(always)] || solver.solve(pose, call))),+
                }
            }
        }
    };
}

controls! {
    Aim,
    AimOffset,
    ChainIk,
    FootPlacement,
    HugGround,
    JointEdit,
    Mirror,
    ModelLayer,
    Spline,
    Trail,
    Twist,
    TwoBoneIk,
}
