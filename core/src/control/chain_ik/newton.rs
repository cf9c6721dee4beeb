//! Steps of damped least squares, in which all joints of a chain turn at once.
//!
//! A pull on the end turns each joint by its torque. The pull is chosen so that those turns, to first order, take the
//! end to the target. A joint that is being pressed against its limit gives way only along it. That sets in gradually,
//! so that the pose follows the target without jumps.

use super::{ChainIk, Link};
use crate::kernel::Columns;
use throng_simd::{Lanes, Quat, Vec3};

/// Damping, per metre that is left and metre of lever. With much less, a chain zigzags toward what it cannot reach.
const DAMPING: f32 = 0.25;
/// Which limits hold depends on the pull, and the pull on them, so it is worked out this often.
const PASSES: usize = 2;

/// Turns the chain in the lanes that `go_on`. Takes the last step's `pull`, or zero, and returns its own.
///
/// All vectors are in the space of the start's parent.
#[inline(always)]
pub(super) fn step<L: Lanes>(
    chain: &ChainIk,
    pose: &mut Columns<L>,
    mut tip: Vec3<L>,
    target: Vec3<L>,
    mut pull: Vec3<L>,
    go_on: L::Mask,
) -> Vec3<L> {
    for _ in 0..PASSES {
        pull = balance(chain, pose, tip, target - tip, pull);
    }
    let mut force = pull;
    for link in &chain.links {
        let lever = tip - pose.translation(link.joint);
        let turn = Quat::from_parts(lever.cross(force), L::splat(2.0)).normalize_or(Quat::identity());
        (tip, force) = (pose.vector_from_parent(link.joint, lever), force_from_parent(pose, link, force));
        chain.turn(pose, link, turn, go_on);
    }
    pull
}

/// The pull that moves the `tip` by `gap`, with the limits holding that `pull` presses against.
#[inline(always)]
fn balance<L: Lanes>(chain: &ChainIk, pose: &Columns<L>, mut tip: Vec3<L>, gap: Vec3<L>, pull: Vec3<L>) -> Vec3<L> {
    let (zero, none) = (L::splat(0.0), Vec3::splat([0.0; 3]));
    let units = [Vec3::splat([1.0, 0.0, 0.0]), Vec3::splat([0.0, 1.0, 0.0]), Vec3::splat([0.0, 0.0, 1.0])];
    // How the tip moves for a unit of pull along each axis.
    let (mut moves, mut forces, mut levers) = ([none; 3], units, zero);
    for link in &chain.links {
        let lever = tip - pose.translation(link.joint);
        let torques = [lever.cross(forces[0]), lever.cross(forces[1]), lever.cross(forces[2])];
        tip = pose.vector_from_parent(link.joint, lever);
        for force in &mut forces {
            *force = force_from_parent(pose, link, *force);
        }
        if matches!(link.limit, Some((0.0, _))) {
            continue;
        }
        let [x, y, z] = torques;
        levers = levers + ((x.dot(x) + y.dot(y) + z.dot(z)) * L::splat(0.5)).sqrt();
        let (outward, held) = restraint(pose, link, x * pull.x + y * pull.y + z * pull.z);
        for axis in 0..3 {
            let turn = torques[axis] - outward * (outward.dot(torques[axis]) * held);
            moves[axis] = moves[axis] + Vec3::new(x.dot(turn), y.dot(turn), z.dot(turn));
        }
    }
    // The second term keeps the equations solvable in f32 for a straight chain, and the scale keeps them in range.
    let damping = levers * (gap.length() * L::splat(DAMPING) + levers * L::splat(1e-6));
    let scale = L::splat(1.0) / (damping + levers * levers);
    for axis in 0..3 {
        moves[axis] = (moves[axis] + units[axis] * damping) * scale;
    }
    let [x, y, z] = moves;
    (y.cross(z) * gap.x + z.cross(x) * gap.y + x.cross(y) * gap.z) * (scale / x.dot(y.cross(z)))
}

/// The axis about which a joint turns further from rest, and the share of `turn` about it that its limit holds back.
#[inline(always)]
fn restraint<L: Lanes>(pose: &Columns<L>, link: &Link, turn: Vec3<L>) -> (Vec3<L>, L) {
    let (zero, one, two, none) = (L::splat(0.0), L::splat(1.0), L::splat(2.0), Vec3::splat([0.0; 3]));
    let Some((sin, cos)) = link.limit else { return (none, zero) };
    let departure = pose.rotation(link.joint) * Quat::splat(link.rest).conjugate();
    let outward = departure.vector().normalize_or(none) * one.flip_by(departure.w);
    // Radians, near enough. Rounding can leave a joint just past its limit.
    let room = (L::splat(sin) * departure.w.abs() - L::splat(cos) * departure.vector().length()) * two;
    let (inward, tiny) = ((-outward.dot(turn)).at_least(zero), L::splat(1e-6));
    let free = (room.at_least(zero) + inward * two + tiny) / (turn.length() + tiny);
    (outward, one - free.at_most(one).at_least(zero))
}

/// Takes a force into a joint's space. It grows with the scale there, as lengths shrink.
#[inline(always)]
fn force_from_parent<L: Lanes>(pose: &Columns<L>, link: &Link, force: Vec3<L>) -> Vec3<L> {
    pose.scaled(link.joint, pose.rotation(link.joint).conjugate().rotate(force))
}
