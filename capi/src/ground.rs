//! Rays, and the grounds that answer them.

use crate::asset::{THRONG_NO_JOINT, joint_number};
use crate::pointers::{array, array_mut, create, required};
use crate::status::{Failure, ThrongStatus, guard};
use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::sync::Arc;
use throng::{Ground, GroundPlane, HeightField, Hit, Ray};

/// The most rays that are converted at once, on the stack.
const BLOCK: usize = 64;

/// What characters stand on. It never changes, and crowds can share it.
pub struct ThrongGround(pub(crate) Arc<dyn Ground>);

/// A question for the ground, in world space.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct ThrongRay {
    pub origin: [f32; 3],
    /// Of unit length.
    pub direction: [f32; 3],
    /// Metres.
    pub length: f32,
    /// The `index` of the character that asks, whose own body it should not hit.
    pub character: u32,
    /// The index of the joint that it is for, or THRONG_NO_JOINT if an expression asks.
    pub joint: i32,
    /// What waits for the answer. Hand it back as it is.
    pub probe: u32,
}

/// The answer to a ray. One that is off the ray, is not finite or has no normal counts as a miss.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct ThrongHit {
    /// False for a miss.
    pub is_hit: bool,
    /// Metres from the ray's origin.
    pub distance: f32,
    /// In world space. It may have any length, and face either way.
    pub normal: [f32; 3],
}

/// Answers a block of up to 64 rays. The hits start as misses. Several threads may call it at once.
pub type ThrongCast =
    Option<unsafe extern "C" fn(context: *mut c_void, rays: *const ThrongRay, hits: *mut ThrongHit, count: usize)>;

impl From<Ray> for ThrongRay {
    fn from(ray: Ray) -> Self {
        let Ray { origin, direction, length, character, joint, probe, .. } = ray;
        let character = character.map_or(u32::MAX, |index| index as u32);
        Self { origin, direction, length, character, joint: joint_number(joint), probe: probe as u32 }
    }
}

impl From<ThrongRay> for Ray {
    fn from(ray: ThrongRay) -> Self {
        let ThrongRay { origin, direction, length, character, joint, probe } = ray;
        let mut ray = Self::new(origin, direction, length);
        ray.character = Some(character as usize);
        ray.joint = (joint != THRONG_NO_JOINT).then_some(joint as usize);
        ray.probe = probe as usize;
        ray
    }
}

impl ThrongHit {
    /// The other fields of a miss need not have been written, so they are not even copied.
    pub fn read(&self) -> Option<Hit> {
        if self.is_hit { Some(Hit::new(self.distance, self.normal)) } else { None }
    }
}

struct HostGround {
    cast: unsafe extern "C" fn(*mut c_void, *const ThrongRay, *mut ThrongHit, usize),
    context: *mut c_void,
}

// SAFETY: the host is told that any threads may call it, at once.
unsafe impl Send for HostGround {}
// SAFETY: as above.
unsafe impl Sync for HostGround {}

impl Ground for HostGround {
    fn cast(&self, rays: &[Ray], hits: &mut [Option<Hit>]) {
        for (rays, hits) in rays.chunks(BLOCK).zip(hits.chunks_mut(BLOCK)) {
            let (mut asked, mut answers) = ([ThrongRay::default(); BLOCK], [ThrongHit::default(); BLOCK]);
            asked.iter_mut().zip(rays).for_each(|(asked, &ray)| *asked = ray.into());
            // SAFETY: both arrays have room for the count, and the host keeps its context alive.
            unsafe { (self.cast)(self.context, asked.as_ptr(), answers.as_mut_ptr(), rays.len()) };
            hits.iter_mut().zip(&answers).for_each(|(hit, answer)| *hit = answer.read());
        }
    }
}

/// Makes a ground of your own ray casts. `context` must last until the ground is destroyed and no crowd has it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_ground_create(
    cast: ThrongCast,
    context: *mut c_void,
    ground: Option<&mut MaybeUninit<Option<Box<ThrongGround>>>>,
) -> ThrongStatus {
    create(ground, "ground", || Ok(ThrongGround(Arc::new(HostGround { cast: required(cast, "cast")?, context }))))
}

/// Makes a floor without edges, from three floats each for a point on it and its upward side.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_ground_create_plane(
    point: *const f32,
    normal: *const f32,
    ground: Option<&mut MaybeUninit<Option<Box<ThrongGround>>>>,
) -> ThrongStatus {
    create(ground, "ground", || {
        // SAFETY: each has three floats.
        let (point, normal): ([f32; 3], [f32; 3]) =
            unsafe { (array(point.cast(), 1, "point")?[0], array(normal.cast(), 1, "normal")?[0]) };
        Ok(ThrongGround(Arc::new(GroundPlane { point, normal }.checked()?)))
    })
}

/// Makes terrain with bilinear cells. `heights` go row by row from the corner at `x` and `z`. A row has `columns` of
/// them along X, and they are `spacing` metres apart both ways. Rays miss beyond its edges, and from below.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_ground_create_height_field(
    x: f32,
    z: f32,
    spacing: f32,
    columns: usize,
    heights: *const f32,
    count: usize,
    ground: Option<&mut MaybeUninit<Option<Box<ThrongGround>>>>,
) -> ThrongStatus {
    create(ground, "ground", || {
        // SAFETY: the contract for arrays.
        let heights = unsafe { array(heights, count, "heights") }?.to_vec();
        Ok(ThrongGround(Arc::new(HeightField::new([x, z], spacing, columns, heights)?)))
    })
}

/// Destroys a ground. Crowds that have it keep it alive.
#[unsafe(no_mangle)]
pub extern "C" fn throng_ground_destroy(ground: Option<Box<ThrongGround>>) {
    drop(ground);
}

/// Answers rays of your own, as for placing an actor on terrain. There is a hit or a miss for each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_ground_cast(
    ground: Option<&ThrongGround>,
    rays: *const ThrongRay,
    hits: *mut ThrongHit,
    count: usize,
) -> ThrongStatus {
    guard(|| {
        let ground = &required(ground, "ground")?.0;
        // SAFETY: the contract for arrays.
        let (rays, hits) =
            unsafe { (array(rays, count, "rays")?, array_mut(hits.cast::<MaybeUninit<ThrongHit>>(), count, "hits")?) };
        let is_finite =
            |ray: &ThrongRay| ray.origin.iter().chain(&ray.direction).chain([&ray.length]).all(|x| x.is_finite());
        if let Some(index) = rays.iter().position(|ray| !is_finite(ray)) {
            return Err(Failure::argument(format!("ray {index} is not finite")));
        }
        for (&ray, hit) in rays.iter().zip(hits) {
            let mut answer = [None];
            ground.cast(&[ray.into()], &mut answer);
            let met = |Hit { distance, normal, .. }| ThrongHit { is_hit: true, distance, normal };
            hit.write(answer[0].map(met).unwrap_or_default());
        }
        Ok(())
    })
}
