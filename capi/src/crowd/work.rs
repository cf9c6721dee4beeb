//! A frame: advancing and evaluating, into a crowd's own outputs or the host's buffers.

use super::access::{CrowdMut, Lease};
use super::outputs::ThrongOutput;
use super::{ThrongCharacter, ids};
use crate::graph::ThrongGraph;
use crate::math::{ThrongAxes, ThrongTransform};
use crate::pointers::{Options, array, array_mut, choice, defaults, put, required, sized};
use crate::status::{Failure, Result, ThrongStatus, guard};
use bytemuck::CheckedBitPattern;
use std::ffi::c_void;
use std::mem::{MaybeUninit, take};
use std::ops::Range;
use throng::{Crowd, Format, Layout, Skipped, Target, Transform, Work};

/// The floats of one joint or socket in your buffer. Matrices multiply column vectors.
#[derive(Clone, Copy, CheckedBitPattern)]
#[repr(u32)]
#[allow(dead_code, reason = "C makes its values")]
pub enum ThrongLayout {
    /// As the output's kind says. Curves and bounds have no other.
    Native,
    /// Three rows of four.
    Rows3x4,
    /// Four columns of three.
    Columns3x4,
    /// Four rows of four.
    Rows4x4,
    /// Four columns of four, as OpenGL has them.
    Columns4x4,
    /// The real quaternion, then the dual one. Scale is dropped.
    DualQuaternion,
    /// As ThrongTransform.
    Transform,
}

/// One of your buffers, and what is written straight into it.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct ThrongTarget {
    pub size: usize,
    /// Default: the first skin's matrices.
    pub output: ThrongOutput,
    /// Default: THRONG_LAYOUT_NATIVE.
    pub layout: MaybeUninit<ThrongLayout>,
    /// Default: throng's.
    pub axes: ThrongAxes,
    /// In the world, by the graph's parameters `position` and `rotation`, rather than in model space.
    pub in_world: bool,
    /// A character's part is at its `index` times the stride, rather than in the order that characters are evaluated.
    pub by_index: bool,
    /// At any alignment, though multiples of 64 are fastest. The targets of one call must not overlap.
    pub data: *mut c_void,
    pub data_size: usize,
    /// The bytes from one character's part to the next. Those in between are left alone.
    pub stride: usize,
}

impl Default for ThrongTarget {
    fn default() -> Self {
        Self {
            size: size_of::<Self>(),
            output: ThrongOutput::FIRST_SKIN,
            layout: MaybeUninit::new(ThrongLayout::Native),
            axes: ThrongAxes::default(),
            in_world: false,
            by_index: false,
            data: std::ptr::null_mut(),
            data_size: 0,
            stride: 0,
        }
    }
}

// SAFETY: it begins with its size.
unsafe impl Options for ThrongTarget {
    const DEFAULTS: &str = "throng_target_defaults";
}

impl ThrongTarget {
    /// # Safety
    /// As [`array_mut`], for its data.
    pub(crate) unsafe fn read<'a>(&self) -> Result<Target<'a>> {
        // SAFETY: passed on to the caller.
        let data = unsafe { array_mut(self.data.cast::<u8>(), self.data_size, "data") }?;
        let target = Target::new(self.output.read()?, data, self.stride).format(self.format()?);
        Ok(if self.by_index { target.by_index() } else { target })
    }

    fn format(&self) -> Result<Format> {
        let layout = match choice(self.layout, "layout")? {
            ThrongLayout::Native => Layout::Native,
            ThrongLayout::Rows3x4 => Layout::Rows3x4,
            ThrongLayout::Columns3x4 => Layout::Columns3x4,
            ThrongLayout::Rows4x4 => Layout::Rows4x4,
            ThrongLayout::Columns4x4 => Layout::Columns4x4,
            ThrongLayout::DualQuaternion => Layout::DualQuaternion,
            ThrongLayout::Transform => Layout::Transform,
        };
        Ok(Format::default().layout(layout).axes(self.axes.read()?).in_world(self.in_world))
    }

