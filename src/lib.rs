//! Animation graphs compiled to flat bytecode and run with SIMD, for thousands of characters a frame.
//!
//! A [`Graph`] is compiled once, from a graph file or a [`Pack`]. A [`Crowd`] holds the characters that run it:
//! parameters go in, and skinning matrices, [events](Event) and [root motion](RootMotion) come out.
//!
//! ```no_run
//! use throng::{Crowd, Graph};
//!
//! let graph = Graph::load("hero.toml")?;
//! let speed = graph.parameter::<f32>("speed")?;
//!
//! let mut crowd = Crowd::new(&graph);
//! let hero = crowd.spawn();
//! crowd.set(hero, speed, 1.4)?;
//! crowd.update(1.0 / 60.0)?;
//! let matrices = crowd.skinning(hero, 0)?;
//! # Ok::<(), throng::Error>(())
//! ```
//!
//! Space is right-handed, with Y up and characters facing +Z, in metres and seconds. Quaternions are x, y, z, w.
//! The manual is the folder `docs` of throng's source.
//!
//! | Feature | Default | Adds |
//! | --- | --- | --- |
//! | `import` | on | reading glTF and BVH; without it, assets come from packs or from code |
//! | `fbx` | on | reading FBX, which needs a C compiler |
//! | `rayon` | on | threads of throng's own |
//! | `mint` | off | conversions for the vectors and matrices of other math crates |
//!
//! What these pages do not show, and the `throng-*` crates, may change in any release.

#![forbid(unsafe_code)]
#![cfg_attr(not(test), warn(clippy::disallowed_methods, clippy::disallowed_types))]

mod crowd;
mod event;
mod graph;
mod handle;
#[cfg(all(doctest, feature = "import", feature = "rayon"))]
mod manual;
mod scheduler;
mod socket;
mod source;
#[doc(hidden)]
pub mod unstable;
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
pub use source::{Deviation, Pack, PackOptions, Source};
pub use throng_core::asset::{Matrix3x4, Transform};
pub use throng_core::control::{DebugLine, LineKind};
pub use throng_core::ground::{Ground, GroundPlane, HeightField, Hit, Ray};
pub use throng_core::run::{Axes, Axis, Format, Layout, Output};
pub use throng_core::{Error, ErrorKind, Result};
pub use throng_graph::Segment;
pub use throng_graph::decide::{EventKind, PlayOptions};
pub use throng_graph::model::ParameterType;
pub use throng_graph::{model, outline};
pub use throng_simd::Backend;
pub use value::{ParameterValue, Value};

/// Rigs and clips, as [`import`] reads them or as code makes them.
pub mod asset {
    pub use throng_core::asset::{
        Asset, Clip, ClipEvent, Curve, Interpolation, Joint, JointTracks, Skeleton, Skin, Track,
    };
}

/// Reading rigs and clips from the files that tools save.
#[cfg(feature = "import")]
pub mod import {
    pub use throng_import::{
        BvhPositions, FootPlants, Imported, Mesh, Options, Report, Surface, TransferOptions, Up, cut, foot_plants,
        from_bytes, load, retarget, transfer_clips,
    };
}
