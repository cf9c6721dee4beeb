//! Random controls, with all the options that the oracle knows.

use super::graph::FRACTIONS;
use crate::common::dice::Dice;
use crate::oracle::rest_hinge;
use std::f32::consts::PI;
use std::fmt::Debug;
use throng::asset::Skeleton;
use throng::model::{Control, GraphDef};

/// The `type` of every control.
pub const KINDS: [&str; 10] =
    ["aim", "chain_ik", "foot_placement", "hug_ground", "joint", "spline", "trail", "turret", "twist", "two_bone_ik"];

/// Writes the keys of a control.
pub struct Writer<'a> {
    dice: &'a mut Dice,
    skeleton: &'a Skeleton,
    limbs: &'a [[usize; 3]],
    /// Whether it may keep state. The oracle does not know when a node is skipped, so one on a node may not.
    remembers: bool,
    keys: Vec<String>,
}

impl<'a> Writer<'a> {
    pub fn new(dice: &'a mut Dice, skeleton: &'a Skeleton, limbs: &'a [[usize; 3]], remembers: bool) -> Self {
        Self { dice, skeleton, limbs, remembers, keys: Vec::new() }
    }

    /// `None` if the rig has no place for it.
    pub fn control(mut self, kind: &str) -> Option<Control> {
        self.put("type", kind);
        match kind {
            "aim" => self.aim(),
            "chain_ik" => self.chain_ik()?,
            "foot_placement" => self.foot_placement()?,
            "hug_ground" => self.hug_ground(),
            "joint" => self.joint(),
            "spline" => self.spline()?,
            "trail" if self.remembers => self.trail()?,
            "turret" if self.remembers => self.turret(),
            "twist" => self.twist(),
            "two_bone_ik" => self.two_bone_ik()?,
            _ => return None,
        }
        self.maybe(0.5, "weight", Self::fraction);
        let text = format!("output = ''\ncontrols = [{{ {} }}]", self.keys.join(", "));
        GraphDef::parse(&text).unwrap_or_else(|error| panic!("{error}\n{text}")).controls.pop()
    }

    fn aim(&mut self) {
        let (joint, is_direction) = (self.any_joint(), self.dice.chance(0.3));
        let chain = self.dice.pick(&[1, 1, 2, 3]).min(1 + self.skeleton.ancestors(joint).count());
        self.put("joint", self.name(joint));
        self.put("chain", chain);
        self.maybe(1.0, if is_direction { "direction" } else { "target" }, |_| "point");
        self.maybe(0.7, "space", Self::space);
        self.vectors(0.4, &["forward", "up"], 1.0);
        self.vectors(0.4, &["offset"], 0.1);
        self.maybe(0.3, "upright", |own| own.dice.chance(0.5));
        self.maybe(0.2, "up_space", Self::space);
        self.number(if chain > 1 { 0.5 } else { 0.0 }, "share", 0.0, 1.0);
        let has_cone = self.number(0.3, "max_angle", 10.0, 170.0);
        for (key, most) in [("yaw_limits", 170.0), ("pitch_limits", 80.0), ("roll_limits", 60.0)] {
            self.maybe(0.25, key, |own| [-own.dice.between(0.0, most), own.dice.between(0.0, most)]);
        }
        if self.remembers {
            self.maybe(if has_cone { 0.3 } else { 0.0 }, "beyond_limit", |_| "fade");
            self.number(0.25, "dead_zone", 1.0, 30.0);
            self.number(0.25, "smooth", 0.02, 0.3);
            self.table(if is_direction { 0.0 } else { 0.3 }, "spring", |own| {
                own.number(0.7, "stiffness", 20.0, 200.0);
                own.number(0.7, "damping", 0.0, 25.0);
                own.number(0.5, "transfer", 0.0, 1.0);
            });
        }
    }

    fn chain_ik(&mut self) -> Option<()> {
        let links = self.chain(1)?;
        self.put("target", "point");
        self.put("tolerance", 0);
        self.maybe(1.0, "iterations", |own| own.dice.pick(&[1, 3, 9, 10, 12]));
        self.maybe(0.7, "space", Self::space);
        self.maybe(0.5, "from_tip", |own| own.dice.chance(0.5));
        self.maybe(0.6, "max_angle", |own| Vec::from_iter((0..links).map(|_| own.dice.pick(&[0, 20, 45, 90, 120]))));
        self.number(0.5, "max_step", 1.0, 30.0);
        Some(())
    }

    fn two_bone_ik(&mut self) -> Option<()> {
        self.limb()?;
        match self.dice.chance(0.5) {
            true => self.put("target", "point"),
            false => self.vectors(1.0, &["offset"], 0.2),
        }
        self.maybe(0.5, "space", Self::space);
        let pole = self.dice.pick(&["pole", "pole_target"]);
        if self.maybe(0.5, pole, |own| own.dice.vector(2.0)) {
            self.maybe(0.5, "pole_space", Self::space);
        }
        if !self.maybe(0.3, "rotation", Self::rotation) {
            self.maybe(0.5, "end_rotation", |own| own.dice.pick(&["local", "model", "target"]));
        }
        Some(())
    }

