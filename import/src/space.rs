//! Conversion to metres with Y up, by the unit and axis that the caller names.
//!
//! The unit goes into every translation and the turn into the root joints, so no joint gains a scale and none is added.

use crate::math::{floats, vector};
use crate::tracks::Rebase;
use crate::{Imported, Options, Up};
use glam::{DAffine3, DQuat, DVec3};
use std::f64::consts::FRAC_1_SQRT_2;
use throng_core::Result;
use throng_core::asset::{Asset, Clip, Matrix3x4, Skeleton, Skin};

pub(crate) fn convert(imported: Imported, options: &Options) -> Result<Imported> {
    let unit = options.unit.unwrap_or(1.0);
    let turn = match options.up {
        Some(Up::Z) => DQuat::from_xyzw(-FRAC_1_SQRT_2, 0.0, 0.0, FRAC_1_SQRT_2),
        Some(Up::Y) | None => DQuat::IDENTITY,
    };
    if options.file_space || (unit == 1.0 && turn == DQuat::IDENTITY) {
        return Ok(imported);
    }
    let Imported { asset: old, mut meshes, .. } = imported;
    let rebase = |joint: usize| {
        let before = if old.skeleton().joints()[joint].parent.is_none() { turn } else { DQuat::IDENTITY };
        let place = DAffine3::from_scale_rotation_translation(DVec3::splat(unit), before, DVec3::ZERO);
        Rebase { place, before, after: DQuat::IDENTITY, scale: 1.0 }
    };
    let scale_binds = |skin: &mut Skin| {
        for matrix in &mut skin.inverse_binds {
            let bind = matrix.to_affine();
            *matrix = Matrix3x4::from_affine(DAffine3 { translation: bind.translation * unit, ..bind });
        }
    };

    let mut joints = old.skeleton().joints().to_vec();
    for (index, joint) in joints.iter_mut().enumerate() {
        joint.rest.translation = rebase(index).translation(joint.rest.translation);
        joint.rest.rotation = rebase(index).rotation(joint.rest.rotation);
    }
    let mut asset = Asset::new(Skeleton::new(joints)?);
    for mut skin in old.skins().iter().cloned() {
        scale_binds(&mut skin);
        asset.add_skin(skin)?;
    }
    for curve in old.curves() {
        asset.add_curve(curve.clone())?;
    }
    for old in old.clips() {
        let mut clip = Clip::new(&old.name, old.duration);
        (clip.curves, clip.events) = (old.curves.clone(), old.events.clone());
        for (&joint, tracks) in &old.joints {
            clip.joints.insert(joint, rebase(joint).tracks(tracks)?);
        }
        asset.add_clip(clip)?;
    }
    for mesh in &mut meshes {
        scale_binds(&mut mesh.skin);
        mesh.positions.iter_mut().for_each(|position| *position = floats(vector(*position) * unit));
    }
    Ok(Imported::new(asset, meshes))
}
