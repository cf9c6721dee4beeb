//! `throng view` serves the viewer.

use crate::failure::Result;
use crate::flags::from_one_to;
use crate::print::Printer;
use crate::source::GraphSource;
use crate::view::{MAX_CHARACTERS, Server, Session};

#[derive(clap::Args)]
#[command(mut_arg("graph", optional_file))]
pub struct View {
    /// How many characters [default: 400 in the demo, else 1]
    #[arg(long, value_name = "N", value_parser = from_one_to(MAX_CHARACTERS as u32))]
    characters: Option<usize>,
    /// The port on 127.0.0.1; 0 is any free one [default: 7411, or any free one if that is taken]
    #[arg(long, value_name = "PORT")]
    port: Option<u16>,
    /// Start with time stopped
    #[arg(long)]
    paused: bool,
    #[command(flatten)]
    source: GraphSource,
}

fn optional_file(graph: clap::Arg) -> clap::Arg {
    let help = "A graph file, a pack, or a glTF, FBX or BVH file";
    graph.required(false).default_value("demo").value_name("FILE").help(help)
}

impl View {
    pub fn run(&self, printer: &mut Printer) -> Result {
        let server = Server::bind(self.port)?;
        let session = Session::open(self.source.clone(), self.characters, self.paused)?;
        printer.line(server.address())?;
        printer.flush()?;
        server.serve(session)
    }
}
