use super::super::filters::FILTERS;
use super::super::functions::FUNCTIONS;
use super::super::signature::{Function, Shape};
use super::*;
use crate::random::uniform;

const SMOOTHING: [&str; 5] = ["limit(x, 1)", "tween(x, 1)", "smooth(x, 1)", "spring(x, 30, 2)", "average(x, 1)"];

#[test]
fn limit_moves_at_its_rate_and_does_not_overshoot() {
    let mut character = Character::at_rest("limit(x, 2)");
    assert_near(character.set("x", [1.25]).run(0.25), 0.5);
    assert_eq!(character.run(1.0), 1.25);
    let moved = Character::at_rest("limit(v, 1)").set("v", [3.0, 0.0, 4.0]).run_at(60.0, 1.0);
    assert_all_near(moved, &[0.6, 0.0, 0.8], "by length");
    assert_near(Character::at_rest("angles(limit(euler(0, x, 0), 45)).y").set("x", [90.0]).run_at(4.0, 1.0)[0], 45.0);
}

#[test]
fn a_period_takes_angles_the_short_way() {
    for (text, expected) in [("limit(x, 15, 360)", -175.0), ("smooth(x, 0.5, 360)", -175.0), ("deriv(x, 360)", 20.0)] {
        let mut character = Character::new(text);
        character.set("x", [170.0]).advance(0.01);
        assert_near(character.set("x", [-170.0]).advance(1.0)[0], expected);
    }
}

#[test]
fn tween_reaches_each_new_value_on_time() {
    let mut character = Character::at_rest("tween(x, 0.5)");
    assert_near(character.set("x", [1.0]).run(0.25), 0.5);
    assert_near(character.set("x", [-1.5]).run(0.25), -0.5);
    assert_eq!(character.run(0.25), -1.5);
    assert_eq!(Character::at_rest("tween(on, 0)").set("on", [1.0]).advance(0.0)[0], 1.0);
}

#[test]
fn smooth_halves_the_gap_and_arrives() {
    let mut character = Character::at_rest("smooth(x, 0.5)");
    assert_near(character.set("x", [1000.0]).run(1.0), 750.0);
    assert_eq!(character.run(15.0), 1000.0);
    assert_eq!(character.set("x", [0.0]).run(16.0), 0.0);
}

#[test]
fn springs_follow_the_equation_of_motion() {
    for (stiffness, damping) in [(100.0, 0.0), (100.0, 10.0), (100.0, 20.0), (100.0, 50.0), (0.0, 3.0), (0.0, 0.0)] {
        let (mut position, mut velocity) = (0.0, 0.0);
        for _ in 0..400_000 {
            velocity += (stiffness * (1.0 - position) - damping * velocity) * 1e-6;
            position += velocity * 1e-6;
        }
        let mut character = Character::at_rest(&format!("spring(x, {stiffness}, {damping})"));
        assert_near(character.set("x", [1.0]).run(0.4), position);
    }
    let mut released = Character::new("spring(x, 100, 10)");
    released.set("x", [20.0]).run(0.01);
    assert!(released.set("x", [0.0]).run(2.0).abs() < 0.1);
    assert_eq!(released.run(3.0), 0.0);
}

#[test]
fn a_carried_spring_does_not_lag() {
    let lag = |transfer| {
        let text = format!("spring([0, 2 * time, 0], 100, 10, [0, 2 * {transfer}, 0]).y - 2 * time");
        Character::at_rest(&text).run(3.0)
    };
    assert_near(lag(1.0), 0.0);
    // Damping times speed over stiffness, less the half step by which the input leads.
    assert!((lag(0.0) + 0.2 - 0.01).abs() < 1e-3);
}

#[test]
fn average_covers_its_window() {
    let mut character = Character::at_rest("average(x, 0.8)");
    assert_near(character.set("x", [10.0]).run(0.25), 3.125);
    assert_near(character.run(0.55), 10.0);
    assert_near(character.set("x", [0.0]).run(0.4), 5.0);
    assert_eq!(character.run(0.6), 0.0);
    assert_all_near(Character::at_rest("average(v, 2)").set("v", [2.0, 4.0, 6.0]).advance(1.0), &[1.0, 2.0, 3.0], "");
}

#[test]
fn integrate_sums_within_its_bounds() {
    let mut hinge = Character::new("integrate(x * -2, 0, 45)");
    assert_near(hinge.set("x", [-30.0]).run(0.5), 30.0);
    assert_eq!(hinge.run(1.0), 45.0);
    assert_near(hinge.set("x", [30.0]).run(0.5), 15.0);

    let mut propeller = Character::at_rest("integrate(limit(on * 2, 2))");
    let turns = propeller.set("on", [1.0]).run(1.0);
    assert!((turns - 1.0).abs() <= 0.02);
    assert_near(propeller.run(1.0) - turns, 2.0);

    let mut wheel = Character::new("integrate(720) % 360");
    wheel.advance(86_400.0);
    assert_near(wheel.run(0.25), 180.0);
}

