//! Accuracy is checked on one lane against f64 libraries; then every back end must give that lane's bits.

use crate::{Affine, Backend, Kernel, LINE, Lanes, Line, MinMax, Quat, Vec3, trig};
use glam::{DAffine3, DQuat, DVec3};

fn noise(index: usize) -> f32 {
    ((index as u32 + 1).wrapping_mul(0x9e37_79b9).rotate_left(13).wrapping_mul(0x85eb_ca6b) >> 8) as f32 / 4_194_304.0
        - 2.0
}

fn vector(seed: usize) -> Vec3<f32> {
    Vec3::from([0, 1, 2].map(|k| noise(4 * seed + k)))
}

fn rotation(seed: usize) -> Quat<f32> {
    Quat::from([0, 1, 2, 3].map(|k| noise(4 * seed + k))).normalize()
}

fn dvec(v: Vec3<f32>) -> DVec3 {
    DVec3::from(v.to_array().map(f64::from))
}

fn dquat(q: Quat<f32>) -> DQuat {
    DQuat::from_array(q.to_array().map(f64::from))
}

#[test]
fn every_back_end_reads_every_code_exactly() {
    struct Widen;
    impl Kernel for Widen {
        type Output = bool;

        #[inline(always)]
        fn run<L: Lanes>(self) -> bool {
            let codes: Vec<u16> = (0..=u16::MAX).collect();
            let mut is_exact = true;
            for some in codes.windows(L::WIDTH) {
                is_exact &= L::from_u16(some).lanes().iter().copied().eq(some.iter().map(|&code| f32::from(code)));
            }
            is_exact
        }
    }
    assert!(Backend::available().all(|backend| backend.run(Widen)));
}

#[test]
fn trigonometry_is_within_its_stated_error() {
    for step in -100_000..=100_000 {
        let angle = step as f32 * 0.01;
        let (sin, cos) = trig::sin_cos(angle);
        assert!((f64::from(sin) - f64::from(angle).sin()).abs() < 3e-7, "sin {angle}");
        assert!((f64::from(cos) - f64::from(angle).cos()).abs() < 3e-7, "cos {angle}");
        let (y, x) = (sin * 3.0, cos * 3.0);
        assert!((f64::from(trig::atan2(y, x)) - f64::from(y).atan2(f64::from(x))).abs() < 4e-7, "atan2 {angle}");
    }
    assert_eq!(trig::atan2(0.0, 0.0), 0.0);
    assert!(trig::sin_cos(3e30_f32).0.abs() <= 1.0001);
}

#[test]
fn no_result_depends_on_the_sign_of_a_nan() {
    let results = |nan: f32| {
        let (sin, cos) = trig::sin_cos(nan);
        [sin, cos, trig::atan2(nan, -1.0), trig::atan2(1.0, nan)].map(f32::to_bits)
    };
    assert_eq!(results(f32::NAN), results(-f32::NAN));
}

#[test]
fn min_and_max_give_the_second_of_two_zeros_and_pass_over_a_nan() {
    for (a, b) in [(0.0_f32, -0.0_f32), (-0.0, 0.0)] {
        assert_eq!([a.smaller(b), a.larger(b)].map(f32::to_bits), [b.to_bits(); 2]);
    }
    assert_eq!([1.0_f64.smaller(2.0), 2.0.smaller(1.0), 1.0.smaller(f64::NAN), f64::NAN.smaller(1.0)], [1.0; 4]);
    assert_eq!([1.0_f64.larger(2.0), 2.0.larger(1.0), 2.0.larger(f64::NAN), f64::NAN.larger(2.0)], [2.0; 4]);
}

