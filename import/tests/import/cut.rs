//! Cutting a range out of a take.

use throng_core::asset::{Clip, ClipEvent, Interpolation, Track};
use throng_import::cut;

#[test]
fn any_range_of_any_track_plays_as_it_did() {
    for interpolation in [Interpolation::Step, Interpolation::Linear, Interpolation::Cubic] {
        let times = vec![0.5, 1.0, 1.0, 2.0, 3.5];
        let count = times.len() * if interpolation == Interpolation::Cubic { 3 } else { 1 };
        let value = |at: usize| [1, 2, 3, 5].map(|step| ((at * step + 1) % 7) as f32 / 4.0 - 0.6);
        let mut take = Clip::new("take", 4.0);
        let rotation = Track::new(interpolation, times.clone(), (0..count).map(value).collect()).unwrap();
        let curve = Track::new(interpolation, times, (0..count).map(|at| [value(at)[1]]).collect()).unwrap();
        take.joint_mut(0).rotation = Some(rotation.clone());
        take.curves.insert(0, curve.clone());
        for (start, end) in (0..=16).flat_map(|start| (start..=16).map(move |end| (start, end))) {
            let part = cut(&take, "part", start as f32 / 4.0..end as f32 / 4.0).unwrap();
            assert_eq!(part.duration, (end - start) as f32 / 4.0);
            for step in 0..=2 * (end - start) {
                let (time, before) = (f64::from(step) / 8.0, f64::from(start) / 4.0);
                let got = glam::Quat::from_array(part.joints[&0].rotation.as_ref().unwrap().sample(time));
                let alike = got.dot(glam::Quat::from_array(rotation.sample(before + time))).abs();
                assert!(alike > 1.0 - 1e-6, "{interpolation:?} from {start} to {end} at {time}");
                assert!((part.curves[&0].sample(time)[0] - curve.sample(before + time)[0]).abs() < 1e-5);
            }
        }
    }
}

#[test]
fn events_move_with_the_range_and_are_trimmed_to_it() {
    let mut take = Clip::new("take", 4.0);
    let event = ClipEvent::new;
    take.events = vec![
        event("early", 0.5, None),
        event("step", 2.0, None),
        event("hold", 0.0, Some(1.5)),
        event("over", 0.0, Some(1.0)),
    ];
    assert_eq!(cut(&take, "part", 1.0..3.0).unwrap().events, [event("step", 1.0, None), event("hold", 0.0, Some(0.5))]);
    let error = cut(&take, "part", 3.0..5.0).unwrap_err();
    assert_eq!(error.to_string(), "3 s to 5 s is no part of clip `take`, which lasts 4 s");
}
