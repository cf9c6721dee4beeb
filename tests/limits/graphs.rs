use crate::{assert_limit, repeat, rig};
use throng::model::GraphDef;
use throng::{Graph, Result};

fn compile(text: &str) -> Result<Graph> {
    Graph::compile(&GraphDef::parse(text)?, &rig(2)?)
}

#[test]
fn size_of_the_text() {
    let padded = |bytes: usize| "output = 'still' #".to_owned() + &" ".repeat(bytes - 18);
    compile(&padded(16 << 20)).unwrap();
    assert_limit(compile(&padded((16 << 20) + 1)), "limit of 16 MiB");
}

#[test]
fn length_of_a_key() {
    let named = |bytes| compile(&format!("output = 'still'\nparameters.{} = 0", "p".repeat(bytes)));
    named(1024).unwrap();
    assert_limit(named(1025), "over 1024 bytes");
}

#[test]
fn depth_of_an_expression() {
    let nested = |depth| {
        let (opened, closed) = ("abs(".repeat(depth), ")".repeat(depth));
        compile(&format!("output = 'still'\nparameters.x = 0\nexpressions.y = '{opened}x{closed}'"))
    };
    nested(60).unwrap();
    assert_limit(nested(100_000), "nested more than 128 deep");
}

#[test]
fn depth_of_nodes_that_are_reached_a_stretch_at_a_time() {
    let chain = |length: usize| {
        let points = repeat(length / 10, ",", |at| format!("{{ at = {at}, pose = 'n{}' }}", 10 * (at + 1)));
        let link =
            |at| format!("n{} = {{ type = 'blend_1d', x = 0, points = [{{ at = 0, pose = 'n{at}' }}] }}", at + 1);
        let (first, links) = ("n0 = { type = 'clip', clip = 'still' }", repeat(length, "\n", link));
        compile(&format!("output = {{ type = 'blend_1d', x = 0, points = [{points}] }}\n[nodes]\n{first}\n{links}"))
    };
    chain(90).unwrap();
    assert_limit(chain(100), "nest over 100 deep");
}

#[test]
fn sets() {
    let sets = |count| compile(&format!("output = 'still'\n{}", repeat(count, "\n", |at| format!("[sets.s{at}]"))));
    sets(255).unwrap();
    assert_limit(sets(256), "over 255 animation sets");
}

#[test]
fn warnings() {
    let names = repeat(500, "\n", |at| format!("unplayed{at} = 'still'"));
    assert_eq!(compile(&format!("output = 'still'\n[sets.own.clips]\n{names}")).unwrap().warnings().len(), 100);
}
