//! Clips from a skeleton with other names, proportions, bone axes and rest pose.
//!
//! `pairing` decides which joint follows which, `follow` poses the target, and `plant` corrects the feet.

mod follow;
mod pairing;
mod plant;

use super::{Report, TransferOptions};
use crate::body::{Body, Timeline};
use crate::tracks::sampled;
use follow::Follower;
use pairing::Pairing;
use plant::Planting;
use throng_core::Result;
use throng_core::asset::{Asset, Clip};

/// Adds the clips of `source` to `target`, fitted to its body.
///
/// Limbs point as the source's do and keep their own lengths. The hips and root travel in proportion to the legs.
/// Humanoids in the usual naming conventions need no joint map. On an error, `target` is left as it was.
pub fn retarget(target: &mut Asset, source: &Asset, transfer: &TransferOptions) -> Result<Report> {
    let Pairing { map, source_roles, target_roles } = Pairing::new(source, target, transfer)?;
    let chosen = transfer.choose(source, target, &mut Vec::new())?;
    // Both rigs are posed whole in each frame, but a joint that follows none is cheap and keeps no keys.
    let posed = source.skeleton().joints().len() + target.skeleton().joints().len();
    Timeline::check_cost(chosen.iter().map(|&(clip, _)| clip), map.iter().flatten().count() + posed.div_ceil(8))?;
    let rest_clip = source.clips().first().filter(|_| transfer.rest_in_first_frame).map(|clip| &**clip);
    let (mut theirs, mut ours) = (Body::new(source, source_roles, rest_clip), Body::new(target, target_roles, None));
    // A leg counts only if it is sound in both.
    let thighs = Vec::from_iter(theirs.legs.iter().map(|leg| Some(leg.joints[0])));
    ours.legs.retain(|leg| thighs.contains(&map[leg.joints[0]]));
    theirs.legs.retain(|their| ours.legs.iter().any(|leg| map[leg.joints[0]] == Some(their.joints[0])));
    let follower = Follower::new(theirs, ours, &map);

    let has_legs = !follower.target.legs.is_empty() && follower.source.legs.len() == follower.target.legs.len();
    let plant_feet = transfer.plant_feet && has_legs;
    // A joint above a leader is heeded too, since leaders are followed in body space.
    let mut heeded = vec![false; source.skeleton().joints().len()];
    for &leader in map.iter().flatten() {
        source.skeleton().ancestors(leader).chain([leader]).for_each(|joint| heeded[joint] = true);
    }
    let (result, mut report) = transfer.apply(
        source,
        target,
        &map,
        |joint| heeded[joint],
        |old, clip| record(&follower, old, plant_feet, clip),
    )?;
    if transfer.plant_feet && !has_legs {
        report
            .warnings
            .push("no legs were recognised, so feet may slide; name the `feet` or pair the legs' joints".into());
    }
    if follower.source.lying_along().is_some() != follower.target.lying_along().is_some() {
        report.warnings.push("only one of the rigs rests upright; if a file has Z up, say so with `up`".into());
    }
    *target = result;
    Ok(report)
}

fn record(follower: &Follower, old: &Clip, plant_feet: bool, clip: &mut Clip) -> Result<()> {
    let linked = follower.links.iter().enumerate().filter_map(|(joint, link)| Some((joint, link.as_ref()?.travels)));
    let mut keys = Vec::from_iter(linked.map(|(joint, travels)| (joint, Vec::new(), travels.then(Vec::new))));
    let timeline = Timeline::new(old);
    let planting = plant_feet.then(|| Planting::new(follower, old, &timeline));
    for (frame, time) in timeline.times().enumerate() {
        let led = follower.source.pose(old, time);
        let wishes = planting.as_ref().map_or_else(|| follower.wishes(&led), |it| it.wishes(follower, frame, &led));
        let (locals, _) = follower.grant(&wishes);
        for (joint, rotations, translations) in &mut keys {
            rotations.push(locals[*joint].rotation);
            translations.iter_mut().for_each(|translations| translations.push(locals[*joint].translation));
        }
    }
    let times = Vec::from_iter(timeline.times().map(|time| time as f32));
    for (joint, rotations, translations) in keys {
        let tracks = clip.joint_mut(joint);
        tracks.rotation = Some(sampled(&times, rotations)?);
        tracks.translation = translations.map(|translations| sampled(&times, translations)).transpose()?;
    }
    Ok(())
}
