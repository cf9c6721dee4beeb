//! From a [`Tree`] to a [`Compiled`] graph, in one pass from the output down.
//!
//! Registers are allocated as a stack: a node is told which register its pose goes to and from which on they are
//! free, so a graph needs only as many as its deepest nest of poses. On the way back up, each node says how much of
//! the tape it can need at once, counting only the children that can be active together.

use super::library::{Form, Treatment};
use super::needs::Needs;
use super::tree::{Clocking, Tree};
use crate::Compiled;
use crate::decide::clock::{ClockPlace, ClockState};
use crate::decide::fold::{self, Fold};
use crate::decide::playable::Playable;
use crate::decide::status::Watch;
use crate::decide::turns::Turns;
use crate::node::shared::Shared;
use crate::node::{Kind, NodeId};
use crate::words::words;
use std::collections::BTreeMap;
use throng_core::asset::{Allowance, Asset};
use throng_core::program::tape::Term;
use throng_core::program::{Builder, Instruction, Register};
use throng_core::{Error, Result};

/// The most words that a character's state may take: a megabyte.
const MAX_STATE_WORDS: usize = 1 << 18;
/// The most nodes and clips that may be active at once.
const MAX_VISITS: usize = 1 << 14;

/// What a node is told by its parent.
#[derive(Clone, Debug)]
pub(crate) struct Context {
    /// Where its pose goes, if it ends a fold.
    pub register: Register,
    /// The first register that it may use for work.
    pub free: Register,
    pub clock: Option<ClockPlace>,
    pub treatment: Treatment,
    /// The nearest state machine or random node above, and which of its children this is in.
    pub home: Option<(NodeId, usize)>,
}

pub(crate) struct Lowerer<'a> {
    pub asset: &'a Asset,
    pub tree: Tree,
    pub builder: Builder<'a>,
    pub library: Vec<Playable>,
    pub(super) forms: BTreeMap<Form, u32>,
    pub(super) allowance: Allowance,
    /// The curves of every clip that has been bound, in order and with repeats.
    pub curves_seen: Vec<usize>,
    /// The next free word of the frame that is being laid out.
    pub next_word: usize,
    /// For each shared node, what its first user took its pose to mean.
    pub shared_treatments: Vec<Option<Treatment>>,
    pub has_deadlines: bool,
    /// How many clips tell of their start and end.
    pub notifying: usize,
}

pub(super) fn lower(tree: Tree, asset: &Asset) -> Result<Compiled> {
    let (output, shared_nodes) = (tree.output, tree.shared.clone());
    let mut cx = Lowerer {
        asset,
        builder: Builder::new(asset),
        library: Vec::new(),
        forms: BTreeMap::new(),
        allowance: Allowance::new("the forms in which the graph plays its clips", asset.key_bytes()),
        curves_seen: Vec::new(),
        next_word: tree.layout.words,
        shared_treatments: vec![None; shared_nodes.len()],
        has_deadlines: false,
        notifying: 0,
        tree,
    };
    let free = Shared::register(shared_nodes.len());
    let top = Context { register: Register(0), free, clock: None, treatment: Treatment::default(), home: None };
    let (output, mut needs) = cx.fold(output, &top)?;
    let mut shared = Vec::new();
    for (rank, node) in shared_nodes.into_iter().enumerate() {
        let (stamp, treatment) = (cx.allocate(1), cx.shared_treatments[rank].clone().unwrap_or_default());
        let (fold, own) = cx.fold(node, &Context { register: Shared::register(rank), treatment, ..top.clone() })?;
        shared.push(Shared { fold, stamp, end: cx.next_word });
        needs = needs + own;
    }
    let output_place = cx.tree.drafts[output.node.index()].place.clone();
    cx.assemble(output, shared, needs).map_err(|error| output_place.locate(error))
}

