//! A first graph for any asset. `casting` gives the clips their parts, `rig` measures the body, and `text` writes it.

mod casting;
mod rig;
mod text;

pub use text::quoted;

use casting::Cast;
use rig::Rig;
use throng::asset::Asset;
use throng::model::GraphDef;
use throng::{Error, Result, Source};

pub struct Starter {
    /// A graph file in TOML, less its `asset`, which can be put before it.
    pub text: String,
    /// What each part was filled with.
    pub findings: Vec<(&'static str, String)>,
    /// What the user may want to change about how the asset is read.
    pub notes: Vec<String>,
}

/// Writes a graph that compiles on `asset`, with whatever its names and its rig allow.
pub fn graph(asset: &Asset) -> Result<Starter> {
    let mut rig = Rig::of(asset);
    let mut cast = Cast::of(asset, &rig);
    loop {
        let text = text::graph(&cast, &rig);
        match check(&text, asset) {
            Ok(()) => return Ok(Starter { text, findings: findings(&cast, &rig), notes: rig.notes }),
            // The parts were found by guessing, so one that the compiler objects to is left out.
            Err(_) if cast.steps_in_turn => cast.steps_in_turn = false,
            Err(_) if !rig.legs.is_empty() => rig.legs.clear(),
            Err(_) if rig.head.is_some() => rig.head = None,
            Err(_) if rig.tail.is_some() => rig.tail = None,
            Err(error) => return Err(error),
        }
    }
}

fn check(text: &str, asset: &Asset) -> Result<()> {
    let source = Source::new(GraphDef::parse(text)?, asset.clone())?;
    source.warnings.first().map_or_else(|| source.compile().map(drop), |warning| Err(Error::invalid(warning.clone())))
}

fn findings(cast: &Cast, rig: &Rig) -> Vec<(&'static str, String)> {
    let list = |names: Vec<&str>| names.join(", ");
    let gait = |gait: &casting::Gait| {
        format!("{} at {} m/s{}", gait.clip, gait.speed, if cast.speeds_are_measured { "" } else { " (a guess)" })
    };
    let jump = cast.jump.iter().flat_map(|jump| [jump.start, Some(jump.air), jump.land]).flatten();
    let all = [
        ("stands", cast.idle.unwrap_or_default().into()),
        ("moves", cast.gaits.iter().map(gait).collect::<Vec<_>>().join(", ")),
        ("jumps", list(jump.collect())),
        (
            "actions",
            if cast.actions.is_empty() { String::new() } else { crate::print::count(cast.actions.len(), "clip") },
        ),
        ("upper body", list(cast.gestures.clone())),
        ("root motion", cast.travelling_joint.unwrap_or_default().into()),
        ("feet", list(rig.legs.iter().map(|leg| leg[2]).collect())),
        ("head", rig.head.as_ref().map_or("", |head| head.joint).into()),
        ("tail", rig.tail.map_or(String::new(), |ends| ends.join(" to "))),
    ];
    all.into_iter().filter(|(_, found)| !found.is_empty()).collect()
}
