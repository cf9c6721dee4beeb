//! `joint` moves, turns and scales joints.

use super::Resolved;
use crate::model::OneOrMany;
use crate::prelude::*;
use throng_core::control::{Edit, EditMode, Edits, JointEdit, Space};

/// Moves, turns and scales joints.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Setters)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct Joint {
    /// The joint, or several that are each treated alike, in this order.
    #[serde(default)]
    pub joint: OneOrMany,
    /// The point to put it at.
    pub set_translation: Option<Input>,
    /// How far to move it.
    pub add_translation: Option<Input>,
    /// The rotation to give it.
    pub set_rotation: Option<Input>,
    /// A turn to add to its rotation.
    pub add_rotation: Option<Input>,
    /// Where those are given: `rest`, `world`, `actor`, `model`, `parent`, `self`, or a joint. Default: `rest`.
    pub space: Option<String>,
    /// Where the rotation is given. Default: `space`.
    pub rotation_space: Option<String>,
    /// A joint whose position it takes.
    pub copy_translation: Option<String>,
    /// A joint whose orientation it takes.
    pub copy_rotation: Option<String>,
    /// Multiplies how far it has moved and turned from rest.
    pub amplify: Option<Input>,
    /// The components and angles that may change, such as `"xz"`. Default: all.
    pub axes: Option<String>,
    /// The most metres that it may move from where the animation has it.
    pub max_distance: Option<Input>,
    /// The most degrees that it may turn from how the animation has it.
    pub max_angle: Option<Input>,
    /// Multiplies its scale, and so the size of all below it.
    pub scale: Option<Input>,
    /// Multiplies its scale along each of its own axes.
    pub stretch: Option<Input>,
    /// More joints to scale, each by a number of its own.
    #[serde(default)]
    pub scales: IndexMap<String, Input>,
    /// More joints to scale, each by the parameter `scale(its name)`, which this adds to the graph.
    #[serde(default)]
    pub scalable: OneOrMany,
}

type Inputs = Vec<(usize, Operand)>;

impl Joint {
    /// A control that still needs something to do to its `joint`, or joints.
    pub fn new(joint: impl Into<OneOrMany>) -> Self {
        Self { joint: joint.into(), ..Self::default() }
    }

    pub(super) fn controlled<'m>(&'m self, cx: &mut Resolver<'m>) -> Result<Vec<usize>> {
        cx.joint_list("joint", &self.joint)
    }

    pub(super) fn resolve<'m>(&'m self, cx: &mut Resolver<'m>) -> Result<Vec<Resolved>> {
        let (skeleton, joints, mut inputs) = (cx.asset.skeleton(), cx.joint_list("joint", &self.joint)?, Inputs::new());
        let amplifies = take(cx, &mut inputs, "amplify", &self.amplify, Type::Float)?;
        let translation = self.edit(cx, &mut inputs, Type::Vec3)?;
        let rotation = self.edit(cx, &mut inputs, Type::Quat)?;
        let scales = take(cx, &mut inputs, "scale", &self.scale, Type::Float)?;
        let stretches = take(cx, &mut inputs, "stretch", &self.stretch, Type::Vec3)?;
        let edits = Edits { amplifies, translation, rotation, scales, stretches };
        let acts = !inputs.is_empty() || edits.translation.copy.is_some() || edits.rotation.copy.is_some();
        if joints.is_empty() && (acts || self.scales.is_empty() && self.scalable.0.is_empty()) {
            return cx.fail("joint", "the control needs a `joint`");
        }
        if !joints.is_empty() && !acts {
            return cx.fail("joint", "the control does nothing to it; give a translation, a rotation or a scale");
        }

        let rotation_space = if self.rotation_space.is_some() {
            ("rotation_space", &self.rotation_space)
        } else {
            ("space", &self.space)
        };
        let mut solvers = Vec::new();
        for joint in joints {
            let mut edits = edits.clone();
            edits.translation.space = cx.edit_space("space", &self.space, joint)?;
            edits.rotation.space = cx.edit_space(rotation_space.0, rotation_space.1, joint)?;
            solvers.push(JointEdit::new(skeleton, joint, edits).into());
        }
        let mut parts = vec![Resolved { solvers, inputs }];
        let mut scales = Vec::new();
        for (name, scale) in &self.scales {
            cx.within("scales", |cx| -> Result<()> {
                scales.push((cx.joint(name, name)?, cx.number(name, scale, 1.0)?));
                Ok(())
            })?;
        }
        for joint in cx.joint_list("scalable", &self.scalable)? {
            scales.push((joint, cx.scale_parameter(joint)));
        }
        for (joint, scale) in scales {
            let solver = JointEdit::new(skeleton, joint, Edits { scales: true, ..Edits::default() });
            parts.push(Resolved { solvers: vec![solver.into()], inputs: vec![(1, scale)] });
        }
        Ok(parts)
    }

    /// What is done to the translation or the rotation, whichever has this type.
    fn edit<'m>(&'m self, cx: &mut Resolver<'m>, inputs: &mut Inputs, ty: Type) -> Result<Edit> {
        let (part, set, add, copy, cap_key, cap) = if ty == Type::Vec3 {
            let copy = &self.copy_translation;
            ("translation", &self.set_translation, &self.add_translation, copy, "max_distance", &self.max_distance)
        } else {
            ("rotation", &self.set_rotation, &self.add_rotation, &self.copy_rotation, "max_angle", &self.max_angle)
        };
        let [set_key, add_key, copy_key] = ["set", "add", "copy"].map(|verb| format!("{verb}_{part}"));
        if set.is_some() && (add.is_some() || copy.is_some()) {
            let other = if add.is_some() { add_key } else { copy_key };
            return cx.fail(&other, format!("give `{set_key}` or `{other}`, not both"));
        }
        if cap.is_some() && set.is_none() && add.is_none() && copy.is_none() && self.amplify.is_none() {
            return cx.fail(cap_key, format!("`{cap_key}` has nothing to limit, since the {part} does not change"));
        }
        let sets = take(cx, inputs, &set_key, set, ty)?.then_some(EditMode::Set);
        let adds = take(cx, inputs, &add_key, add, ty)?.then_some(EditMode::Add);
        let source = copy.as_ref().map(|name| cx.joint(&copy_key, name)).transpose()?;
        Ok(Edit {
            copy: source.map(|source| Space::joint(cx.asset.skeleton(), Some(source))),
            mode: sets.or(adds),
            axes: self.chosen_axes(cx)?,
            is_capped: take(cx, inputs, cap_key, cap, Type::Float)?,
            ..Edit::default()
        })
    }

    fn chosen_axes(&self, cx: &Resolver) -> Result<Option<[bool; 3]>> {
        let Some(letters) = self.axes.as_ref().map(|letters| letters.to_ascii_lowercase()) else { return Ok(None) };
        if letters.is_empty() || !letters.chars().all(|letter| "xyz".contains(letter)) {
            return cx.fail("axes", "`axes` must be some of the letters x, y and z, such as \"xz\"");
        }
        Ok(Some(['x', 'y', 'z'].map(|letter| letters.contains(letter))).filter(|axes| *axes != [true; 3]))
    }
}

/// Makes an input the next operand, and says whether there is one.
fn take<'m>(cx: &mut Resolver<'m>, inputs: &mut Inputs, key: &str, input: &'m Option<Input>, ty: Type) -> Result<bool> {
    inputs.extend(cx.optional(key, input, ty)?.map(|operand| (ty.words(), operand)));
    Ok(input.is_some())
}
