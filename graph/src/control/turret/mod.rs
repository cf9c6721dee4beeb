//! `turret` turns at a limited speed and within limits.
//!
//! Its angles are decided for each character without a pose, so a server that poses nothing has them too.

mod mount;
mod reports;

pub(crate) use reports::Reports;

use super::Resolved;
use super::constants::{angle_range, one_or_each};
use crate::expr::math;
use crate::prelude::*;
use glam::DVec3;
use mount::{Angles, Limits, Mount};
use throng_core::control::{Edit, EditMode, Edits, JointEdit};

/// Turns toward some angles at a limited speed and within limits. Angles are degrees from the rest pose.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Setters)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct Turret {
    /// The joint that turns.
    pub joint: String,
    /// A joint below it that takes the pitch and the roll, such as a barrel.
    pub pitch_joint: Option<String>,
    /// The angle to turn to, right positive. Default: 0.
    pub yaw: Option<Input>,
    /// The angle to rise to. Default: 0.
    pub pitch: Option<Input>,
    /// The angle to roll to, right positive. Default: 0.
    pub roll: Option<Input>,
    /// The direction to point in, in the model's axes, instead of `yaw` and `pitch`.
    pub direction: Option<Input>,
    /// Degrees a second. Default: 90.
    pub speed: Option<Input>,
    /// The speed of the pitch. Default: `speed`.
    pub pitch_speed: Option<Input>,
    /// The speed of the roll. Default: `pitch_speed`.
    pub roll_speed: Option<Input>,
    /// The most yaw either way, or the least and the most. Default: all the way round.
    pub yaw_limits: Option<Input>,
    /// The same for the pitch.
    pub pitch_limits: Option<Input>,
    /// The same for the roll.
    pub roll_limits: Option<Input>,
    /// Arcs of yaw in which it has less room.
    #[serde(default)]
    pub sectors: Vec<TurretSector>,
    /// While this holds, it stays as it is.
    pub frozen: Option<Input>,
    /// While this holds, it returns to zero.
    pub reset: Option<Input>,
    /// While this holds, it arrives at once.
    pub snap: Option<Input>,
}

/// An arc of yaw in which a turret has less room.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Setters)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct TurretSector {
    /// Its two ends, which are part of it. It runs to the right from the first.
    pub yaw: [Input; 2],
    /// The most pitch either way in it, or the least and the most.
    pub pitch_limits: Option<Input>,
    /// The same for the roll.
    pub roll_limits: Option<Input>,
}

impl TurretSector {
    /// A sector that still needs its limits.
    pub fn new(from: impl Into<Input>, to: impl Into<Input>) -> Self {
        Self { yaw: [from.into(), to.into()], pitch_limits: None, roll_limits: None }
    }

    fn resolve(&self, cx: &mut Resolver) -> Result<mount::Sector> {
        let ends = one_or_each(cx, "yaw", &Input::List(self.yaw.to_vec()), (2, "end"), -360.0..=360.0)?;
        let (from, to) = (ends[0], ends[1]);
        let pitch = limits(cx, "pitch_limits", &self.pitch_limits)?;
        let width = if to < from { math::modulo(f64::from(to - from), 360.0) as f32 } else { to - from };
        Ok(mount::Sector { from, width, limits: [None, pitch, limits(cx, "roll_limits", &self.roll_limits)?] })
    }
}

fn limits(cx: &mut Resolver, key: &str, given: &Option<Input>) -> Result<Limits> {
    match angle_range(cx, key, given, 360.0)? {
        Some([low, high]) if low > high => cx.fail(key, format!("`{key}` must give the lesser angle first")),
        limits => Ok(limits),
    }
}

impl Turret {
    /// A turret without limits, which still needs its angles or its `direction`.
    pub fn new(joint: impl Into<String>) -> Self {
        Self { joint: joint.into(), ..Self::default() }
    }

    pub(super) fn controlled<'m>(&'m self, cx: &mut Resolver<'m>) -> Result<Vec<usize>> {
        Ok(vec![cx.joint("joint", &self.joint)?])
    }

    pub(super) fn resolve<'m>(&'m self, cx: &mut Resolver<'m>, name: Option<&str>) -> Result<Drive> {
        let (skeleton, joint) = (cx.asset.skeleton(), cx.joint("joint", &self.joint)?);
        let barrel = self.pitch_joint.as_ref().map(|name| cx.joint("pitch_joint", name)).transpose()?;
        let barrel = barrel.filter(|&barrel| barrel != joint);
        if let Some(barrel) = barrel.filter(|&barrel| !skeleton.is_below(barrel, joint)) {
            let [barrel, joint] = [barrel, joint].map(|joint| &skeleton.joints()[joint].name);
            return cx.fail("pitch_joint", format!("joint `{barrel}` is not below `{joint}`"));
        }
        if self.direction.is_some() && (self.yaw.is_some() || self.pitch.is_some()) {
            return cx.fail("direction", "give `direction`, or `yaw` and `pitch`, not both");
        }
        let rotation = Edit { mode: Some(EditMode::Add), ..Edit::default() };
        let edits = Edits { rotation, ..Edits::default() };
        let solvers =
            [joint].into_iter().chain(barrel).map(|joint| JointEdit::new(skeleton, joint, edits.clone()).into());
        let mount = Mount {
            limits: [
                limits(cx, "yaw_limits", &self.yaw_limits)?,
                limits(cx, "pitch_limits", &self.pitch_limits)?,
                limits(cx, "roll_limits", &self.roll_limits)?,
            ],
            sectors: cx.each("sectors", &self.sectors, |cx, _, sector| sector.resolve(cx))?,
        };
        Ok(Drive {
            joints: Resolved { solvers: solvers.collect(), inputs: Vec::new() },
            mount,
            asked: [
                cx.number("yaw", &self.yaw, 0.0)?,
                cx.number("pitch", &self.pitch, 0.0)?,
                cx.number("roll", &self.roll, 0.0)?,
            ],
            direction: cx.optional("direction", &self.direction, Type::Vec3)?,
            speed: cx.number("speed", &self.speed, 90.0)?,
            pitch_speed: cx.optional("pitch_speed", &self.pitch_speed, Type::Float)?,
            roll_speed: cx.optional("roll_speed", &self.roll_speed, Type::Float)?,
            frozen: cx.input("frozen", &self.frozen, Type::Bool, 0.0)?,
            reset: cx.input("reset", &self.reset, Type::Bool, 0.0)?,
            snap: cx.input("snap", &self.snap, Type::Bool, 0.0)?,
            state: cx.reserve(words::<State>()),
            reports: name.map(|name| Reports::new(cx, name)),
        })
    }
}

