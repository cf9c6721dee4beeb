//! What an advance gives: events and root motion.

use super::ThrongCharacter;
use super::access::{ThrongCrowd, reading};
use crate::graph::handle::{ThrongName, ThrongNode};
use crate::pointers::{fill, put};
use crate::status::ThrongStatus;
use std::mem::MaybeUninit;
use throng::{EventKind, RootMotion};

/// What an event reports.
/// cbindgen:rename-all=ScreamingSnakeCase
#[repr(u32)]
#[expect(clippy::enum_variant_names, reason = "C has one scope for all constants")]
pub enum ThrongEventKind {
    /// A clip passed one of its point events.
    ThrongEventPoint,
    /// A clip entered one of its ranged events.
    ThrongEventRangeBegin,
    /// A ranged event is over, whether its clip left it or was itself left.
    ThrongEventRangeEnd,
    /// A clip with `notify` began to play. The name is the clip's.
    ThrongEventStarted,
    /// A slot's action, or a clip with `notify`, reached its end. The name is the clip's.
    ThrongEventFinished,
    /// A slot's action, or a clip with `notify`, was cut short. The name is the clip's.
    ThrongEventInterrupted,
    /// A state machine entered a state. The name is the state's.
    ThrongEventEntered,
    /// A state machine left a state. The name is the state's.
    ThrongEventExited,
    /// The condition of an `emit` became true.
    ThrongEventEmitted,
    /// The character had too many events, and some were dropped.
    ThrongEventOverflow,
}

impl From<EventKind> for ThrongEventKind {
    fn from(kind: EventKind) -> Self {
        match kind {
            EventKind::Point => Self::ThrongEventPoint,
            EventKind::RangeBegin => Self::ThrongEventRangeBegin,
            EventKind::RangeEnd => Self::ThrongEventRangeEnd,
            EventKind::Started => Self::ThrongEventStarted,
            EventKind::Finished => Self::ThrongEventFinished,
            EventKind::Interrupted => Self::ThrongEventInterrupted,
            EventKind::Entered => Self::ThrongEventEntered,
            EventKind::Exited => Self::ThrongEventExited,
            EventKind::Emitted => Self::ThrongEventEmitted,
            EventKind::Overflow => Self::ThrongEventOverflow,
            _ => unreachable!("{kind:?} has no form in C"),
        }
    }
}

/// Something that happened to one character.
#[repr(C)]
pub struct ThrongEvent {
    pub character: ThrongCharacter,
    pub kind: ThrongEventKind,
    /// The event's name, or that of the clip or state that it is about.
    pub name: ThrongName,
    /// The node that fired it. It is null for an emitted event and an overflow.
    pub node: ThrongNode,
    /// The final weight of the clip or state machine that fired it.
    pub weight: f32,
    /// Seconds from the start of the advance.
    pub time: f32,
    /// The `values` of an emitted event, then zeros.
    pub values: [f32; 4],
}

/// One advance's travel, in the character's own space as that advance began.
#[repr(C)]
pub struct ThrongRootMotion {
    /// Metres. It includes every whole loop that the advance crossed.
    pub translation: [f32; 3],
    /// The turn that follows.
    pub rotation: [f32; 4],
}

/// Lists the last advance's events. First come those that commands caused, and then each character's, in the order of
/// their places and in order of time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_crowd_events(
    crowd: Option<&ThrongCrowd>,
    events: *mut ThrongEvent,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> ThrongStatus {
    reading(crowd, |own| {
        let tables = own.tables();
        let list = own.crowd.events().iter().map(|event| ThrongEvent {
            character: bytemuck::cast(event.character()),
            kind: event.kind().into(),
            name: ThrongName::of(tables, event.name()),
            node: ThrongNode::of(tables, event.node()),
            weight: event.weight(),
            time: event.time(),
            values: event.values(),
        });
        // SAFETY: the contract for arrays.
        unsafe { fill((events, capacity), "events", count, list) }
    })
}

/// The root motion that a character's last advance extracted.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_root_motion(
    crowd: Option<&ThrongCrowd>,
    character: ThrongCharacter,
    motion: Option<&mut MaybeUninit<ThrongRootMotion>>,
) -> ThrongStatus {
    reading(crowd, |own| {
        let RootMotion { translation, rotation, .. } = own.crowd.root_motion(character.id())?;
        put(motion, "motion", || Ok(ThrongRootMotion { translation, rotation }))
    })
}
