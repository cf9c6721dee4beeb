//! The calls that a host can make on a crowd, with arguments that are mostly right.

use crate::choices::Choices;
use std::sync::Arc;
use throng::{
    Axes, Axis, Budget, CharacterId, Crowd, Driven, Format, Graph, GroundPlane, HeightField, Hit, Layout, Name, Node,
    Output, Parameter, PlayOptions, Result, Skipped, Target, Transform, Value, Work,
};

pub const OUTPUTS: [Output; 6] =
    [Output::Skinning(0), Output::Model, Output::Local, Output::Curves, Output::Sockets, Output::Bounds];

/// Changes one character or several, in a way that a delta carries.
pub fn change(crowd: &mut Crowd, id: CharacterId, choices: &mut Choices) -> Result<()> {
    let kind = choices.below(16);
    if kind < 13 {
        return change_one(crowd, id, choices);
    }
    let Some((parameter, like)) = parameter(crowd.graph(), choices) else { return Ok(()) };
    match kind {
        13 => crowd.set_column(parameter, &crowd.characters().map(|_| value_like(like, choices)).collect::<Vec<_>>()),
        14 => {
            let values: Vec<_> =
                some(crowd, id, choices).into_iter().map(|id| (id, value_like(like, choices))).collect();
            crowd.set_each(parameter, values)
        }
        _ => {
            let positions: Vec<_> = crowd.characters().map(|_| choices.floats()).collect();
            crowd.set_lod_by_distance(&[choices.floats()], &positions)
        }
    }
}

/// The same for one character alone.
pub fn change_one(crowd: &mut Crowd, id: CharacterId, choices: &mut Choices) -> Result<()> {
    let graph = crowd.graph().clone();
    match choices.below(16) {
        0..=6 => parameter(&graph, choices).map_or(Ok(()), |(own, like)| crowd.set(id, own, value_like(like, choices))),
        7..=11 => command(crowd, id, choices),
        12 => {
            let names: Vec<_> = graph.animation_set_names().collect();
            let sets = (0..choices.below(6)).filter_map(|_| graph.animation_set(choices.pick(&names)?).ok());
            crowd.use_sets(id, &sets.collect::<Vec<_>>(), choices.float())
        }
        13 => {
            let Some(node) = choices.pick(&crowd.inspect(id)?) else { return Ok(()) };
            let Some((key, old)) = choices.pick(&node.inputs) else { return Ok(()) };
            let value = (!choices.rarely()).then(|| value_like(old, choices));
            crowd.override_input(id, node.node, &key, value)
        }
        14 => crowd.set_lod(id, choices.below(4)),
        _ => match choices.below(3) {
            0 => crowd.set_visible(id, choices.flag()),
            1 => crowd.set_importance(id, choices.float()),
            _ => crowd.wake(id),
        },
    }
}

/// A parameter, or rarely a named expression, with its default.
fn parameter(graph: &Graph, choices: &mut Choices) -> Option<(Parameter<Value>, Value)> {
    let any = choices.rarely();
    let variable = choices.pick(&graph.parameters().filter(|own| any || own.is_settable).collect::<Vec<_>>())?;
    Some((graph.parameter(variable.name).expect("the graph has listed it"), variable.default_value))
}

fn value_like(value: Value, choices: &mut Choices) -> Value {
    match value {
        _ if choices.byte() == u8::MAX => Value::Float(choices.float()),
        Value::Bool(_) => Value::Bool(choices.flag()),
        Value::Int(_) => Value::Int((2.0 * choices.float()) as i32),
        Value::Vec3(_) => Value::Vec3(choices.floats()),
        Value::Quat(_) => Value::Quat(choices.floats()),
        _ => Value::Float(choices.float()),
    }
}

