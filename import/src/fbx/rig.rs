//! Which nodes become joints, and the skins, curves and clips in terms of those.

use super::inherit::Scales;
use super::take::Take;
use super::{index, matrix, xyz, xyzw};
use crate::names::{or_numbered, unique};
use crate::reading::{Reading, check_count};
use std::collections::{BTreeMap, BTreeSet};
use throng_core::asset::{Clip, Curve, Joint, JointTracks, Skeleton, Skin, Transform};
use throng_core::{Error, Result};
use ufbx::{BlendChannel, Node, Scene, SkinDeformer};

pub struct Rig<'a> {
    /// The nodes in the skeleton, depth first.
    nodes: Vec<&'a Node>,
    /// Those with a joint just before their own, which undoes their parent's scale.
    compensated: BTreeSet<usize>,
    /// The skeleton's index for each node that is in it.
    joints: BTreeMap<usize, usize>,
    /// The asset's curves, each with the element id of its blend channel.
    pub morphs: Vec<(u32, Curve)>,
}

impl<'a> Rig<'a> {
    pub fn new(scene: &'a Scene, takes: &[Take], reading: &Reading) -> Result<Self> {
        let nodes = select(scene, takes)?;
        let mut compensated = BTreeSet::new();
        for animated in takes.iter().map(|take| &take.nodes).chain([&BTreeMap::new()]) {
            reading.reserve(nodes.len(), size_of::<JointTracks>())?;
            let scales = Scales::new(&nodes, animated, reading)?;
            compensated.extend(nodes.iter().filter(|node| scales.needs_own_joint(node)).map(|node| index(node)));
        }
        let (mut joints, mut count) = (BTreeMap::new(), 0);
        for node in &nodes {
            count += 1 + usize::from(compensated.contains(&index(node)));
            joints.insert(index(node), count - 1);
        }
        Ok(Self { morphs: morphs(&nodes, reading)?, nodes, compensated, joints })
    }

    pub fn joint(&self, node: &Node) -> Option<usize> {
        self.joints.get(&index(node)).copied()
    }

    pub fn joints(&self, reading: &Reading) -> Result<Vec<Joint>> {
        let scales = Scales::new(&self.nodes, &BTreeMap::new(), reading)?;
        let (mut joints, mut bones) = (Vec::new(), Vec::new());
        for node in &self.nodes {
            let mut parent = node.parent.as_ref().and_then(|parent| self.joint(parent));
            let (mut translation, rotation) =
                (xyz(node.local_transform.translation), xyzw(node.local_transform.rotation));
            let mut scale = scales.folded(node, reading)?.values()[0];
            if self.compensated.contains(&index(node)) {
                let [unscale, own] = scales.apart(node, reading)?.map(|track| track.values()[0]);
                let rest = Transform { translation, scale: unscale, ..Transform::IDENTITY };
                joints.push(Joint::new(format!("{}_unscale", name(node)), parent, rest));
                (parent, translation, scale) = (Some(joints.len() - 1), [0.0; 3], own);
            }
            bones.extend(node.bone.as_ref().map(|_| joints.len()));
            joints.push(Joint::new(name(node), parent, Transform { translation, rotation, scale }));
        }
        // Meshes are often named after bones. The bone keeps the name.
        let mut order: Vec<usize> = (0..joints.len()).collect();
        order.sort_by_key(|joint| bones.binary_search(joint).is_err());
        for (&joint, name) in order.iter().zip(unique(order.iter().map(|&joint| joints[joint].name.clone()).collect()))
        {
            if name != joints[joint].name && bones.binary_search(&joint).is_ok() {
                reading.warn(format!("two joints are named `{}`; the later is now `{name}`", joints[joint].name));
            }
            joints[joint].name = name;
        }
        Ok(joints)
    }

    pub fn skin(&self, deformer: &SkinDeformer) -> Skin {
        // ufbx drops clusters that have no bone. One bound to the scene itself has no joint, and follows the first.
        let joint = |bone: Option<&Node>| bone.and_then(|bone| self.joint(bone)).unwrap_or(0);
        let clusters = deformer.clusters.iter();
        let (joints, binds) = clusters.map(|it| (joint(it.bone_node.as_deref()), matrix(&it.geometry_to_bone))).unzip();
        Skin::new(&*deformer.element.name, joints, binds)
    }

