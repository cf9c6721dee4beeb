//! One graph's crowd, played frame by frame, with a hash of all that each character gives.

use crate::dice::Dice;
use crate::hash::Hash;
use crate::host::{self, Host};
use crate::terrain::Terrain;
use crate::{Progress, Result, Setup};
use std::ops::Range;
use std::sync::Arc;
use throng::{
    Axes, Axis, CharacterId, Crowd, CrowdOptions, Format, Graph, Layout, Output, Parameter, Sweep, Target, Transform,
    Value, Work,
};

/// A crowd wakes a thread for every so many characters.
const PER_THREAD: usize = 128;
/// What every frame writes.
const OUTPUTS: [Output; 5] = [Output::Local, Output::Skinning(0), Output::Curves, Output::Sockets, Output::Bounds];

/// A character whose results count.
pub struct Actor {
    /// What its inputs follow from.
    pub seed: u32,
    /// Who plays it now.
    pub id: CharacterId,
    hash: Hash,
}

impl Actor {
    /// Of all that it has given so far.
    pub fn hash(&self) -> u64 {
        self.hash.0
    }
}

/// One output of every place in the crowd.
struct Buffer {
    output: Output,
    format: Format,
    floats_each: usize,
    floats: Vec<f32>,
}

impl Buffer {
    fn new(crowd: &Crowd, output: Output, format: Format) -> Result<Self> {
        let floats_each = crowd.graph().output_bytes_in(output, format)? / size_of::<f32>();
        Ok(Self { output, format, floats_each, floats: vec![0.0; crowd.len() * floats_each] })
    }

    fn target(&mut self) -> Target<'_> {
        Target::new(self.output, &mut self.floats, self.floats_each * size_of::<f32>()).format(self.format).by_index()
    }

    fn of(&self, id: CharacterId) -> &[f32] {
        &self.floats[id.index() * self.floats_each..][..self.floats_each]
    }
}

/// A crowd of actors.
pub struct Troupe {
    /// With several threads, it also holds hidden extras.
    pub crowd: Crowd,
    /// In the order of their places.
    pub actors: Vec<Actor>,
    host: Host,
    terrain: Arc<Terrain>,
    buffers: Vec<Buffer>,
    after_physics: Buffer,
    expressions: Vec<Parameter<Value>>,
    sweeps: Vec<Sweep>,
}

impl Troupe {
    /// Spawns the actors with these seeds.
    pub fn new(graph: &Graph, seeds: Range<u32>, setup: Setup) -> Result<Self> {
        let mut seeds: Vec<u32> = seeds.filter(|seed| setup.half.is_none_or(|half| seed % 2 == half)).collect();
        if let Some(frame) = setup.shuffle {
            seeds.sort_by_key(|&seed| Dice { seed, frame }.below(1 << 24, 0));
        }
        let threads = 1 + setup.other_threads;
        let options = CrowdOptions::default().backend(setup.backend).threads(threads).outputs([]);
        let (mut crowd, mut actors) = (Crowd::with_options(graph, options)?, Vec::new());
        // Each thread's share of the crowd begins with some actors. Extras, who cost almost nothing, fill the rest.
        for share in 1..=threads {
            for &seed in &seeds[actors.len()..seeds.len() * share / threads] {
                actors.push(Actor { seed, id: crowd.spawn_seeded(seed), hash: Hash(seed.into()) });
            }
            while threads > 1 && crowd.len() < share * PER_THREAD {
                let extra = crowd.spawn();
                crowd.set_lod(extra, graph.level_count() - 1)?;
                crowd.set_visible(extra, false)?;
            }
        }
        let outputs = OUTPUTS.into_iter().filter(|&output| graph.output_bytes(output).is_ok_and(|bytes| bytes > 0));
        let foreign = Format::default().layout(Layout::DualQuaternion).in_world(true);
        let foreign = foreign.axes(Axes::new(Axis::Y, Axis::Z, Axis::X, 100.0)?);
        let expressions = graph.parameters().filter(|variable| !variable.is_settable);
        Ok(Self {
            actors,
            host: Host::new(graph)?,
            terrain: Arc::new(Terrain::new(threads > 1)?),
            buffers: outputs.map(|output| Buffer::new(&crowd, output, Format::default())).collect::<Result<_>>()?,
            after_physics: Buffer::new(&crowd, Output::Model, foreign)?,
            expressions: expressions.map(|variable| graph.parameter(variable.name)).collect::<throng::Result<_>>()?,
            sweeps: graph.sweep_names().map(|name| graph.sweep(name)).collect::<throng::Result<_>>()?,
            crowd,
        })
    }

