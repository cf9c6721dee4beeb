//! Which places hold a character, and ids that go stale.

use crate::{Error, ErrorKind, Result};
use bytemuck::{Pod, Zeroable};

/// A character of one crowd. It is never valid again once the character is despawned.
///
/// Crowds that spawn and despawn alike give equal ids, so a replica knows its characters by the server's. It is plain
/// bytes, its place and then a generation, so a host can keep it anywhere. All zeros is no character.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct CharacterId {
    index: u32,
    generation: u32,
}

impl CharacterId {
    /// Its place in the crowd's buffers. Places count from 0, and those of despawned characters are reused.
    #[inline]
    pub fn index(self) -> usize {
        self.index as usize
    }

    pub(super) fn generation(self) -> u32 {
        self.generation
    }

    /// The character in a place of this generation, if there is one.
    #[inline]
    pub(super) fn at(index: usize, generation: u32) -> Option<Self> {
        (generation & 1 == 1).then_some(Self { index: index as u32, generation })
    }
}

#[derive(Default)]
pub(super) struct Roster {
    /// For each place, how often it has been taken or left. It is odd while a character is there.
    pub generations: Vec<u32>,
    pub free: Vec<u32>,
    living: usize,
}

impl Roster {
    pub(super) fn add(&mut self) -> CharacterId {
        let index = self.free.pop().unwrap_or_else(|| {
            self.generations.push(0);
            // So that despawning never allocates.
            self.free.reserve(self.generations.len());
            u32::try_from(self.generations.len() - 1).expect("memory runs out before 2^32 characters")
        });
        self.generations[index as usize] += 1;
        self.living += 1;
        CharacterId { index, generation: self.generations[index as usize] }
    }

    pub(super) fn remove(&mut self, id: CharacterId) -> Result<usize> {
        let index = self.index(id)?;
        self.generations[index] = id.generation.wrapping_add(1);
        // A place whose count has run out is retired, or old ids would come back to life.
        self.free.extend((self.generations[index] != 0).then_some(id.index));
        self.living -= 1;
        Ok(index)
    }

    /// Takes on another roster's places. The `free` ones are distinct, and hold no character.
    pub(super) fn replace(&mut self, generations: impl Iterator<Item = u32>, free: impl Iterator<Item = u32>) {
        self.generations.clear();
        self.generations.extend(generations);
        self.free.clear();
        self.free.reserve(self.generations.len());
        self.free.extend(free);
        self.living = self.living().count();
    }

    #[inline]
    pub(super) fn index(&self, id: CharacterId) -> Result<usize> {
        let is_alive = id.generation & 1 == 1 && self.generations.get(id.index()) == Some(&id.generation);
        if is_alive { Ok(id.index()) } else { Err(stale(id)) }
    }

    pub(super) fn living(&self) -> impl Iterator<Item = CharacterId> + Clone {
        self.generations.iter().enumerate().filter_map(|(index, &generation)| CharacterId::at(index, generation))
    }

    pub(super) fn len(&self) -> usize {
        self.living
    }
}

#[cold]
fn stale(id: CharacterId) -> Error {
    Error::new(ErrorKind::StaleCharacter, format!("character {} has been despawned", id.index))
}
