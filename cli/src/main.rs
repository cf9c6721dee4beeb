//! The `throng` command.
//!
//! - `commands` has a file for each subcommand.
//! - `source` opens the assets and graphs that they name, `print` writes what they say, and `output` what they make.
//! - `flags`, `timing`, `shown`, `pose`, `names`, `normals` and `random` hold the little that several of them share.
//! - `script` is the timeline that `run` plays.
//! - `starter` writes a first graph for an asset, `dot` one for Graphviz, and `bake` what one plays.
//! - `humanoid` makes the built-in rig, and `picture` draws skeletons.
//! - `view` is the viewer: its server and its page.

#![forbid(unsafe_code)]

mod bake;
mod commands;
mod dot;
mod failure;
mod flags;
mod humanoid;
mod names;
mod normals;
mod output;
mod picture;
mod pose;
mod print;
mod random;
mod script;
mod shown;
mod source;
mod starter;
mod timing;
mod view;

use clap::Parser;
use failure::Failure;
use print::Printer;
use std::io::ErrorKind;
use std::process::ExitCode;

/// Runs, checks and inspects animation graphs.
#[derive(Parser)]
#[command(name = "throng", version)]
#[command(after_help = "In place of an asset or a graph, `demo` names the built-in one. Try `throng info demo`.")]
struct Arguments {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    let (command, mut printer) = (Arguments::parse().command, Printer::new());
    let (result, flushed) = (command.run(&mut printer), printer.flush());
    match result.and(flushed) {
        Ok(()) => ExitCode::SUCCESS,
        // The reader has all that it wants, as with `| head`.
        Err(Failure::Output(cause)) if cause.kind() == ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(failure) => {
            print::remark("error", failure);
            ExitCode::FAILURE
        }
    }
}
