//! Sequences of calls on a crowd.
//!
//! A replica follows it by deltas, and is spared every call that is refused. So if the two end alike, replication
//! works and a refusal changes nothing.

use crate::choices::{Choices, noise};
use crate::promises::{self, snapshot};
use crate::{Target, fixtures, host, mutate, play};
use throng::{CharacterId, Crowd, CrowdOptions, Result};

/// An input is a byte for the graph and one for the options, and then each call's kind, character and arguments.
pub const TARGET: Target = Target { name: "calls", run, seeds, words: Vec::new, mutate: mutate::bytes };

/// More than a batch of lanes.
const MAX_CHARACTERS: usize = 6;
const MAX_CALLS: usize = 64;

struct Session {
    server: Crowd,
    replica: Crowd,
    /// All that were ever given out, so some are stale.
    ids: Vec<CharacterId>,
    /// Of the whole crowd, and of one character.
    snapshots: [Vec<u8>; 2],
    save: String,
}

fn run(input: &[u8]) -> bool {
    let mut choices = Choices(input);
    let (graph, options) = (fixtures::graph(choices.byte()), CrowdOptions::default().keep_previous(choices.flag()));
    let [mut server, replica] = [options.clone(), options].map(|options| play::crowd(graph, options));
    server.record_deltas(true);
    let ids = vec![server.spawn()];
    let mut session = Session { server, replica, ids, snapshots: Default::default(), save: String::new() };
    for _ in 0..MAX_CALLS {
        if !choices.0.is_empty() {
            session.call(&mut choices).unwrap_or_else(promises::explained);
        }
    }
    session.compare();
    promises::restorable(&mut session.replica);
    if input.len().is_multiple_of(4) {
        promises::loadable(&mut session.replica);
    }
    true
}

impl Session {
    fn call(&mut self, choices: &mut Choices) -> Result<()> {
        let (kind, id) = (choices.below(32), self.ids[choices.below(self.ids.len())]);
        let server = &mut self.server;
        match kind {
            0..=13 => host::change(server, id, choices),
            14..=24 => self.work(id, choices),
            25 | 26 => host::ask(server, id, choices),
            27 if server.len() < MAX_CHARACTERS => {
                self.ids.push(server.spawn_seeded(choices.byte().into()));
                Ok(())
            }
            27 | 28 if choices.flag() => server.despawn(id),
            27 | 28 => server.reserve(choices.below(8)),
            _ => self.exchange(id, choices),
        }
    }

    fn work(&mut self, id: CharacterId, choices: &mut Choices) -> Result<()> {
        self.catch_up();
        let mut same = *choices;
        host::work(&mut self.server, id, choices)?;
        host::work(&mut self.replica, id, &mut same).expect("the replica takes what the server took");
        if self.server.contains(id) {
            promises::finite(&self.server, id);
        }
        Ok(())
    }

    /// Takes state out, or puts it back.
    fn exchange(&mut self, id: CharacterId, choices: &mut Choices) -> Result<()> {
        let (server, [whole, one]) = (&mut self.server, &mut self.snapshots);
        match choices.below(14) {
            0 | 1 => server.snapshot(whole),
            2 | 3 => server.restore(whole)?,
            4 | 5 => server.snapshot_character(id, one)?,
            6 | 7 => server.restore_character(id, one)?,
            8 => self.save = if choices.flag() { server.save() } else { server.save_character(id)? },
            9 => _ = if choices.flag() { server.load(&self.save) } else { server.load_character(id, &self.save) }?,
            10 => {
                let graph = fixtures::graph(choices.byte());
                for crowd in [server, &mut self.replica] {
                    crowd.reload(graph).expect("a crowd takes any graph with its outputs");
                }
            }
            _ if choices.flag() => self.join_late(),
            _ => self.compare(),
        }
        Ok(())
    }

    fn catch_up(&mut self) {
        let mut delta = Vec::new();
        self.server.take_delta(&mut delta);
        self.replica.apply_delta(&delta).unwrap_or_else(|error| panic!("{error}"));
    }

    /// Has a new crowd take the replica's place, so that whatever a snapshot leaves out shows.
    fn join_late(&mut self) {
        self.catch_up();
        let mut late = play::crowd(self.server.graph(), CrowdOptions::default());
        match self.replica.take_ground() {
            Some(ground) => late.set_ground(ground),
            None => _ = late.take_ground(),
        }
        late.restore(&snapshot(&self.server)).unwrap_or_else(|error| panic!("{error}"));
        self.replica = late;
    }

    fn compare(&mut self) {
        self.catch_up();
        let ids: Vec<_> = self.server.characters().collect();
        let [own, replicated] = [&mut self.server, &mut self.replica].map(|crowd| {
            crowd.evaluate(&ids).unwrap();
            ids.iter().flat_map(|&id| bytemuck::cast_slice(crowd.model(id).unwrap()).to_vec()).collect::<Vec<u8>>()
        });
        promises::alike("the replica's poses", &own, &replicated);
        promises::alike("the replica", &snapshot(&self.server), &snapshot(&self.replica));
    }
}

fn seeds() -> Vec<Vec<u8>> {
    (0..160).map(|graph| [vec![graph], noise(graph.into(), 100 + usize::from(graph % 4))].concat()).collect()
}