    fn addresses(&self) -> Range<usize> {
        addresses(self.data, self.data_size)
    }
}

fn addresses<T>(start: *const T, bytes: usize) -> Range<usize> {
    start.addr()..start.addr().saturating_add(bytes)
}

fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start.max(b.start) < a.end.min(b.end)
}

/// What a call does.
/// cbindgen:rename-all=ScreamingSnakeCase
#[derive(Clone, Copy, CheckedBitPattern)]
#[repr(u32)]
#[allow(dead_code, reason = "C makes its values")]
#[expect(clippy::enum_variant_names, reason = "C has one scope for all constants")]
pub enum ThrongWorkKind {
    /// Advances every character by `dt`, and evaluates them all.
    ThrongWorkUpdate,
    /// Only advances.
    ThrongWorkAdvance,
    /// Only evaluates, all characters.
    ThrongWorkEvaluateAll,
    /// Only evaluates, the `characters`.
    ThrongWorkEvaluate,
    /// Runs the controls whose `stage` is `after_physics` on the `poses` of the `characters`, and works out their
    /// outputs again, apart from curves.
    ThrongWorkEvaluateAfterPhysics,
}

/// What becomes of the characters whose pose has not changed, because their level of detail has skipped them.
#[derive(Clone, Copy, CheckedBitPattern)]
#[repr(u32)]
#[allow(dead_code, reason = "C makes its values")]
pub enum ThrongSkipped {
    /// They are written again, unless the work is for the whole crowd and its own outputs.
    Auto,
    /// They are written like the others, so a buffer may hold anything beforehand.
    WriteAgain,
    /// Their bytes are left alone. ThrongDetail's `new_pose` tells them from the others.
    Leave,
}

impl ThrongSkipped {
    pub fn read(self) -> Option<Skipped> {
        match self {
            Self::Auto => None,
            Self::WriteAgain => Some(Skipped::WriteAgain),
            Self::Leave => Some(Skipped::Leave),
        }
    }
}

/// What one call asks of a crowd.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct ThrongWork {
    pub size: usize,
    /// Default: THRONG_WORK_UPDATE.
    pub kind: MaybeUninit<ThrongWorkKind>,
    /// Seconds, from 0 up.
    pub dt: f32,
    /// Each at most once.
    pub characters: *const ThrongCharacter,
    pub character_count: usize,
    /// For each of the characters, a local transform for every joint, or null if physics left it as it was animated.
    pub poses: *const *const ThrongTransform,
    /// The transforms in each pose.
    pub joint_count: usize,
    /// Up to eight, which are written in place of the crowd's own outputs. Default: none.
    pub targets: *const ThrongTarget,
    pub target_count: usize,
    /// Default: THRONG_SKIPPED_AUTO.
    pub skipped: MaybeUninit<ThrongSkipped>,
}

impl Default for ThrongWork {
    fn default() -> Self {
        Self {
            size: size_of::<Self>(),
            kind: MaybeUninit::new(ThrongWorkKind::ThrongWorkUpdate),
            dt: 0.0,
            characters: std::ptr::null(),
            character_count: 0,
            poses: std::ptr::null(),
            joint_count: 0,
            targets: std::ptr::null(),
            target_count: 0,
            skipped: MaybeUninit::new(ThrongSkipped::Auto),
        }
    }
}

// SAFETY: it begins with its size.
unsafe impl Options for ThrongWork {
    const DEFAULTS: &str = "throng_work_defaults";
}

impl ThrongWork {
    fn targets(&self) -> Result<&[ThrongTarget]> {
        // SAFETY: the contract for options.
        unsafe { sized(self.targets, self.target_count, "targets") }
    }

    fn poses(&self) -> Result<&[*const ThrongTransform]> {
        let has_poses = matches!(choice(self.kind, "kind")?, ThrongWorkKind::ThrongWorkEvaluateAfterPhysics);
        // SAFETY: the contract for arrays.
        unsafe { array(self.poses, if has_poses { self.character_count } else { 0 }, "poses") }
    }

