//! Nodes' inputs from outside: reading them, and putting a value of the host's in place of one.

use crate::Compiled;
use crate::decide::Workspace;
use crate::decide::walk::Site;
use crate::expr::{Operand, Type};
use crate::model::ParameterType;
use crate::node::{Node, NodeId};
use throng_core::{Error, Result, find};

/// One input of a node, as the host and saves know it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct NodeInput {
    /// The way to it from the node's table.
    pub key: String,
    pub ty: Type,
    pub operand: Operand,
    /// In a graph that is `overridable`, the address of a flag and of the host's value after it.
    pub flag: Option<usize>,
    /// A control's `for_each` has compiled it before, for other joints. The host sees only the first.
    pub is_repeat: bool,
}

/// An input of the node that the host knows.
struct Input<'a> {
    /// The part of that node which has it.
    part: &'a Node,
    key: String,
    own: &'a NodeInput,
}

impl Compiled {
    /// The parts of a node, with what their keys begin with. The graph's own controls count as its output's.
    fn parts(&self, node: NodeId) -> impl Iterator<Item = (&Node, &'static str)> {
        let whole = self.node(self.output.node);
        let own = self.nodes.iter().filter(move |part| part.handle == node).map(|part| (part, ""));
        own.chain((self.handle_of(whole.children[0]) == node).then_some((whole, "graph.")))
    }

    fn inputs(&self, node: NodeId) -> impl Iterator<Item = Input<'_>> {
        self.parts(node).flat_map(|(part, prefix)| {
            let listed = part.inputs.iter().filter(|own| !own.is_repeat);
            listed.map(move |own| Input { part, key: format!("{prefix}{}", own.key), own })
        })
    }

    /// For each of some active nodes, the key, type and present value of each of its inputs.
    pub fn input_values(
        &self,
        state: &[u32],
        nodes: impl Iterator<Item = NodeId>,
        work: &mut Workspace,
    ) -> Vec<Vec<(String, ParameterType, [f32; 4])>> {
        self.rehearse(state, work, false, |step| {
            let mut value = |Input { part, key, own }| {
                let base = self.frame_of(step.state, part).ok()? + part.address as usize;
                Some((key, ParameterType::of(own.ty), step.vector(own.operand, Site { base, ..Site::GLOBAL })))
            };
            nodes.map(|node| self.inputs(node).filter_map(&mut value).collect()).collect()
        })
    }

    /// The index among a node's inputs of the one with this key, and its type.
    pub fn find_input(&self, node: NodeId, key: &str) -> Result<(usize, ParameterType)> {
        let inputs: Vec<Input> = self.inputs(node).collect();
        let index = find("input", key, inputs.iter().map(|input| input.key.as_str()))?;
        Ok((index, ParameterType::of(inputs[index].own.ty)))
    }

    /// Puts a value in place of one of a node's inputs or, with `None`, takes it away.
    pub fn set_override(&self, state: &mut [u32], node: NodeId, input: usize, value: Option<[f32; 4]>) -> Result<()> {
        let unasked = || Error::argument("inputs can be overridden only in a graph with `overridable = true`");
        let mut listed = self.parts(node).flat_map(|(part, _)| &part.inputs).filter(|own| !own.is_repeat);
        let (flag, ty) = listed.nth(input).and_then(|own| Some((own.flag?, own.ty))).ok_or_else(unasked)?;
        if value.is_some_and(|value| !ParameterType::of(ty).holds(&value)) {
            return Err(Error::argument(format!("the value is no {ty}")));
        }
        state[flag] = f32::from(value.is_some()).to_bits();
        state[flag + 1..][..ty.words()].copy_from_slice(&value.unwrap_or_default().map(f32::to_bits)[..ty.words()]);
        Ok(())
    }
}
