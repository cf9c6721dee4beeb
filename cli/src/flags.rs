//! Flags that several commands share, and their parsers.

use crate::failure::{Failure, Result};
use crate::script::DT_RANGE;
use clap::builder::{PossibleValuesParser, RangedU64ValueParser};
use std::sync::Arc;
use throng::{Backend, Crowd, GroundPlane};

#[derive(clap::Args)]
#[group(skip)]
pub struct GroundFlags {
    /// Answer ground rays with a floor at this height, at the world's origin
    #[arg(long, value_name = "METRES", value_parser = finite, allow_hyphen_values = true)]
    ground: Option<f32>,
    /// Tilt that floor to face this way. Alone, it gives one at a height of 0
    #[arg(long, value_name = "X,Y,Z", value_parser = upward, allow_hyphen_values = true)]
    ground_normal: Option<[f32; 3]>,
}

fn finite(text: &str) -> Result<f32, &'static str> {
    text.trim().parse().ok().filter(|number: &f32| number.is_finite()).ok_or("expected a number")
}

fn upward(text: &str) -> Result<[f32; 3], &'static str> {
    match text.split(',').map(finite).collect::<Result<Vec<_>, _>>().as_deref() {
        Ok(&[x, y, z]) if y > 0.0 => Ok([x, y, z]),
        _ => Err("expected three numbers with commas between, the second over 0"),
    }
}

impl GroundFlags {
    /// Makes it the crowd's ground, if one was asked for.
    pub fn lay(&self, crowd: &mut Crowd) {
        if let Some(height) = self.ground.or(self.ground_normal.map(|_| 0.0)) {
            let normal = self.ground_normal.unwrap_or([0.0, 1.0, 0.0]);
            crowd.set_ground(Arc::new(GroundPlane { point: [0.0, height, 0.0], normal }));
        }
    }
}

pub fn from_one_to(most: u32) -> RangedU64ValueParser<usize> {
    (1..=u64::from(most)).into()
}

pub fn backend_names() -> PossibleValuesParser {
    PossibleValuesParser::new(["auto"].into_iter().chain(Backend::NAMES.iter().copied()))
}

pub fn backend(name: &str) -> Result<Backend> {
    if name == "auto" {
        return Ok(Backend::default());
    }
    Backend::from_name(name).ok_or_else(|| {
        let available = Backend::available().map(Backend::name).collect::<Vec<_>>().join("`, `");
        Failure::about("--backend", format!("this processor has no `{name}`; it has `{available}`"))
    })
}

pub fn seconds(text: &str) -> Result<f64, String> {
    let (above, below) = text.split_once('/').unwrap_or((text, "1"));
    let quotient = above.parse::<f64>().ok().zip(below.parse::<f64>().ok()).map(|(above, below)| above / below);
    let (least, most) = DT_RANGE.into_inner();
    quotient.filter(|dt| DT_RANGE.contains(dt)).ok_or(format!("expected seconds from {least} to {most}"))
}
