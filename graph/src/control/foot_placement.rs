//! `foot_placement` puts legs on the host's ground.

use super::Resolved;
use super::constants::{axis, signed, size};
use crate::prelude::*;
use glam::DAffine3;
use throng_core::asset::{Asset, Clip, Skeleton, Transform};
use throng_core::control::{self, Goal, MAX_OPERANDS, ModelJoint, Space};
use throng_simd::{Quat, Vec3};

/// Puts legs on the host's ground, and the body where they can reach it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Setters)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct FootPlacement {
    /// Each has one ray.
    pub legs: Vec<Leg>,
    /// Which way the rays go.
    #[serde(default)]
    pub ray: FootRay,
    /// What becomes of a foot's animated height.
    #[serde(default)]
    pub mode: FootMode,
    /// In `plant` mode the ankle's height over the ground, by default as at rest. Otherwise, metres added to its lift.
    pub foot_offset: Option<Input>,
    /// The most metres that a foot is raised. Default: half of its leg.
    pub max_up: Option<Input>,
    /// The most metres that a foot is lowered. Default: half of its leg.
    pub max_down: Option<Input>,
    /// Whether feet tilt with the ground. Default: true.
    pub orient: Option<Input>,
    /// The half-life of following the ground, in seconds. Default: 0.05.
    pub smooth: Option<Input>,
    /// The seconds of `velocity` by which rays lead the feet that are not locked.
    pub look_ahead: Option<Input>,
    /// The character's, in the world.
    pub velocity: Option<Input>,
    /// While this holds, no rays are cast and the pose returns to the animated one.
    pub airborne: Option<Input>,
    /// Takes the body down or up to the lowest foot's ground.
    pub body: Option<FootBody>,
    /// Tilts a joint with the ground.
    pub conform: Option<Conform>,
    /// Holds planted feet in place.
    pub lock: Option<FootLock>,
    /// Where a moving floor is. Smoothing and locks go along with it.
    pub floor: Option<FootFloor>,
}

/// What becomes of a foot's animated height.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FootMode {
    /// The foot is as high over the ground as it is animated over the model's origin.
    #[default]
    KeepLift,
    /// The foot is put on the ground.
    Plant,
}

/// Which way a leg's ray goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FootRay {
    /// Straight down through the foot.
    #[default]
    Down,
    /// From the hip through the foot. In `plant` mode the foot moves along that line.
    AlongLeg,
}

/// One leg to put on the ground.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Setters)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct Leg {
    /// The hip, somewhere above `middle`. Default: that joint's parent.
    pub start: Option<String>,
    /// The knee, somewhere above `end`. Default: that joint's parent.
    pub middle: Option<String>,
    /// The ankle.
    pub end: String,
    /// The ankle is not below `middle` in the hierarchy, but is to move as if it were.
    #[serde(default)]
    pub detached: bool,
    /// The axis in the knee's space that bending is a right-handed turn about. Default: as the rig bends.
    pub hinge: Option<Input>,
    /// The direction in model space for the knee to face. Default: as it is animated.
    pub pole: Option<Input>,
    /// Degrees about the line from hip to ankle.
    pub twist: Option<Input>,
    /// The share of its full reach from which the ankle falls behind, so that the knee does not snap straight.
    pub soften: Option<Input>,
    /// Bends the knee from its rest rotation, which drops any turn that is animated off its hinge.
    #[serde(default)]
    pub align: bool,
    /// The foot's axis to lay along the ground's normal. Default: the foot keeps its animated tilt from the ground.
    pub up_axis: Option<Input>,
    /// A last turn of the foot, in its own space.
    pub rotation_offset: Option<Input>,
    /// While this is false, the leg is left alone.
    pub active: Option<Input>,
    /// Whether `lock` holds it. Default: while its animated lift is small.
    pub planted: Option<Input>,
}

/// How the body goes to the lowest foot's ground.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Setters)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct FootBody {
    /// The joint to move. Default: the lowest one above all legs.
    pub joint: Option<String>,
    /// The most metres down or up. Default: half of the longest leg.
    pub range: Option<Input>,
    /// Metres added to that. Default: 0.
    pub bias: Option<Input>,
}

/// How a joint tilts with the ground.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Setters)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct Conform {
    /// The joint to tilt. Default: the lowest one above all legs.
    pub joint: Option<String>,
    /// The share of the slope. Default: 1.
    pub factor: Option<Input>,
    /// Multiplies the slope along the actor's X first, so that 0 only pitches. Default: 1.
    pub roll: Option<Input>,
}

