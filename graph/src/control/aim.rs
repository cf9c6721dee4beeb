//! `aim` turns a head, an eye or a barrel toward a point.

use super::Resolved;
use super::constants::{angle_range, axis, bounded, one_or_each, vector};
use crate::decide::fade::DEFAULT_BLEND;
use crate::model::OneOrMany;
use crate::prelude::*;
use throng_core::control::{self, AimLag, AimLimits, AimSettings};

/// Turns a joint, and some above it, until its forward axis points at a target.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Setters)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct Aim {
    /// The joint that aims, or a list of those that each do, such as two eyes.
    pub joint: OneOrMany,
    /// The point to aim at. Give this or `direction`.
    pub target: Option<Input>,
    /// The direction to aim in.
    pub direction: Option<Input>,
    /// Where either is given: `world`, `actor`, `model`, `parent`, `self`, or a joint. Default: `model`.
    pub space: Option<String>,
    /// The axis that aims, in the joint's space. Default: what faces the model's +Z at rest.
    pub forward: Option<Input>,
    /// The joint's up axis. Default: what faces the model's +Y at rest.
    pub up: Option<Input>,
    /// Whether it rolls to keep `up` upward, or takes the least turn. Default: whether `up` or `up_space` is given.
    pub upright: Option<bool>,
    /// The space whose +Y is upward. Default: `model`.
    pub up_space: Option<String>,
    /// The point in the joint's space that it looks from.
    pub offset: Option<Input>,
    /// How many joints turn: this one and those above it. Default: 1.
    pub chain: Option<usize>,
    /// How much of the turn that is left each joint takes, or a list from the aiming one upward. The top one takes
    /// the rest. Default: all turn alike.
    pub share: Option<Input>,
    /// The most degrees that `forward` may be from where it points at rest.
    pub max_angle: Option<Input>,
    /// The most degrees to either side, or the least and the most with right positive.
    pub yaw_limits: Option<Input>,
    /// The most degrees up or down, or the least and the most with up positive.
    pub pitch_limits: Option<Input>,
    /// The most degrees of roll, or the least and the most with the right side down positive.
    pub roll_limits: Option<Input>,
    /// What it does while the target is outside the limits.
    #[serde(default)]
    pub beyond_limit: BeyondLimit,
    /// The seconds that it then takes to fade out, and in again. Default: 0.2.
    pub limit_blend: Option<Input>,
    /// The degrees that the target can stray before the aim follows.
    pub dead_zone: Option<Input>,
    /// The seconds in which it makes half of the turn that is left.
    pub smooth: Option<Input>,
    /// Makes the target swing behind its given place as the character moves.
    pub spring: Option<AimSpring>,
}

/// What an aim does while its target is outside its limits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum BeyondLimit {
    /// It stays at the limit.
    #[default]
    Clamp,
    /// It fades back to the animation.
    Fade,
}

/// A unit mass in the world that is pulled to an aim's target, and aimed at in its place.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Setters)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct AimSpring {
    /// Per second squared. Default: 100.
    pub stiffness: Option<Input>,
    /// Per second. Default: 10.
    pub damping: Option<Input>,
    /// The share of the joint's own movement that carries the mass along. Default: 0.
    pub transfer: Option<Input>,
}

impl AimSpring {
    fn resolve(&self, cx: &mut Resolver) -> Result<control::AimSpring> {
        Ok(control::AimSpring {
            stiffness: bounded(cx, "stiffness", &self.stiffness, 0.01..=1e6)?.unwrap_or(100.0),
            damping: bounded(cx, "damping", &self.damping, 0.0..=1e4)?.unwrap_or(10.0),
            transfer: bounded(cx, "transfer", &self.transfer, 0.0..=1.0)?.unwrap_or(0.0),
            world: cx.world()?,
        })
    }
}

impl Aim {
    /// An aim that still needs its `target` or `direction`.
    pub fn new(joint: impl Into<OneOrMany>) -> Self {
        Self::default().joint(joint)
    }

