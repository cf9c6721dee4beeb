//! The file: a header, the graph, the rig, the clips and a checksum.

use super::compress::{PackedClip, PackedTrack};
use super::residuals;
use super::wire::{Reader, Writer};
use crate::asset::{Asset, ClipEvent, Curve, Joint, Matrix3x4, Skeleton, Skin};
use crate::bake::{Part, Target, Value};
use crate::{Error, Result};

/// How every pack begins. The first byte is no text, and the last shows whether line ends were converted.
pub const MAGIC: [u8; 8] = *b"\x89throng\n";
const VERSION: u32 = 1;
/// The bytes of the magic, the version and the length; and of the checksum.
const HEADER: usize = 20;
const CHECKSUM: usize = 4;
/// What a track animates, by the low two bits of its tag. The fourth is a curve.
const PARTS: [Part; 3] = [Part::Translation, Part::Rotation, Part::Scale];
/// The bit of a tag that says the track moves.
const MOVING: u8 = 4;

/// A pack of a graph's text, the rig of `asset`, and `clips` in place of its own.
pub fn write(graph: &str, asset: &Asset, clips: &[PackedClip]) -> Result<Vec<u8>> {
    check_counts(asset.curves().len(), clips.len())?;
    let mut out = Writer([&MAGIC[..], &VERSION.to_le_bytes(), &[0; 8]].concat());
    out.text(graph);
    write_rig(&mut out, asset);
    out.list(clips, write_clip);
    let mut bytes = out.0;
    let length = (bytes.len() + CHECKSUM) as u64;
    bytes[HEADER - 8..HEADER].copy_from_slice(&length.to_le_bytes());
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    Ok(bytes)
}

/// The graph's text and the asset in a pack, which may lie at any address.
pub fn read(bytes: &[u8]) -> Result<(&str, Asset)> {
    read_body(&mut Reader(body(bytes)?)).map_err(|error| error.within("the pack is malformed"))
}

/// What lies between the header and the checksum, if both are right.
fn body(bytes: &[u8]) -> Result<&[u8]> {
    let fault = |cause: String| Err(Error::invalid(cause));
    if bytes.is_empty() || !bytes.iter().zip(MAGIC).all(|(&byte, magic)| byte == magic) {
        return fault("this is not a throng pack".into());
    }
    let size = bytes.len() as u64;
    let Some((content, &checksum)) = bytes.split_last_chunk().filter(|(content, _)| content.len() >= HEADER) else {
        return fault(format!("the pack is cut off after {size} bytes"));
    };
    let field = |at: usize, length| content[at..at + length].iter().rfold(0, |high, &low| high << 8 | u64::from(low));
    let (version, length) = (field(MAGIC.len(), 4), field(HEADER - 8, 8));
    if !(1..=VERSION.into()).contains(&version) {
        Err(Error::version("this pack", version.into(), VERSION.into()))
    } else if size < length {
        fault(format!("the pack is cut off after {size} of its {length} bytes"))
    } else if size > length {
        fault(format!("the pack should have {length} bytes, but has {size}"))
    } else if crc32fast::hash(content) != u32::from_le_bytes(checksum) {
        fault("the pack is damaged: its checksum is wrong".into())
    } else {
        Ok(&content[HEADER..])
    }
}

fn read_body<'a>(input: &mut Reader<'a>) -> Result<(&'a str, Asset)> {
    let (graph, mut asset, clips) = (input.text()?, read_rig(input)?, input.number()?);
    check_counts(0, clips)?;
    for index in 0..clips {
        let clip = read_clip(input).and_then(|clip| clip.unpack());
        asset.add_clip(clip.map_err(|error| error.within(format_args!("clip {index}")))?)?;
    }
    if input.0.is_empty() { Ok((graph, asset)) } else { Err(Error::invalid("it goes on after its last clip")) }
}

fn check_counts(curves: usize, clips: usize) -> Result<()> {
    if curves.max(clips) > Asset::MAX_NAMES {
        return Err(Error::limit(format!("a pack holds at most {} clips, and as many curves", Asset::MAX_NAMES)));
    }
    Ok(())
}

