//! The resolved graph, and the stage that makes it a forest.

use super::outline::Notes;
use super::scope::Place;
use crate::Variable;
use crate::attach::Attachments;
use crate::attach::joint_read::JointRead;
use crate::compiled::{Assignment, Emitter};
use crate::decide::clock::Group;
use crate::decide::state::Layout;
use crate::decide::status::{Reading, Watch};
use crate::expr::Code;
use crate::node::shared::SharedUse;
use crate::node::{Kind, Node, NodeId};
use indexmap::IndexSet;
use std::collections::{BTreeMap, BTreeSet};

/// Which clock the clips below a node follow.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Clocking {
    /// Whichever its parent's do.
    #[default]
    Inherit,
    /// Its parent's, or else one of its own.
    Together,
    /// One of its own, even if its parent has one.
    Own,
    /// Each its own.
    Apart,
    Group(u16),
}

/// A node, with what only the compiler needs.
#[derive(Default)]
pub(crate) struct Draft {
    pub node: Node,
    /// The table of its kind, and the one that it was made for. They differ for a node that uses a recipe.
    pub place: Place,
    pub made_at: Place,
    /// The words of state that it has asked for so far.
    pub words: usize,
    /// How many levels of nodes lie below it.
    pub height: usize,
    pub clocking: Clocking,
    /// Lowering has made a clock for the clips below it.
    pub owns_clock: bool,
    pub notes: Notes,
    /// The labels of its children, and the keys of its inputs.
    pub labels: BTreeSet<String>,
    pub keys: BTreeMap<String, KeyUses>,
}

/// A control's `for_each` compiles an input once for each joint, and one override serves them all.
#[derive(Clone, Copy, Default)]
pub(crate) struct KeyUses {
    pub count: usize,
    pub flag: Option<usize>,
}

/// A graph with every name looked up.
#[derive(Default)]
pub(crate) struct Tree {
    pub drafts: Vec<Draft>,
    pub output: NodeId,
    /// The nodes with several users, each before those that it uses. [`Tree::share`] finds them.
    pub shared: Vec<NodeId>,
    pub code: Code,
    /// In the order of their addresses.
    pub variables: Vec<Variable>,
    pub assignments: Vec<Assignment>,
    pub emitters: Vec<Emitter>,
    pub watches: Vec<Watch>,
    /// The curves of the asset that expressions read.
    pub watched_curves: IndexSet<usize>,
    /// The variables that expressions sort into bands, by address, each with its lowest and highest bound.
    pub bands: Vec<(usize, [f32; 2])>,
    pub joint_reads: Vec<JointRead>,
    pub attachments: Attachments,
    pub groups: Vec<Group>,
    pub names: IndexSet<String>,
    pub sets: Vec<String>,
    pub warnings: Vec<String>,
    /// The recipes that come with throng that it uses.
    pub shipped: IndexSet<&'static str>,
    pub root_joint: usize,
    pub max_events: usize,
    /// Its `words` are the global ones so far.
    pub layout: Layout,
}

impl Tree {
    /// The variable that begins at an address.
    pub(super) fn variable_at(&self, address: usize) -> Option<&Variable> {
        Some(&self.variables[self.variables.binary_search_by_key(&address, |variable| variable.address).ok()?])
    }

    /// Marks the nodes that the output uses, and puts a [`SharedUse`] between each user and a node that has several.
    pub(super) fn share(&mut self) {
        let (mut users, mut finished) = (vec![0; self.drafts.len()], Vec::new());
        self.count_users(self.output, &mut users, &mut finished);
        self.shared = finished.iter().rev().copied().filter(|node| users[node.index()] > 1).collect();
        let mut ranks = vec![None; self.drafts.len()];
        self.shared.iter().enumerate().for_each(|(rank, node)| ranks[node.index()] = Some(rank));
        for user in finished {
            for slot in 0..self.drafts[user.index()].node.children.len() {
                let target = self.drafts[user.index()].node.children[slot];
                let Some(rank) = ranks[target.index()] else { continue };
                let id = NodeId::new(self.drafts.len());
                let Draft { node: Node { name, handle, .. }, place, .. } = &self.drafts[target.index()];
                let (kind, inner) = (Kind::SharedUse(SharedUse::new(rank)), Some(target));
                let node =
                    Node { id, kind, inner, name: name.clone(), handle: *handle, is_used: true, ..Node::default() };
                self.drafts.push(Draft { node, place: place.clone(), words: SharedUse::WORDS, ..Draft::default() });
                self.drafts[user.index()].node.children[slot] = id;
            }
        }
    }

    /// Marks the nodes that expressions read. Sharing comes first, since it changes a node's children.
    pub(super) fn mark_watched(&mut self) {
        for watch in &self.watches {
            let &Watch::Node { node, reading, .. } = watch else { continue };
            let own = &mut self.drafts[node.index()].node;
            own.watched = true;
            own.timed |= !matches!(reading, Reading::Weight | Reading::Child(_));
            if let Reading::Child(index) = reading {
                let child = own.children[index];
                self.drafts[child.index()].node.watched = true;
            }
        }
    }

    fn count_users(&mut self, id: NodeId, users: &mut [usize], finished: &mut Vec<NodeId>) {
        users[id.index()] += 1;
        if users[id.index()] == 1 {
            self.drafts[id.index()].node.is_used = true;
            for child in self.drafts[id.index()].node.children.clone() {
                self.count_users(child, users, finished);
            }
            finished.push(id);
        }
    }
}
