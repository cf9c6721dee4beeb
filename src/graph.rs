//! A compiled graph, and looking things up in it.

use crate::asset::Asset;
use crate::handle::GraphId;
use crate::model::{GraphDef, ParameterType};
use crate::outline::Outline;
use crate::{
    AnimationSet, Error, Format, Name, Node, Output, Parameter, ParameterValue, Result, Source, Transform, Value,
};
use std::fmt;
use std::marker::PhantomData;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use throng_core::find;
use throng_graph::Compiled;
use throng_graph::persist::StateMap;

/// A graph that is checked against its asset and ready to run. It never changes, and clones share it.
#[derive(Clone)]
pub struct Graph {
    pub(crate) id: GraphId,
    pub(crate) compiled: Arc<Compiled>,
    pub(crate) warnings: Arc<[String]>,
    state_map: Arc<OnceLock<StateMap>>,
}

/// A parameter or a named expression, as [`Graph::parameters`] lists them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ParameterInfo<'a> {
    /// What [`Graph::parameter`] finds it by.
    pub name: &'a str,
    /// Its type.
    pub kind: ParameterType,
    /// The host sets it, rather than an expression.
    pub is_settable: bool,
    /// Its value in a new character.
    pub default_value: Value,
    /// The names of an int's values, from 0 up.
    pub value_names: &'a [String],
}

