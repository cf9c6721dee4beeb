//! Aiming: turns a joint, and some above it, until a ray that it carries passes through a target.
//!
//! From the aiming joint upward, each takes its share of the turn that is left, and the top one all of it. Each works
//! in its parent's space, so the ray meets the target under any scale.
//!
//! Limits and lag move the target before that, so that a chain spreads only the turn that it will make. They judge it
//! from where the animation has the eye, so the top joint is held to the limits once more at the end.

mod lag;
mod limits;
mod ray;
mod spring;

pub use lag::AimLag;
pub use limits::AimLimits;
pub use spring::AimSpring;

use super::{Call, LineKind, Solver, Space};
use crate::asset::Skeleton;
use crate::bake::{Part, Varying};
use crate::kernel::Columns;
use crate::{Error, Result};
use glam::{DMat3, DVec3};
use limits::Region;
use ray::Ray;
use throng_simd::{Lanes, Quat, Vec3};

/// How a joint aims. Axes and points are in its own space.
#[derive(Clone, Debug, PartialEq)]
pub struct AimSettings {
    /// Whether the goal is a direction, and not a point.
    pub is_direction: bool,
    /// Where the goal is given.
    pub space: Space,
    /// Default: what faces the model's +Z at rest.
    pub forward: Option<[f32; 3]>,
    /// Default: what faces the model's +Y at rest.
    pub up: Option<[f32; 3]>,
    /// The space whose +Y `up` is kept toward. Without one, the turn is the least.
    pub upright: Option<Space>,
    /// Where the ray starts.
    pub offset: [f32; 3],
    /// How much of the turn that is left each joint takes, from the aiming one upward. One more takes the rest.
    pub shares: Vec<f32>,
    /// How far it may turn.
    pub limits: AimLimits,
    /// How it falls behind its target.
    pub lag: AimLag,
    /// What makes the target swing.
    pub spring: Option<AimSpring>,
}

/// Operands: the weight and the goal.
#[derive(Clone, Debug, PartialEq)]
pub struct Aim {
    settings: AimSettings,
    /// The joints that turn, from the top down.
    chain: Vec<usize>,
    /// The space of the top joint's parent, and the aiming joint's.
    base: Space,
    own: Space,
    /// The ray's origin, forward axis and up axis.
    ray: [[f32; 3]; 3],
    region: Option<Region>,
    /// Whether turning moves the ray's origin against the goal. Otherwise the goal is taken as a direction.
    has_parallax: bool,
    /// Whether the turn can end outside the limits though its goal was within them.
    can_stray: bool,
}

impl Aim {
    /// A solver for one aiming joint. It must have as many joints above it as there are shares.
    pub fn new(skeleton: &Skeleton, joint: usize, settings: AimSettings) -> Result<Self> {
        let mut chain: Vec<usize> = skeleton.ancestors(joint).take(settings.shares.len()).collect();
        chain.reverse();
        chain.push(joint);
        let parent = skeleton.joints()[chain[0]].parent;
        let rest = |joint: usize| skeleton.joints()[joint].rest.to_affine().matrix3;
        let to_base = chain.iter().fold(DMat3::IDENTITY, |matrix, &joint| matrix * rest(joint));
        let base = skeleton.ancestors(chain[0]).fold(DMat3::IDENTITY, |matrix, joint| rest(joint) * matrix);
        // A joint that is scaled to nothing at rest faces no way, and its own axes serve.
        let to_model = Some(base * to_base).filter(|matrix| matrix.inverse().is_finite()).unwrap_or(DMat3::IDENTITY);

        let in_model = |axis: [f32; 3]| (to_model * DVec3::from(axis.map(f64::from))).normalize_or_zero();
        let forward = settings.forward.map_or(DVec3::Z, in_model);
        let across = |up: DVec3| Some(up.reject_from_normalized(forward)).filter(|up| up.length() > 1e-3);
        let up = match settings.up {
            Some(up) => across(in_model(up)).ok_or_else(|| Error::invalid("`up` must not lie along `forward`"))?,
            None => across(DVec3::Y).unwrap_or_else(|| forward.cross(DVec3::X)),
        };
        let [forward, up] = [forward, up].map(|axis| (to_model.inverse() * axis).normalize_or_zero());
        let region = Region::new(&settings.limits, to_base * forward, to_base * up, base.determinant() < 0.0);
        let origin = if settings.is_direction { [0.0; 3] } else { settings.offset };
        let ray = [origin, forward.as_vec3().to_array(), up.as_vec3().to_array()];
        let (base, own) = (Space::joint(skeleton, parent), Space::joint(skeleton, Some(joint)));
        let has_parallax = !settings.is_direction && (chain.len() > 1 || origin != [0.0; 3]);
        let can_stray = has_parallax || settings.lag.half_life.is_some() || settings.limits.roll.is_some();
        Ok(Self { settings, chain, base, own, ray, region, has_parallax, can_stray })
    }