    fn foot_placement(&mut self) -> Option<()> {
        let (orients, mut legs) = (self.dice.chance(0.7), Vec::new());
        for _ in 0..1 + self.dice.below(2) {
            let outer = std::mem::take(&mut self.keys);
            self.limb()?;
            self.vectors(0.3, &["pole"], 1.0);
            self.vectors(if orients { 0.4 } else { 0.0 }, &["up_axis"], 1.0);
            self.maybe(if orients { 0.3 } else { 0.0 }, "rotation_offset", Self::rotation);
            legs.push(format!("{{ {} }}", std::mem::replace(&mut self.keys, outer).join(", ")));
        }
        self.keys.push(format!("legs = [{}], orient = {orients}, smooth = 0", legs.join(", ")));
        self.maybe(0.5, "mode", |_| "plant");
        for key in ["foot_offset", "max_up", "max_down"] {
            self.number(0.4, key, 0.0, 0.6);
        }
        self.table(0.5, "body", |own| {
            own.maybe(1.0, "joint", Self::any_name);
            own.number(0.5, "range", 0.1, 1.0);
            own.number(0.5, "bias", -0.1, 0.1);
        });
        self.table(0.3, "conform", |own| {
            own.number(0.5, "roll", 0.0, 1.0);
            own.maybe(1.0, "joint", Self::any_name);
            own.number(0.5, "factor", 0.0, 1.0);
        });
        Some(())
    }

    fn hug_ground(&mut self) {
        let (joint, anchor) = (self.any_joint(), self.any_joint());
        self.put("joint", self.name(joint));
        self.number(0.7, "height", 0.0, 0.5);
        self.number(0.7, "max_distance", 0.2, 2.0);
        self.number(if self.remembers { 0.4 } else { 0.0 }, "max_speed", 0.5, 3.0);
        if joint != anchor && self.number(0.3, "horizontal", 0.1, 1.0) | self.number(0.2, "vertical", 0.1, 1.0) {
            self.put("anchor", self.name(anchor));
        }
    }

    fn joint(&mut self) {
        let joints = Vec::from_iter((0..1 + self.dice.below(2)).map(|_| self.any_joint()));
        self.put("joint", Vec::from_iter(joints.iter().map(|&joint| self.name(joint))));
        let (mut moves, mut turns) = (self.number(0.2, "amplify", -1.0, 2.0), false);
        turns |= moves;
        moves |= self.edit("translation", |own| own.dice.vector(0.4));
        turns |= self.edit("rotation", Self::rotation);
        self.maybe(0.7, "space", Self::space);
        self.maybe(0.3, "rotation_space", |own| if own.dice.chance(0.3) { "rest".into() } else { own.space() });
        self.maybe(0.3, "axes", |own| own.dice.pick(&["x", "y", "z", "xy", "yz", "xz"]));
        self.number(if moves { 0.3 } else { 0.0 }, "max_distance", 0.0, 0.5);
        self.number(if turns { 0.3 } else { 0.0 }, "max_angle", 0.0, 90.0);
        self.number(if moves || turns { 0.2 } else { 1.0 }, "scale", 0.7, 1.4);
        // Scale within a limb must stay uniform.
        let is_in_limb = |joint| self.limbs.iter().any(|limb| self.skeleton.ancestors(limb[2]).any(|own| own == joint));
        let chance = if joints.into_iter().any(is_in_limb) { 0.0 } else { 0.3 };
        self.maybe(chance, "stretch", |own| own.dice.vector(0.3).map(|change| 1.0 + change));
    }

    fn edit<T: Debug>(&mut self, part: &str, value: impl Fn(&mut Self) -> T) -> bool {
        self.maybe(0.3, &format!("set_{part}"), &value)
            || self.maybe(0.3, &format!("copy_{part}"), Self::any_name)
                | self.maybe(0.5, &format!("add_{part}"), &value)
    }

    fn spline(&mut self) -> Option<()> {
        self.chain(2)?;
        self.vectors(0.3, &["axis"], 1.0);
        self.maybe(0.5, "start_tension", Self::fraction);
        self.number(0.5, "end_tension", 0.2, 1.5);
        self.maybe(0.8, "rotation", |own| own.dice.pick(&["keep", "along", "interpolate"]));
        Some(())
    }

