//! `throng check` compiles a graph and says what is in it.

use crate::failure::Result;
use crate::print::{Printer, count};
use crate::source::GraphSource;
use serde::Serialize;

#[derive(clap::Args)]
pub struct Check {
    /// Print the table of nodes and the pose bytecode
    #[arg(long)]
    bytecode: bool,
    /// Print the graph for Graphviz
    #[arg(long, conflicts_with_all = ["bytecode", "json"])]
    dot: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: GraphSource,
}

#[derive(Serialize)]
struct Report<'a> {
    joint_count: usize,
    state_bytes: usize,
    parameters: Vec<Parameter<'a>>,
    nodes: Vec<Node<'a>>,
    sets: Vec<Set<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    bytecode: Option<String>,
}

#[derive(Serialize)]
struct Parameter<'a> {
    name: &'a str,
    r#type: &'a str,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    values: &'a [String],
}

#[derive(Serialize)]
struct Node<'a> {
    name: &'a str,
    r#type: &'a str,
}

#[derive(Serialize)]
struct Set<'a> {
    name: &'a str,
}

impl Check {
    pub fn run(&self, printer: &mut Printer) -> Result {
        let graph = self.source.load()?.graph;
        if self.dot {
            return crate::dot::lines(graph.outline()).iter().try_for_each(|line| printer.line(line));
        }
        let node = |node| Ok(Node { name: graph.node_name(node)?, r#type: graph.node_kind(node)? });
        let report = Report {
            joint_count: graph.asset().skeleton().joints().len(),
            state_bytes: graph.state_bytes(),
            parameters: (graph.parameters().filter(|own| own.is_settable))
                .map(|own| Parameter { name: own.name, r#type: own.kind.name(), values: own.value_names })
                .collect(),
            nodes: graph.nodes().map(node).collect::<Result<_>>()?,
            sets: graph.animation_set_names().map(|name| Set { name }).collect(),
            bytecode: self.bytecode.then(|| graph.disassemble()),
        };
        if self.json {
            return printer.json(&report);
        }
        printer.line(format_args!(
            "{} is valid: {}, {}, {}, {} bytes a character",
            self.source.graph.display(),
            count(report.nodes.len(), "node"),
            count(report.parameters.len(), "parameter"),
            count(report.joint_count, "joint"),
            report.state_bytes
        ))?;
        report.bytecode.map_or(Ok(()), |bytecode| printer.lines(&format!("\n{bytecode}")))
    }
}