/// A turret with its names looked up.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Drive {
    /// Adds a rotation to the joint, and to the barrel if there is one.
    pub(super) joints: Resolved,
    mount: Mount,
    asked: [Operand; 3],
    direction: Option<Operand>,
    speed: Operand,
    pitch_speed: Option<Operand>,
    roll_speed: Option<Operand>,
    frozen: Operand,
    reset: Operand,
    snap: Operand,
    /// The offset of its [`State`].
    state: usize,
    reports: Option<Reports>,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct State {
    angles: Angles,
    flags: u32,
}

const BEGUN: u32 = 1;
const MOVING: u32 = 2;

impl Drive {
    pub(super) fn describe(&self, out: &mut Description, label: &str) {
        let state = record!(State { angles: Shape::Floats(3), flags: Shape::Flags(&["begun", "moving"]) });
        out.own(&format!("turret {label}"), self.state, state);
    }

    /// Turns for one step, and returns the rotation for each of its joints.
    pub(super) fn step(&self, step: &mut Step, site: Site) -> [[f32; 4]; 2] {
        if !step.frozen {
            self.turn(step, site);
        }
        let [yaw, pitch, roll] = view::<State>(step.state, site.base + self.state).angles.map(f64::from);
        let (base, barrel) = (DVec3::new(0.0, -yaw, 0.0), DVec3::new(-pitch, 0.0, roll));
        let base = if self.joints.solvers.len() == 1 { base + barrel } else { base };
        [base, barrel].map(|angles| math::euler(angles).as_quat().to_array())
    }

    fn turn(&self, step: &mut Step, site: Site) {
        let before = *view::<State>(step.state, site.base + self.state);
        let home = || self.mount.goal([0.0; 3]).0;
        let now = if before.flags & BEGUN == 0 { home() } else { before.angles };
        let (goal, is_limited) = self.mount.goal(self.asked(step, site, now));
        let [frozen, reset, snap] = [self.frozen, self.reset, self.snap].map(|flag| step.flag(flag, site));
        let speed = step.scalar(self.speed, site);
        let pitch_speed = self.pitch_speed.map_or(speed, |speed| step.scalar(speed, site));
        let roll_speed = self.roll_speed.map_or(pitch_speed, |speed| step.scalar(speed, site));
        let reach = [speed, pitch_speed, roll_speed].map(|speed| speed.larger(0.0) * step.dt as f32);

        let (goal, was_moving) = (if reset { home() } else { goal }, before.flags & MOVING != 0);
        let (angles, is_moving) = if snap {
            (goal, false)
        } else if frozen {
            (now, false)
        } else if step.dt == 0.0 {
            (now, was_moving)
        } else {
            let next = self.mount.advance(now, goal, reach);
            // A slow target is reached in the first step of an advance that is cut, and moves on with the next advance.
            let has_turned = step.elapsed > 0.0 && self.reports.is_some_and(|reports| reports.is_moving(step));
            (next, next != now || has_turned)
        };
        *view(step.state, site.base + self.state) = State { angles, flags: BEGUN | if is_moving { MOVING } else { 0 } };

        if let Some(reports) = &self.reports {
            let ([yaw, pitch, roll], [lowest, highest]) = (angles, self.mount.pitch_range(angles[0]));
            reports.write(step, [yaw, pitch, roll, lowest, highest, is_limited.into(), is_moving.into()]);
        }
    }

    /// What it is asked for. A direction leaves as they are `now` the angles that it says nothing about.
    fn asked(&self, step: &mut Step, site: Site, now: Angles) -> Angles {
        let [yaw, pitch, roll] = self.asked.map(|angle| step.scalar(angle, site));
        let Some(direction) = self.direction else { return [yaw, pitch, roll] };
        let [x, y, z, _] = step.vector(direction, site).map(f64::from);
        let level = (x * x + z * z).sqrt();
        let yaw = if level > 0.0 { math::atan2(-x, z) as f32 } else { now[0] };
        [yaw, if level > 0.0 || y != 0.0 { math::atan2(y, level) as f32 } else { now[1] }, roll]
    }
}
