//! The bytes that a buffer's URI stands for.

use crate::reading::Reading;
use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::percent_decode_str;
use std::path::{Component, Path, PathBuf};
use throng_core::{Error, ErrorKind, Result};

pub fn read(uri: &str, reading: &Reading) -> Result<Vec<u8>> {
    match uri.split_at_checked(5) {
        Some((scheme, data)) if scheme.eq_ignore_ascii_case("data:") => decode_data(data),
        _ => reading.read_file(&locate(uri, reading)?),
    }
}

fn decode_data(data: &str) -> Result<Vec<u8>> {
    let (media_type, payload) = data.split_once(',').ok_or_else(|| Error::invalid("its data URI has no comma"))?;
    let mut bytes: Vec<u8> = percent_decode_str(payload).collect();
    if !media_type.to_ascii_lowercase().ends_with(";base64") {
        return Ok(bytes);
    }
    bytes.retain(|byte| !byte.is_ascii_whitespace());
    let config = GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent);
    let decoded = GeneralPurpose::new(&base64::alphabet::STANDARD, config).decode(bytes);
    decoded.map_err(|_| Error::invalid("its data URI is not valid base64"))
}

fn locate(uri: &str, reading: &Reading) -> Result<PathBuf> {
    if uri.contains("://") {
        return Err(Error::invalid(format!("`{uri}` is an address; only relative paths and data URIs can be read")));
    }
    let Some(asset) = reading.path else {
        return Err(Error::invalid(format!(
            "`{uri}` is a separate file; load the asset by its path, or save it as GLB"
        )));
    };
    let folder = asset.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let confined = !reading.options.allow_outside_folder;
    let outside =
        || Error::limit(format!("`{uri}` lies outside the asset's folder; `allow_outside_folder` permits that"));
    let unreadable = |cause| Error::new(ErrorKind::Io, format!("`{uri}` cannot be read: {cause}"));

    // Some exporters write a Windows path, or leave a `%` in a name unescaped.
    let spellings = [&*percent_decode_str(uri).decode_utf8_lossy(), uri].map(|text| text.replace('\\', "/"));
    if confined && spellings.iter().any(|relative| climbs_out(Path::new(relative))) {
        return Err(outside());
    }
    let [decoded, literal] = spellings.map(|relative| folder.join(relative));
    let path = decoded.canonicalize().or_else(|cause| literal.canonicalize().or(Err(cause))).map_err(unreadable)?;
    if confined && !path.starts_with(folder.canonicalize().map_err(unreadable)?) {
        return Err(outside());
    }
    if !path.is_file() {
        return Err(Error::invalid(format!("`{uri}` is not a plain file")));
    }
    Ok(path)
}

/// Judged by the text alone, so that an error does not reveal which outside files exist.
fn climbs_out(relative: &Path) -> bool {
    let step = |depth: usize, component| match component {
        Component::Normal(_) => Some(depth + 1),
        Component::CurDir => Some(depth),
        Component::ParentDir => depth.checked_sub(1),
        Component::RootDir | Component::Prefix(_) => None,
    };
    relative.components().try_fold(0, step).is_none()
}
