//! Crowds and their characters' lives. The other files have what is done to them.

mod access;

mod parameters;

mod commands;

mod work;

mod outputs;

mod events;

mod queries;

mod rays;

mod detail;

mod state;

use crate::allocator::ThrongAllocator;
use crate::graph::ThrongGraph;
use crate::pointers::{Options, array, array_mut, create, defaults, fill, options_or_defaults, put, required};
use crate::scheduler::ThrongScheduler;
use crate::status::{Failure, Result, ThrongStatus};
use crate::text::Text;
use access::{CrowdMut, Inner, ThrongCrowd, reading};
use bytemuck::{Pod, Zeroable};
use outputs::ThrongOutput;
use std::mem::MaybeUninit;
use std::sync::Arc;
use throng::{Backend, CharacterId, Crowd, CrowdOptions};

/// A character of one crowd. It is never valid again once the character is despawned, and all zeros never is.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct ThrongCharacter {
    /// Its place in the crowd's buffers. Places count from 0, and are reused.
    pub index: u32,
    /// Tells it from others that have had the place.
    pub generation: u32,
}

impl ThrongCharacter {
    #[inline]
    fn id(self) -> CharacterId {
        bytemuck::cast(self)
    }
}

/// # Safety
/// As [`array`].
unsafe fn ids<'a>(characters: *const ThrongCharacter, count: usize) -> Result<&'a [CharacterId]> {
    // SAFETY: passed on to the caller.
    unsafe { array(characters, count, "characters") }.map(bytemuck::cast_slice)
}

/// How a crowd is run. None of it changes any result.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct ThrongCrowdOptions {
    pub size: usize,
    /// What is worked out and kept for each character, eight at most. Default: the first skin's matrices. A host that
    /// always gives its own targets needs none.
    pub outputs: *const ThrongOutput,
    pub output_count: usize,
    /// Default: null, and the calling thread does all the work.
    pub scheduler: *const ThrongScheduler,
    /// Default: no functions, for the C library's memory.
    pub allocator: ThrongAllocator,
    /// The instruction set: `avx512`, `avx2` or `portable`. Default: null, for the fastest that the processor has.
    pub backend: Text,
    /// The average number of events in one advance that room is made for. An advance with more allocates. Default: 4.
    pub events_per_character: usize,
    /// Keeps the outputs of the frame before too, for motion vectors.
    pub keep_previous: bool,
}

impl Default for ThrongCrowdOptions {
    fn default() -> Self {
        Self {
            size: size_of::<Self>(),
            outputs: &ThrongOutput::FIRST_SKIN,
            output_count: 1,
            scheduler: std::ptr::null(),
            allocator: ThrongAllocator::default(),
            backend: Text::NULL,
            events_per_character: 4,
            keep_previous: false,
        }
    }
}

// SAFETY: it begins with its size.
unsafe impl Options for ThrongCrowdOptions {
    const DEFAULTS: &str = "throng_crowd_defaults";
}

impl ThrongCrowdOptions {
    fn read(&self) -> Result<CrowdOptions> {
        // SAFETY: the contract for arrays and objects.
        let (outputs, scheduler) =
            unsafe { (array(self.outputs, self.output_count, "outputs")?, self.scheduler.as_ref()) };
        let outputs = outputs.iter().map(|output| output.read()).collect::<Result<Vec<_>>>()?;
        let mut options = CrowdOptions::default()
            .threads(1)
            .outputs(outputs)
            .events_per_character(self.events_per_character)
            .keep_previous(self.keep_previous);
        if let Some(scheduler) = scheduler {
            options = options.scheduler(scheduler.0.clone());
        }
        if let Some(allocator) = self.allocator.read()? {
            options = options.allocator(Arc::new(allocator));
        }
        if let Some(name) = self.backend.optional("backend")? {
            let known = Backend::available().map(Backend::name).collect::<Vec<_>>().join("`, `");
            let missing = || Failure::argument(format!("this processor has no back end `{name}`, only `{known}`"));
            options = options.backend(Backend::from_name(name).ok_or_else(missing)?);
        }
        Ok(options)
    }
}

