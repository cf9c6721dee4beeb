//! `ground(point, range)` in expressions.

use crate::counting::allocations_so_far;
use crate::*;

const FEELER: &str = "output = 'stand'
    parameters.v = [0.0, 0.0, 0.0]
    [expressions]
    hit = 'ground(v, 0.5).hit'
    point = 'ground(v, 0.5).point'
    normal = 'ground(v, 0.5).normal'";

/// After an advance, and no evaluation.
fn felt(actor: &mut Actor, at: [f32; 3]) -> (bool, [f32; 3], [f32; 3]) {
    actor.set("v", at).crowd.advance(DT).unwrap();
    let vector = |name| actor.crowd.get(actor.id, actor.graph.parameter(name).unwrap()).unwrap();
    (actor.crowd.get(actor.id, actor.graph.parameter("hit").unwrap()).unwrap(), vector("point"), vector("normal"))
}

#[test]
fn it_gives_the_ground_under_a_moving_point_from_the_second_advance_and_within_its_range() {
    let (mut actor, slope) = (Actor::new(&biped(), FEELER), x_turn(-20.0));
    actor.crowd.set_ground(Arc::new(tilted(slope)));
    assert_eq!(felt(&mut actor, [1.0, 0.2, 0.0]), (false, [1.0, 0.2, 0.0], [0.0, 1.0, 0.0]));
    let (hit, point, normal) = felt(&mut actor, [1.0, 0.2, 1.0]);
    assert!(hit);
    assert_at(point, [1.0, 20_f32.to_radians().tan(), 1.0]);
    assert_at(normal, slope * Vec3::Y);
    assert_eq!(felt(&mut actor, [1.0, 0.6, 0.0]), (false, [1.0, 0.6, 0.0], [0.0, 1.0, 0.0]));
    assert_eq!(actor.crowd.rays().count(), 0);
}

#[test]
fn its_uses_share_one_listed_ray_whose_answer_snapshots_and_saves_keep() {
    let [mut actor, mut restored, mut loaded] = [(); 3].map(|()| Actor::new(&biped(), FEELER));
    felt(&mut actor, [1.0, 2.0, 3.0]);
    let rays: Vec<_> = actor.crowd.rays().collect();
    let [ray] = rays[..] else { panic!("{rays:?}") };
    assert_eq!((ray.origin, ray.direction, ray.length), ([1.0, 2.5, 3.0], [0.0, -1.0, 0.0], 1.0));
    actor.crowd.answer_rays(&rays, &[Some(Hit::new(0.75, [0.0, -3.0, 0.0]))]).unwrap();
    assert!(actor.crowd.answer_rays(&[Ray::new([0.0; 3], [0.0; 3], 0.0)], &[None]).is_err());

    let mut bytes = Vec::new();
    actor.crowd.snapshot(&mut bytes);
    restored.crowd.restore(&bytes).unwrap();
    let save = actor.crowd.save_character(actor.id).unwrap();
    assert!(loaded.crowd.load_character(loaded.id, &save).unwrap().is_empty());
    for mut actor in [actor, restored, loaded] {
        assert_eq!(felt(&mut actor, [1.0, 2.0, 3.0]), (true, [1.0, 1.75, 3.0], [0.0, 1.0, 0.0]));
    }
}

#[test]
fn each_character_of_a_crowd_gets_the_answers_to_its_own_rays() {
    let mut actor = Actor::new(&biped(), &format!("{FEELER}\nfar = 'ground(v + [0, 0, 1], 9).point.y'"));
    let (at, far) = (actor.graph.parameter("v").unwrap(), actor.graph.parameter::<f32>("far").unwrap());
    let ids: Vec<_> = (0..150).map(|_| actor.crowd.spawn()).collect();
    ids.iter().for_each(|&id| actor.crowd.set(id, at, [id.index() as f32, 0.0, 0.0]).unwrap());
    let stairs = |ray: &Ray| Some(Hit::new(ray.origin[1] - ray.origin[0] / 100.0, [0.0, 1.0, 0.0]));
    actor.crowd.set_ground(Arc::new(stairs));
    actor.step(DT).step(DT);
    ids.iter().for_each(|&id| assert_near(actor.crowd.get(id, far).unwrap(), id.index() as f32 / 100.0));
}

#[test]
fn a_joint_sinks_to_the_ground_at_its_speed_as_far_as_it_may_without_allocating() {
    let text = "output = 'stand'
        [[controls]]
        type = 'joint'
        joint = 'pelvis'
        add_translation = [0, 'limit(max(ground(position + [0, 1, 0], 2).point.y + 0.2 - 1, -0.5) * (time > 0.015), 1)', 0]";
    let (mut actor, floor) = (Actor::new(&biped(), text), Arc::new(GroundPlane::level(0.0)));
    let before = allocations_so_far();
    actor.crowd.set_ground(floor);
    for _ in 0..26 {
        actor.step(0.01);
    }
    assert_eq!(allocations_so_far(), before);
    assert_near(actor.position(PELVIS).y, 0.75);
    assert_near(actor.step(1.0).position(PELVIS).y, 0.5);
}

#[test]
fn mistakes_are_named() {
    for (expression, expected) in [
        ("ground([0, 0, 0], 1)", "`ground` needs `.hit`, `.point` or `.normal` after it"),
        ("ground([0, 0, 0]).hit", "`ground` takes a point and a range"),
        ("ground(1, 1).hit", "expected a vec3, found an int"),
        ("ground([0, 0, 0], 1).nromal", "there is no member `nromal`; did you mean `normal`?"),
    ] {
        let error = refusal(&biped(), &format!("output = 'stand'\nexpressions.x = '{expression}'"));
        assert!(error.ends_with(expected), "{error}");
    }
}
