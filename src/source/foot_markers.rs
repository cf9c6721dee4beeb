//! Sync markers from the moments at which feet land.

use super::Source;
use crate::asset::{Clip, ClipEvent};
use crate::import::{FootPlants, foot_plants};
use crate::model::Feet;
use crate::{Error, Result};
use throng_graph::document::KeyPath;

/// What the events are called in a group that has no `markers` of its own.
const MARKERS: [&str; 2] = ["left_foot", "right_foot"];

impl Source {
    /// Turns each group's `feet` into events in its clips, and makes those its markers.
    pub(super) fn with_foot_markers(mut self) -> Result<Self> {
        let mut wanted = Vec::new();
        for (index, (name, group)) in self.definition.groups.iter_mut().enumerate() {
            let ankles = match group.feet.take() {
                Some(Feet::Humanoid(true)) => None,
                Some(Feet::Ankles(ankles)) => Some(ankles),
                _ => continue,
            };
            // The group goes without its markers until clips have them.
            let own = std::mem::take(&mut group.markers);
            let markers = if own.is_empty() { MARKERS.map(String::from).into() } else { own };
            wanted.push((index, name.clone(), markers, ankles));
        }
        if wanted.is_empty() {
            return Ok(self);
        }
        // Only the compiler knows which clips are in a group, through recipes and sets.
        let compiled = throng_graph::compile(&self.definition, &self.asset)?;
        for (index, group, markers, ankles) in wanted {
            let at =
                |key, error| self.definition.locate_at(&KeyPath::default().key("groups").key(&group).key(key), error);
            let [left, right] = &markers[..] else {
                return Err(at(
                    "markers",
                    Error::invalid("with `feet`, there are two markers: the left and the right"),
                ));
            };
            let ankles = ankles.as_ref().map(|ankles| ankles.each_ref().map(String::as_str));
            let mut is_marked = false;
            for member in compiled.clips_in_group(index) {
                let mut clip = Clip::clone(&self.asset.clips()[member]);
                let noted = &compiled.asset().clips()[member].events;
                if clip.events.iter().chain(noted).any(|event| markers.contains(&event.name)) {
                    is_marked = true;
                    continue;
                }
                let plants = foot_plants(&self.asset, &clip, ankles).map_err(|error| at("feet", error))?;
                match in_turn(&plants, [left, right], clip.duration) {
                    Some(events) => {
                        is_marked |= !events.is_empty();
                        clip.events.extend(events);
                    }
                    None => self.warnings.push(format!(
                        "sync group `{group}`: the feet of clip `{}` do not land in turn, so it follows by phase",
                        clip.name
                    )),
                }
                self.asset.replace_clip(member, clip)?;
            }
            // Where all clips stand, there is nothing to keep in step by.
            if is_marked {
                self.definition.groups[index].markers = markers;
            }
        }
        Ok(self)
    }
}

/// The landings as events, if they alternate all the way round the clip. A clip that stands has none.
fn in_turn(plants: &FootPlants, names: [&String; 2], duration: f32) -> Option<Vec<ClipEvent>> {
    let sides = [&plants.left, &plants.right].into_iter().zip(names);
    let mut events: Vec<_> =
        sides.flat_map(|(times, name)| times.iter().map(move |&time| ClipEvent::new(name, time, None))).collect();
    events.sort_by(|a, b| a.time.total_cmp(&b.time));
    let mut pairs = events.iter().zip(events.iter().cycle().skip(1));
    pairs.all(|(now, next)| now.name != next.name && (next.time - now.time) % duration != 0.0).then_some(events)
}
