//! Which joint follows which: by role, then by name, then as the caller says.

use crate::body::roles::{self, Role, Roles};
use crate::spelling::namesakes;
use crate::transfer::{Map, TransferOptions};
use throng_core::Result;
use throng_core::asset::{Asset, Skeleton};

pub struct Pairing {
    pub map: Map,
    /// Both hold the same roles, on joints that are paired. A pair has a role if either of its joints had.
    pub source_roles: Roles,
    pub target_roles: Roles,
}

impl Pairing {
    pub fn new(source: &Asset, target: &Asset, transfer: &TransferOptions) -> Result<Self> {
        let (from, to, skeleton) = (roles::find(source), roles::find(target), target.skeleton());
        let mut map = vec![None; skeleton.joints().len()];
        for (leader, follower) in by_role(&from, &to) {
            map[follower] = Some(leader);
        }
        let hips = to.get(&Role::Hips).filter(|_| from.contains_key(&Role::Hips));
        for (follower, leader) in namesakes(source.skeleton(), skeleton).into_iter().enumerate() {
            // Above the hips, a name such as `Armature` says nothing about a joint's job.
            let is_in_body = hips.is_none_or(|hips| skeleton.is_below(follower, *hips));
            if map[follower].is_none() && is_in_body && !map.contains(&leader) {
                map[follower] = leader;
            }
        }
        let map = transfer.complete(map, source, target)?;

        let follower_of = |leader: usize| map.iter().position(|&other| other == Some(leader));
        let mut target_roles: Roles =
            from.iter().filter_map(|(&role, &joint)| Some((role, follower_of(joint)?))).collect();
        target_roles.extend(to.iter().filter(|&(_, &joint)| map[joint].is_some()));
        for (side, name) in transfer.feet.iter().flatten().enumerate() {
            let foot = skeleton.find_joint(name).map_err(|error| error.within("in the target"))?;
            roles::set_leg(&mut target_roles, side, skeleton, foot, |&joint| map[joint].is_some());
        }
        target_roles.entry(Role::Hips).or_insert_with(|| first_fork(skeleton, &map));
        let source_roles = target_roles.iter().filter_map(|(&role, &joint)| Some((role, map[joint]?))).collect();
        Ok(Self { map, source_roles, target_roles })
    }
}

fn by_role(from: &Roles, to: &Roles) -> Vec<(usize, usize)> {
    let mut pairs = Vec::new();
    for (&role, &leader) in from {
        let counts = match role {
            Role::Spine(_) | Role::Neck(_) => false,
            // A lone joint, as in optical motion capture, stands for the whole hand and would bend just one finger.
            Role::Finger(side, finger, _) => {
                [from, to].iter().all(|roles| roles.contains_key(&Role::Finger(side, finger, 1)))
            }
            _ => true,
        };
        pairs.extend(to.get(&role).filter(|_| counts).map(|&follower| (leader, follower)));
    }
    // Chains of different lengths are paired by how far along a joint is. A spine must end as the source's does, since
    // it carries the arms, while a neck bends from its base.
    for role in [Role::Spine, Role::Neck] {
        let [from, to] = [from, to].map(|roles| Vec::from_iter((0..).map_while(|at| roles.get(&role(at)).copied())));
        let shorter = from.len().min(to.len());
        let first = |chain: &[usize], part: usize| chain[part * chain.len() / shorter];
        let last = |chain: &[usize], part: usize| chain[(part + 1) * chain.len() / shorter - 1];
        let follower = |part| if role(0) == Role::Neck(0) { first(&to, part) } else { last(&to, part) };
        pairs.extend((0..shorter).map(|part| (last(&from, part), follower(part))));
    }
    pairs
}

/// For each joint, the mapped joints below it that have none in between.
pub fn mapped_children(skeleton: &Skeleton, map: &Map) -> Vec<Vec<usize>> {
    let mut children = vec![Vec::new(); map.len()];
    for joint in (0..map.len()).filter(|&joint| map[joint].is_some()) {
        if let Some(parent) = skeleton.ancestors(joint).find(|&ancestor| map[ancestor].is_some()) {
            children[parent].push(joint);
        }
    }
    children
}

/// What stands in for the hips of a creature: where the mapped joints first branch, or else the first of them.
fn first_fork(skeleton: &Skeleton, map: &Map) -> usize {
    let children = mapped_children(skeleton, map);
    let mut mapped = skeleton.depth_first().iter().copied().filter(|&joint| map[joint].is_some());
    mapped.clone().find(|&joint| children[joint].len() > 1).or(mapped.next()).unwrap_or_default()
}
