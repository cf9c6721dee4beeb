//! Folds: a run of linear blends, flattened into one weighted sum.
//!
//! Blend spaces, selects, state machines and slots only hand out weights, so the clips beneath any nest of them make
//! one list, sampled by one instruction. A node that must see a finished pose (layers, controls, a shared node) *ends*
//! the fold: it makes its pose in a register, and that is one more input of the sum.

use super::direct::{DirectClip, Run};
use super::probe::ProbeId;
use super::span::Mode;
use super::walk::{Step, Visit};
use crate::node::NodeId;
use crate::words::read;
use throng_core::program::tape::{self, Term};

/// How to get a node's pose into a register, or straight into the instruction that uses it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Fold {
    pub node: NodeId,
    pub form: Form,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Form {
    /// The node makes its pose in the register by itself.
    #[default]
    Alone,
    /// There are only clips, and this instruction takes them.
    Clips(u16),
    /// There may be clips and poses. Each is made in one spare register and then mixed in.
    Mixed { clips: u16, one_clip: u16, copy: u16, mix: u16 },
}

/// A fold that is one looping clip, with a clock of its own and no name. Its owner can play it without a visit.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct LoneClip {
    /// Within its frame.
    pub clock: u32,
    pub clip: DirectClip,
}

impl Step<'_> {
    /// Walks a fold and writes its instructions. The `operands` are for the instruction that takes its clips.
    ///
    /// The visit's share is 1, or 0 if no pose is wanted.
    #[inline(always)]
    pub(crate) fn fold(&mut self, fold: &Fold, visit: &Visit, operands: &[f32]) {
        let list = match fold.form {
            Form::Clips(instruction) if visit.posed() => Some(instruction),
            Form::Mixed { .. } if visit.posed() => return self.fold_poses(fold, visit),
            _ => None,
        };
        let header = self.pen;
        self.pen += if list.is_some() { 1 + operands.len() } else { 0 };
        self.run(self.graph.node(fold.node), visit);
        if let Some(instruction) = list {
            self.write_at(header, instruction, operands, self.terms_since(header + 1 + operands.len()));
        }
    }

    /// Does what [`Step::fold`] would for a layer that is a lone clip, or returns false having done nothing.
    #[inline(always)]
    pub(crate) fn layer_lone(&mut self, lone: &LoneClip, instruction: u16, visit: &Visit, weight: f32) -> bool {
        if self.tracing || visit.hold >= 0.0 || !visit.posed() {
            return false;
        }
        let (address, DirectClip { clip, seconds, marks }) = ((visit.frame + lone.clock) as usize, &lone.clip);
        let speed = f64::from(visit.rate) / seconds;
        let run = Run { address, speed, mode: Mode::Loop, marks, probe: ProbeId::NONE, weight: 0.0 };
        let Some(phase) = self.run_directly(run) else { return false };
        let [clip, phase, whole]: [u32; Term::WORDS] =
            bytemuck::cast(Term { clip: *clip, phase: phase.0, weight: 1.0 });
        self.put([tape::header(instruction, 1), weight.to_bits(), clip, phase, whole]);
        true
    }

    #[inline(always)]
    fn terms_since(&self, address: usize) -> usize {
        ((self.pen - address) as u32 / Term::WORDS as u32) as usize
    }

    /// Clips write themselves as a list here too. If poses turn up among them, the list is taken apart again.
    #[inline(never)]
    fn fold_poses(&mut self, fold: &Fold, visit: &Visit) {
        let Form::Mixed { clips, one_clip, copy, mix } = fold.form else { return };
        let (header, players, pending) = (self.pen, self.work.players.len(), self.work.pending.len());
        self.pen += 1;
        self.visit(fold.node, visit);
        let terms = self.terms_since(header + 1);
        if self.work.pending.len() == pending {
            return self.write_at(header, clips, &[], terms);
        }
        self.pen = header;
        if terms == 0 && self.work.pending.len() == pending + 1 {
            self.run_pending(pending);
            self.write(copy, &[], 0);
        } else {
            let first_term = self.work.terms.len();
            for address in (header + 1..).step_by(Term::WORDS).take(terms) {
                let is_its = |&player: &usize| self.work.players[player].tape as usize == address + Term::PHASE;
                let player = (players..self.work.players.len()).find(is_its);
                self.work.terms.push((read(self.state, address), player));
            }
            self.write_mixed([one_clip, mix], first_term, pending);
            self.work.terms.truncate(first_term);
        }
        self.work.pending.truncate(pending);
    }

    fn run_pending(&mut self, index: usize) {
        let (node, visit) = self.work.pending[index];
        self.run(self.graph.node(node), &Visit { share: 1.0, ..visit });
    }

    fn write_mixed(&mut self, [one_clip, mix]: [u16; 2], first_term: usize, first_pending: usize) {
        // The inputs are numbered: the clips, then the poses.
        let clips = self.work.terms.len() - first_term;
        let inputs = clips + self.work.pending.len() - first_pending;
        let share = |step: &Self, input: usize| match input.checked_sub(clips) {
            None => step.work.terms[first_term + input].0.weight,
            Some(pose) => step.work.pending[first_pending + pose].1.share,
        };
        let heaviest = (0..inputs).max_by_key(|&input| share(self, input).to_bits()).unwrap_or(0);

        for input in [heaviest].into_iter().chain((0..inputs).filter(|&input| input != heaviest)) {
            match input.checked_sub(clips) {
                None => {
                    let (term, player) = self.work.terms[first_term + input];
                    self.write(one_clip, &[], 1);
                    if let Some(player) = player {
                        self.work.players[player].tape = (self.pen + Term::PHASE) as u32;
                    }
                    self.write_term(Term { weight: 1.0, ..term });
                }
                Some(pose) => self.run_pending(first_pending + pose),
            }
            self.write(mix, &[share(self, input), f32::from(input != heaviest)], 0);
        }
    }
}
