use crate::common::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// A plane of clips, each of which holds a value.
struct Plane(Actor);

impl Plane {
    fn new(points: &[([f32; 2], f32)], more: &str) -> Self {
        let asset = point(points.iter().enumerate().map(|(index, point)| held(&format!("c{index}"), point.1)));
        let listed = points.iter().enumerate().map(|(index, (at, _))| format!("{{ at = {at:?}, pose = 'c{index}' }}"));
        Self(Actor::new(&asset, &text(&listed.collect::<Vec<_>>().join(", "), more)))
    }

    fn at(&mut self, x: f32, y: f32) -> f32 {
        self.0.set("x", x).set("y", y).step(0.1).x()
    }

    fn weights<const N: usize>(&mut self, x: f32, y: f32) -> [f32; N] {
        self.at(x, y);
        std::array::from_fn(|index| self.0.weight(&format!("plane/c{index}")))
    }
}

fn text(points: &str, more: &str) -> String {
    format!(
        "output = 'plane'\nparameters = {{ x = 0.0, y = 0.0 }}\n[nodes.plane]\ntype = 'blend_2d'\nx = 'x'\ny = 'y'\n\
         points = [{points}]\n{more}"
    )
}

#[track_caller]
fn assert_weights<const N: usize>(found: [f32; N], expected: [f32; N]) {
    found.into_iter().zip(expected).for_each(|(found, expected)| assert_near(found, expected));
}

const TRIANGLE: [([f32; 2], f32); 3] = [([0.0, 0.0], 0.0), ([1.0, 0.0], 10.0), ([0.0, 1.0], 20.0)];

#[test]
fn a_triangle_mixes_its_corners_and_holds_its_outline() {
    let mut plane = Plane::new(&TRIANGLE, "");
    assert_near(plane.at(0.25, 0.25), 7.5);
    assert_weights(plane.weights(1.0, 0.0), [0.0, 1.0, 0.0]);
    assert_weights(plane.weights(1.0 / 3.0, 1.0 / 3.0), [1.0 / 3.0; 3]);
    assert_near(plane.at(1.0, 1.0), 15.0);
    assert_near(plane.at(0.5, -3.0), 5.0);
    assert_near(plane.at(-1.0, 9.0), 20.0);
    assert_near(plane.at(3e38, 0.0), 10.0);
}

#[test]
fn the_order_of_the_points_changes_nothing() {
    let square = [TRIANGLE[0], TRIANGLE[1], TRIANGLE[2], ([1.0, 1.0], 100.0)];
    // Either diagonal of a diamond is as good as the other.
    let diamond = [([0.0, -1.0], 0.0), ([1.0, 0.0], 10.0), ([-1.0, 0.0], 20.0), ([0.0, 1.0], 100.0)];
    let first = Plane::new(&diamond, "").at(0.0, 0.0);
    assert!(first == 15.0 || first == 50.0);
    let all = (0..256).map(|code| [0, 2, 4, 6].map(|shift| code >> shift & 3));
    for order in all.filter(|order| (0..4).all(|index| order.contains(&index))) {
        assert_near(Plane::new(&order.map(|index| square[index]), "").at(0.5, 0.5), 32.5);
        assert_eq!(Plane::new(&order.map(|index| diamond[index]), "").at(0.0, 0.0), first);
    }
}

#[test]
fn a_full_grid_is_bilinear() {
    let points: Vec<_> = [-1.0, 0.0, 1.0].iter().flat_map(|&x| [-4.0, 0.0, 1.0].map(|y| ([x, y], x * y))).collect();
    let mut plane = Plane::new(&points, "");
    assert_weights(plane.weights(0.5, 0.5), [0.0, 0.0, 0.0, 0.0, 0.25, 0.25, 0.0, 0.25, 0.25]);
    assert_near(plane.at(-0.3, -2.0), 0.6);
    assert_near(plane.at(7.0, -2.0), -2.0);
}

#[test]
fn points_in_a_line_mix_along_it() {
    assert_near(Plane::new(&[([2.0, 3.0], 7.0)], "").at(-5.0, 1.0), 7.0);
    assert_near(Plane::new(&[([0.0, 0.0], 0.0), ([2.0, 2.0], 8.0)], "").at(1.0, 0.0), 2.0);
    assert_near(Plane::new(&[([1.0, 0.0], 0.0), ([1.0, 2.0], 8.0)], "").at(9.0, 0.5), 2.0);
    let mut exact = Plane::new(&[([0.0, 0.0], 0.0), ([1.0, 1.0], 10.0), ([2.0, 2.0], 0.0)], "");
    assert_near(exact.at(2.0, 0.0), 10.0);
    assert_near(exact.at(1.0, 2.0), 5.0);
}

#[test]
fn a_point_that_rounding_takes_off_a_line_shows_from_both_sides() {
    let mut plane = Plane::new(&[([0.0, 1.0], 0.0), ([0.1, 0.9], 1.0), ([0.3, 0.7], 2.0), ([1.0, 0.0], 0.0)], "");
    for aside in [-1.0, 0.0, 1.0] {
        assert_near(plane.at(0.1 + aside, 0.9 + aside), 1.0);
        assert_near(plane.at(0.3 + aside, 0.7 + aside), 2.0);
    }
}

