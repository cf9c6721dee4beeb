//! Making tracks from samples and from other tracks.

use crate::math::{floats, quat, vector, xyzw};
use glam::{DAffine3, DQuat};
use throng_core::Result;
use throng_core::asset::{Interpolation, JointTracks, Track};

/// A linear track, of one key if the values are all the same.
pub(crate) fn sampled<const N: usize>(times: &[f32], mut values: Vec<[f32; N]>) -> Result<Track<N>> {
    if values.iter().all(|value| *value == values[0]) {
        values.truncate(1);
    }
    values.shrink_to_fit();
    Track::new(Interpolation::Linear, times[..values.len()].to_vec(), values)
}

pub(crate) fn constant<const N: usize>(value: [f32; N]) -> Result<Track<N>> {
    Track::linear([(0.0, value)])
}

/// The times of each of a joint's tracks.
pub(crate) fn key_times(tracks: &JointTracks) -> impl Iterator<Item = &[f32]> {
    let JointTracks { translation, rotation, scale, .. } = tracks;
    let times =
        [translation.as_ref().map(Track::times), rotation.as_ref().map(Track::times), scale.as_ref().map(Track::times)];
    times.into_iter().flatten()
}

/// A change of the spaces that a joint's transform lies between. It is linear, so it keeps every key and tangent.
#[derive(Clone, Copy)]
pub(crate) struct Rebase {
    /// Applied to translations.
    pub place: DAffine3,
    /// Rotations become `before * rotation * after`.
    pub before: DQuat,
    pub after: DQuat,
    /// Multiplies scales.
    pub scale: f64,
}

impl Rebase {
    pub fn rotation(&self, rotation: [f32; 4]) -> [f32; 4] {
        xyzw(self.before * quat(rotation) * self.after)
    }

    pub fn translation(&self, translation: [f32; 3]) -> [f32; 3] {
        floats(self.place.transform_point3(vector(translation)))
    }

    pub fn tracks(&self, tracks: &JointTracks) -> Result<JointTracks> {
        let velocity = |tangent| floats(self.place.transform_vector3(vector(tangent)));
        let (rotation, scale) = (|value| self.rotation(value), |value| floats(vector(value) * self.scale));
        Ok(JointTracks::new(
            map(&tracks.translation, |value| self.translation(value), velocity)?,
            map(&tracks.rotation, rotation, rotation)?,
            map(&tracks.scale, scale, scale)?,
        ))
    }
}

fn map<const N: usize>(
    track: &Option<Track<N>>,
    value: impl Fn([f32; N]) -> [f32; N],
    tangent: impl Fn([f32; N]) -> [f32; N],
) -> Result<Option<Track<N>>> {
    let Some(track) = track else { return Ok(None) };
    let is_tangent = |index| track.interpolation() == Interpolation::Cubic && index % 3 != 1;
    let values =
        track.values().iter().enumerate().map(|(at, &old)| if is_tangent(at) { tangent(old) } else { value(old) });
    Track::new(track.interpolation(), track.times().to_vec(), values.collect()).map(Some)
}
