//! The host that the viewer plays: it stands a crowd on a floor, and moves each character by its root motion.

use super::DT;
use super::subject::{Kind, Subject};
use crate::random::variation;
use glam::{Mat4, Quat, Vec3};
use serde::Serialize;
use std::sync::Arc;
use throng::{CharacterId, Crowd, CrowdOptions, Graph, GroundPlane, Output, Parameter, ParameterValue, Result, Value};

/// The parameters that say where a character is. The stage sets them, if the graph has them.
pub const POSITION: &str = "position";
pub const ROTATION: &str = "rotation";

/// The speeds of the demo's characters. Those that walk behind one another share one, and so never collide.
pub const DEMO_LANES: [f32; 7] = [2.0, 1.2, 3.8, 0.0, 1.5, 3.2, 0.0];

pub struct Stage {
    pub crowd: Crowd,
    pub actors: Vec<Actor>,
    floor: Floor,
}

#[derive(Clone, Copy)]
pub struct Actor {
    pub id: CharacterId,
    /// Where its travel has led, with Y counted from the floor.
    travel: Vec3,
    heading: Quat,
    /// Where it stood in the world during the last step.
    pub position: Vec3,
    pub rotation: Quat,
}

/// What rays hit. Characters stand on a plane that is `raised` lower, so that raising it shows what their feet do.
#[derive(Clone, Copy, Default, PartialEq, Serialize)]
pub struct Floor {
    /// A point of the plane that characters stand on.
    pub pivot: [f32; 3],
    /// The rise for each unit along X and along Z.
    pub slope: [f32; 2],
    pub raised: f32,
}

/// All that a stage is between two steps.
pub struct Moment {
    pub snapshot: Vec<u8>,
    actors: Vec<Actor>,
    floor: Floor,
}

impl Floor {
    /// The point where a character stands that is over or under this one.
    pub fn under(&self, point: Vec3) -> Vec3 {
        let away = point - Vec3::from(self.pivot);
        point.with_y(self.pivot[1] + away.x * self.slope[0] + away.z * self.slope[1])
    }

    pub fn plane(&self) -> GroundPlane {
        let [x, y, z] = self.pivot;
        GroundPlane { point: [x, y + self.raised, z], normal: [0.0 - self.slope[0], 1.0, 0.0 - self.slope[1]] }
    }
}

impl Actor {
    fn new(id: CharacterId, travel: Vec3, heading: Quat) -> Self {
        Self { id, travel, heading, position: travel, rotation: heading }
    }
}

impl Stage {
    /// One new character at the origin, with the seed that `throng run` gives by default.
    pub fn new(graph: &Graph) -> Result<Self> {
        let mut crowd = Crowd::with_options(graph, CrowdOptions::default().outputs([Output::Model, Output::Curves]))?;
        let actors = vec![Actor::new(crowd.spawn_seeded(0), Vec3::ZERO, Quat::IDENTITY)];
        let mut stage = Self { crowd, actors, floor: Floor::default() };
        stage.set_floor(stage.floor);
        Ok(stage)
    }

    pub fn floor(&self) -> Floor {
        self.floor
    }

    pub fn set_floor(&mut self, floor: Floor) {
        self.floor = floor;
        self.crowd.set_ground(Arc::new(floor.plane()));
    }

    /// Removes every character but one.
    pub fn keep_only(&mut self, index: usize) -> Result<()> {
        let kept = self.actors.swap_remove(index);
        std::mem::replace(&mut self.actors, vec![kept]).into_iter().try_for_each(|other| self.crowd.despawn(other.id))
    }

