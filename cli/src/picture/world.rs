//! What is in the world, as one character's model sees it.

use glam::{Affine3A, Quat, Vec3};
use throng::{CharacterId, Crowd, GroundPlane, Ray, Result};

/// How many metres above and below a character the ground is looked for.
const REACH: f32 = 100.0;

/// Where a character's model is. A graph that does not know the world leaves the actor at its origin.
fn placement(crowd: &Crowd, id: CharacterId) -> Affine3A {
    let (graph, offset) = (crowd.graph(), crowd.graph().model_offset());
    let position = graph.parameter("position").and_then(|own| crowd.get(id, own)).map_or(Vec3::ZERO, Vec3::from_array);
    let rotation =
        graph.parameter("rotation").and_then(|own| crowd.get(id, own)).map_or(Quat::IDENTITY, Quat::from_array);
    Affine3A::from_rotation_translation(rotation, position)
        * Affine3A::from_rotation_translation(Quat::from_array(offset.rotation), offset.translation.into())
}

/// The plane of the crowd's ground at a character's place.
pub fn ground(crowd: &mut Crowd, id: CharacterId) -> Option<GroundPlane> {
    let ground = crowd.take_ground()?;
    crowd.set_ground(ground.clone());
    let (model, mut hits) = (placement(crowd, id), [None]);
    let ray = Ray::new((Vec3::from(model.translation) + Vec3::Y * REACH).to_array(), [0.0, -1.0, 0.0], 2.0 * REACH);
    ground.cast(&[ray], &mut hits);
    let (hit, to_model) = (hits[0]?, model.inverse());
    Some(GroundPlane {
        point: to_model.transform_point3(ray.at(hit.distance).into()).to_array(),
        normal: to_model.transform_vector3(hit.normal.into()).to_array(),
    })
}

/// The segments of all of a character's sweeps in the last frame.
pub fn swept(crowd: &Crowd, id: CharacterId) -> Result<Vec<[Vec3; 2]>> {
    let (graph, to_model, mut swept) = (crowd.graph(), placement(crowd, id).inverse(), Vec::new());
    for name in graph.sweep_names() {
        let segments = crowd.sweep(id, graph.sweep(name)?)?;
        swept.extend(segments.map(|own| [own.from, own.to].map(|end| to_model.transform_point3(end.into()))));
    }
    Ok(swept)
}
