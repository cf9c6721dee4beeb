//! Small files, cut off at every byte and changed at every byte.

use crate::shared::shared;
use crate::{bvh, gltf};
use throng_import::{Options, from_bytes};

fn samples() -> Vec<Vec<u8>> {
    vec![
        gltf::slider().text().into_bytes(),
        gltf::MESHOPT.to_vec(),
        bvh::TAKE.into(),
        #[cfg(feature = "fbx")]
        crate::fbx::bend().into_bytes(),
    ]
}

/// A cut may go unremarked only if it took nothing that we read.
fn assert_cuts_are_noticed(sample: &[u8], step: usize) {
    let whole = from_bytes(sample, &Options::default()).unwrap();
    for length in (0..sample.len()).step_by(step) {
        if let Ok(part) = from_bytes(&sample[..length], &Options::default()) {
            assert!(
                part == whole || part.warnings.iter().any(|warning| warning.contains("cut off")),
                "at byte {length}"
            );
        }
    }
}

#[test]
fn a_file_cut_at_any_byte_is_noticed() {
    samples().iter().for_each(|sample| assert_cuts_are_noticed(sample, 1));
}

#[test]
#[cfg_attr(not(feature = "fbx"), ignore)]
fn a_cut_binary_fbx_is_noticed() {
    let Some(shared) = shared("") else { return };
    assert_cuts_are_noticed(
        &std::fs::read(shared.join("assets/fbx/max_transformed_skin_7500_binary.fbx")).unwrap(),
        97,
    );
}

#[test]
fn a_changed_byte_gives_an_asset_or_an_error() {
    for mut sample in samples() {
        let mut refused = 0;
        for at in 0..sample.len() {
            let byte = sample[at];
            sample[at] =
                if byte.is_ascii_digit() { b'0' + (byte + at as u8 % 9 + 3) % 10 } else { byte ^ (1 << (at % 8)) };
            refused += usize::from(from_bytes(&sample, &Options::default().meshes(true)).is_err());
            sample[at] = byte;
        }
        assert!(0 < refused && refused < sample.len());
    }
}
