//! Local poses, and the ways to combine them.

use super::Estimate;
use super::masks::Weights;
use glam::DAffine3;
use throng::Transform;
use throng::asset::Asset;

/// The error of a value of which nothing can be said.
pub const UNKNOWN: f64 = 1e6;

#[derive(Clone, Copy, Debug)]
pub struct Joint {
    pub translation: Estimate,
    pub rotation: Estimate,
    pub scale: Estimate,
}

impl Joint {
    pub fn of(Transform { translation, rotation, scale }: Transform) -> Self {
        let rotation = Estimate::new(Estimate::of(rotation).value.normalize(), 0.0);
        Self { translation: Estimate::of(translation), rotation, scale: Estimate::of(scale) }
    }

    pub fn matrix(&self) -> DAffine3 {
        let [scale, translation] = [self.scale, self.translation].map(|part| part.value.truncate());
        DAffine3::from_scale_rotation_translation(scale, self.rotation.quat(), translation)
    }

    fn blend(terms: impl IntoIterator<Item = (f64, Self)>) -> Self {
        let terms: Vec<_> = terms.into_iter().filter(|term| term.0 > 0.0).collect();
        if let [(_, only)] = terms[..] {
            return only;
        }
        let part = |part: fn(&Self) -> Estimate| terms.iter().map(|term| (term.0, part(&term.1))).collect::<Vec<_>>();
        Self {
            translation: Estimate::sum(&part(|joint| joint.translation)),
            rotation: Estimate::nlerp(&part(|joint| joint.rotation)),
            scale: Estimate::sum(&part(|joint| joint.scale)),
        }
    }

    fn toward(self, other: Self, weight: f64) -> Self {
        Self::blend([(1.0 - weight, self), (weight, other)])
    }

    fn plus(self, difference: Self) -> Self {
        Self {
            translation: Estimate::sum(&[(1.0, self.translation), (1.0, difference.translation)]),
            rotation: self.rotation.turn(difference.rotation),
            scale: self.scale.scale(difference.scale),
        }
    }

    fn less(self, reference: Self) -> Self {
        Self {
            translation: Estimate::sum(&[(1.0, self.translation), (-1.0, reference.translation)]),
            rotation: reference.rotation.inverse_turn().turn(self.rotation),
            scale: self.scale.scale(reference.scale.inverse_scale()),
        }
    }
}

/// A pose, or the difference between two.
#[derive(Clone, Debug)]
pub struct Pose {
    pub joints: Vec<Joint>,
    pub curves: Vec<Estimate>,
}

impl Pose {
    pub fn rest(asset: &Asset) -> Self {
        super::sample::clip(asset, &throng::asset::Clip::new("", 0.0), [0.0; 3])
    }

    /// The difference that changes nothing.
    pub fn identity(asset: &Asset) -> Self {
        Self::rest(asset).less(&Self::rest(asset))
    }

    /// A pose of which nothing can be said.
    pub fn unknown(asset: &Asset) -> Self {
        let vague = |part: Estimate| Estimate { error: UNKNOWN, ..part };
        let joint = |_, Joint { translation, rotation, scale }| Joint {
            translation: vague(translation),
            rotation: vague(rotation),
            scale: vague(scale),
        };
        Self::rest(asset).map(joint, |_, curve| vague(curve))
    }

    /// The weights sum to 1.
    pub fn blend(terms: &[(f64, Self)]) -> Self {
        terms[0].1.map(
            |index, _| Joint::blend(terms.iter().map(|(weight, pose)| (*weight, pose.joints[index]))),
            |index, _| Estimate::sum(&terms.iter().map(|term| (term.0, term.1.curves[index])).collect::<Vec<_>>()),
        )
    }

    /// Under an override layer.
    pub fn toward(&self, layer: &Self, Weights { joints, curves }: &Weights) -> Self {
        self.map(
            |index, joint| joint.toward(layer.joints[index], joints[index]),
            |index, curve| Estimate::sum(&[(1.0 - curves[index], curve), (curves[index], layer.curves[index])]),
        )
    }

    /// Under an additive layer.
    pub fn plus(&self, difference: &Self, Weights { joints, curves }: &Weights) -> Self {
        let identity = Joint::of(Transform::IDENTITY);
        self.map(
            |index, joint| joint.plus(identity.toward(difference.joints[index], joints[index])),
            |index, curve| Estimate::sum(&[(1.0, curve), (curves[index], difference.curves[index])]),
        )
    }

    /// The difference that, added to `reference`, gives this pose.
    pub fn less(&self, reference: &Self) -> Self {
        self.map(
            |index, joint| joint.less(reference.joints[index]),
            |index, curve| Estimate::sum(&[(1.0, curve), (-1.0, reference.curves[index])]),
        )
    }

    fn map(&self, joint: impl Fn(usize, Joint) -> Joint, curve: impl Fn(usize, Estimate) -> Estimate) -> Self {
        Self {
            joints: self.joints.iter().enumerate().map(|(index, &own)| joint(index, own)).collect(),
            curves: self.curves.iter().enumerate().map(|(index, &own)| curve(index, own)).collect(),
        }
    }
}
