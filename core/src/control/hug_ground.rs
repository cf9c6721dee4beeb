//! Moves one joint up or down so that it keeps a height over the host's ground.

use super::probe::Reach;
use super::{Call, ModelJoint, Solver, Space};
use crate::bake::{Part, Varying};
use crate::kernel::Columns;
use throng_simd::{Lanes, Vec3};

/// Operands: the strength; the height; the most that the joint is moved; and the most that this changes in a second.
/// It remembers how far it has moved the joint.
#[derive(Clone, Debug, PartialEq)]
pub struct HugGround {
    /// What hugs.
    pub joint: ModelJoint,
    /// The world's space.
    pub world: Space,
    /// Whether the speed counts. Without it, the joint goes to its place at once.
    pub has_speed: bool,
    /// A joint to stay at a horizontal or a vertical distance from.
    pub anchor: Option<(ModelJoint, [Option<f32>; 2])>,
}

impl Solver for HugGround {
    const MNEMONIC: &str = "hug_ground";

    fn operands(&self) -> usize {
        4
    }

    fn joints(&self) -> Vec<usize> {
        [self.joint.joints(), self.anchor.as_ref().map_or(&[][..], |anchor| anchor.0.joints())].concat()
    }

    fn needs_world(&self) -> bool {
        true
    }

    fn memory(&self) -> usize {
        1
    }

    fn probes(&self) -> Vec<usize> {
        vec![self.joint.joint]
    }

    fn widen(&self, varying: &mut Varying) {
        varying.insert(self.joint.joint, Part::Translation);
    }

    fn describe(&self, names: &[String]) -> String {
        format!("{:?}", names[self.joint.joint])
    }

    #[inline(always)]
    fn solve<L: Lanes>(&self, pose: &mut Columns<L>, call: &mut Call<L>) {
        let (zero, &[strength, height, most, speed, ..]) = (L::splat(0.0), call.operands);
        let (animated, most) = (self.joint.position(pose, call), most.at_least(zero));
        let (mut place, mut level) = (animated, None);
        if let Some((anchor, [horizontal, vertical])) = &self.anchor {
            let anchor = anchor.position(pose, call);
            if let Some(distance) = horizontal {
                let away = Vec3 { y: zero, ..animated - anchor }.normalize_or(Vec3::splat([0.0, 0.0, 1.0]));
                place = Vec3 { y: animated.y, ..anchor + away * L::splat(*distance) };
            }
            if let Some(distance) = vertical {
                level = Some(anchor.y + L::splat(*distance).flip_by(animated.y - anchor.y));
            }
        }
        // From as high as the joint may go, to twice as far down, so that ground just out of reach still draws it.
        let length = most * L::splat(3.0) + height.abs() * L::splat(2.0);
        call.ask(pose, &self.world, 0, Reach::down(Vec3 { y: place.y + most, ..place }, length), L::splat(1.0));
        call.cast();
        let (is_hit, ground) = call.answer(pose, &self.world, 0);
        let wanted = L::select(is_hit, ground.height(place) + height - place.y, zero);
        let mut rise = if let Some(level) = level { level - place.y } else { wanted };
        if self.has_speed {
            let (last, step) = (call.memory[0], speed.at_least(zero) * call.dt);
            rise = rise.at_most(last + step).at_least(last - step);
        }
        // This limit wins over the speed, or a joint that was once far off would take for ever to return.
        let rise = rise.at_most(most).at_least(-most);
        call.memory[0] = rise;
        self.joint.shift(pose, call, Vec3 { y: rise, ..place - animated } * strength);
    }
}
