//! Packs, past their checksums.

use crate::mutate;
use crate::{Dice, Target, fixtures, play};
use std::sync::LazyLock;
use throng::model::GraphDef;
use throng::{PackOptions, Result, Source};

/// An input is a pack's rig and clips, then [`DIVIDER`] and its graph. The header and the checksum are added.
pub const TARGET: Target =
    Target { name: "pack", run: |input| super::taken(run(input)), seeds, words: Vec::new, mutate };

/// The last of these ends the rig and clips. No text holds it.
const DIVIDER: u8 = 0xff;
/// The bytes of the magic and the version, after which comes the length.
const START: usize = 12;

fn run(input: &[u8]) -> Result<()> {
    static MODEL: LazyLock<Vec<u8>> = LazyLock::new(|| packed("output = 'a'"));
    let (body, text) = split(input);
    let text_length = [text.len() as u8 | 0x80, (text.len() >> 7) as u8 | 0x80, (text.len() >> 14) as u8];
    let content = [&text_length, text, body].concat();
    let mut bytes = [&MODEL[..START], &((START + 8 + content.len() + 4) as u64).to_le_bytes(), &content].concat();
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());

    let source = Source::from_pack(&bytes)?;
    let graph = source.compile()?;
    if input.len().is_multiple_of(32) {
        play::packed(&source, &graph, input.len());
    }
    play::graph(&graph, input.len());
    Ok(())
}

fn split(input: &[u8]) -> (&[u8], &[u8]) {
    input.iter().rposition(|&byte| byte == DIVIDER).map_or((input, &[]), |at| (&input[..at], &input[at + 1..]))
}

fn packed(graph: &str) -> Vec<u8> {
    fixtures::gather(GraphDef::parse(graph).unwrap())
        .and_then(|source| source.pack(&PackOptions::default().max_error(1e-2)))
        .unwrap()
        .bytes
}

/// The rig under short graphs, so that most changes fall on it, and the pack that the tests keep.
fn seeds() -> Vec<Vec<u8>> {
    let graphs = [
        "output = { type = 'blend', inputs = [{ pose = 'a' }, { pose = 'grow' }, { pose = 'still' }] }",
        "output = { clip = 'b', frame = '20 * time' }\nroot_motion = { translation = 'extract', rotation = 'extract' }",
        "output = { type = 'layers', base = 'a', layers = [{ pose = 'grow', mode = 'additive' }] }",
        "output = { type = 'mirror', pose = 'c', plane = 'x' }",
    ];
    let packs = graphs.into_iter().chain(fixtures::GRAPHS.iter().step_by(7).map(String::as_str)).map(packed);
    let unpacked = |pack: Vec<u8>| {
        let content = &pack[START + 8..pack.len() - 4];
        let digits = 1 + content.iter().take_while(|&&byte| byte >= 0x80).count();
        let length = content[..digits].iter().rfold(0, |high, low| high << 7 | usize::from(low & 0x7f));
        let (text, body) = content[digits..].split_at(length);
        let compact = serde_json::from_slice::<serde_json::Value>(text).unwrap().to_string();
        [body, &[DIVIDER], compact.as_bytes()].concat()
    };
    packs.chain([include_bytes!("../../../tests/packs/version-1.pack").into()]).map(unpacked).collect()
}

fn mutate(input: &[u8], dice: &mut Dice) -> Vec<u8> {
    let (body, text) = split(input);
    match dice.below(8) {
        0 => [body, &[DIVIDER], &super::graph::mutate(text, dice)].concat(),
        1..4 => [&mutate::bytes(body, dice)[..], &[DIVIDER], text].concat(),
        _ => {
            // Floats lie at any offset. The last byte of an ordinary one is near that of 1.
            let floats: Vec<_> =
                (0..body.len().saturating_sub(3)).filter(|at| (0x3b..0x43).contains(&(body[at + 3] & 0x7f))).collect();
            let at = if floats.is_empty() { 0 } else { dice.pick(&floats) + 4 * dice.pick(&[0, 0, 1, 2]) };
            [&mutate::word(body, at, dice)[..], &[DIVIDER], text].concat()
        }
    }
}