    fn trail(&mut self) -> Option<()> {
        self.chain(1)?;
        if self.number(0.5, "stiffness", 20.0, 200.0) {
            self.number(0.7, "damping", 4.0, 20.0);
            self.vectors(0.5, &["gravity"], 9.0);
        } else {
            self.number(0.7, "relax", 2.0, 30.0);
        }
        self.vectors(0.5, &["wind"], 2.0);
        self.maybe(0.5, "space", Self::space);
        self.number(0.3, "max_stretch", 0.0, 0.05);
        self.number(0.3, "teleport", 0.1, 0.5);
        Some(())
    }

    fn turret(&mut self) {
        let barrel = self.any_joint();
        let base = self.skeleton.joints()[barrel].parent.filter(|_| self.dice.chance(0.5));
        self.put("joint", self.name(base.unwrap_or(barrel)));
        if base.is_some() {
            self.put("pitch_joint", self.name(barrel));
        }
        if !self.maybe(0.5, "direction", |_| "point") {
            self.number(1.0, "yaw", -300.0, 300.0);
            self.number(0.7, "pitch", -80.0, 80.0);
        }
        self.number(0.4, "roll", -90.0, 90.0);
        self.number(0.7, "speed", 30.0, 900.0);
        self.number(0.4, "pitch_speed", 30.0, 900.0);
        for key in ["yaw_limits", "pitch_limits", "roll_limits"] {
            self.maybe(0.4, key, |own| [own.dice.between(-120.0, 20.0), own.dice.between(20.0, 200.0)]);
        }
    }

    fn twist(&mut self) {
        let source = self.any_joint();
        let above = self.skeleton.ancestors(source).nth(self.dice.below(3));
        let joint = above.unwrap_or_else(|| self.any_joint());
        self.put("joint", self.name(joint));
        self.put("source", self.name(source));
        self.number(0.7, "factor", -1.0, 1.0);
        self.vectors(0.3, &["axis", "source_axis", "ignore_axis"], 1.0);
    }

    /// Writes a limb's joints, and how it bends.
    fn limb(&mut self) -> Option<()> {
        let limb = (!self.limbs.is_empty()).then(|| self.dice.pick(self.limbs))?;
        ["start", "middle", "end"].into_iter().zip(limb).for_each(|(key, joint)| self.put(key, self.name(joint)));
        self.vectors(if rest_hinge(self.skeleton, limb).is_none() { 1.0 } else { 0.5 }, &["hinge"], 2.0);
        self.number(0.3, "twist", -180.0, 180.0);
        self.number(0.3, "soften", 0.5, 1.0);
        self.maybe(0.3, "align", |_| true);
        Some(())
    }

    /// Writes the ends of a chain of so many bones or more, and returns how many it has.
    fn chain(&mut self, fewest: usize) -> Option<usize> {
        let end = (0..4).map(|_| self.any_joint()).collect::<Vec<_>>();
        let end = end.into_iter().find(|&end| self.skeleton.ancestors(end).count() >= fewest)?;
        let (above, start) = self.skeleton.ancestors(end).enumerate().take(fewest + self.dice.below(4)).last()?;
        self.put("start", self.name(start));
        self.put("end", self.name(end));
        Some(above + 1)
    }

    fn put(&mut self, key: &str, value: impl Debug) {
        self.keys.push(format!("{key} = {value:?}"));
    }

    /// Returns whether it wrote the key.
    fn maybe<T: Debug>(&mut self, chance: f32, key: &str, make: impl FnOnce(&mut Self) -> T) -> bool {
        self.dice.chance(chance).then(|| make(self)).map(|value| self.put(key, value)).is_some()
    }

    fn number(&mut self, chance: f32, key: &str, low: f32, high: f32) -> bool {
        self.maybe(chance, key, |own| own.dice.between(low, high))
    }

    fn vectors(&mut self, chance: f32, keys: &[&str], size: f32) {
        keys.iter().for_each(|key| _ = self.maybe(chance, key, |own| own.dice.vector(size)));
    }

    fn table(&mut self, chance: f32, key: &str, fill: impl FnOnce(&mut Self)) {
        if self.dice.chance(chance) {
            let outer = std::mem::take(&mut self.keys);
            fill(self);
            let inner = std::mem::replace(&mut self.keys, outer);
            self.keys.push(format!("{key} = {{ {} }}", inner.join(", ")));
        }
    }

    fn fraction(&mut self) -> &'static str {
        self.dice.pick(&FRACTIONS)
    }

    fn rotation(&mut self) -> [f32; 4] {
        self.dice.turn(PI).into()
    }

    fn space(&mut self) -> String {
        let joint = self.any_name();
        self.dice.pick(&["model", "actor", "world", "parent", "self", &joint, &joint]).into()
    }

    fn any_joint(&mut self) -> usize {
        self.dice.below(self.skeleton.joints().len())
    }

    fn any_name(&mut self) -> String {
        self.dice.pick(self.skeleton.joints()).name
    }

    fn name(&self, joint: usize) -> String {
        self.skeleton.joints()[joint].name.clone()
    }
}
