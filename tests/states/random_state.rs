//! A random pick as a state of a machine.

use crate::{actor, assert_path};

#[test]
fn it_holds_its_pick_while_its_state_lasts_and_draws_anew_at_each_entry() {
    // With the longer fade, the state is entered again before it has lost its weight.
    for blend in [0.0, 0.5] {
        let mut actor = actor(&format!(
            "type = 'state_machine'
            states.idle = {{ type = 'random', choices = [{{ pose = 'A', chance = 0.2 }}, {{ pose = 'B', chance = 0.8 }}] }}
            states.away = 'C'
            transitions = [{{ to = 'away', when = 'on', blend = {blend} }}, {{ to = 'idle', when = 'not on', blend = 0.01 }}]"
        ));
        let first = actor.x();
        assert_path(&mut actor, 0.1, &[first; 100]);
        let picks = [(); 10_000].map(|()| actor.set("on", true).step(0.02).set("on", false).step(0.02).x());
        assert!(picks.iter().all(|&x| x == 0.0 || x == 10.0));
        let share = |count: usize| count as f32 / picks.len() as f32;
        let seconds = share(picks.iter().filter(|&&x| x == 10.0).count());
        let changes = share(picks.windows(2).filter(|pair| pair[0] != pair[1]).count());
        assert!(
            (seconds - 0.8).abs() < 0.02 && (changes - 2.0 * 0.2 * 0.8).abs() < 0.02,
            "{blend}: {seconds}, {changes}"
        );
    }
}
