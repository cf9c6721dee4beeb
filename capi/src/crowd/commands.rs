//! Telling a character's nodes what to do.

use super::ThrongCharacter;
use super::access::{CrowdMut, Inner};
use crate::graph::Tables;
use crate::graph::handle::{ThrongAnimationSet, ThrongName, ThrongNode};
use crate::math::ThrongTransform;
use crate::pointers::{Options, array, choice, defaults, offer, options_or_defaults};
use crate::status::{Result, ThrongStatus};
use bytemuck::CheckedBitPattern;
use std::mem::MaybeUninit;
use throng::{CharacterId, Crowd, Driven, Name, Node, PlayOptions};

/// In place of a number that is left to the graph.
pub const THRONG_UNSET: f32 = -16777216.0;

/// A bool that can be left to the graph.
#[derive(Clone, Copy, CheckedBitPattern)]
#[repr(u32)]
#[allow(dead_code, reason = "C makes its values")]
pub enum ThrongSwitch {
    Off,
    On,
    Unset,
}

/// How a slot is to play a clip. All but `restart` are unset by default, and so as the slot's file says.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct ThrongPlayOptions {
    pub size: usize,
    /// Seconds of the clip to play in a second. Negative plays it backward.
    pub rate: f32,
    /// Seconds for it to take, in place of a rate.
    pub duration: f32,
    /// Seconds to fade in.
    pub blend_in: f32,
    /// Seconds to fade out. The fade ends with the clip, and takes half of it at most.
    pub blend_out: f32,
    /// The second of the clip at which to start.
    pub from: f32,
    /// The second of the clip at which to end.
    pub to: f32,
    /// It repeats until it is stopped, and one-shots return to it.
    pub looping: MaybeUninit<ThrongSwitch>,
    /// It stays on its last frame until it is stopped.
    pub hold: MaybeUninit<ThrongSwitch>,
    /// It starts again if it is playing already. Otherwise, asking for it again does nothing.
    pub restart: bool,
}

impl Default for ThrongPlayOptions {
    fn default() -> Self {
        let [rate, duration, blend_in, blend_out, from, to] = [THRONG_UNSET; 6];
        let [looping, hold] = [MaybeUninit::new(ThrongSwitch::Unset); 2];
        Self { size: size_of::<Self>(), rate, duration, blend_in, blend_out, from, to, looping, hold, restart: false }
    }
}

// SAFETY: it begins with its size.
unsafe impl Options for ThrongPlayOptions {
    const DEFAULTS: &str = "throng_play_defaults";
}

impl ThrongPlayOptions {
    fn read(self) -> Result<PlayOptions> {
        let switch = |value, name| {
            choice(value, name).map(|switch| match switch {
                ThrongSwitch::Off => Some(false),
                ThrongSwitch::On => Some(true),
                ThrongSwitch::Unset => None,
            })
        };
        let mut play = PlayOptions::default().restart(self.restart);
        [play.rate, play.duration, play.blend_in, play.blend_out, play.from, play.to] =
            [self.rate, self.duration, self.blend_in, self.blend_out, self.from, self.to]
                .map(|number| (number != THRONG_UNSET).then_some(number));
        (play.looping, play.hold) = (switch(self.looping, "looping")?, switch(self.hold, "hold")?);
        Ok(play)
    }
}

/// A clip that you hold at a time and a weight, as a cutscene's timeline does.
#[repr(C)]
pub struct ThrongDriven {
    /// One of the slot's actions.
    pub clip: ThrongName,
    /// Seconds from the clip's start.
    pub time: f32,
    /// From 0 to 1.
    pub weight: f32,
}

/// The body of a command. `give` gets the graph's tables for any further handles.
fn command(
    crowd: CrowdMut,
    character: ThrongCharacter,
    node: ThrongNode,
    give: impl FnOnce(&mut Crowd, CharacterId, Node, &Tables) -> Result,
) -> ThrongStatus {
    crowd.changing(|Inner { crowd, graph, .. }| give(crowd, character.id(), node.resolve(&graph.0)?, &graph.0))
}

