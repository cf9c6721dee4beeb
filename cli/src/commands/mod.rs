//! The subcommands, one a file.

mod bake;
mod bench;
mod check;
mod demo;
mod info;
mod init;
mod pack;
mod run;
mod sample;
mod schema;
mod view;

use crate::failure::Result;
use crate::print::Printer;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Watch and inspect a graph or an asset in the browser
    View(view::View),
    /// Run a crowd on the built-in rig, with no files
    Demo(demo::Demo),
    /// List an asset's joints, skins, clips, curves and sizes
    Info(info::Info),
    /// Print one pose of a clip
    Sample(sample::Sample),
    /// Write a starter graph for an asset
    Init(init::Init),
    /// Check a graph against its asset
    Check(check::Check),
    /// Play a graph under a script, and report every frame
    Run(run::Run),
    /// Write what a graph plays as a GLB file or an animation texture
    Bake(bake::Bake),
    /// Time a crowd that runs a graph
    Bench(bench::Bench),
    /// Write a graph, its rig and its compressed clips as one file
    Pack(pack::Pack),
    /// Print the JSON Schema of graph files, for an editor's completion
    Schema(schema::Schema),
}

impl Command {
    pub fn run(&self, printer: &mut Printer) -> Result {
        match self {
            Self::View(command) => command.run(printer),
            Self::Demo(command) => command.run(printer),
            Self::Info(command) => command.run(printer),
            Self::Sample(command) => command.run(printer),
            Self::Init(command) => command.run(printer),
            Self::Check(command) => command.run(printer),
            Self::Run(command) => command.run(printer),
            Self::Bake(command) => command.run(printer),
            Self::Bench(command) => command.run(printer),
            Self::Pack(command) => command.run(printer),
            Self::Schema(command) => command.run(printer),
        }
    }
}
