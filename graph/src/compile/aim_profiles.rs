//! From an aim profile to offsets for each joint, typed in or baked from clips.

use super::resolve::Resolver;
use super::scope::Place;
use crate::expr::math::euler;
use crate::expr::{Operand, Type};
use crate::model::{AimProfile, AimProfileChoice, Input, RotationSpace};
use crate::node::aim_offset::Profile;
use glam::{DQuat, Vec3};
use std::collections::BTreeMap;
use throng_core::asset::Transform;
use throng_core::bake::delta::model_rotations;
use throng_core::control::{AimOffset, JointOffsets, OffsetSpace};
use throng_core::{Error, Result, find};

/// In the order of [`JointOffsets`].
const DIRECTIONS: [&str; 9] =
    ["left_down", "down", "right_down", "left", "center", "right", "left_up", "up", "right_up"];
const CENTER: usize = 4;

/// Clips that differ by less, in metres or in a quaternion's component, differ only by their exporter's noise.
const NOISE: f64 = 1e-5;

impl<'m> Resolver<'m> {
    /// The index of the direction that is named at `key`.
    pub(crate) fn aim_direction(&self, key: &str, name: &'m str) -> Result<usize> {
        let (name, place) = self.follow(name, self.place.key(key));
        direction(name).map_err(|error| place.locate(error))
    }

    /// Resolves the profile at the present place.
    pub(crate) fn aim_profile(&mut self, choice: &'m AimProfileChoice) -> Result<Profile> {
        let (name, place, choice) = match choice {
            AimProfileChoice::Table(_) => ("", self.place.clone(), choice),
            AimProfileChoice::Name(name) => {
                let ((name, place), all) = (self.follow(name, self.place.clone()), &self.graph.aim_profiles);
                let index = find("aim profile", name, all.keys().map(String::as_str)).map_err(|e| place.locate(e))?;
                self.count_search(index);
                self.count_copy(name);
                (name, self.scopes[0].place.key("aim_profiles").key(name), &all[index])
            }
        };
        let AimProfileChoice::Table(profile) = choice else {
            return Err(place.locate(Error::invalid("only a file can name others; in code, use `AimProfile::read`")));
        };
        self.spend_on_rig(if profile.clips.is_empty() { 1 } else { 8 })?;
        let in_own_file = Place { origin: profile.origin.clone(), ..Place::default() };
        self.at(if profile.origin.0.is_some() { in_own_file } else { place }, |cx| {
            cx.check_version("aim profile", profile.version)?;
            if profile.clips.is_empty() && profile.joints.is_some() {
                return cx.fail("joints", "`joints` says which take offsets from `clips`, and there are none");
            }
            let is_local = profile.space == Some(RotationSpace::Local);
            let space = if is_local { OffsetSpace::Local } else { OffsetSpace::Model };
            let parts = [(OffsetSpace::Baked, cx.baked_offsets(profile)?), (space, cx.typed_offsets(profile)?)];
            let parts = parts.iter().filter(|(_, joints)| !joints.is_empty());
            Ok(Profile {
                name: name.into(),
                ranges: [cx.aim_range("x_range", profile.x_range)?, cx.aim_range("y_range", profile.y_range)?],
                solvers: parts
                    .map(|(space, joints)| (AimOffset::new(cx.asset.skeleton(), *space, joints), 0))
                    .collect(),
            })
        })
    }

    /// Compiles the input `profile`, and says which profile each of its values stands for.
    pub(crate) fn aim_profile_index(
        &mut self,
        input: &'m Option<Input>,
        profiles: &[Profile],
    ) -> Result<(Operand, Vec<usize>)> {
        let named = |name: &str| profiles.iter().position(|profile| !name.is_empty() && profile.name == name);
        let mut by_value: Vec<usize> = (0..profiles.len()).collect();
        if let Some(Input::Text(text)) = input {
            let text = self.argument_text(text).trim();
            // A named expression is declared on its first use.
            self.at(Place { scope: 0, ..self.place.clone() }, |cx| cx.known_variable(text))?;
            let parameter = self.tree.variables.iter().find(|variable| variable.name == text);
            let values = parameter.map_or(0, |parameter| parameter.values.len());
            self.count_search(self.tree.variables.len() + values.saturating_mul(profiles.len()));
            self.spend(values)?;
            match (parameter.map(|parameter| &parameter.values), named(text)) {
                (None, Some(index)) => return Ok((Operand::constant(0.0), vec![index])),
                (Some(values), _) if values.iter().any(|value| named(value).is_some()) => {
                    by_value = values.iter().map(|value| named(value).unwrap_or(0)).collect();
                }
                _ => {}
            }
        }
        Ok((self.input("profile", input, Type::Int, 0.0)?, by_value))
    }

