//! Turns what a graph plays into files for other tools.
//!
//! `take` records the poses. `texture` writes them for the GPU, and `animation` as keys of a glTF `document`, whose
//! `scene` is the source file's own or else is made from its meshes or its bones.

mod animation;
mod document;
mod scene;
mod shapes;
mod take;
mod texture;

pub use scene::Scene;
pub use take::{Recorder, Take};
pub use texture::Texture;
