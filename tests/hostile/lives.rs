//! Spawning and despawning in every frame.

use crate::subjects::for_all;
use crate::support::{DT, Host};
use std::collections::VecDeque;
use throng::{ErrorKind, EventKind};

#[test]
fn newcomers_inherit_nothing_from_the_broken_characters_whose_places_they_take() {
    for_all(|subject| {
        let graph = subject.compile();
        let (mut host, mut calm) = (Host::new(subject, &graph), Host::new(subject, &graph));
        let twin = calm.spawn(0);
        let (mut guests, resident) = (VecDeque::from([host.spawn(0)]), host.spawn(0));
        let (mut newborn, mut open) = (None, 0);
        for frame in 0..10 {
            calm.play(frame, DT);
            if guests.len() == 3 {
                let gone = guests.pop_front().unwrap();
                host.crowd.despawn(gone).unwrap();
                assert_eq!(host.crowd.despawn(gone).unwrap_err().kind(), ErrorKind::StaleCharacter);
            }
            for &id in &guests {
                host.feed(id, frame);
                host.set(id, "x", 1234.5);
                host.set(id, "position", [f32::MAX; 3]);
            }
            let new = host.spawn(0);
            guests.push_back(new);
            host.feed(new, 0);
            host.feed(resident, frame);
            host.crowd.update(DT).unwrap();
            assert!(host.bits(resident) == calm.bits(twin), "the resident in frame {frame}");
            assert!(host.bits(new) == *newborn.get_or_insert(calm.bits(twin)), "the newcomer in frame {frame}");
            assert!(new.index() < 4);
            open += opened(&host);
        }
        guests.into_iter().chain([resident]).for_each(|id| host.crowd.despawn(id).unwrap());
        host.crowd.update(DT).unwrap();
        assert_eq!(open + opened(&host), 0, "every range that began has ended");
    });
}

/// The ranges that began in the last frame, less those that ended.
fn opened(host: &Host) -> isize {
    let count = |kind| host.crowd.events().iter().filter(|event| event.kind() == kind).count() as isize;
    count(EventKind::RangeBegin) - count(EventKind::RangeEnd)
}
