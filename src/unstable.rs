//! For throng's own command line and C library. It may change in any release.

pub use crate::crowd::is_character_save;
pub use crate::source::is_pack;
#[cfg(not(feature = "import"))]
pub use crate::source::without_importers;
#[cfg(feature = "import")]
pub use crate::source::{asset_options, source_with_asset};
pub use throng_core::pack::MAGIC as PACK_MAGIC;
pub use throng_graph::document::{Document, KeyPath};
#[cfg(feature = "import")]
pub use throng_import::{Anatomy, GltfScene, anatomy, gltf_scene};
