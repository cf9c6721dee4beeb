//! Sweeps: the paths of points on a socket from one evaluation to the next, while a ranged event lasts.
//!
//! A character's state keeps the socket's last two matrices, when its swing began and ended, and whom it has hit.
//! Segments are made from those as the host asks, so they need no buffer.
//!
//! Between the two matrices the socket is taken to turn about one line and slide along it, both evenly. That is exact
//! for a swing about a shoulder, wherever the shoulder is.

use crate::decide::events::Open;
use crate::decide::state::{Header, List};
use crate::decide::walk::INSTANT;
use crate::decide::{EventKind, EventRecord};
use crate::persist::{Shape, record};
use crate::words::{Wide, read, view, words};
use crate::{Compiled, NameId};
use bytemuck::{Pod, Zeroable};
use std::sync::Arc;
use throng_core::asset::{Matrix3x4, rotation_and_scale};
use throng_core::limits::STALE_SECONDS;
use throng_core::program::Socket;
use throng_simd::{Affine, MinMax, Quat, Vec3, trig};

/// A sweep with its names looked up.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Sweep {
    pub name: String,
    pub socket: Socket,
    pub event: NameId,
    pub points: Arc<[[f32; 3]]>,
    /// Radians.
    pub max_angle: f32,
    pub teleport: f32,
    pub max_targets: usize,
    /// Of its [`Swing`], which its [`Target`]s follow.
    pub address: usize,
}

/// The host's number for something that was hit, in two words.
pub(crate) type Target = [u32; 2];

/// What a character keeps for a sweep. Times are its age in seconds, and matrices are in the world.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Swing {
    /// How many have begun.
    count: u32,
    hits: u32,
    began: Wide,
    ended: Wide,
    /// Whether there has been an evaluation to fill in the rest.
    is_placed: u32,
    earlier_time: Wide,
    earlier: Matrix3x4,
    later_time: Wide,
    later: Matrix3x4,
}

/// A straight piece of the path of one of a sweep's points.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Segment {
    /// Which of the character's swings of this sweep it belongs to, from 1 up.
    pub swing: u32,
    /// The index of the point.
    pub point: usize,
    /// In the world.
    pub from: [f32; 3],
    /// In the world.
    pub to: [f32; 3],
}

/// The even turn and slide that takes one matrix to another.
#[derive(Clone, Copy)]
struct Screw {
    ends: [Affine<f32>; 2],
    axis: Vec3<f32>,
    /// Radians, up to half a turn.
    angle: f32,
}

impl Screw {
    fn new(ends: [Matrix3x4; 2]) -> Self {
        let [from, to] = ends.map(|end| rotation_and_scale(end.to_affine().matrix3).0.to_array().map(|x| x as f32));
        let turn = Quat::from(to) * Quat::from(from).conjugate();
        let turn = if turn.w < 0.0 { -turn } else { turn };
        let axis = turn.vector().normalize_or(Vec3::new(0.0, 1.0, 0.0));
        Self { ends: ends.map(|end| end.0.into()), axis, angle: 2.0 * trig::atan2(turn.vector().length(), turn.w) }
    }

    /// Where a point of the socket's space is after this share of the way.
    fn at(&self, point: [f32; 3], share: f32) -> [f32; 3] {
        let [from, to] = self.ends.map(|end| end.point(point.into()));
        if share == 1.0 {
            // Exactly where the next frame's path begins.
            return to.to_array();
        }
        if self.angle < 1e-4 {
            return (from + (to - from) * share).to_array();
        }
        // The chord of a part of an arc is that of the whole, shortened and turned back by half of what remains.
        let (across, half) = ((to - from).across(self.axis), self.angle / 2.0);
        let chord = Quat::from_axis_angle(self.axis, (share - 1.0) * half).rotate(across);
        let shortened = trig::sin_cos(share * half).0 / trig::sin_cos(half).0;
        (from + ((to - from - across) * share + chord * shortened)).to_array()
    }
}

impl Sweep {
    /// Its parts of a character's state, each with its name and address.
    pub(crate) fn shapes(&self) -> [(&'static str, usize, Shape); 2] {
        let time = || Shape::Wide(0.0, f32::MAX.into());
        let swing = record!(Swing {
            count: Shape::Count,
            hits: Shape::Count,
            began: time(),
            ended: time(),
            is_placed: Shape::Count,
            earlier_time: time(),
            earlier: Shape::Floats(12),
            later_time: time(),
            later: Shape::Floats(12),
        });
        let targets = Shape::array(self.max_targets * words::<Target>(), &Shape::Count);
        [("swing", self.address, swing), ("targets", self.address + words::<Swing>(), targets)]
    }
}

impl Compiled {
    /// The names of the sweeps.
    pub fn sweep_names(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.attachments.sweeps.iter().map(|sweep| sweep.name.as_str())
    }

