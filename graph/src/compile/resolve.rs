//! From the model to a [`Tree`]: what each kind of node uses to look up its names.
//!
//! A method that takes a `key` reports any fault at that key of the table that is being resolved.

use super::clip_names::SetTable;
use super::controls::ControlNames;
use super::parts;
use super::scope::{Binding, Place, Scope};
use super::tree::{Clocking, Draft, Tree};
use super::variables::Variables;
use crate::NameId;
use crate::decide::clock::Group;
use crate::decide::events::{DEFAULT_EVENTS, MAX_EVENTS};
use crate::decide::fade::FadePlace;
use crate::decide::inertia::Inertia;
use crate::decide::stage::Stage;
use crate::decide::state::{Header, words};
use crate::document;
use crate::expr::{Operand, Type};
use crate::model::{self, Argument, Control, GraphDef, Input, Pace, Pose, Syncing};
use crate::node::controlled::Controlled;
use crate::node::modifier::Modifier;
use crate::node::{Kind, Node, NodeId};
use indexmap::IndexSet;
use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use throng_core::asset::Asset;
use throng_core::{Error, Result};

/// The most nodes that a graph may have, with its recipes inlined and each use of a shared one counted.
const MAX_NODES: usize = 1 << 16;
/// How deeply nodes, and expressions that name others, may nest.
const MAX_DEPTH: usize = 100;

/// How many poses of a state machine, random node or slot can be fading at once, by default.
const DEFAULT_FADING: usize = 4;
/// The highest `max_fading` that a node can have.
pub const MAX_CHANNELS: usize = 32;

pub(crate) struct Resolver<'m> {
    pub graph: &'m GraphDef,
    pub asset: &'m Asset,
    pub tree: Tree,
    /// The table that is being resolved.
    pub(super) place: Place,
    /// The node that is being made.
    pub(super) current: NodeId,
    pub(super) scopes: Vec<Scope<'m>>,
    /// The named nodes that have been reached, by scope and name.
    pub(super) named: BTreeMap<(usize, String), NodeId>,
    /// Those of them that are not finished, outermost first.
    open: Vec<NodeId>,
    depth: usize,
    /// The further uses of named nodes, each of which becomes a node.
    reuses: usize,
    /// What the graph has come to so far, and the skeleton's [`parts::height`].
    pub(super) parts: Cell<usize>,
    pub(super) height: usize,
    /// The size of each recipe that has been used, in parts.
    pub(super) recipe_parts: BTreeMap<&'m str, usize>,
    pub(super) variables: Variables,
    pub(super) sets: SetTable,
    /// The names of the asset's clips, in their order.
    pub(super) asset_clips: IndexSet<&'m str>,
    /// The names of clips that nodes have asked for.
    pub(super) played_names: BTreeSet<&'m str>,
    pub(super) control_names: ControlNames,
    /// The joints that names stand in for within a control's `for_each`, and where each was written.
    pub(super) stand_ins: BTreeMap<&'m str, (&'m str, Place)>,
}

pub(super) fn resolve(graph: &GraphDef, asset: &Asset) -> Result<Tree> {
    let scope = Scope::of_graph(graph);
    let mut cx = Resolver {
        graph,
        asset,
        tree: Tree::default(),
        place: scope.place.clone(),
        current: NodeId::default(),
        scopes: vec![scope],
        named: BTreeMap::new(),
        open: Vec::new(),
        depth: 0,
        reuses: 0,
        parts: Cell::new(0),
        height: parts::height(asset.skeleton()),
        recipe_parts: BTreeMap::new(),
        variables: Variables::default(),
        sets: SetTable::default(),
        asset_clips: asset.clips().iter().map(|clip| clip.name.as_str()).collect(),
        played_names: BTreeSet::new(),
        control_names: ControlNames::new(),
        stand_ins: BTreeMap::new(),
    };
    cx.intern("");
    cx.global(words::<Header>());
    cx.declare_max_events()?;
    cx.declare_parameters()?;
    cx.declare_model_offset()?;
    cx.declare_levels()?;
    cx.declare_sets()?;
    cx.declare_groups()?;
    let in_first_skin = |joint: &&usize| asset.skins().first().is_none_or(|skin| skin.joints.contains(joint));
    cx.tree.root_joint = match &graph.root_joint {
        Some(name) => cx.find_joint("root_joint", name)?,
        None => asset.skeleton().depth_first().iter().find(in_first_skin).copied().unwrap_or(0),
    };
    cx.tree.output = cx.make(String::new(), |cx| {
        cx.child("output", "output", &graph.output)?;
        Controlled::resolve(cx, &graph.controls, true).map(Kind::Controlled)
    })?;
    cx.declare_sockets()?;
    cx.finish_scope(0)?;
    cx.link_watches()?;
    cx.check_control_names()?;
    cx.spend(0)?;
    cx.tree.warnings = cx.doubts();
    Ok(cx.tree)
}

