//! The file: what it keeps, and what a damaged one gives.

use crate::common::{Actor, assert_at, assert_near, assert_turned, rig, z_turn};
use crate::support::pack;
use throng::asset::{Asset, Clip, ClipEvent, Curve, Track};
use throng::{ErrorKind, EventKind, Graph, Output, Source, Target, Work};

/// [`arm`] under [`GRAPH`] at 0.01 mm, as the first version of the format has it. It is never made again.
const VERSION_1: &[u8] = include_bytes!("version-1.pack");
const GRAPH: &str = "parameters.pace = 1.0\noutput = { clip = 'wave', rate = 'pace' }";

fn arm() -> Asset {
    let mut asset = rig(&[("shoulder", None, [0.0; 3]), ("hand", Some(0), [1.0, 0.0, 0.0])], []);
    asset.add_skin(asset.skeleton().rest_skin()).unwrap();
    let mut grip = Curve::new("Hand.grip", 0.25);
    grip.morph_of = Some("Hand".into());
    asset.add_curve(grip).unwrap();
    let (mut wave, times) = (Clip::new("wave", 1.0), (0..=10).map(|frame| frame as f32 / 10.0));
    let turn = |time: f32| (time, z_turn(90.0 * time).to_array());
    wave.joint_mut(0).rotation = Some(Track::linear(times.clone().map(turn)).unwrap());
    wave.joint_mut(0).translation = Some(Track::linear(times.map(|time| (time, [0.0, 0.0, time * time]))).unwrap());
    wave.joint_mut(1).scale = Some(Track::linear([(0.0, [2.0; 3])]).unwrap());
    wave.curves.insert(0, Track::linear([(0.0, [0.0]), (1.0, [1.0])]).unwrap());
    wave.events = vec![ClipEvent::new("héllo", 0.1, None), ClipEvent::new("reach", 0.2, Some(0.9))];
    asset.add_clip(wave).unwrap();
    asset
}

#[track_caller]
fn assert_is_the_arm(bytes: &[u8]) {
    let (found, expected) = (Source::from_pack(bytes).unwrap().asset, arm());
    assert_eq!(
        (found.skeleton(), found.skins(), found.curves()),
        (expected.skeleton(), expected.skins(), expected.curves())
    );
    assert_eq!(found.clips()[0].events, expected.clips()[0].events);
    let mut actor = Actor::of(&Graph::from_pack(bytes).unwrap());
    actor.set("pace", 2.0).step(0.25);
    assert_turned(actor.rotation(0), z_turn(45.0));
    assert_at(actor.position(1), [0.5_f32.sqrt(), 0.5_f32.sqrt(), 0.25]);
    assert_at(actor.local(1).scale, [2.0; 3]);
    assert_near(actor.crowd.curves(actor.id).unwrap()[0], 0.5);
}

fn refusal(bytes: &[u8]) -> String {
    Graph::from_pack(bytes).unwrap_err().to_string()
}

#[test]
fn a_pack_of_version_1_still_plays() {
    assert_is_the_arm(VERSION_1);
}

#[test]
fn a_new_pack_plays_from_any_address() {
    let bytes = pack(&arm(), GRAPH, 1e-5).bytes;
    for offset in 0..8 {
        assert_is_the_arm(&[&vec![0; offset], &bytes[..]].concat()[offset..]);
    }
}

#[test]
fn a_pack_carries_the_shipped_recipes_that_it_uses_under_the_same_names_and_random_numbers() {
    let text = "output = 'wave'\nparameters = { damage = 0.0, turn = 0.0, blast = 'trigger' }\ncontrols = [
        { type = 'recipe', recipe = 'damage', with = { joint = 'hand', died = 'blast', death_chance = 0.5 } },
        { type = 'recipe', recipe = 'recoil', with = { joint = 'hand', fire = 'blast', kick = 'smooth([turn, 0, 0], 1)' } },
    ]";
    let source = Source::from_pack(&pack(&arm(), text, 1e-5).bytes).unwrap();
    assert_eq!(Vec::from_iter(source.definition.recipes.keys()), ["damage", "recoil"]);
    let [(loose, unlucky), (mut packed, unlucky_in_pack)] =
        [Actor::new(&arm(), text), Actor::of(&source.compile().unwrap())].map(|mut actor| {
            let ids = [(); 64].map(|()| actor.crowd.spawn());
            actor.step(0.1);
            ids.iter().for_each(|&id| actor.crowd.set(id, actor.graph.parameter("blast").unwrap(), true).unwrap());
            let events = actor.step(0.01).crowd.events().iter().filter(|event| event.kind() == EventKind::Emitted);
            let unlucky: Vec<_> = events.map(|event| event.character().index()).collect();
            (actor, unlucky)
        });
    assert!((16..48).contains(&unlucky.len()) && unlucky == unlucky_in_pack, "{unlucky:?} {unlucky_in_pack:?}");
    assert_eq!(packed.crowd.load(&loose.crowd.save()), Ok(vec![]));
}

