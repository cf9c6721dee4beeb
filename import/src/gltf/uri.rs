//! The bytes that a buffer's URI stands for.

use crate::reading::Reading;
use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::percent_decode_str;
use std::path::{Path, PathBuf};
use throng_core::folder::leads_outside;
use throng_core::{Error, ErrorKind, Result};

pub fn read(uri: &str, reading: &Reading) -> Result<Vec<u8>> {
    match uri.split_at_checked(5) {
        Some((scheme, data)) if scheme.eq_ignore_ascii_case("data:") => {
            reading.reserve(data.len(), 1)?;
            decode_data(data)
        }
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
    let unreadable = |cause| Error::new(ErrorKind::Io, format!("`{uri}` cannot be read: {cause}"));

    // Some exporters write a Windows path, or leave a `%` in a name unescaped.
    let spellings = [&*percent_decode_str(uri).decode_utf8_lossy(), uri].map(|text| text.replace('\\', "/"));
    if !reading.options.allow_outside_folder && spellings.iter().any(|own| leads_outside(folder, Path::new(own))) {
        return Err(Error::limit(format!(
            "`{uri}` lies outside the asset's folder; `allow_outside_folder` permits that"
        )));
    }
    let [decoded, literal] = spellings.map(|relative| folder.join(relative));
    let path = decoded.canonicalize().or_else(|cause| literal.canonicalize().or(Err(cause))).map_err(unreadable)?;
    if !path.is_file() {
        return Err(Error::invalid(format!("`{uri}` is not a plain file")));
    }
    Ok(path)
}
