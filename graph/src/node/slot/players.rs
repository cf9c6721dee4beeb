//! A slot's part in the walk: listing the clips of its channels, and visiting its base.

use super::SlotNode;
use super::state::{BASE, Channel, Request};
use crate::decide::clock::{ClockPlace, ClockState, Player};
use crate::decide::direct::{DirectClip, Run};
use crate::decide::probe::ProbeId;
use crate::decide::walk::settle;
use crate::node::modifier::MAX_RATE;
use crate::prelude::*;
use throng_core::program::tape::Term;

/// A slot's two layers over its base, as indices into its `layer_weights`.
const MASKED: usize = 0;
const ADDED: usize = 1;

impl SlotNode {
    /// An input of the fade: its key, its weight, and the layer over the base that it is in, if any.
    #[inline(always)]
    pub(super) fn input(&self, state: &mut [u32], index: usize) -> Option<(u32, f32, Option<usize>)> {
        let (key, weight) = self.fade(state).input(index)?;
        if key == BASE || self.layer_weights == [None; 2] {
            return Some((key, weight, None));
        }
        let is_delta = self.actions[self.channel(state, key).request.action as usize - 1].baseline.is_some();
        let [masked, added] = self.layer_weights.map(|address| address.is_some());
        Some((key, weight, if is_delta && added { Some(ADDED) } else { masked.then_some(MASKED) }))
    }

    /// The named sync group whose clock a channel follows in place of its own. Only loops do.
    pub(super) fn group_of(&self, state: &mut [u32], channel: u32) -> Option<ClockPlace> {
        self.group.filter(|_| self.channel(state, channel).request.has(Request::LOOPS))
    }

    fn clock_address(&self, state: &mut [u32], channel: u32) -> usize {
        self.group_of(state, channel).map_or(self.address(channel), |group| group.address as usize)
    }

    fn play_channel(&self, step: &mut Step, channel: u32, visit: &Visit) {
        step.work.played.push(self.address(channel));
        let Channel { request, clip, skip, .. } = *self.channel(step.state, channel);
        if let Some(DirectClip { clip: usual, seconds, marks }) = &self.actions[request.action as usize - 1].direct
            && clip == *usual
            && request.is_whole()
            && skip == 0.0
            && !step.tracing
            && self.group_of(step.state, channel).is_none()
        {
            let speed = f64::from((visit.rate * request.rate).clamp(-MAX_RATE, MAX_RATE)) / seconds;
            let (address, mode) = (self.address(channel), request.mode());
            let run = Run { address, speed, mode, marks, probe: ProbeId::NONE, weight: visit.weight };
            if let Some(phase) = step.run_directly(run) {
                if visit.posed() {
                    step.write_term(Term { clip, phase: phase.0, weight: visit.share });
                }
                return;
            }
        }
        self.list_channel(step, channel, visit);
    }

    #[inline(never)]
    fn list_channel(&self, step: &mut Step, channel: u32, visit: &Visit) {
        let Channel { request, clip, .. } = *self.channel(step.state, channel);
        let (group, address) = (self.group_of(step.state, channel), self.clock_address(step.state, channel));
        if let Some(group) = group {
            step.clock_state(group, visit).flags |= ClockState::STARTED;
        }
        let clock = step.clock(address, group.and_then(|place| place.group));
        if !step.frozen {
            let skip = std::mem::take(&mut self.channel(step.state, channel).skip);
            step.work.clocks[clock as usize].skip += f64::from(skip);
        }
        step.play(Player {
            clock,
            range: Self::extent(step, &request, clip).0,
            mode: request.mode(),
            rate: (visit.rate * request.rate).clamp(-MAX_RATE, MAX_RATE),
            event_weight: self.event_weight,
            probe: ProbeId::NONE,
            ..Player::new(clip, self.id, visit)
        });
    }

    #[inline(always)]
    pub(super) fn visit(&self, step: &mut Step, node: &Node, visit: &Visit) {
        let own = self.own(step.state);
        (own.rate, own.snaps) = (visit.rate, visit.snap.into());
        match node.children.first() {
            Some(&base) if self.is_all_layers || self.shows_only_base(step.state) => step.visit(base, visit),
            _ => self.visit_all(step, node, visit),
        }
    }

    #[inline(never)]
    fn visit_all(&self, step: &mut Step, node: &Node, visit: &Visit) {
        let (mut base, mut index) = (0.0, 0);
        while let Some((key, weight, layer)) = self.input(step.state, index) {
            if key == BASE || layer.is_some() {
                base += weight;
            } else {
                step.play_part(visit, weight, |step, visit| self.play_channel(step, key, &visit));
            }
            index += 1;
        }
        step.play_part(visit, base, |step, visit| match node.children.first() {
            Some(&child) => step.visit(child, &visit),
            None => step.play(Player { probe: ProbeId::NONE, ..Player::new(self.rest, node.id, &visit) }),
        });
    }

    pub(super) fn visit_layer(&self, step: &mut Step, layer: usize, visit: &Visit) {
        let (total, mut index) =
            (self.layer_weights[layer].map_or(1.0, |address| f32::from_bits(step.state[address])), 0);
        while let Some((key, weight, own)) = self.input(step.state, index) {
            if own == Some(layer) {
                step.play_part(visit, settle(weight / total), |step, visit| self.play_channel(step, key, &visit));
            }
            index += 1;
        }
    }

    /// After the walk, lets the actions that it did not reach play on without weight.
    #[inline(never)]
    pub(crate) fn keep_time(&self, step: &mut Step) {
        let mut index = 0;
        while let Some((key, ..)) = self.input(step.state, index) {
            if key != BASE && !step.work.played.contains(&self.address(key)) {
                let rate = self.own(step.state).rate;
                self.play_channel(step, key, &Visit { rate, ..Visit::WHOLE.times(0.0) });
            }
            index += 1;
        }
    }

    fn player(&self, step: &mut Step, channel: u32) -> Option<usize> {
        let (clip, address) = (self.channel(step.state, channel).clip, self.clock_address(step.state, channel) as u32);
        let is_its =
            |player: &Player| step.work.clocks.get(player.clock as usize).is_some_and(|clock| clock.address == address);
        step.work.players.iter().position(|player| player.node == self.id && player.clip == clip && is_its(player))
    }

    /// The newest action's player in this step.
    pub(crate) fn main_player(&self, step: &mut Step) -> Option<usize> {
        self.newest(step.state, |_| true).and_then(|channel| self.player(step, channel))
    }
}
