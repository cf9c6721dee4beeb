//! What controls on a run of joints share: finding the run, and carrying a frame down it.

use crate::asset::Skeleton;
use crate::kernel::Columns;
use crate::{Error, Result};
use throng_simd::{Affine, Lanes, Quat, Vec3};

/// The joints from `start` down to `end`, both included.
pub(super) fn between(skeleton: &Skeleton, start: usize, end: usize) -> Result<Vec<usize>> {
    let Some(inner) = skeleton.ancestors(end).position(|above| above == start) else {
        let [start, end] = [start, end].map(|joint| &skeleton.joints()[joint].name);
        return Err(Error::invalid(format!("joint `{end}` is not below `{start}`")));
    };
    let mut joints: Vec<usize> = [end].into_iter().chain(skeleton.ancestors(end).take(inner + 1)).collect();
    joints.reverse();
    Ok(joints)
}

/// A joint's matrix in its parent's space, were it turned and placed so.
#[inline(always)]
pub(super) fn local<L: Lanes>(pose: &Columns<L>, joint: usize, rotation: Quat<L>, at: Vec3<L>) -> Affine<L> {
    let rigid = Affine::rigid(rotation, at);
    if let Some(scale) = pose.scale(joint) { rigid.scaled(scale) } else { rigid }
}

/// Where a frame's origin is.
#[inline(always)]
pub(super) fn origin<L: Lanes>(frame: Affine<L>) -> Vec3<L> {
    let all = frame.to_array();
    Vec3::new(all[3], all[7], all[11])
}

#[inline(always)]
fn rows<L: Lanes>(frame: Affine<L>) -> [Vec3<L>; 3] {
    let [a, b, c, _, d, e, f, _, g, h, i, _] = frame.to_array();
    [Vec3::new(a, b, c), Vec3::new(d, e, f), Vec3::new(g, h, i)]
}

/// Takes a vector out of a frame.
#[inline(always)]
pub(super) fn out_of<L: Lanes>(frame: Affine<L>, vector: Vec3<L>) -> Vec3<L> {
    let [x, y, z] = rows(frame);
    Vec3::new(x.dot(vector), y.dot(vector), z.dot(vector))
}

/// Takes a vector into a frame, or gives `fallback` where zero scale has flattened that.
#[inline(always)]
pub(super) fn into<L: Lanes>(frame: Affine<L>, vector: Vec3<L>, fallback: Vec3<L>) -> Vec3<L> {
    let [x, y, z] = rows(frame);
    let volume = x.dot(y.cross(z));
    let solved = (y.cross(z) * vector.x + z.cross(x) * vector.y + x.cross(y) * vector.z) * (L::splat(1.0) / volume);
    Vec3::select(L::splat(1e-24).less(volume.abs()), solved, fallback)
}
