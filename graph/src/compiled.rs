//! A graph that is ready to run.

use crate::attach::Attachments;
use crate::attach::joint_read::JointRead;
use crate::decide::Workspace;
use crate::decide::clock::Group;
use crate::decide::fold::Fold;
use crate::decide::playable::Playable;
use crate::decide::state::{Header, Layout};
use crate::decide::status::Watch;
use crate::expr::{Code, Operand};
use crate::inputs::NodeInput;
use crate::model::ParameterType;
use crate::node::shared::Shared;
use crate::node::{Node, NodeId};
use crate::outline::Outline;
use crate::words::view;
use bytemuck::{Pod, Zeroable};
use indexmap::IndexSet;
use std::fmt;
use throng_core::asset::Asset;
use throng_core::program::Program;
use throng_core::run::States;
use throng_core::{Result, find};

/// The name of a clip, event or state, as an index into a graph's list of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct NameId(pub u32);

impl NameId {
    /// The empty name, which every graph has.
    pub const EMPTY: Self = Self(0);
}

/// A parameter or a named expression.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Variable {
    pub name: String,
    pub kind: ParameterType,
    /// The host sets it, rather than an expression.
    pub is_parameter: bool,
    /// The engine sets it, for a call such as `pos(joint)`.
    pub(crate) is_reading: bool,
    /// Its first word in a character's state. Each component is the bits of an `f32`.
    pub address: usize,
    pub default: [f32; 4],
    /// The names of an int's values.
    pub values: Vec<String>,
}

/// Words of the state that each step sets from an expression.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Assignment {
    pub address: usize,
    pub words: usize,
    pub value: Operand,
}

/// An event that an expression fires.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Emitter {
    pub name: NameId,
    pub when: Operand,
    pub is_trigger: bool,
    /// Each with its number of floats.
    pub values: Vec<(usize, Operand)>,
    /// The word that remembers the condition.
    pub address: usize,
}

/// Everything that the characters of one graph share. It never changes.
#[derive(Clone, Debug, PartialEq)]
pub struct Compiled {
    pub(crate) asset: Asset,
    pub(crate) program: Program,
    pub(crate) nodes: Vec<Node>,
    pub(crate) output: Fold,
    pub(crate) code: Code,
    pub(crate) variables: Vec<Variable>,
    /// Their indices, in the order of their names.
    pub(crate) variables_by_name: Vec<u32>,
    /// The named expressions, in an order in which each follows those that it reads.
    pub(crate) assignments: Vec<Assignment>,
    pub(crate) emitters: Vec<Emitter>,
    pub(crate) watches: Vec<Watch>,
    pub(crate) joint_reads: Vec<JointRead>,
    pub(crate) attachments: Attachments,
    pub(crate) slots: Vec<NodeId>,
    /// Each before the shared nodes that it uses.
    pub(crate) shared: Vec<Shared>,
    pub(crate) groups: Vec<Group>,
    /// In step with the program's clips.
    pub(crate) library: Vec<Playable>,
    pub(crate) names: IndexSet<String>,
    pub(crate) sets: Vec<String>,
    pub(crate) warnings: Vec<String>,
    /// The recipes that come with throng that it uses.
    pub(crate) shipped: IndexSet<&'static str>,
    pub(crate) layout: Layout,
    /// The most nodes and clips that one step can visit.
    pub(crate) max_visits: usize,
    /// The most events that one character has in one advance, beside the ends of ranged events and the overflow's.
    pub(crate) max_events: usize,
    /// What a step must do beside the walk and the tick. A graph pays only for what it uses.
    pub(crate) has_services: bool,
    pub(crate) has_deadlines: bool,
    pub(crate) has_clip_events: bool,
    /// The state of a character that was just spawned.
    pub(crate) template: Vec<u32>,
    pub(crate) outline: Outline,
}

impl Compiled {
    /// The asset, with the events and curves that the graph adds.
    pub fn asset(&self) -> &Asset {
        &self.asset
    }

    /// What the graph says to no effect, each with its place.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The pose bytecode.
    #[inline]
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// The parameters and named expressions.
    pub fn variables(&self) -> &[Variable] {
        &self.variables
    }

    /// The index of the first variable of this name.
    pub fn find_variable(&self, name: &str) -> Result<usize> {
        let name_of = |&index: &u32| self.variables[index as usize].name.as_str();
        let place = self.variables_by_name.partition_point(|index| name_of(index) < name);
        let index = self.variables_by_name.get(place).filter(|index| name_of(index) == name);
        let known = self.variables.iter().map(|variable| variable.name.as_str());
        index.map(|&index| index as usize).ok_or_else(|| throng_core::Error::unknown("parameter", name, known))
    }

    /// Its structure, as it was written.
    pub fn outline(&self) -> &Outline {
        &self.outline
    }

    /// The names of the animation sets.
    pub fn sets(&self) -> &[String] {
        &self.sets
    }

    /// The asset's clips that play in the graph's `group`th sync group.
    pub fn clips_in_group(&self, group: usize) -> std::collections::BTreeSet<usize> {
        let members = self.library.iter().filter(|clip| clip.groups.iter().any(|&own| usize::from(own) == group));
        members.filter_map(|clip| clip.source).collect()
    }

