//! Clip events from an animation's `extras.events`.
//!
//! Any tool may put anything in `extras`, so what does not fit is a warning and never an error.

use crate::cut::ROUNDING;
use serde::Deserialize;
use serde_json::Value;
use throng_core::MinMax;
use throng_core::asset::ClipEvent;

#[derive(Deserialize)]
#[serde(expecting = "an object with `name` and `time`")]
struct Event {
    name: String,
    time: f32,
    end: Option<f32>,
}

pub fn read(extras: &Value, duration: f32, warn: impl Fn(String)) -> Vec<ClipEvent> {
    // In a modelling tool's custom properties, the list is easiest to type as a string.
    let typed = extras["events"].as_str().and_then(|text| serde_json::from_str::<Value>(text).ok());
    let listed = match typed.as_ref().unwrap_or(&extras["events"]) {
        Value::Array(listed) => &listed[..],
        Value::Null => &[],
        _ => {
            warn("`extras.events` is left out, since it is not a list".into());
            &[]
        }
    };
    let read = |(index, value)| {
        event(value, duration).map_err(|cause| warn(format!("event {index} is left out: {cause}"))).ok()
    };
    listed.iter().enumerate().filter_map(read).collect()
}

fn event(value: &Value, duration: f32) -> Result<ClipEvent, String> {
    let Event { name, time, end } = Event::deserialize(value).map_err(|error| error.to_string())?;
    let inside = |time: f32| match (0.0..=duration + ROUNDING).contains(&time) {
        true => Ok(time.smaller(duration)),
        false => Err(format!("`{name}` at {time} s lies outside the clip, which lasts {duration} s")),
    };
    let (time, end) = (inside(time)?, end.map(inside).transpose()?);
    if end.is_some_and(|end| end <= time) {
        return Err(format!("`{name}` must end after it begins"));
    }
    Ok(ClipEvent::new(name, time, end))
}
