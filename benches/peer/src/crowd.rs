//! The workloads, as ozz's jobs.

use crate::Result;
use crate::rig::{Rig, joint};
use glam::{Mat4, Quat, Vec3A, Vec4};
use ozz_animation_rs::{Animation, BlendingJob, BlendingLayer, IKTwoBoneJob, LocalToModelJobRef};
use ozz_animation_rs::{SKELETON_NO_PARENT, SamplingContext, SamplingJobRef, SoaTransform};
use std::cell::RefCell;
use std::rc::Rc;

const DT: f32 = 1.0 / 60.0;

type Pose = Rc<RefCell<Vec<SoaTransform>>>;

/// Random number `stream` of a character, in `0..1`, as in the `workloads` example.
fn random(character: usize, stream: u32) -> f32 {
    let mut x = (character as u32).wrapping_mul(16).wrapping_add(stream + 1);
    x = (x ^ x >> 16).wrapping_mul(0x7feb_352d);
    x = (x ^ x >> 15).wrapping_mul(0x846c_a68b);
    ((x ^ x >> 16) >> 8) as f32 / (1 << 24) as f32
}

struct Character {
    /// Its whole part is the gait, and in `layered` the rest is the weight of the next.
    speed: f32,
    reload: f32,
    hit: f32,
    lifts: [f32; 2],
    /// Of the gait, the reload and the hit.
    phases: [f32; 3],
    /// One for each clip that it plays.
    contexts: Vec<SamplingContext>,
}

/// What all characters take turns with.
struct Scratch {
    samples: [Pose; 4],
    /// Mixes the first two samples, and puts the other two over that.
    gait: BlendingJob,
    layers: BlendingJob,
    local: Pose,
    model: Vec<Mat4>,
    /// Thigh, shin and foot.
    legs: [[usize; 3]; 2],
}

pub struct Crowd<'a> {
    rig: &'a Rig,
    is_layered: bool,
    characters: Vec<Character>,
    scratch: Scratch,
    /// Every character's skinning matrices, row by row.
    pub matrices: Vec<[[f32; 4]; 3]>,
}

impl<'a> Crowd<'a> {
    pub fn new(rig: &'a Rig, is_layered: bool, count: usize) -> Result<Self> {
        let character = |index| {
            let between = |low: f32, high: f32, stream| low + (high - low) * random(index, stream);
            let context = |_| SamplingContext::new(rig.skeleton.num_joints());
            Character {
                speed: between(0.0, 3.0, 0),
                reload: between(0.3, 1.0, 3),
                hit: between(0.2, 1.0, 5),
                lifts: [6, 7].map(|stream| between(0.05, 0.12, stream)),
                phases: [1, 2, 4].map(|stream| random(index, stream)),
                contexts: (0..if is_layered { 4 } else { 1 }).map(context).collect(),
            }
        };
        let (characters, matrices) = ((0..count).map(character).collect(), vec![[[0.0; 4]; 3]; count * rig.skin.len()]);
        Ok(Self { rig, is_layered, characters, scratch: Scratch::new(rig)?, matrices })
    }

    /// Advances every character by a frame, and writes its matrices.
    pub fn update(&mut self) -> Result<()> {
        let (rig, scratch) = (self.rig, &mut self.scratch);
        for (character, matrices) in self.characters.iter_mut().zip(self.matrices.chunks_mut(rig.skin.len())) {
            if self.is_layered { scratch.layered(rig, character) } else { scratch.single(rig, character) }?;
            for (matrix, (joint, inverse_bind)) in matrices.iter_mut().zip(&rig.skin) {
                let [x, y, z, _] = (scratch.model[*joint] * *inverse_bind).transpose().to_cols_array_2d();
                *matrix = [x, y, z];
            }
        }
        Ok(())
    }

    /// Whether rounding may put one of a character's clips on either side of its loop, where some jump.
    pub fn is_near_a_wrap(&self, character: usize) -> bool {
        self.characters[character].phases.iter().any(|phase| (phase - 0.5).abs() > 0.5 - 1e-4)
    }
}

fn advance(phase: &mut f32, period: f32) -> f32 {
    *phase += DT / period;
    *phase -= f32::from(*phase >= 1.0);
    *phase
}

fn sample(clip: &Animation, phase: f32, context: &mut SamplingContext, pose: &Pose) -> Result<()> {
    let mut pose = pose.borrow_mut();
    let mut job = SamplingJobRef::default();
    job.set_animation(clip);
    job.set_context(context);
    job.set_ratio(phase);
    job.set_output(&mut pose[..]);
    Ok(job.run()?)
}

