//! Replication: what the host does to one crowd, as deltas that do the same to another.
//!
//! A delta is the number of its first change, the changes, and a CRC-32 that begins from the hash of the graph's
//! layout. Changes are numbered, and a snapshot says how many it includes, so one that arrives twice is done once.

use super::change::{Change, Lists};
use super::wire::{Reader, Writer};
use super::{CharacterId, Crowd};
use crate::{Error, Node, Parameter, Result, Sweep, Value};
use std::marker::PhantomData;

#[derive(Default)]
pub(super) struct Replication {
    /// How many of a server's changes this crowd has.
    pub applied: u64,
    pub is_recording: bool,
    /// How many changes it has recorded in all.
    recorded: u64,
    /// Those that are not yet taken, and the number of the first.
    log: Vec<u8>,
    first: u64,
    lists: Lists,
}

impl Replication {
    /// How many changes a snapshot of the crowd includes.
    pub(super) fn position(&self) -> u64 {
        if self.is_recording { self.recorded } else { self.applied }
    }

    #[inline(always)]
    pub(super) fn record<'a>(&mut self, change: impl FnOnce() -> Change<'a>) {
        if self.is_recording {
            self.write(change());
        }
    }

    #[cold]
    fn write(&mut self, change: Change) {
        change.write(&mut Writer(&mut self.log));
        self.recorded = self.recorded.saturating_add(1);
    }
}

impl Crowd {
    /// Starts or stops recording all that is done to characters but advancing them, for [`Crowd::take_delta`].
    ///
    /// Answers to ground rays are not recorded, so a replica needs the same ground or the same answers.
    ///
    /// If the crowd has had any characters, the first delta holds a snapshot.
    pub fn record_deltas(&mut self, on: bool) {
        if std::mem::replace(&mut self.replication.is_recording, on) != on {
            // A replica that takes over goes on counting where its server stopped.
            self.replication.recorded = self.replication.recorded.max(self.replication.applied);
            self.forget_changes();
            if self.replication.recorded > 0 || !self.roster.generations.is_empty() {
                self.record_crowd();
            }
        }
    }

    /// Replaces `delta` with the changes since the last call. It is empty if there were none.
    pub fn take_delta(&mut self, delta: &mut Vec<u8>) {
        delta.clear();
        if !self.replication.log.is_empty() {
            let mut out = Writer(delta);
            out.varint(self.replication.first);
            out.0.extend(&self.replication.log);
            out.seal(self.seed_of_checksum());
            self.forget_changes();
        }
    }

    /// Does to this crowd what a [delta](Crowd::take_delta) says was done to another with the same graph. Applied before
    /// the same advance, with the same `dt`, it keeps the two equal bit for bit.
    ///
    /// Changes that the crowd has already are skipped. A delta that is malformed, or that follows one that is missing,
    /// is refused whole. A change that the crowd refuses, as when it is out of step, is an error after the rest are done.
    pub fn apply_delta(&mut self, delta: &[u8]) -> Result<()> {
        if delta.is_empty() {
            return Ok(());
        }
        let mut lists = std::mem::take(&mut self.replication.lists);
        let outcome = self.apply_changes(delta, &mut lists);
        self.replication.lists = lists;
        outcome
    }

    fn apply_changes(&mut self, delta: &[u8], lists: &mut Lists) -> Result<()> {
        let (first, mut input) =
            self.open_delta(delta, lists).map_err(|error| error.within("the delta cannot be applied"))?;
        let (mut number, mut outcome) = (first, Ok(()));
        while !input.0.is_empty() {
            let change = Change::read(&mut input, &self.graph, lists)?;
            number = number.saturating_add(1);
            if number > self.replication.applied {
                outcome = outcome.and(self.apply(change));
                self.replication.applied = number;
            }
        }
        outcome.map_err(|error| error.within("the replica is out of step"))
    }

    /// Checks a whole delta. Returns the number of its first change, and the changes.
    fn open_delta<'a>(&self, delta: &'a [u8], lists: &mut Lists) -> Result<(u64, Reader<'a>)> {
        let input = Reader::unseal(delta, self.seed_of_checksum());
        let mut input = input.ok_or_else(|| Error::invalid("it is damaged, or of another graph or release"))?;
        let (first, mut rest) = (input.varint()?, input);
        let stands_alone = matches!(Change::read(&mut rest, &self.graph, lists)?, Change::Crowd { .. });
        while !rest.0.is_empty() {
            Change::read(&mut rest, &self.graph, lists)?;
        }
        if first > self.replication.applied && !stands_alone {
            return Err(Error::argument("an earlier one is missing; apply that first, or restore a snapshot"));
        }
        Ok((first, input))
    }

    fn seed_of_checksum(&self) -> u32 {
        self.graph.state_map().hash() as u32
    }

    fn forget_changes(&mut self) {
        self.replication.log.clear();
        self.replication.first = self.replication.recorded;
    }

    /// Records that the whole crowd was replaced, after which earlier changes no longer matter.
    pub(super) fn record_crowd(&mut self) {
        if self.replication.is_recording {
            let mut bytes = Vec::new();
            self.snapshot(&mut bytes);
            self.forget_changes();
            self.replication.record(|| Change::Crowd { snapshot: &bytes });
        }
    }

    /// Records that a living character was replaced.
    pub(super) fn record_character(&mut self, id: CharacterId) {
        let mut bytes = Vec::new();
        if self.replication.is_recording && self.snapshot_character(id, &mut bytes).is_ok() {
            self.replication.record(|| Change::Character { place: id.index(), snapshot: &bytes });
        }
    }

    fn apply(&mut self, change: Change) -> Result<()> {
        let graph = self.graph.id;
        match change {
            Change::Spawn { place, seed } => {
                let places = self.places_with(1);
                self.admit(places, 0).and_then(|()| self.reserve_places(places))?;
                match self.spawn_seeded(seed).index() {
                    own if own == place => Ok(()),
                    own => Err(Error::argument(format!("character {place} was spawned as character {own}"))),
                }
            }
            Change::Despawn { place } => self.despawn(self.at(place)?),
            Change::Set { place, parameter: index, kind, floats } => {
                let (id, address) = (self.at(place)?, self.graph.compiled.variables()[index].address as u32);
                let (words, index) = (self.words(id)?, index as u32);
                let parameter =
                    Parameter::<Value> { graph, index, address, kind, is_settable: true, value: PhantomData };
                self.set_floats(id, words, parameter, floats)
            }
            Change::Command { place, node, command } => {
                self.command(self.at(place)?, Node(graph, node), &command).map(drop)
            }
            Change::Sets { place, sets, blend } => self.use_sets(self.at(place)?, sets, blend),
            Change::Pose { place, node, pose } => self.set_pose(self.at(place)?, Node(graph, node), pose),
            Change::Override { place, node, input, value } => self.set_override(self.at(place)?, node, input, value),
            Change::Wake { place } => self.wake(self.at(place)?),
            Change::Importance { place, importance } => self.set_importance(self.at(place)?, importance),
            Change::Hit { place, sweep, target } => self.hit(self.at(place)?, Sweep(graph, sweep), target).map(drop),
            Change::Character { place, snapshot } => self.restore_character(self.at(place)?, snapshot),
            Change::Crowd { snapshot } => self.restore(snapshot),
        }
    }

    fn at(&self, place: usize) -> Result<CharacterId> {
        let id = self.roster.generations.get(place).and_then(|&generation| CharacterId::at(place, generation));
        id.ok_or_else(|| Error::argument(format!("there is no character {place}")))
    }
}
