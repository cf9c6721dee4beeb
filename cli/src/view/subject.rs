//! What is shown: a graph with its rig and meshes, or an asset under a graph that plays its clips.

use super::watch::Watch;
use crate::picture::{self, Bounds};
use crate::source::{self, GraphSource};
use glam::Vec3;
use serde::Serialize;
use serde_json::json;
use std::path::Path;
use throng::import::Mesh;
use throng::model::GraphDef;
use throng::{Crowd, CrowdOptions, Graph, Matrix3x4, Output, Result, Source};

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Demo,
    Graph,
    Asset,
}

pub struct Subject {
    pub kind: Kind,
    /// The file, as the command line names it.
    pub title: String,
    pub source: Source,
    pub graph: Graph,
    /// A new character's joints in model space.
    pub first_pose: Vec<Matrix3x4>,
    /// Around its meshes or bones in that pose.
    pub bounds: Bounds,
}

impl Kind {
    fn of(arguments: &GraphSource) -> Self {
        if source::is_asset(&arguments.graph) {
            Self::Asset
        } else if source::is_demo(&arguments.graph) {
            Self::Demo
        } else {
            Self::Graph
        }
    }
}

impl Subject {
    /// The files that [`Subject::load`] is about to read.
    pub fn watch(arguments: &GraphSource) -> Watch {
        // The graph's time is taken before it is read for the names of the others.
        Watch::new([arguments.graph.clone()]).and(Watch::new(arguments.files(&arguments.graph)))
    }

    pub fn load(arguments: &GraphSource) -> Result<Self> {
        let (kind, path, arguments) = (Kind::of(arguments), &arguments.graph, arguments.clone().with_meshes());
        let source = if kind == Kind::Asset { clip_player(&arguments, path)? } else { arguments.read(path)? };
        let graph = source::compile(&source, path)?;

        let mut crowd = Crowd::with_options(&graph, CrowdOptions::default().threads(1).outputs([Output::Model]))?;
        let id = crowd.spawn();
        crowd.update(0.0)?;
        let first_pose = crowd.model(id)?.to_vec();
        let bounds = match &source.meshes[..] {
            [] => Bounds::of(picture::figure(graph.asset(), &first_pose).into_iter().flat_map(|bone| bone.ends)),
            meshes => Bounds::of(meshes.iter().flat_map(|mesh| rough_vertices(mesh, &first_pose))),
        };
        Ok(Self { kind, title: path.display().to_string(), source, graph, first_pose, bounds })
    }

    /// A character's longest side, which sets the scale of everything else, since not every file is in metres.
    pub fn size(&self) -> f32 {
        Some(self.bounds.size().max_element()).filter(|size| size.is_normal()).unwrap_or(1.0)
    }
}

/// A slot of all the asset's clips, which starts with one that idles.
fn clip_player(arguments: &GraphSource, path: &Path) -> Result<Source> {
    let (asset, meshes) = arguments.import.load_with_meshes(path)?;
    let names = || asset.clips().iter().map(|clip| &clip.name);
    let idle = names().filter(|name| name.to_lowercase().contains("idle")).min_by_key(|name| name.len());
    let node = match idle.or(names().next()) {
        Some(first) => json!({ "type": "slot", "default": first }),
        None => json!({ "type": "host_pose" }),
    };
    let definition = GraphDef::embedded(&json!({ "output": "clips", "nodes": { "clips": node } }).to_string())?;
    let mut source = Source::new(definition, asset)?;
    source.meshes = meshes;
    Ok(source)
}

/// Where each vertex would be if it followed only its strongest joint.
fn rough_vertices<'a>(mesh: &'a Mesh, pose: &[Matrix3x4]) -> impl Iterator<Item = Vec3> + use<'a> {
    let skinning = |(&joint, bind): (&usize, &Matrix3x4)| pose[joint].to_affine() * bind.to_affine();
    let matrices = Vec::from_iter(mesh.skin.joints.iter().zip(&mesh.skin.inverse_binds).map(skinning));
    mesh.positions.iter().zip(&mesh.joints).map(move |(&position, joints)| {
        matrices[joints[0] as usize].transform_point3(Vec3::from(position).as_dvec3()).as_vec3()
    })
}
