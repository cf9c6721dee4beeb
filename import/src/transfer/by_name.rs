//! Clips from another file of the same rig.
//!
//! Tools differ in what they put above a rig and in the unit inside it: the same hips may sit 100 units above a
//! scaled, turned armature in one file and 1 m above nothing in another. The keys are converted for that, and kept.

use super::{Map, Report, TransferOptions, listed};
use crate::body::deforming;
use crate::math::{quat, rotation_of, vector};
use crate::spelling::namesakes;
use crate::tracks::{Rebase, constant};
use glam::{DAffine3, DQuat, DVec3};
use throng_core::asset::{Asset, Skeleton};
use throng_core::{MinMax, Result};

/// Joints whose scales differ by more than this factor are in different units. Less is the character's own size.
const OTHER_UNIT: f64 = 5.0;
/// The share of its length by which a bone may differ between two files of one rig.
const SAME_BONE: f64 = 0.25;

/// Adds the clips of `source`, another file of the same rig, to `target`.
///
/// Joints are matched by name, whatever its namespace, prefix, letter case and punctuation. On an error, `target` is
/// left as it was. For a rig of other proportions or bone axes, use [`retarget`](super::retarget).
pub fn transfer_clips(target: &mut Asset, source: &Asset, transfer: &TransferOptions) -> Result<Report> {
    let (from, to) = (source.skeleton(), target.skeleton());
    let map = transfer.complete(namesakes(from, to), source, target)?;
    let links = links(from, to, &map, &deforming(target));
    let (result, mut report) = transfer.apply(
        source,
        target,
        &map,
        |joint| map.contains(&Some(joint)),
        |old, clip| {
            for &Link { leader, follower, rebase, .. } in &links {
                let mut tracks =
                    old.joints.get(&leader).map(|tracks| rebase.tracks(tracks)).transpose()?.unwrap_or_default();
                // A file of one animation may leave a joint that holds still to its rest pose.
                let (held, rest) = (rebase.rotation(from.joints()[leader].rest.rotation), to.joints()[follower].rest);
                if tracks.rotation.is_none() && quat(held).normalize().angle_between(rest.to_quat()) > 1e-4 {
                    tracks.rotation = Some(constant(held)?);
                }
                if tracks != Default::default() {
                    clip.joints.insert(follower, tracks);
                }
            }
            Ok(())
        },
    )?;
    let unlike =
        Vec::from_iter(links.iter().filter(|link| link.is_unlike).map(|link| to.joints()[link.follower].name.clone()));
    if !unlike.is_empty() {
        report
            .warnings
            .push(format!("the rigs differ in the length or axes of {}; retarget if that shows", listed(&unlike)));
    }
    *target = result;
    Ok(report)
}

struct Link {
    leader: usize,
    follower: usize,
    rebase: Rebase,
    is_unlike: bool,
}

fn links(from: &Skeleton, to: &Skeleton, map: &Map, is_bone: &[bool]) -> Vec<Link> {
    let [from_rest, to_rest] = [from, to].map(Skeleton::rest_model);
    let size = |joint: DAffine3| joint.transform_vector3(DVec3::ONE).length();
    let unit = |from: DAffine3, to: DAffine3| {
        let ratio = size(from) / size(to);
        if ratio.is_normal() && !(1.0 / OTHER_UNIT..OTHER_UNIT).contains(&ratio) { ratio } else { 1.0 }
    };
    let link = |(follower, leader): (usize, &Option<usize>)| {
        let leader = (*leader)?;
        let (from_joint, to_joint) = (&from.joints()[leader], &to.joints()[follower]);
        let from_parent = from_joint.parent.map_or(DAffine3::IDENTITY, |parent| from_rest[parent]);
        let to_parent = to_joint.parent.map_or(DAffine3::IDENTITY, |parent| to_rest[parent]);
        let parent_unit = unit(from_parent, to_parent);
        // Bones of one name have the same axes in both files. Other spaces are related by their rest poses.
        let shares_parent = to_joint
            .parent
            .is_some_and(|parent| is_bone[parent] && map[parent].is_some() && map[parent] == from_joint.parent);
        let (before, origin) = if shares_parent {
            (DQuat::IDENTITY, DVec3::ZERO)
        } else {
            let origin =
                Some(to_parent.inverse().transform_point3(from_parent.translation)).filter(|it| it.is_finite());
            (rotation_of(to_parent).inverse() * rotation_of(from_parent), origin.unwrap_or_default())
        };
        let after = match is_bone[follower] {
            true => DQuat::IDENTITY,
            false => rotation_of(from_rest[leader]).inverse() * rotation_of(to_rest[follower]),
        };
        let place = DAffine3::from_scale_rotation_translation(DVec3::splat(parent_unit), before, origin);
        let rebase = Rebase { place, before, after, scale: parent_unit / unit(from_rest[leader], to_rest[follower]) };

        let (theirs, ours) =
            (vector(rebase.translation(from_joint.rest.translation)), vector(to_joint.rest.translation));
        let is_unlike =
            shares_parent && theirs.distance(ours) > SAME_BONE * ours.length().larger(theirs.length()) + 1e-4;
        Some(Link { leader, follower, rebase, is_unlike })
    };
    map.iter().enumerate().filter_map(link).collect()
}
