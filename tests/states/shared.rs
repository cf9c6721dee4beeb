use crate::common::{Actor, assert_near};
use crate::{actor, assert_path};

fn used_twice(shared: &str) -> Actor {
    let inputs = "[{ pose = 's', weight = 1 }, { pose = 's', weight = 2 }, { pose = 'A', weight = 1 }]";
    actor(&format!("type = 'blend'\ninputs = {inputs}\n[nodes.s]\n{shared}"))
}

#[test]
fn it_advances_once_and_has_its_users_weights_summed() {
    let mut actor = used_twice("clip = 'ramp2'");
    assert_eq!(actor.step(1.2).events(), ["half"]);
    assert_near(actor.crowd.events()[0].weight(), 0.75);
    assert_near(actor.weight("s"), 0.75);
    assert_near(actor.x(), 0.9);
}

#[test]
fn its_instructions_are_there_once() {
    let actor = used_twice("type = 'layers'\nbase = 'B'\nlayers = [{ pose = 'C', weight = 0.5 }]");
    assert_near(actor.x(), 0.75 * 15.0);
    let program = actor.graph.disassemble();
    assert_eq!(program.matches("override").count(), 1, "{program}");
}

#[test]
fn a_shared_machine_takes_each_transition_once() {
    let mut actor =
        used_twice("type = 'state_machine'\nstates = { a = 'A', b = 'B' }\ntransitions = [{ to = 'b', when = 'hit' }]");
    assert_eq!(actor.set("hit", true).step(0.1).events(), ["exited a", "entered b"]);
    assert_near(actor.x(), 0.75 * 5.0);
}

#[test]
fn shared_nodes_can_share_others() {
    let mut actor = used_twice(
        "type = 'blend'\ninputs = [{ pose = 't' }, { pose = 't' }, { pose = 'A', weight = 2 }]\n[nodes.t]\nclip = 'ramp4'",
    );
    assert_path(&mut actor, 1.0, &[0.375, 0.75]);
}

#[test]
fn it_plays_on_between_states_that_share_it_and_restarts_after_a_break() {
    let transitions = "[{ to = 'a', when = 'i == 0' }, { to = 'b', when = 'i == 1' }, { to = 'c', when = 'i == 2' }]";
    let states = "{ a = 's', b = 's', c = 'A' }";
    let mut actor = actor(&format!(
        "type = 'state_machine'\nstates = {states}\ntransitions = {transitions}\n[nodes.s]\nclip = 'ramp4'"
    ));
    assert_path(actor.step(1.0).set("i", 1), 0.1, &[1.1, 1.2, 1.3]);
    assert_near(actor.set("i", 2).step(1.0).set("i", 0).step(0.5).x(), 0.5);
}

#[test]
fn a_state_can_wait_for_a_shared_clip() {
    let machine =
        "type = 'state_machine'\nstates = { a = 's', b = 'B', c = 's' }\ntransitions = [{ to = 'b', exit = 1 }]";
    assert_path(&mut actor(&format!("{machine}\n[nodes.s]\nclip = 'ramp1'")), 0.6, &[0.6, 10.0]);
}
