//! Snapshots, saves and deltas, past their checksums.

use crate::choices::{Choices, noise};
use crate::mutate::{self, text, tree};
use crate::promises::{self, snapshot};
use crate::{Dice, Target, fixtures, host, play};
use std::sync::OnceLock;
use throng::{CharacterId, Crowd, CrowdOptions, Result};

/// An input is a byte for the graph, one for the [`Form`], and the content, less a snapshot's header and any checksum.
pub const TARGET: Target = Target { name: "state", run, seeds, words, mutate };

#[derive(Clone, Copy, PartialEq)]
enum Form {
    CharacterSnapshot,
    CrowdSnapshot,
    CharacterSave,
    CrowdSave,
    Delta,
}

const FORMS: [Form; 5] =
    [Form::CharacterSnapshot, Form::CrowdSnapshot, Form::CharacterSave, Form::CrowdSave, Form::Delta];
/// The bytes of a snapshot's tag and of its graph's hash.
const HEADER: usize = 12;

fn split(input: &[u8]) -> (u8, Form, &[u8]) {
    let mut choices = Choices(input);
    (choices.byte(), FORMS[choices.below(FORMS.len())], choices.0)
}

/// A crowd with one character to act on, and a bystander.
fn pair(graph: u8) -> (Crowd, [CharacterId; 2]) {
    let mut crowd = play::crowd(fixtures::graph(graph), CrowdOptions::default());
    let ids = [crowd.spawn(), crowd.spawn()];
    (crowd, ids)
}

fn run(input: &[u8]) -> bool {
    let (graph, form, content) = split(input);
    let (mut crowd, [id, bystander]) = pair(graph);
    let before = snapshot(&crowd);
    let refusal = give(&mut crowd, id, form, content, &before[..HEADER]).err();
    // A replica that is out of step has done the rest of the delta.
    if let Some(error) = refusal.filter(|error| !error.message().contains("out of step")) {
        promises::alike("refused", &before, &snapshot(&crowd));
        return super::taken(Err(error));
    }
    promises::restorable(&mut crowd);
    if matches!(form, Form::CharacterSnapshot | Form::CharacterSave) {
        static UNDISTURBED: [OnceLock<Vec<u8>>; 256] = [const { OnceLock::new() }; 256];
        let outcome = |mut crowd: Crowd| {
            go_on(&mut crowd, id, input.len());
            [&snapshot_of(&crowd, bystander), bytemuck::cast_slice(crowd.model(bystander).unwrap())].concat()
        };
        promises::alike(
            "a bystander",
            &outcome(crowd),
            UNDISTURBED[usize::from(graph)].get_or_init(|| outcome(pair(graph).0)),
        );
    } else {
        let first = crowd.characters().next().unwrap_or(id);
        go_on(&mut crowd, first, input.len());
        _ = (crowd.despawn(first), crowd.spawn(), crowd.update(0.0));
    }
    true
}

fn give(crowd: &mut Crowd, id: CharacterId, form: Form, content: &[u8], header: &[u8]) -> Result<()> {
    let sealed = |parts: &[&[u8]], seed| {
        let (mut bytes, mut checksum) = (parts.concat(), crc32fast::Hasher::new_with_initial(seed));
        checksum.update(&bytes);
        bytes.extend(checksum.finalize().to_le_bytes());
        bytes
    };
    let hash = &header[4..];
    match form {
        Form::CharacterSnapshot => crowd.restore_character(id, &sealed(&[b"thr1", hash, content], 0)),
        Form::CrowdSnapshot => crowd.restore(&sealed(&[header, content], 0)),
        Form::CharacterSave => crowd.load_character(id, &String::from_utf8_lossy(content)).map(drop),
        Form::CrowdSave => crowd.load(&String::from_utf8_lossy(content)).map(drop),
        Form::Delta => crowd.apply_delta(&sealed(&[content], u32::from_le_bytes(*hash.first_chunk().unwrap()))),
    }
}

/// Uses a character in every way. Forged state may give it any pose.
fn go_on(crowd: &mut Crowd, id: CharacterId, seed: usize) {
    let bytes = noise(seed as u64 % 64, 64);
    let mut choices = Choices(&bytes);
    _ = crowd.evaluate(&[id]);
    _ = host::ask(crowd, id, &mut choices);
    if seed.is_multiple_of(5) {
        _ = crowd.save_character(id);
    }
    for dt in [0.016, 0.0, 0.4, 3.0] {
        crowd.update(dt).unwrap();
        _ = host::ask(crowd, id, &mut choices);
        _ = host::change_one(crowd, id, &mut choices);
    }
}

fn snapshot_of(crowd: &Crowd, id: CharacterId) -> Vec<u8> {
    let mut bytes = Vec::new();
    crowd.snapshot_character(id, &mut bytes).unwrap();
    bytes
}

/// Each form of each graph, after some play.
fn seeds() -> Vec<Vec<u8>> {
    let seed = |(index, graph): (usize, u8)| {
        let ((mut crowd, [id, other]), bytes) = (pair(graph), noise(index as u64, 1024));
        let (mut choices, mut delta, form) = (Choices(&bytes), Vec::new(), FORMS[index % FORMS.len()]);
        if form == Form::Delta {
            // Recording from the start, so that the delta holds no snapshot.
            crowd = play::crowd(crowd.graph(), CrowdOptions::default());
            crowd.record_deltas(true);
            _ = (crowd.spawn(), crowd.spawn());
        }
        for _ in 0..8 {
            crowd.update(0.04).unwrap();
            (0..3).for_each(|_| _ = host::change(&mut crowd, id, &mut choices));
        }
        crowd.despawn(other).unwrap();
        crowd.take_delta(&mut delta);
        let inner = |bytes: Vec<u8>, header: usize| bytes[header..bytes.len() - 4].to_vec();
        let compact = |save: String| save.parse::<serde_json::Value>().unwrap().to_string().into_bytes();
        let content = match form {
            Form::CharacterSnapshot => inner(snapshot_of(&crowd, id), HEADER),
            Form::CrowdSnapshot => inner(snapshot(&crowd), HEADER),
            Form::CharacterSave => compact(crowd.save_character(id).unwrap()),
            Form::CrowdSave => compact(crowd.save()),
            Form::Delta => inner(delta, 0),
        };
        [vec![graph, form as u8], content].concat()
    };
    (0..fixtures::GRAPHS.len() as u8).chain(128..168).enumerate().map(seed).collect()
}

fn words() -> Vec<String> {
    let saves = seeds().into_iter().filter(|seed| split(seed).1 == Form::CharacterSave);
    text::names(
        saves
            .filter_map(|seed| String::from_utf8(seed[2..].into()).ok())
            .collect::<Vec<_>>()
            .iter()
            .map(String::as_str),
    )
}

fn mutate(input: &[u8], dice: &mut Dice) -> Vec<u8> {
    let (graph, form, content) = split(input);
    let (graph, content) = match form {
        Form::CharacterSnapshot | Form::CrowdSnapshot => (graph, mutate::words(content, dice)),
        Form::Delta => (graph, mutate::bytes(content, dice)),
        // A save may be of another graph.
        _ if dice.one_in(20) => (dice.below(256) as u8, content.into()),
        _ => (graph, tree::mutate(content, dice)),
    };
    [vec![graph, form as u8], content].concat()
}