    fn read<'a, 'b>(
        &self,
        poses: &'a [Option<&'a [Transform]>],
        targets: &'a mut [Target<'b>],
    ) -> Result<Work<'a, 'b>> {
        // SAFETY: the contract for arrays.
        let characters = || unsafe { ids(self.characters, self.character_count) };
        let mut work = match choice(self.kind, "kind")? {
            ThrongWorkKind::ThrongWorkEvaluate => Work::evaluate(characters()?),
            ThrongWorkKind::ThrongWorkEvaluateAfterPhysics => Work::evaluate_after_physics(characters()?, poses),
            _ if self.character_count > 0 => {
                return Err(Failure::argument("`characters` lists some, but this work is for the whole crowd"));
            }
            ThrongWorkKind::ThrongWorkUpdate => Work::update(self.dt),
            ThrongWorkKind::ThrongWorkAdvance => Work::advance(self.dt),
            ThrongWorkKind::ThrongWorkEvaluateAll => Work::evaluate_all(),
        };
        if let Some(skipped) = choice(self.skipped, "skipped")?.read() {
            work = work.skipped(skipped);
        }
        Ok(if targets.is_empty() { work } else { work.to(targets) })
    }
}

/// The memory for a call's arguments in Rust's form. It is empty between calls.
#[derive(Default)]
pub struct Lists<'a> {
    leases: Vec<Lease<'a>>,
    targets: Vec<Target<'a>>,
    poses: Vec<Option<&'a [Transform]>>,
    calls: Vec<(&'a mut Crowd, Work<'a, 'a>)>,
}

/// Empties a list, and gives its memory to items with other lifetimes. Collecting reuses it.
fn recycle<T, U>(mut list: Vec<T>) -> Vec<U> {
    list.clear();
    list.into_iter().filter_map(|_| None).collect()
}

/// Refuses a pose that lies in what the same call writes. Editing an output in place and handing it back is an easy slip.
fn check_unwritten(pose: &[Transform], leases: &[Lease], works: &[ThrongWork]) -> Result {
    let pose = addresses(pose.as_ptr(), size_of_val(pose));
    for (lease, work) in leases.iter().zip(works) {
        let kept = lease.kept_poses()?;
        if overlap(&pose, &addresses(kept.as_ptr(), kept.len())) {
            return Err(Failure::argument("a pose is the crowd's own output, which this work writes; give a copy"));
        }
        if work.targets()?.iter().any(|target| overlap(&pose, &target.addresses())) {
            return Err(Failure::argument("a pose lies in a target, which this work writes; give a copy"));
        }
    }
    Ok(())
}

fn run(crowds: &[CrowdMut], works: &[ThrongWork]) -> Result {
    let Some(first) = crowds.first() else { return Ok(()) };
    let Lists { leases, targets, poses, calls } = take(&mut first.lease()?.lists);
    let (mut leases, mut targets, mut poses, mut calls): (Vec<Lease>, Vec<Target>, Vec<_>, Vec<_>) =
        (recycle(leases), recycle(targets), recycle(poses), recycle(calls));

    for (index, (crowd, work)) in crowds.iter().zip(works).enumerate() {
        leases.push(crowd.lease()?);
        for (number, target) in work.targets()?.iter().enumerate() {
            let earlier = works[..index].iter().flat_map(|work| work.targets().unwrap_or_default());
            if earlier.chain(&work.targets()?[..number]).any(|other| overlap(&other.addresses(), &target.addresses())) {
                return Err(Failure::argument(format!("target {number} overlaps an earlier one")));
            }
            // SAFETY: the contract for arrays, and no other target has these bytes.
            targets.push(unsafe { target.read() }?);
        }
    }
    for work in works {
        for &pose in work.poses()? {
            // SAFETY: the contract for arrays. It is used only if the call writes none of it.
            let pose = (!pose.is_null()).then(|| unsafe { array(pose.cast::<Transform>(), work.joint_count, "poses") });
            let pose = pose.transpose()?;
            pose.map_or(Ok(()), |pose| check_unwritten(pose, &leases, works))?;
            poses.push(pose);
        }
    }

    let (mut other_targets, mut other_poses) = (&mut targets[..], &poses[..]);
    for (lease, work) in leases.iter_mut().zip(works) {
        let (own_targets, own_poses);
        (own_targets, other_targets) = other_targets.split_at_mut(work.target_count);
        (own_poses, other_poses) = other_poses.split_at(work.poses()?.len());
        calls.push((&mut lease.crowd, work.read(own_poses, own_targets)?));
    }
    let outcome = match calls.pop_if(|_| crowds.len() == 1) {
        Some((crowd, work)) => crowd.run(work),
        None => Crowd::run_together(&mut calls),
    };

    let calls = recycle(calls);
    let lists = Lists { calls, leases: recycle(leases), targets: recycle(targets), poses: recycle(poses) };
    first.lease()?.lists = lists;
    Ok(outcome?)
}

