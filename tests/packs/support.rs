use crate::common::Actor;
use glam::{DAffine3, DQuat, DVec3};
use throng::asset::Asset;
use throng::model::GraphDef;
use throng::{Graph, Pack, PackOptions, Source};

#[track_caller]
pub fn pack(asset: &Asset, graph: &str, error: f32) -> Pack {
    Source::new(GraphDef::parse(graph).unwrap(), asset.clone())
        .unwrap()
        .pack(&PackOptions::default().max_error(error))
        .unwrap()
}

/// A graph in which the parameters `clip` and `at` choose a moment of any clip.
pub fn scrubber(asset: &Asset) -> String {
    let poses = asset.clips().iter().map(|clip| format!("{{ clip = '{}', time = 'at', loop = false }}", clip.name));
    let poses = poses.collect::<Vec<_>>().join(", ");
    format!(
        "parameters = {{ clip = 0.0, at = 0.0 }}\noutput = {{ type = 'select', index = 'floor(clip)', blend = 0, poses = [{poses}] }}"
    )
}

/// The furthest that a [`scrubber`] puts a point 3 cm from a joint from where the tracks of `original` put it, over
/// `samples` moments of each clip.
pub fn worst_error(original: &Asset, graph: &Graph, samples: usize) -> f64 {
    let (mut actor, skeleton, mut worst) = (Actor::of(graph), original.skeleton(), 0.0_f64);
    let vector = |values: [f32; 3]| DVec3::from(values.map(f64::from));
    for (index, clip) in original.clips().iter().enumerate() {
        for sample in 0..=samples {
            let time = clip.duration * (sample as f32 / samples as f32);
            actor.set("clip", index as f32).set("at", time).step(0.0);
            let mut exact = vec![DAffine3::IDENTITY; skeleton.joints().len()];
            for &joint in skeleton.depth_first() {
                let local = clip.sample(skeleton, joint, time.into());
                let turn = DQuat::from_array(local.rotation.map(f64::from)).normalize();
                let local =
                    DAffine3::from_scale_rotation_translation(vector(local.scale), turn, vector(local.translation));
                exact[joint] = skeleton.joints()[joint].parent.map_or(local, |parent| exact[parent] * local);
            }
            for (exact, found) in exact.iter().zip(actor.crowd.model(actor.id).unwrap()) {
                let found = DAffine3::from_cols_array_2d(&[0, 1, 2, 3].map(|k| found.column(k).map(f64::from)));
                for direction in [DVec3::X, DVec3::NEG_Y, DVec3::Z, DVec3::NEG_ONE, DVec3::new(1.0, 1.0, -1.0)] {
                    let point = direction * 0.03 / exact.transform_vector3(direction).length();
                    let distance = exact.transform_point3(point).distance(found.transform_point3(point));
                    assert!(distance.is_finite());
                    worst = worst.max(distance);
                }
            }
        }
    }
    worst
}
