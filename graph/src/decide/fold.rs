//! Folds: a run of linear blends, flattened into one weighted sum.
//!
//! Blend spaces, selects, state machines and slots only hand out weights, so the clips beneath any nest of them make
//! one list, sampled by one instruction. A node that must see a finished pose (layers, controls, a shared node) *ends*
//! the fold: it makes its pose in a register, and that is one more input of the sum.

use super::walk::{Step, Visit};
use crate::node::NodeId;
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

impl Step<'_> {
    /// Walks a fold and writes its instructions. The `operands` are for the instruction that takes its clips.
    #[inline(always)]
    pub(crate) fn fold(&mut self, fold: &Fold, visit: &Visit, operands: &[f32]) {
        let node = self.graph.node(fold.node);
        match fold.form {
            Form::Clips(instruction) if visit.posed() => {
                let (header, players) = (self.pen, self.work.players.len());
                self.write(instruction, operands, 0);
                // Nothing below starts a fold of its own.
                (self.takes_terms, self.terms) = (true, 0);
                let whole;
                let visit = if visit.share == 1.0 {
                    visit
                } else {
                    whole = Visit { share: 1.0, ..*visit };
                    &whole
                };
                self.run(node, visit);
                self.takes_terms = false;
                if self.work.players.len() > players {
                    self.write_players(players);
                }
                self.state[header] = tape::header(instruction, self.terms);
            }
            Form::Alone if node.ends_fold => self.run(node, visit),
            _ => self.fold_poses(fold, visit),
        }
    }

    #[inline(never)]
    fn fold_poses(&mut self, fold: &Fold, visit: &Visit) {
        let (players, pending, posed) = (self.work.players.len(), self.work.pending.len(), visit.posed());
        self.visit(fold.node, &Visit { share: f32::from(posed), alone: fold.form == Form::Alone, ..*visit });
        match fold.form {
            Form::Mixed { clips, .. } if posed && self.work.pending.len() == pending => {
                let header = self.pen;
                self.write(clips, &[], 0);
                self.terms = 0;
                self.write_players(players);
                self.state[header] = tape::header(clips, self.terms);
            }
            Form::Mixed { one_clip, copy, mix, .. } if posed => {
                self.write_mixed([one_clip, copy, mix], players, pending)
            }
            _ => {}
        }
    }

    /// Writes the clips from player `first` on that have a share. Their phases are filled in by the tick.
    fn write_players(&mut self, first: usize) {
        for index in first..self.work.players.len() {
            let share = self.work.players[index].share;
            if share > 0.0 {
                self.write_player(index, share);
            }
        }
    }

    #[inline(always)]
    fn write_player(&mut self, player: usize, weight: f32) {
        let player = &mut self.work.players[player];
        player.tape = (self.pen + Term::PHASE) as u32;
        let clip = player.clip;
        self.write_term(Term { clip, phase: 0, weight });
    }

    #[inline(always)]
    pub(crate) fn write_term(&mut self, term: Term) {
        *super::state::view(self.state, self.pen) = term;
        (self.pen, self.terms) = (self.pen + Term::WORDS, self.terms + 1);
    }

    fn write_mixed(&mut self, [one_clip, copy, mix]: [u16; 3], first_player: usize, first_pending: usize) {
        // The inputs are numbered: the clips, then the poses.
        let clips = self.work.players.len() - first_player;
        let inputs = clips + self.work.pending.len() - first_pending;
        let share = |step: &Self, input: usize| match input.checked_sub(clips) {
            None => step.work.players[first_player + input].share,
            Some(pose) => step.work.pending[first_pending + pose].1.share,
        };
        let heaviest = (0..inputs).max_by_key(|&input| share(self, input).to_bits()).unwrap_or(0);
        let total = (0..inputs).filter(|&input| share(self, input) > 0.0).count();

        for input in [heaviest].into_iter().chain((0..inputs).filter(|&input| input != heaviest)) {
            let weight = share(self, input);
            match input.checked_sub(clips) {
                None if weight == 0.0 => continue,
                None => {
                    self.write(one_clip, &[], 1);
                    self.write_player(first_player + input, 1.0);
                }
                Some(pose) => {
                    let (node, visit) = self.work.pending[first_pending + pose];
                    self.run(self.graph.node(node), &visit);
                }
            }
            if total == 1 {
                self.write(copy, &[], 0)
            } else {
                self.write(mix, &[weight, f32::from(input != heaviest)], 0)
            }
        }
        self.work.pending.truncate(first_pending);
    }
}
