//! The flags for reading an asset.

use super::{is_asset, is_demo};
use crate::{humanoid, print};
use clap::{Args, ValueEnum};
use std::path::Path;
use throng::asset::Asset;
use throng::unstable::is_pack;
use throng::{Error, Result, Source, import};

#[derive(Args, Clone)]
#[command(next_help_heading = "Reading the asset")]
pub struct ImportFlags {
    /// Keep the file's own units and axes, rather than convert to metres with Y up
    #[arg(long, conflicts_with_all = ["unit", "up"])]
    file_space: bool,
    /// Metres in one of the file's units, such as 0.01 for centimetres
    #[arg(long, value_name = "METRES", value_parser = unit)]
    unit: Option<f64>,
    /// The axis that points up in the file
    #[arg(long, value_name = "AXIS", ignore_case = true)]
    up: Option<Up>,
    /// Whether a BVH file's position channels replace a joint's offset or add to it [default: by the first frame]
    #[arg(long, value_name = "MODE", ignore_case = true)]
    bvh_positions: Option<BvhPositions>,
    /// Let a glTF file name buffers outside its own folder
    #[arg(long)]
    allow_outside_folder: bool,
    /// The most to read for one asset
    #[arg(long, value_name = "N", default_value_t = import::Options::default().max_bytes)]
    max_bytes: u64,
    /// An asset may decode to 64 MiB plus this many times its size
    #[arg(long, value_name = "TIMES", default_value_t = import::Options::default().max_expansion)]
    max_expansion: u32,
    #[arg(skip)]
    pub(super) meshes: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Up {
    Y,
    Z,
}

#[derive(Clone, Copy, ValueEnum)]
enum BvhPositions {
    Replace,
    Add,
}

fn unit(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|unit: &f64| unit.is_finite() && *unit > 0.0).ok_or("expected a number over 0")
}

impl ImportFlags {
    /// The asset that an argument names. It prints the importer's warnings.
    pub fn load(&self, path: &Path) -> Result<Asset> {
        Ok(self.load_with_meshes(path)?.0)
    }

    /// There are meshes only after `GraphSource::with_meshes`.
    pub fn load_with_meshes(&self, path: &Path) -> Result<(Asset, Vec<import::Mesh>)> {
        if is_demo(path) {
            return Ok((humanoid::asset()?, Vec::new()));
        }
        if is_pack(path) {
            return Ok((self.load_pack(path)?.asset, Vec::new()));
        }
        if path.is_file() && path.extension().is_some_and(|own| own.eq_ignore_ascii_case("toml")) && !is_asset(path) {
            return Err(Error::invalid("this is no asset; for a graph, try `throng check`").in_file(path));
        }
        let imported = import::load(path, &self.options())?;
        for warning in &imported.warnings {
            print::remark("warning", format_args!("{}: {warning}", path.display()));
        }
        Ok((imported.asset, imported.meshes))
    }

    pub(super) fn load_pack(&self, path: &Path) -> Result<Source> {
        if self.options().meshes(false) != import::Options::default() {
            print::remark(
                "warning",
                format_args!("{}: the flags for reading assets do nothing to a pack", path.display()),
            );
        }
        Source::load(path)
    }

    pub fn options(&self) -> import::Options {
        let mut options = import::Options::default();
        options.file_space = self.file_space;
        options.unit = self.unit;
        options.meshes = self.meshes;
        options.allow_outside_folder = self.allow_outside_folder;
        (options.max_bytes, options.max_expansion) = (self.max_bytes, self.max_expansion);
        options.up = self.up.map(|up| match up {
            Up::Y => import::Up::Y,
            Up::Z => import::Up::Z,
        });
        options.bvh_positions = self.bvh_positions.map(|positions| match positions {
            BvhPositions::Replace => import::BvhPositions::Replace,
            BvhPositions::Add => import::BvhPositions::Add,
        });
        options
    }
}
