//! The ready-made grounds.

use crate::*;
use throng::HeightField;

const DOWN: [f32; 3] = [0.0, -1.0, 0.0];

fn cast(ground: &dyn Ground, origin: [f32; 3], direction: impl Into<[f32; 3]>, length: f32) -> Option<Hit> {
    let mut hits = [None];
    ground.cast(&[Ray::new(origin, direction.into(), length)], &mut hits);
    hits[0]
}

/// The height is x times z, from -2 to 4 and from -2 to 2, which bilinear cells give exactly.
fn saddle() -> HeightField {
    let heights = (-1..=1).flat_map(|z| (-1..=2).map(move |x| (4 * x * z) as f32)).collect();
    HeightField::new([-2.0, -2.0], 2.0, 4, heights).unwrap()
}

#[test]
fn a_height_field_gives_heights_and_normals() {
    let hit = cast(&saddle(), [3.0, 5.0, 0.5], DOWN, 10.0).unwrap();
    assert_near(hit.distance, 3.5);
    assert_at(hit.normal, Vec3::new(-0.5, 1.0, -3.0).normalize());
    assert_eq!(saddle().height(4.0, 2.0), Some(8.0));
}

#[test]
fn a_slanting_ray_finds_the_first_crossing_even_from_outside() {
    assert_near(cast(&saddle(), [-5.0, 2.5, 1.0], Vec3::X, 20.0).unwrap().distance, 7.5);
    assert_near(cast(&saddle(), [0.0, 2.0, 0.0], Vec3::new(1.0, 0.0, 1.0).normalize(), 2.6).unwrap().distance, 2.0);
}

#[test]
fn rays_miss_when_short_outside_beneath_or_not_finite() {
    let misses = [([3.0, 5.0, 0.5], 3.0), ([4.1, 5.0, 0.0], 9.0), ([0.0, -1.0, 0.0], 9.0), ([f32::NAN; 3], 9.0)];
    for (origin, length) in misses {
        assert_eq!(cast(&saddle(), origin, DOWN, length), None);
    }
    assert_eq!(cast(&GroundPlane::level(0.0), [0.0, 2.0, 0.0], DOWN, 1.0), None);
    assert_eq!(cast(&GroundPlane::level(0.0), [0.0, 2.0, 0.0], Vec3::X, 9.0), None);
}

#[test]
fn a_faulty_height_field_is_refused() {
    let said =
        |spacing, columns, heights| HeightField::new([0.0; 2], spacing, columns, heights).unwrap_err().to_string();
    assert_eq!(said(0.0, 2, vec![0.0; 4]), "a height field needs a finite corner and a spacing above 0");
    assert_eq!(
        said(1.0, 2, vec![0.0; 5]),
        "a height field needs whole rows, at least 2 by 2, but has 5 heights in rows of 2"
    );
    assert_eq!(
        said(1.0, 0, vec![]),
        "a height field needs whole rows, at least 2 by 2, but has 0 heights in rows of 0"
    );
    assert_eq!(said(1.0, 2, vec![0.0, 0.0, f32::NAN, 0.0]), "height 2 is not finite");
}
