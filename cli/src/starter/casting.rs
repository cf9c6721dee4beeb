//! Which clip plays which part: by its name, and where no name tells, by what its feet do.

use super::rig::Rig;
use crate::names::words;
use throng::asset::{Asset, Clip};

/// From the slowest up, each with the metres a second to assume where the feet do not show a speed.
const GAITS: [(&[&str], f32); 4] = [
    (&["walk", "walking", "move", "moving"], 1.4),
    (&["jog", "jogging", "trot"], 3.0),
    (&["run", "running"], 4.0),
    (&["sprint", "sprinting", "gallop"], 6.0),
];
const IDLE: &[&str] = &["idle", "idling"];
const JUMP: &[&str] = &["jump", "jumping", "air", "fall", "falling"];
const TAKE_OFF: &[&str] = &["start", "begin", "takeoff", "anticipation"];
const LANDING: &[&str] = &["land", "landing"];
/// What makes a clip another than the plain standing or forward cycle.
#[rustfmt::skip]
const VARIANTS: &[&str] = &[
    "back", "backward", "backwards", "bwd", "left", "right", "strafe", "turn", "start", "stop", "to", "jump", "air",
    "fall", "crouch", "crouching", "crawl", "sit", "sitting", "lie", "swim", "swimming", "attack",
];
/// What says nothing of how a clip differs from another.
const NOISE: &[&str] = &["loop", "cycle", "fwd", "forward", "forwards"];
const LOOPS: &[&str] = &["loop", "cycle", "idle", "walk", "walking", "run", "running"];
const ENDINGS: &[&str] = &["death", "die", "dying", "dead"];
/// What a character can do with its arms while it walks.
#[rustfmt::skip]
const GESTURES: &[&str] = &[
    "wave", "waving", "punch", "shoot", "reload", "throw", "point", "salute", "cheer", "drink", "interact",
];
/// The most clips whose feet are studied, where no name tells.
const MAX_STUDIED: usize = 8;
/// Below this share of the rig's size a second, steps are fidgeting and no gait.
const SLOWEST: f64 = 0.1;

pub struct Cast<'a> {
    pub idle: Option<&'a str>,
    /// By rising speed.
    pub gaits: Vec<Gait<'a>>,
    pub speeds_are_measured: bool,
    /// There are several gaits, which their feet can keep in step.
    pub steps_in_turn: bool,
    pub jump: Option<Jump<'a>>,
    /// Every clip without another part.
    pub actions: Vec<Action<'a>>,
    /// The actions that can also play on the upper body alone.
    pub gestures: Vec<&'a str>,
    pub travelling_joint: Option<&'a str>,
}

pub struct Gait<'a> {
    pub clip: &'a str,
    /// Metres a second, to three digits.
    pub speed: f32,
}

pub struct Jump<'a> {
    pub start: Option<&'a str>,
    pub air: &'a str,
    pub air_loops: bool,
    pub land: Option<&'a str>,
}

pub struct Action<'a> {
    pub clip: &'a str,
    pub loops: bool,
    pub holds: bool,
}

#[derive(Clone)]
struct Named<'a> {
    clip: &'a Clip,
    words: Vec<String>,
}

impl Named<'_> {
    fn has(&self, any: &[&str]) -> bool {
        self.words.iter().any(|word| any.contains(&word.as_str()))
    }
}

/// The clips that have no part yet.
struct Pool<'a>(Vec<Named<'a>>);

