//! The two ways in which a host answers rays.

use crate::counting::allocations_so_far;
use crate::*;
use std::sync::Mutex;

#[derive(Default)]
struct Recorder(Mutex<Vec<Vec<Ray>>>);

impl Ground for Recorder {
    fn cast(&self, rays: &[Ray], _: &mut [Option<Hit>]) {
        self.0.lock().unwrap().push(rays.to_vec());
    }
}

fn listing() -> Actor {
    Actor::new(&biped(), &text("stand", "smooth = 0"))
}

#[test]
fn a_ground_gets_a_batch_of_rays_at_once_in_world_space_each_with_its_owner() {
    let (mut actor, recorder) = (listing(), Arc::new(Recorder::default()));
    let others = [(); 2].map(|()| actor.crowd.spawn());
    actor.set("position", [10.0, 20.0, 30.0]).set("rotation", y_turn(90.0).to_array());
    actor.crowd.set_ground(recorder.clone());
    actor.crowd.advance(DT).unwrap();
    actor.crowd.evaluate(&[others[1], actor.id]).unwrap();
    let blocks = recorder.0.lock().unwrap();
    let [block] = &blocks[..] else { panic!("{blocks:?}") };
    let owners: Vec<_> = block.iter().map(|ray| (ray.character.unwrap(), ray.joint.unwrap())).collect();
    assert_eq!(owners, [(2, LEFT), (2, RIGHT), (0, LEFT), (0, RIGHT)]);
    assert_at(block[2].origin, [10.0, 21.0, 29.9]);
    assert_at(block[2].direction, -Vec3::Y);
    assert_eq!(actor.crowd.rays().count(), 0);
}

#[test]
fn a_listed_answer_serves_the_next_frame_as_a_plane() {
    let mut actor = listing();
    assert_near(actor.step(DT).position(LEFT).y, 0.1);
    let (rays, mut hits): (Vec<_>, _) = (actor.crowd.rays().collect(), [None; 2]);
    tilted(x_turn(-20.0)).cast(&rays, &mut hits);
    actor.crowd.answer_rays(&rays, &hits).unwrap();
    assert_eq!(actor.crowd.rays().count(), 0);
    actor.set("position", [0.0, 0.0, 0.5]).step(DT);
    let expected = x_turn(-20.0) * Vec3::new(0.1, 0.1, 0.0) + Vec3::Y * 0.5 * 20_f32.to_radians().tan();
    assert_at(actor.position(LEFT), expected);
    assert_eq!(actor.crowd.rays().count(), 2);
    // The old plane is beyond the new ray.
    assert_near(actor.set("position", [0.0, 9.0, 0.0]).step(DT).position(LEFT).y, 0.1);
}

#[test]
fn a_borrowed_ground_answers_every_living_character_once() {
    let (mut actor, recorder) = (
        Actor::new(&biped(), &text("stand", &format!("legs = [{}]", "{ end = 'left' },".repeat(7)))),
        Recorder::default(),
    );
    let others = [(); 30].map(|()| actor.crowd.spawn());
    actor.step(DT).crowd.despawn(others[3]).unwrap();
    let listed: Vec<_> = actor.crowd.rays().collect();
    actor.crowd.cast_rays(&recorder);
    assert_eq!((listed.len(), recorder.0.lock().unwrap().concat()), (210, listed));

    let recorder = Arc::new(Recorder::default());
    actor.crowd.set_ground(recorder.clone());
    actor.step(DT);
    assert_eq!(recorder.0.lock().unwrap().concat().len(), 210);
}

#[test]
fn bad_answers_are_misses_and_a_normal_may_face_either_way() {
    let height = |distance, normal| {
        standing("stand", "", move |_: &Ray| Some(Hit::new(distance, normal))).step(DT).position(LEFT).y
    };
    for distance in [f32::NAN, f32::INFINITY, -0.1, 50.0] {
        assert_near(height(distance, [0.0, 1.0, 0.0]), 0.1);
    }
    for normal in [[0.0; 3], [f32::NAN; 3], [0.0, f32::INFINITY, 0.0], [0.0, 1e-30, 0.0]] {
        assert_near(height(0.8, normal), 0.1);
    }
    assert_near(height(0.8, [0.0, -7.0, 0.0]), 0.3);
    assert!(height(0.8, [1.0, 0.0, 0.0]).is_finite());
}

#[test]
fn answers_that_do_not_fit_are_refused() {
    let (crowd, own) = (&mut listing().crowd, Ray::new([0.0; 3], [0.0, -1.0, 0.0], 1.0));
    assert_eq!(crowd.answer_rays(&[own], &[]).unwrap_err().to_string(), "there are 1 rays, but 0 answers");
    assert_eq!(
        crowd.answer_rays(&[own], &[None]).unwrap_err().to_string(),
        "ray 0: it is not one that this crowd listed"
    );
}

#[test]
fn a_snapshot_keeps_answers_and_a_reload_keeps_the_ground() {
    let (mut actor, mut copy, mut bytes) = (listing(), listing(), Vec::new());
    actor.step(DT).crowd.cast_rays(&GroundPlane::level(0.2));
    actor.crowd.snapshot(&mut bytes);
    copy.crowd.restore(&bytes).unwrap();
    assert_near(copy.step(DT).position(LEFT).y, 0.3);

    actor.crowd.set_ground(Arc::new(GroundPlane::level(0.1)));
    actor.crowd.reload(&copy.graph).unwrap();
    assert_near(actor.step(DT).position(LEFT).y, 0.2);
}

#[test]
fn neither_way_allocates() {
    let mut actor = Actor::new(&biped(), &text("stand", "body = {}\nlock = {}"));
    let (floor, mut rays) = (Arc::new(GroundPlane::level(0.1)), Vec::with_capacity(2));
    let before = allocations_so_far();
    assert!(before > 0);
    rays.extend(actor.step(DT).crowd.rays());
    actor.crowd.answer_rays(&rays, &[None; 2]).unwrap();
    actor.step(DT).crowd.cast_rays(&*floor);
    actor.crowd.set_ground(floor);
    actor.step(DT);
    assert_eq!(allocations_so_far(), before);
}