    pub fn clip(&self, mut take: Take, reading: &Reading) -> Result<Clip> {
        let mut clip = Clip::new(take.name, take.duration);
        let rest = Scales::new(&self.nodes, &BTreeMap::new(), reading)?;
        let scales = Scales::new(&self.nodes, &take.nodes, reading)?;
        let changed = |track, rest| Some(track).filter(|track| *track != rest);
        for node in &self.nodes {
            let (joint, mut tracks) = (self.joints[&index(node)], take.nodes.remove(&index(node)).unwrap_or_default());
            if self.compensated.contains(&index(node)) {
                let ([unscale, scale], [rest_unscale, rest_scale]) =
                    (scales.apart(node, reading)?, rest.apart(node, reading)?);
                let (translation, unscale) = (tracks.translation.take(), changed(unscale, rest_unscale));
                clip.joints.insert(joint - 1, JointTracks::new(translation, None, unscale));
                tracks.scale = changed(scale, rest_scale);
            } else {
                tracks.scale = changed(scales.folded(node, reading)?, rest.folded(node, reading)?);
            }
            clip.joints.insert(joint, tracks);
        }
        clip.joints.retain(|_, tracks| *tracks != JointTracks::default());
        for (curve, (channel, _)) in self.morphs.iter().enumerate() {
            if let Some(track) = take.weights.get(channel) {
                reading.reserve(track.times().len(), size_of::<[f32; 2]>())?;
                clip.curves.insert(curve, track.clone());
            }
        }
        Ok(clip)
    }
}

pub fn name(node: &Node) -> String {
    or_numbered(Some(&node.element.name), "node", index(node))
}

/// Bones, skin joints, animated nodes and nodes with blend shapes, with their ancestors; or else every node.
fn select<'a>(scene: &'a Scene, takes: &[Take]) -> Result<Vec<&'a Node>> {
    let mut kept: Vec<bool> = scene.nodes.iter().map(|node| node.bone.is_some()).collect();
    let bound = scene.skin_clusters.iter().filter_map(|cluster| cluster.bone_node.as_deref().map(index));
    bound.chain(takes.iter().flat_map(|take| take.nodes.keys().copied())).for_each(|node| kept[node] = true);
    let keep_all = !kept.contains(&true);

    let (mut depth_first, mut pending) = (Vec::new(), vec![&*scene.root_node]);
    while let Some(node) = pending.pop() {
        depth_first.push(node);
        let first_child = pending.len();
        pending.extend(&node.children);
        pending[first_child..].reverse();
    }
    for node in depth_first.iter().rev() {
        kept[index(node)] |= keep_all || blend_channels(node).next().is_some();
        if let Some(parent) = &node.parent {
            kept[index(parent)] |= kept[index(node)];
        }
    }
    depth_first.retain(|node| kept[index(node)] && !node.is_root);
    match depth_first.len() {
        0 => Err(Error::invalid("the file has no nodes")),
        1..=Skeleton::MAX_JOINTS => Ok(depth_first),
        count => Err(Error::limit(format!("the skeleton has {count} joints; the limit is {}", Skeleton::MAX_JOINTS))),
    }
}

fn blend_channels(node: &Node) -> impl Iterator<Item = &BlendChannel> {
    node.mesh.iter().flat_map(|mesh| &mesh.blend_deformers).flat_map(|deformer| &deformer.channels)
}

fn morphs(nodes: &[&Node], reading: &Reading) -> Result<Vec<(u32, Curve)>> {
    let owners: Vec<_> = nodes.iter().filter(|node| blend_channels(node).next().is_some()).collect();
    check_count("morph weights", owners.iter().map(|node| blend_channels(node).count()).sum())?;
    let targets = |owner: usize| {
        blend_channels(owners[owner]).map(|channel| (Some(&*channel.element.name), channel.weight as f32))
    };
    let curves = crate::morphs::curves(owners.iter().map(|node| name(node)).collect(), targets, reading)?;
    Ok(owners
        .iter()
        .flat_map(|node| blend_channels(node))
        .map(|channel| channel.element.element_id)
        .zip(curves)
        .collect())
}