fn command(crowd: &mut Crowd, id: CharacterId, choices: &mut Choices) -> Result<()> {
    let (graph, any) = (crowd.graph().clone(), choices.rarely());
    let kind = choices.below(14);
    let takers: &[&str] = match kind {
        0..=3 => &["slot"],
        4..=8 => &["slot", "clip"],
        9 | 10 => &["clip"],
        11 | 12 => &["state_machine"],
        _ => &["host_pose"],
    };
    let nodes: Vec<_> =
        graph.nodes().zip(&graph.outline().nodes).filter(|own| any || takers.contains(&own.1.kind)).collect();
    let Some((node, outline)) = choices.pick(&nodes) else { return Ok(()) };
    let known: Vec<_> = outline.clips.iter().chain(outline.children.iter().map(|child| &child.label)).collect();
    let name = |choices: &mut Choices| -> Name {
        let own = choices.pick(&known).filter(|_| !any).and_then(|text| graph.name(text).ok());
        own.or_else(|| choices.pick(&graph.names().collect::<Vec<_>>())).expect("every graph has the empty name")
    };
    match kind {
        0 | 1 => crowd.play(id, node, name(choices), play(choices)).map(drop),
        2 => crowd.queue(id, node, name(choices), play(choices)).map(drop),
        3 => {
            let count = choices.below(4);
            let driven = |_| Driven::new(name(choices), choices.float(), choices.float());
            crowd.drive(id, node, &(0..count).map(driven).collect::<Vec<_>>())
        }
        4 => crowd.stop(id, node, choices.float()),
        5 => crowd.replay(id, node),
        6 => crowd.seek(id, node, choices.float()),
        7 => crowd.set_rate(id, node, choices.float()),
        8 => crowd.set_clip(id, node, name(choices)),
        9 => crowd.resume(id, node),
        10 => crowd.scrub(id, node, choices.float()),
        11 | 12 => crowd.enter(id, node, name(choices), choices.float()),
        _ => crowd.set_pose(id, node, pose(&graph, choices).as_deref()),
    }
}

fn play(choices: &mut Choices) -> PlayOptions {
    let mut play = PlayOptions::default().restart(choices.flag());
    let PlayOptions { rate, duration, blend_in, blend_out, from, to, looping, hold, .. } = &mut play;
    for number in [rate, duration, blend_in, blend_out, from, to] {
        *number = choices.sometimes(Choices::float);
    }
    (*looping, *hold) = (choices.sometimes(Choices::flag), choices.sometimes(Choices::flag));
    play
}

/// The rest pose with a joint changed, or none.
fn pose(graph: &Graph, choices: &mut Choices) -> Option<Vec<Transform>> {
    let mut pose: Vec<_> = graph.asset().skeleton().joints().iter().map(|joint| joint.rest).collect();
    let joint = choices.below(pose.len());
    match choices.below(8) {
        0 => return None,
        1 => pose.truncate(joint),
        2 | 3 => pose[joint].translation = choices.floats(),
        4 | 5 => pose[joint].rotation = choices.floats(),
        _ => pose[joint].scale = choices.floats(),
    }
    Some(pose)
}

/// Some of the living, and rarely `id` too, which may be stale or among them.
fn some(crowd: &Crowd, id: CharacterId, choices: &mut Choices) -> Vec<CharacterId> {
    let left_out = choices.byte();
    let living = crowd.characters().filter(|id| left_out >> (id.index() % 8) & 1 == 0);
    choices.rarely().then_some(id).into_iter().chain(living).collect()
}

/// Does what a delta leaves to each crowd: advancing, evaluating, and telling of the world.
pub fn work(crowd: &mut Crowd, id: CharacterId, choices: &mut Choices) -> Result<()> {
    let graph = crowd.graph().clone();
    let dt = |choices: &mut Choices| if choices.flag() { choices.float() } else { 0.02 };
    match choices.below(16) {
        0..=5 => crowd.update(dt(choices)),
        6 | 7 => crowd.advance(dt(choices)),
        8 => crowd.update_within(dt(choices), Budget::Steps(choices.below(4))).map(drop),
        9 => crowd.evaluate(&some(crowd, id, choices)),
        10 => crowd.evaluate_after_physics(&[id], &[pose(&graph, choices).as_deref()]),
        11 | 12 => write(crowd, id, choices),
        13 => {
            let rays: Vec<_> = crowd.rays().take(choices.below(8)).collect();
            let hit = |_| Some(Hit::new(choices.float(), choices.floats())).filter(|_| !choices.rarely());
            crowd.answer_rays(&rays, &rays.iter().map(hit).collect::<Vec<_>>())
        }
        14 => {
            graph.sweep_names().try_for_each(|name| crowd.hit(id, graph.sweep(name)?, choices.byte().into()).map(drop))
        }
        _ => ground(crowd, choices),
    }
}

