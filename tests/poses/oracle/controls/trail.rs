//! Trails, as particles at places in the world.

use super::Run;
use super::rig::{Rig, arc};
use glam::DVec3;
use throng::model::Trail;

pub fn solve(settings: &Trail, rig: &mut Rig, run: &mut Run) {
    let (joints, to_world) = (rig.chain(&settings.start, &settings.end), rig.world.inverse());
    let animated: Vec<_> = joints.iter().map(|&joint| to_world.transform_point3(rig.place(joint))).collect();
    let space = to_world * rig.space(&settings.space.clone().or(Some("world".into())), joints[0]);
    let wind = space.transform_vector3(run.inputs.vector(&settings.wind).unwrap_or_default());
    let (particles, mut solved) = (simulate(settings, &animated, wind, run), rig.clone());

    for (rank, pair) in joints.windows(2).enumerate() {
        let length = animated[rank].distance(animated[rank + 1]);
        let offset =
            rig.world.transform_vector3(tethered(settings, particles[rank + 1] - particles[rank], length, run));
        let bone = solved.place(pair[1]) - solved.place(pair[0]);
        let [bone, wanted] = [bone, offset].map(|vector| solved.above(pair[0]).inverse().transform_vector3(vector));
        solved.turn(pair[0], arc(bone, wanted));
        rig.blend(pair[0], solved.local[pair[0]].rotation, run.weight);
        if settings.max_stretch.is_some() && bone != DVec3::ZERO {
            rig.local[pair[1]].translation *= 1.0 + (wanted.length() / bone.length() - 1.0) * run.weight;
        }
    }
}

fn tethered(settings: &Trail, offset: DVec3, length: f64, run: &Run) -> DVec3 {
    let slack = run.inputs.or(&settings.max_stretch, 0.0);
    offset.normalize_or_zero() * offset.length().clamp(length - slack, length + slack)
}

/// Where the particles are, now that the joints are `animated` at these places.
fn simulate(settings: &Trail, animated: &[DVec3], wind: DVec3, run: &mut Run) -> Vec<DVec3> {
    let (inputs, ranks, seconds) = (run.inputs, 0..animated.len(), run.dt.unwrap_or(0.0));
    let recall = |name, fresh: &[DVec3]| -> Vec<DVec3> {
        ranks.clone().map(|rank| run.memory.get(&(name, rank)).copied().unwrap_or(fresh[rank])).collect()
    };
    let (mut places, mut before) = (recall("place", animated), recall("animated", animated));
    let mut velocities = recall("velocity", &vec![DVec3::ZERO; animated.len()]);
    if run.dt == Some(0.0) {
        return places;
    }
    let travel = animated[0] - before[0];
    if travel.length() >= inputs.or(&settings.teleport, 3.0) {
        places.iter_mut().chain(&mut before).for_each(|place| *place += travel);
    }
    let steps = if seconds > 0.0 { (seconds * 240.0 - 0.01).ceil().max(1.0) } else { 0.0 };
    let (dt, gravity) = (seconds / steps, inputs.vector(&settings.gravity).unwrap_or_default());
    let (relax, damping) = (inputs.or(&settings.relax, 10.0), inputs.or(&settings.damping, 10.0));
    for step in 0..steps as u32 {
        let ([from, to], old) = ([step, step + 1].map(|step| f64::from(step) / steps), places.clone());
        places[0] = before[0].lerp(animated[0], to);
        for rank in 1..animated.len() {
            let [was, is] = [&before[..], animated].map(|all| all[rank] - all[rank - 1]);
            let velocity = match inputs.optional(&settings.stiffness) {
                Some(stiffness) => {
                    let spring = (old[rank - 1] + was.lerp(is, from) - old[rank]) * stiffness;
                    (velocities[rank] + (spring + wind * damping + gravity) * dt) / (1.0 + damping * dt)
                }
                None => ((places[rank - 1] + was.lerp(is, to) - old[rank]) * relax + wind) / (1.0 + relax * dt),
            };
            let length = was.length() + (is.length() - was.length()) * to;
            places[rank] =
                places[rank - 1] + tethered(settings, old[rank] + velocity * dt - places[rank - 1], length, run);
            velocities[rank] = (places[rank] - old[rank]) / dt;
        }
    }
    for (name, all) in [("place", &places[..]), ("animated", animated), ("velocity", &velocities)] {
        run.memory.extend(ranks.clone().map(|rank| ((name, rank), all[rank])));
    }
    places
}
