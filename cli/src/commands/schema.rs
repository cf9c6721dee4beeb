//! `throng schema` prints the JSON Schema of graph files.

use crate::failure::Result;
use crate::print::Printer;
use throng::model::GraphDef;

#[derive(clap::Args)]
pub struct Schema {
    /// Changes nothing, since the schema is JSON
    #[arg(long, hide = true)]
    json: bool,
}

impl Schema {
    pub fn run(&self, printer: &mut Printer) -> Result {
        printer.lines(&GraphDef::schema())
    }
}
