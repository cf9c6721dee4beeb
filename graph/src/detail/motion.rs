//! Steps that span several advances, and handing their root motion out so that the shares add up to the whole.

use super::{Pace, Stride};
use crate::Compiled;
use crate::decide::Workspace;
use crate::decide::root_motion::{Stored, store};
use crate::words::{read, view};
use throng_core::bake::Motion;
use throng_simd::{Lanes, Quat, Vec3};

impl Compiled {
    /// As [`Compiled::advance`]. The root motion that was not yet handed out comes before that of this step.
    #[inline]
    pub fn take_stride(&self, state: &mut [u32], stride: Stride, work: &mut Workspace) {
        let earlier = self.motion_words().map(|[own, carried]| {
            let (rest, carried) = (part(self.root_motion(state), stride.handed, 1.0), take(state, carried));
            (own, if carried == Motion::NONE { rest } else { rest.then(carried) })
        });
        self.advance(state, stride.seconds, work);
        if let Some((own, earlier)) = earlier.filter(|&(_, earlier)| earlier != Motion::NONE) {
            *view(state, own) = store(join(earlier, self.root_motion(state)));
        }
        work.events.iter_mut().for_each(|event| event.time -= stride.late);
    }

    /// Steps a character between two advances. Its root motion stays the last one's, and the next gets this step's.
    pub fn catch_up(&self, state: &mut [u32], seconds: f32, work: &mut Workspace) {
        let last = self.root_motion(state);
        self.advance(state, seconds, work);
        if let Some([own, carried]) = self.motion_words() {
            *view(state, carried) = store(join(take(state, carried), self.root_motion(state)));
            *view(state, own) = store(last);
        }
        work.events.iter_mut().for_each(|event| event.time -= seconds);
    }

    #[inline]
    fn motion_words(&self) -> Option<[usize; 2]> {
        Some([self.layout.root_motion?, self.levels()?.carried])
    }
}

impl Pace {
    /// The last advance's share of the root motion of the last step.
    #[inline]
    pub fn share_of(&self, whole: impl FnOnce() -> Motion) -> Motion {
        if self.has_moved() { part(whole(), self.from, self.to) } else { Motion::NONE }
    }
}

/// Empties the words of a motion. All zeros are none.
#[inline]
fn take(state: &mut [u32], address: usize) -> Motion {
    let [x, y, z, rotation @ ..] = read::<Stored>(state, address);
    if rotation == [0.0; 4] {
        return Motion::NONE;
    }
    *view::<Stored>(state, address) = [0.0; 7];
    Motion { translation: Vec3::new(x, y, z), rotation: Quat::from(rotation).normalize_or(Quat::identity()) }
}

/// One motion after another. Words from outside may be so large that this overflows, and are then left out.
fn join(earlier: Motion, later: Motion) -> Motion {
    Some(earlier.then(later)).filter(|&both| store(both).iter().all(|value| value.is_finite())).unwrap_or(later)
}

/// What lies between two shares of a motion that goes straight and turns steadily.
#[inline]
fn part(whole: Motion, from: f32, to: f32) -> Motion {
    if from >= to {
        return Motion::NONE;
    }
    if (from, to) == (0.0, 1.0) {
        return whole;
    }
    let turn = whole.rotation * 1.0.flip_by(whole.rotation.w);
    let [start, end] = [from, to].map(|share| Quat::identity().lerp(turn, share).normalize_or(Quat::identity()));
    Motion { translation: start.conjugate().rotate(whole.translation * (to - from)), rotation: start.conjugate() * end }
}