    /// A joint's translation, as far as it matters: a direction is the same from anywhere.
    #[inline(always)]
    fn shift<L: Lanes>(&self, pose: &Columns<L>, joint: usize) -> Vec3<L> {
        if self.has_parallax { pose.translation(joint) } else { Vec3::splat([0.0; 3]) }
    }

    /// The ray in the aiming joint's space.
    #[inline(always)]
    fn ray<L: Lanes>(&self, has_up: bool) -> Ray<L> {
        let [origin, forward, up] = self.ray;
        let (origin, up) = (self.has_parallax.then_some(Vec3::splat(origin)), has_up.then_some(Vec3::splat(up)));
        Ray { origin, forward: Vec3::splat(forward), up }
    }

    /// Where limits and lag leave a goal in the base's space, and how much of the weight they leave.
    #[inline(always)]
    fn restrain<L: Lanes>(&self, pose: &Columns<L>, call: &mut Call<L>, goal: Vec3<L>) -> (Vec3<L>, L) {
        let mut ray = self.ray(false);
        if let Some(origin) = &mut ray.origin {
            // This point of the ray moves least as the joint turns.
            *origin = origin.across(ray.forward);
        }
        for &joint in self.chain.iter().rev() {
            ray.lift(pose, joint);
            ray.shift(pose, joint);
        }
        let toward = if let Some(origin) = ray.origin { goal - origin } else { goal };
        let direction = Vec3::select(L::splat(1e-24).less(toward.dot(toward)), toward, ray.forward);
        let direction = direction.normalize_or(Vec3::splat([0.0, 0.0, 1.0]));
        let (direction, level) = self.settings.lag.follow(pose, call, &self.base, self.region.as_ref(), direction);
        let Some(origin) = ray.origin else { return (direction, level) };
        (origin + direction * toward.length().at_most(L::splat(1e9)), level)
    }

    /// Turns the chain toward a goal in the base's space.
    #[inline(always)]
    fn turn<L: Lanes>(&self, pose: &mut Columns<L>, call: &Call<L>, mut goal: Vec3<L>, weight: L) {
        let (last, mut sky) = (self.chain.len() - 1, Vec3::splat([0.0, 1.0, 0.0]));
        for &joint in &self.chain[..last] {
            goal = pose.vector_from_parent(joint, goal - self.shift(pose, joint));
        }
        if let Some(space) = &self.settings.upright {
            let path = self.own.joints();
            sky = pose.vector_down(&path[..path.len() - 1], space.vector(pose, call, sky));
        }
        let mut ray = self.ray(self.settings.upright.is_some() || self.settings.limits.roll.is_some());
        for index in (0..=last).rev() {
            let joint = self.chain[index];
            let (animated, target) = (pose.rotation(joint), goal - self.shift(pose, joint));
            ray.lift(pose, joint);
            let mut turn = ray.turn_toward(target);
            if self.settings.upright.is_some() {
                turn = ray.levelling(turn, target, sky) * turn;
            }
            if index > 0 {
                let parent = self.chain[index - 1];
                turn = Quat::identity().nlerp(turn, L::splat(self.settings.shares[last - index]));
                ray.turn(turn);
                ray.shift(pose, joint);
                goal = pose.vector_to_parent(parent, goal) + self.shift(pose, parent);
                if self.settings.upright.is_some() {
                    sky = pose.vector_to_parent(parent, sky);
                }
            } else if let Some(region) = self.region.as_ref().filter(|_| self.can_stray) {
                ray.turn(turn);
                turn = region.correction(ray.forward, ray.up) * turn;
            }
            pose.set_rotation(joint, animated.nlerp(turn * animated, weight));
        }
    }