/// The body of `play` and `queue`.
///
/// # Safety
/// As [`options_or_defaults`].
unsafe fn start(
    how: fn(&mut Crowd, CharacterId, Node, Name, PlayOptions) -> throng::Result<f32>,
    (crowd, character, slot): (CrowdMut, ThrongCharacter, ThrongNode),
    clip: ThrongName,
    options: *const ThrongPlayOptions,
    seconds: Option<&mut MaybeUninit<f32>>,
) -> ThrongStatus {
    command(crowd, character, slot, |crowd, id, slot, tables| {
        // SAFETY: passed on to the caller.
        let options = unsafe { options_or_defaults(options) }?.read()?;
        offer(seconds, how(crowd, id, slot, clip.resolve(tables)?, options)?);
        Ok(())
    })
}

/// Converts a list, on the stack unless it is longer than any that a crowd takes.
fn with_converted<T, U: Copy>(
    items: &[T],
    convert: impl Fn(&T) -> Result<U>,
    then: impl FnOnce(&[U]) -> throng::Result<()>,
) -> Result {
    const ON_STACK: usize = 32;
    if !(1..=ON_STACK).contains(&items.len()) {
        return Ok(then(&items.iter().map(convert).collect::<Result<Vec<_>>>()?)?);
    }
    let mut converted = [convert(&items[0])?; ON_STACK];
    for (place, item) in converted.iter_mut().zip(items) {
        *place = convert(item)?;
    }
    Ok(then(&converted[..items.len()])?)
}

/// Fills options for playing a clip.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_play_defaults(options: *mut ThrongPlayOptions, size: usize) -> ThrongStatus {
    // SAFETY: the contract for options.
    unsafe { defaults(options, size) }
}

/// Plays an action in a slot, in place of what plays or waits there, and gives the seconds that it takes. `options` and
/// `seconds` may be null.
///
/// This and the commands below change the character's state at once. Its pose and events follow at the next advance.
/// A node within a state can be commanded only while that state plays, except a slot.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_crowd_play(
    crowd: CrowdMut,
    character: ThrongCharacter,
    slot: ThrongNode,
    clip: ThrongName,
    options: *const ThrongPlayOptions,
    seconds: Option<&mut MaybeUninit<f32>>,
) -> ThrongStatus {
    // SAFETY: the contract for options.
    unsafe { start(Crowd::play, (crowd, character, slot), clip, options, seconds) }
}

/// As throng_crowd_play, but after the one-shots that play or wait in the slot.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_crowd_queue(
    crowd: CrowdMut,
    character: ThrongCharacter,
    slot: ThrongNode,
    clip: ThrongName,
    options: *const ThrongPlayOptions,
    seconds: Option<&mut MaybeUninit<f32>>,
) -> ThrongStatus {
    // SAFETY: the contract for options.
    unsafe { start(Crowd::queue, (crowd, character, slot), clip, options, seconds) }
}

/// Makes a slot hold these clips until it is told otherwise. Its base has what weight they leave.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_crowd_drive(
    crowd: CrowdMut,
    character: ThrongCharacter,
    slot: ThrongNode,
    clips: *const ThrongDriven,
    count: usize,
) -> ThrongStatus {
    command(crowd, character, slot, |crowd, id, slot, tables| {
        let convert = |&ThrongDriven { clip, time, weight }: &_| Ok(Driven::new(clip.resolve(tables)?, time, weight));
        // SAFETY: the contract for arrays.
        with_converted(unsafe { array(clips, count, "clips") }?, convert, |clips| crowd.drive(id, slot, clips))
    })
}

