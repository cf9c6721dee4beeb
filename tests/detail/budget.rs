//! Advances within a count or a time.

use crate::support::*;
use std::time::Duration;

/// The longest wait of each character, and its number of steps, over some frames after the first.
fn waits(crowd: &mut Crowd, frames: usize, count: usize) -> Vec<(usize, usize)> {
    crowd.update(DT).unwrap();
    let (mut last, mut found) = (vec![0; crowd.len()], vec![(0, 0); crowd.len()]);
    for frame in 1..=frames {
        assert_eq!(crowd.update_within(DT, Budget::Steps(count)).unwrap(), count);
        assert!(stepped(crowd).len() <= count);
        found.iter_mut().zip(&last).for_each(|(found, last)| found.0 = found.0.max(frame - last));
        stepped(crowd).into_iter().for_each(|index| (last[index], found[index].1) = (frame, found[index].1 + 1));
    }
    found
}

#[test]
fn equals_take_turns_and_lose_no_time() {
    let (mut crowd, ids) = walkers([0; 50], keeping([Output::Local]));
    assert_eq!(waits(&mut crowd, 40, 10), [(5, 8); 50]);
    crowd.update(DT).unwrap();
    ids.iter().for_each(|&id| assert_near(crowd.local(id).unwrap()[1].translation[0], 42.0 * DT));
}

#[test]
fn the_important_come_first_and_none_starves() {
    let (mut crowd, ids) = walkers([0; 20], keeping([]));
    ids[17..].iter().for_each(|&id| crowd.set_importance(id, 100.0).unwrap());
    let found = waits(&mut crowd, 170, 4);
    assert_eq!((&found[..17], &found[17..]), (&[(17, 10); 17][..], &[(1, 170); 3][..]));

    // Even when the important alone could use the whole budget.
    let (mut crowd, ids) = walkers([0; 4], keeping([]));
    ids[1..].iter().for_each(|&id| crowd.set_importance(id, 10.0).unwrap());
    assert!(waits(&mut crowd, 200, 2)[0].0 <= 21);
}

#[test]
fn finer_levels_come_first_and_hidden_characters_last() {
    let (mut crowd, ids) = walkers([0, 2, 2, 2, 2, 2, 2, 2, 2, 0], keeping([]));
    crowd.set_visible(ids[0], false).unwrap();
    let found = waits(&mut crowd, 100, 2);
    assert_eq!(found[9], (1, 100));
    assert!(found[..9].iter().all(|&(_, steps)| (5..30).contains(&steps)), "{found:?}");
}

#[test]
fn a_budget_that_suffices_changes_nothing() {
    let [(mut free, _), (mut bound, _)] = [(); 2].map(|()| walkers((0..70).map(|index| index % 7), keeping([])));
    for _ in 0..30 {
        free.update(DT).and_then(|()| bound.update_within(DT, Budget::Steps(70))).unwrap();
        assert_eq!(crate::hero::snapshot(&free), crate::hero::snapshot(&bound));
    }
}

#[test]
fn the_woken_are_stepped_beyond_the_budget_without_starving_the_rest() {
    let (mut crowd, ids) = walkers([0; 6], keeping([]));
    crowd.advance(DT).unwrap();
    for other in [3, 4, 5, 3] {
        ids[..3].iter().for_each(|&id| crowd.wake(id).unwrap());
        crowd.advance_within(DT, Budget::Steps(2)).unwrap();
        assert_eq!(stepped(&crowd), [0, 1, 2, other]);
    }
}

#[test]
fn the_count_that_a_time_came_to_makes_a_replica_equal() {
    let [(mut timed, _), (mut counted, _)] = [(); 2].map(|()| walkers((0..70).map(|index| index % 7), keeping([])));
    for frame in 0..30 {
        let count = timed.update_within(DT, Budget::Time(Duration::from_micros(frame % 3 * 40))).unwrap();
        assert!(frame % 3 != 0 || count == 1);
        counted.update_within(DT, Budget::Steps(count)).unwrap();
        assert_eq!(crate::hero::snapshot(&timed), crate::hero::snapshot(&counted));
    }
}
