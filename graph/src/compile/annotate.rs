//! Adds a graph's events and curves to the clips of its asset.

use crate::document::KeyPath;
use crate::model::{ClipEvent, GraphDef};
use std::collections::btree_map::{BTreeMap, Entry};
use throng_core::asset::{self, Asset, Clip, Curve, Track};
use throng_core::{Error, Result};

pub(super) fn annotate(graph: &GraphDef, asset: &Asset) -> Result<Asset> {
    let mut curves: BTreeMap<&str, usize> = asset.curves().iter().map(|curve| &*curve.name).zip(0..).collect();
    let mut asset = asset.clone();
    for (name, notes) in &graph.clips {
        let path = KeyPath::default().key("clips").key(name);
        let index = asset.find_clip(name).map_err(|error| graph.origin.locate(&path, explain(graph, name, error)))?;
        let mut clip = Clip::clone(&asset.clips()[index]);
        // Each event is checked alone, so that the time does not grow with the square of their number.
        let mut alone = Clip::new("", clip.duration);
        for (number, event) in notes.events.iter().enumerate() {
            let added = in_seconds(event, clip.duration).map(|event| alone.events.push(event));
            let checked = added.and_then(|()| alone.check(asset.skeleton(), 0));
            checked.map_err(|error| graph.origin.locate(&path.key("events").index(number), error))?;
            clip.events.append(&mut alone.events);
        }
        for (curve, keys) in &notes.curves {
            let at = |error| graph.origin.locate(&path.key("curves").key(curve), error);
            let curve = match curves.entry(curve) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => *new.insert(asset.add_curve(Curve::new(curve, 0.0)).map_err(at)?),
            };
            clip.curves.insert(curve, Track::linear(keys.0.iter().map(|&[time, value]| (time, [value]))).map_err(at)?);
        }
        asset.replace_clip(index, clip)?;
    }
    Ok(asset)
}

/// The error for a clip that the asset lacks, unless an animation set has that name.
fn explain(graph: &GraphDef, name: &str, unknown: Error) -> Error {
    match graph.sets.iter().find_map(|(set, own)| Some((set, own.clips.get(name)?))) {
        Some((set, clip)) => Error::invalid(format!(
            "events and curves go by the asset's names of clips; in set `{set}`, `{name}` is `{clip}`"
        )),
        None => unknown,
    }
}

fn in_seconds(event: &ClipEvent, duration: f32) -> Result<asset::ClipEvent> {
    // A time that was typed with fewer digits than the clip's length has still means its end.
    let clamped = |time: f32| if time > duration && time < duration + 1e-3 { duration } else { time };
    let (start, unit) = match (event.time, event.phase) {
        (Some(time), None) => (time, 1.0),
        (None, Some(phase)) => (phase, duration),
        _ => return Err(Error::invalid(format!("event `{}` needs either `time` or `phase`", event.name))),
    };
    Ok(asset::ClipEvent::new(&event.name, clamped(start * unit), event.end.map(|end| clamped(end * unit))))
}
