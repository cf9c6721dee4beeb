//! Walks the model, hands out weights, and says how this step's pose is made.

use super::clocks::{ClockId, Clocks, Member, Site, site};
use super::inputs::Inputs;
use super::masks::{self, Weights};
use std::collections::BTreeSet;
use throng::asset::{Asset, Clip};
use throng::model::{self, Blend1d, Control, GraphDef, LayerMode, Layers, Node, NodeKind, Pose, Reference, Syncing};

#[derive(Clone, Copy)]
pub enum Meaning<'a> {
    Pose,
    Difference(Option<&'a Reference>),
}

pub enum Plan<'a> {
    Rest(Meaning<'a>),
    Clip {
        clip: &'a Clip,
        clock: ClockId,
        meaning: Meaning<'a>,
    },
    /// Sums within sums are one flat sum. Any other variant ends that.
    Sum(Vec<(f64, Plan<'a>)>),
    Layers {
        base: Box<Plan<'a>>,
        layers: Vec<Layer<'a>>,
    },
    Controlled {
        source: Box<Plan<'a>>,
        controls: &'a [Control],
    },
}

pub struct Layer<'a> {
    pub plan: Plan<'a>,
    pub is_additive: bool,
    pub weights: Weights,
}

impl Plan<'_> {
    pub fn flattened(&self, weight: f64) -> Vec<(f64, &Self)> {
        match self {
            Self::Sum(terms) => terms.iter().flat_map(|(own, term)| term.flattened(weight * own)).collect(),
            other => vec![(weight, other)],
        }
    }
}

/// What a node is told by its parent.
#[derive(Clone, Copy)]
struct Visit<'a> {
    /// In the final pose, where no mask applies.
    weight: f64,
    rate: f64,
    /// The owner of the clock that clips share.
    sync: Option<Site>,
    within: Option<Site>,
    meaning: Meaning<'a>,
}

pub struct Planner<'a, 'b> {
    graph: &'a GraphDef,
    asset: &'a Asset,
    inputs: &'b Inputs,
    clocks: &'b mut Clocks,
    /// The nodes with several users.
    shared: BTreeSet<&'a str>,
}

impl<'a, 'b> Planner<'a, 'b> {
    pub fn new(graph: &'a GraphDef, asset: &'a Asset, inputs: &'b Inputs, clocks: &'b mut Clocks) -> Self {
        let (mut seen, mut shared, mut pending) = (BTreeSet::new(), BTreeSet::new(), vec![&graph.output]);
        while let Some(pose) = pending.pop() {
            match (pose, node_of(graph, pose)) {
                (Pose::Name(name), Some(_)) if !seen.insert(name) => _ = shared.insert(name.as_str()),
                (_, node) => pending.extend(node.into_iter().flat_map(children)),
            }
        }
        Self { graph, asset, inputs, clocks, shared }
    }