#[test]
fn a_later_version_is_named_beside_ours() {
    let mut bytes = VERSION_1.to_vec();
    bytes[8] = 7;
    assert_eq!(refusal(&bytes), "this pack has version 7, but throng reads version 1");
    assert_eq!(Graph::from_pack(&bytes).unwrap_err().kind(), ErrorKind::Unsupported);
    bytes[8] = 0;
    assert_eq!(Graph::from_pack(&bytes).unwrap_err().kind(), ErrorKind::Invalid);
}

#[test]
fn a_cut_lengthened_or_foreign_file_is_refused() {
    let length = VERSION_1.len();
    for size in 1..length {
        let expected = if size < 24 { format!("{size} bytes") } else { format!("{size} of its {length} bytes") };
        assert_eq!(refusal(&VERSION_1[..size]), format!("the pack is cut off after {expected}"));
    }
    assert_eq!(
        refusal(&[VERSION_1, &[0]].concat()),
        format!("the pack should have {length} bytes, but has {}", length + 1)
    );
    assert_eq!([refusal(b""), refusal(b"glTF")], ["this is not a throng pack"; 2]);
}

#[test]
fn any_changed_byte_is_noticed_and_the_file_is_named() {
    let changed = |at: usize| [&VERSION_1[..at], &[VERSION_1[at] ^ 0x10], &VERSION_1[at + 1..]].concat();
    assert!((0..VERSION_1.len()).all(|at| Graph::from_pack(&changed(at)).is_err()));
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("arm.bin");
    std::fs::write(&path, changed(100)).unwrap();
    let expected = format!("{}: the pack is damaged: its checksum is wrong", path.display());
    assert_eq!(Graph::load(&path).unwrap_err().to_string(), expected);
}

#[test]
fn damage_under_a_right_checksum_is_refused_or_plays() {
    let (end, step, mut refused) = (VERSION_1.len() - 4, crate::common::sample::one_in(41), 0);
    for (at, flip) in (20..end).flat_map(|at| [0x01, 0x40, 0xff].map(|flip| (at, flip))).step_by(step) {
        let mut bytes = VERSION_1[..end].to_vec();
        bytes[at] ^= flip;
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        match Graph::from_pack(&bytes) {
            Ok(graph) => _ = Actor::of(&graph).steps(2, 0.6),
            Err(_) => refused += 1,
        }
    }
    assert!(refused * step > end, "only {refused} were refused");
}

#[test]
fn a_rig_of_300_joints_loads_and_a_buffer_for_299_is_refused() {
    let names: Vec<String> = (0..300).map(|index| format!("j{index}")).collect();
    let joints: Vec<_> = (0..300_usize).map(|index| (&*names[index], index.checked_sub(1), [0.0, 0.01, 0.0])).collect();
    let graph =
        Graph::from_pack(&pack(&rig(&joints, [Clip::new("rest", 1.0)]), "output = 'rest'", 1e-4).bytes).unwrap();
    let mut actor = Actor::of(&graph);
    assert_at(actor.step(0.1).position(299), [0.0, 3.0, 0.0]);
    let mut buffer = vec![7.0_f32; 300 * 12];
    assert!(
        actor
            .crowd
            .run(Work::evaluate(&[actor.id]).to(&mut [Target::new(Output::Model, &mut buffer[..299 * 12], 300 * 48)]))
            .is_err()
    );
    assert!(buffer.iter().all(|&float| float == 7.0));
}
