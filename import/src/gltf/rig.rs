//! Which nodes become joints, in what order and under what names; and the skins over them.

use super::data::Data;
use super::morphs::target_count;
use super::schema::{self, Document, Node, item};
use crate::math::{decompose, xyzw};
use crate::names::{or_numbered, unique};
use crate::reading::Reading;
use glam::{DAffine3, DMat4};
use throng_core::asset::{Joint, Matrix3x4, Skeleton, Skin, Transform};
use throng_core::{Error, MinMax, Result};

/// The file's node forest.
pub struct Nodes {
    pub parents: Vec<Option<usize>>,
    /// Every node, each after its parent.
    pub downwards: Vec<usize>,
    /// The skeleton's index for each node that is in it.
    pub joints: Vec<Option<usize>>,
}

impl Nodes {
    pub fn new(document: &Document) -> Result<Self> {
        let count = document.nodes.len();
        if count == 0 {
            return Err(Error::invalid("the file has no nodes"));
        }
        let mut parents = vec![None; count];
        for (parent, node) in document.nodes.iter().enumerate() {
            for &child in &node.children {
                item("node", &document.nodes, child).map_err(|error| error.within(format_args!("node {parent}")))?;
                if let Some(other) = parents[child].replace(parent).filter(|&other| other != parent) {
                    return Err(Error::invalid(format!(
                        "node {child} is a child of both node {other} and node {parent}"
                    )));
                }
            }
        }
        let downwards = depth_first(&parents, |node| node);
        let mut reached = vec![false; count];
        downwards.iter().for_each(|&node| reached[node] = true);
        if let Some(node) = reached.iter().position(|reached| !reached) {
            return Err(Error::invalid(format!("node {node} has a cycle among its ancestors")));
        }

        let ranks = ranks(document, &parents, &downwards)?;
        let mut joints = vec![None; count];
        let kept = depth_first(&parents, |node| ranks[node]).into_iter().filter(|&node| ranks[node].is_some());
        kept.enumerate().for_each(|(joint, node)| joints[node] = Some(joint));
        Ok(Self { parents, downwards, joints })
    }

    /// The joint of a node that a skin or channel names. All of those are in the skeleton.
    pub fn joint(&self, node: usize) -> usize {
        self.joints[node].expect("`ranks` keeps every node that is referred to")
    }

    pub fn skeleton(&self, document: &Document, reading: &Reading) -> Result<Skeleton> {
        let mut in_skin = vec![false; document.nodes.len()];
        document.skins.iter().flat_map(|skin| &skin.joints).for_each(|&node| in_skin[node] = true);
        let mut kept: Vec<usize> = self.downwards.iter().copied().filter(|&node| self.joints[node].is_some()).collect();
        // Meshes are often named after bones. The bone keeps the name.
        kept.sort_by_key(|&node| (!in_skin[node], document.nodes[node].name.is_none(), self.joints[node]));
        let given = |node: usize| or_numbered(document.nodes[node].name.as_deref(), "node", node);
        let names = unique(kept.iter().map(|&node| given(node)).collect());

        let mut joints = vec![Joint::new("", None, Transform::IDENTITY); kept.len()];
        for (node, name) in kept.into_iter().zip(names) {
            if in_skin[node] && name != given(node) {
                reading.warn(format!("two joints are named `{}`; node {node} is now `{name}`", given(node)));
            }
            let (rest, exact) = (rest(&document.nodes[node]), local_matrix(&document.nodes[node]));
            let size = exact.matrix3.to_cols_array().into_iter().map(f64::abs).fold(0.0, f64::larger);
            if !rest.to_affine().matrix3.abs_diff_eq(exact.matrix3, 1e-3 * size) {
                reading.warn(format!("the matrix of node `{name}` shears, which glTF forbids; the shear is dropped"));
            }
            let joint = &mut joints[self.joint(node)];
            *joint = Joint::new(name, self.parents[node].and_then(|parent| self.joints[parent]), rest);
            joint.node = Some(node);
        }
        Skeleton::new(joints)
    }

