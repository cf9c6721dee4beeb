//! Where a crowd's ground is, as one character sees it.

use glam::{Quat, Vec3};
use throng::{CharacterId, Crowd, GroundPlane, Ray};

/// How many metres above and below a character the ground is looked for.
const REACH: f32 = 100.0;

/// The plane of the ground at a character's place, in its model's space.
pub fn ground_under(crowd: &mut Crowd, id: CharacterId) -> Option<GroundPlane> {
    let (ground, graph) = (crowd.take_ground()?, crowd.graph().clone());
    crowd.set_ground(ground.clone());
    let position = graph.parameter("position").and_then(|own| crowd.get(id, own)).map_or(Vec3::ZERO, Vec3::from_array);
    let rotation =
        graph.parameter("rotation").and_then(|own| crowd.get(id, own)).map_or(Quat::IDENTITY, Quat::from_array);

    let (above, mut hits) = (position + Vec3::Y * REACH, [None]);
    ground.cast(&[Ray::new(above.to_array(), [0.0, -1.0, 0.0], 2.0 * REACH)], &mut hits);
    let (hit, offset) = (hits[0]?, graph.model_offset());
    let origin = position + rotation * Vec3::from(offset.translation);
    let to_model = (rotation * Quat::from_array(offset.rotation)).inverse();
    let point = to_model * (above - Vec3::Y * hit.distance - origin);
    Some(GroundPlane { point: point.to_array(), normal: (to_model * Vec3::from(hit.normal)).to_array() })
}
