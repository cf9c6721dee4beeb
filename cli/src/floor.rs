//! The flags that give a character ground to stand on.

use std::sync::Arc;
use throng::{Crowd, GroundPlane};

#[derive(clap::Args)]
#[group(skip)]
pub struct Floor {
    /// Answer ground rays with a floor at this height, at the world's origin
    #[arg(long, value_name = "METRES", value_parser = finite, allow_hyphen_values = true)]
    ground: Option<f32>,
    /// Tilt that floor to face this way
    #[arg(long, value_name = "X,Y,Z", value_parser = upward, allow_hyphen_values = true, requires = "ground")]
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

impl Floor {
    /// Makes it the crowd's ground, if one was asked for.
    pub fn lay(&self, crowd: &mut Crowd) {
        if let Some(height) = self.ground {
            let normal = self.ground_normal.unwrap_or([0.0, 1.0, 0.0]);
            crowd.set_ground(Arc::new(GroundPlane { point: [0.0, height, 0.0], normal }));
        }
    }
}