#[test]
fn deriv_is_the_change_a_second() {
    let mut character = Character::new("deriv(x / 3)");
    assert_eq!(character.set("x", [5.0]).run(0.01), 0.0);
    assert_near(character.set("x", [8.0]).advance(0.25)[0], 4.0);
    assert_near(character.advance(0.0)[0], 4.0);
    assert_eq!(character.run(0.01), 0.0);
    assert_eq!(character.skip(1.0).set("x", [50.0]).run(0.01), 0.0);
}

#[test]
fn delay_passes_only_what_lasts() {
    let mut character = Character::at_rest("delay(weapon, 0.2, 0.5)");
    assert_eq!(character.set("weapon", [2.0]).run(0.1), 0.0);
    assert_eq!(character.set("weapon", [0.0]).run(0.1), 0.0);
    assert_eq!(character.set("weapon", [2.0]).run(0.19), 0.0);
    assert_eq!(character.run(0.01), 2.0);
    character.snap = true;
    assert_eq!(character.set("weapon", [1.0]).run(0.49), 2.0);
    assert_eq!(character.run(0.01), 1.0);
}

#[test]
fn band_rises_at_a_bound_and_falls_below_it() {
    let mut character = Character::new("band(x, [0, 1.8, 6, 12], 0.2)");
    let speeds = [5.5, 6.0, 5.17, 5.15, 5.99, 1.45, 1.43, 1.8, 99.0, 1.5, -1.0];
    assert_eq!(speeds.map(|speed| character.set("x", [speed]).run(0.01) as u8), [1, 2, 2, 1, 1, 1, 0, 1, 2, 1, 0]);
}

#[test]
fn hold_follows_only_while_told() {
    let mut character = Character::new("hold(x, on)");
    let inputs = [(1.0, 0.0), (2.0, 0.0), (3.0, 1.0), (4.0, 0.0)];
    assert_eq!(inputs.map(|(x, on)| character.set("x", [x]).set("on", [on]).run(0.01)), [1.0, 1.0, 3.0, 3.0]);
}

#[test]
fn since_times_a_recoil() {
    let mut recoil = Character::at_rest("0.1 * max(1 - since(on) / 0.2, 0) * sin(360 * 5 * since(on))");
    assert_eq!(recoil.run(0.05), 0.0);
    for _ in 0..5 {
        recoil.set("on", [1.0]).run(0.01);
        assert_near(recoil.set("on", [0.0]).run(0.05), 0.075);
        assert_near(recoil.run(0.15), 0.0);
    }
    let mut timer = Character::new("since(on)");
    assert_eq!(timer.run(0.01), 1e9);
    assert_eq!(timer.set("on", [1.0]).advance(0.0)[0], 0.0);
    assert_near(timer.set("on", [0.0]).skip(2.0).run(0.5), 2.5);
}

#[test]
fn rand_draws_when_its_condition_turns_true() {
    let mut character = Character::new("rand(on)");
    let draws = [0.0, 0.0, 1.0, 1.0, 0.0, 1.0].map(|on| character.set("on", [on]).run(0.01));
    let changes: Vec<bool> = draws.windows(2).map(|pair| pair[0] != pair[1]).collect();
    assert_eq!(changes, [false, true, false, false, true]);
    assert_eq!(Character::new("rand() == rand()").run(0.01), 0.0);

    let mut chance = Character::new("rand(on) < 0.3");
    chance.set("on", [1.0]);
    let hits: f32 = (0..10_000).map(|seed| Character { seed, ..chance.clone() }.run(0.01)).sum();
    assert!((2800.0..3200.0).contains(&hits), "{hits}");
}

#[test]
fn noise_wanders_smoothly_and_differs_by_character() {
    let mut character = Character::new("noise(2)");
    let values: Vec<f32> = (0..5000).map(|_| character.run(0.01)).collect();
    // The steepest it gets is 1.5 times a rise of 2 over half a second.
    assert!(values.windows(2).all(|pair| (pair[0] - pair[1]).abs() <= 0.06 && pair[0].abs() <= 1.0));
    assert!(values.iter().any(|&value| value > 0.8) && values.iter().any(|&value| value < -0.8));
    assert_ne!(Character { seed: 8, ..Character::new("noise(2)") }.run(0.01), values[0]);
}

