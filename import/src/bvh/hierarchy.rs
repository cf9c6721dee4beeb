//! The `HIERARCHY` section: joints, their offsets and the channels that each has in a frame.

use super::words::Words;
use glam::DVec3;
use throng_core::asset::Skeleton;
use throng_core::{Error, Result};

pub struct Bone<'a> {
    pub name: &'a str,
    pub parent: Option<usize>,
    pub offset: DVec3,
    pub channels: Vec<Channel>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Channel {
    pub kind: Kind,
    pub axis: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Position,
    Rotation,
    Scale,
}

/// Reads up to and including the word `MOTION`. Parents come before their children.
pub fn read<'a>(words: &mut Words<'a>) -> Result<Vec<Bone<'a>>> {
    words.expect("HIERARCHY")?;
    let mut bones: Vec<Bone> = Vec::new();
    let mut open = None;
    loop {
        match (words.next().to_ascii_uppercase().as_str(), open) {
            ("ROOT", None) | ("JOINT", Some(_)) => {
                if bones.len() == Skeleton::MAX_JOINTS {
                    return Err(Error::limit(format!(
                        "the skeleton passes the limit of {} joints",
                        Skeleton::MAX_JOINTS
                    )));
                }
                bones.push(bone(words, open)?);
                open = Some(bones.len() - 1);
            }
            ("END" | "ENDSITE", Some(_)) => {
                words.name();
                words.expect("{")?;
                offset(words)?;
                words.expect("}")?;
            }
            ("}", Some(bone)) => open = bones[bone].parent,
            ("MOTION", None) if !bones.is_empty() => return Ok(bones),
            (_, Some(bone)) => {
                return Err(words.unexpected(&format!("`JOINT`, `End Site` or the `}}` of `{}`", bones[bone].name)));
            }
            (_, None) => return Err(words.unexpected(if bones.is_empty() { "`ROOT`" } else { "`MOTION`" })),
        }
    }
}

fn bone<'a>(words: &mut Words<'a>, parent: Option<usize>) -> Result<Bone<'a>> {
    let name = words.name();
    words.expect("{")?;
    let mut bone = Bone { name, parent, offset: offset(words)?, channels: Vec::new() };
    let count = if words.accept("CHANNELS") { words.count()? } else { 0 };
    for _ in 0..count {
        let word = words.next();
        let channel = channel(word).ok_or_else(|| words.unexpected("a channel such as `Xposition` or `Zrotation`"))?;
        // Rotations such as Z, X, Z may name an axis twice.
        let repeats = bone.channels.iter().filter(|&&other| other == channel).count();
        if repeats > usize::from(channel.kind == Kind::Rotation) {
            return Err(words.fault(format!("joint `{name}` repeats the channel `{word}`")));
        }
        bone.channels.push(channel);
    }
    Ok(bone)
}

fn offset(words: &mut Words) -> Result<DVec3> {
    words.expect("OFFSET")?;
    Ok(DVec3::new(words.number()?, words.number()?, words.number()?))
}

fn channel(word: &str) -> Option<Channel> {
    let word = word.to_ascii_lowercase();
    let (axis, kind) = word.split_at_checked(1)?;
    let kind = match kind {
        "position" => Kind::Position,
        "rotation" => Kind::Rotation,
        "scale" => Kind::Scale,
        _ => return None,
    };
    Some(Channel { kind, axis: "xyz".find(axis)? })
}
