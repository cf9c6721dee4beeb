//! From the model to a [`Tree`]: what each kind of node uses to look up its names.
//!
//! A method that takes a `key` reports any fault at that key of the table that is being resolved.

use super::clip_names::SetTable;
use super::controls::ControlNames;
use super::parts;
use super::scope::{Place, Scope};
use super::tree::{Draft, Tree};
use super::variables::Variables;
use crate::NameId;
use crate::decide::events::{DEFAULT_EVENTS, MAX_EVENTS};
use crate::decide::fade::{FadePlace, MAX_CHANNELS};
use crate::decide::inertia::Inertia;
use crate::decide::state::Header;
use crate::decide::turns::Turns;
use crate::document;
use crate::model::GraphDef;
use crate::node::controlled::Controlled;
use crate::node::{Kind, NodeId};
use crate::words::words;
use indexmap::IndexSet;
use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use throng_core::asset::Asset;
use throng_core::{Error, Result};

/// How deeply nodes, and expressions that name others, may nest.
const MAX_DEPTH: usize = 100;

/// How many poses of a state machine, random node or slot can be fading at once, by default.
const DEFAULT_FADING: usize = 4;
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
    pub(super) open: Vec<NodeId>,
    depth: usize,
    /// The further uses of named nodes, each of which becomes a node.
    pub(super) reuses: usize,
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
    cx.number_namesakes();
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

    /// Points an error at the present place.
    pub(crate) fn locate_here(&self, error: Error) -> Error {
        self.place.locate(error)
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
    pub(crate) fn turns(&mut self, max_fading: Option<usize>) -> Result<Turns> {
        let capacity = self.channels(max_fading)?;
        Ok(Turns { fade: FadePlace { offset: self.reserve(FadePlace::words(capacity)), capacity }, ..Turns::default() })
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

    pub(super) fn check_depth(&self, depth: usize) -> Result<()> {
        if depth >= MAX_DEPTH {
            let message = format!("nodes, recipes and named expressions nest over {MAX_DEPTH} deep");
            return Err(self.place.locate(Error::limit(message)));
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
}