    pub(super) fn controlled<'m>(&'m self, cx: &mut Resolver<'m>) -> Result<Vec<usize>> {
        cx.joint_list("joint", &self.joint)
    }

    pub(super) fn resolve<'m>(&'m self, cx: &mut Resolver<'m>) -> Result<Resolved> {
        let joints = cx.joint_list("joint", &self.joint)?;
        if joints.is_empty() {
            return cx.fail("joint", "an aim needs a `joint`");
        }
        let target = cx.optional("target", &self.target, Type::Vec3)?;
        let Some(goal) = target.xor(cx.optional("direction", &self.direction, Type::Vec3)?) else {
            return cx.fail("direction", "an aim needs either a `target` or a `direction`");
        };
        if self.spring.is_some() && target.is_none() {
            return cx.fail("spring", "a `spring` needs a `target`");
        }
        let solvers = joints.into_iter().map(|joint| {
            let settings = self.settings(cx, joint)?;
            let solver = control::Aim::new(cx.asset.skeleton(), joint, settings);
            Ok(solver.map_err(|error| cx.locate("up", error))?.into())
        });
        Ok(Resolved { solvers: solvers.collect::<Result<_>>()?, inputs: vec![(3, goal)] })
    }

    fn settings<'m>(&'m self, cx: &mut Resolver<'m>, joint: usize) -> Result<AimSettings> {
        let is_upright = self.upright.unwrap_or(self.up.is_some() || self.up_space.is_some());
        let limits = AimLimits {
            cone: bounded(cx, "max_angle", &self.max_angle, 0.0..=180.0)?.filter(|&d| d < 180.0).map(f32::to_radians),
            yaw: range(cx, "yaw_limits", &self.yaw_limits, 180.0)?,
            pitch: range(cx, "pitch_limits", &self.pitch_limits, 90.0)?,
            roll: range(cx, "roll_limits", &self.roll_limits, 180.0)?,
        };
        Ok(AimSettings {
            is_direction: self.direction.is_some(),
            space: cx.space("space", &self.space, "model", joint)?,
            forward: axis(cx, "forward", &self.forward)?,
            up: axis(cx, "up", &self.up)?,
            upright: is_upright.then(|| cx.space("up_space", &self.up_space, "model", joint)).transpose()?,
            offset: vector(cx, "offset", &self.offset)?.unwrap_or_default(),
            shares: self.shares(cx, joint)?,
            limits,
            lag: self.lag(cx)?,
            spring: self.spring.as_ref().map(|spring| cx.within("spring", |cx| spring.resolve(cx))).transpose()?,
        })
    }

    fn shares(&self, cx: &mut Resolver, joint: usize) -> Result<Vec<f32>> {
        let (skeleton, chain) = (cx.asset.skeleton(), self.chain.unwrap_or(1));
        let (name, most) = (&skeleton.joints()[joint].name, skeleton.ancestors(joint).count() + 1);
        if !(1..=most).contains(&chain) {
            return cx.fail("chain", format!("`chain` must be from 1 to {most}, which is `{name}` and all above it"));
        }
        match &self.share {
            None => Ok((2..=chain).rev().map(|left| 1.0 / left as f32).collect()),
            Some(_) if chain == 1 => cx.fail("share", "`share` needs a `chain` of 2 or more"),
            Some(share) => one_or_each(cx, "share", share, (chain - 1, "joint below the top one"), 0.0..=1.0),
        }
    }

    fn lag(&self, cx: &mut Resolver) -> Result<AimLag> {
        let fades = self.beyond_limit == BeyondLimit::Fade;
        if fades && self.max_angle.is_none() && self.yaw_limits.is_none() && self.pitch_limits.is_none() {
            return cx.fail("beyond_limit", "fading needs a limit: `max_angle`, `yaw_limits` or `pitch_limits`");
        }
        if !fades && self.limit_blend.is_some() {
            return cx.fail("limit_blend", "`limit_blend` needs `beyond_limit` to be `fade`");
        }
        let fade = bounded(cx, "limit_blend", &self.limit_blend, 0.0..=1000.0)?.unwrap_or(DEFAULT_BLEND);
        let dead_zone = bounded(cx, "dead_zone", &self.dead_zone, 0.0..=180.0)?;
        Ok(AimLag {
            dead_zone: dead_zone.filter(|&degrees| degrees > 0.0).map(f32::to_radians),
            half_life: bounded(cx, "smooth", &self.smooth, 0.0..=1000.0)?.filter(|&seconds| seconds > 1e-6),
            fade: fades.then_some(fade),
        })
    }
}

/// The least and the most radians, from one number of degrees or two. `None` if that limits nothing.
fn range(cx: &mut Resolver, key: &str, input: &Option<Input>, widest: f32) -> Result<Option<[f32; 2]>> {
    let range = angle_range(cx, key, input, widest)?;
    if range.is_some_and(|[least, most]| least > 0.0 || most < 0.0) {
        return cx.fail(key, format!("`{key}` must go from 0 or less to 0 or more, since 0 is the rest pose"));
    }
    Ok(range.filter(|&range| range != [-widest, widest]).map(|range| range.map(f32::to_radians)))
}
