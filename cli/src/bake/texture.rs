//! Takes as a texture of skinning matrices, with a row for each key and three texels for each joint.

use super::take::{Event, Take};
use crate::failure::{Failure, Result};
use half::f16;
use serde::Serialize;
use throng::Matrix3x4;
use throng::asset::Asset;

/// The widest and tallest texture that Direct3D 11 and Metal promise to take.
const MAX_SIDE: usize = 16_384;

pub struct Texture<'a> {
    pub index: Index<'a>,
    /// Half floats, four to a texel, from the top row down.
    texels: Vec<u8>,
    /// The most that rounding moves a joint, in metres.
    pub worst_error: f32,
}

#[derive(Serialize)]
pub struct Index<'a> {
    version: u32,
    /// What the texels hold.
    format: &'static str,
    texture: String,
    pub width: usize,
    pub height: usize,
    /// In the order of the skin, which is that of the columns.
    joints: Vec<Joint<'a>>,
    clips: Vec<Clip<'a>>,
}

#[derive(Serialize)]
struct Joint<'a> {
    name: &'a str,
}

#[derive(Serialize)]
struct Clip<'a> {
    name: &'a str,
    first_row: usize,
    rows: usize,
    dt: f64,
    duration: f32,
    /// That of the whole clip.
    root_motion: RootMotion,
    events: &'a [Event],
}

#[derive(Serialize)]
struct RootMotion {
    translation: [f32; 3],
    rotation: [f32; 4],
}

impl<'a> Texture<'a> {
    /// `file` is the texture's name in the index. With `travels`, the matrices include the root motion.
    pub fn new(asset: &'a Asset, skin: usize, takes: &'a [Take], travels: bool, file: String) -> Result<Self> {
        let skin = asset.skins().get(skin).cloned().unwrap_or_else(|| asset.skeleton().rest_skin());
        let (width, height) = (3 * skin.joints.len(), takes.iter().map(|take| take.keys.len()).sum());
        if width == 0 {
            return Err(Failure::about(file, "the skin has no joints"));
        }
        if width.max(height) > MAX_SIDE {
            let cause = format!("it would be {width} by {height} texels, and {MAX_SIDE} is the most");
            return Err(Failure::about(file, format!("{cause}; bake fewer clips, or give a longer `--dt`")));
        }
        let (mut clips, mut texels, mut worst_error) = (Vec::new(), Vec::with_capacity(8 * width * height), 0.0_f64);
        let bound_at: Vec<_> = skin.inverse_binds.iter().map(|bind| bind.to_affine().inverse().translation).collect();
        for take in takes {
            let (rows, last) = (take.keys.len(), &take.keys[take.keys.len() - 1]);
            clips.push(Clip {
                name: &take.name,
                first_row: texels.len() / (8 * width),
                rows,
                dt: take.dt,
                duration: take.time(rows - 1),
                root_motion: RootMotion {
                    translation: last.position.as_vec3().to_array(),
                    rotation: last.rotation.as_quat().to_array(),
                },
                events: &take.events,
            });
            for (key, (&matrix, &point)) in
                take.keys.iter().flat_map(|key| key.skinning.iter().zip(&bound_at).map(move |own| (key, own)))
            {
                let exact = if travels { Matrix3x4::from_affine(key.travel() * matrix.to_affine()) } else { matrix };
                let halves = exact.0.map(f16::from_f32);
                if !halves.iter().all(|half| half.is_finite()) {
                    return Err(Failure::about(
                        file,
                        format!("clip `{}` has a number over 65504, the largest half float", take.name),
                    ));
                }
                let [before, after] =
                    [exact, Matrix3x4(halves.map(f32::from))].map(|own| own.to_affine().transform_point3(point));
                worst_error = worst_error.max(before.distance(after));
                texels.extend(halves.iter().flat_map(|half| half.to_le_bytes()));
            }
        }
        let joints = skin.joints.iter().map(|&joint| Joint { name: &asset.skeleton().joints()[joint].name }).collect();
        let index = Index { version: 1, format: "rgba16f_3x4", texture: file, width, height, joints, clips };
        Ok(Self { index, texels, worst_error: worst_error as f32 })
    }

    /// A KTX 2.0 file of one uncompressed level.
    pub fn to_ktx2(&self) -> Vec<u8> {
        const IDENTIFIER: &[u8] = b"\xabKTX 20\xbb\r\n\x1a\n";
        const R16G16B16A16_SFLOAT: u32 = 97;
        /// After the header, its index and that of the one level.
        const DESCRIPTOR_AT: u32 = 104;
        const DESCRIPTOR_BYTES: u32 = 4 + 24 + 4 * 16;
        const TEXELS_AT: u32 = (DESCRIPTOR_AT + DESCRIPTOR_BYTES).next_multiple_of(8);
        /// A sample's flags for a signed float.
        const SIGNED_FLOAT: u32 = 0xc0;

        let (width, height, bytes) = (self.index.width as u32, self.index.height as u32, self.texels.len() as u32);
        // Format, bytes of a component, size, depth, layers, faces, levels and supercompression.
        let mut words = vec![R16G16B16A16_SFLOAT, 2, width, height, 0, 0, 1, 1, 0];
        // There are no key-value pairs and no global data. The level's three numbers have 64 bits.
        words.extend([DESCRIPTOR_AT, DESCRIPTOR_BYTES, 0, 0, 0, 0, 0, 0, TEXELS_AT, 0, bytes, 0, bytes, 0]);
        // A basic block of version 2: the RGBSDA model, no primaries, linear, blocks of one texel in 8 bytes.
        words.extend([DESCRIPTOR_BYTES, 0, 2 | (DESCRIPTOR_BYTES - 4) << 16, 1 | 1 << 16, 0, 8, 0]);
        for (offset, channel) in [(0, 0), (16, 1), (32, 2), (48, 15)] {
            words.extend([
                offset | 15 << 16 | (channel | SIGNED_FLOAT) << 24,
                0,
                (-1.0_f32).to_bits(),
                1.0_f32.to_bits(),
            ]);
        }
        let mut file: Vec<u8> =
            IDENTIFIER.iter().copied().chain(words.into_iter().flat_map(u32::to_le_bytes)).collect();
        file.resize(TEXELS_AT as usize, 0);
        file.extend(&self.texels);
        file
    }
}
