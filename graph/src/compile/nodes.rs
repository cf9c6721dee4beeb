//! Making the nodes of a tree: those written in place, those with names, and the wrappers around them.

use super::parts;
use super::resolve::Resolver;
use super::scope::{Binding, Place, Scope};
use super::tree::Draft;
use crate::model::{self, Argument, Control, Input, Pose};
use crate::node::controlled::Controlled;
use crate::node::modifier::Modifier;
use crate::node::{Kind, Node, NodeId};
use crate::persist::unique;
use std::collections::BTreeSet;
use throng_core::{Error, Result};

/// The most nodes that a graph may have, with its recipes inlined and each use of a shared one counted.
const MAX_NODES: usize = 1 << 16;

impl<'m> Resolver<'m> {
    /// Makes a node. `define` resolves its inputs and children, and returns what it is.
    pub(super) fn make(&mut self, name: String, define: impl FnOnce(&mut Self) -> Result<Kind>) -> Result<NodeId> {
        self.check_nodes()?;
        self.spend(name.len() / parts::BYTES_PER_PART)?;
        let id = NodeId::new(self.tree.drafts.len());
        let node = Node { id, name, handle: id, ..Node::default() };
        self.tree.drafts.push(Draft {
            node,
            place: self.place.clone(),
            made_at: self.place.clone(),
            ..Draft::default()
        });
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

    /// As [`Resolver::child`], for a pose that is an item of a list. It is labelled with its name or its clip's, or
    /// else its index.
    pub(crate) fn listed_child(&mut self, key: Option<&str>, index: usize, pose: &'m Pose) -> Result<NodeId> {
        let label = self.label(pose.label(), index);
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
        let taken = &self.draft().labels;
        match name.filter(|&name| !taken.contains(name)) {
            Some(name) => name.into(),
            None => unique(&index.to_string(), |label| taken.contains(label)),
        }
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

    /// Numbers the nodes that would share a name, as one in a recipe's output may with one of the recipe's `nodes`.
    /// Those that their author has named keep theirs.
    pub(super) fn number_namesakes(&mut self) {
        let (drafts, mut taken) = (&mut self.tree.drafts, BTreeSet::new());
        let mut handles: Vec<usize> = (0..drafts.len()).filter(|&own| drafts[own].node.handle.index() == own).collect();
        handles.sort_by_key(|&own| !drafts[own].node.is_named);
        for own in handles {
            let name = &mut drafts[own].node.name;
            *name = unique(name, |name| taken.contains(name));
            taken.insert(name.clone());
        }
        for part in 0..drafts.len() {
            drafts[part].node.name = drafts[drafts[part].node.handle.index()].node.name.clone();
        }
    }

    fn check_nodes(&self) -> Result<()> {
        if self.tree.drafts.len() + self.reuses >= MAX_NODES {
            return Err(self.place.locate(Error::limit(format!("the graph has over {MAX_NODES} nodes"))));
        }
        Ok(())
    }
}
