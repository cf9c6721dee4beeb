//! Variations of the workloads' rig.

use throng::Result;
use throng::asset::{Asset, Clip, Skeleton, Track};

/// The rig with a chest that swells unevenly in every clip, which takes the hierarchy of matrices.
pub fn with_moving_scale(asset: &Asset) -> Result<Asset> {
    let (chest, mut changed) = (asset.skeleton().find_joint("DEF-spine.003")?, asset.clone());
    for (index, clip) in asset.clips().iter().enumerate() {
        let mut clip = Clip::clone(clip);
        let keys = [(0.0, [1.0; 3]), (clip.duration, [1.1, 1.0, 1.2])];
        clip.joint_mut(chest).scale = Some(Track::linear(keys)?);
        changed.replace_clip(index, clip)?;
    }
    Ok(changed)
}

/// The rig with every length multiplied by `factor`, and clips of its own to match.
pub fn resized(asset: &Asset, factor: f32) -> Result<Asset> {
    let stretch = |translation: [f32; 3]| translation.map(|metres| metres * factor);
    let mut joints = asset.skeleton().joints().to_vec();
    joints.iter_mut().for_each(|joint| joint.rest.translation = stretch(joint.rest.translation));
    let mut resized = Asset::new(Skeleton::new(joints)?);
    for mut skin in asset.skins().iter().cloned() {
        let rows = skin.inverse_binds.iter_mut().flat_map(|matrix| matrix.0.chunks_mut(4));
        rows.for_each(|row| row[3] *= factor);
        resized.add_skin(skin)?;
    }
    for clip in asset.clips() {
        let mut clip = Clip::clone(clip);
        for track in clip.joints.values_mut().filter_map(|tracks| tracks.translation.as_mut()) {
            let values = track.values().iter().copied().map(stretch).collect();
            *track = Track::new(track.interpolation(), track.times().to_vec(), values)?;
        }
        resized.add_clip(clip)?;
    }
    Ok(resized)
}