    fn aim_range(&self, key: &str, range: Option<[f32; 2]>) -> Result<[f32; 2]> {
        match range.unwrap_or([-1.0, 1.0]) {
            [low, high] if low <= 0.0 && 0.0 <= high && (high - low).is_finite() => Ok([low, high]),
            [low, high] => {
                self.fail(key, format!("the range from {low} to {high} must be finite and hold 0, the centre"))
            }
        }
    }

    fn typed_offsets(&mut self, profile: &'m AimProfile) -> Result<BTreeMap<usize, JointOffsets>> {
        let mut joints = BTreeMap::new();
        for (name, offsets) in &profile.offsets {
            let joint = self.within("offsets", |cx| cx.joint(name, name))?;
            let all = joints.entry(joint).or_insert([Transform::IDENTITY; 9]);
            for (key, offset) in offsets {
                let place = self.place.key("offsets").key(name).key(key);
                if !offset.angles.iter().chain(&offset.translation).all(|number| number.is_finite()) {
                    return Err(place.locate(Error::invalid("the offset is not finite")));
                }
                let rotation = euler(Vec3::from(offset.angles).into()).as_quat().to_array();
                all[direction(key).map_err(|error| place.locate(error))?] =
                    Transform { translation: offset.translation, ..Transform::from_rotation(rotation) };
            }
        }
        Ok(joints)
    }

    fn baked_offsets(&mut self, profile: &'m AimProfile) -> Result<BTreeMap<usize, JointOffsets>> {
        let (skeleton, mut poses) = (self.asset.skeleton(), [const { None }; 9]);
        for (key, frame) in &profile.clips {
            let place = self.place.key("clips").key(key);
            let direction = direction(key).map_err(|error| place.locate(error))?;
            let (clip, time) = self.at(place, |cx| cx.frame(frame))?;
            poses[direction] = Some((clip, time, model_rotations(skeleton, clip, time)));
        }
        let Some((center, center_time, center_rotations)) = &poses[CENTER] else {
            let missing = || self.fail("clips", "offsets are baked against the `center` clip, which is missing");
            return if profile.clips.is_empty() { Ok(BTreeMap::new()) } else { missing() };
        };
        let listed = profile.joints.as_ref().map(|names| {
            self.each("joints", names, |cx, _, name| {
                cx.count_search(skeleton.joints().len());
                cx.spend(1)?;
                skeleton.find_joint(cx.argument_text(name)).map_err(|e| cx.locate_here(e))
            })
        });
        let (listed, mut joints) = (listed.transpose()?, BTreeMap::new());
        let model = skeleton.to_model(|joint| center.sample(skeleton, joint, *center_time));
        for (joint, parent) in skeleton.joints().iter().map(|joint| joint.parent).enumerate() {
            let (base, mut differs) = (center.sample(skeleton, joint, *center_time), false);
            let offsets = poses.each_ref().map(|pose| {
                let Some((clip, time, rotations)) = pose else { return Transform::IDENTITY };
                let local = clip.sample(skeleton, joint, *time);
                let moved = (Vec3::from(local.translation) - Vec3::from(base.translation)).as_dvec3();
                let moves = parent.map_or(moved, |parent| model[parent].matrix3 * moved).length() > NOISE;
                differs |= moves || turns(local.to_quat() * base.to_quat().conjugate());
                let turn = Some(rotations[joint] * center_rotations[joint].conjugate()).filter(|&turn| turns(turn));
                let translation = if moves { moved.as_vec3().into() } else { [0.0; 3] };
                Transform { translation, ..Transform::from_rotation(turn.unwrap_or_default().as_quat().to_array()) }
            });
            if listed.as_ref().map_or(differs, |listed| listed.contains(&joint)) {
                joints.insert(joint, offsets);
            }
        }
        Ok(joints)
    }
}

fn direction(name: &str) -> Result<usize> {
    find("direction", if name == "centre" { DIRECTIONS[CENTER] } else { name }, DIRECTIONS.into_iter())
}

fn turns(rotation: DQuat) -> bool {
    rotation.xyz().length() > NOISE
}