    /// The words of one character's state.
    #[inline]
    pub fn state_words(&self) -> usize {
        self.layout.words
    }

    /// A crowd's blocks of state, as evaluating reads them.
    pub fn states<'a>(&self, words: &'a mut [u32]) -> States<'a> {
        States { words, stride: self.layout.words, tape: self.layout.tape, world: self.layout.world }
    }

    /// The addresses of the `position` and `rotation` that place a character in the world, if the graph has both.
    pub fn world(&self) -> Option<[usize; 2]> {
        let address = |name: &str, kind| {
            self.variables.iter().find(|own| own.name == name && own.kind == kind).map(|own| own.address)
        };
        Some([address("position", ParameterType::Vec3)?, address("rotation", ParameterType::Quat)?])
    }

    /// Whether any character can ever have an event.
    pub fn has_events(&self) -> bool {
        self.has_clip_events || self.has_deadlines || !self.emitters.is_empty() || !self.layout.turrets.is_empty()
    }

    /// Makes `state` that of a new character, whose random choices follow from `seed`.
    pub fn reset(&self, state: &mut [u32], seed: u32) {
        state.copy_from_slice(&self.template);
        view::<Header>(state, 0).seed = seed;
    }

    pub(crate) fn make_template(&mut self) {
        let mut state = vec![0; self.layout.words];
        for variable in &self.variables {
            let words = variable.kind.value_type().words();
            state[variable.address..][..words].copy_from_slice(bytemuck::cast_slice(&variable.default[..words]));
        }
        crate::decide::root_motion::reset(self, &mut state);
        self.levels().inspect(|levels| levels.reset(&mut state));
        self.prime_watches(&mut state, &mut Workspace::new(self));
        self.replan(&mut state, &mut Workspace::new(self));
        self.template = state;
    }

    /// Every name, from the empty one on.
    pub fn names(&self) -> impl ExactSizeIterator<Item = NameId> {
        (0..self.names.len() as u32).map(NameId)
    }

    /// The text of a name.
    pub fn name(&self, name: NameId) -> &str {
        self.names.get_index(name.0 as usize).map_or("", String::as_str)
    }

    /// The clip, event or state of this name.
    pub fn find_name(&self, name: &str) -> Result<NameId> {
        let known = self.names.iter().skip(1).map(String::as_str);
        let index = self
            .names
            .get_index_of(name)
            .ok_or_else(|| throng_core::Error::unknown("clip, event or state", name, known))?;
        Ok(NameId(index as u32))
    }

    #[inline(always)]
    pub(crate) fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()]
    }

    /// The nodes that the host can name, in the order of the file's references.
    pub fn handles(&self) -> impl Iterator<Item = NodeId> + Clone {
        self.nodes.iter().filter(|node| node.is_handle()).map(|node| node.id)
    }

    /// Whether the host could have been given this node.
    pub fn is_valid_handle(&self, id: NodeId) -> bool {
        self.nodes.get(id.index()).is_some_and(|node| node.is_used && node.handle == id)
    }

    /// The node that the host knows this one as: itself, or the outermost of those that wrap it.
    pub fn handle_of(&self, node: NodeId) -> NodeId {
        self.node(node).handle
    }

    /// The node of this name.
    pub fn find_node(&self, name: &str) -> Result<NodeId> {
        let index = find("node", name, self.handles().map(|id| self.node_name(id)))?;
        Ok(self.handles().nth(index).unwrap_or_default())
    }

    /// A node's name. One that was written in place is named after its parent: `parent/label`.
    pub fn node_name(&self, node: NodeId) -> &str {
        &self.node(node).name
    }

    /// A node's `type`.
    pub fn node_kind(&self, node: NodeId) -> &'static str {
        self.innermost(node).kind.name()
    }

    /// The nodes that a node takes poses from.
    pub fn node_children(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        self.innermost(node).children.iter().map(|&child| self.node(child).handle)
    }

    /// What a node comes to once rates, controls, sharing and recipes are seen through.
    pub(crate) fn innermost(&self, id: NodeId) -> &Node {
        let node = self.node(id);
        node.inner.map_or(node, |inner| self.innermost(inner))
    }
}

impl fmt::Display for Compiled {
    /// Both programs as text: the table of nodes that decides, then the pose bytecode.
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Layout { tape, words, .. } = self.layout;
        writeln!(out, "; decide: {} bytes of state, of which the tape takes {}", 4 * words, 4 * (words - tape))?;
        for Variable { name, kind, address, .. } in &self.variables {
            writeln!(out, "; word {address}: {} {name:?}", kind.name())?;
        }
        for node in self.nodes.iter().filter(|node| node.is_used) {
            let children: Vec<usize> = node.children.iter().map(|child| child.index()).collect();
            writeln!(
                out,
                "{:4}  {:13} {:?} at {} of its frame <- {children:?}",
                node.id.index(),
                node.kind.name(),
                node.name,
                node.address
            )?;
            for NodeInput { key, operand, .. } in &node.inputs {
                writeln!(
                    out,
                    "        {key} = {}",
                    self.code.disassemble(*operand).trim_end().replace('\n', "\n          ")
                )?;
            }
        }
        write!(out, "{}", self.program)
    }
}
