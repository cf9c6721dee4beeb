//! Puts legs on the host's ground, and the body where they can reach it.
//!
//! It works in model space, where the animation's own ground is at height 0. Each foot follows a plane, which eases
//! toward the one that its ray finds and is kept in the space of the floor. Easing a plane rather than a height means
//! that neither a steady slope nor a moving floor lags, and that a sudden step of the actor does not reach the feet.

use super::probe::{Reach, STEEPEST, Surface};
use super::{Call, MAX_OPERANDS, ModelJoint, Solver, Space, TwoBoneIk};
use crate::bake::{Part, Varying};
use crate::kernel::Columns;
use bytemuck::{Pod, Zeroable};
use throng_simd::{Lanes, MinMax, Quat, Vec3};

const ORIGIN: [f32; 3] = [0.0; 3];
const UP: [f32; 3] = [0.0, 1.0, 0.0];
const DOWN: [f32; 3] = [0.0, -1.0, 0.0];

/// One leg of a [`FootPlacement`]. Lengths are metres in model space.
#[derive(Clone, Debug, PartialEq)]
pub struct Leg {
    /// It takes an offset in model space.
    pub ik: TwoBoneIk,
    /// Its operands after that.
    pub shape: Vec<f32>,
    /// Where the ray starts from, in height.
    pub hip: ModelJoint,
    /// The ankle.
    pub foot: ModelJoint,
    /// The ankle as the skeleton has it, if that is not below the knee. While the control runs, its local transform
    /// is relative to the knee, as `ik` and `foot` take it to be.
    pub detached: Option<ModelJoint>,
    /// The ankle's height over the ground that it stands on.
    pub sole: f32,
    /// The ankle's height at rest, from which a lock's `lift` is measured.
    pub rest_height: f32,
    /// What is added to the ankle's animated height, or `None` to put the sole on the ground whatever that is.
    pub lift: Option<f32>,
    /// How far the foot may be moved down, and up, from where the body has carried it.
    pub limits: [f32; 2],
    /// How far under the model's origin the ray ends.
    pub depth: f32,
    /// The foot's axis to lay along the ground's normal. Without one, the foot keeps its animated tilt from the ground.
    pub up_axis: Option<[f32; 3]>,
    /// A last turn, in the foot's space.
    pub rotation_offset: [f32; 4],
    /// The operand that says whether it is placed at all.
    pub active: Option<usize>,
    /// The operand that says whether it is planted. Without one, its height does.
    pub planted: Option<usize>,
}

/// How planted feet are held in place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FootLock {
    /// A foot whose animated lift is below this is planted.
    pub lift: f32,
    /// It is dragged along once it is this far from its animated place.
    pub distance: f32,
    /// The half-life of its return there, in seconds.
    pub release: f32,
}

/// How a joint tilts with the ground.
#[derive(Clone, Debug, PartialEq)]
pub struct Conform {
    /// What tilts.
    pub joint: ModelJoint,
    /// The share of the slope.
    pub factor: f32,
    /// Multiplies the slope along `side` first.
    pub roll: f32,
    /// The actor's X in model space.
    pub side: [f32; 3],
}

/// Operands: the strength, and then those that its fields and its legs' give the indices of.
#[derive(Clone, Debug, PartialEq)]
pub struct FootPlacement {
    /// Each has one ray.
    pub legs: Vec<Leg>,
    /// The world's space.
    pub world: Space,
    /// Whether rays go from the hip through the foot, rather than straight down.
    pub along_leg: bool,
    /// Whether feet tilt with the ground.
    pub orient: bool,
    /// The half-life of following the ground, in seconds.
    pub smooth: f32,
    /// Without one, feet slide as they are animated.
    pub lock: Option<FootLock>,
    /// The joint that goes down or up to the lowest hit, with how far it may and what is added to that.
    pub body: Option<(ModelJoint, [f32; 2])>,
    /// Without one, the body stays upright.
    pub conform: Option<Conform>,
    /// How many operands there are.
    pub operands: usize,
    /// The operand that makes every ray miss.
    pub airborne: Option<usize>,
    /// The first operand of a velocity in the world, with the seconds of it that rays lead by.
    pub look_ahead: Option<(usize, f32)>,
    /// The first operand of the floor's position in the world, which its rotation follows.
    pub base: Option<usize>,
}

/// What is known of one foot.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct Foot<L> {
    /// The plane that it follows, in the floor's space. The point is where it last was on that.
    point: [L; 3],
    normal: [L; 3],
    /// From 0 while its ray misses to 1 while it hits.
    contact: L,
    /// 1 while it is locked, and how far along X and Z that has kept it from its animated place.
    is_held: L,
    slip: [L; 2],
    /// For this run only, in model space: where it is animated, and how turned; the plane's height and normal there.
    animated: [L; 3],
    rotation: [L; 4],
    height: L,
    facing: [L; 3],
}

