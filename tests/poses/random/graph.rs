//! Random graphs, of all that the oracle knows.

use super::controls::{KINDS, Writer};
use super::stance;
use crate::common::dice::Dice;
use throng::Value;
use throng::asset::Asset;
use throng::model::*;

pub const FRACTIONS: [&str; 5] = ["a", "b", "c", "d", "e"];

/// A value for every parameter. Fractions are often exactly 0 or 1, and sometimes beyond.
pub fn parameters(dice: &mut Dice) -> Vec<(&'static str, Value)> {
    let mut fraction = |name| {
        let any = dice.between(-0.05, 1.05);
        (name, Value::Float(dice.pick(&[0.0, 1.0, any, any, any, any, any, any])))
    };
    let fractions = FRACTIONS.map(&mut fraction);
    let others = [("index", Value::Int(dice.below(5) as i32 - 1)), ("point", Value::Vec3(dice.vector(0.8)))];
    let place = [("position", Value::Vec3(dice.vector(0.4))), ("rotation", Value::Quat(stance(dice).into()))];
    fractions.into_iter().chain(others).chain(place).collect()
}

/// A graph with those parameters and no output.
pub fn empty(dice: &mut Dice) -> GraphDef {
    let graph = GraphDef::new("").parameter("index", ParameterType::Int).parameter("point", ParameterType::Vec3);
    let mut graph = graph.parameter("position", ParameterType::Vec3).parameter("rotation", ParameterType::Quat);
    if dice.chance(0.5) {
        graph.model_offset.translation = dice.vector(0.2);
        graph.model_offset.rotation = Some(<[f32; 4]>::from(stance(dice)).into());
    }
    FRACTIONS.into_iter().fold(graph, |graph, name| graph.parameter(name, 0.0))
}

pub fn graph(dice: &mut Dice, asset: &Asset, limbs: &[[usize; 3]]) -> GraphDef {
    let graph = empty(dice);
    let mut maker = Maker { dice, asset, limbs, graph, reusable: Vec::new() };
    let top = Place { depth: 1, in_sync: false, additive: false, has_rate: false };
    for name in ["first", "second"] {
        // Whether it is shared or joins its only user's clock is left to chance, so it must suit both.
        let node = maker.node(Place { in_sync: true, ..top });
        maker.graph.nodes.insert(name.into(), node);
        maker.reusable.push(name);
    }
    let depth = maker.dice.pick(&[0, 1, 2, 2, 3, 3]);
    maker.graph.output = maker.pose(Place { depth, ..top });
    maker.graph.controls = maker.controls(0.5, true);
    maker.graph
}

/// What lies above a node.
#[derive(Clone, Copy)]
struct Place {
    /// How many levels may follow.
    depth: usize,
    /// Its clips follow a clock that is not their own, so they all loop and have no start.
    in_sync: bool,
    additive: bool,
    has_rate: bool,
}

struct Maker<'a> {
    dice: &'a mut Dice,
    asset: &'a Asset,
    limbs: &'a [[usize; 3]],
    graph: GraphDef,
    reusable: Vec<&'static str>,
}

