//! Whether the built-in clips move as a person does.

use crate::support::{place, throng};
use serde_json::Value;

fn poses(clip: &str, seconds: f64) -> Vec<Value> {
    let at =
        |step: i32| throng(&format!("sample demo --clip {clip} --time {} --json", seconds * f64::from(step) / 23.0));
    (0..=23).map(|step| at(step).json()).collect()
}

#[test]
fn feet_stay_planted_knees_bend_forward_and_cycles_close() {
    // The left ball is down from when the foot is flat until it leaves, in 23rds of the cycle.
    for (clip, seconds, planted) in
        [("idle", 4.0, 0..24), ("walk", 1.05, 3..14), ("run", 0.7, 2..7), ("wave", 1.6, 0..24)]
    {
        let poses = poses(clip, seconds);
        let spot = place(&poses[planted.start], "toes_left").with_y(0.02);
        for pose in &poses[planted] {
            assert!(place(pose, "toes_left").distance(spot) < 0.002, "{clip}: {}", place(pose, "toes_left") - spot);
        }
        for (pose, side) in poses.iter().flat_map(|pose| [(pose, "left"), (pose, "right")]) {
            let [hip, knee, ankle, ball, tip] =
                ["thigh", "shin", "foot", "toes", "toes_tip"].map(|joint| place(pose, &format!("{joint}_{side}")));
            assert!(ankle.y > 0.078 && ball.y > 0.018 && tip.y > 0.018, "{clip}: {ankle} {ball} {tip}");
            assert!((knee - hip).cross(ankle - knee).x > 0.0, "{clip}");
        }
        for joint in ["head_tip", "hand_tip_left", "hand_tip_right", "toes_tip_left", "toes_tip_right"] {
            let [first, last] = [0, 23].map(|step| place(&poses[step], joint) - place(&poses[step], "root"));
            assert!(first.distance(last) < 1e-4, "{clip}: {joint}");
        }
    }
}

#[test]
fn arms_swing_against_the_legs_at_the_speed_that_the_graph_states() {
    for (clip, seconds, speed) in [("walk", 1.05, 1.3), ("run", 0.7, 3.8)] {
        let at = |time: f64| throng(&format!("sample demo --clip {clip} --time {time} --json")).json();
        for (time, sign) in [(0.0, 1.0), (seconds / 2.0, -1.0)] {
            let pose = at(time);
            let lead =
                |joint: &str| place(&pose, &format!("{joint}_left")).z - place(&pose, &format!("{joint}_right")).z;
            assert!(sign * lead("foot") > 0.3 && sign * lead("hand") < -0.2, "{clip} at {time}");
        }
        assert!((place(&at(seconds), "root").z - speed * seconds).abs() < 1e-4);
    }
}
