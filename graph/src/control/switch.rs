//! How a control fades in and out.

use crate::decide::fade::{DEFAULT_BLEND, ease};
use crate::decide::walk::INSTANT;
use crate::model::{Control, Ease};
use crate::prelude::*;
use throng_simd::Lanes;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Switch {
    /// Seconds out, and in.
    blends: [Operand; 2],
    ease: Ease,
    /// The offset of its [`Level`].
    level: usize,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Level {
    stamp: u32,
    /// From 0 for off to 1 for on, before easing.
    progress: f32,
}

impl Switch {
    pub(super) fn resolve<'m>(cx: &mut Resolver<'m>, control: &'m Control) -> Result<Self> {
        let blends = [
            cx.number("blend_out", &control.blend_out, DEFAULT_BLEND)?,
            cx.number("blend_in", &control.blend_in, DEFAULT_BLEND)?,
        ];
        Ok(Self { blends, ease: control.ease, level: cx.reserve(words::<Level>()) })
    }

    pub(super) fn describe(&self, out: &mut Description, name: &str) {
        out.own(name, self.level, record!(Level { stamp: Shape::Count, progress: Shape::Float(0.0, 1.0) }));
    }

    /// Fades for one step, and returns how far it is on.
    pub(super) fn follow(&self, step: &mut Step, site: Site, on: bool) -> f32 {
        let was_active = step.was_active(site.base + self.level);
        let (seconds, dt) = (step.scalar(self.blends[usize::from(on)], site), step.dt as f32);
        let (progress, goal) = (&mut view::<Level>(step.state, site.base + self.level).progress, f32::from(on));
        let arrives = !was_active || site.snap || (goal - *progress).abs() * seconds <= dt + INSTANT;
        *progress = if arrives { goal } else { *progress + (dt / seconds).flip_by(goal - *progress) };
        ease(self.ease as u32, *progress)
    }
}