/// How planted feet are held in place.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Setters)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct FootLock {
    /// A foot is planted while its ankle is animated less than this over its height at rest. Default: 4% of the
    /// longest leg.
    pub lift: Option<Input>,
    /// It is dragged along once it is this far from its animated place. Default: a quarter of the longest leg.
    pub distance: Option<Input>,
    /// The half-life of its return to that place, in seconds. Default: 0.05.
    pub release: Option<Input>,
}

/// Where a moving floor is in the world.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Setters)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct FootFloor {
    /// Default: the origin.
    pub position: Option<Input>,
    /// Default: none.
    pub rotation: Option<Input>,
}

/// The inputs so far. Only those that are given take room.
#[derive(Default)]
struct Operands(Vec<(usize, Operand)>);

impl Operands {
    /// With the strength.
    fn count(&self) -> usize {
        1 + self.0.iter().map(|input| input.0).sum::<usize>()
    }

    /// Returns the index of its first float.
    fn push(&mut self, floats: usize, operand: Operand) -> usize {
        self.0.push((floats, operand));
        self.count() - floats
    }

    fn flag<'m>(&mut self, cx: &mut Resolver<'m>, key: &str, input: &'m Option<Input>) -> Result<Option<usize>> {
        Ok(cx.optional(key, input, Type::Bool)?.map(|flag| self.push(1, flag)))
    }
}

/// A constant of unit length, which may be missing.
fn direction(cx: &mut Resolver, key: &str, input: &Option<Input>) -> Result<Option<[f32; 3]>> {
    Ok(axis(cx, key, input)?.map(|axis| Vec3::from(axis).normalize_or(Vec3::splat([0.0; 3])).to_array()))
}

impl Leg {
    /// The leg that ends in this ankle.
    pub fn new(end: impl Into<String>) -> Self {
        Self { end: end.into(), ..Self::default() }
    }

    /// How it bends, and the operands that say so to its solver.
    fn shape(&self, cx: &mut Resolver) -> Result<(control::LimbOptions, Vec<f32>)> {
        let (pole, soften) = (direction(cx, "pole", &self.pole)?, size(cx, "soften", &self.soften)?);
        let twist = signed(cx, "twist", &self.twist)?;
        let options = control::LimbOptions {
            pole: pole.map(|_| control::Pole::Direction(Space::MODEL)),
            twists: twist.is_some(),
            softens: soften.is_some(),
            aligns: self.align,
            ..Default::default()
        };
        Ok((options, pole.into_iter().flatten().chain(twist).chain(soften).collect()))
    }

    /// Its hip, knee and ankle.
    fn joints<'m>(&'m self, cx: &mut Resolver<'m>) -> Result<[usize; 3]> {
        let (end, skeleton) = (cx.joint("end", &self.end)?, cx.asset.skeleton());
        let above = |cx: &mut Resolver<'m>, key: &str, name: &'m Option<String>, below: usize| {
            let lower = &skeleton.joints()[below];
            let Some(name) = name else {
                let orphan = || cx.fail("end", format!("joint `{}` has no parent to be the leg's `{key}`", lower.name));
                return lower.parent.map_or_else(orphan, Ok);
            };
            match cx.joint(key, name)? {
                joint if skeleton.is_below(below, joint) => Ok(joint),
                joint => {
                    cx.fail(key, format!("joint `{}` is not above `{}`", skeleton.joints()[joint].name, lower.name))
                }
            }
        };
        let middle = match (&self.middle, self.detached) {
            (_, false) => above(cx, "middle", &self.middle, end)?,
            (Some(name), true) => cx.joint("middle", name)?,
            (None, true) => return cx.fail("detached", "a `detached` ankle needs its knee, as `middle`"),
        };
        if middle == end || skeleton.is_below(middle, end) {
            return cx.fail("end", "the ankle must be neither the knee nor above it");
        }
        Ok([above(cx, "start", &self.start, middle)?, middle, end])
    }
}

