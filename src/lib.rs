#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]
#![cfg_attr(not(test), warn(clippy::disallowed_methods, clippy::disallowed_types))]

mod crowd;
mod event;
mod graph;
mod handle;
mod scheduler;
mod socket;
mod source;
mod value;

pub use crowd::{
    ActiveNode, Budget, CharacterId, Crowd, CrowdOptions, Detail, Driven, Dropped, InstructionCost, NodeStatus,
    Profile, RootMotion, Skipped, Target, Work,
};
pub use event::Event;
pub use graph::{Graph, ParameterInfo};
pub use handle::{AnimationSet, Name, Node, Parameter};
pub use scheduler::Scheduler;
#[cfg(feature = "rayon")]
pub use scheduler::ThreadPool;
pub use socket::{Bounds, Socket, SocketInfo, Sweep};
pub use source::{Deviation, Pack, Source};
pub use throng_core::asset::{Matrix3x4, Transform};
pub use throng_core::control::{DebugLine, LineKind};
pub use throng_core::ground::{Ground, GroundPlane, HeightField, Hit, Ray};
pub use throng_core::run::{Axes, Axis, Format, Layout, Output};
pub use throng_core::{Error, ErrorKind, Result};
pub use throng_graph::Segment;
pub use throng_graph::decide::{EventKind, PlayOptions};
#[doc(hidden)]
pub use throng_graph::document;
pub use throng_graph::{model, outline};
pub use throng_simd::Backend;
pub use value::{ParameterValue, Value};

#[cfg(all(doctest, feature = "rayon"))]
#[doc = include_str!("../docs/embedding.md")]
struct Embedding;

/// Rigs and clips, as [`import`](crate::import) reads them or as code makes them.
pub mod asset {
    pub use throng_core::asset::{
        Asset, Clip, ClipEvent, Curve, Interpolation, Joint, JointTracks, Skeleton, Skin, Track,
    };
}

/// Reading rigs and clips from the files that tools save.
#[cfg(feature = "import")]
pub mod import {
    pub use throng_import::{
        Anatomy, BvhPositions, FootPlants, GltfScene, Imported, Mesh, Options, Report, Surface, TransferOptions, Up,
        anatomy, cut, foot_plants, from_bytes, gltf_scene, load, retarget, transfer_clips,
    };
}