impl<'a> Pool<'a> {
    /// Of those that fit, the one whose name says the least else.
    fn take(&mut self, fits: impl Fn(&Named) -> bool) -> Option<&'a Clip> {
        let length = |named: &Named| named.words.iter().filter(|word| !NOISE.contains(&word.as_str())).count();
        let fitting = self.0.iter().enumerate().filter(|(_, named)| named.clip.duration > 0.0 && fits(named));
        let (index, _) = fitting.min_by_key(|(_, named)| length(named))?;
        Some(self.0.remove(index).clip)
    }

    fn take_jump(&mut self) -> Option<Jump<'a>> {
        let before = self.0.clone();
        let mut take = |fits: &dyn Fn(&Named) -> bool| self.take(fits).map(|clip| clip.name.as_str());
        let start = take(&|named| named.has(JUMP) && named.has(TAKE_OFF));
        let land = take(&|named| named.has(LANDING));
        let held = take(&|named| named.has(JUMP) && named.has(&["loop", "idle", "falling"]));
        // A jump in one piece is an action.
        let air = held.or_else(|| take(&|named| named.has(JUMP) && land.is_some()));
        if air.is_none() {
            self.0 = before;
        }
        air.map(|air| Jump { start, air, air_loops: held.is_some(), land })
    }
}

impl<'a> Cast<'a> {
    pub fn of(asset: &'a Asset, rig: &Rig<'a>) -> Self {
        // Blender's FBX files put the armature's name before each clip's.
        let own_words = |name: &str| words(name.split_once('|').map_or(name, |(_, own)| own));
        let mut pool = Pool(asset.clips().iter().map(|clip| Named { clip, words: own_words(&clip.name) }).collect());
        let plain = |part| move |named: &Named| named.has(part) && !named.has(VARIANTS);
        let pace = |clip: &Clip| {
            let speed = rig.steps(clip)?.speed;
            (f64::from(speed) > SLOWEST * rig.size).then(|| rounded(speed))
        };
        let mut gaits: Vec<(&Clip, f32)> =
            GAITS.iter().filter_map(|&(names, speed)| Some((pool.take(plain(names))?, speed))).collect();
        let mut idle = pool.take(plain(IDLE));
        let is_unexplained = |named: &Named| ![VARIANTS, ENDINGS, GESTURES].iter().any(|known| named.has(known));
        if gaits.is_empty() && pool.0.len() <= MAX_STUDIED {
            gaits.extend(pool.take(|named| is_unexplained(named) && pace(named.clip).is_some()).zip(Some(GAITS[0].1)));
        }
        if idle.is_none() && gaits.is_empty() {
            idle = pool.take(is_unexplained).or_else(|| (!pool.0.is_empty()).then(|| pool.0.remove(0).clip));
        } else if idle.is_none() && pool.0.len() <= MAX_STUDIED && !rig.legs.is_empty() {
            idle = pool.take(|named| is_unexplained(named) && rig.steps(named.clip).is_none());
        }
        let travelling_joint = rig.travelling_joint(&gaits.iter().map(|&(clip, _)| clip).collect::<Vec<_>>());

        let paces: Option<Vec<f32>> = gaits.iter().map(|(clip, _)| pace(clip)).collect();
        let paces = paces.filter(|paces| paces.is_sorted_by(|slower, faster| slower < faster));
        for (gait, pace) in gaits.iter_mut().zip(paces.iter().flatten()) {
            gait.1 = *pace;
        }
        let jump = pool.take_jump();
        let is_gesture = |named: &&Named| rig.spine.is_some() && named.has(GESTURES) && !named.has(LOOPS);
        let action = |named: &Named<'a>| {
            let holds = named.has(ENDINGS) || named.clip.duration == 0.0;
            Action { clip: &named.clip.name, loops: !holds && named.has(LOOPS) && !named.has(&["to"]), holds }
        };
        Self {
            idle: idle.map(|clip| clip.name.as_str()),
            speeds_are_measured: paces.is_some(),
            steps_in_turn: paces.is_some() && gaits.len() > 1,
            gaits: gaits.iter().map(|&(clip, speed)| Gait { clip: &clip.name, speed }).collect(),
            jump,
            actions: pool.0.iter().map(action).collect(),
            gestures: pool.0.iter().filter(is_gesture).map(|named| named.clip.name.as_str()).collect(),
            travelling_joint,
        }
    }
}

/// To three digits.
pub fn rounded(number: f32) -> f32 {
    format!("{number:.2e}").parse().unwrap_or(number)
}
