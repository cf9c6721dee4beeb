//! Takes as the animations of a scene.

use super::document::Document;
use super::scene::Scene;
use super::take::{Key, Take};
use crate::failure::Result;
use glam::{DQuat, DVec3, Vec4};
use serde_json::{Value, json};
use throng::Transform;
use throng::asset::Skeleton;

impl Scene {
    /// The scene as a GLB file, with an animation for each take. With `travels`, root motion moves all of it.
    pub fn into_glb(mut self, skeleton: &Skeleton, takes: &[Take], travels: bool) -> Result<Vec<u8>> {
        let top = travels.then(|| self.top());
        let Self { document, nodes, morphs, unit, turn, .. } = &mut self;
        let mut animations: Vec<Animation> = takes.iter().map(Animation::new).collect();
        let keys = || takes.iter().flat_map(|take| &take.keys);

        for (index, (joint, &node)) in skeleton.joints().iter().zip(&*nodes).enumerate() {
            let back = if joint.parent.is_none() { turn.inverse() } else { DQuat::IDENTITY };
            let in_file = |local: &Transform| Transform {
                translation: (back * DVec3::from(local.translation.map(f64::from)) / *unit).as_vec3().to_array(),
                rotation: (back * local.to_quat()).as_quat().to_array(),
                scale: local.scale,
            };
            // What any take moves, all do, since players leave a node where the last animation put it.
            // An animation needs a channel, so the first joint always has one.
            let moves = [
                index == 0 || keys().any(|key| key.locals[index].translation != joint.rest.translation),
                keys().any(|key| key.locals[index].rotation != joint.rest.rotation),
                keys().any(|key| key.locals[index].scale != joint.rest.scale),
            ];
            if moves.contains(&true) {
                replace_matrix(&mut document.json["nodes"][node], &in_file(&joint.rest));
            }
            for animation in &mut animations {
                animation.add_transform(document, node, moves, |key| in_file(&key.locals[index]));
            }
        }
        for animation in &mut animations {
            let mut first = 0;
            for &(node, count) in &*morphs {
                let weights = animation.take.keys.iter().flat_map(|key| &key.curves[first..first + count]);
                animation.add(document, node, "weights", weights.map(|&weight| [weight]).collect());
                first += count;
            }
            if let Some(top) = top {
                animation.add_transform(document, top, [true, true, false], |key| Transform {
                    translation: key.position.as_vec3().to_array(),
                    ..Transform::from_rotation((key.rotation * *turn).as_quat().to_array())
                });
            }
        }
        document.json["animations"] = animations.into_iter().map(Animation::into_json).collect();
        self.document.into_glb()
    }
}

/// glTF animates no node that is placed by a matrix.
fn replace_matrix(node: &mut Value, rest: &Transform) {
    if node.as_object_mut().and_then(|node| node.shift_remove("matrix")).is_some() {
        (node["translation"], node["rotation"], node["scale"]) =
            (json!(rest.translation), json!(rest.rotation), json!(rest.scale));
    }
}

struct Animation<'a> {
    take: &'a Take,
    /// The accessors of every key's time, and of the first and the last for a channel that holds still.
    times: [Option<usize>; 2],
    samplers: Vec<Value>,
    channels: Vec<Value>,
}

impl<'a> Animation<'a> {
    fn new(take: &'a Take) -> Self {
        Self { take, times: [None; 2], samplers: Vec::new(), channels: Vec::new() }
    }

    /// `parts` says which of translation, rotation and scale get a channel.
    fn add_transform(
        &mut self,
        document: &mut Document,
        node: usize,
        parts: [bool; 3],
        at: impl Fn(&Key) -> Transform,
    ) {
        let transforms: Vec<Transform> = self.take.keys.iter().map(at).collect();
        if parts[0] {
            self.add(document, node, "translation", transforms.iter().map(|own| own.translation).collect());
        }
        if parts[1] {
            // Each on the side of the one before, for players that mix components without checking.
            let continuous = transforms.iter().scan(Vec4::ZERO, |last, own| {
                let rotation = Vec4::from(own.rotation);
                *last = if rotation.dot(*last) < 0.0 { -rotation } else { rotation };
                Some(last.to_array())
            });
            self.add(document, node, "rotation", continuous.collect());
        }
        if parts[2] {
            self.add(document, node, "scale", transforms.iter().map(|own| own.scale).collect());
        }
    }

    /// There are equally many `values` for each key.
    fn add<const N: usize>(&mut self, document: &mut Document, node: usize, path: &str, mut values: Vec<[f32; N]>) {
        let (take, count) = (self.take, self.take.keys.len());
        let each = values.len() / count;
        let is_still = count > 2 && values.chunks(each).all(|key| key == &values[..each]);
        values.truncate(if is_still { 2 * each } else { values.len() });
        let input = *self.times[usize::from(is_still)].get_or_insert_with(|| {
            let keys = (0..count).step_by(if is_still { count - 1 } else { 1 });
            document.bounded(&keys.map(|key| [take.time(key)]).collect::<Vec<_>>(), None)
        });
        self.channels.push(json!({ "sampler": self.samplers.len(), "target": { "node": node, "path": path } }));
        self.samplers.push(json!({ "input": input, "output": document.accessor(&values, None) }));
    }

    fn into_json(self) -> Value {
        let mut animation = json!({ "name": self.take.name, "channels": self.channels, "samplers": self.samplers });
        if !self.take.events.is_empty() {
            animation["extras"] = json!({ "events": self.take.events });
        }
        animation
    }
}