#[test]
fn smoothing_starts_at_its_input_and_catches_up_when_inactive_or_snapped() {
    for text in SMOOTHING {
        let mut character = Character::new(text);
        assert_eq!(character.set("x", [5.0]).run(0.02), 5.0, "{text}");
        assert!(character.set("x", [9.0]).run(0.1) < 6.0, "{text}");
        assert_eq!(character.skip(0.01).run(0.02), 9.0, "{text}");
        character.snap = true;
        assert_eq!(character.set("x", [2.0]).run(0.01), 2.0, "{text}");
    }
}

#[test]
fn smoothing_is_alike_at_any_frame_rate() {
    for text in SMOOTHING {
        let after = |rate, seconds| Character::at_rest(text).set("x", [1.0]).run_at(rate, seconds)[0];
        for rate in [2.0, 30.0, 1000.0] {
            assert_near(after(rate, 0.5), after(60.0, 0.5).into());
        }
        assert_eq!(after(1e-9, 1e9), 1.0, "{text}");
    }
}

#[test]
fn the_step_count_may_wrap() {
    let mut character = Character { step: u32::MAX - 3, ..Character::new("limit(x, 1)") };
    character.run(0.01);
    assert_near(character.set("x", [1.0]).run(0.1), 0.1);
}

#[test]
fn filters_run_on_both_sides_of_a_choice() {
    let mut character = Character::at_rest("if(on, limit(x, 1), 0)");
    character.set("x", [1.0]).run(0.25);
    assert_near(character.set("on", [1.0]).run(0.25), 0.5);
}

/// Calls of `row` with each type that it takes.
fn calls(row: &Function) -> Vec<String> {
    fn argument(shape: Shape, index: usize, open: [&str; 2]) -> String {
        match shape {
            Shape::Bool => "on".into(),
            Shape::Int | Shape::Float | Shape::Number => ["x", "y", "u.x"][index % 3].into(),
            Shape::Vec3 => ["v", "u"][index % 2].into(),
            Shape::Quat => "rotation".into(),
            Shape::List(item) => format!("[{}, {}, {0}]", argument(*item, 0, open), argument(*item, 1, open)),
            Shape::Linear | Shape::Continuous | Shape::Any => open[index % 2].into(),
        }
    }
    let call = |open| {
        let arguments: Vec<_> = row.parameters.iter().enumerate().map(|(i, &shape)| argument(shape, i, open)).collect();
        match &arguments[..] {
            [owner] if row.name.starts_with('.') => format!("(inverse(rotation) * {owner}){}", row.name),
            [a, b] if !is_identifier(row.name) || RESERVED.contains(&row.name) => format!("{a} {} {b}", row.name),
            _ => format!("{}({})", row.name, arguments.join(", ")),
        }
    };
    let mut calls = [["x", "y"], ["v", "u"], ["rotation", "euler(v)"]].map(call).to_vec();
    calls.dedup();
    calls.retain(|text| parse(text).is_ok());
    assert!(!calls.is_empty(), "{}", row.name);
    calls
}

#[test]
fn steps_of_no_time_change_nothing() {
    for text in FILTERS.iter().flat_map(calls) {
        let (mut plain, mut paused) = (Character::new(&text), Character::new(&text));
        for step in 0..60 {
            let random = |stream| uniform(1, stream, step / 4);
            for character in [&mut plain, &mut paused] {
                character.set("x", [random(0)]).set("y", [random(1) / 4.0]).set("on", [random(2).round()]);
                character.set("v", [3, 4, 5].map(random)).set("u", [6, 7, 8].map(random));
                character.set("rotation", [9, 10, 11, 12].map(random));
                if step % 25 == 24 {
                    character.skip(0.03);
                }
            }
            assert_eq!(paused.advance(0.0), paused.advance(0.0), "{text}");
            assert_eq!(paused.advance(0.03), plain.advance(0.03), "{text}");
        }
    }
}

#[test]
fn any_state_and_inputs_give_finite_results_and_memory() {
    let awkward = [0.0, 1.0, -1.0, 0.3, 7.5, 1e-37, 1e-42, 1e20, f32::MAX, f32::MIN, f32::INFINITY, f32::NAN];
    let is_clean = |value: f32| value == 0.0 || value.is_normal();
    for text in FILTERS.iter().chain(FUNCTIONS).flat_map(calls) {
        let mut character = Character::at_rest(&text);
        for round in 0..200 {
            let pick = |stream, count: usize| (uniform(2, stream, round) * count as f32) as usize;
            for (address, word) in (0..).zip(&mut character.state).filter(|(address, _)| *address != BASE as u32) {
                *word = awkward[pick(address, awkward.len())].to_bits();
            }
            let result = character.advance([1e-30, 0.016, 0.5, 1e30][pick(999, 4)]);
            assert!(result.iter().all(|value| value.is_finite()), "{text}: {result:?}");
            assert!(character.state.iter().skip(BASE + 1).all(|&word| is_clean(f32::from_bits(word))), "{text}");
        }
    }
}
