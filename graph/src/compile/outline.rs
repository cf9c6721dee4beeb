//! Gathers a graph's [`Outline`] from what the resolver notes of each node.

use super::resolve::Resolver;
use super::tree::{Draft, Tree};
use crate::Variable;
use crate::expr::Expr;
use crate::model::{self, Argument, Input, ParameterType};
use crate::node::{Kind, NodeId};
use crate::outline::{self, Child, Outline};
use std::collections::BTreeMap;
use throng_simd::MinMax;

/// What a node's author wrote that the compiled node no longer has.
#[derive(Default)]
pub(crate) struct Notes {
    /// Its name, kind and children are filled in at the end.
    node: outline::Node,
    /// Of each child in a blend space.
    places: Vec<Vec<f32>>,
}

impl Resolver<'_> {
    pub(super) fn note_input(&mut self, key: &str, input: &Input, followed: Option<usize>) {
        let parameter = followed.and_then(|address| self.tree.variable_at(address)).filter(|own| own.is_parameter);
        let (text, parameter) = (self.written(input), parameter.map(|variable| variable.name.clone()));
        self.draft().notes.node.inputs.push(outline::Input { key: key.into(), text, parameter });
    }

    pub(super) fn note_bands(&mut self, expr: &Expr) {
        expr.find_bands(&mut |x, bounds| self.tree.bands.extend(followed(x).map(|address| (address, bounds))));
    }

    pub(crate) fn note_clips<'c>(&mut self, clips: impl Iterator<Item = &'c super::clip_names::ClipName>) {
        let names = clips.map(|clip| self.tree.names[clip.name.0 as usize].clone());
        self.draft().notes.node.clips = names.filter(|name| !name.is_empty()).collect();
    }

    /// Notes where the next child of a blend space is.
    pub(crate) fn note_place(&mut self, at: &[f32]) {
        self.draft().notes.places.push(at.into());
    }

    pub(crate) fn note_controls(&mut self, controls: &[model::Control]) {
        let outline = |control: &model::Control| outline::Control {
            kind: control.kind.name().into(),
            name: control.name.clone(),
        };
        self.draft().notes.node.controls = controls.iter().map(outline).collect();
    }

    /// Names that are no state's are passed over, since the machine itself refuses them.
    pub(crate) fn note_states(&mut self, machine: &model::StateMachine) {
        let state = |name: &String| machine.states.get_index_of(name);
        let outline = |transition: &model::Transition| {
            let parts = [("", &transition.when), ("exit ", &transition.exit), ("after ", &transition.after)];
            let part = |(key, input): (_, &Option<Input>)| Some(format!("{key}{}", self.written(input.as_ref()?)));
            Some(outline::Transition {
                from: transition.from.as_ref().map(|names| names.0.iter().filter_map(state).collect()),
                to: state(&transition.to)?,
                condition: parts.into_iter().filter_map(part).collect::<Vec<_>>().join(", "),
            })
        };
        self.draft().notes.node.transitions = machine.transitions.iter().filter_map(outline).collect();
        self.draft().notes.node.initial = machine.initial.as_ref().map_or(Some(0), state);
    }

    /// An input as text. One that only names a recipe's argument gives what the caller wrote.
    pub(super) fn written(&self, input: &Input) -> String {
        let Input::Text(text) = input else { return spelled(input) };
        match self.argument(text).map(|binding| binding.value) {
            Some(Argument::Value(given)) => spelled(given),
            _ => self.follow_text(text, &self.place).0,
        }
    }
}

fn spelled(input: &Input) -> String {
    match input {
        Input::Bool(flag) => flag.to_string(),
        Input::Number(number) => (*number as f32).to_string(),
        Input::Text(text) => text.clone(),
        Input::List(items) => format!("[{}]", items.iter().map(spelled).collect::<Vec<_>>().join(", ")),
    }
}

/// The address of the variable whose value an expression takes, at once or smoothed.
pub(super) fn followed(expr: &Expr) -> Option<usize> {
    expr.smoothed().map_or_else(|| expr.as_global(), followed)
}

impl Tree {
    pub(super) fn outline(&self) -> Outline {
        let is_handle = |draft: &&Draft| draft.node.is_handle();
        let handles: Vec<NodeId> = self.drafts.iter().filter(is_handle).map(|draft| draft.node.id).collect();
        let index = |id: NodeId| handles.partition_point(|&handle| handle < self.drafts[id.index()].node.handle);
        let mut nodes: Vec<outline::Node> = handles.iter().map(|&id| self.outline_node(id, index)).collect();

        let whole = &self.drafts[self.output.index()];
        let output = index(whole.node.children[0]);
        let of_graph = |input: &outline::Input| outline::Input { key: format!("graph.{}", input.key), ..input.clone() };
        nodes[output].inputs.extend(whole.notes.node.inputs.iter().map(of_graph));
        Outline { ranges: self.ranges(&nodes), nodes, output, controls: whole.notes.node.controls.clone() }
    }

    /// Joins the parts that the host sees as one node, from the innermost out.
    fn outline_node(&self, id: NodeId, index: impl Fn(NodeId) -> usize + Copy) -> outline::Node {
        let Draft { node, notes, .. } = &self.drafts[id.index()];
        if let Some(part) = node.inner.filter(|inner| self.drafts[inner.index()].node.handle == node.handle) {
            let mut joined = self.outline_node(part, index);
            joined.inputs.extend(notes.node.inputs.iter().cloned());
            joined.controls.extend(notes.node.controls.iter().cloned());
            return joined;
        }
        let child = |(slot, (&child, label)): (usize, (&NodeId, &String))| Child {
            node: index(child),
            label: label.clone(),
            at: notes.places.get(slot).cloned().unwrap_or_default(),
        };
        outline::Node {
            name: node.name.clone(),
            kind: if matches!(node.kind, Kind::Modifier(_)) { "recipe" } else { node.kind.name() },
            children: node.children.iter().zip(&node.labels).enumerate().map(child).collect(),
            ..notes.node.clone()
        }
    }

    fn ranges(&self, nodes: &[outline::Node]) -> BTreeMap<String, [f32; 2]> {
        let mut ranges = BTreeMap::new();
        let mut widen = |variable: Option<&Variable>, values: &[f32]| {
            let is_number =
                |own: &&Variable| own.is_parameter && matches!(own.kind, ParameterType::Float | ParameterType::Int);
            let Some(Variable { name, default, .. }) = variable.filter(is_number) else { return };
            for value in values {
                let [least, most] = ranges.entry(name.clone()).or_insert([default[0]; 2]);
                (*least, *most) = (value.smaller(*least), value.larger(*most));
            }
        };
        let variables: BTreeMap<_, _> = self.variables.iter().rev().map(|own| (&own.name, own)).collect();
        for (node, input) in nodes.iter().flat_map(|node| node.inputs.iter().map(move |input| (node, input))) {
            let along = |axis: usize| node.children.iter().filter_map(|child| child.at.get(axis).copied()).collect();
            let values: Vec<f32> = match input.key.as_str() {
                "x" => along(0),
                "y" => along(1),
                "index" if node.kind == "select" => vec![0.0, (node.children.len() - 1) as f32],
                key if matches!(key, "phase" | "start_phase") || key.ends_with(".weight") => vec![0.0, 1.0],
                _ => continue,
            };
            widen(input.parameter.as_ref().and_then(|name| variables.get(name).copied()), &values);
        }
        for (address, bounds) in &self.bands {
            widen(self.variable_at(*address), bounds);
        }
        ranges
    }
}
