//! One frame of the target from one frame of the source, without regard to the ground.
//!
//! The target's rest pose is first swung, bone by bone, into the source's. From there each joint turns in body space
//! as its leader does, so neither bone axes nor a T-pose against an A-pose matter. Only the hips and root move.

use super::pairing::mapped_children;
use crate::body::Body;
use crate::body::roles::Role;
use crate::math::{floats, rotation_and_scale, rotation_of, swing, vector, xyzw};
use crate::transfer::Map;
use glam::{DAffine3, DMat3, DQuat, DVec3};
use throng_core::asset::Transform;

/// How far the ratio of hip heights may be from that of leg lengths, before the legs could no longer keep up.
const STRIDE_SLACK: f64 = 1.15;

pub struct Follower<'a> {
    pub source: Body<'a>,
    pub target: Body<'a>,
    /// For each joint of the target.
    pub links: Vec<Option<Link>>,
    /// Target lengths to one of the source's.
    pub scale: f64,
    /// The source's pelvis and the target's, when each stands straight at home.
    homes: [DVec3; 2],
}

pub struct Link {
    leader: usize,
    /// From the leader's rotation to the follower's turn from rest.
    offset: DQuat,
    /// A joint of the source that the leader points at, and the matching direction in the target at rest.
    aim: Option<(usize, DVec3)>,
    pub travels: bool,
}

/// What a joint of the target should do, in body space.
#[derive(Clone, Copy)]
pub struct Wish {
    /// From its rest.
    pub turn: DQuat,
    pub place: Option<DVec3>,
}

impl<'a> Follower<'a> {
    pub fn new(source: Body<'a>, target: Body<'a>, map: &Map) -> Self {
        let (skeleton, hips) = (target.skeleton, target.roles[&Role::Hips]);
        let children = mapped_children(skeleton, map);
        let mut links = Vec::from_iter(map.iter().map(|_| None));
        // Each joint's turn from its own rest into the source's rest pose.
        let mut matched = vec![DQuat::IDENTITY; map.len()];
        for &joint in skeleton.depth_first() {
            let inherited = skeleton.joints()[joint].parent.map_or(DQuat::IDENTITY, |parent| matched[parent]);
            matched[joint] = if joint == hips { source.attitude() * target.attitude().inverse() } else { inherited };
            let Some(leader) = map[joint] else { continue };
            let travels = joint == hips || skeleton.is_below(hips, joint);

            let child = aimed_at(&target, joint, &children[joint]).filter(|_| !travels);
            let aim = child.and_then(|child| Some((map[child]?, target.reach(joint, child))));
            let aim = aim.filter(|&(child, _)| source.skeleton.is_below(child, leader));
            let soles = source.legs.iter().zip(&target.legs).find_map(|(theirs, ours)| {
                let part = ours.joints[2..].iter().position(|&part| part == joint)?;
                Some((ours.sole_up[part], theirs.sole_up[part]))
            });
            if let Some((ours, theirs)) = soles.or(aim.map(|(child, ours)| (ours, source.reach(leader, child)))) {
                matched[joint] = swing(matched[joint] * ours, theirs) * matched[joint];
            }
            let offset = rotation_of(source.rest[leader]).inverse() * matched[joint];
            links[joint] = Some(Link { leader, offset, aim, travels });
        }
        Self { scale: scale(&source, &target, map), homes: [&source, &target].map(home), source, target, links }
    }

    /// For each joint of the target that follows one, given the source's pose.
    pub fn wishes(&self, pose: &[DAffine3]) -> Vec<Option<Wish>> {
        let (source, target) = (&self.source, &self.target);
        let wish = |joint: usize, link: &Link| {
            let leader = pose[link.leader];
            let mut turn = rotation_of(leader) * link.offset;
            // The source may bend between the two joints, or slide one of them.
            if let Some((child, ours)) = link.aim {
                turn = swing(turn * ours, pose[child].translation - leader.translation) * turn;
            }
            let rest = target.rest[joint].translation;
            let place = link.travels.then(|| {
                if joint != target.roles[&Role::Hips] {
                    return rest + (leader.translation - source.rest[link.leader].translation) * self.scale;
                }
                let pelvis = self.homes[1] + (source.pelvis(pose) - self.homes[0]) * self.scale;
                pelvis + turn * (rest - target.pelvis(&target.rest))
            });
            Wish { turn, place }
        };
        self.links.iter().enumerate().map(|(joint, link)| Some(wish(joint, link.as_ref()?))).collect()
    }

