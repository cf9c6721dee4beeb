//! Sync groups, and which clock a node's clips follow.

use super::resolve::Resolver;
use super::tree::Clocking;
use crate::decide::clock::Group;
use crate::expr::{Operand, Type};
use crate::model::{Pace, Syncing};
use indexmap::IndexSet;
use throng_core::{Error, Result};

impl<'m> Resolver<'m> {
    pub(super) fn declare_groups(&mut self) -> Result<()> {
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

    pub(super) fn clocking(&mut self, sync: &'m Syncing) -> Result<Clocking> {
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
