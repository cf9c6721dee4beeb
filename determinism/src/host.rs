//! What a game would do to each character: parameters, commands, levels of detail and moving it through the world.

use crate::dice::Dice;
use crate::terrain::{REACH, Terrain};
use crate::{Result, rig};
use glam::{DQuat, DVec3};
use throng::{CharacterId, Crowd, Driven, ErrorKind, Graph, Parameter, PlayOptions, RootMotion, Transform};

/// The values of the parameter `act`, each of which turns on a part of the hero's graph.
const ACTS: u32 = 10;
const ACT_FRAMES: u32 = 45;
/// Values at which functions are undefined, tie or overflow.
const ODD: [f32; 10] = [0.0, 0.0, 1.0, -1.0, 0.5, -2.5, 90.0, 180.0, 1e-30, 1e30];
/// Targets that are on a joint, on an axis, or far out of reach.
const ODD_TARGETS: [[f32; 3]; 4] = [[0.0; 3], [0.0, 2.0, 0.0], [0.0, 0.0, -1.0], [3e5, 0.0, 0.0]];

/// A frame's seconds: mostly uneven sixtieths, and now and then none or a great many.
pub(crate) fn dt(frame: u32) -> f32 {
    match frame % 400 {
        100 | 101 => 0.0,
        200 => 0.11,
        300 => 0.45,
        399 => 7.3,
        _ => (0.8 + 0.4 * Dice { seed: 0, frame }.draw(99)) / 60.0,
    }
}

pub(crate) struct Host {
    graph: Graph,
    position: Parameter<[f32; 3]>,
    rotation: Parameter<[f32; 4]>,
    target: Parameter<[f32; 3]>,
    floats: [Parameter<f32>; 3],
    ints: [Parameter<i32>; 2],
    flags: [Parameter<bool>; 2],
}

impl Host {
    pub fn new(graph: &Graph) -> Result<Self> {
        Ok(Self {
            graph: graph.clone(),
            position: graph.parameter("position")?,
            rotation: graph.parameter("rotation")?,
            target: graph.parameter("target")?,
            floats: [graph.parameter("speed")?, graph.parameter("turn")?, graph.parameter("odd")?],
            ints: [graph.parameter("act")?, graph.parameter("mode")?],
            flags: [graph.parameter("flag")?, graph.parameter("jump")?],
        })
    }

    /// Only the hero's graph has levels, and the nodes that take commands.
    fn is_hero(&self) -> bool {
        self.graph.level_count() > 0
    }

    pub fn is_visible(&self, dice: Dice) -> bool {
        !self.is_hero() || dice.every(61).draw(0) > 0.25
    }

    /// Gives a character its inputs for a frame. Once in the scenario, a newcomer takes its place first.
    pub fn direct(&self, crowd: &mut Crowd, id: &mut CharacterId, dice: Dice) -> Result<()> {
        if dice.frame == 500 + dice.seed * 41 % 1000 {
            crowd.despawn(*id)?;
            *id = crowd.spawn_seeded(!dice.seed);
        }
        let ([speed, turn, odd], [act, mode], [flag, jump], id) = (self.floats, self.ints, self.flags, *id);
        crowd.set(id, speed, 2.0 + 2.4 * dice.wave(53))?;
        crowd.set(id, turn, 1.3 * dice.wave(43))?;
        crowd.set(id, odd, ODD[dice.every(11).below(ODD.len(), 0)])?;
        crowd.set(id, act, ((dice.frame + dice.seed * (ACT_FRAMES + 1)) / ACT_FRAMES % ACTS) as i32)?;
        crowd.set(id, mode, dice.every(71).below(6, 0) as i32)?;
        crowd.set(id, flag, dice.every(23).draw(0) < 0.5)?;
        let target = ODD_TARGETS.get(dice.every(13).below(24, 0)).copied();
        crowd.set(id, self.target, target.unwrap_or([dice.wave(31), 1.2 + dice.wave(37), 0.3 + dice.wave(41)]))?;
        if dice.draw(1) < 0.01 {
            crowd.set(id, jump, true)?;
        }
        if self.is_hero() {
            crowd.set_lod(id, dice.every(97).below(4, 0))?;
            crowd.set_visible(id, self.is_visible(dice))?;
            if dice.draw(2) < 0.04 {
                self.command(crowd, id, dice)?;
            }
        }
        Ok(())
    }