    /// Stands new characters around the first, in place of all others. Outside the demo they take its parameters.
    pub fn populate(&mut self, subject: &Subject, characters: usize) -> Result<()> {
        self.keep_only(0)?;
        let (graph, first, mut snapshot) = (&subject.graph, self.actors[0], Vec::new());
        let mut warm_up = Crowd::with_options(graph, CrowdOptions::default().threads(1).outputs([]))?;
        for (index, cell) in spiral().enumerate().take(characters).skip(1) {
            let (new, either_way) = (warm_up.spawn_seeded(index as u32), |stream| variation(index, stream) * 2.0 - 1.0);
            let mut heading = first.heading;
            if subject.kind == Kind::Demo {
                let speed = DEMO_LANES[cell[0].rem_euclid(DEMO_LANES.len() as i32) as usize];
                let (turn, wave_chance) = if speed == 0.0 { (1.2 * either_way(6), 0.5) } else { (0.0, 0.12) };
                warm_up.set(new, graph.parameter("speed")?, speed)?;
                warm_up.set(new, graph.parameter("phase")?, variation(index, 2))?;
                warm_up.set(new, graph.parameter("waving")?, variation(index, 5) < wave_chance)?;
                heading *= Quat::from_rotation_y(turn);
            } else {
                for own in graph.parameters().filter(|own| own.is_settable) {
                    let parameter = graph.parameter::<Value>(own.name)?;
                    warm_up.set(new, parameter, self.crowd.get(first.id, parameter)?)?;
                }
            }
            // Each has played alone for a while, so that the crowd is not in step.
            warm_up.advance(2.0 + either_way(7))?;
            warm_up.snapshot_character(new, &mut snapshot)?;
            warm_up.despawn(new)?;
            let id = self.crowd.spawn();
            self.crowd.restore_character(id, &snapshot)?;
            let offset = Vec3::new(cell[0] as f32 + 0.3 * either_way(8), 0.0, cell[1] as f32 + 0.3 * either_way(9));
            self.actors.push(Actor::new(id, first.travel.with_y(0.0) + offset * subject.size(), heading));
        }
        Ok(())
    }

    /// Characters are placed before the advance, as a script would place them, so their travel shows a step late.
    pub fn step(&mut self) -> Result<()> {
        let graph = self.crowd.graph();
        let (position, rotation) = (settable::<[f32; 3]>(graph, POSITION), settable::<[f32; 4]>(graph, ROTATION));
        for actor in &mut self.actors {
            actor.position = self.floor.under(actor.travel) + Vec3::Y * actor.travel.y;
            actor.rotation = actor.heading;
            position.map_or(Ok(()), |parameter| self.crowd.set(actor.id, parameter, actor.position.into()))?;
            rotation.map_or(Ok(()), |parameter| self.crowd.set(actor.id, parameter, actor.rotation.into()))?;
        }
        // A list poses the hidden too, whose outputs would otherwise be those of some other moment after a scrub.
        let everyone = Vec::from_iter(self.crowd.characters());
        self.crowd.advance(DT as f32)?;
        crate::pose::evaluate(&mut self.crowd, &everyone)?;
        for actor in &mut self.actors {
            let motion = self.crowd.root_motion(actor.id)?;
            let travel = actor.travel + actor.heading * Vec3::from(motion.translation);
            let heading = (actor.heading * Quat::from_array(motion.rotation)).normalize();
            if travel.is_finite() && heading.is_finite() {
                (actor.travel, actor.heading) = (travel, heading);
            }
        }
        Ok(())
    }

    /// For each character, its place in the world and then its joints in model space, all as row-major 3x4 matrices.
    pub fn poses(&self) -> Result<Vec<f32>> {
        let joints = self.crowd.graph().asset().skeleton().joints().len();
        let mut floats = Vec::with_capacity(self.actors.len() * (joints + 1) * 12);
        for actor in &self.actors {
            let place = Mat4::from_rotation_translation(actor.rotation, actor.position);
            floats.extend_from_slice(&place.transpose().to_cols_array()[..12]);
            floats.extend_from_slice(bytemuck::cast_slice(self.crowd.model(actor.id)?));
        }
        Ok(floats)
    }

    pub fn moment(&self) -> Moment {
        let mut snapshot = Vec::new();
        self.crowd.snapshot(&mut snapshot);
        Moment { snapshot, actors: self.actors.clone(), floor: self.floor }
    }

    /// Poses follow with the next step.
    pub fn return_to(&mut self, moment: &Moment) -> Result<()> {
        self.crowd.restore(&moment.snapshot)?;
        self.actors.clone_from(&moment.actors);
        self.set_floor(moment.floor);
        Ok(())
    }
}

/// The parameter of this name and type, unless it is an expression.
pub fn settable<T: ParameterValue>(graph: &Graph, name: &str) -> Option<Parameter<T>> {
    graph.parameters().find(|own| own.name == name && own.is_settable).and_then(|_| graph.parameter(name).ok())
}

/// The cells of a grid, in square rings around the origin.
fn spiral() -> impl Iterator<Item = [i32; 2]> {
    let ring = |far: i32| (-far..far).flat_map(move |at| [[far, -at], [-far, at], [-at, -far], [at, far]]);
    [[0, 0]].into_iter().chain((1..).flat_map(ring))
}