impl Maker<'_> {
    fn pose(&mut self, place: Place) -> Pose {
        if !(place.additive || place.has_rate || self.reusable.is_empty()) && self.dice.chance(0.25) {
            self.dice.pick(&self.reusable).into()
        } else if place.depth == 0 && self.dice.chance(0.3) {
            self.clip_name().into()
        } else {
            self.node(place).into()
        }
    }

    fn node(&mut self, place: Place) -> Node {
        let rate = self.maybe(0.2, |own| own.number(-2.0, 2.0));
        let depth = self.dice.below(place.depth.max(1)).max(self.dice.below(place.depth.max(1)));
        let below = Place { depth, has_rate: place.has_rate || rate.is_some(), ..place };
        let mut node = match if place.depth == 0 { 0 } else { 1 + self.dice.below(7) } {
            0 => self.clip(place),
            1 | 2 => self.blend(below),
            3 | 4 => self.blend_1d(below),
            5 => self.select(below),
            _ => self.layers(below),
        };
        node.rate = rate;
        node.controls = self.controls(if place.additive { 0.0 } else { 0.05 }, false);
        node
    }

    fn clip(&mut self, place: Place) -> Node {
        let mut clip = Clip::new(self.clip_name());
        if !place.in_sync {
            clip.looping = self.maybe(0.3, |_| false.into());
            clip.start_phase = self.maybe(0.6, Self::fraction);
        }
        clip.into()
    }

    fn blend(&mut self, below: Place) -> Node {
        let (syncs, count) = (self.dice.chance(0.2), 1 + self.dice.below(4));
        let below = Place { in_sync: below.in_sync || syncs, ..below };
        let blend = (0..count).fold(Blend::default(), |blend, _| blend.input(self.pose(below), self.number(0.0, 2.0)));
        if syncs { Node::new(blend).sync(true) } else { blend.into() }
    }

    fn blend_1d(&mut self, below: Place) -> Node {
        let (syncs, count) = (self.dice.chance(0.85), 1 + self.dice.below(4));
        let mut space = Blend1d::new(self.dice.pick(&FRACTIONS));
        for rank in self.dice.shuffled(count) {
            let at = (rank as f32 + self.dice.pick(&[0.0, 0.25, 0.5])) / count as f32;
            space = space.point(at, self.pose(Place { in_sync: syncs, ..below }));
        }
        space.wrap = self.maybe(if count > 1 { 0.2 } else { 0.0 }, |_| 1.25.into());
        space.start_phase = self.maybe(if syncs && !below.in_sync { 0.6 } else { 0.0 }, Self::fraction);
        if syncs { space.into() } else { Node::new(space).sync(false) }
    }

    fn select(&mut self, below: Place) -> Node {
        let count = 1 + self.dice.below(3);
        Select::new("index", (0..count).map(|_| self.pose(below))).blend(0).into()
    }

    fn layers(&mut self, below: Place) -> Node {
        let mut layers = Layers::new(self.pose(below));
        for _ in 0..1 + self.dice.below(3) {
            let adds = self.dice.chance(0.4);
            let mut layer = Layer::new(self.pose(Place { in_sync: false, additive: below.additive || adds, ..below }));
            layer.weight = self.maybe(0.9, Self::fraction);
            layer.mask = self.maybe(0.6, Self::mask);
            if adds {
                (layer.mode, layer.reference) = (LayerMode::Additive, self.maybe(0.7, Self::reference));
            }
            layers = layers.layer(layer);
        }
        layers.into()
    }

    fn reference(&mut self) -> Reference {
        let clip = self.dice.pick(self.asset.clips());
        let frame = ReferenceFrame::new(&clip.name, self.dice.between(0.0, clip.duration));
        self.dice.pick(&[ReferencePose::FirstFrame.into(), ReferencePose::Rest.into(), frame.into()])
    }

    fn mask(&mut self) -> MaskChoice {
        let mut mask = Mask::default();
        for _ in 0..self.dice.below(4) {
            let mut branch = Branch::new(self.joint_name());
            branch.weight = self.maybe(0.6, |own| own.dice.between(0.0, 1.0));
            branch.ramp = self.maybe(0.4, |own| own.dice.between(0.1, 1.0));
            mask.branches.push(branch);
        }
        for _ in 0..self.dice.below(4) {
            mask.joints.insert(self.joint_name(), self.dice.pick(&[0.0, 0.3, 1.0]));
        }
        match self.dice.below(3) {
            0 => MaskChoice::Name(self.joint_name()),
            1 => mask.into(),
            _ => {
                let name = format!("mask{}", self.graph.masks.len());
                self.graph.masks.insert(name.clone(), mask);
                MaskChoice::Name(name)
            }
        }
    }

    fn controls(&mut self, chance: f32, remember: bool) -> Vec<Control> {
        let control = |own: &mut Self| {
            let kind = own.dice.pick(&KINDS);
            Writer::new(own.dice, own.asset.skeleton(), own.limbs, remember).control(kind)
        };
        (0..2).filter_map(|_| self.maybe(chance, control).flatten()).collect()
    }

    fn maybe<T>(&mut self, chance: f32, make: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.dice.chance(chance).then(|| make(self))
    }

    /// A parameter, or a constant in this range.
    fn number(&mut self, low: f32, high: f32) -> Input {
        if self.dice.chance(0.6) { self.dice.pick(&FRACTIONS).into() } else { self.dice.between(low, high).into() }
    }

    fn fraction(&mut self) -> Input {
        self.number(0.0, 1.0)
    }

    fn clip_name(&mut self) -> String {
        self.dice.pick(self.asset.clips()).name.clone()
    }

    fn joint_name(&mut self) -> String {
        self.dice.pick(self.asset.skeleton().joints()).name
    }
}