    pub fn output(mut self) -> Plan<'a> {
        let visit = Visit { weight: 1.0, rate: 1.0, sync: None, within: None, meaning: Meaning::Pose };
        Plan::Controlled { source: self.pose(&self.graph.output, visit).into(), controls: &self.graph.controls }
    }

    fn pose(&mut self, pose: &'a Pose, visit: Visit<'a>) -> Plan<'a> {
        match (pose, node_of(self.graph, pose)) {
            (_, Some(node)) if self.is_shared(pose) => {
                // Each use joins the same clocks, which tick once. The rates above all uses must be equal.
                self.clocks.use_shared(site(node), site(pose));
                let source = self.node(node, Visit { sync: None, within: Some(site(node)), ..visit });
                Plan::Controlled { source: source.into(), controls: &[] }
            }
            (_, Some(node)) => self.node(node, visit),
            (Pose::Name(name), None) => self.clip(&model::Clip::new(name), site(pose), visit),
            (other, None) => unimplemented!("{other:?}"),
        }
    }

    fn node(&mut self, node: &'a Node, mut visit: Visit<'a>) -> Plan<'a> {
        visit.rate *= self.inputs.optional(&node.rate).unwrap_or(1.0);
        visit.sync = match (&node.sync, &node.kind) {
            (Some(Syncing::Own(shares)), _) => shares.then_some(site(node)),
            (Some(other), _) => unimplemented!("{other:?}"),
            (None, NodeKind::Blend1d(_)) => visit.sync.or(Some(site(node))),
            (None, _) => visit.sync,
        };
        let plan = self.kind(node, visit);
        if node.controls.is_empty() { plan } else { Plan::Controlled { source: plan.into(), controls: &node.controls } }
    }

    fn kind(&mut self, node: &'a Node, visit: Visit<'a>) -> Plan<'a> {
        match &node.kind {
            NodeKind::Clip(clip) => self.clip(clip, site(node), visit),
            NodeKind::Blend(blend) => {
                let weight = |input: &model::BlendInput| self.inputs.optional(&input.weight).unwrap_or(1.0);
                self.sum(blend.inputs.iter().map(|input| (weight(input), &input.pose)).collect(), visit)
            }
            NodeKind::Blend1d(space) => self.blend_1d(space, visit),
            // At rest: its fades take no time, or its index never changes.
            NodeKind::Select(select) => {
                let index = usize::try_from(self.inputs.number(&select.index) as i64).unwrap_or(0);
                self.pose(select.poses.get(index).unwrap_or(&select.poses[0]), visit)
            }
            NodeKind::Layers(layers) => self.layers(layers, visit),
            other => unimplemented!("{other:?}"),
        }
    }

    fn clip(&mut self, settings: &model::Clip, site: Site, visit: Visit<'a>) -> Plan<'a> {
        let Visit { weight, rate, sync, within, meaning } = visit;
        let (clip, looping) = (self.find(&settings.clip), self.inputs.optional(&settings.looping) != Some(0.0));
        let start = self.inputs.optional(&settings.start_phase).unwrap_or(f64::from(!looping && rate < 0.0));
        let (clock, seconds) = (ClockId { within, owner: sync.unwrap_or(site) }, clip.duration.into());
        self.clocks.start(clock, start);
        self.clocks.join(clock, Member { weight, seconds, rate, looping });
        Plan::Clip { clip, clock, meaning }
    }

    fn sum(&mut self, mut terms: Vec<(f64, &'a Pose)>, visit: Visit<'a>) -> Plan<'a> {
        terms.retain(|term| term.0 > 0.0);
        let total: f64 = terms.iter().map(|term| term.0).sum();
        let term = |&(own, pose): &(f64, _)| {
            (own / total, self.pose(pose, Visit { weight: visit.weight * own / total, ..visit }))
        };
        if terms.is_empty() { Plan::Rest(visit.meaning) } else { Plan::Sum(terms.iter().map(term).collect()) }
    }

    fn blend_1d(&mut self, space: &'a Blend1d, visit: Visit<'a>) -> Plan<'a> {
        if let (Some(owner), Some(start)) = (visit.sync, self.inputs.optional(&space.start_phase)) {
            self.clocks.start(ClockId { within: visit.within, owner }, start);
        }
        let mut points: Vec<_> =
            space.points.iter().map(|point| (self.inputs.number(&point.at), &point.pose)).collect();
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut x, first) = (self.inputs.number(&space.x), points[0]);
        if let Some(wrap) = self.inputs.optional(&space.wrap) {
            x = first.0 + (x - first.0).rem_euclid(wrap);
            points.push((first.0 + wrap, first.1));
        }
        let terms = match (points.iter().rfind(|point| point.0 <= x), points.iter().find(|point| point.0 > x)) {
            (Some(&(low, below)), Some(&(high, above))) => vec![(high - x, below), (x - low, above)],
            (below, above) => vec![(1.0, below.or(above).unwrap().1)],
        };
        self.sum(terms, visit)
    }

    fn layers(&mut self, node: &'a Layers, visit: Visit<'a>) -> Plan<'a> {
        let (mut layers, mut showing) = (Vec::new(), visit.weight);
        for layer in node.layers.iter().rev() {
            let (weight, is_additive) = (self.inputs.weight(&layer.weight), layer.mode == LayerMode::Additive);
            if weight == 0.0 {
                continue;
            }
            let meaning = if is_additive { Meaning::Difference(layer.reference.as_ref()) } else { visit.meaning };
            let plan = self.pose(&layer.pose, Visit { weight: showing * weight, sync: None, meaning, ..visit });
            layers.insert(0, Layer { plan, is_additive, weights: self.weights(layer, weight) });
            if !is_additive && layer.mask.is_none() {
                // Wholly hidden clips keep the ratios of their weights, and so their pace.
                showing *= (1.0 - weight).max(1e-30);
            }
        }
        Plan::Layers { base: self.pose(&node.base, Visit { weight: showing, ..visit }).into(), layers }
    }

    fn weights(&self, layer: &model::Layer, weight: f64) -> Weights {
        let skeleton = self.asset.skeleton();
        let everywhere = || vec![1.0; skeleton.joints().len()];
        let joints = layer.mask.as_ref().map_or_else(everywhere, |mask| masks::joints(self.graph, skeleton, mask));
        let curve = |curve| if layer.mask.is_none() || self.animates(&layer.pose, curve) { weight } else { 0.0 };
        Weights {
            joints: joints.into_iter().map(|own| own * weight).collect(),
            curves: (0..self.asset.curves().len()).map(curve).collect(),
        }
    }

    /// Whether any clip beneath a pose has a curve. A shared node counts as having all.
    fn animates(&self, pose: &Pose, curve: usize) -> bool {
        match (pose, node_of(self.graph, pose)) {
            _ if self.is_shared(pose) => true,
            (Pose::Name(clip), None) | (_, Some(Node { kind: NodeKind::Clip(model::Clip { clip, .. }), .. })) => {
                self.find(clip).curves.contains_key(&curve)
            }
            (_, node) => node.into_iter().flat_map(children).any(|child| self.animates(child, curve)),
        }
    }

    fn is_shared(&self, pose: &Pose) -> bool {
        matches!(pose, Pose::Name(name) if self.shared.contains(name.as_str()))
    }

    fn find(&self, clip: &str) -> &'a Clip {
        &self.asset.clips()[self.asset.find_clip(clip).unwrap()]
    }
}

/// `None` for the name of a clip.
fn node_of<'a>(graph: &'a GraphDef, pose: &'a Pose) -> Option<&'a Node> {
    match pose {
        Pose::Name(name) => graph.nodes.get(name),
        Pose::Node(node) => Some(node),
        other => unimplemented!("{other:?}"),
    }
}

fn children(node: &Node) -> Vec<&Pose> {
    match &node.kind {
        NodeKind::Clip(_) => Vec::new(),
        NodeKind::Blend(blend) => blend.inputs.iter().map(|input| &input.pose).collect(),
        NodeKind::Blend1d(space) => space.points.iter().map(|point| &point.pose).collect(),
        NodeKind::Select(select) => select.poses.iter().collect(),
        NodeKind::Layers(node) => node.layers.iter().map(|layer| &layer.pose).chain([&node.base]).collect(),
        other => unimplemented!("{other:?}"),
    }
}
