//! A whole crowd under one script, with each character at its own point of it.

use super::Script;
use super::format::Action;
use super::player::{Player, Progress};
use super::saves::Saves;
use crate::source::Loaded;
use throng::{CharacterId, Crowd, Error, Result};

pub struct Troupe<'a> {
    /// It plays each character's part in turn.
    player: Player<'a>,
    members: Vec<(CharacterId, Progress)>,
}

impl<'a> Troupe<'a> {
    /// Spawns `characters` into an empty crowd.
    pub fn new(script: &'a Script, loaded: &'a Loaded, crowd: Crowd, characters: usize) -> Result<Self> {
        let uses_files = |action: &Action| matches!(action, Action::Save(_) | Action::Load(_) | Action::Reload(_));
        if let Some(cue) = script.cues.iter().find(|cue| uses_files(&cue.action)) {
            return Err(script.document.locate(&cue.place, Error::invalid("a crowd cannot save, load or reload here")));
        }
        let mut player = Player::first_of(crowd, 0, script, loaded, Saves::Written);
        let ids: Vec<_> = [player.id].into_iter().chain((1..characters).map(|_| player.crowd.spawn())).collect();
        Ok(Self { player, members: ids.into_iter().map(|id| (id, Progress::default())).collect() })
    }

    pub fn crowd(&mut self) -> &mut Crowd {
        &mut self.player.crowd
    }

    /// Puts a new character in the place of this one, at the script's start.
    pub fn restart(&mut self, member: usize) -> Result<CharacterId> {
        self.player.crowd.despawn(self.members[member].0)?;
        self.members[member] = (self.player.crowd.spawn_seeded(member as u32), Progress::default());
        Ok(self.members[member].0)
    }

    /// Carries out the steps that are due before the next advance. With `loops`, whoever is through starts again.
    pub fn prompt(&mut self, loops: bool) -> Result<()> {
        for member in 0..self.members.len() {
            if loops && self.members[member].1.frame == self.player.script.frames {
                self.restart(member)?;
            }
            let (id, progress) = &mut self.members[member];
            self.player.id = *id;
            std::mem::swap(&mut self.player.progress, progress);
            self.player.prompt()?;
            std::mem::swap(&mut self.player.progress, progress);
        }
        Ok(())
    }
}