/// The rig as it would be with the ankle on the knee, and of each clip what bends that knee.
fn attach(asset: &Asset, rest: &[DAffine3], knee: usize, ankle: usize) -> Result<Asset> {
    let mut joints = asset.skeleton().joints().to_vec();
    let translation = rest[knee].inverse().transform_point3(rest[ankle].translation).as_vec3().to_array();
    (joints[ankle].parent, joints[ankle].rest) = (Some(knee), Transform::from_translation(translation));
    let mut attached = Asset::new(Skeleton::new(joints)?);
    for clip in asset.clips() {
        let mut bend = Clip::new(&clip.name, clip.duration);
        bend.joints.extend(clip.joints.get(&knee).map(|tracks| (knee, tracks.clone())));
        attached.add_clip(bend)?;
    }
    Ok(attached)
}

/// The metres from hip to knee to ankle.
fn length(rest: &[DAffine3], joints: [usize; 3]) -> f32 {
    let [hip, knee, ankle] = joints.map(|joint| rest[joint].translation);
    (hip.distance(knee) + knee.distance(ankle)) as f32
}

/// The joint that is named, or else the lowest that is above every leg.
fn carrier<'m>(cx: &mut Resolver<'m>, name: &'m Option<String>, legs: &[[usize; 3]]) -> Result<ModelJoint> {
    let skeleton = cx.asset.skeleton();
    let is_shared = |joint: &usize| legs.iter().all(|leg| skeleton.is_below(leg[0], *joint));
    let joint = match (name, skeleton.ancestors(legs[0][0]).find(is_shared)) {
        (Some(name), _) => cx.joint("joint", name)?,
        (None, Some(joint)) => joint,
        (None, None) => return cx.fail("joint", "no joint is above all legs, so name a `joint`"),
    };
    Ok(ModelJoint::new(skeleton, joint))
}

impl FootPlacement {
    /// With the defaults, and so neither body nor lock.
    pub fn new(legs: impl IntoIterator<Item = Leg>) -> Self {
        Self { legs: legs.into_iter().collect(), ..Self::default() }
    }

