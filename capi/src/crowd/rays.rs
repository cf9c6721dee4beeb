//! Answering the rays that controls send to the ground.

use super::access::{CrowdMut, Inner, ThrongCrowd, reading};
use crate::ground::{ThrongGround, ThrongHit, ThrongRay};
use crate::pointers::{array, fill, required};
use crate::status::ThrongStatus;
use std::mem::MaybeUninit;
use throng::{Hit, Ray};

/// The host's answers in Rust's form.
#[derive(Default)]
pub struct Answers {
    rays: Vec<Ray>,
    hits: Vec<Option<Hit>>,
}

/// Has a ground answer rays while characters are evaluated, so that they stand on it in the same frame. It also
/// answers those of expressions, as characters advance. With null, rays wait to be listed, as in a new crowd.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_set_ground(crowd: CrowdMut, ground: Option<&ThrongGround>) -> ThrongStatus {
    crowd.changing(|own| {
        match ground {
            Some(ground) => own.crowd.set_ground(ground.0.clone()),
            None => drop(own.crowd.take_ground()),
        }
        Ok(())
    })
}

/// Lists the rays that were left unanswered for want of a ground: the latest one of each foot and each expression.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_crowd_rays(
    crowd: Option<&ThrongCrowd>,
    rays: *mut ThrongRay,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> ThrongStatus {
    // SAFETY: the contract for arrays.
    reading(crowd, |own| unsafe { fill((rays, capacity), "rays", count, own.crowd.rays().map(Into::into)) })
}

/// Answers some of the listed rays, one hit or miss each, for the evaluations that follow.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_crowd_answer_rays(
    crowd: CrowdMut,
    rays: *const ThrongRay,
    hits: *const ThrongHit,
    count: usize,
) -> ThrongStatus {
    crowd.changing(|Inner { crowd, answers, .. }| {
        // SAFETY: the contract for arrays.
        let (rays, hits) = unsafe { (array(rays, count, "rays")?, array(hits, count, "hits")?) };
        answers.rays.clear();
        answers.rays.extend(rays.iter().copied().map(Ray::from));
        answers.hits.clear();
        answers.hits.extend(hits.iter().map(ThrongHit::read));
        Ok(crowd.answer_rays(&answers.rays, &answers.hits)?)
    })
}

/// Answers all the listed rays from a ground, on the calling thread.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_cast_rays(crowd: CrowdMut, ground: Option<&ThrongGround>) -> ThrongStatus {
    crowd.changing(|own| required(ground, "ground").map(|ground| own.crowd.cast_rays(&*ground.0)))
}
