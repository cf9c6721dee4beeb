//! The actions that keep a character's whole state, or replace it.

use super::player::Player;
use super::saves::{Saves, check_kept};
use crate::print;
use crate::source::Loaded;
use std::mem::discriminant;
use throng::unstable::KeyPath;
use throng::{Dropped, Error, Result, Value};

impl Player<'_> {
    pub(super) fn snapshot(&mut self, name: &str) -> Result<()> {
        let mut bytes = Vec::new();
        self.crowd.snapshot_character(self.id, &mut bytes)?;
        check_kept("snapshots", self.progress.snapshots.len(), bytes.len())?;
        self.progress.snapshots.insert(name.into(), (bytes, self.progress.ramps.clone()));
        Ok(())
    }

    pub(super) fn restore(&mut self, name: &str) -> Result<()> {
        let unknown = || Error::unknown("earlier snapshot", name, self.progress.snapshots.keys().map(String::as_str));
        let (bytes, ramps) = self.progress.snapshots.get(name).ok_or_else(unknown)?;
        self.progress.ramps.clone_from(ramps);
        self.crowd.restore_character(self.id, bytes)
    }

    pub(super) fn save(&mut self, file: &str) -> Result<()> {
        if self.script.document.leads_outside(file) {
            return Err(Error::invalid("a script can save only within its own folder"));
        }
        self.saves.write(self.script.beside(file)?, self.crowd.save_character(self.id)?)
    }

    pub(super) fn load(&mut self, file: &str, place: &KeyPath) -> Result<()> {
        let path = self.script.beside(file)?;
        self.load_text(&self.saves.read(&path)?, place).map_err(|error| error.in_file(path))
    }

    pub(super) fn load_text(&mut self, save: &str, place: &KeyPath) -> Result<()> {
        let dropped = self.crowd.load_character(self.id, save)?;
        self.warn(&dropped, place);
        self.progress.ramps.clear();
        Ok(())
    }

    pub(super) fn reload(&mut self, file: &str, place: &KeyPath) -> Result<()> {
        let Loaded { graph, asset } = &self.script.graphs[file];
        let dropped = self.crowd.reload(graph)?;
        self.asset = asset;
        self.warn(&dropped, place);
        self.progress.ramps.retain(|name, ramp| {
            let is_alike = |value: Value| discriminant(&value) == discriminant(&ramp.to);
            graph.parameters().any(|own| own.name == name && own.is_settable && is_alike(own.default_value))
        });
        Ok(())
    }

    fn warn(&self, dropped: &[Dropped], place: &KeyPath) {
        if matches!(self.saves, Saves::Written) {
            for Dropped { part, cause, .. } in dropped {
                let warning = Error::invalid(format!("`{part}` is dropped: {cause}"));
                print::remark("warning", self.script.document.locate(place, warning));
            }
        }
    }
}
