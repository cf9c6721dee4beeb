//! What one call asks of a crowd: checking it, and running it alone or with that of other crowds.

use super::detail::Pacing;
use super::job::{self, Job};
use super::{CharacterId, Crowd, Target, advance};
use crate::{Error, Result, Transform};
use std::borrow::BorrowMut;
use throng_core::run::{Distinct, Grades, MAX_OUTPUTS, Posing};

/// What [`Crowd::run`] is to do. The crowd's methods of the same names are short for the plain cases.
#[derive(Debug)]
#[must_use = "work does nothing until a crowd runs it"]
pub struct Work<'a, 'b> {
    pub(super) dt: Option<f32>,
    pub(super) makes_poses: bool,
    /// Without a list, it is for everyone.
    pub(super) characters: Option<&'a [CharacterId]>,
    pub(super) physics: Option<&'a [Option<&'a [Transform]>]>,
    pub(super) targets: Option<&'a mut [Target<'b>]>,
    pub(super) skipped: Option<Skipped>,
}

/// What becomes of the characters whose pose has not changed, because their level has skipped them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Skipped {
    /// They are written like the others, so the buffer may hold anything beforehand.
    WriteAgain,
    /// Their bytes are left alone, and the host is told who they are.
    Leave,
}

impl<'a, 'b> Work<'a, 'b> {
    /// As [`Crowd::update`].
    pub fn update(dt: f32) -> Self {
        Self { dt: Some(dt), ..Self::evaluate_all() }
    }

    /// As [`Crowd::advance`].
    pub fn advance(dt: f32) -> Self {
        Self { makes_poses: false, ..Self::update(dt) }
    }

    /// As [`Crowd::evaluate_all`].
    pub fn evaluate_all() -> Self {
        Self { dt: None, makes_poses: true, characters: None, physics: None, targets: None, skipped: None }
    }

    /// As [`Crowd::evaluate`].
    pub fn evaluate(characters: &'a [CharacterId]) -> Self {
        Self { characters: Some(characters), ..Self::evaluate_all() }
    }

    /// As [`Crowd::evaluate_after_physics`].
    pub fn evaluate_after_physics(characters: &'a [CharacterId], poses: &'a [Option<&'a [Transform]>]) -> Self {
        Self { physics: Some(poses), ..Self::evaluate(characters) }
    }

    /// Writes the host's buffers, eight at most, and leaves the crowd's own outputs alone. Each pose is made once.
    pub fn to(self, targets: &'a mut [Target<'b>]) -> Self {
        Self { targets: Some(targets), ..self }
    }

    /// Chooses what becomes of characters whose pose has not changed since it was last written. For the host's
    /// buffers, [`Detail::new_pose`](super::Detail::new_pose) tells them from the others.
    ///
    /// They are written again by default, unless the work is for everyone and for the crowd's own outputs.
    pub fn skipped(self, skipped: Skipped) -> Self {
        Self { skipped: Some(skipped), ..self }
    }

    /// The length of its advance. A denormal is zero on some hosts, so it is on all.
    #[inline]
    pub(super) fn seconds(&self) -> Option<f32> {
        self.dt.map(|dt| if dt < f32::MIN_POSITIVE { 0.0 } else { dt })
    }

    fn again(&mut self) -> Work<'_, 'b> {
        Work { targets: self.targets.as_deref_mut(), ..*self }
    }
}

impl Crowd {
    /// Advances every character by `dt` seconds and evaluates it, a block of them at a time.
    pub fn update(&mut self, dt: f32) -> Result<()> {
        self.run(Work::update(dt))
    }

    /// Does some work. After an error, nothing has changed.
    pub fn run(&mut self, mut work: Work) -> Result<()> {
        self.check(&mut work)?;
        job::run_alone(Job::new(self, work));
        self.end_work();
        Ok(())
    }

