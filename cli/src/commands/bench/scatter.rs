//! Spreading parameters over a crowd that has no script.

use crate::failure::Result;
use crate::random::variation;
use throng::{CharacterId, Crowd, Graph, ParameterInfo, ParameterType, Value};

/// Those that are the graph's own business. The built-in ones and `scale(joint)` are not.
fn parameters(graph: &Graph) -> impl Iterator<Item = ParameterInfo<'_>> {
    let is_built_in = |name: &str| matches!(name, "lod" | "visible" | "position" | "rotation") || name.contains('(');
    graph.parameters().filter(move |own| own.is_settable && !is_built_in(own.name))
}

/// A parameter's value at a share of the way through its values, if those are known.
fn value_at(graph: &Graph, parameter: &ParameterInfo, share: f32) -> Option<Value> {
    let named = (!parameter.value_names.is_empty()).then(|| [0.0, (parameter.value_names.len() - 1) as f32]);
    Some(match (parameter.kind, named.or(graph.outline().ranges.get(parameter.name).copied())) {
        (ParameterType::Bool, _) => Value::Bool(share < 0.5),
        (ParameterType::Float, Some([least, most])) => Value::Float(least * (1.0 - share) + most * share),
        (ParameterType::Int, Some([least, most])) => Value::Int((least + (most + 1.0 - least) * share).floor() as i32),
        _ => return None,
    })
}

/// Gives a character its own value of each parameter whose values are known.
pub fn scatter(crowd: &mut Crowd, id: CharacterId) -> Result {
    let graph = crowd.graph().clone();
    for (index, parameter) in parameters(&graph).enumerate() {
        let share = variation(id.index().wrapping_add(index.wrapping_mul(1_000_003)), 1);
        if let Some(value) = value_at(&graph, &parameter, share) {
            crowd.set(id, graph.parameter(parameter.name)?, value)?;
        }
    }
    Ok(())
}

/// Tells of the numbers that [`scatter`] leaves alone, since what they would bring in is not timed.
pub fn note(graph: &Graph) -> Option<String> {
    let is_number = |own: &ParameterInfo| matches!(own.kind, ParameterType::Float | ParameterType::Int);
    let fixed = parameters(graph).filter(|own| is_number(own) && value_at(graph, own, 0.0).is_none());
    let names = fixed.map(|own| own.name).collect::<Vec<_>>().join("`, `");
    (!names.is_empty()).then(|| format!("every character keeps the default of `{names}`; a `--script` can vary that"))
}
