//! The bend that gives two bones a span.

use throng_simd::{Lanes, Quat, Vec3};

/// The turn about a unit `hinge` that makes `upper + lower` as long as the root of `length_squared`, or comes nearest.
///
/// With `soften`, the span falls behind from that share of the longest one on.
#[inline(always)]
pub(super) fn bend<L: Lanes>(
    upper: Vec3<L>,
    lower: Vec3<L>,
    hinge: Vec3<L>,
    mut length_squared: L,
    soften: Option<L>,
) -> Quat<L> {
    // Only the parts of the bones that lie across the hinge turn.
    let (along, upper, lower) = ((upper + lower).dot(hinge), upper.across(hinge), lower.across(hinge));
    let (a, b, fixed) = (upper.length(), lower.length(), along * along);
    let (folded, straight) = ((a - b) * (a - b), (a + b) * (a + b));
    let mut spare = straight - (length_squared - fixed);
    if let Some(soften) = soften {
        let longest = (straight + fixed).sqrt();
        let short = shortfall(length_squared.sqrt(), longest, soften);
        (length_squared, spare) = ((longest - short) * (longest - short), short * (longest + longest - short));
    }
    // Each pair is in the ratio of half a bend's sine and cosine. The cosine of the whole bend would lose half of its
    // digits where the limb is folded flat.
    let wanted_sin = spare.at_most(straight - folded).at_least(L::splat(0.0)).sqrt();
    let wanted_cos = (length_squared - fixed - folded).at_most(straight - folded).at_least(L::splat(0.0)).sqrt();
    let (cos, sin) = (upper.dot(lower), hinge.dot(upper.cross(lower)));
    let (long, obtuse) = (a * b + cos.abs(), cos.less(L::splat(0.0)));
    let (sin, cos) = (L::select(obtuse, long.flip_by(sin), sin), L::select(obtuse, sin.abs(), long));
    Quat::from_parts(hinge * (wanted_sin * cos - wanted_cos * sin), wanted_cos * cos + wanted_sin * sin)
        .normalize_or(Quat::identity())
}

/// How far a span stays short of `longest`. It is `length` up to the share `from` of that, and from there nears it
/// with no corner and without arriving.
#[inline(always)]
fn shortfall<L: Lanes>(length: L, longest: L, from: L) -> L {
    let (zero, one) = (L::splat(0.0), L::splat(1.0));
    let slack = longest * (one - from.at_most(one).at_least(zero));
    let (beyond, scale) = (length - (longest - slack), slack * L::splat(4.0));
    let left = (scale / (scale + beyond)).at_least(L::splat(1e-3));
    L::select(zero.less(beyond), slack * (left * left) * (left * left), longest - length)
}
