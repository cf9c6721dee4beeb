//! Controls. A solver changes a [`Rig`]; how far the engine may be from that is found by shaking its input.

mod aim;
mod aim_lag;
mod chain_ik;
mod ground;
mod joint;
mod rig;
mod spline;
mod trail;
mod twist;
mod two_bone_ik;

pub use two_bone_ik::rest_hinge;

use super::clocks::{Site, site};
use super::estimate::apart;
use super::inputs::Inputs;
use super::pose::UNKNOWN;
use super::{Estimate, Joint, Pose, ROUNDING};
use crate::common::dice::Dice;
use glam::{DAffine3, DQuat, DVec3, DVec4};
use rig::{Local, Rig};
use std::collections::BTreeMap;
use throng::GroundPlane;
use throng::asset::Skeleton;
use throng::model::{Control, ControlKind, GraphDef};

const SHAKES: usize = 6;
/// Random shakes fall short of the worst direction, by less than this.
const MARGIN: f64 = 3.0;
/// What a solver's own arithmetic loses, where sizes are near 1. Inputs are shaken by this much more.
const ARITHMETIC: f64 = 2.0 * ROUNDING;
/// The seconds without a run after which a control starts anew.
const STALE: f64 = 0.5;
/// An error over this, where sizes are near 1, says nothing of a value.
const LOST: f64 = 1.0;

/// What a control keeps, by name and joint.
type Memory = BTreeMap<(&'static str, usize), DVec3>;

/// What a solver is given beside its settings and the rig.
struct Run<'a> {
    inputs: &'a Inputs,
    weight: f64,
    /// The seconds since its last run, or `None` if it starts anew.
    dt: Option<f64>,
    memory: &'a mut Memory,
    ground: Option<GroundPlane>,
    /// In a shaken run, for a solver that iterates to stand in for the rounding of each step.
    dice: Option<Dice>,
}

/// The controls of one character.
#[derive(Default)]
pub struct Controls {
    pub ground: Option<GroundPlane>,
    pub time: f64,
    past: BTreeMap<Site, Past>,
}

/// What one control keeps between its runs.
#[derive(Default)]
struct Past {
    time: Option<f64>,
    /// Of its exact run and its shaken ones.
    memories: [Memory; 1 + SHAKES],
    /// It remembers a pose of which nothing could be said. Its runs may yet agree, by all ending at one of its limits.
    is_lost: bool,
}

impl Controls {
    pub fn apply(
        &mut self,
        control: &Control,
        graph: &GraphDef,
        skeleton: &Skeleton,
        inputs: &Inputs,
        pose: &mut Pose,
    ) {
        // A turret turns from the start, at any strength and after any pause.
        let (weight, is_turret) = (inputs.weight(&control.weight), matches!(control.kind, ControlKind::Turret(_)));
        if weight == 0.0 && !is_turret {
            return;
        }
        let Past { time: last, memories, is_lost } = self.past.entry(site(control)).or_default();
        let dt = last.replace(self.time).or(is_turret.then_some(0.0)).map(|last| self.time - last);
        let dt = dt.filter(|&dt| dt <= STALE || is_turret);

        let mut rig = Rig::at_rest(skeleton);
        let offset = &graph.model_offset;
        let (rotation, translation) = (inputs.rotation(&offset.rotation), offset.translation.map(f64::from));
        rig.actor = DAffine3::from_rotation_translation(rotation.unwrap_or_default(), translation.into()).inverse();
        rig.world = rig.actor * inputs.placement().inverse();
        let solve = |(round, memory): (usize, &mut Memory)| {
            let mut dice = (round > 0).then(|| Dice::new(round as u64 ^ self.time.to_bits()));
            let mut rig = shaken(&rig, pose, &mut dice);
            let before = rig.local.clone();
            memory.retain(|_, _| dt.is_some());
            solve(&control.kind, &mut rig, &mut Run { inputs, weight, dt, memory, ground: self.ground, dice });
            (before, rig.local)
        };
        let runs: Vec<_> = memories.iter_mut().enumerate().map(solve).collect();
        *is_lost &= dt.is_some();
        let least = if *is_lost { UNKNOWN } else { 0.0 };

        let parts = |local: Local| [local.translation.extend(0.0), local.rotation.into(), local.scale.extend(0.0)];
        for (index, Joint { translation, rotation, scale }) in pose.joints.iter_mut().enumerate() {
            for (part, estimate) in [translation, rotation, scale].into_iter().enumerate() {
                let of = |locals: &[Local]| parts(locals[index])[part];
                if runs.iter().any(|(before, after)| of(before) != of(after)) {
                    let (exact, distance) = (of(&runs[0].1), if part == 1 { apart } else { DVec4::distance });
                    // Remembering a pose of which nothing can be said may leave a shaken run without a number.
                    let spread = runs.iter().map(|run| distance(of(&run.1), exact).min(UNKNOWN)).fold(least, f64::max);
                    *is_lost |= !memories[0].is_empty() && estimate.error > LOST;
                    *estimate = Estimate::new(exact, (MARGIN * spread).max(estimate.error) + ARITHMETIC);
                }
            }
        }
    }
}

fn solve(kind: &ControlKind, rig: &mut Rig, run: &mut Run) {
    match kind {
        ControlKind::Aim(settings) => aim::solve(settings, rig, run),
        ControlKind::ChainIk(settings) => chain_ik::solve(settings, rig, run),
        ControlKind::FootPlacement(settings) => ground::place_feet(settings, rig, run),
        ControlKind::HugGround(settings) => ground::hug(settings, rig, run),
        ControlKind::Joint(settings) => joint::edit(settings, rig, run),
        ControlKind::Spline(settings) => spline::solve(settings, rig, run),
        ControlKind::Trail(settings) => trail::solve(settings, rig, run),
        ControlKind::Turret(settings) => joint::turn_turret(settings, rig, run),
        ControlKind::Twist(settings) => twist::solve(settings, rig, run),
        ControlKind::TwoBoneIk(settings) => two_bone_ik::solve(settings, rig, run.inputs, run.weight),
        other => unimplemented!("{other:?}"),
    }
}

/// A rig in a pose. With `dice`, each part is moved by its whole error, in a random direction.
fn shaken<'a>(rig: &Rig<'a>, pose: &Pose, dice: &mut Option<Dice>) -> Rig<'a> {
    let mut shake = |part: Estimate| {
        let Some(dice) = dice else { return part.value };
        let direction = DVec4::from([(); 4].map(|()| f64::from(dice.between(-1.0, 1.0)))).normalize();
        part.value + direction * (part.error + ARITHMETIC)
    };
    let mut rig = rig.clone();
    for (local, joint) in rig.local.iter_mut().zip(&pose.joints) {
        local.translation = shake(joint.translation).truncate();
        local.rotation = DQuat::from_vec4(shake(joint.rotation)).normalize();
        local.scale = shake(joint.scale).truncate();
    }
    rig.world.translation = shake(Estimate::new(rig.world.translation.extend(0.0), 0.0)).truncate();
    rig
}
