//! A target that swings: a unit mass in the world, pulled to where the target is given.
//!
//! With `e` the mass's displacement, `v` its velocity and `u` that of the given target less what carries the mass,
//! `e' = v - u` and `v' = -stiffness * e - damping * v`. Each step solves that exactly for a steady `u`, so the frame
//! rate does not matter.

use super::{keep, recall};
use crate::control::{Call, Space};
use crate::kernel::Columns;
use throng_simd::{Lanes, Vec3};

/// A target that outruns this many metres a second, by more than its distance from the joint, has been teleported.
const FASTEST: f32 = 200.0;

/// What makes an aim's target swing.
#[derive(Clone, Debug, PartialEq)]
pub struct AimSpring {
    /// Per second squared, above 0 and at most 1e6.
    pub stiffness: f32,
    /// Per second, at most 1e4.
    pub damping: f32,
    /// The share of the joint's own movement that carries the mass along.
    pub transfer: f32,
    /// The world's space.
    pub world: Space,
}

impl AimSpring {
    /// The displacement, the velocity, and the point whose velocity is `u`.
    pub(super) const MEMORY: usize = 9;

    /// Where the mass is, given the aiming `joint` and the `target`, all in model space. Its memory starts at `first`.
    #[inline(always)]
    pub(super) fn follow<L: Lanes>(
        &self,
        pose: &Columns<L>,
        call: &mut Call<L>,
        first: usize,
        joint: Vec3<L>,
        target: Vec3<L>,
    ) -> Vec3<L> {
        let (none, stiffness, damping) = (Vec3::splat([0.0; 3]), L::splat(self.stiffness), L::splat(self.damping));
        let driver = self.world.out_of_model::<L, true>(pose, call, target)
            - self.world.out_of_model::<L, true>(pose, call, joint) * L::splat(self.transfer);
        let moved = driver - recall(call, first + 6);
        let is_travel = moved.length().less((target - joint).length() + call.dt * L::splat(FASTEST));
        let dt = call.dt.at_least(L::splat(1e-6));
        let u = Vec3::select(call.is_new, none, Vec3::select(is_travel, moved, none)) * (L::splat(1.0) / dt);

        let (e, v, (a, b)) = (recall(call, first), recall(call, first + 3), self.flow(dt));
        keep(call, first + 6, driver);
        keep(call, first + 3, v + (v - u) * a - (e * stiffness + v * damping) * b);
        let displacement = keep(call, first, e + (e + u * (damping / stiffness)) * a + (v - u) * b);
        target + self.world.vector(pose, call, displacement)
    }

    /// The `a` and `b` in `exp(A dt) = (1 + a) I + b A`, where `A` is the system's matrix, whose square is
    /// `-stiffness I - damping A`. A series for a tiny step, doubled, serves light and heavy damping alike.
    #[inline(always)]
    fn flow<L: Lanes>(&self, dt: L) -> (L, L) {
        const DOUBLINGS: u32 = 16;
        let (stiffness, damping, two) = (L::splat(self.stiffness), L::splat(self.damping), L::splat(2.0));
        let step = dt * L::splat(1.0 / (1 << DOUBLINGS) as f32);
        let half_square = step * step * L::splat(0.5);
        let (mut a, mut b) = (-stiffness * half_square, step - damping * half_square);
        for _ in 0..DOUBLINGS {
            (a, b) = (a * (two + a) - stiffness * b * b, b * (two + two * a - damping * b));
            // A spring that has died out within the step would leave `b` shrinking into the denormals.
            b = L::select(b.abs().less(L::splat(1e-15)), L::splat(0.0), b);
        }
        (a, b)
    }
}