impl<L: Lanes> Foot<L> {
    #[inline(always)]
    fn of<'m>(call: &'m mut Call<L>, leg: usize) -> &'m mut Self {
        &mut bytemuck::cast_slice_mut(call.memory)[leg]
    }

    /// Where it goes, but for its height.
    #[inline(always)]
    fn place(self) -> Vec3<L> {
        let [x, z] = self.slip;
        Vec3::from(self.animated) + Vec3::new(x, L::splat(0.0), z)
    }
}

/// The floor's space, as the model sees it.
#[derive(Clone, Copy)]
struct Floor<L> {
    rotation: Quat<L>,
    /// The model's origin in it.
    origin: Vec3<L>,
}

impl<L: Lanes> Floor<L> {
    #[inline(always)]
    fn surface(self, foot: Foot<L>) -> Surface<L> {
        let point = self.rotation.rotate(Vec3::from(foot.point) - self.origin);
        Surface { point, normal: self.rotation.rotate(foot.normal.into()) }
    }
}

/// The share of a difference that is left after a run: nothing in a first one, and all of it if no time has passed.
#[inline(always)]
fn decay<L: Lanes>(call: &Call<L>, half_life: f32) -> L {
    if half_life < 1e-6 {
        return L::splat(0.0);
    }
    // The fourth power of a series for a quarter of the exponent.
    let (one, x) =
        (L::splat(1.0), (call.dt * L::splat(std::f32::consts::LN_2 / 4.0 / half_life)).at_most(L::splat(8.0)));
    let root = one / (one + x * (one + x * (L::splat(0.5) + x * L::splat(1.0 / 6.0))));
    L::select(call.is_new, L::splat(0.0), (root * root) * (root * root))
}

#[inline(always)]
fn vector<L: Lanes>(call: &Call<L>, first: usize) -> Vec3<L> {
    Vec3::new(call.operands[first], call.operands[first + 1], call.operands[first + 2])
}

#[inline(always)]
fn flag<L: Lanes>(call: &Call<L>, operand: Option<usize>, default: L) -> L {
    if let Some(operand) = operand { call.operands[operand] } else { default }
}

impl FootPlacement {
    #[inline(always)]
    fn floor<L: Lanes>(&self, pose: &Columns<L>, call: &Call<L>) -> Floor<L> {
        let origin = self.world.out_of_model::<L, true>(pose, call, Vec3::splat(ORIGIN));
        let rotation = self.world.rotation(pose, call);
        let Some(first) = self.base else { return Floor { rotation, origin } };
        let base = Quat::from_parts(vector(call, first + 3), call.operands[first + 6]).normalize_or(Quat::identity());
        Floor { rotation: rotation * base, origin: base.conjugate().rotate(origin - vector(call, first)) }
    }

    /// Notes where a foot is animated, holds it if it is planted, and asks for the ground there.
    #[inline(always)]
    fn ask<L: Lanes>(&self, pose: &Columns<L>, call: &mut Call<L>, index: usize, floor: Floor<L>) {
        let (leg, zero, one) = (&self.legs[index], L::splat(0.0), L::splat(1.0));
        let (mut foot, animated) = (*Foot::of(call, index), leg.foot.position(pose, call));
        (foot.animated, foot.rotation) = (animated.to_array(), leg.foot.rotation(pose, call).to_array());
        let wanted = flag(call, leg.active, one) * (one - flag(call, self.airborne, zero));
        if let Some(lock) = self.lock {
            let is_low = L::select(animated.y.less(L::splat(leg.rest_height + lock.lift)), one, zero);
            let ([x, z], was_held) = (foot.slip, foot.is_held);
            let (is_held, last) = (wanted * flag(call, leg.planted, is_low), Vec3::new(x, zero, z));
            let pull = Vec3 { y: zero, ..floor.surface(foot).point - animated };
            let (length, most) = (pull.length(), L::splat(lock.distance));
            let held = pull * (most / length.at_least(L::splat(1e-9))).at_most(one);
            // Only a teleport leaves a foot so far behind.
            let held = Vec3::select(length.less(most + L::splat(leg.depth)), held, Vec3::splat(ORIGIN));
            let slip = Vec3::select(zero.less(is_held * was_held), held, last * decay(call, lock.release));
            let moves = zero.less(L::select(call.is_new, one, call.dt));
            foot.slip = [L::select(moves, slip.x, x), L::select(moves, slip.z, z)];
            foot.is_held = L::select(moves, is_held, was_held);
        }
        *Foot::of(call, index) = foot;

        let mut from = foot.place();
        if let Some((first, seconds)) = self.look_ahead {
            from =
                from + self.world.vector(pose, call, vector(call, first)) * (L::splat(seconds) * (one - foot.is_held));
        }
        let (hip, depth) = (leg.hip.position(pose, call), L::splat(leg.depth));
        let ray = if self.along_leg {
            Reach {
                from: hip,
                along: (from - hip).normalize_or(Vec3::splat(DOWN)),
                length: (from - hip).length() + depth,
            }
        } else {
            from.y = hip.y.at_least(L::splat(leg.limits[1].smaller(leg.depth)));
            Reach::down(from, from.y + depth)
        };
        call.ask(pose, &self.world, index, ray, wanted);
    }

