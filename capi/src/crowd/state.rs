//! Taking state out of a crowd and putting it back: snapshots, saves, hot reload and deltas.

use super::ThrongCharacter;
use super::access::{CrowdMut, Inner, ThrongCrowd, reading};
use crate::bytes::{self, ThrongBytes};
use crate::graph::ThrongGraph;
use crate::lent::Lent;
use crate::pointers::{array, offer, required};
use crate::status::{Result, ThrongStatus};
use crate::text::Text;
use std::ffi::c_void;
use std::mem::MaybeUninit;
use throng::Dropped;

/// A part of a save that the graph has no place for. What stands in its place starts anew.
#[repr(C)]
pub struct ThrongDropped {
    /// Whose it was.
    pub character: ThrongCharacter,
    /// The keys that lead to it in the save, such as `parameters.speed`.
    pub part: Text,
    /// Why it was not kept.
    pub cause: Text,
}

/// What a load or reload could not keep, lent until the crowd's next one, or until it is destroyed.
#[repr(C)]
pub struct ThrongDroppedList {
    pub parts: *const ThrongDropped,
    pub count: usize,
}

/// The body of a call that loads state by name.
fn loading(
    crowd: CrowdMut,
    dropped: Option<&mut MaybeUninit<ThrongDroppedList>>,
    load: impl FnOnce(&mut Inner) -> Result<Vec<Dropped>>,
) -> ThrongStatus {
    crowd.changing(|own| {
        let list = load(own)?;
        own.dropped = Lent::default();
        let (parts, count) = own.dropped.list(list, |lent, dropped| ThrongDropped {
            character: bytemuck::cast(dropped.character),
            part: lent.text(&dropped.part),
            cause: lent.text(&dropped.cause),
        });
        offer(dropped, ThrongDroppedList { parts, count });
        Ok(())
    })
}

/// The state of the whole crowd, ids included, for rollback. It fits only this graph, in this release.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_snapshot(
    crowd: Option<&ThrongCrowd>,
    snapshot: Option<&mut ThrongBytes>,
) -> ThrongStatus {
    reading(crowd, |own| {
        bytes::write(snapshot, "snapshot", |bytes| {
            own.crowd.snapshot(bytes);
            Ok(())
        })
    })
}

/// As throng_crowd_snapshot, for one character.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_snapshot_character(
    crowd: Option<&ThrongCrowd>,
    character: ThrongCharacter,
    snapshot: Option<&mut ThrongBytes>,
) -> ThrongStatus {
    reading(crowd, |own| {
        bytes::write(snapshot, "snapshot", |bytes| Ok(own.crowd.snapshot_character(character.id(), bytes)?))
    })
}

/// Makes the crowd what it was at a snapshot, so that the same inputs give the same bits. Outputs follow at the next
/// evaluation. Any bytes are safe to give.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_crowd_restore(crowd: CrowdMut, data: *const c_void, size: usize) -> ThrongStatus {
    // SAFETY: the contract for arrays.
    crowd.changing(|own| Ok(own.crowd.restore(unsafe { array(data.cast(), size, "data") }?)?))
}

/// Makes a character what any character of this graph was at a snapshot of it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_crowd_restore_character(
    crowd: CrowdMut,
    character: ThrongCharacter,
    data: *const c_void,
    size: usize,
) -> ThrongStatus {
    crowd.changing(|own| {
        // SAFETY: the contract for arrays.
        let snapshot = unsafe { array(data.cast(), size, "data") }?;
        Ok(own.crowd.restore_character(character.id(), snapshot)?)
    })
}

/// The whole crowd, ids included, as JSON. It names every part, so it outlives edits to the graph and new releases.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_save(crowd: Option<&ThrongCrowd>, save: Option<&mut ThrongBytes>) -> ThrongStatus {
    reading(crowd, |own| bytes::replace(save, "save", own.crowd.save()))
}

/// As throng_crowd_save, for one character.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_save_character(
    crowd: Option<&ThrongCrowd>,
    character: ThrongCharacter,
    save: Option<&mut ThrongBytes>,
) -> ThrongStatus {
    reading(crowd, |own| bytes::replace(save, "save", own.crowd.save_character(character.id())?))
}

/// Replaces all characters with those of a save, under the ids that they had. Here and below, `dropped` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_load(
    crowd: CrowdMut,
    save: Text,
    dropped: Option<&mut MaybeUninit<ThrongDroppedList>>,
) -> ThrongStatus {
    loading(crowd, dropped, |own| Ok(own.crowd.load(save.read("save")?)?))
}

/// Loads a save of one character into any living one.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_load_character(
    crowd: CrowdMut,
    character: ThrongCharacter,
    save: Text,
    dropped: Option<&mut MaybeUninit<ThrongDroppedList>>,
) -> ThrongStatus {
    loading(crowd, dropped, |own| Ok(own.crowd.load_character(character.id(), save.read("save")?)?))
}

/// Switches to another graph. Every character keeps its id, and its state by name. Handles must be looked up anew, and
/// outputs are zero until the next evaluation.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_crowd_reload(
    crowd: CrowdMut,
    graph: *const ThrongGraph,
    dropped: Option<&mut MaybeUninit<ThrongDroppedList>>,
) -> ThrongStatus {
    // It may be the one that the crowd lent, so it is let go of before the crowd is changed.
    // SAFETY: the contract for objects.
    let graph = unsafe { graph.as_ref() }.cloned();
    loading(crowd, dropped, |own| {
        let graph = required(graph, "graph")?;
        let dropped = own.crowd.reload(&graph.0.graph)?;
        (own.lent_graph, own.graph) = (graph.clone().into(), graph);
        Ok(dropped)
    })
}

/// Starts or stops recording all that is done to characters but advancing them, for replicas.
/// Answers to rays are not recorded, so a replica needs the same ground or the same answers.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_record_deltas(crowd: CrowdMut, on: bool) -> ThrongStatus {
    crowd.changing(|own| {
        own.crowd.record_deltas(on);
        Ok(())
    })
}

/// The changes that were recorded since the last call. There are no bytes if there were none.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_take_delta(crowd: CrowdMut, delta: Option<&mut ThrongBytes>) -> ThrongStatus {
    crowd.changing(|own| {
        bytes::write(delta, "delta", |bytes| {
            own.crowd.take_delta(bytes);
            Ok(())
        })
    })
}

/// Does to this crowd what a delta says was done to another with the same graph. Applied before the same advance, it
/// keeps the two equal bit for bit. If the crowd refuses one change, the rest are still done.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_crowd_apply_delta(crowd: CrowdMut, data: *const c_void, size: usize) -> ThrongStatus {
    // SAFETY: the contract for arrays.
    crowd.changing(|own| Ok(own.crowd.apply_delta(unsafe { array(data.cast(), size, "data") }?)?))
}