/// Advances every character by `dt` seconds, then evaluates them all.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_update(crowd: CrowdMut, dt: f32) -> ThrongStatus {
    crowd.changing(|own| Ok(own.crowd.update(dt)?))
}

/// Lets `dt` seconds pass, from 0 up: transitions, clocks, events and root motion, but no pose. Parameters and commands
/// take effect here.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_advance(crowd: CrowdMut, dt: f32) -> ThrongStatus {
    crowd.changing(|own| Ok(own.crowd.advance(dt)?))
}

/// Works out the outputs of every character, as of its last advance.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_evaluate_all(crowd: CrowdMut) -> ThrongStatus {
    crowd.changing(|own| Ok(own.crowd.run(Work::evaluate_all())?))
}

/// Works out the outputs of some characters, such as the visible ones. The others' stay as they are.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_crowd_evaluate(
    crowd: CrowdMut,
    characters: *const ThrongCharacter,
    count: usize,
) -> ThrongStatus {
    // SAFETY: the contract for arrays.
    crowd.changing(|own| Ok(own.crowd.evaluate(unsafe { ids(characters, count) }?)?))
}

/// Fills a target.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_target_defaults(options: *mut ThrongTarget, size: usize) -> ThrongStatus {
    // SAFETY: the contract for options.
    unsafe { defaults(options, size) }
}

/// The bytes that one character's part of a target takes, which is the least stride. The buffer need not be set yet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_target_part_size(
    target: *const ThrongTarget,
    graph: Option<&ThrongGraph>,
    size: Option<&mut MaybeUninit<usize>>,
) -> ThrongStatus {
    guard(|| {
        // SAFETY: the contract for options.
        let (target, graph) = (unsafe { sized(target, 1, "target") }?[0], &required(graph, "graph")?.0.graph);
        put(size, "size", || Ok(graph.output_bytes_in(target.output.read()?, target.format()?)?))
    })
}

/// Fills the description of some work.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_work_defaults(options: *mut ThrongWork, size: usize) -> ThrongStatus {
    // SAFETY: the contract for options.
    unsafe { defaults(options, size) }
}

/// Does any work of a frame, into the crowd's own outputs or your buffers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_crowd_run(crowd: CrowdMut, work: *const ThrongWork) -> ThrongStatus {
    // SAFETY: the contract for options.
    guard(|| run(&[crowd], unsafe { sized(work, 1, "work") }?))
}

/// Does the work of each of `count` different crowds, with one hand-off to the first one's scheduler for every 32.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_crowd_run_together(
    crowds: *const CrowdMut,
    works: *const ThrongWork,
    count: usize,
) -> ThrongStatus {
    // SAFETY: the contract for arrays and options.
    guard(|| unsafe { run(array(crowds, count, "crowds")?, sized(works, count, "works")?) })
}