    /// Eases a foot's plane toward the answer, of which a share is `left` over.
    #[inline(always)]
    fn follow<L: Lanes>(&self, pose: &Columns<L>, call: &mut Call<L>, index: usize, floor: Floor<L>, left: L) {
        let (zero, one, up) = (L::splat(0.0), L::splat(1.0), Vec3::splat(UP));
        let (mut foot, (is_hit, found)) = (*Foot::of(call, index), call.answer(pose, &self.world, index));
        let (place, last, contact) = (foot.place(), floor.surface(foot), foot.contact);
        let (found_height, last_height) = (found.height(place), last.height(place));
        // The last plane says nothing if the foot was off the ground, or is now far from it.
        let reach = L::splat(self.legs[index].depth);
        let is_near = (found_height - last_height).abs().less(L::select(L::splat(1e-3).less(contact), reach, zero));
        let kept = L::select(is_near, left, zero);
        let height =
            L::select(is_hit, found_height.lerp(last_height, kept), last_height.at_most(reach).at_least(-reach));
        let normal = Vec3::select(is_hit, found.normal.lerp(last.normal, kept), last.normal).normalize_or(up);

        let (changes, undo) = (left.less(one), floor.rotation.conjugate());
        let point = undo.rotate(Vec3 { y: height, ..place }) + floor.origin;
        foot.point = Vec3::select(changes, point, foot.point.into()).to_array();
        foot.normal = Vec3::select(changes, undo.rotate(normal), foot.normal.into()).to_array();
        foot.contact = L::select(changes, L::select(is_hit, one, zero).lerp(contact, left), contact);
        // From what is kept, so that a second run gives the same bits.
        let surface = floor.surface(foot);
        (foot.height, foot.facing) = (surface.height(place), surface.normal.to_array());
        *Foot::of(call, index) = foot;
    }

    /// Tilts the body with the ground, and takes it to the lowest foot.
    #[inline(always)]
    fn carry<L: Lanes>(&self, pose: &mut Columns<L>, call: &mut Call<L>) {
        let (up, mut slope, mut firmest) = (Vec3::splat(UP), Vec3::splat(ORIGIN), L::splat(0.0));
        for index in 0..self.legs.len() {
            let Foot { facing, contact, .. } = *Foot::of(call, index);
            (slope, firmest) = (slope + Vec3::from(facing) * contact, firmest.at_least(contact));
        }
        let weight = call.operands[0] * firmest;
        if let Some(Conform { joint, factor, roll, side }) = &self.conform {
            let side = Vec3::splat(*side);
            slope = slope + side * (slope.dot(side) * L::splat(roll - 1.0));
            let (axis, rotation) = (up.cross(slope), joint.rotation(pose, call));
            let angle = throng_simd::trig::atan2(axis.length(), slope.y) * L::splat(*factor) * weight;
            let tilt = Quat::from_axis_angle(axis.normalize_or(Vec3::splat([1.0, 0.0, 0.0])), angle);
            joint.turn_to(pose, call, tilt * rotation, L::splat(1.0));
        }
        let Some((joint, [range, bias])) = &self.body else { return };
        let (range, mut lowest) = (L::splat(*range), L::splat(*range));
        for (index, leg) in self.legs.iter().enumerate() {
            let Foot { animated, mut height, contact, .. } = *Foot::of(call, index);
            if self.conform.is_some() {
                height = height - (leg.foot.position(pose, call).y - animated[1]);
            }
            // A foot gives up its say as it loses the ground.
            let say = contact / firmest.at_least(L::splat(1e-9));
            lowest = lowest.at_most(height.at_most(range).at_least(-range).lerp(range, L::splat(1.0) - say));
        }
        joint.shift(pose, call, up * ((lowest + L::splat(*bias)) * weight));
    }

