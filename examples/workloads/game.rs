//! The host's side of the `game` workload: it writes the inputs before an advance, and reads what that gave.

use super::workload::{DT, random};
use glam::{Quat, Vec3};
use std::f32::consts::TAU;
use std::ops::Range;
use throng::{CharacterId, Crowd, EventKind, Name, Node, Parameter, PlayOptions, Result};

/// The chance that a character gets a request in one frame. It keeps a tenth of them in a cross-fade of the base.
const REQUEST_CHANCE: f32 = 0.7 * DT;
const ACTIONS: [&str; 4] = ["Pistol_Reload", "Pistol_Shoot", "Punch_Jab", "Interact"];

/// For each character, a point that goes round the unit circle in 2 to 8 seconds.
struct Circles {
    cos: Vec<f32>,
    sin: Vec<f32>,
    /// The cosine and sine of one frame's turn.
    turn: [Vec<f32>; 2],
}

impl Circles {
    /// Takes the phases from the random numbers `stream`, and the periods from the next.
    fn new(characters: &Range<usize>, stream: u32) -> Self {
        let (sin, cos) = characters.clone().map(|character| (TAU * random(character, stream)).sin_cos()).unzip();
        let turn = |character| (TAU * DT / (2.0 + 6.0 * random(character, stream + 1))).sin_cos();
        let (turn_sin, turn_cos) = characters.clone().map(turn).unzip();
        Self { cos, sin, turn: [turn_cos, turn_sin] }
    }

    fn advance(&mut self) {
        let turns = self.turn[0].iter().zip(&self.turn[1]);
        for ((cos, sin), (turn_cos, turn_sin)) in self.cos.iter_mut().zip(&mut self.sin).zip(turns) {
            // One step of Newton's method keeps rounding from changing the radius.
            let scale = 1.5 - 0.5 * (*cos * *cos + *sin * *sin);
            (*cos, *sin) = (scale * (*cos * turn_cos - *sin * turn_sin), scale * (*sin * turn_cos + *cos * turn_sin));
        }
    }
}

/// Where root motion has taken a character.
#[derive(Clone, Copy, Debug, Default)]
pub struct Place {
    pub position: Vec3,
    pub heading: Quat,
}

/// How often each thing has happened.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub crouch_toggles: usize,
    pub jumps: usize,
    pub rolls: usize,
    pub one_shots: usize,
    /// Finished or interrupted.
    pub one_shots_over: usize,
    pub footsteps: usize,
}

struct Handles {
    speed: Parameter<f32>,
    pitch: Parameter<f32>,
    interest: Parameter<[f32; 3]>,
    crouch: Parameter<bool>,
    jump: Parameter<bool>,
    roll: Parameter<bool>,
    slot: Node,
    actions: Vec<Name>,
}

/// Drives one crowd of the `game` workload.
pub struct Game {
    pub places: Vec<Place>,
    pub tally: Tally,
    handles: Handles,
    ids: Vec<CharacterId>,
    /// The number of the first character.
    first: usize,
    frame: usize,
    /// For the speed, the pitch and the point to look at.
    circles: [Circles; 3],
}

impl Game {
    /// The crowd holds the characters with these numbers.
    pub fn new(crowd: &Crowd, characters: Range<usize>) -> Result<Self> {
        let graph = crowd.graph();
        let handles = Handles {
            speed: graph.parameter("speed")?,
            pitch: graph.parameter("pitch")?,
            interest: graph.parameter("interest")?,
            crouch: graph.parameter("crouch")?,
            jump: graph.parameter("jump")?,
            roll: graph.parameter("roll")?,
            slot: graph.node("upper")?,
            actions: ACTIONS.iter().map(|action| graph.name(action)).collect::<Result<_>>()?,
        };
        Ok(Self {
            places: vec![Place::default(); crowd.len()],
            tally: Tally::default(),
            handles,
            ids: crowd.characters().collect(),
            first: characters.start,
            frame: 0,
            circles: [10, 12, 14].map(|stream| Circles::new(&characters, stream)),
        })
    }

    /// Writes the next frame's inputs.
    pub fn write(&mut self, crowd: &mut Crowd) -> Result<()> {
        self.frame += 1;
        self.circles.iter_mut().for_each(Circles::advance);
        let [speed, pitch, interest] = &self.circles;
        crowd.set_column_from(self.handles.speed, speed.sin.iter().map(|sin| 1.5 + 1.5 * sin))?;
        crowd.set_column(self.handles.pitch, &pitch.sin)?;
        let points = interest.sin.iter().zip(&interest.cos).map(|(sin, cos)| [2.0 * sin, 1.5, 2.0 * cos]);
        crowd.set_column_from(self.handles.interest, points)?;
        for index in 0..self.ids.len() {
            let draw = random(self.first + index + 10_000 * self.frame, 9);
            if draw < REQUEST_CHANCE {
                self.request(crowd, self.ids[index], draw / REQUEST_CHANCE)?;
            }
        }
        Ok(())
    }

    /// Toggles crouching, jumps, rolls or plays a one-shot, in the ratio 4:1:1:2 of a `draw` in `0..1`.
    fn request(&mut self, crowd: &mut Crowd, id: CharacterId, draw: f32) -> Result<()> {
        let (handles, tally) = (&self.handles, &mut self.tally);
        let (count, done) = match (16.0 * draw) as usize {
            0..8 => (&mut tally.crouch_toggles, crowd.set(id, handles.crouch, !crowd.get(id, handles.crouch)?)),
            8..10 => (&mut tally.jumps, crowd.set(id, handles.jump, true)),
            10..12 => (&mut tally.rolls, crowd.set(id, handles.roll, true)),
            sixteenth => {
                let (action, options) = (handles.actions[sixteenth % 4], PlayOptions::default().restart(true));
                (&mut tally.one_shots, crowd.play(id, handles.slot, action, options).map(drop))
            }
        };
        *count += 1;
        done
    }

    /// Reads the events and the root motion of an advance.
    pub fn read(&mut self, crowd: &Crowd) -> Result<()> {
        for event in crowd.events() {
            self.tally.footsteps += usize::from(event.kind() == EventKind::Point);
            self.tally.one_shots_over +=
                usize::from(matches!(event.kind(), EventKind::Finished | EventKind::Interrupted));
        }
        for (&id, place) in self.ids.iter().zip(&mut self.places) {
            let motion = crowd.root_motion(id)?;
            if motion.translation != [0.0; 3] || motion.rotation[3] != 1.0 {
                place.position += place.heading * Vec3::from(motion.translation);
                place.heading *= Quat::from_array(motion.rotation);
            }
        }
        Ok(())
    }
}

/// How many characters are in a cross-fade of the base state machine.
pub fn count_fading(crowd: &mut Crowd) -> Result<usize> {
    let graph = crowd.graph().clone();
    let mut fading = 0;
    for id in crowd.characters().collect::<Vec<_>>() {
        let mut active = 0;
        for state in graph.node_children(graph.node("base")?)? {
            active += usize::from(crowd.status(id, state)?.active);
        }
        fading += usize::from(active > 1);
    }
    Ok(fading)
}