    pub fn skin(&self, skin: &schema::Skin, data: &Data) -> Result<Skin> {
        let count = skin.joints.len();
        let inverse_binds = match skin.inverse_bind_matrices {
            // An accessor may hold more matrices than the skin has joints.
            Some(accessor) => (data.floats::<16>(accessor)?.iter().take(count))
                .map(|matrix| Matrix3x4::from_affine(affine(&matrix.map(f64::from))))
                .collect(),
            None => vec![Matrix3x4::IDENTITY; count],
        };
        let joints = skin.joints.iter().map(|&node| self.joint(node)).collect();
        Ok(Skin::new(skin.name.clone().unwrap_or_default(), joints, inverse_binds))
    }
}

/// For each node that belongs in the skeleton, the earliest place that it or a descendant has in the skins.
fn ranks(document: &Document, parents: &[Option<usize>], downwards: &[usize]) -> Result<Vec<Option<usize>>> {
    const UNSKINNED: usize = usize::MAX;
    let mut ranks = vec![None; parents.len()];
    let mut next = 0..;
    for (index, skin) in document.skins.iter().enumerate() {
        for (&node, rank) in skin.joints.iter().zip(&mut next) {
            item("node", &document.nodes, node).map_err(|error| error.within(format_args!("skin {index}")))?;
            ranks[node].get_or_insert(rank);
        }
    }
    for (index, animation) in document.animations.iter().enumerate() {
        for (node, _) in animation.channels.iter().filter_map(|channel| channel.target.resolve()) {
            item("node", &document.nodes, node).map_err(|error| error.within(format_args!("animation {index}")))?;
            ranks[node].get_or_insert(UNSKINNED);
        }
    }
    // Without a skin to say which nodes are bones, one that an animated node carries, such as a hand, may be.
    for &node in downwards.iter().filter(|_| document.skins.is_empty()) {
        ranks[node] = ranks[node].or(parents[node].and_then(|parent| ranks[parent]));
    }
    let keep_all = ranks.iter().all(Option::is_none);
    for &node in downwards.iter().rev() {
        if keep_all || target_count(document, &document.nodes[node]) > 0 {
            ranks[node].get_or_insert(UNSKINNED);
        }
        if let Some((rank, parent)) = ranks[node].zip(parents[node]) {
            ranks[parent] = Some(rank.min(ranks[parent].unwrap_or(UNSKINNED)));
        }
    }
    Ok(ranks)
}

/// The nodes that a root leads to, each followed by its descendants, with siblings in the order of `key`.
fn depth_first<K: Ord>(parents: &[Option<usize>], key: impl Fn(usize) -> K) -> Vec<usize> {
    let mut sorted: Vec<usize> = (0..parents.len()).collect();
    sorted.sort_by_key(|&node| key(node));
    let (mut children, mut pending) = (vec![Vec::new(); parents.len()], Vec::new());
    for &node in sorted.iter().rev() {
        parents[node].map_or(&mut pending, |parent| &mut children[parent]).push(node);
    }
    let mut order = Vec::with_capacity(parents.len());
    while let Some(node) = pending.pop() {
        order.push(node);
        pending.append(&mut children[node]);
    }
    order
}

fn affine(columns: &[f64; 16]) -> DAffine3 {
    DAffine3::from_mat4(DMat4::from_cols_array(columns))
}

/// Some exporters write an identity matrix beside the parts, which then count.
fn stated_matrix(node: &Node) -> Option<DAffine3> {
    node.matrix.as_ref().map(affine).filter(|&matrix| matrix != DAffine3::IDENTITY)
}

pub fn local_matrix(node: &Node) -> DAffine3 {
    stated_matrix(node).unwrap_or_else(|| rest(node).to_affine())
}

fn rest(node: &Node) -> Transform {
    if let Some(matrix) = stated_matrix(node) {
        return decompose(matrix);
    }
    let unit =
        |rotation| if rotation == [0.0; 4] { rotation } else { xyzw(Transform::from_rotation(rotation).to_quat()) };
    Transform {
        translation: node.translation.unwrap_or_default(),
        rotation: node.rotation.map_or(Transform::IDENTITY.rotation, unit),
        scale: node.scale.unwrap_or([1.0; 3]),
    }
}
