//! `hug_ground`.

use crate::*;

fn wheel(options: &str) -> Actor {
    let asset =
        rig(&[("hull", None, [0.0, 2.0, 0.0]), ("wheel", Some(0), [3.0, -1.0, 4.0])], [Clip::new("still", 1.0)]);
    let mut actor =
        Actor::new(&asset, &format!("output = 'still'\n[[controls]]\ntype = 'hug_ground'\njoint = 'wheel'\n{options}"));
    actor.crowd.set_ground(Arc::new(GroundPlane::level(0.0)));
    actor.step(0.0);
    actor
}

#[test]
fn a_joint_sinks_at_its_speed_as_far_as_it_may_and_returns_on_a_miss() {
    let mut actor = wheel("height = 0.2\nmax_distance = 0.5\nmax_speed = 1");
    actor.steps(15, DT);
    assert_at(actor.position(1), [3.0, 0.75, 4.0]);
    actor.steps(60, DT);
    assert_near(actor.position(1).y, 0.5);
    actor.set("position", [0.0, 30.0, 0.0]).steps(15, DT);
    assert_near(actor.position(1).y, 0.75);
}

#[test]
fn a_joint_keeps_its_rest_height_over_the_ground_by_default() {
    assert_near(wheel("").set("position", [0.0, -0.3, 0.0]).step(DT).position(1).y, 1.3);
    assert_near(wheel("weight = 0.5").set("position", [0.0, 0.4, 0.0]).step(DT).position(1).y, 0.8);
}

#[test]
fn an_anchor_fixes_distances() {
    assert_at(wheel("height = 0.8\nanchor = 'hull'\nhorizontal = 10").position(1), [6.0, 0.8, 8.0]);
    assert_at(wheel("anchor = 'hull'\nvertical = 1.25").position(1), [3.0, 0.75, 4.0]);
}

#[test]
fn an_aim_turns_it_toward_its_anchor() {
    let actor = wheel("height = 0.8\n[[controls]]\ntype = 'aim'\njoint = 'wheel'\ntarget = [0, 0, 0]\nspace = 'hull'");
    assert_at(actor.model_rotation(1) * Vec3::Z, Vec3::new(-3.0, 1.2, -4.0).normalize());
}

#[test]
fn a_huge_distance_is_refused() {
    let control = "{ type = 'hug_ground', joint = 'root', anchor = 'root', horizontal = 3e38 }";
    let refused = refusal(&point([held("a", 0.0)]), &format!("output = 'a'\ncontrols = [{control}]"));
    assert!(refused.ends_with("`horizontal` must be from 0 to 1000000"), "{refused}");
}
