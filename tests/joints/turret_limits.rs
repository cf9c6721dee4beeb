//! A turret's limits on its roll.

use crate::*;

#[test]
fn a_turrets_roll_has_limits_that_a_sector_narrows() {
    let control = "{ type = 'turret', joint = 'arm', yaw = 'y', roll = 'r', snap = true, roll_limits = [-20, 30], \
        sectors = [{ yaw = [30, 60], roll_limits = [-5, 10] }] }";
    let mut actor = actor(&[], "y = 0.0, r = 0.0", control);
    for (yaw, asked, roll) in [(0.0, 50.0, 30.0), (0.0, -50.0, -20.0), (45.0, 50.0, 10.0), (45.0, -50.0, -5.0)] {
        assert_turned(actor.set("y", yaw).set("r", asked).step(0.1).rotation(ARM), y_turn(-yaw) * z_turn(roll));
    }
}