    fn command(&self, crowd: &mut Crowd, id: CharacterId, dice: Dice) -> Result<()> {
        let (graph, share) = (&self.graph, dice.draw(3));
        let (slot, prop) = (graph.node(["whole", "upper"][dice.below(2, 4)])?, graph.node("prop")?);
        let action = graph.name(["attack", "wave", "left"][dice.below(3, 5)])?;
        match dice.below(16, 6) {
            0 | 1 => _ = crowd.play(id, slot, action, PlayOptions::default().restart(true))?,
            2 => _ = crowd.play(id, slot, action, PlayOptions::default().duration(0.3 + share).blend_in(0.05))?,
            3 => _ = crowd.play(id, slot, action, PlayOptions::default().rate(-1.5).from(0.1).to(0.5))?,
            4 => match crowd.queue(id, slot, action, PlayOptions::default()) {
                Err(error) if error.kind() != ErrorKind::Limit => return Err(error.into()),
                _ => {}
            },
            5 => crowd.drive(id, slot, &[Driven::new(action, 0.5 * share, 0.7)])?,
            6 | 7 => crowd.stop(id, slot, 0.3 * share)?,
            8 => crowd.seek(id, prop, share)?,
            9 => crowd.scrub(id, prop, share)?,
            10 => crowd.set_rate(id, prop, 4.0 * share - 2.0)?,
            11 => crowd.set_clip(id, prop, graph.name(["wave", "walk"][dice.below(2, 7)])?)?,
            12 => crowd.replay(id, prop)?,
            13 => crowd.enter(id, graph.node("life")?, graph.name("leap")?, 0.2 * share)?,
            14 => crowd.use_sets(
                id,
                &[graph.animation_set("armed")?, graph.animation_set("hasty")?][..dice.below(3, 7)],
                0.4 * share,
            )?,
            _ => {
                let mut pose: Vec<_> = graph.asset().skeleton().joints().iter().map(|joint| joint.rest).collect();
                Self::simulate(&mut pose, dice);
                crowd.set_pose(id, graph.node("ragdoll")?, Some(&pose))?;
            }
        }
        Ok(())
    }

    /// Stands in for physics.
    pub fn simulate(pose: &mut [Transform], dice: Dice) {
        pose[rig::CHEST].rotation = rig::turn([19, 29, 47].map(|period| 0.4 * dice.wave(period)));
    }

    /// Moves a character over the terrain by its root motion, and now and then to somewhere else.
    pub fn carry(&self, crowd: &mut Crowd, id: CharacterId, by: RootMotion, over: &Terrain, dice: Dice) -> Result<()> {
        let quat = |parts: [f32; 4]| DQuat::from_array(parts.map(f64::from));
        let facing = quat(crowd.get(id, self.rotation)?);
        let step = (facing * DVec3::from(by.translation.map(f64::from))).to_array();
        let [x, _, z] = crowd.get(id, self.position)?;
        let [x, z] = match dice.frame == 0 || dice.draw(8) < 0.004 {
            true => [9, 10].map(|stream| REACH * (2.0 * dice.draw(stream) - 1.0)),
            false => [x + step[0] as f32, z + step[2] as f32],
        };
        crowd.set(id, self.position, [x, over.field.height(x, z).unwrap_or(0.0), z])?;
        Ok(crowd.set(id, self.rotation, (facing * quat(by.rotation)).to_array().map(|part| part as f32))?)
    }
}