#[test]
fn a_direction_wraps_around() {
    let ring = [([0.0, 1.0], 10.0), ([90.0, 1.0], 20.0), ([180.0, 1.0], 30.0), ([-90.0, 1.0], 40.0)];
    assert_near(Plane::new(&ring, "wrap = 360").at(-135.0, 5.0), 35.0);
    let mut with_idle = Plane::new(&[&ring[..], &[([0.0, 0.0], 0.0)]].concat(), "wrap = 360");
    assert_near(with_idle.at(-135.0, 1.0), 35.0);
    assert_near(with_idle.at(45.0 + 720.0, 3.0), 15.0);
    assert_weights(with_idle.weights(170.0, 0.0), [0.0, 0.0, 0.0, 0.0, 1.0]);
    // The seam may be listed on both sides.
    let mut closed = Plane::new(&[&ring[..], &[([0.0, 0.0], 0.0), ([-180.0, 1.0], 30.0)]].concat(), "wrap = 360");
    assert_near(closed.at(-135.0, 1.0), 35.0);
    assert_near(closed.at(135.0, 1.0), 25.0);
}

#[test]
fn nearest_plays_the_heaviest_pose_alone() {
    assert_weights(Plane::new(&TRIANGLE, "nearest = true").weights(0.2, 0.5), [0.0, 0.0, 1.0]);
}

#[test]
fn a_diagonal_plays_forward_and_strafe_in_phase() {
    let asset = point([ramp("idle", 5.0), ramp("forward", 1.0), ramp("strafe", 3.0)]);
    let points = "{ at = [0, 0], pose = 'idle' }, { at = [0, 1], pose = 'forward' }, { at = [1, 0], pose = 'strafe' }";
    let mut actor = Actor::new(&asset, &text(points, "start_phase = 0.25"));
    actor.set("x", 0.707).set("y", 0.707).step(0.5);
    for clip in ["plane/forward", "plane/strafe"] {
        assert_near(actor.weight(clip), 0.5);
        // A cycle lasts the mean of 1 and 3 seconds.
        assert_near(actor.status(clip).phase, 0.5);
    }
}

#[test]
fn a_replaced_clip_shows_in_the_next_step() {
    let asset = point([held("a", 0.0), held("b", 4.0), held("c", 8.0)]);
    let points = "{ at = [0, 0], pose = 'a' }, { at = [0, 1], pose = 'a' }, { at = [1, 0], pose = 'a' }, \
                  { at = [1, 1], pose = 'corner' }";
    let mut actor = Actor::new(&asset, &text(points, "[nodes.corner]\nclip = 'b'\nalternatives = ['c']"));
    assert_near(actor.set("x", 0.5).set("y", 0.5).step(0.1).x(), 1.0);
    actor.crowd.set_clip(actor.id, actor.node("corner"), actor.graph.name("c").unwrap()).unwrap();
    assert_near(actor.step(0.1).x(), 2.0);
}

#[test]
fn faulty_planes_are_refused() {
    let fault = |points: &str, more: &str| refusal(&point([held("a", 0.0)]), &text(points, more));
    let pair = |second: &str| format!("{{ at = [0, 1], pose = 'a' }}, {{ at = {second}, pose = 'a' }}");
    assert_eq!(
        fault(&vec![pair("[0, 0]"); 513].join(","), ""),
        "line 7, column 10: the blend space has over 1024 points"
    );
    assert_eq!(fault("", ""), "line 7, column 10: a blend space needs a point");
    assert_eq!(fault(&pair("[-0.0, 1]"), ""), "line 7, column 47: there are two points at [0, 1]");
    assert_eq!(fault(&pair("['x', 1]"), ""), "line 7, column 47: `at` must be a constant");
    assert_eq!(
        fault(&pair("[4, 0]"), "wrap = 3"),
        "line 8, column 8: `wrap` must be positive, and at least the 4 that the points span"
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(2), ..ProptestConfig::default() })]

    /// Whole coordinates give many ties, and no triangle lower than 1/6: no weight rises by over 6 per unit.
    #[test]
    fn weights_sum_to_one_and_never_jump(
        places in prop::collection::btree_set((0..5, 0..5), 6),
        wraps: bool,
        heights in [-1.0_f32..5.0, -1.0_f32..5.0],
    ) {
        let points: Vec<_> = places.iter().map(|&(x, y)| ([x as f32, y as f32], 0.0)).collect();
        let mut plane = Plane::new(&points, if wraps { "wrap = 5" } else { "" });
        for (index, (at, _)) in points.iter().enumerate() {
            assert_near(plane.weights::<6>(at[0], at[1])[index], 1.0);
        }
        let mut before = plane.weights::<6>(-1.0, heights[0]);
        for step in 1..=700 {
            let along = step as f32 / 700.0;
            let now = plane.weights::<6>(7.0 * along - 1.0, heights[0] + (heights[1] - heights[0]) * along);
            assert_near(now.iter().sum(), 1.0);
            prop_assert!(now.iter().zip(before).all(|(now, before)| (now - before).abs() < 0.1), "{before:?} {now:?}");
            before = now;
        }
    }
}

#[test]
fn only_the_nearest_pose_plays_from_a_level_of_detail_on() {
    let mut plane = Plane::new(&TRIANGLE, "nearest = 'lod >= 2'");
    for (lod, value) in [(1, 12.0), (2, 20.0), (3, 20.0), (0, 12.0)] {
        plane.0.set("lod", lod);
        assert_near(plane.at(0.2, 0.5), value);
    }
}