    /// Does the work of several crowds, of any graphs, in one hand-off to the first crowd's threads. So small crowds
    /// keep them as busy as a large one. After an error, no crowd has changed.
    pub fn run_together(all: &mut [(&mut Crowd, Work)]) -> Result<()> {
        for (index, (crowd, work)) in all.iter_mut().enumerate() {
            crowd.check(work).map_err(|error| error.within(format_args!("crowd {index}")))?;
        }
        job::run_together(all.iter_mut().map(|(crowd, work)| Job::new(crowd, work.again())));
        all.iter_mut().for_each(|(crowd, _)| crowd.end_work());
        Ok(())
    }

    /// [Updates](Crowd::update) several crowds [together](Crowd::run_together).
    pub fn update_together(crowds: &mut [impl BorrowMut<Crowd>], dt: f32) -> Result<()> {
        advance::check_dt(dt)?;
        crowds.iter_mut().for_each(|crowd| crowd.borrow_mut().list_everyone());
        job::run_together(crowds.iter_mut().map(|crowd| Job::new(crowd.borrow_mut(), Work::update(dt))));
        crowds.iter_mut().for_each(|crowd| crowd.borrow_mut().end_work());
        Ok(())
    }

    /// Readies the levels and the previous outputs for some work that has been checked.
    #[inline]
    pub(super) fn begin_work(&mut self, work: &Work) {
        if let Some(pacing) = &mut self.pacing {
            pacing.plan(work, &self.roster.generations, &self.chosen);
        }
        if let Some(previous) = &mut self.previous {
            previous.begin(work, self.pacing.is_none(), &mut self.buffers);
        }
    }

    /// The counterpart of [`Crowd::begin_work`], once the work is done.
    #[inline]
    fn end_work(&mut self) {
        self.workers.merge_events();
        if let Some(previous) = self.previous.as_mut().filter(|previous| previous.is_writing) {
            let pacing = self.pacing.as_deref();
            let listed: &Distinct = if previous.is_listed { &self.chosen } else { &self.everyone };
            let places = pacing.and_then(Pacing::narrowed).unwrap_or(listed).as_slice().iter().map(|&at| at as usize);
            let is_posed = |&index: &usize| pacing.is_none_or(|pacing| pacing.of(index).posing != Posing::Skip);
            previous.end(places.filter(is_posed), &self.buffers);
        }
        self.pacing.iter_mut().for_each(|pacing| pacing.finish());
    }

    /// Checks some work and lists its characters.
    fn check(&mut self, work: &mut Work) -> Result<()> {
        work.dt.map_or(Ok(()), advance::check_dt)?;
        if let (Some(characters), Some(poses)) = (work.characters, work.physics) {
            self.check_poses(characters, poses)?;
        }
        match work.characters {
            Some(characters) => self.choose(characters)?,
            None => self.list_everyone(),
        }
        let Some(targets) = &mut work.targets else { return Ok(()) };
        let (count, most) = (targets.len(), MAX_OUTPUTS - 1);
        if count > most {
            return Err(Error::limit(format!("one call writes {most} targets at most, not {count}")));
        }
        if count > 0 && !work.makes_poses {
            return Err(Error::argument("an advance makes no pose, so it has nothing to write"));
        }
        let places = if work.characters.is_some() { &self.chosen } else { &self.everyone }.as_slice();
        targets.iter_mut().enumerate().try_for_each(|(index, target)| {
            let name = |error: Error| if count > 1 { error.within(format_args!("target {index}")) } else { error };
            target.fit(&self.graph, places.iter().map(|&place| place as usize)).map_err(name)
        })
    }

    fn list_everyone(&mut self) {
        if !std::mem::replace(&mut self.knows_everyone, true) {
            self.everyone.clear();
            self.roster.living().for_each(|id| _ = self.everyone.push(id.index() as u32));
        }
    }

    fn choose(&mut self, characters: &[CharacterId]) -> Result<()> {
        self.chosen.clear();
        for &id in characters {
            if !self.chosen.push(self.roster.index(id)? as u32) {
                return Err(Error::argument(format!("character {} is listed twice", id.index())));
            }
        }
        Ok(())
    }
}