    /// Notes the swings that began or ended among the events of an advance of `dt` seconds.
    pub(crate) fn note_swings(&self, state: &mut [u32], events: &[EventRecord], dt: f32) {
        let now = read::<Header>(state, 0).time.get();
        for sweep in &self.attachments.sweeps {
            let swing = view::<Swing>(state, sweep.address);
            for event in events.iter().filter(|event| event.name == sweep.event) {
                let time = Wide::new((now - f64::from(dt - event.time)).larger(0.0));
                match event.kind {
                    EventKind::RangeBegin => {
                        (swing.count, swing.hits, swing.began) = (swing.count.wrapping_add(1), 0, time)
                    }
                    EventKind::RangeEnd => swing.ended = time,
                    _ => {}
                }
            }
        }
    }

    /// Keeps where each sweep's socket is, given the model matrices of their joints.
    pub(crate) fn place_sweeps(&self, state: &mut [u32], joints: &[Matrix3x4]) {
        let Some([position, rotation]) = self.layout.world.filter(|_| !joints.is_empty()) else { return };
        let actor = Affine::rigid(read::<[f32; 4]>(state, rotation).into(), read::<[f32; 3]>(state, position).into());
        let (model, now) = (actor * Affine::from(self.attachments.model_offset.0), read::<Header>(state, 0).time);
        for (sweep, joint) in self.attachments.sweeps.iter().zip(joints) {
            let offset = Affine::from(sweep.socket.offset.0);
            let socket = if sweep.socket.joint.is_some() { Affine::from(joint.0) * offset } else { offset };
            let (matrix, swing) = (Matrix3x4((model * socket).to_array()), view::<Swing>(state, sweep.address));
            if !matrix.0.iter().all(|value| value.is_finite()) {
                (swing.is_placed, swing.earlier_time) = (0, swing.later_time);
                continue;
            }
            // Evaluating again without an advance only corrects where the path ends.
            if swing.is_placed == 0 {
                (swing.earlier, swing.earlier_time) = (matrix, now);
            } else if swing.later_time.get() != now.get() {
                (swing.earlier, swing.earlier_time) = (swing.later, swing.later_time);
            }
            (swing.later, swing.later_time, swing.is_placed) = (matrix, now, 1);
        }
    }

    /// What a sweep's points passed through between a character's last two evaluations, in order of time.
    pub fn segments(&self, state: &[u32], sweep: usize) -> impl Iterator<Item = Segment> + use<> {
        let sweep = &self.attachments.sweeps[sweep];
        let (swing, List { address, count }) = (read::<Swing>(state, sweep.address), self.layout.open_events);
        let open: &[Open] = bytemuck::cast_slice(&state[address..][..count * words::<Open>()]);
        let goes_on = open.iter().any(|open| open.owner.clock != 0 && open.is_clip == 0 && open.name == sweep.event);

        let (earlier, later) = (swing.earlier_time.get(), swing.later_time.get());
        let (from, to) =
            (earlier.larger(swing.began.get()), if goes_on { later } else { later.smaller(swing.ended.get()) });
        let travel = Vec3::from(swing.later.translation()) - Vec3::from(swing.earlier.translation());
        let is_swept =
            to - from > INSTANT.into() && later - earlier <= STALE_SECONDS.into() && travel.length() <= sweep.teleport;
        let path = is_swept.then(|| {
            let screw = Screw::new([swing.earlier, swing.later]);
            let [from, to] = [from, to].map(|time| ((time - earlier) / (later - earlier)) as f32);
            // A turn of just the greatest angle is one piece, however it was rounded.
            let pieces = (screw.angle * (to - from) / sweep.max_angle - 1e-3).ceil().larger(1.0) as usize;
            let share =
                move |cut: usize| if cut == pieces { to } else { from + (to - from) * cut as f32 / pieces as f32 };
            let points = sweep.points.clone();
            (0..pieces * points.len()).map(move |index| {
                let (piece, point) = (index / points.len(), index % points.len());
                let [from, to] = [piece, piece + 1].map(|cut| screw.at(points[point], share(cut)));
                Segment { swing: swing.count, point, from, to }
            })
        });
        path.into_iter().flatten()
    }

    /// How many sweeps there are.
    pub fn sweep_count(&self) -> usize {
        self.attachments.sweeps.len()
    }

    /// Notes that a sweep's latest swing has hit `target`, and says whether that counts.
    pub fn hit(&self, state: &mut [u32], sweep: usize, target: u64) -> bool {
        let (sweep, target) = (&self.attachments.sweeps[sweep], [target as u32, (target >> 32) as u32]);
        let (swing, targets) = state[sweep.address..].split_at_mut(words::<Swing>());
        let (swing, targets) = (view::<Swing>(swing, 0), &mut targets.as_chunks_mut().0[..sweep.max_targets]);
        let hits = swing.hits as usize;
        let counts = swing.count > 0 && hits < targets.len() && !targets[..hits].contains(&target);
        if counts {
            (targets[hits], swing.hits) = (target, swing.hits + 1);
        }
        counts
    }
}
