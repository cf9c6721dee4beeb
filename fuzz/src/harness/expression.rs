//! Expressions, both named and as the input of a node or a control.

use crate::mutate::expression::{FUNCTIONS, call, mutate};
use crate::mutate::text;
use crate::{Dice, Target, fixtures, play};
use std::sync::LazyLock;
use throng::model::{GraphDef, ParameterType};
use throng::{Graph, Result};

/// An input is the text of one expression.
pub const TARGET: Target = Target { name: "expression", run: |input| super::taken(run(input)), seeds, words, mutate };

/// Has something for each function to name.
const GRAPH: &str = "output = 'top'
parameters = { x = 0.5, y = 0.0, on = false, hit = 'trigger', v = 'vec3', q = 'quat', stance.values = ['low', 'high'] }
controls = [{ type = 'turret', name = 'gun', joint = 'hip', yaw = '90 * x' }]
nodes.top = { type = 'select', index = 'on', poses = ['upper', 'leap'] }
nodes.upper = { type = 'slot', actions = ['d'] }
nodes.leap = { clip = 'grow' }
";

fn run(input: &[u8]) -> Result<()> {
    static PLAIN: LazyLock<GraphDef> = LazyLock::new(|| GraphDef::parse(GRAPH).unwrap());
    let text = String::from_utf8_lossy(input);
    let mut graph = Graph::compile(&PLAIN.clone().expression("it", &*text), &fixtures::RIG)?;
    if input.len().is_multiple_of(4) {
        let user = match graph.parameters().find(|own| own.name == "it").expect("it has been named").kind {
            ParameterType::Vec3 => "controls = [{ type = 'aim', joint = 'knee', target = IT }]",
            ParameterType::Quat => "controls = [{ type = 'joint', joint = 'knee', add_rotation = IT }]",
            _ => "rate = IT",
        };
        let user = user.replace("IT", &serde_json::Value::from(&*text).to_string());
        graph =
            Graph::compile(&GraphDef::parse(&GRAPH.replace("'grow'", &format!("'grow', {user}")))?, &fixtures::RIG)?;
    }
    play::graph(&graph, input.len() / 4);
    Ok(())
}

/// Some calls of each function.
fn seeds() -> Vec<Vec<u8>> {
    let mut dice = Dice::new(0);
    (0..3 * FUNCTIONS.len()).map(|index| call(index / 3, None, 0, &mut dice).into()).collect()
}

fn words() -> Vec<String> {
    let functions = FUNCTIONS.iter().map(|(name, _)| format!("{name}("));
    let others =
        ".x .w .hit .point .normal stance.high not and or && || == != <= true dt time position rotation lod visible";
    functions.chain(others.split(' ').map(String::from)).chain(text::names([GRAPH])).collect()
}
