//! A slot's words, for snapshots and saves.

use super::SlotNode;
use super::state::{BASE, Channel, Request, SlotState};
use crate::prelude::*;

impl SlotNode {
    pub(super) fn describe_words(&self, out: &mut Description) {
        let actions = || self.actions.iter().map(|action| out.graph.name(action.clip.name));
        let request = record!(Request {
            action: Shape::choice(1, actions()),
            rate: Shape::FINITE,
            blend_in: Shape::FINITE,
            blend_out: Shape::FINITE,
            range: Shape::Range,
            flags: Shape::Flags(&["loops", "holds", "owes_end", "ending", "default", "driven"]),
        });
        let own = record!(SlotState {
            resting: request.clone().optional(),
            selected: Shape::choice(0, [""].into_iter().chain(actions())),
            // The queue's shape checks it.
            queued: Shape::Derived,
            rate: Shape::FINITE,
            snaps: Shape::Count,
        });
        let bindings = self.actions.iter().map(|action| &action.binding);
        let clips = out.clips(bindings.flat_map(|own| own.by_set.iter().flatten().copied().chain([own.default])));
        let channel =
            record!(Channel { clock: Shape::clock(), request: request.clone(), clip: clips, skip: Shape::FINITE });
        let (count, (first, capacity)) = (self.own + std::mem::offset_of!(SlotState, queued) / 4, self.queue);
        let keys =
            Keys::Channels { first: self.channels, words: words::<Channel>(), count: self.channels(), other: BASE };

        out.global("own", self.own, own.loose());
        out.global("queue", 0, Shape::List { count, first, capacity, item: Box::new(request) });
        out.global("channels", self.channels, Shape::array(self.channels(), &channel.optional()));
        out.global("fade", 0, Shape::Fade(self.fade, keys));
        for (name, address) in ["masked_weight", "added_weight"].into_iter().zip(self.layer_weights) {
            address.iter().for_each(|&address| out.global(name, address, Shape::FINITE));
        }
        self.watchers.iter().for_each(|&address| out.global("playing", address, Shape::FINITE));
        self.index.iter().for_each(|&index| out.global_input("index", index));
    }
}