    #[inline(always)]
    fn draw<L: Lanes>(&self, pose: &Columns<L>, call: &mut Call<L>, goal: Vec3<L>) {
        /// Metres.
        const LENGTH: f32 = 0.25;
        const EDGES: usize = 16;
        let (none, length) = (Vec3::splat([0.0; 3]), L::splat(LENGTH));
        let eye = self.own.point(pose, call, Vec3::splat(self.ray[0]));
        call.draw(LineKind::Target, eye, if self.settings.is_direction { eye + goal.normalize_or(none) } else { goal });
        for (kind, axis) in [(LineKind::Forward, self.ray[1]), (LineKind::Up, self.ray[2])] {
            let axis = self.own.vector(pose, call, Vec3::splat(axis));
            call.draw(kind, eye, eye + axis.normalize_or(none) * length);
        }
        let Some(region) = self.region.as_ref().filter(|region| region.bounds_direction()) else { return };
        for edge in 0..EDGES {
            let edge = self.base.vector(pose, call, region.edge(edge as f32 / EDGES as f32));
            call.draw(LineKind::Limit, eye, eye + edge.normalize_or(none) * length);
        }
    }
}

impl Solver for Aim {
    const MNEMONIC: &str = "aim";

    fn operands(&self) -> usize {
        4
    }

    fn joints(&self) -> Vec<usize> {
        let upright = self.settings.upright.as_ref().map_or(&[][..], Space::joints);
        [self.own.joints(), self.settings.space.joints(), upright].concat()
    }

    fn needs_world(&self) -> bool {
        let AimSettings { space, upright, spring, .. } = &self.settings;
        space.is_world() || upright.as_ref().is_some_and(Space::is_world) || spring.is_some()
    }

    fn memory(&self) -> usize {
        self.settings.lag.memory() + if self.settings.spring.is_some() { AimSpring::MEMORY } else { 0 }
    }

    fn widen(&self, varying: &mut Varying) {
        self.chain.iter().for_each(|&joint| varying.insert(joint, Part::Rotation));
    }

    fn describe(&self, names: &[String]) -> String {
        let AimSettings { is_direction, space, upright, lag, spring, .. } = &self.settings;
        let joints: Vec<_> = self.chain.iter().map(|&joint| &names[joint]).collect();
        let options = [
            (upright.is_some(), ", upright"),
            (self.region.is_some(), ", limits"),
            (lag.memory() > 0, ", lag"),
            (spring.is_some(), ", spring"),
        ];
        let options: String = options.iter().filter(|(has, _)| *has).map(|(_, text)| *text).collect();
        let goal = if *is_direction { "direction" } else { "target" };
        format!("{joints:?}, forward {:.3?}, {goal} in {}{options}", self.ray[1], space.describe(names))
    }

    #[inline(always)]
    fn solve<L: Lanes>(&self, pose: &mut Columns<L>, call: &mut Call<L>) {
        let (settings, operands) = (&self.settings, call.operands);
        let (mut weight, mut given) = (operands[0], Vec3::new(operands[1], operands[2], operands[3]));
        let mut goal = if settings.is_direction {
            given = settings.space.vector(pose, call, given);
            pose.vector_down(self.base.joints(), given)
        } else {
            given = settings.space.point(pose, call, given);
            if let Some(spring) = &settings.spring {
                let joint = self.own.point(pose, call, Vec3::splat([0.0; 3]));
                given = spring.follow(pose, call, settings.lag.memory(), joint, given);
            }
            let point = pose.point_down(self.base.joints(), given);
            if self.has_parallax { point } else { point - pose.translation(self.chain[0]) }
        };
        if self.region.is_some() || settings.lag.memory() > 0 {
            let (restrained, level) = self.restrain(pose, call, goal);
            (goal, weight) = (restrained, weight * level);
        }
        self.turn(pose, call, goal, weight);
        if call.is_drawing() {
            self.draw(pose, call, given);
        }
    }
}

/// The three floats of a control's memory from `first` on.
#[inline(always)]
fn recall<L: Lanes>(call: &Call<L>, first: usize) -> Vec3<L> {
    Vec3::new(call.memory[first], call.memory[first + 1], call.memory[first + 2])
}

/// Replaces those floats where the control is new or time has passed, so that a second evaluation changes nothing.
/// Returns what they then hold.
#[inline(always)]
fn keep<L: Lanes>(call: &mut Call<L>, first: usize, value: Vec3<L>) -> Vec3<L> {
    let steps = L::splat(0.0).less(L::select(call.is_new, L::splat(1.0), call.dt));
    let value = Vec3::select(steps, value, recall(call, first));
    call.memory[first..first + 3].copy_from_slice(&value.to_array());
    value
}
