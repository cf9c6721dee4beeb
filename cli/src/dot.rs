//! A graph's outline in Graphviz's language. Poses flow from left to right, and each state machine has a diagram beside.

use crate::print::visible;
use throng::outline::{Child, Control, Node, Outline};

/// A slot can list every clip of its asset.
const MAX_CLIPS: usize = 6;
/// Longer lines of a label are cut short. Graphviz refuses a string of over 16 KB.
const MAX_WIDTH: usize = 60;
/// The most lines of one label, for the same reason.
const MAX_LINES: usize = 30;

pub fn lines(outline: &Outline) -> Vec<String> {
    let mut lines: Vec<String> = [
        "digraph throng {",
        "  graph [rankdir=LR, fontname=Helvetica, fontsize=11, nodesep=0.25]",
        "  node [shape=box, style=\"rounded,filled\", fontname=Helvetica, fontsize=11, color=gray50]",
        "  edge [fontname=Helvetica, fontsize=10, color=gray40]",
    ]
    .map(Into::into)
    .into();
    // Identifiers are indices, so a name is never anything but a label.
    for (index, node) in outline.nodes.iter().enumerate() {
        lines.push(format!("  n{index} [label={}, fillcolor=\"{}\"]", label(describe(node)), color(node.kind)));
        for (slot, child) in node.children.iter().enumerate() {
            lines.push(format!("  n{} -> n{index} [label={}]", child.node, label(role(node, slot, child))));
        }
    }
    let output = ["output".into()].into_iter().chain(outline.controls.iter().map(control));
    lines.push(format!("  output [label={}, fillcolor=white, penwidth=2]", label(output)));
    lines.push(format!("  n{} -> output", outline.output));
    for (index, node) in outline.nodes.iter().enumerate() {
        lines.extend(node.initial.map(|initial| states(index, node, initial)).unwrap_or_default());
    }
    lines.push("}".into());
    lines
}

fn describe(node: &Node) -> Vec<String> {
    let mut lines = match (node.kind, &node.clips[..]) {
        ("clip", [clip, ..]) if node.name.rsplit('/').next() == Some(clip) => vec![clip.clone()],
        ("clip", [clip, ..]) => vec![node.name.clone(), clip.clone()],
        (kind, clips) => {
            let more = (clips.len() > MAX_CLIPS).then(|| format!("and {} more", clips.len() - MAX_CLIPS));
            [format!("{} ({kind})", node.name)]
                .into_iter()
                .chain(clips.iter().take(MAX_CLIPS).cloned())
                .chain(more)
                .collect()
        }
    };
    // Inputs within a list are shown on the edges, or belong to controls.
    let own = node.inputs.iter().filter(|input| !input.key.contains('['));
    lines.extend(own.map(|input| format!("{} = {}", input.key, input.text)));
    lines.extend(node.controls.iter().map(control));
    lines
}

fn control(control: &Control) -> String {
    control.name.as_ref().map_or_else(|| format!("+ {}", control.kind), |name| format!("+ {name} ({})", control.kind))
}

/// What a child is to its parent.
fn role(parent: &Node, slot: usize, child: &Child) -> Option<String> {
    let weight = |key: String| parent.inputs.iter().find(|input| input.key == key).map(|input| input.text.clone());
    match parent.kind {
        "blend_1d" | "blend_2d" => Some(child.at.iter().map(f32::to_string).collect::<Vec<_>>().join(", ")),
        "blend" => weight(format!("inputs[{slot}].weight")),
        "layers" if slot > 0 => weight(format!("layers[{}].weight", slot - 1)).or(Some(format!("layer {slot}"))),
        "layers" | "state_machine" => Some(child.label.clone()),
        "select" => Some(slot.to_string()),
        _ => None,
    }
}

fn states(index: usize, machine: &Node, initial: usize) -> Vec<String> {
    let mut lines = vec![
        format!("  subgraph cluster_{index} {{"),
        format!("    graph [label={}, style=rounded, color=gray70]", label([format!("states of {}", machine.name)])),
    ];
    for (state, Child { label: name, .. }) in machine.children.iter().enumerate() {
        let (name, fill, rings) = (label([name.clone()]), color(machine.kind), 1 + usize::from(state == initial));
        lines.push(format!("    s{index}_{state} [label={name}, fillcolor=\"{fill}\", peripheries={rings}]"));
    }
    if machine.transitions.iter().any(|transition| transition.from.is_none()) {
        lines.push(format!("    s{index}_any [label=\"any state\", style=\"rounded,dashed\"]"));
    }
    for transition in &machine.transitions {
        let from =
            transition.from.as_ref().map_or(vec!["any".into()], |from| from.iter().map(usize::to_string).collect());
        let (to, condition) = (transition.to, label([transition.condition.clone()]));
        lines.extend(
            from.iter().map(|from: &String| format!("    s{index}_{from} -> s{index}_{to} [label={condition}]")),
        );
    }
    lines.push("  }".into());
    lines
}

fn color(kind: &str) -> &'static str {
    match kind {
        "clip" | "host_pose" => "#e3f0dc",
        "blend" | "blend_1d" | "blend_2d" => "#dce9f7",
        "state_machine" | "select" | "random" | "slot" => "#fbe9d0",
        _ => "#ebe2f3",
    }
}

/// A quoted string that shows these lines as they are. Graphviz would otherwise expand `\N` and `&amp;`.
fn label(lines: impl IntoIterator<Item = String>) -> String {
    let escape = |line: String| {
        let line = visible(&line);
        let shown = line.char_indices().nth(MAX_WIDTH).map_or(line.clone(), |(end, _)| format!("{}…", &line[..end]));
        shown.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
    };
    let mut lines: Vec<String> = lines.into_iter().map(escape).collect();
    if lines.len() > MAX_LINES {
        lines.splice(MAX_LINES.., ["…".into()]);
    }
    format!("\"{}\"", lines.join("\\n"))
}