impl Lowerer<'_> {
    /// Reserves words in the present frame.
    pub(crate) fn allocate(&mut self, words: usize) -> usize {
        self.next_word += words;
        self.next_word - words
    }

    /// Reserves words in the present frame, and returns their offset from a node's own.
    pub(crate) fn extend(&mut self, id: NodeId, words: usize) -> usize {
        self.allocate(words) - self.tree.drafts[id.index()].node.address as usize
    }

    pub(crate) fn push(&mut self, instruction: Instruction) -> Result<u16> {
        self.builder.push(instruction)
    }

    pub(crate) fn children(&self, id: NodeId) -> Vec<NodeId> {
        self.tree.drafts[id.index()].node.children.clone()
    }

    /// Lowers a node as part of the fold that its parent is in.
    pub(crate) fn node(&mut self, id: NodeId, context: &Context) -> Result<Needs> {
        let draft = &self.tree.drafts[id.index()];
        let (words, clocking, place) = (draft.words, draft.clocking, draft.place.clone());
        let address = self.allocate(words) as u32;
        let clock = match (clocking, context.clock) {
            (Clocking::Inherit, clock) | (Clocking::Together, clock @ Some(_)) => clock,
            (Clocking::Together | Clocking::Own, _) => {
                self.tree.drafts[id.index()].owns_clock = true;
                Some(self.new_clock())
            }
            (Clocking::Apart, _) => None,
            (Clocking::Group(group), _) => {
                Some(ClockPlace { address: self.tree.groups[usize::from(group)].address as u32, group: Some(group) })
            }
        };
        let node = &mut self.tree.drafts[id.index()].node;
        (node.address, node.home, node.waits) = (address, context.home, node.kind.ends_fold());
        let (ends_fold, mut kind) = (node.waits, std::mem::take(&mut node.kind));
        let needs = kind.lower(self, id, &Context { clock, ..context.clone() });
        self.tree.drafts[id.index()].node.kind = kind;
        let needs = needs.map(|needs| needs + Needs { poses: ends_fold.into(), visits: 1, ..Needs::default() });
        needs.and_then(|needs| self.check_size(needs)).map_err(|error| place.locate(error))
    }

    pub(crate) fn new_clock(&mut self) -> ClockPlace {
        ClockPlace { address: self.allocate(words::<ClockState>()) as u32, group: None }
    }

    /// Whether only clips below this node follow the clock that it hands them.
    pub(crate) fn owns_clock(&self, id: NodeId) -> bool {
        self.tree.drafts[id.index()].owns_clock
    }

    pub(crate) fn inherits_clock(&self, id: NodeId) -> bool {
        self.tree.drafts[id.index()].clocking == Clocking::Inherit
    }

    /// Whether an expression reads the time of a node, or of one that wraps it.
    pub(crate) fn is_timed(&self, id: NodeId) -> bool {
        let node = |id: NodeId| &self.tree.drafts[id.index()].node;
        let wraps = |outer: NodeId| std::iter::successors(Some(outer), |&id| node(id).inner).any(|inner| inner == id);
        let is_it = |watch: &Watch| matches!(*watch, Watch::Node { node: read, .. } if node(read).timed && wraps(read));
        self.tree.watches.iter().any(is_it)
    }

    pub(super) fn check_size(&self, needs: Needs) -> Result<Needs> {
        if needs.visits > MAX_VISITS {
            return Err(Error::limit(format!(
                "over {MAX_VISITS} nodes could be active at once; nest less, or lower `max_fading`"
            )));
        }
        if self.next_word + needs.tape > MAX_STATE_WORDS {
            return Err(Error::limit("a character's state would take over 1 MiB; nest less, or lower `max_fading`"));
        }
        Ok(needs)
    }

    /// Lowers all of a node's children as part of its own fold.
    pub(crate) fn all_children(&mut self, id: NodeId, context: &Context) -> Result<Vec<Needs>> {
        self.children(id).into_iter().map(|child| self.node(child, context)).collect()
    }

    /// Lowers the children of a node with [`Turns`], each from the start of a frame, after `reserved` words.
    pub(crate) fn turns(&mut self, id: NodeId, turns: &mut Turns, reserved: usize, context: &Context) -> Result<Needs> {
        // A clock that is not a named group's is in the outer frame.
        let (outer, clock, mut all) = (self.next_word, context.clock.filter(|clock| clock.group.is_some()), Vec::new());
        for (index, child) in self.children(id).into_iter().enumerate() {
            self.next_word = reserved;
            all.push(self.node(child, &Context { clock, home: Some((id, index)), ..context.clone() })?);
            turns.frame_words = turns.frame_words.max(self.next_word);
        }
        self.next_word = outer;
        turns.frames = self.extend(id, turns.fade.capacity * turns.frame_words);
        self.has_deadlines = true;
        Ok(Needs::of_any(&vec![Needs::of_any(&all, 1); turns.fade.capacity], turns.fade.capacity))
    }

    /// Whether the fold that starts at a node has nothing but clips.
    pub(crate) fn has_only_clips(&self, id: NodeId) -> bool {
        let node = &self.tree.drafts[id.index()].node;
        !node.kind.ends_fold() && node.children.iter().all(|&child| self.has_only_clips(child))
    }

    /// The node that makes the pose of the fold which starts at `id`, if those between only pass it on.
    fn only_pose(&self, id: NodeId) -> Option<NodeId> {
        let node = &self.tree.drafts[id.index()].node;
        match &node.kind {
            Kind::Modifier(_) => self.only_pose(node.children[0]),
            Kind::Slot(slot) if slot.is_all_layers => self.only_pose(*node.children.first()?),
            kind => kind.ends_fold().then_some(id),
        }
    }

    /// Lowers a fold that leaves its pose in the context's register.
    pub(crate) fn fold(&mut self, node: NodeId, context: &Context) -> Result<(Fold, Needs)> {
        let (sum, pivot, spare) = (context.register, context.free, context.free.plus(1));
        if self.has_only_clips(node) {
            let needs = Needs::entry(0) + self.node(node, context)?.with_clips_written();
            return Ok((Fold { node, form: fold::Form::Clips(self.push(Instruction::Blend { to: sum })?) }, needs));
        }
        if let Some(pose) = self.only_pose(node) {
            let needs = Needs { poses: 0, ..self.node(node, context)? };
            self.tree.drafts[pose.index()].node.waits = false;
            return Ok((Fold { node, form: fold::Form::Alone }, needs));
        }
        let Needs { tape, clips, poses, visits } =
            self.node(node, &Context { register: spare, free: spare.plus(1), ..context.clone() })?;
        let mix = Instruction::Mix { sum, pivot, from: spare };
        let (per_input, per_clip) = (Needs::entry(mix.operands()).tape, 1 + Term::WORDS);
        let form = fold::Form::Mixed {
            clips: self.push(Instruction::Blend { to: sum })?,
            one_clip: self.push(Instruction::Blend { to: spare })?,
            copy: self.push(Instruction::Copy { to: sum, from: spare })?,
            mix: self.push(mix)?,
        };
        Ok((
            Fold { node, form },
            Needs { tape: tape + clips * per_clip + (clips + poses) * per_input, visits, ..Needs::default() },
        ))
    }
}
