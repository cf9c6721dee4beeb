//! Holding a character's outputs against the oracle's.

use crate::oracle::{self, Estimate, Joint, Matrix, Oracle, Pose};
use crate::random::Scene;
use std::cell::Cell;
use throng::{CharacterId, Crowd, CrowdOptions, Matrix3x4};

/// A value whose bound is over this is ill-conditioned, and is left out: about a degree, or two centimetres.
const VAGUE: f64 = 0.02;
/// A value whose bound is under this is held tightly. Bounds add up along a chain, so those of a deep joint are not.
const TIGHT: f64 = 1e-3;
/// For which a scene is played.
const FRAMES: usize = 3;

/// Compares, and counts how much the comparisons were worth.
#[derive(Debug, Default)]
pub struct Judge {
    values: Cell<usize>,
    tight: Cell<usize>,
    left_out: Cell<usize>,
    /// The largest share of its bound that any error took.
    closest: Cell<f64>,
}

impl Judge {
    /// Runs a crowd, and checks its first, middle and last characters in every frame.
    pub fn play(&self, scene: &Scene, characters: usize) {
        let mut crowd = scene.crowd(CrowdOptions::default().threads(1));
        let ids: Vec<_> = (0..characters).map(|_| crowd.spawn()).collect();
        let mut judged = vec![0, characters / 2, characters - 1];
        judged.dedup();
        let mut oracles: Vec<_> = ids.iter().map(|_| Oracle::new(&scene.definition, &scene.asset)).collect();
        oracles.iter_mut().for_each(|oracle| oracle.set_ground(scene.ground()));
        for frame in 0..FRAMES {
            for (character, oracle) in oracles.iter_mut().enumerate() {
                for (name, value) in scene.parameters(character, frame) {
                    crowd.set(ids[character], scene.graph.parameter(name).unwrap(), value).unwrap();
                    oracle.set(name, value);
                }
                oracle.advance(scene.dt(frame));
            }
            crowd.update(scene.dt(frame)).unwrap();
            for &character in &judged {
                self.check(&crowd, ids[character], &oracles[character].pose());
            }
        }
    }

    /// Checks every output. The crowd must keep them all.
    pub fn check(&self, crowd: &Crowd, id: CharacterId, expected: &Pose) {
        let (local, curves) = (crowd.local(id).unwrap(), crowd.curves(id).unwrap());
        assert_eq!((local.len(), curves.len()), (expected.joints.len(), expected.curves.len()));
        for (index, (found, joint)) in local.iter().zip(&expected.joints).enumerate() {
            self.value("translation", index, found.translation, joint.translation);
            self.value("rotation", index, found.rotation, joint.rotation);
            self.value("scale", index, found.scale, joint.scale);
        }
        for (index, (&found, &curve)) in curves.iter().zip(&expected.curves).enumerate() {
            self.value("curve", index, [found], curve);
        }
        self.hierarchy(crowd, id, &expected.joints);
        // From the engine's own local pose, the matrices follow to within rounding, however ill-conditioned it was.
        Self::default().hierarchy(crowd, id, &local.iter().copied().map(Joint::of).collect::<Vec<_>>());
    }

    /// Fails unless few values were left out, and many were held tightly.
    pub fn conclude(&self) {
        let share = |count: &Cell<usize>| count.get() as f64 / self.values.get() as f64;
        println!("{self:?}");
        assert!(share(&self.left_out) < 0.05 && share(&self.tight) > 0.4, "{self:?}");
    }

    fn hierarchy(&self, crowd: &Crowd, id: CharacterId, local: &[Joint]) {
        let asset = crowd.graph().asset();
        let model = oracle::model(asset.skeleton(), local);
        self.matrices("model matrix", crowd.model(id).unwrap(), &model);
        for (index, skin) in asset.skins().iter().enumerate() {
            self.matrices("skinning matrix", crowd.skinning(id, index).unwrap(), &oracle::skinning(skin, &model));
        }
    }

    fn matrices(&self, what: &str, found: &[Matrix3x4], expected: &[Matrix]) {
        assert_eq!(found.len(), expected.len());
        for (index, (found, expected)) in found.iter().map(oracle::affine).zip(expected).enumerate() {
            let axis = |k| found.matrix3.col(k).distance(expected.value.matrix3.col(k)) / expected.stretch;
            assert!(found.is_finite(), "{what} {index} is {found}");
            self.hold(what, index, axis(0).max(axis(1)).max(axis(2)), expected.axis_error / expected.stretch);
            self.hold(what, index, found.translation.distance(expected.value.translation), expected.origin_error);
        }
    }

    fn value<const N: usize>(&self, what: &str, index: usize, found: [f32; N], expected: Estimate) {
        self.hold(what, index, expected.distance(found), expected.error);
    }

    fn hold(&self, what: &str, index: usize, error: f64, bound: f64) {
        assert!(error.is_finite(), "{what} {index} is not finite");
        self.values.update(|count| count + 1);
        if bound <= VAGUE {
            assert!(error <= bound, "{what} {index} is off by {error:.2e}, but may be by {bound:.2e}");
            self.tight.update(|count| count + usize::from(bound < TIGHT));
            self.closest.update(|closest| closest.max(error / bound));
        } else {
            self.left_out.update(|count| count + 1);
        }
    }
}