impl Scratch {
    fn new(rig: &Rig) -> Result<Self> {
        let pose = || Rc::new(RefCell::new(rig.skeleton.joint_rest_poses().to_vec()));
        let (samples, moving, local): ([Pose; 4], _, _) = (std::array::from_fn(|_| pose()), pose(), pose());
        let mut upper: Vec<f32> = rig.branch("DEF-spine.002")?.into_iter().map(f32::from).collect();
        upper.resize(rig.skeleton.num_aligned_joints(), 0.0);
        let mask: Vec<Vec4> = upper.chunks(4).map(Vec4::from_slice).collect();
        let job = |inputs: [&Pose; 2], mask: &[Vec4], output: &Pose| {
            let mut job: BlendingJob = BlendingJob::default();
            job.set_skeleton(rig.skeleton.clone());
            let layer =
                |pose: &Pose| BlendingLayer { transform: pose.clone(), weight: 1.0, joint_weights: mask.to_vec() };
            job.layers_mut().extend(inputs.map(layer));
            job.set_output(output.clone());
            job
        };
        let (gait, mut layers) =
            (job([&samples[0], &samples[1]], &[], &moving), job([&moving, &samples[2]], &mask, &local));
        layers.additive_layers_mut().push(BlendingLayer::new(samples[3].clone()));
        let leg = |side| -> Result<[usize; 3]> {
            let part = |part| joint(&rig.skeleton, &format!("DEF-{part}.{side}"));
            Ok([part("thigh")?, part("shin")?, part("foot")?])
        };
        let model = vec![Mat4::IDENTITY; rig.skeleton.num_joints()];
        Ok(Self { samples, gait, layers, local, model, legs: [leg("L")?, leg("R")?] })
    }

    fn single(&mut self, rig: &Rig, character: &mut Character) -> Result<()> {
        let clip = &rig.gaits[character.speed as usize];
        sample(clip, advance(&mut character.phases[0], clip.duration()), &mut character.contexts[0], &self.local)?;
        self.update_model(rig, SKELETON_NO_PARENT)
    }

    fn layered(&mut self, rig: &Rig, character: &mut Character) -> Result<()> {
        let (slower, faster) = (&rig.gaits[character.speed as usize], &rig.gaits[character.speed as usize + 1]);
        let (weight, [gait, reload, hit]) = (character.speed.fract(), &mut character.phases);
        let gait = advance(gait, slower.duration() * (1.0 - weight) + faster.duration() * weight);
        let (reload, hit) = (advance(reload, rig.reload.duration()), advance(hit, rig.hit.duration()));
        let clips = [(slower, gait), (faster, gait), (&rig.reload, reload), (&rig.hit, hit)];
        for (((clip, phase), context), pose) in clips.into_iter().zip(&mut character.contexts).zip(&self.samples) {
            sample(clip, phase, context, pose)?;
        }

        self.gait.layers_mut().iter_mut().zip([1.0 - weight, weight]).for_each(|(layer, own)| layer.weight = own);
        self.gait.run()?;
        // ozz divides by the sum of a joint's weights, so the base must give up what the layer takes.
        let [base, over] = &mut self.layers.layers_mut()[..] else { unreachable!("it was given two layers") };
        over.weight = character.reload;
        for (left, &masked) in base.joint_weights.iter_mut().zip(&over.joint_weights) {
            *left = Vec4::ONE - masked * character.reload;
        }
        self.layers.additive_layers_mut()[0].weight = character.hit;
        self.layers.run()?;

        self.update_model(rig, SKELETON_NO_PARENT)?;
        self.legs.into_iter().zip(character.lifts).try_for_each(|(leg, lift)| self.lift_foot(rig, leg, lift))
    }

    fn lift_foot(&mut self, rig: &Rig, leg: [usize; 3], lift: f32) -> Result<()> {
        let [thigh, shin, foot] = leg.map(|joint| self.model[joint]);
        let target = Vec3A::from_vec4(foot.w_axis) + Vec3A::Y * lift;
        let mut job = IKTwoBoneJob::default();
        job.set_start_joint(thigh);
        job.set_mid_joint(shin);
        job.set_end_joint(foot);
        job.set_target(target);
        job.set_mid_axis(Vec3A::NEG_X);
        job.set_pole_vector((target - Vec3A::from_vec4(thigh.w_axis)).cross(Vec3A::from_vec4(shin.x_axis)));
        job.run()?;
        self.turn(leg[0], job.start_joint_correction());
        self.turn(leg[1], job.mid_joint_correction());
        self.update_model(rig, leg[0] as i32)
    }

    fn turn(&self, joint: usize, by: Quat) {
        let rotations = &mut self.local.borrow_mut()[joint / 4].rotation;
        rotations.set_quat(joint % 4, rotations.quat(joint % 4) * by);
    }

    /// Works out the model matrices of a joint and those below it, or of all.
    fn update_model(&mut self, rig: &Rig, from: i32) -> Result<()> {
        let local = self.local.borrow();
        let mut job = LocalToModelJobRef::default();
        job.set_skeleton(&*rig.skeleton);
        job.set_input(&local[..]);
        job.set_output(&mut self.model[..]);
        job.set_from(from);
        Ok(job.run()?)
    }
}