/// What a crowd is just now.
#[repr(C)]
pub struct ThrongCrowdInfo {
    /// The graph that it runs, lent until it is reloaded or destroyed.
    pub graph: *const ThrongGraph,
    /// How many characters are alive.
    pub character_count: usize,
    /// The name of its instruction set, lent until it is destroyed.
    pub backend: Text,
    /// How many floats one instruction works on.
    pub lanes: usize,
}

/// Fills options for a crowd.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_crowd_defaults(options: *mut ThrongCrowdOptions, size: usize) -> ThrongStatus {
    // SAFETY: the contract for options.
    unsafe { defaults(options, size) }
}

/// Makes an empty crowd. `options` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_crowd_create(
    graph: Option<&ThrongGraph>,
    options: *const ThrongCrowdOptions,
    crowd: Option<&mut MaybeUninit<Option<Box<ThrongCrowd>>>>,
) -> ThrongStatus {
    create(crowd, "crowd", || {
        // SAFETY: the contract for options.
        let (graph, options) = (required(graph, "graph")?, unsafe { options_or_defaults(options) }?);
        Ok(ThrongCrowd::new(Inner::new(Crowd::with_options(&graph.0.graph, options.read()?)?, graph.clone())))
    })
}

/// Destroys a crowd. One that is in the middle of a call is left alone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_crowd_destroy(crowd: *mut ThrongCrowd) {
    // SAFETY: the contract for objects.
    unsafe { ThrongCrowd::destroy(crowd) }
}

/// Describes a crowd.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_info(
    crowd: Option<&ThrongCrowd>,
    info: Option<&mut MaybeUninit<ThrongCrowdInfo>>,
) -> ThrongStatus {
    reading(crowd, |Inner { crowd, lent_graph, backend, .. }| {
        let (graph, character_count, lanes) = (Arc::as_ptr(lent_graph), crowd.len(), crowd.backend().lanes());
        put(info, "info", || Ok(ThrongCrowdInfo { graph, character_count, backend: Text::of(backend), lanes }))
    })
}

/// Makes room for `count` more characters, so that spawning them asks the options' allocator for nothing.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_reserve(crowd: CrowdMut, count: usize) -> ThrongStatus {
    crowd.changing(|own| Ok(own.crowd.reserve(count)?))
}

/// Adds `count` characters, and writes their ids. Random choices follow from `seeds`, one each. If that is null, each
/// one's seed is the number of those spawned before it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_crowd_spawn(
    crowd: CrowdMut,
    seeds: *const u32,
    characters: *mut ThrongCharacter,
    count: usize,
) -> ThrongStatus {
    crowd.changing(|Inner { crowd, .. }| {
        // SAFETY: the contract for arrays.
        let (seeds, places) = unsafe {
            let seeds = array(seeds, if seeds.is_null() { 0 } else { count }, "seeds")?;
            (seeds, array_mut(characters.cast::<MaybeUninit<CharacterId>>(), count, "characters")?)
        };
        crowd.reserve(count)?;
        for (index, place) in places.iter_mut().enumerate() {
            place.write(if let Some(&seed) = seeds.get(index) { crowd.spawn_seeded(seed) } else { crowd.spawn() });
        }
        Ok(())
    })
}

/// Removes a character. Its outputs become zeros, and the ranged events that it has open end with the next advance.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_despawn(crowd: CrowdMut, character: ThrongCharacter) -> ThrongStatus {
    crowd.changing(|own| Ok(own.crowd.despawn(character.id())?))
}

/// Whether a character is alive.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_contains(
    crowd: Option<&ThrongCrowd>,
    character: ThrongCharacter,
    is_alive: Option<&mut MaybeUninit<bool>>,
) -> ThrongStatus {
    reading(crowd, |own| put(is_alive, "is_alive", || Ok(own.crowd.contains(character.id()))))
}

/// Lists the living characters, in the order of their places.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_crowd_characters(
    crowd: Option<&ThrongCrowd>,
    characters: *mut ThrongCharacter,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> ThrongStatus {
    // SAFETY: the contract for arrays.
    reading(crowd, |own| unsafe { fill((characters.cast(), capacity), "characters", count, own.crowd.characters()) })
}
