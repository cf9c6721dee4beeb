//! A probe holds one ray of a control, and the last answer to it, in a character's pose memory.
//!
//! The answer is kept as a plane. So one that comes a frame late still serves a foot that has moved on, and a control
//! need not know in which way the host answers.

use super::{Call, LineKind, Space};
use crate::ground::{Ground, Hit, Ray, plane_of};
use crate::kernel::Columns;
use bytemuck::{Pod, Zeroable};
use throng_simd::{Lanes, Vec3};

/// The floats of a [`Probe`].
pub(crate) const FLOATS: usize = size_of::<Probe<f32>>() / size_of::<f32>();
/// The most rays in one call of a [`Ground`].
const BLOCK: usize = 64;
/// The cosine of the steepest slope that a plane is followed along.
pub(crate) const STEEPEST: f32 = 0.1;
/// The metres by which rounding may put an answer beyond the end of its ray.
const SLACK: f32 = 1e-3;

/// In world space. Flags are 0 or 1.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
pub(crate) struct Probe<L> {
    is_waiting: L,
    origin: [L; 3],
    direction: [L; 3],
    length: L,
    is_hit: L,
    point: [L; 3],
    normal: [L; 3],
}

impl<L: Lanes> Probe<L> {
    #[inline(always)]
    pub(crate) fn among(floats: &mut [L], index: usize) -> &mut Self {
        &mut bytemuck::cast_slice_mut(floats)[index]
    }
}

impl Probe<f32> {
    pub(crate) fn ray(self, character: usize, joint: usize, probe: usize) -> Option<Ray> {
        let Self { is_waiting, origin, direction, length, .. } = self;
        let is_finite = origin.iter().chain(&direction).chain([&length]).all(|value| value.is_finite());
        let (character, joint) = (Some(character), Some(joint));
        (is_waiting != 0.0 && is_finite).then_some(Ray { origin, direction, length, character, joint, probe })
    }

    pub(crate) fn answer(&mut self, ray: &Ray, hit: Option<Hit>) {
        let plane = plane_of(ray, hit);
        (self.is_waiting, self.is_hit) = (0.0, f32::from(plane.is_some()));
        [self.point, self.normal] = plane.unwrap_or_default();
    }
}

/// A control's ray, in model space.
#[derive(Clone, Copy)]
pub(crate) struct Reach<L> {
    pub from: Vec3<L>,
    /// Of unit length.
    pub along: Vec3<L>,
    pub length: L,
}

impl<L: Lanes> Reach<L> {
    #[inline(always)]
    pub(crate) fn down(from: Vec3<L>, length: L) -> Self {
        Self { from, along: Vec3::splat([0.0, -1.0, 0.0]), length }
    }
}

/// The ground near a point, in model space.
#[derive(Clone, Copy)]
pub(crate) struct Surface<L> {
    pub point: Vec3<L>,
    pub normal: Vec3<L>,
}

impl<L: Lanes> Surface<L> {
    /// Its height straight over or under a point.
    #[inline(always)]
    pub(crate) fn height(&self, at: Vec3<L>) -> L {
        let away = at - self.point;
        self.point.y - (away.x * self.normal.x + away.z * self.normal.z) / self.normal.y.at_least(L::splat(STEEPEST))
    }
}

/// A control's probes, for a batch.
pub(crate) struct Probes<'a, L> {
    pub floats: &'a mut [L],
    /// The joint that each is for.
    pub joints: &'a [usize],
    /// The lanes that take part, and the character in each lane.
    pub lanes: &'a [usize],
    pub characters: &'a [usize],
    pub ground: Option<&'a dyn Ground>,
}

impl<L: Lanes> Call<'_, '_, L> {
    /// Gives a probe a ray of model space, in the lanes where `wanted` is 1 rather than 0.
    #[inline(always)]
    pub(crate) fn ask(&mut self, pose: &Columns<L>, world: &Space, probe: usize, ray: Reach<L>, wanted: L) {
        let Reach { from, along, length } = ray;
        if self.is_drawing() && wanted.lanes()[0] != 0.0 {
            self.draw(LineKind::Ray, from, from + along * length);
        }
        let origin = world.out_of_model::<L, true>(pose, self, from).to_array();
        let direction = world.out_of_model::<L, false>(pose, self, along).to_array();
        let probe = Probe::among(self.probes.floats, probe);
        *probe = Probe { is_waiting: wanted, origin, direction, length, is_hit: wanted * { probe.is_hit }, ..*probe };
    }

    /// Has the host's ground answer all that was asked, if there is one. Otherwise the rays wait to be listed.
    #[inline(always)]
    pub(crate) fn cast(&mut self) {
        let Probes { floats, joints, lanes, characters, ground } = &mut self.probes;
        if let Some(ground) = ground {
            cast(*ground, bytemuck::cast_slice_mut(floats), L::WIDTH, joints, lanes, characters);
        }
    }

    /// Where a probe's ray meets the plane of its last answer, and that plane.
    #[inline(always)]
    pub(crate) fn answer(&mut self, pose: &Columns<L>, world: &Space, probe: usize) -> (L::Mask, Surface<L>) {
        let Probe { origin, direction, length, is_hit, point, normal, .. } = *Probe::among(self.probes.floats, probe);
        let (point, normal, half) = (Vec3::from(point), Vec3::from(normal), length * L::splat(0.5));
        let distance = (point - origin.into()).dot(normal) / normal.dot(direction.into()).at_most(L::splat(-STEEPEST));
        let is_hit = L::select((distance - half).abs().less(half + L::splat(SLACK)), is_hit, L::splat(0.0));
        let surface = Surface { point: world.point(pose, self, point), normal: world.vector(pose, self, normal) };
        (L::splat(0.0).less(is_hit), surface)
    }
}

/// Answers probes whose floats each have `width` lanes.
#[inline(never)]
fn cast(ground: &dyn Ground, floats: &mut [f32], width: usize, joints: &[usize], lanes: &[usize], whose: &[usize]) {
    let read = |floats: &[f32], first: usize| -> Probe<f32> {
        bytemuck::cast::<[f32; FLOATS], _>(std::array::from_fn(|k| floats[first + k * width]))
    };
    let mut all = lanes.iter().flat_map(|&lane| (0..joints.len()).map(move |probe| (lane, probe)));
    let (mut rays, mut firsts) = ([Ray::new([0.0; 3], [0.0; 3], 0.0); BLOCK], [0; BLOCK]);
    loop {
        let waiting = all.by_ref().filter_map(|(lane, probe)| {
            let first = probe * FLOATS * width + lane;
            Some((read(floats, first).ray(whose[lane], joints[probe], usize::MAX)?, first))
        });
        let count = (0..BLOCK).zip(waiting).map(|(index, found)| (rays[index], firsts[index]) = found).count();
        if count == 0 {
            return;
        }
        let mut hits = [None; BLOCK];
        ground.cast(&rays[..count], &mut hits[..count]);
        for index in 0..count {
            let mut probe = read(floats, firsts[index]);
            probe.answer(&rays[index], hits[index]);
            for (k, value) in bytemuck::cast::<_, [f32; FLOATS]>(probe).into_iter().enumerate() {
                floats[firsts[index] + k * width] = value;
            }
        }
    }
}

/// Where in pose memory a probe is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ProbePlace {
    /// Its first float, and that of its control, which is 0 unless the control's last run was sound.
    pub first: usize,
    pub control: usize,
    pub joint: usize,
}