    pub(super) fn controlled<'m>(&'m self, cx: &mut Resolver<'m>) -> Result<Vec<usize>> {
        self.legs.iter().map(|leg| cx.joint("legs", &leg.end)).collect()
    }

    pub(super) fn resolve<'m>(&'m self, cx: &mut Resolver<'m>) -> Result<Resolved> {
        if self.legs.is_empty() {
            return cx.fail("legs", "foot placement needs at least one leg");
        }
        let along_leg = self.ray == FootRay::AlongLeg;
        if along_leg && self.mode == FootMode::Plant && self.lock.is_some() {
            return cx.fail("lock", "a foot that is planted along its leg slides with the hip, so it cannot be locked");
        }
        let (skeleton, mut operands) = (cx.asset.skeleton(), Operands::default());
        let rest = skeleton.rest_model();
        let joints = cx.each("legs", &self.legs, |cx, _, leg| leg.joints(cx))?;
        let longest = joints.iter().map(|&leg| length(&rest, leg)).fold(0.0, f32::larger);

        let body = self.body.as_ref().map(|body| {
            cx.within("body", |cx| -> Result<_> {
                let range = size(cx, "range", &body.range)?.unwrap_or(longest / 2.0);
                Ok((carrier(cx, &body.joint, &joints)?, [range, signed(cx, "bias", &body.bias)?.unwrap_or(0.0)]))
            })
        });
        let conform = self.conform.as_ref().map(|conform| {
            cx.within("conform", |cx| -> Result<_> {
                let factor = signed(cx, "factor", &conform.factor)?.unwrap_or(1.0);
                let roll = signed(cx, "roll", &conform.roll)?.unwrap_or(1.0);
                let side = cx.model_offset().rotation.conjugate().rotate([1.0, 0.0, 0.0].into()).to_array();
                Ok(control::Conform { joint: carrier(cx, &conform.joint, &joints)?, factor, roll, side })
            })
        });
        let lock = self.lock.as_ref().map(|lock| {
            cx.within("lock", |cx| -> Result<_> {
                Ok(control::FootLock {
                    lift: signed(cx, "lift", &lock.lift)?.unwrap_or(longest * 0.04),
                    distance: size(cx, "distance", &lock.distance)?.unwrap_or(longest / 4.0),
                    release: size(cx, "release", &lock.release)?.unwrap_or(0.05),
                })
            })
        });
        let base = self.floor.as_ref().map(|floor| {
            cx.within("floor", |cx| -> Result<_> {
                let first = operands.push(3, cx.input("position", &floor.position, Type::Vec3, 0.0)?);
                // The solver takes a rotation of no length for none.
                operands.push(4, cx.input("rotation", &floor.rotation, Type::Quat, 0.0)?);
                Ok(first)
            })
        });
        let (body, conform, lock, base) =
            (body.transpose()?, conform.transpose()?, lock.transpose()?, base.transpose()?);
        let seconds = size(cx, "look_ahead", &self.look_ahead)?;
        let look_ahead = match (cx.optional("velocity", &self.velocity, Type::Vec3)?, seconds) {
            (Some(velocity), Some(seconds)) => Some((operands.push(3, velocity), seconds)),
            (None, None) => None,
            _ => return cx.fail("look_ahead", "`look_ahead` and `velocity` go together"),
        };
        let airborne = operands.flag(cx, "airborne", &self.airborne)?;
        let orient = cx.constant_or("orient", &self.orient, Type::Bool, 1.0)? != 0.0;
        let limits = [size(cx, "max_down", &self.max_down)?, size(cx, "max_up", &self.max_up)?];
        let offset = signed(cx, "foot_offset", &self.foot_offset)?.unwrap_or(0.0);
        let range = body.as_ref().map_or(0.0, |body| body.1[0]);

        let legs = cx.each("legs", &self.legs, |cx, index, leg| {
            if leg.planted.is_some() && lock.is_none() {
                return cx.fail("planted", "`planted` needs the control's `lock`");
            }
            if !orient && (leg.up_axis.is_some() || leg.rotation_offset.is_some()) {
                return cx.fail("up_axis", "`up_axis` and `rotation_offset` need `orient`");
            }
            let ([hip, knee, ankle], length) = (joints[index], length(&rest, joints[index]));
            let (hinge, (options, shape)) = (direction(cx, "hinge", &leg.hinge)?, leg.shape(cx)?);
            cx.spend_on_limb(knee)?;
            cx.spend_on_rig(leg.detached.into())?;
            let attached = leg.detached.then(|| attach(cx.asset, &rest, knee, ankle)).transpose();
            let attached = attached.map_err(|error| cx.locate("detached", error))?;
            let limb = attached.as_ref().unwrap_or(cx.asset);
            let (goal, clips) = ((Goal::Offset, Space::MODEL), limb.clips().iter().map(|clip| &**clip));
            let ik = control::TwoBoneIk::new(limb.skeleton(), joints[index], hinge, goal, options, clips);
            let turn = leg.rotation_offset.as_ref().map(|turn| cx.constant("rotation_offset", turn, Type::Quat));
            let (plants, limits) = (self.mode == FootMode::Plant, limits.map(|limit| limit.unwrap_or(length / 2.0)));
            let rest_height = rest[ankle].translation.y as f32;
            Ok(control::Leg {
                ik: ik.map_err(|error| cx.locate("end", error))?,
                shape,
                hip: ModelJoint::new(skeleton, hip),
                foot: ModelJoint::new(limb.skeleton(), ankle),
                detached: leg.detached.then(|| ModelJoint::new(skeleton, ankle)),
                sole: if plants && self.foot_offset.is_some() { offset } else { rest_height },
                rest_height,
                lift: (!plants).then_some(offset),
                limits,
                depth: range + limits[0].larger(length),
                up_axis: direction(cx, "up_axis", &leg.up_axis)?,
                rotation_offset: Quat::from(turn.transpose()?.unwrap_or_default())
                    .normalize_or(Quat::identity())
                    .to_array(),
                active: operands.flag(cx, "active", &leg.active)?,
                planted: operands.flag(cx, "planted", &leg.planted)?,
            })
        })?;
        let count = operands.count();
        if count > MAX_OPERANDS {
            // The first operand is the strength.
            let (given, most) = (count - 1, MAX_OPERANDS - 1);
            let message = format!("its inputs may come to {most} numbers, but with the legs' flags they are {given}");
            return Err(cx.locate("legs", Error::limit(message)));
        }
        let (world, smooth) = (cx.world()?, size(cx, "smooth", &self.smooth)?.unwrap_or(0.05));
        let solver = control::FootPlacement {
            legs,
            world,
            along_leg,
            orient,
            smooth,
            lock,
            body,
            conform,
            operands: count,
            airborne,
            look_ahead,
            base,
        };
        Ok(Resolved { solvers: vec![solver.into()], inputs: operands.0 })
    }
}
