//! Morph targets' weights as curves, named alike for every format.

use crate::names::{or_numbered, unique};
use crate::reading::Reading;
use throng_core::Result;
use throng_core::asset::Curve;

/// A curve named `owner.target` for each target of each owner, in order. `targets` gives the names and rest weights of
/// those of the owner with some index.
pub(crate) fn curves<'a, T: Iterator<Item = (Option<&'a str>, f32)>>(
    owners: Vec<String>,
    targets: impl Fn(usize) -> T,
    reading: &Reading,
) -> Result<Vec<Curve>> {
    let mut curves = Vec::new();
    for (index, owner) in unique(owners).into_iter().enumerate() {
        for (target, (name, weight)) in targets(index).enumerate() {
            let name = format!("{owner}.{}", or_numbered(name, "target", target));
            reading.reserve(name.len(), 4)?;
            let mut curve = Curve::new(name, weight);
            curve.morph_of = Some(owner.clone());
            curves.push(curve);
        }
    }
    let names = unique(curves.iter().map(|curve| curve.name.clone()).collect());
    curves.iter_mut().zip(names).for_each(|(curve, name)| curve.name = name);
    Ok(curves)
}
