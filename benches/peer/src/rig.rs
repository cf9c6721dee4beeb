//! The skeleton, the clips and the skin.

use crate::Result;
use glam::Mat4;
use ozz_animation_rs::{Animation, Skeleton};
use serde_json::Value;
use std::path::Path;
use std::rc::Rc;

pub struct Rig {
    pub skeleton: Rc<Skeleton>,
    /// Idle, walk, jog and sprint.
    pub gaits: Vec<Animation>,
    pub reload: Animation,
    pub hit: Animation,
    /// The skin's joints, each with its inverse bind matrix.
    pub skin: Vec<(usize, Mat4)>,
}

impl Rig {
    /// Reads the ozz archives in a folder, and the skin from the glTF file that they were made of.
    pub fn read(gltf: &Path, folder: &Path) -> Result<Self> {
        let path = |name: &str| folder.join(name).with_extension("ozz");
        let blame = |name: &str, error| format!("{}: {error}", path(name).display());
        let clip = |name| Animation::from_path(path(name)).map_err(|error| blame(name, error).into());
        let skeleton = Skeleton::from_path(path("skeleton")).map_err(|error| blame("skeleton", error))?;
        Ok(Self {
            gaits: ["Idle_Loop", "Walk_Loop", "Jog_Fwd_Loop", "Sprint_Loop"]
                .map(clip)
                .into_iter()
                .collect::<Result<_>>()?,
            reload: clip("Pistol_Reload")?,
            hit: clip("Hit_Chest_additive")?,
            skin: skin(gltf, &skeleton).map_err(|error| format!("{}: {error}", gltf.display()))?,
            skeleton: Rc::new(skeleton),
        })
    }

    /// For each joint of the skeleton, whether it is the one of this name or below it.
    pub fn branch(&self, top: &str) -> Result<Vec<bool>> {
        let (top, mut inside) = (joint(&self.skeleton, top)?, Vec::new());
        // Parents come first.
        for (joint, &parent) in self.skeleton.joint_parents().iter().enumerate() {
            inside.push(joint == top || usize::try_from(parent).is_ok_and(|parent| inside[parent]));
        }
        Ok(inside)
    }
}

pub fn joint(skeleton: &Skeleton, name: &str) -> Result<usize> {
    Ok(skeleton.joint_by_name(name).ok_or_else(|| format!("the skeleton has no joint `{name}`"))? as usize)
}

/// The first skin of a glTF file whose buffer is a file beside it.
fn skin(path: &Path, skeleton: &Skeleton) -> Result<Vec<(usize, Mat4)>> {
    let file: Value = serde_json::from_slice(&std::fs::read(path)?)?;
    let item = |list: &str, index: &Value| &file[list][index.as_u64().map_or(usize::MAX, |index| index as usize)];
    let (skin, offset) = (&file["skins"][0], |part: &Value| part["byteOffset"].as_u64().unwrap_or(0) as usize);
    let accessor = item("accessors", &skin["inverseBindMatrices"]);
    let view = item("bufferViews", &accessor["bufferView"]);
    let buffer = item("buffers", &view["buffer"])["uri"].as_str().ok_or("it has no inverse bind matrices")?;
    let bytes = std::fs::read(path.with_file_name(buffer))?;
    let floats = bytes.get(offset(view) + offset(accessor)..).ok_or("its buffer is too short")?.as_chunks::<4>().0;
    let matrices =
        floats.as_chunks::<16>().0.iter().map(|floats| Mat4::from_cols_array(&floats.map(f32::from_le_bytes)));
    let nodes = skin["joints"].as_array().ok_or("its skin has no joints")?;
    let joints = nodes.iter().map(|node| joint(skeleton, item("nodes", node)["name"].as_str().unwrap_or_default()));
    joints.zip(matrices).map(|(joint, matrix)| Ok((joint?, matrix))).collect()
}
