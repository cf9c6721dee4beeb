//! What an aim remembers: its dead zone, fade, smoothing and spring.

use super::Run;
use super::aim::Limits;
use super::rig::{Rig, arc, capped, radians};
use glam::{DMat2, DMat3, DQuat, DVec2, DVec3};
use throng::model::{Aim, BeyondLimit};

impl Run<'_> {
    /// Changes what is kept under a key, unless no time has passed, and returns it.
    fn update(&mut self, key: (&'static str, usize), change: impl FnOnce(Option<DVec3>) -> DVec3) -> DVec3 {
        if self.dt != Some(0.0) {
            self.memory.insert(key, change(self.memory.get(&key).copied()));
        }
        self.memory[&key]
    }
}

/// The direction to aim in and how strongly. `base` takes directions to model space, in which they are kept.
pub fn follow(
    settings: &Aim,
    joint: usize,
    limits: &Limits,
    base: DMat3,
    mut direction: DVec3,
    run: &mut Run,
) -> (DVec3, f64) {
    let (inputs, dt, mut level) = (run.inputs, run.dt.unwrap_or(f64::INFINITY), 1.0);
    let recalled = |kept: DVec3| (base.inverse() * kept).normalize();
    if let Some(degrees) = inputs.optional(&settings.dead_zone) {
        let lag = |held| capped(arc(direction, recalled(held)), degrees.to_radians()) * direction;
        direction = recalled(run.update(("held", joint), |held| base * held.map_or(direction, lag)));
    }
    let mut allowed = limits.confine(direction);
    if settings.beyond_limit == BeyondLimit::Fade {
        let step =
            dt / inputs.or(&settings.limit_blend, 0.2) * if allowed.distance(direction) < 1e-4 { 1.0 } else { -1.0 };
        level =
            run.update(("level", joint), |last| DVec3::splat((last.unwrap_or_default().x + step).clamp(0.0, 1.0))).x;
    }
    if let Some(half_life) = inputs.optional(&settings.smooth) {
        let center =
            if settings.max_angle.is_some() || settings.yaw_limits.is_some() { limits.forward } else { allowed };
        let ease = |last| {
            let [from, to] = [recalled(last), allowed].map(|direction| radians(arc(center, direction)));
            DQuat::from_scaled_axis(to.lerp(from, 0.5_f64.powf(dt / half_life))) * center
        };
        allowed = recalled(run.update(("smoothed", joint), |last| base * last.map_or(allowed, ease)));
    }
    (allowed, level)
}

/// Where the mass is that a spring pulls to `target`, in model space.
pub fn sprung(settings: &Aim, joint: usize, target: DVec3, rig: &Rig, run: &mut Run) -> DVec3 {
    let Some(spring) = &settings.spring else { return target };
    let (stiffness, damping) = (run.inputs.or(&spring.stiffness, 100.0), run.inputs.or(&spring.damping, 10.0));
    let [pull, pivot] = [target, rig.place(joint)].map(|point| rig.world.inverse().transform_point3(point));
    let driver = pull - pivot * run.inputs.or(&spring.transfer, 0.0);
    let keys = ["driver", "displacement", "velocity"].map(|name| (name, joint));
    match run.dt {
        None => run.memory.extend(keys.into_iter().zip([driver, DVec3::ZERO, DVec3::ZERO])),
        Some(0.0) => {}
        Some(dt) => {
            let [last, displacement, velocity] = keys.map(|key| run.memory[&key]);
            let is_teleport = driver.distance(last) >= pull.distance(pivot) + 200.0 * dt;
            let speed = if is_teleport { DVec3::ZERO } else { (driver - last) / dt };
            // Behind a steady pull the mass settles at `lag`. Its distance from that swings freely.
            let (lag, system) =
                (-speed * damping / stiffness, DMat2::from_cols_array(&[0.0, -stiffness, 1.0, -damping]));
            let terms = (1..100).scan(DMat2::IDENTITY, |term, power| {
                Some(std::mem::replace(term, *term * system * (dt / f64::from(power))))
            });
            let flow: DMat2 = terms.sum();
            let next = |row: DVec2| (displacement - lag) * row.x + (velocity - speed) * row.y;
            run.memory.extend(keys.into_iter().zip([driver, lag + next(flow.row(0)), speed + next(flow.row(1))]));
        }
    }
    target + rig.world.transform_vector3(run.memory[&keys[1]])
}
