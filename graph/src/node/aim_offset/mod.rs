//! `aim_offset` turns and moves joints toward an aim, by offsets for nine directions.

mod profile;

pub use profile::{AimProfile, AimProfileChoice, JointOffset};

use crate::decide::fold::Fold;
use crate::prelude::*;
use throng_core::control;
use throng_core::program::Instruction;

/// A pose that aims straight ahead, with offsets that make it aim elsewhere.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Setters)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct AimOffset {
    /// What the offsets are added to.
    pub pose: Pose,
    /// The offsets to choose from.
    pub profiles: Vec<AimProfileChoice>,
    /// Which of them applies: an index, a profile's name, or a parameter with the names as its values. Default: 0.
    pub profile: Option<Input>,
    /// How far to the right and how far up to aim, within the profile's ranges. Default: 0 and 0.
    pub aim: Option<[Input; 2]>,
    /// Added to `aim`.
    pub offset: Option<[Input; 2]>,
    /// A direction, such as `left_up`, to take instead of the aim.
    pub force: Option<String>,
    /// While this is false, `force` is ignored. Default: true.
    pub force_when: Option<Input>,
    /// From 0 to 1. At 0 it costs nothing. Default: 1.
    pub weight: Option<Input>,
    /// Its weight is 0 while the parameter `lod` is this or more.
    pub off_at_lod: Option<u16>,
}

impl AimOffset {
    /// An aim offset with one profile, which still needs its `aim`.
    pub fn new(pose: impl Into<Pose>, profile: impl Into<AimProfileChoice>) -> Self {
        let (pose, profiles) = (pose.into(), vec![profile.into()]);
        Self {
            pose,
            profiles,
            profile: None,
            aim: None,
            offset: None,
            force: None,
            force_when: None,
            weight: None,
            off_at_lod: None,
        }
    }

    pub(super) fn resolve<'m>(&'m self, cx: &mut Resolver<'m>) -> Result<Kind> {
        cx.child("pose", "pose", &self.pose)?;
        let mut pair = |key: &str, inputs: &'m Option<[Input; 2]>| -> Result<[Operand; 2]> {
            let [x, y] = [0, 1].map(|axis| cx.number_in(key, axis, inputs.as_ref().map(|inputs| &inputs[axis])));
            Ok([x?, y?])
        };
        let (aim, offset) = (pair("aim", &self.aim)?, pair("offset", &self.offset)?);
        let force = match &self.force {
            Some(name) => {
                let direction = cx.aim_direction("force", name)?;
                let aim = [direction % 3, direction / 3].map(|side| side as f32 - 1.0);
                Some((cx.input("force_when", &self.force_when, Type::Bool, 1.0)?, aim))
            }
            None if self.force_when.is_some() => return cx.fail("force_when", "`force_when` needs a `force`"),
            None => None,
        };
        let profiles = cx.each("profiles", &self.profiles, |cx, _, choice| cx.aim_profile(choice))?;
        if profiles.is_empty() {
            return cx.fail("profiles", "an aim offset needs a profile");
        }
        let (profile, by_value) = cx.aim_profile_index(&self.profile, &profiles)?;
        let (weight, source) = (cx.weight_until(&self.weight, self.off_at_lod)?, Fold::default());
        Ok(Kind::AimOffset(AimOffsetNode { aim, offset, force, weight, profile, by_value, profiles, source }))
    }
}

/// A profile with its names looked up and its clips baked.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Profile {
    /// Empty for one that is written in place.
    pub name: String,
    /// For x and y, the aims at the two ends. Zero lies within them.
    pub ranges: [[f32; 2]; 2],
    /// Each with its instruction.
    pub solvers: Vec<(control::AimOffset, u16)>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct AimOffsetNode {
    aim: [Operand; 2],
    offset: [Operand; 2],
    force: Option<(Operand, [f32; 2])>,
    weight: Operand,
    profile: Operand,
    /// The profile for each value of `profile`. Any other value means the first.
    by_value: Vec<usize>,
    profiles: Vec<Profile>,
    source: Fold,
}

impl Behavior for AimOffsetNode {
    const NAME: &str = "aim_offset";
    const ENDS_FOLD: bool = true;

    fn lower(&mut self, cx: &mut Lowerer, id: NodeId, context: &Context) -> Result<Needs> {
        if context.treatment.additive {
            return Err(Error::invalid("an aim offset needs a pose, but an additive layer holds only differences"));
        }
        let (source, needs) = cx.fold(cx.children(id)[0], context)?;
        self.source = source;
        let mut each = vec![Needs::default(); self.profiles.len()];
        for (profile, needs) in self.profiles.iter_mut().zip(&mut each) {
            for (solver, index) in &mut profile.solvers {
                let control =
                    Instruction::Control { pose: context.register, other: None, control: solver.clone().into() };
                *needs = *needs + Needs::entry(control.operands());
                *index = cx.push(control)?;
            }
        }
        Ok(needs + Needs::of_any(&each, 1))
    }

    fn step(&self, step: &mut Step, node: &Node, visit: &Visit) {
        step.fold(&self.source, visit, &[]);
        // Every input is read in every step, so that filters in them keep up.
        let site = node.site(visit);
        let (weight, value) = (step.weight(self.weight, site), step.scalar(self.profile, site));
        let profile =
            &self.profiles[self.by_value.get(value as usize).filter(|_| value >= 0.0).map_or(0, |&index| index)];
        let aim = [0, 1].map(|axis| {
            let [low, high] = profile.ranges[axis];
            let aim = (step.scalar(self.aim[axis], site) + step.scalar(self.offset[axis], site)).clamp(low, high);
            let share = if aim == 0.0 { 0.0 } else { aim / if aim < 0.0 { low } else { high } };
            crate::decide::walk::settle(share).copysign(aim)
        });
        let [x, y] = self.force.filter(|&(when, _)| step.flag(when, site)).map_or(aim, |(_, forced)| forced);
        if weight > 0.0 && visit.posed() {
            profile.solvers.iter().for_each(|&(_, instruction)| step.write(instruction, &[weight, x, y], 0));
        }
    }
}