    /// Plays one frame.
    pub fn play(&mut self, frame: u32) -> Result<()> {
        let lists_rays = frame % 300 >= 270;
        if lists_rays {
            self.crowd.take_ground();
        } else {
            self.crowd.set_ground(self.terrain.clone());
        }
        for Actor { seed, id, .. } in &mut self.actors {
            self.host.direct(&mut self.crowd, id, Dice { seed: *seed, frame })?;
        }
        let mut targets: Vec<_> = self.buffers.iter_mut().map(Buffer::target).collect();
        self.crowd.run(Work::update(host::dt(frame)).to(&mut targets))?;
        self.hash_events()?;
        self.hash_outputs(frame)?;
        if self.crowd.graph().waits_for_physics() {
            self.run_physics(frame)?;
        }
        if lists_rays {
            self.crowd.cast_rays(&self.terrain.field);
        }
        for &mut Actor { seed, id, ref mut hash } in &mut self.actors {
            let motion = self.crowd.root_motion(id)?;
            hash.floats(&motion.translation);
            hash.floats(&motion.rotation);
            self.host.carry(&mut self.crowd, id, motion, &self.terrain, Dice { seed, frame })?;
        }
        Ok(())
    }

    fn hash_events(&mut self) -> Result<()> {
        let graph = self.crowd.graph();
        for event in self.crowd.events() {
            // By place, since one that has just been despawned ends its ranged events.
            let Ok(at) = self.actors.binary_search_by_key(&event.character().index(), |actor| actor.id.index()) else {
                continue;
            };
            let (hash, node) = (&mut self.actors[at].hash, event.node().map(|node| graph.node_name(node)).transpose()?);
            hash.words(&[event.kind() as u32]);
            for text in [graph.text(event.name())?, node.unwrap_or_default()] {
                hash.bytes(text.as_bytes());
            }
            hash.floats(&[event.weight(), event.time()]);
            hash.floats(&event.values());
        }
        Ok(())
    }

    fn hash_outputs(&mut self, frame: u32) -> Result<()> {
        for &mut Actor { seed, id, ref mut hash } in &mut self.actors {
            for &expression in &self.expressions {
                match self.crowd.get(id, expression)? {
                    Value::Bool(flag) => hash.words(&[flag.into()]),
                    Value::Int(int) => hash.words(&[int as u32]),
                    Value::Float(float) => hash.floats(&[float]),
                    Value::Vec3(vector) => hash.floats(&vector),
                    Value::Quat(rotation) => hash.floats(&rotation),
                    other => return Err(format!("{other:?} is not hashed").into()),
                }
            }
            if self.host.is_visible(Dice { seed, frame }) {
                self.buffers.iter().for_each(|buffer| hash.floats(buffer.of(id)));
                for &sweep in &self.sweeps {
                    self.crowd.sweep(id, sweep)?.for_each(|path| hash.floats([path.from, path.to].as_flattened()));
                }
            }
        }
        Ok(())
    }

    /// Runs the late controls of some actors, of which half have a joint moved.
    fn run_physics(&mut self, frame: u32) -> Result<()> {
        let dice = |actor: &Actor| Dice { seed: actor.seed, frame };
        let falls = |actor: &&mut Actor| dice(actor).every(17).draw(0) < 0.1 && self.host.is_visible(dice(actor));
        let falling: Vec<_> = self.actors.iter_mut().filter(falls).collect();
        let simulate = |actor: &&mut Actor| {
            let mut pose: Vec<Transform> = bytemuck::cast_slice(self.buffers[0].of(actor.id)).into();
            Host::simulate(&mut pose, dice(actor));
            (dice(actor).every(17).draw(1) < 0.5).then_some(pose)
        };
        let (ids, poses): (Vec<_>, Vec<_>) = falling.iter().map(|actor| (actor.id, simulate(actor))).unzip();
        let poses: Vec<_> = poses.iter().map(Option::as_deref).collect();
        self.crowd.run(Work::evaluate_after_physics(&ids, &poses).to(&mut [self.after_physics.target()]))?;
        falling.into_iter().for_each(|actor| actor.hash.floats(self.after_physics.of(actor.id)));
        Ok(())
    }

    /// Whether every output is finite, as it must be for its bits to be promised.
    pub fn is_finite(&self) -> bool {
        self.buffers.iter().chain([&self.after_physics]).all(|buffer| buffer.floats.iter().all(|x| x.is_finite()))
    }

    /// How many threads have cast rays.
    pub fn threads_seen(&self) -> usize {
        self.terrain.threads_seen()
    }

    pub(crate) fn store(&self, progress: &mut Progress) -> Result<()> {
        for actor in &self.actors {
            let mut snapshot = Vec::new();
            self.crowd.snapshot_character(actor.id, &mut snapshot)?;
            progress.actors.insert(actor.seed, (actor.hash, snapshot));
        }
        Ok(())
    }

    pub(crate) fn restore(&mut self, progress: &Progress) -> Result<()> {
        for actor in &mut self.actors {
            let (hash, snapshot) = progress.actors.get(&actor.seed).ok_or("the progress lacks a character")?;
            self.crowd.restore_character(actor.id, snapshot)?;
            actor.hash = *hash;
        }
        Ok(())
    }
}
