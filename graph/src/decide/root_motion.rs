//! Blending the clips' root motion.
//!
//! We report a step rather than a position because the host owns the position: its physics may stop a character that
//! the clip would walk through a wall.

use super::clock::Player;
use super::span::{Mode, Span};
use super::walk::Step;
use crate::Compiled;
use crate::words::{read, view};
use throng_core::bake::{Motion, Phase, RootTrack};
use throng_simd::{Lanes, Quat, Vec3};

/// A blend's motion in a step of more seconds than this is found in parts.
const LONG_STEP: f64 = 0.25;
/// Their seconds, unless there would be too many.
const PART: f64 = 1.0 / 64.0;
const MAX_PARTS: u32 = 1024;

/// A translation and a rotation.
pub(crate) type Stored = [f32; 7];

#[inline(always)]
pub(crate) fn store(Motion { translation: t, rotation: r }: Motion) -> Stored {
    [t.x, t.y, t.z, r.x, r.y, r.z, r.w]
}

#[inline(always)]
pub(crate) fn reset(graph: &Compiled, state: &mut [u32]) {
    if let Some(address) = graph.layout.root_motion {
        *view(state, address) = store(Motion::NONE).map(f32::to_bits);
    }
}

impl Compiled {
    /// Whether any of its clips has root motion to extract.
    pub fn has_root_motion(&self) -> bool {
        self.layout.root_motion.is_some()
    }

    /// The motion that a character's last advance extracted, in its own space as that advance began.
    #[inline]
    pub fn root_motion(&self, state: &[u32]) -> Motion {
        let Some(address) = self.layout.root_motion else { return Motion::NONE };
        let [x, y, z, rotation @ ..] = read::<Stored>(state, address);
        Motion { translation: Vec3::new(x, y, z), rotation: rotation.into() }
    }
}

impl Step<'_> {
    /// Adds this step's motion to that of the advance so far.
    pub(super) fn gather_root_motion(&mut self, address: usize) {
        let moves = |player: &Player| player.root > 0.0 && self.graph.library[player.clip as usize].root.is_some();
        if !self.work.players.iter().any(moves) {
            return;
        }
        // The mean of two long arcs is not the path of a blend that turns all the while, so that is followed in parts.
        let is_blended = |player: &Player| 0.0 < player.root && player.root < 1.0;
        let in_parts = self.dt > LONG_STEP && self.work.players.iter().any(is_blended);
        let parts = if in_parts { ((self.dt / PART) as u32).min(MAX_PARTS) } else { 1 };
        for part in 0..parts {
            let [from, to] = [part, part + 1].map(|edge| f64::from(edge) / f64::from(parts));
            if let Some(motion) = self.blended_motion(from, to) {
                *view(self.state, address) = store(self.graph.root_motion(self.state).then(motion));
            }
        }
    }

    /// The motion between two shares of this step, if any clip has some.
    fn blended_motion(&self, from: f64, to: f64) -> Option<Motion> {
        let (mut translation, mut rotation, mut moved) = (Vec3::splat([0.0; 3]), Quat::identity(), false);
        for player in self.work.players.iter().filter(|player| player.root > 0.0) {
            let track = self.graph.library[player.clip as usize].root.as_ref();
            let Some((track, clock)) = track.zip(self.work.clocks.get(player.clock as usize)) else { continue };
            let span = Span { range: player.range, ..clock.span.part(from, to) };
            let mut motion = motion_of(track, &self.gearing(player).span(span));
            if let Some(axis) = self.graph.layout.mirror_axis {
                motion = mirror(motion, axis, player.mirrored);
            }
            translation = translation + motion.translation * player.root;
            // Whatever weight the moving clips do not take stands still.
            let nearer = motion.rotation * 1.0.flip_by(motion.rotation.w);
            (rotation, moved) = (rotation + (nearer - Quat::identity()) * player.root, true);
        }
        moved.then(|| Motion { translation, rotation: rotation.normalize_or(Quat::identity()) })
    }
}

/// The weighted sum of a motion and, with `share`, its reflection along an axis.
fn mirror(Motion { translation, rotation }: Motion, axis: usize, share: f32) -> Motion {
    let (mut along, mut about) = ([1.0; 3], [1.0 - 2.0 * share; 3]);
    std::mem::swap(&mut along[axis], &mut about[axis]);
    let rotation = Quat::from_parts(rotation.vector().scale(about.into()), rotation.w);
    Motion { translation: translation.scale(along.into()), rotation }
}

fn motion_of(track: &RootTrack, span: &Span) -> Motion {
    let between = |from: f64, to: f64| track.between(Phase::new(from), Phase::new(to));
    let wraps = span.wraps();
    if wraps == 0 || span.mode == Mode::PingPong {
        return between(span.phase_at(span.from), span.phase_at(span.to));
    }
    let leg = |index| between(span.leg(index).from, span.leg(index).to);
    let whole_laps = if wraps > 1 { leg(1).repeated(wraps - 1) } else { Motion::NONE };
    leg(0).then(whole_laps).then(leg(wraps))
}
