//! `throng run` plays a graph for one character, and reports every frame.

mod frame;

use crate::failure::{Failure, Result};
use crate::flags::{GroundFlags, seconds};
use crate::picture::{self, Strip};
use crate::print::{self, Printer};
use crate::script::{Player, Script};
use crate::source::GraphSource;
use frame::Frame;
use std::path::PathBuf;
use throng::asset::Skeleton;

/// The rows that share their headings and their columns' widths.
const PAGE: usize = 1000;

#[derive(clap::Args)]
pub struct Run {
    /// A TOML or JSON timeline of parameter changes and commands
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// How many frames [default: the script's, or until a second after its last step]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    frames: Option<u64>,
    /// The seconds of one frame, such as 0.02 or 1/30 [default: the script's, or 1/60]
    #[arg(long, value_name = "S", value_parser = seconds)]
    dt: Option<f64>,
    /// Report these joints, with commas between, or `all`
    #[arg(long, value_name = "NAMES")]
    joints: Vec<String>,
    /// What the character's random choices follow from
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u32,
    #[command(flatten)]
    ground: GroundFlags,
    /// Draw eight frames, spread over the run, with controls, sockets, sweeps and the ground
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
    /// Print a line of JSON for each frame
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: GraphSource,
}

impl Run {
    pub fn run(&self, printer: &mut Printer) -> Result {
        self.png.as_deref().map(picture::check_path).transpose()?;
        let loaded = self.source.load()?;
        let script = Script::read(self.script.as_deref(), self.dt, &self.source)?;
        let mut player = Player::new(&script, &loaded, self.seed)?;
        self.ground.lay(&mut player.crowd);
        for loaded in [&loaded].into_iter().chain(script.graphs.values()) {
            self.find_joints(loaded.asset.skeleton()).map_err(|error| Failure::about("--joints", error))?;
        }
        let frames = self.frames.unwrap_or(script.frames);
        if let Some(warning) = script.unreached(frames) {
            print::remark("warning", warning);
        }

        let (mut strip, mut rows, mut printed) = (Strip::new(frames), Vec::new(), Ok(()));
        for index in 0..frames {
            player.advance()?;
            crate::pose::evaluate(&mut player.crowd, &[player.id])?;
            // A reload may have brought another rig.
            let joints = self.find_joints(player.crowd.graph().asset().skeleton())?;
            if self.png.is_some() {
                strip.watch(index, &mut player.crowd, player.id)?;
            }
            let frame = Frame::new(index, script.dt, &player.crowd, player.id, &joints)?;
            printed = printed.and_then(|()| {
                if self.json {
                    return printer.json(&frame);
                }
                rows.push(frame.row());
                if rows.len() == PAGE || index + 1 == frames {
                    printer.table(Frame::HEADINGS, rows.drain(..))
                } else {
                    Ok(())
                }
            });
            // The picture is still wanted when the reader has gone.
            if printed.is_err() && self.png.is_none() {
                break;
            }
        }
        self.png.as_ref().map_or(Ok(()), |path| strip.draw().save(path)).and(printed)
    }

    /// A joint's own name comes first, even if it is `all` or has a comma.
    fn find_joints(&self, skeleton: &Skeleton) -> throng::Result<Vec<usize>> {
        let find = |names: &String| match skeleton.find_joint(names) {
            Ok(joint) => Ok(vec![joint]),
            Err(_) if names == "all" => Ok((0..skeleton.joints().len()).collect()),
            Err(_) => names.split(',').map(|name| skeleton.find_joint(name.trim())).collect(),
        };
        Ok(self.joints.iter().map(find).collect::<throng::Result<Vec<_>>>()?.concat())
    }
}