fn write_rig(out: &mut Writer, asset: &Asset) {
    out.list(asset.skeleton().joints(), |out, joint| {
        out.text(&joint.name);
        out.optional(joint.parent);
        out.optional(joint.node);
        out.floats(bytemuck::cast_slice(&[joint.rest]));
    });
    out.list(asset.skins(), |out, skin| {
        out.text(&skin.name);
        out.list(&skin.joints, |out, &joint| out.number(joint));
        out.list(&skin.inverse_binds, |out, matrix| out.floats(&matrix.0));
    });
    out.list(asset.curves(), |out, curve| {
        out.text(&curve.name);
        out.floats(&[curve.rest]);
        out.list(curve.morph_of.as_slice(), |out, node| out.text(node));
    });
}

fn read_rig(input: &mut Reader) -> Result<Asset> {
    let joints = input.list(|input| {
        let (name, parent, node) = (input.text()?, input.optional()?, input.optional()?);
        Ok(Joint { node, ..Joint::new(name, parent, bytemuck::cast(input.floats::<10>()?)) })
    })?;
    let skins = input.list(|input| {
        Ok(Skin::new(input.text()?, input.list(Reader::number)?, input.list(|input| input.floats().map(Matrix3x4))?))
    })?;
    let curves = input.list(|input| {
        let curve = Curve::new(input.text()?, input.float()?);
        Ok(Curve { morph_of: input.list(Reader::text)?.pop().map(String::from), ..curve })
    })?;
    check_counts(curves.len(), 0)?;
    let mut asset = Asset::new(Skeleton::new(joints)?);
    skins.into_iter().try_for_each(|skin| asset.add_skin(skin).map(drop))?;
    curves.into_iter().try_for_each(|curve| asset.add_curve(curve).map(drop))?;
    Ok(asset)
}

fn write_clip(out: &mut Writer, clip: &PackedClip) {
    out.text(&clip.name);
    out.floats(&[clip.duration, clip.frame_rate, clip.grain]);
    out.list(&clip.events, |out, event| {
        out.text(&event.name);
        out.floats(&[event.time]);
        out.list(event.end.as_slice(), |out, &end| out.floats(&[end]));
    });
    out.list(&clip.times, |out, &time| out.floats(&[time]));
    out.list(&clip.tracks, |out, (target, track)| {
        let (tag, index) = match *target {
            Target::Joint(joint, part) => (part as u8, joint),
            Target::Curve(curve) => (PARTS.len() as u8, curve),
        };
        out.0.push(if matches!(track, PackedTrack::Moving { .. }) { tag | MOVING } else { tag });
        out.number(index);
        match track {
            PackedTrack::Constant(value) => out.floats(&value[..target.components()]),
            PackedTrack::Moving { step, codes } => {
                out.floats(&[*step]);
                codes.chunks(clip.times.len()).for_each(|codes| residuals::write(out, codes));
            }
        }
    });
}

fn read_clip(input: &mut Reader) -> Result<PackedClip> {
    let (name, [duration, frame_rate, grain]) = (input.text()?.into(), input.floats()?);
    let events =
        input.list(|input| Ok(ClipEvent::new(input.text()?, input.float()?, input.list(Reader::float)?.pop())))?;
    let times = input.list(Reader::float)?;
    if times.is_empty() || !(frame_rate > 0.0 && grain > 0.0) {
        return Err(Error::invalid("it needs a frame, and a frame rate and a grain over 0"));
    }
    let tracks = input.list(|input| read_track(input, times.len()))?;
    Ok(PackedClip { name, duration, frame_rate, grain, events, times, tracks })
}

fn read_track(input: &mut Reader, frames: usize) -> Result<(Target, PackedTrack)> {
    let (tag, index) = (input.byte()?, input.number()?);
    if tag >= 2 * MOVING {
        return Err(Error::invalid(format!("a track has the tag {tag}")));
    }
    let part = PARTS.get(usize::from(tag & !MOVING));
    let target = part.map_or(Target::Curve(index), |&part| Target::Joint(index, part));
    if tag & MOVING == 0 {
        let mut value = Value::default();
        for component in &mut value[..target.components()] {
            *component = input.float()?;
        }
        return Ok((target, PackedTrack::Constant(value)));
    }
    let (step, mut codes) = (input.float()?, vec![0; target.components() * frames]);
    codes.chunks_mut(frames).try_for_each(|codes| residuals::read(input, codes))?;
    Ok((target, PackedTrack::Moving { step, codes }))
}
