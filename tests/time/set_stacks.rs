//! The order in which a character's own stack of animation sets is searched.

use crate::support::*;

#[test]
fn each_character_searches_its_own_stack_and_all_of_a_sets_ancestors_before_the_next_set() {
    let text = "output = 'attack'
        [sets]
        default.clips.attack = 'punch'
        weapon.clips.attack = 'swing'
        melee.parent = 'weapon'
        katana.parent = 'melee'
        wounded.clips.attack = 'flail'";
    let mut actor = Actor::new(&point([held("punch", 1.0), held("swing", 2.0), held("flail", 3.0)]), text);
    let stacks: [&[&str]; 3] = [&["katana", "wounded"], &[], &["wounded", "katana"]];
    let ids = stacks.map(|stack| {
        actor.id = actor.crowd.spawn();
        actor.equip(stack, 0.0).id
    });
    let xs = |actor: &Actor| ids.map(|id| actor.crowd.local(id).unwrap()[0].translation[0]);
    assert_eq!(xs(actor.step(0.1)), [2.0, 1.0, 3.0]);
    assert_eq!(xs(actor.equip(&[], 0.0).step(0.1)), [2.0, 1.0, 1.0]);
}
