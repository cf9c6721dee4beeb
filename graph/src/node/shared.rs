//! A node with several users is advanced and evaluated once.
//!
//! Each use only asks for it and copies its register. After the walk, when all who want it are known, it is walked
//! with the sum of their weights, and its instructions are moved ahead of theirs on the tape.

use crate::decide::fold::Fold;
use crate::decide::probe::ProbeId;
use crate::prelude::*;
use throng_core::program::{Instruction, Register};

/// A node with several users.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Shared {
    pub fold: Fold,
    /// The address of its stamp. Its state runs from the next word to `end`.
    pub stamp: usize,
    pub end: usize,
}

impl Shared {
    /// The register that the shared node of this rank has to itself.
    pub(crate) fn register(rank: usize) -> Register {
        Register(1).plus(rank.try_into().unwrap_or(u16::MAX))
    }
}

/// One use of a shared node in one step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Request {
    pub node: NodeId,
    pub visit: Visit,
    rank: usize,
    /// The user has only just started.
    is_new: bool,
}

/// Stands in for a shared node among a user's children.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SharedUse {
    rank: usize,
    copy: u16,
}

impl SharedUse {
    /// One word says that it has started.
    pub(crate) const WORDS: usize = 1;

    pub(crate) fn new(rank: usize) -> Self {
        Self { rank, copy: 0 }
    }
}

impl Behavior for SharedUse {
    const NAME: &str = "shared";
    const ENDS_FOLD: bool = true;

    fn lower(&mut self, cx: &mut Lowerer, _: NodeId, context: &Context) -> Result<Needs> {
        if *cx.shared_treatments[self.rank].get_or_insert_with(|| context.treatment.clone()) != context.treatment {
            return Err(Error::invalid(
                "this node is used both as a pose and as a difference, or against two references",
            ));
        }
        // What it animates is not known yet, so masked layers must allow for any curve.
        cx.curves_seen.extend(0..cx.asset.curves().len());
        self.copy = cx.push(Instruction::Copy { to: context.register, from: Shared::register(self.rank) })?;
        Ok(Needs::entry(0))
    }

    fn step(&self, step: &mut Step, node: &Node, visit: &Visit) {
        let is_new = std::mem::replace(&mut step.state[node.site(visit).base], 1) == 0;
        step.work.requests.push(Request {
            node: step.graph.shared[self.rank].fold.node,
            visit: *visit,
            rank: self.rank,
            is_new,
        });
        if visit.posed() {
            step.write(self.copy, &[], 0);
        }
    }

    fn describe(&self, out: &mut Description) {
        out.own("started", 0, Shape::Count);
    }
}

impl Step<'_> {
    /// Walks the shared nodes that were asked for, each after all its users.
    #[inline(never)]
    pub(crate) fn run_shared(&mut self) {
        self.work.segments.clear();
        let mut next = 0;
        while let Some(rank) = self.work.requests.iter().map(|request| request.rank).filter(|&rank| rank >= next).min()
        {
            let uses = || self.work.requests.iter().filter(|request| request.rank == rank);
            let heaviest =
                uses().rev().max_by_key(|request| request.visit.weight.to_bits()).map_or(Visit::WHOLE, |r| r.visit);
            let (weight, root) =
                uses().fold((0.0, 0.0), |(weight, root), r| (weight + r.visit.weight, root + r.visit.root));
            let mirrored =
                uses().map(|r| r.visit.root * r.visit.mirrored).sum::<f32>() / f32::larger(root, f32::MIN_POSITIVE);
            let (share, is_new) =
                (uses().any(|request| request.visit.posed()).into(), uses().any(|request| request.is_new));

            let shared = &self.graph.shared[rank];
            if !self.was_active(shared.stamp) && is_new {
                self.leave_states(self.graph.node(shared.fold.node), 0, weight);
                self.state[shared.stamp + 1..shared.end].fill(0);
            }
            let visit = Visit {
                share,
                weight: f32::smaller(weight, 1.0),
                root,
                mirrored,
                frame: 0,
                probe: ProbeId::NONE,
                ..heaviest
            };
            let probe = self.relay(self.graph.node(shared.fold.node), &visit);
            self.work.segments.push(self.pen);
            self.fold(&shared.fold, &Visit { probe, ..visit }, &[]);
            next = rank + 1;
        }
    }

    /// Reverses the order of the tape's segments, so that each shared pose is made before it is used.
    #[inline(never)]
    pub(crate) fn finish_shared(&mut self) {
        let first = self.graph.layout.tape + 1;
        let mut start = first;
        for &end in self.work.segments.iter().chain([&self.pen]) {
            self.state[start..end].reverse();
            start = end;
        }
        self.state[first..self.pen].reverse();
        self.work.requests.clear();
    }
}
