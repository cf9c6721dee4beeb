//! What was done to the inspected character, as a script that `throng run` replays to the same bits.
//!
//! The past is played again for that character alone. That tells which commands it accepted, and where its root
//! motion took it, which a script has to be told.

use super::stage::{POSITION, ROTATION, Stage, settable};
use super::timeline::{Edit, Timeline};
use serde_json::{Map, json};
use throng::Result;

pub fn script(timeline: &Timeline) -> Result<String> {
    let ((origin, cues), inspected) = (timeline.recording(), timeline.inspected());
    let graph = timeline.stage.crowd.graph();
    let mut stage = Stage::new(graph)?;
    stage.return_to(&origin.moment)?;
    stage.keep_only(inspected)?;
    let (id, mut steps) = (stage.actors[0].id, Vec::new());
    let mut write =
        |frame: u64, action: &str| steps.push(format!("\n    {{\"frame\":{},{action}}}", frame - origin.frame));

    // Only the first character of a new stage is the one that a script starts with.
    if (origin.frame, inspected) != (0, 0) {
        write(origin.frame, &format!("\"load_text\":{}", json!(stage.crowd.save_character(id)?)));
    }
    let placing = [
        (POSITION, settable::<[f32; 3]>(graph, POSITION).is_some()),
        (ROTATION, settable::<[f32; 4]>(graph, ROTATION).is_some()),
    ];
    let (mut cues, mut floor, mut place) = (cues.iter().peekable(), None, String::from("{}"));
    for frame in origin.frame..timeline.frame() {
        while let Some(cue) = cues.next_if(|cue| cue.frame == frame) {
            match &cue.edit {
                Edit::Floor(floor) => stage.set_floor(*floor),
                Edit::Act { on, action, text } => {
                    let is_meant = on.is_none_or(|index| index == inspected);
                    if is_meant && action.command(&mut stage.crowd, id).is_ok() {
                        write(frame, text);
                    }
                }
            }
        }
        if floor.replace(stage.floor()) != Some(stage.floor()) {
            let plane = stage.floor().plane();
            write(frame, &format!("\"set_ground\":{}", json!({ "point": plane.point, "normal": plane.normal })));
        }
        stage.step()?;
        let values = [json!(stage.actors[0].position.to_array()), json!(stage.actors[0].rotation.to_array())];
        let set = placing.into_iter().zip(values).filter(|((_, is_read), _)| *is_read);
        let now = json!(Map::from_iter(set.map(|((name, _), value)| (name.to_owned(), value)))).to_string();
        if now != place {
            write(frame, &format!("\"set\":{now}"));
            place = now;
        }
    }
    let (frames, steps) = (timeline.frame() - origin.frame, steps.join(","));
    Ok(format!("{{\n  \"version\": 1,\n  \"frames\": {frames},\n  \"steps\": [{steps}\n  ]\n}}\n"))
}
