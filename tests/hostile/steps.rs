//! Frames of no length, of any length, and of lengths that are none.

use crate::subjects::{Recovers, for_all};
use crate::support::{DT, Host};
use throng::{ErrorKind, EventKind, RootMotion};

#[test]
fn a_refused_frame_changes_nothing_and_one_of_no_length_moves_nothing() {
    for_all(|subject| {
        let graph = subject.compile();
        let (mut host, mut other) = (Host::new(subject, &graph), Host::new(subject, &graph));
        let (id, twin) = (host.spawn(0), other.spawn(0));
        for frame in 0..8 {
            host.play(frame, DT);
            other.play(frame, DT);
        }
        for dt in [-DT, -1e-45, f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 4.1e7] {
            assert_eq!(host.crowd.update(dt).unwrap_err().kind(), ErrorKind::Argument);
        }
        assert!(host.bits(id) == other.bits(twin));

        let still = RootMotion::default();
        let pose = host.crowd.local(id).unwrap().to_vec();
        for dt in [-0.0, 1e-45, 0.0] {
            host.crowd.update(dt).and_then(|()| other.crowd.update(0.0)).unwrap();
            assert!(host.bits(id) == other.bits(twin), "{dt} is not as 0");
            // At a level, the time of earlier frames may still be owed.
            if subject.level.is_none() {
                assert_eq!(host.crowd.root_motion(id).unwrap(), still);
                assert!(host.crowd.events().iter().all(|event| event.kind() != EventKind::Point));
                let now = host.crowd.local(id).unwrap();
                let floats = |pose| bytemuck::cast_slice::<_, f32>(pose).iter();
                let moved = floats(now).zip(floats(&pose)).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
                assert!(subject.recovers != Recovers::Pose || moved <= 1e-5, "it moved by {moved}");
            }
        }
        host.assert_sound(id, "after frames of no length");
    });
}

#[test]
fn frames_from_the_shortest_to_the_longest_leave_a_character_sound() {
    for_all(|subject| {
        let mut host = Host::new(subject, &subject.compile());
        let id = host.spawn(0);
        let lengths =
            [0.0, 1e-30, DT, DT, f32::MIN_POSITIVE, 1e-30, 1e-20, 1e-7, DT, 3600.0, DT, 1e-12, 4e7, DT, DT, DT];
        for (frame, dt) in lengths.into_iter().enumerate() {
            host.play(frame, dt);
            host.assert_sound(id, format_args!("frame {frame}, of {dt} s"));
            let joints = host.crowd.model(id).unwrap().iter().flat_map(|matrix| matrix.translation());
            assert!(joints.map(f32::abs).all(|metres| metres < 20.0), "frame {frame}, of {dt} s, flings a joint");
        }
    });
}