fn ground(crowd: &mut Crowd, choices: &mut Choices) -> Result<()> {
    let plane = GroundPlane { point: choices.floats(), normal: choices.floats() };
    match choices.below(4) {
        0 => crowd.set_ground(Arc::new(plane)),
        1 => crowd.cast_rays(&plane),
        2 => {
            let field = HeightField::new(choices.floats(), choices.float(), 2, choices.floats::<4>().into())?;
            crowd.set_ground(Arc::new(field));
        }
        _ => _ = crowd.take_ground(),
    }
    Ok(())
}

/// Has an output written into a buffer of any alignment, and checks that the bytes around each character's are kept.
fn write(crowd: &mut Crowd, id: CharacterId, choices: &mut Choices) -> Result<()> {
    const UNTOUCHED: u8 = 0xa5;
    use Layout::*;
    let layouts = [Native, Rows3x4, Columns3x4, Rows4x4, Columns4x4, DualQuaternion, Transform];
    let (ids, output, is_palette) =
        (some(crowd, id, choices), OUTPUTS[choices.below(OUTPUTS.len())], choices.below(4) == 0);
    let mut format = Format::default();
    if choices.flag() {
        let axes = choices.sometimes(|choices| Axes::new(Axis::Y, Axis::Z, Axis::X, choices.float())).transpose()?;
        format = format.layout(layouts[choices.below(layouts.len())]).axes(axes.unwrap_or_default());
        format = format.in_world(choices.flag());
    }
    let length = crowd.graph().output_bytes_in(output, format)?;
    let (stride, offset, by_index) = (length + choices.below(70), choices.below(64), choices.flag());
    let places = if by_index { ids.iter().map(|id| id.index() + 1).max().unwrap_or(0) } else { ids.len() };
    let mut buffer =
        vec![UNTOUCHED; offset + (places * stride).saturating_sub(choices.sometimes(|own| own.below(70)).unwrap_or(0))];
    let (bytes, skipped) = (&mut buffer[offset..], if choices.flag() { Skipped::Leave } else { Skipped::WriteAgain });
    let target = Target::new(output, bytes, stride).format(format);
    let target = if by_index { target.by_index() } else { target };
    let outcome = match is_palette {
        true => crowd.palette(&ids, target, skipped).map(drop),
        false => crowd.run(Work::evaluate(&ids).skipped(skipped).to(&mut [target])),
    };
    let written = if outcome.is_ok() { length } else { 0 };
    let gaps = buffer[offset..].chunks(stride.max(1)).map(|own| own.get(written..).unwrap_or_default());
    assert!(gaps.chain([&buffer[..offset]]).flatten().all(|&byte| byte == UNTOUCHED), "a gap was written");
    outcome
}

/// Asks about a character, which changes nothing.
pub fn ask(crowd: &mut Crowd, id: CharacterId, choices: &mut Choices) -> Result<()> {
    let graph = crowd.graph().clone();
    let nodes: Vec<Node> = graph.nodes().collect();
    match choices.below(6) {
        0 => choices.pick(&nodes).into_iter().try_for_each(|node| crowd.status(id, node).map(drop)),
        1 => crowd.inspect(id).map(drop),
        2 => crowd.debug_lines(id).map(drop),
        3 => graph.sweep_names().try_for_each(|name| crowd.sweep(id, graph.sweep(name)?).map(|own| own.for_each(drop))),
        4 => crowd.detail(id).and_then(|_| crowd.previous_skinning(id, 0).map(drop)),
        _ => crowd.events().iter().try_for_each(|event| {
            event.node().map(|node| graph.node_name(node)).transpose()?;
            graph.text(event.name()).map(drop)
        }),
    }
}