    /// The target's local transforms that grant the wishes, and its pose in body space.
    pub fn grant(&self, wishes: &[Option<Wish>]) -> (Vec<Transform>, Vec<DAffine3>) {
        let Body { skeleton, from_model, rest, .. } = &self.target;
        let (mut locals, mut pose) = (Vec::from_iter(skeleton.joints().iter().map(|joint| joint.rest)), rest.clone());
        for &joint in skeleton.depth_first() {
            let parent = skeleton.joints()[joint].parent.map_or(*from_model, |parent| pose[parent]);
            let local = &mut locals[joint];
            if let Some(Wish { turn, place }) = wishes[joint] {
                let (to_parent, unscale) = (parent.inverse(), DMat3::from_diagonal(vector(local.scale).recip()));
                let turned = to_parent.matrix3 * DMat3::from_quat(turn) * rest[joint].matrix3 * unscale;
                // Under a scale of zero there is nothing to pose.
                if turned.is_finite() {
                    local.rotation = xyzw(rotation_and_scale(turned).0);
                    local.translation =
                        place.map_or(local.translation, |place| floats(to_parent.transform_point3(place)));
                }
            }
            pose[joint] = parent * local.to_affine();
        }
        (locals, pose)
    }
}

/// The joint that a bone must point at as the source's does. The trunk and feet keep the character's own shape.
fn aimed_at(body: &Body, joint: usize, children: &[usize]) -> Option<usize> {
    let next = match body.roles.iter().find(|&(_, &other)| other == joint).map(|(&role, _)| role) {
        Some(Role::Arm(side, 2)) => Role::Finger(side, 2, 0),
        Some(Role::Arm(side, at)) => Role::Arm(side, at + 1),
        Some(Role::Leg(side, at @ 0..2)) => Role::Leg(side, at + 1),
        Some(Role::Finger(..)) | None => return children.first().copied().filter(|_| children.len() == 1),
        Some(_) => return None,
    };
    body.roles.get(&next).copied()
}

fn home(body: &Body) -> DVec3 {
    let (pelvis, count) = (body.pelvis(&body.rest), body.legs.len() as f64);
    let height = body.legs.iter().map(|leg| (leg.heights[0] + leg.length) / count).reduce(|a, b| a + b);
    pelvis.with_y(height.unwrap_or(pelvis.y))
}

/// The ratio of hip heights, held close to that of the legs. Failing both, that of all bones.
fn scale(source: &Body, target: &Body, map: &Map) -> f64 {
    let ratio =
        |ours: f64, theirs: f64| Some(ours / theirs).filter(|ratio| ratio.is_normal() && ours > 0.0 && theirs > 0.0);
    let height = |body: &Body| body.rest[body.roles[&Role::Hips]].translation.y;
    let both_stand = source.legs.iter().chain(&target.legs).all(|leg| leg.stands_at_rest);
    let hips = ratio(height(target), height(source)).filter(|_| both_stand);
    if let Some(legs) = target.leg_length().zip(source.leg_length()).and_then(|(ours, theirs)| ratio(ours, theirs)) {
        return hips.map_or(legs, |hips| hips.clamp(legs / STRIDE_SLACK, legs * STRIDE_SLACK));
    }
    let (mut ours, mut theirs) = (0.0, 0.0);
    for (joint, leader) in map.iter().enumerate().filter_map(|(joint, leader)| Some((joint, (*leader)?))) {
        ours += target.reach(target.roles[&Role::Hips], joint).length();
        theirs += source.reach(source.roles[&Role::Hips], leader).length();
    }
    hips.or(ratio(ours, theirs)).unwrap_or(1.0)
}
