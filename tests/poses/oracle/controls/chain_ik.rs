//! Chain IK, with each turn worked out anew from the matrices.

use super::rig::{Rig, angle_about, arc, capped, radians};
use super::{ROUNDING, Run};
use glam::{DMat3, DQuat, DVec3};
use throng::model::ChainIk;

struct Chain<'a> {
    rig: Rig<'a>,
    links: Vec<Link>,
    end: usize,
    /// In model space.
    target: DVec3,
    step: f64,
}

#[derive(Clone, Copy)]
struct Link {
    joint: usize,
    rest: DQuat,
    limit: Option<f64>,
}

pub fn solve(settings: &ChainIk, rig: &mut Rig, run: &mut Run) {
    let (inputs, rest, mut joints) = (run.inputs, rig.rest(), rig.chain(&settings.start, &settings.end));
    let end = joints.pop().unwrap();
    let link = |(rank, &joint): (usize, &usize)| {
        let limit = inputs.each(&settings.max_angle, rank).map(f64::to_radians);
        Link { joint, rest: rest.local[joint].rotation, limit }
    };
    let target =
        rig.space(&settings.space, end).transform_point3(inputs.vector(&Some(settings.target.clone())).unwrap());
    let (links, step) =
        (joints.iter().enumerate().map(link).collect(), inputs.or(&settings.max_step, 10.0).to_radians());
    let (mut chain, mut pull) = (Chain { rig: rig.clone(), links, end, target, step }, DVec3::ZERO);
    assert_eq!(inputs.optional(&settings.tolerance), Some(0.0), "rounding decides when any other ends the search");
    for iteration in 0..settings.iterations.unwrap_or(64) {
        if let Some(dice) = &mut run.dice {
            chain.target = target + DVec3::from([(); 3].map(|()| f64::from(dice.between(-1.0, 1.0)))) * 2.0 * ROUNDING;
        }
        let upward = (0..joints.len()).rev();
        match iteration {
            9.. if settings.max_angle.is_some() => pull = chain.settle(pull),
            8.. => upward.for_each(|rank| if rank > 0 { chain.span(rank) } else { chain.point(rank) }),
            _ if settings.from_tip == Some(false) => upward.rev().for_each(|rank| chain.point(rank)),
            _ => upward.for_each(|rank| chain.point(rank)),
        }
    }
    joints.iter().for_each(|&joint| rig.blend(joint, chain.rig.local[joint].rotation, run.weight));
}

impl Chain<'_> {
    /// From a link to the start, the end and the target, in the space of its parent.
    fn seen_from(&self, Link { joint, .. }: Link) -> [DVec3; 3] {
        let (into, pivot) = (self.rig.above(joint).inverse(), self.rig.local[joint].translation);
        let points = [self.rig.place(self.links[0].joint), self.rig.place(self.end), self.target];
        points.map(|point| into.transform_point3(point) - pivot)
    }

    fn turn(&mut self, Link { joint, rest, limit }: Link, turn: DQuat) {
        let departure = capped(turn, self.step) * self.rig.local[joint].rotation * rest.inverse();
        self.rig.local[joint].rotation = capped(departure, limit.unwrap_or(f64::MAX)) * rest;
    }

    fn point(&mut self, rank: usize) {
        let [_, end, target] = self.seen_from(self.links[rank]);
        self.turn(self.links[rank], arc(end, target));
    }

    /// Bends a link by its part of what makes the end as far from the start as the target is.
    fn span(&mut self, rank: usize) {
        let [start, end, target] = self.seen_from(self.links[rank]);
        let span = start.distance(end) + (start.distance(target) - start.distance(end)) / rank as f64;
        let (a, b, hinge) = (start.length(), end.length(), start.cross(end).normalize());
        let corner = ((a * a + b * b - span * span) / (2.0 * a * b)).clamp(-1.0, 1.0).acos();
        self.turn(self.links[rank], DQuat::from_axis_angle(hinge, corner - angle_about(hinge, start, end)));
    }

    /// One step of damped least squares, in the space above the chain. Takes the last step's pull and returns its own.
    fn settle(&mut self, mut pull: DVec3) -> DVec3 {
        let jacobian = |&link: &Link| {
            let frame = self.rig.between(self.rig.parent(self.links[0].joint), self.rig.parent(link.joint)).matrix3;
            let [x, y, z] = DVec3::AXES.map(|axis| axis.cross(self.seen_from(link)[1]));
            (link, frame * DMat3::from_cols(x, y, z))
        };
        let jacobians: Vec<_> = self.links.iter().filter(|link| link.limit != Some(0.0)).map(jacobian).collect();
        let size = |matrix: DMat3| (matrix.to_cols_array().iter().map(|x| x * x).sum::<f64>() / 2.0).sqrt();
        let (levers, [_, end, target]) =
            (jacobians.iter().map(|own| size(own.1)).sum::<f64>(), self.seen_from(self.links[0]));
        let damping = DMat3::IDENTITY * levers * (0.25 * end.distance(target) + 1e-6 * levers);
        for _ in 0..2 {
            let part =
                |&(link, own): &(Link, DMat3)| own * self.mobility(link, own.transpose() * pull) * own.transpose();
            pull = (damping + jacobians.iter().map(part).sum::<DMat3>()).inverse() * (target - end);
        }
        for (link, jacobian) in jacobians {
            self.turn(link, DQuat::from_vec4((jacobian.transpose() * pull).extend(2.0)).normalize());
        }
        pull
    }

    /// What is left of each small turn of a link that is about to take this one.
    fn mobility(&self, Link { joint, rest, limit }: Link, turn: DVec3) -> DMat3 {
        let departure = radians(self.rig.local[joint].rotation * rest.inverse());
        let (outward, room) =
            (departure.normalize_or_zero(), 2.0 * ((limit.unwrap() - departure.length()) / 2.0).sin());
        let free = (room + 2.0 * (-outward.dot(turn)).max(0.0) + 1e-6) / (turn.length() + 1e-6);
        let held = outward * (1.0 - free.clamp(0.0, 1.0));
        DMat3::IDENTITY - DMat3::from_cols(outward * held.x, outward * held.y, outward * held.z)
    }
}