impl Graph {
    /// Reads a pack, or a graph file and the files that it names, and compiles it.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Source::load(&path)?.compile().map_err(|error| error.in_file(path.as_ref()))
    }

    /// Compiles a pack that is in memory, at any address. The graph does not borrow it.
    pub fn from_pack(bytes: &[u8]) -> Result<Self> {
        Source::from_pack(bytes)?.compile()
    }

    /// Checks a graph against an asset and compiles it. The graph's own `asset` and `import` are not read, and a
    /// group's `feet` are refused. [`Source::new`] applies `import` and `feet`.
    pub fn compile(definition: &GraphDef, asset: &Asset) -> Result<Self> {
        let compiled = Arc::new(throng_graph::compile(definition, asset)?);
        Ok(Self { warnings: compiled.warnings().into(), compiled, id: GraphId::next(), state_map: Arc::default() })
    }

    /// What the importers found doubtful, left out or could not match, and then what the graph says to no effect.
    /// They are sentences for the user.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The rig and clips, with the events and curves that the graph adds.
    ///
    /// Clips from a pack are here without their tracks, to save memory. [`Source::asset`] has those.
    pub fn asset(&self) -> &Asset {
        self.compiled.asset()
    }

    /// The parameter, or named expression, of this name.
    pub fn parameter<T: ParameterValue>(&self, name: &str) -> Result<Parameter<T>> {
        let index = self.compiled.find_variable(name)?;
        let throng_graph::Variable { kind, default, .. } = self.compiled.variables()[index];
        if T::from_value(Value::decode(kind, default)).is_none() {
            let wanted = std::any::type_name::<T>();
            return Err(Error::argument(format!("parameter `{name}` is of type {}, not `{wanted}`", kind.name())));
        }
        Ok(self.parameter_at(index))
    }

    /// The handle for a variable, which must be of this type.
    pub(crate) fn parameter_at<T>(&self, index: usize) -> Parameter<T> {
        let throng_graph::Variable { kind, is_parameter: is_settable, address, .. } = self.compiled.variables()[index];
        Parameter {
            graph: self.id,
            index: index as u32,
            address: address as u32,
            kind,
            is_settable,
            value: PhantomData,
        }
    }

    /// The number that one of an int's named values stands for.
    pub fn value<T>(&self, parameter: Parameter<T>, name: &str) -> Result<i32> {
        let variable = &self.compiled.variables()[self.id.accept(parameter.graph, parameter.index as usize)?];
        let index = find("value", name, variable.values.iter().map(String::as_str));
        Ok(index.map_err(|error| error.within(format_args!("parameter `{}`", variable.name)))? as i32)
    }

    /// The parameters and named expressions.
    pub fn parameters(&self) -> impl ExactSizeIterator<Item = ParameterInfo<'_>> {
        self.compiled.variables().iter().map(|own| ParameterInfo {
            name: &own.name,
            kind: own.kind,
            is_settable: own.is_parameter,
            default_value: Value::decode(own.kind, own.default),
            value_names: &own.values,
        })
    }

    /// The node of this name. One that was written in place is named after its parent, as in `body/idle`.
    pub fn node(&self, name: &str) -> Result<Node> {
        Ok(Node(self.id, self.compiled.find_node(name)?))
    }

    /// The nodes that the output depends on.
    pub fn nodes(&self) -> impl Iterator<Item = Node> {
        self.compiled.handles().map(|node| Node(self.id, node))
    }

    /// A node's name.
    pub fn node_name(&self, node: Node) -> Result<&str> {
        Ok(self.compiled.node_name(self.id.accept(node.0, node.1)?))
    }

    /// A node's `type`, such as `select`. For a `recipe` node it is that of the recipe's output.
    pub fn node_kind(&self, node: Node) -> Result<&'static str> {
        Ok(self.compiled.node_kind(self.id.accept(node.0, node.1)?))
    }

    /// The nodes that a node takes poses from.
    pub fn node_children(&self, node: Node) -> Result<impl Iterator<Item = Node>> {
        Ok(self.compiled.node_children(self.id.accept(node.0, node.1)?).map(|child| Node(self.id, child)))
    }

    /// The graph's structure, for drawing it. Its nodes are in the order of [`Graph::nodes`].
    pub fn outline(&self) -> &Outline {
        self.compiled.outline()
    }

    /// The handle for the name of a clip, event or state that the graph uses.
    pub fn name(&self, text: &str) -> Result<Name> {
        Ok(Name(self.id, self.compiled.find_name(text)?))
    }

    /// The names of all clips, events and states that the graph uses. The first is the empty name.
    pub fn names(&self) -> impl ExactSizeIterator<Item = Name> {
        self.compiled.names().map(|name| Name(self.id, name))
    }

    /// The text of a name.
    pub fn text(&self, name: Name) -> Result<&str> {
        Ok(self.compiled.name(self.id.accept(name.0, name.1)?))
    }

    /// The animation set of this name.
    pub fn animation_set(&self, name: &str) -> Result<AnimationSet> {
        Ok(AnimationSet(self.id, find("animation set", name, self.animation_set_names())?))
    }

    /// The names of the animation sets.
    pub fn animation_set_names(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.compiled.sets().iter().map(String::as_str)
    }

    /// The bytes that one character's `output` takes.
    pub fn output_bytes(&self, output: Output) -> Result<usize> {
        let (skin, skins) =
            (if let Output::Skinning(skin) = output { skin } else { 0 }, self.asset().skins().len().max(1));
        let missing = || Error::argument(format!("there is no skin {skin}; the asset has {skins}"));
        self.compiled.program().output_bytes(output).ok_or_else(missing)
    }

    /// The bytes that one character's `output` takes in a format. It is an error if that output cannot be had so.
    pub fn output_bytes_in(&self, output: Output, format: Format) -> Result<usize> {
        if format.needs_place(output) && self.compiled.world().is_none() {
            return Err(Error::argument(
                "an output in the world needs the graph to have the parameters `position`, a vec3, and `rotation`, a quat",
            ));
        }
        format.bytes(output, self.output_bytes(output)?)
    }

    /// The bytes that the clips take, in the form that is played.
    pub fn clip_bytes(&self) -> usize {
        self.compiled.program().clip_bytes()
    }

    /// Where the model sits on the host's object.
    pub fn model_offset(&self) -> Transform {
        self.compiled.model_place().map_or(Transform::IDENTITY, |place| Transform {
            translation: place.translation.to_array(),
            rotation: place.rotation.to_array(),
            ..Transform::IDENTITY
        })
    }

    /// Whether it has controls that only [`Crowd::evaluate_after_physics`](crate::Crowd::evaluate_after_physics) runs.
    pub fn waits_for_physics(&self) -> bool {
        self.compiled.program().waits_for_physics()
    }

    /// The bytes that each character takes, without its outputs.
    pub fn state_bytes(&self) -> usize {
        size_of::<u32>() * self.compiled.state_words()
            + size_of::<throng_simd::Line>() * self.compiled.program().memory_lines()
    }

    /// Made on first use, since many hosts never take state out.
    pub(crate) fn state_map(&self) -> &StateMap {
        self.state_map.get_or_init(|| StateMap::new(&self.compiled))
    }

    /// The table of nodes and the pose bytecode, for people to read. Its form may change in any release.
    pub fn disassemble(&self) -> String {
        self.compiled.to_string()
    }
}

impl fmt::Debug for Graph {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (nodes, joints) = (self.nodes().count(), self.asset().skeleton().joints().len());
        formatter.debug_struct("Graph").field("nodes", &nodes).field("joints", &joints).finish_non_exhaustive()
    }
}