#[test]
fn quaternions_and_matrices_agree_with_glam() {
    for seed in (0..4000).step_by(4) {
        let (a, b, u, v) = (rotation(seed), rotation(seed + 1), vector(seed + 2), vector(seed + 3));
        assert!(dquat(a * b).abs_diff_eq(dquat(a) * dquat(b), 1e-6));
        assert!(dvec(a.rotate(u)).abs_diff_eq(dquat(a) * dvec(u), 1e-5));
        assert!(dquat(a.nlerp(b, 0.3)).abs_diff_eq(dquat(a).lerp(dquat(b), 0.3), 1e-6));
        let arc = DQuat::from_rotation_arc(dvec(u).normalize(), dvec(v).normalize());
        assert!(dquat(Quat::from_arc(u, v)).abs_diff_eq(arc, 1e-5));
        let axis = u.normalize();
        assert!(
            dquat(Quat::from_axis_angle(axis, v.x)).abs_diff_eq(DQuat::from_axis_angle(dvec(axis), v.x.into()), 1e-6)
        );

        let product = Affine::rigid(a, u).scaled(v) * Affine::rigid(b, v);
        let expected = DAffine3::from_scale_rotation_translation(dvec(v), dquat(a), dvec(u))
            * DAffine3::from_rotation_translation(dquat(b), dvec(v));
        assert!(dvec(product.point(u)).abs_diff_eq(expected.transform_point3(dvec(u)), 1e-4));
    }
}

#[test]
fn arcs_between_opposite_or_zero_vectors_are_rotations() {
    for seed in 0..100 {
        let v = vector(seed);
        assert!(dvec(Quat::from_arc(v, v * -1.7).rotate(v)).abs_diff_eq(-dvec(v), 1e-5));
        assert_eq!(Quat::from_arc(v, Vec3::splat([0.0; 3])), Quat::identity());
        for gap in [1e-6, 1e-5, 1e-4, 1e-3] {
            let to = vector(seed + 100) * gap - v;
            assert!(dvec(Quat::from_arc(v, to).rotate(v)).normalize().abs_diff_eq(dvec(to).normalize(), 5e-6));
        }
    }
}

#[inline(always)]
fn every_operation<L: Lanes>([a, b, c, d]: [L; 4]) -> [L; 12] {
    let (sin, cos) = trig::sin_cos(a * L::splat(50.0));
    let q = Quat::from_arc(Vec3::new(a, b, c), Vec3::new(d, a, b)).nlerp(Quat::identity(), L::splat(0.25));
    let p = Affine::rigid(q, Vec3::new(b, c, d)).point(Vec3::new(sin, cos, a));
    [
        sin,
        cos,
        trig::atan2(a, b),
        trig::atan2(c, d),
        trig::round(d),
        -a,
        a.at_most(b),
        a.at_least(b),
        q.w,
        p.x,
        p.y,
        p.z,
    ]
}

#[test]
fn every_backend_gives_the_bits_of_one_lane() {
    struct Compare;
    impl Kernel for Compare {
        type Output = ();

        fn run<L: Lanes>(self) {
            let special = [0.0, -0.0, 1.0, -1.0, 0.5, 1e-40];
            let value = |index: usize| if index.is_multiple_of(3) { special[index / 3 % 6] } else { noise(index) };
            for round in 0..200 {
                let scalars = |lane: usize| [0, 1, 2, 3].map(|k| value((round * LINE + lane) * 4 + k));
                let mut inputs = [L::splat(0.0); 4];
                for (k, input) in inputs.iter_mut().enumerate() {
                    input.lanes_mut().iter_mut().enumerate().for_each(|(lane, x)| *x = scalars(lane)[k]);
                }
                let outputs = every_operation(inputs);
                for lane in 0..L::WIDTH {
                    let expected = every_operation(scalars(lane)).map(f32::to_bits);
                    assert_eq!(outputs.map(|x| x.lanes()[lane].to_bits()), expected);
                }
            }
        }
    }
    Backend::available().for_each(|backend| backend.run(Compare));
}

#[test]
#[allow(unsafe_code, reason = "streaming takes a pointer")]
fn every_backend_transposes_and_streams() {
    struct Transpose;
    impl Kernel for Transpose {
        type Output = ();

        fn run<L: Lanes>(self) {
            let mut rows = [L::splat(0.0); LINE];
            for (row, lanes) in rows.iter_mut().enumerate() {
                lanes.lanes_mut().iter_mut().enumerate().for_each(|(column, x)| *x = (100 * row + column) as f32);
            }
            L::transpose(&mut rows);
            for (row, lanes) in rows[..L::WIDTH].iter().enumerate() {
                let mut line = Line::default();
                // SAFETY: a line holds any lanes, aligned, and the fence comes before the read.
                unsafe { lanes.stream((&raw mut line).cast()) };
                L::fence();
                assert!((0..L::WIDTH).all(|column| line.0[column] == (100 * column + row) as f32));
            }
        }
    }
    Backend::available().for_each(|backend| backend.run(Transpose));
}
