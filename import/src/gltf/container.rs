//! The GLB container: a header, a JSON chunk and perhaps a binary one.

use throng_core::{Error, Result};

pub const MAGIC: &[u8] = b"glTF";

/// The JSON, and the binary chunk if there is one. A file that is no GLB is all JSON.
pub fn split(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    if !bytes.starts_with(MAGIC) {
        return Ok((bytes, None));
    }
    let Some((version, length)) = word(bytes, 4).zip(word(bytes, 8)) else {
        return Err(Error::invalid("the file is cut off inside its header"));
    };
    if version != 2 {
        return Err(Error::unsupported(format!("this is GLB version {version}; only version 2 can be read")));
    }
    let Some(bytes) = bytes.get(..length) else {
        return Err(Error::invalid(format!("the file is cut off: it has {} of its {length} bytes", bytes.len())));
    };
    let (mut json, mut binary, mut start) = (None, None, 12);
    while let Some((size, rest)) = word(bytes, start).zip(bytes.get(start + 8..)) {
        let overrun = || Error::invalid(format!("the chunk at byte {start} runs past the end of the file"));
        let chunk = rest.get(..size).ok_or_else(overrun)?;
        match &bytes[start + 4..start + 8] {
            b"JSON" => json = json.or(Some(chunk)),
            b"BIN\0" => binary = binary.or(Some(chunk)),
            _ => {}
        }
        start += 8 + size;
    }
    let mut json = json.ok_or_else(|| Error::invalid("the file has no JSON chunk"))?;
    // Some exporters pad with zeros where spaces are due.
    while let [rest @ .., 0] = json {
        json = rest;
    }
    Ok((json, binary))
}

fn word(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize)
}