    #[inline(always)]
    fn plant<L: Lanes>(&self, pose: &mut Columns<L>, call: &mut Call<L>, index: usize) {
        let (leg, foot, up) = (&self.legs[index], *Foot::of(call, index), Vec3::splat(UP));
        let (place, normal) = (foot.place(), Vec3::from(foot.facing));
        let over = if let Some(lift) = leg.lift { place.y + L::splat(lift) } else { L::splat(leg.sole) };
        let (mut goal, mut rotation) = (Vec3 { y: over + foot.height, ..place }, Quat::from(foot.rotation));
        if self.orient {
            // The foot tilts about its sole, which carries the ankle along.
            goal = goal + (normal - up) * L::splat(leg.sole);
            let axis = if let Some(axis) = leg.up_axis { rotation.rotate(leg.foot.axis(pose, axis)) } else { up };
            rotation = Quat::from_arc(axis, normal) * rotation * Quat::splat(leg.rotation_offset);
        }
        let (ankle, weight) = (leg.foot.position(pose, call), call.operands[0] * foot.contact);
        let mut offset = goal - ankle;
        if self.along_leg && leg.lift.is_none() {
            // It slides along the leg's line, until it is its sole's height short of the ground.
            let line = (ankle - leg.hip.position(pose, call)).normalize_or(Vec3::splat(DOWN));
            let gap = (Vec3 { y: foot.height, ..place } - ankle).dot(normal);
            let slide = gap / normal.dot(line).at_most(L::splat(-STEEPEST)) - L::splat(leg.sole);
            offset = line * slide.at_most(L::splat(leg.limits[0])).at_least(L::splat(-leg.limits[1]));
        }
        let rise = offset.y.at_most(L::splat(leg.limits[1])).at_least(L::splat(-leg.limits[0]));

        let mut operands = [L::splat(0.0); MAX_OPERANDS];
        operands[..4].copy_from_slice(&[weight, offset.x, rise, offset.z]);
        for k in 0..leg.shape.len() {
            operands[4 + k] = L::splat(leg.shape[k]);
        }
        leg.ik.solve(pose, &mut call.with_operands(&operands));
        leg.foot.turn_to(pose, call, rotation, weight);
    }
}

impl Solver for FootPlacement {
    const MNEMONIC: &str = "foot_placement";

    fn operands(&self) -> usize {
        self.operands
    }

    fn joints(&self) -> Vec<usize> {
        let carried = self.body.iter().map(|body| &body.0).chain(self.conform.iter().map(|conform| &conform.joint));
        let feet = self.legs.iter().flat_map(|leg| leg.detached.iter().chain([&leg.foot]));
        let mut joints: Vec<usize> = feet.chain(carried).flat_map(ModelJoint::joints).copied().collect();
        joints.sort_unstable();
        joints.dedup();
        joints
    }

    fn needs_world(&self) -> bool {
        true
    }

    fn memory(&self) -> usize {
        self.legs.len() * size_of::<Foot<f32>>() / size_of::<f32>()
    }

    fn probes(&self) -> Vec<usize> {
        self.legs.iter().map(|leg| leg.foot.joint).collect()
    }

    fn widen(&self, varying: &mut Varying) {
        for leg in &self.legs {
            leg.ik.widen(varying);
            varying.insert(leg.foot.joint, Part::Rotation);
            if leg.detached.is_some() {
                varying.insert(leg.foot.joint, Part::Translation);
            }
        }
        if let Some((body, _)) = &self.body {
            varying.insert(body.joint, Part::Translation);
        }
        if let Some(conform) = &self.conform {
            varying.insert(conform.joint.joint, Part::Rotation);
        }
    }

    fn describe(&self, names: &[String]) -> String {
        let feet: Vec<_> = self.legs.iter().map(|leg| &names[leg.foot.joint]).collect();
        let body = self.body.iter().map(|(body, _)| format!(", body {:?}", names[body.joint]));
        let conform = self.conform.iter().map(|own| format!(", conform {:?}", names[own.joint.joint]));
        let flags = [(self.along_leg, ", along_leg"), (self.lock.is_some(), ", lock"), (self.base.is_some(), ", base")];
        let flags = flags.into_iter().filter(|flag| flag.0).map(|flag| flag.1.to_owned());
        [format!("{feet:?}")].into_iter().chain(body).chain(conform).chain(flags).collect()
    }

    #[inline(always)]
    fn solve<L: Lanes>(&self, pose: &mut Columns<L>, call: &mut Call<L>) {
        let (floor, left) = (self.floor(pose, call), decay(call, self.smooth));
        for leg in &self.legs {
            if let Some(own) = &leg.detached {
                leg.foot.take_over(pose, call, own);
            }
        }
        for index in 0..self.legs.len() {
            self.ask(pose, call, index, floor);
        }
        call.cast();
        for index in 0..self.legs.len() {
            self.follow(pose, call, index, floor, left);
        }
        self.carry(pose, call);
        for index in 0..self.legs.len() {
            self.plant(pose, call, index);
        }
        for leg in &self.legs {
            if let Some(own) = &leg.detached {
                own.take_over(pose, call, &leg.foot);
            }
        }
    }
}
