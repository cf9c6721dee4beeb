//! The graph of `examples/vehicle`, and those of the manual.

#[path = "../../examples/vehicle/rig.rs"]
mod rig;

use crate::common::*;
use glam::Vec3;

#[test]
fn the_car_aims_at_its_enemy_and_clears_its_own_deck() {
    let asset = rig::vehicle().unwrap();
    let mut car = Actor::new(&asset, include_str!("../../examples/vehicle/vehicle.toml"));
    let [barrel, muzzle] = ["barrel", "muzzle"].map(|name| asset.skeleton().find_joint(name).unwrap());
    let line = |car: &Actor| (car.position(muzzle) - car.position(barrel)).normalize();
    assert_at(line(car.set("enemy", [-8.0, 7.4, 0.0]).wait(2.0)), [-0.8, 0.6, 0.0]);
    assert_at(line(car.set("enemy", [0.0, 0.0, -20.0]).wait(2.0)), x_turn(15.0) * Vec3::NEG_Z);
    assert_eq!(car.set("damage", 100.0).steps(10, 0.1), ["emitted break"]);
}

#[test]
fn the_controls_in_the_manual_compile() {
    let parameters =
        "{ nod = 0.0, enemy = 'vec3', steer = 0.0, speed = 0.0, firing = false, turn = 0.0, damage = 0.0 }";
    let controls = toml_blocks(include_str!("../../docs/joints.md")).concat();
    assert_eq!(controls.matches("[[controls]]").count(), 6);
    let text = format!("output = {{ type = 'blend', inputs = [] }}\nparameters = {parameters}\n{controls}");
    assert!(Actor::new(&rig::vehicle().unwrap(), &text).step(0.1).position(12).is_finite());
}