impl<'m> Resolver<'m> {
    /// An error about the value at `key`.
    pub(crate) fn fail<T>(&self, key: &str, message: impl Into<String>) -> Result<T> {
        Err(self.locate(key, Error::invalid(message)))
    }

    /// Checks the `version` of a `what` that may have come from no file of its own.
    pub(super) fn check_version(&self, what: &str, version: Option<u32>) -> Result<()> {
        let checked = version.map_or(Ok(()), |version| document::check_version(what, version, GraphDef::VERSION));
        checked.map_err(|error| self.locate("version", error))
    }

    pub(crate) fn locate(&self, key: &str, error: Error) -> Error {
        self.place.key(key).locate(error)
    }

    pub(super) fn at<T>(&mut self, place: Place, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.place, place);
        let result = work(self);
        self.place = outer;
        result
    }

    /// Resolves the table at `key`.
    pub(crate) fn within<T>(&mut self, key: &str, work: impl FnOnce(&mut Self) -> T) -> T {
        self.at(self.place.key(key), work)
    }

    /// Resolves each table of the list at `key`.
    pub(crate) fn each<I, T>(
        &mut self,
        key: &str,
        items: &'m [I],
        mut work: impl FnMut(&mut Self, usize, &'m I) -> Result<T>,
    ) -> Result<Vec<T>> {
        let list = self.place.key(key);
        items.iter().enumerate().map(|(index, item)| self.at(list.index(index), |cx| work(cx, index, item))).collect()
    }

    pub(crate) fn draft(&mut self) -> &mut Draft {
        &mut self.tree.drafts[self.current.index()]
    }

    /// Reserves words among the current node's own, and returns their offset.
    pub(crate) fn reserve(&mut self, words: usize) -> usize {
        self.draft().words += words;
        self.draft().words - words
    }

    /// How many poses can be fading at once, as given at `max_fading`.
    pub(crate) fn channels(&self, given: Option<usize>) -> Result<usize> {
        let channels = given.unwrap_or(DEFAULT_FADING);
        if !(2..=MAX_CHANNELS).contains(&channels) {
            return self.fail("max_fading", format!("`max_fading` must be from 2 to {MAX_CHANNELS}"));
        }
        Ok(channels)
    }

    /// The fade of a node whose children take turns in `max_fading` channels.
    pub(crate) fn stage(&mut self, max_fading: Option<usize>) -> Result<Stage> {
        let capacity = self.channels(max_fading)?;
        Ok(Stage { fade: FadePlace { offset: self.reserve(FadePlace::words(capacity)), capacity }, ..Stage::default() })
    }

    /// Gives characters the memory for inertialization if it is `wanted`, which it returns.
    pub(crate) fn inertial(&mut self, wanted: bool) -> bool {
        if wanted && self.tree.layout.inertia.is_none() {
            self.tree.layout.inertia = Some(self.global(words::<Inertia>()));
        }
        wanted
    }

    /// Reserves words that belong to no frame, and returns their address.
    pub(crate) fn global(&mut self, words: usize) -> usize {
        self.tree.layout.words += words;
        self.tree.layout.words - words
    }

    /// The id by which events and commands know a name.
    pub(crate) fn intern(&mut self, name: &str) -> NameId {
        NameId(self.tree.names.insert_full(name.into()).0 as u32)
    }

    /// Does `work` one level further in. The limit bounds the stack.
    pub(super) fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.check_depth(self.depth)?;
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }

    fn check_depth(&self, depth: usize) -> Result<()> {
        if depth >= MAX_DEPTH {
            let message = format!("nodes, recipes and named expressions nest over {MAX_DEPTH} deep");
            return Err(self.place.locate(Error::limit(message)));
        }
        Ok(())
    }

    fn check_nodes(&self) -> Result<()> {
        if self.tree.drafts.len() + self.reuses >= MAX_NODES {
            return Err(self.place.locate(Error::limit(format!("the graph has over {MAX_NODES} nodes"))));
        }
        Ok(())
    }

    /// The index of a joint that a solver is to be made for.
    pub(crate) fn joint(&mut self, key: &str, name: &'m str) -> Result<usize> {
        self.spend_on_solver()?;
        self.find_joint(key, name)
    }

    /// The index of any joint.
    pub(super) fn find_joint(&self, key: &str, name: &'m str) -> Result<usize> {
        let (name, place) = self.stood_for(name, key);
        let (name, place) = self.name_of("a joint", name, place)?;
        let joint = self.asset.skeleton().find_joint(name).map_err(|error| place.locate(error))?;
        self.count_search(joint);
        self.spend(1).map(|()| joint)
    }

    /// Makes a node. `define` resolves its inputs and children, and returns what it is.
    fn make(&mut self, name: String, define: impl FnOnce(&mut Self) -> Result<Kind>) -> Result<NodeId> {
        self.check_nodes()?;
        self.spend(name.len() / parts::BYTES_PER_PART)?;
        let id = NodeId::new(self.tree.drafts.len());
        let node = Node { id, name, handle: id, ..Node::default() };
        self.tree.drafts.push(Draft { node, place: self.place.clone(), ..Draft::default() });
        let outer = std::mem::replace(&mut self.current, id);
        self.draft().node.kind = self.deeper(define)?;
        // A named node is resolved once, so a chain of them can be longer than any way that `deeper` has come.
        let height = self.draft().height;
        self.check_depth(height)?;
        self.current = outer;
        Ok(id)
    }

    /// Makes a child that the host sees as part of the current node. The first is what commands go to.
    pub(crate) fn part(&mut self, define: impl FnOnce(&mut Self) -> Result<Kind>) -> Result<NodeId> {
        let Node { name, handle, is_named, .. } = self.draft().node.clone();
        let part = self.make(name, |cx| {
            (cx.draft().node.handle, cx.draft().node.is_named) = (handle, is_named);
            define(cx)
        })?;
        self.draft().node.inner.get_or_insert(part);
        self.adopt(part, "");
        Ok(part)
    }

    fn adopt(&mut self, child: NodeId, label: &str) {
        let height = self.tree.drafts[child.index()].height + 1;
        self.draft().height = self.draft().height.max(height);
        self.draft().node.children.push(child);
        self.draft().node.labels.push(label.into());
        self.draft().labels.insert(label.into());
    }

    /// Makes the pose at `key` the current node's next child. The `label` tells it from the others.
    pub(crate) fn child(&mut self, key: &str, label: &str, pose: &'m Pose) -> Result<NodeId> {
        self.within(key, |cx| cx.child_here(label, pose))
    }

    /// As [`Resolver::child`], for a pose that is an item of a list. It is labelled with its name or else its index.
    pub(crate) fn listed_child(&mut self, key: Option<&str>, index: usize, pose: &'m Pose) -> Result<NodeId> {
        let label = self.label(pose.as_name(), index);
        match key {
            Some(key) => self.child(key, &label, pose),
            None => self.child_here(&label, pose),
        }
    }

    /// Makes the poses at `key` the current node's children, and counts them. An argument that is a list is spliced in.
    pub(crate) fn children(&mut self, key: &str, poses: &'m [Pose]) -> Result<usize> {
        let count = |cx: &mut Self| cx.draft().node.children.len();
        let listed = |cx: &mut Self, pose| {
            let index = count(cx);
            cx.listed_child(None, index, pose).map(drop)
        };
        self.each(key, poses, |cx, _, pose| match pose.as_name().and_then(|name| cx.argument(name)) {
            Some(Binding { value: Argument::Poses(poses), place, .. }) => {
                poses.iter().enumerate().try_for_each(|(index, pose)| cx.at(place.index(index), |cx| listed(cx, pose)))
            }
            Some(Binding { value: Argument::Value(Input::List(items)), place, .. }) => {
                items.iter().enumerate().try_for_each(|(index, item)| {
                    let Input::Text(name) = item else {
                        return Err(place.index(index).locate(Error::invalid("expected a pose")));
                    };
                    let position = count(cx);
                    let label = cx.label(Some(name), position);
                    cx.at(place.index(index), |cx| cx.child_named(&label, name)).map(drop)
                })
            }
            _ => listed(cx, pose),
        })?;
        Ok(count(self))
    }

    fn label(&mut self, name: Option<&str>, index: usize) -> String {
        name.filter(|&name| !self.draft().labels.contains(name)).map_or_else(|| index.to_string(), Into::into)
    }

    fn child_name(&mut self, label: &str) -> String {
        let parent = &self.draft().node.name;
        if parent.is_empty() { label.into() } else { format!("{parent}/{label}") }
    }

    fn child_here(&mut self, label: &str, pose: &'m Pose) -> Result<NodeId> {
        let node = match pose {
            Pose::Node(node) => node,
            Pose::Name(name) => return self.child_named(label, name),
        };
        let name = self.child_name(label);
        let child = self.make(name, |cx| cx.define(node))?;
        self.adopt(child, label);
        Ok(child)
    }

    /// Adopts the node that a name stands for. If that is a clip, a new node plays it.
    fn child_named(&mut self, label: &str, name: &'m str) -> Result<NodeId> {
        let (name, place) = self.follow(name, self.place.clone());
        let child = match self.used_node(name, &place)? {
            Some(child) => child,
            None => {
                let own_name = self.child_name(label);
                self.at(place, |cx| cx.make(own_name, |cx| cx.define_clip(name)))?
            }
        };
        self.count_copy(label);
        self.adopt(child, label);
        Ok(child)
    }

    /// Makes the current node be a pose. Only one that has a name of its own needs wrapping.
    pub(super) fn define_as(&mut self, pose: &'m Pose) -> Result<Kind> {
        self.draft().place = self.place.clone();
        let (name, place) = match pose {
            Pose::Node(node) => return self.define(node),
            Pose::Name(name) => self.follow(name, self.place.clone()),
        };
        let Some(inner) = self.used_node(name, &place)? else {
            return self.at(place, |cx| cx.define_clip(name));
        };
        self.adopt(inner, "");
        self.draft().node.inner = Some(inner);
        Ok(Kind::Modifier(Modifier::default()))
    }

    /// Makes the current node play the clip of a name that no node has.
    fn define_clip(&mut self, name: &'m str) -> Result<Kind> {
        if !self.asset_clips.contains(name) && self.graph.sets.values().all(|set| !set.clips.contains_key(name)) {
            let nodes = self.scopes[self.place.scope].nodes.keys().map(String::as_str);
            return Err(self.place.locate(Error::unknown("node or clip", name, nodes.chain(self.clip_names()))));
        }
        model::Clip::resolve_name(self, name)
    }

    /// As [`Resolver::named_node`], for one that is to be adopted.
    fn used_node(&mut self, name: &str, place: &Place) -> Result<Option<NodeId>> {
        let made = self.tree.drafts.len();
        let node = self.named_node(place.scope, name, place)?;
        if let Some(node) = node.filter(|node| node.index() < made) {
            self.check_nodes()?;
            self.reuses += 1;
            self.spend(self.tree.drafts[node.index()].node.name.len() / parts::BYTES_PER_PART)?;
        }
        Ok(node)
    }

    /// A scope's node, or argument that is a node, resolved on its first use.
    pub(super) fn named_node(&mut self, scope: usize, name: &str, used_at: &Place) -> Result<Option<NodeId>> {
        if let Some(&id) = self.named.get(&(scope, name.into())) {
            let Some(first) = self.open.iter().position(|&open| open == id) else { return Ok(Some(id)) };
            let cycle: Vec<&str> =
                self.open[first..].iter().chain([&id]).map(|id| &*self.tree.drafts[id.index()].node.name).collect();
            return Err(used_at.locate(Error::invalid(format!("nodes form a cycle: `{}`", cycle.join("` uses `")))));
        }
        let Scope { place, prefix, nodes, arguments, .. } = &self.scopes[scope];
        let (node, place): (&'m model::Node, _) = match (arguments.get(name), nodes.get(name)) {
            (Some(Binding { value: Argument::Node(node), place, .. }), _) => (node, place.clone()),
            (Some(binding), _) => return Err(binding.refuse(name, "one pose")),
            (_, Some(node)) => (node, place.key("nodes").key(name)),
            _ => return Ok(None),
        };
        let (full_name, id) = (format!("{prefix}{name}"), NodeId::new(self.tree.drafts.len()));
        self.named.insert((scope, name.into()), id);
        self.open.push(id);
        let define = |cx: &mut Self| {
            cx.draft().node.is_named = true;
            cx.define(node)
        };
        self.at(place, |cx| cx.make(full_name, define))?;
        Ok(self.open.pop())
    }

    /// A node's kind within its modifiers within its controls. A node without those is not wrapped.
    fn define(&mut self, node: &'m model::Node) -> Result<Kind> {
        let bare = |cx: &mut Self| {
            let kind = node.kind.resolve(cx)?;
            if let Some(sync) = &node.sync {
                cx.draft().clocking = cx.clocking(sync)?;
            }
            Ok(kind)
        };
        let modified = |cx: &mut Self| {
            if node.rate.is_none() && !node.snap_when_hidden {
                return bare(cx);
            }
            cx.part(bare)?;
            Modifier::resolve(cx, node).map(Kind::Modifier)
        };
        self.with_controls(&node.controls, modified)
    }

    pub(super) fn with_controls(
        &mut self,
        controls: &'m [Control],
        define: impl FnOnce(&mut Self) -> Result<Kind>,
    ) -> Result<Kind> {
        if controls.is_empty() {
            return define(self);
        }
        self.part(define)?;
        Controlled::resolve(self, controls, false).map(Kind::Controlled)
    }

    /// Checks the parts of a scope that its output does not use, and starts its expressions and emitters.
    pub(super) fn finish_scope(&mut self, scope: usize) -> Result<()> {
        let Scope { place, nodes, masks, .. } = &self.scopes[scope];
        let (place, nodes, masks) = (place.clone(), *nodes, *masks);
        if let Some(name) = nodes.keys().find(|name| name.contains(['/', '#'])) {
            let message = "a node's name cannot have `/` or `#`, which are kept for the names that throng gives";
            return Err(place.key("nodes").key(name).locate(Error::invalid(message)));
        }
        nodes.keys().try_for_each(|name| self.named_node(scope, name, &place).map(drop))?;
        self.spend(masks.len() * self.asset.skeleton().joints().len())?;
        masks
            .iter()
            .try_for_each(|(name, mask)| self.at(place.key("masks").key(name), |cx| cx.mask_weights(mask).map(drop)))?;
        self.at(place, |cx| cx.start_expressions(scope))
    }

    fn declare_max_events(&mut self) -> Result<()> {
        self.tree.max_events = self.graph.max_events.unwrap_or(DEFAULT_EVENTS);
        if !(1..=MAX_EVENTS).contains(&self.tree.max_events) {
            return self.fail("max_events", format!("`max_events` must be from 1 to {MAX_EVENTS}"));
        }
        Ok(())
    }

    fn declare_groups(&mut self) -> Result<()> {
        let events = self.asset.clips().iter().flat_map(|clip| &clip.events);
        let known: IndexSet<&str> = events.map(|event| event.name.as_str()).collect();
        for (name, group) in &self.graph.groups {
            let place = self.place.key("groups").key(name);
            let rate = match &group.rate {
                Some(rate) => self.at(place, |cx| cx.global_input("rate", rate, Type::Float))?,
                None => Operand::constant(1.0),
            };
            let is_unknown = |marker: &String| !known.contains(marker.as_str());
            if let Some(index) = group.markers.iter().position(is_unknown) {
                let unknown = Error::unknown("event", &group.markers[index], known.iter().copied());
                return Err(self.place.key("groups").key(name).key("markers").index(index).locate(unknown));
            }
            let (address, markers, all_events) = (self.global(Group::WORDS), group.markers.clone(), group.all_events);
            let leader_sets_pace = group.pace == Pace::Leader;
            self.tree.groups.push(Group { name: name.clone(), address, markers, leader_sets_pace, all_events, rate });
        }
        Ok(())
    }

    fn clocking(&mut self, sync: &'m Syncing) -> Result<Clocking> {
        Ok(match sync {
            Syncing::Own(true) => Clocking::Own,
            Syncing::Own(false) => Clocking::Apart,
            Syncing::Group(name) => {
                let (name, place) = self.name_of("a sync group", name, self.place.key("sync"))?;
                let unknown = || Error::unknown("sync group", name, self.graph.groups.keys().map(String::as_str));
                let group = self.graph.groups.get_index_of(name).ok_or_else(unknown);
                let too_many = |_| Error::limit("the graph has over 65,536 sync groups");
                Clocking::Group(
                    group.and_then(|group| group.try_into().map_err(too_many)).map_err(|error| place.locate(error))?,
                )
            }
        })
    }
}