/// Fades a slot's actions out over `blend` seconds, or stops a clip where it is.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_stop(
    crowd: CrowdMut,
    character: ThrongCharacter,
    node: ThrongNode,
    blend: f32,
) -> ThrongStatus {
    command(crowd, character, node, |crowd, id, node, _| Ok(crowd.stop(id, node, blend)?))
}

/// Lets a stopped clip play on.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_resume(crowd: CrowdMut, character: ThrongCharacter, node: ThrongNode) -> ThrongStatus {
    command(crowd, character, node, |crowd, id, node, _| Ok(crowd.resume(id, node)?))
}

/// Plays a clip, or a slot's action, again from its start.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_replay(crowd: CrowdMut, character: ThrongCharacter, node: ThrongNode) -> ThrongStatus {
    command(crowd, character, node, |crowd, id, node, _| Ok(crowd.replay(id, node)?))
}

/// Moves a clip, or a slot's action, to a time. No events fire, and there is no root motion.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_seek(
    crowd: CrowdMut,
    character: ThrongCharacter,
    node: ThrongNode,
    time: f32,
) -> ThrongStatus {
    command(crowd, character, node, |crowd, id, node, _| Ok(crowd.seek(id, node, time)?))
}

/// Makes the next advance also play a clip from where it is to a time, with the events and root motion between.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_scrub(
    crowd: CrowdMut,
    character: ThrongCharacter,
    node: ThrongNode,
    time: f32,
) -> ThrongStatus {
    command(crowd, character, node, |crowd, id, node, _| Ok(crowd.scrub(id, node, time)?))
}

/// Sets the rate of a clip or of a slot's action. The graph's own rates multiply it.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_set_rate(
    crowd: CrowdMut,
    character: ThrongCharacter,
    node: ThrongNode,
    rate: f32,
) -> ThrongStatus {
    command(crowd, character, node, |crowd, id, node, _| Ok(crowd.set_rate(id, node, rate)?))
}

/// Switches at once: a clip to one of its `alternatives` at the same phase, or a slot's action to another at the same
/// time, clamped to its length.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_set_clip(
    crowd: CrowdMut,
    character: ThrongCharacter,
    node: ThrongNode,
    clip: ThrongName,
) -> ThrongStatus {
    command(crowd, character, node, |crowd, id, node, tables| Ok(crowd.set_clip(id, node, clip.resolve(tables)?)?))
}

/// Takes a state machine to a state over `blend` seconds, whatever its transitions say.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_enter(
    crowd: CrowdMut,
    character: ThrongCharacter,
    machine: ThrongNode,
    state: ThrongName,
    blend: f32,
) -> ThrongStatus {
    command(crowd, character, machine, |crowd, id, node, tables| {
        Ok(crowd.enter(id, node, state.resolve(tables)?, blend)?)
    })
}

/// Gives a character up to four animation sets, the first to be asked first, and cross-fades over `blend` seconds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_crowd_use_sets(
    crowd: CrowdMut,
    character: ThrongCharacter,
    sets: *const ThrongAnimationSet,
    count: usize,
    blend: f32,
) -> ThrongStatus {
    crowd.changing(|Inner { crowd, graph, .. }| {
        // SAFETY: the contract for arrays.
        let sets = unsafe { array(sets, count, "sets") }?;
        with_converted(sets, |set| set.resolve(&graph.0), |sets| crowd.use_sets(character.id(), sets, blend))
    })
}

/// Gives a `host_pose` node a local transform for every joint or, with a count of 0, takes them away.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_crowd_set_pose(
    crowd: CrowdMut,
    character: ThrongCharacter,
    node: ThrongNode,
    pose: *const ThrongTransform,
    joint_count: usize,
) -> ThrongStatus {
    command(crowd, character, node, |crowd, id, node, _| {
        // SAFETY: the contract for arrays.
        let pose = bytemuck::cast_slice(unsafe { array(pose, joint_count, "pose") }?);
        Ok(crowd.set_pose(id, node, (joint_count > 0).then_some(pose))?)
    })
}
