//! Text as editors and shells save it, and places in it.

use crate::{Error, Result};

/// Decodes UTF-8 or UTF-16, with or without a byte order mark, and then [`normalize`]s it.
pub fn decode(bytes: &[u8]) -> Result<String> {
    if bytes.starts_with(&[0xff, 0xfe, 0, 0]) || bytes.starts_with(&[0, 0, 0xfe, 0xff]) {
        return Err(fault_after("", "the text is UTF-32; save it as UTF-8"));
    }
    match utf16_byte_order(bytes) {
        Some(unit) => decode_utf16(bytes, unit),
        None => decode_utf8(bytes),
    }
}

/// Drops a byte order mark and ends every line with `\n`.
pub fn normalize(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}

/// The line and column of a byte offset in normalized text. Both count from 1, columns in characters.
pub fn position(text: &str, offset: usize) -> (usize, usize) {
    let before = &text[..text.floor_char_boundary(offset)];
    let line_start = before.rfind('\n').map_or(0, |end| end + 1);
    (before.matches('\n').count() + 1, before[line_start..].chars().count() + 1)
}

/// How to read a code unit, if the bytes are UTF-16.
fn utf16_byte_order(bytes: &[u8]) -> Option<fn([u8; 2]) -> u16> {
    // With no mark, ASCII gives it away: every other byte is zero.
    let (pairs, _) = bytes[..bytes.len().min(4096)].as_chunks::<2>();
    let is_high = |side: usize| {
        let ascii = pairs.iter().filter(|pair| pair[side] == 0 && pair[1 - side] != 0);
        ascii.count() * 4 > pairs.len()
    };
    match bytes {
        [0xff, 0xfe, ..] => Some(u16::from_le_bytes),
        [0xfe, 0xff, ..] => Some(u16::from_be_bytes),
        _ if is_high(1) => Some(u16::from_le_bytes),
        _ if is_high(0) => Some(u16::from_be_bytes),
        _ => None,
    }
}

fn decode_utf8(bytes: &[u8]) -> Result<String> {
    let Some(chunk) = bytes.utf8_chunks().next() else { return Ok(String::new()) };
    match chunk.invalid() {
        [] => Ok(normalize(chunk.valid())),
        [byte, ..] => {
            Err(fault_after(chunk.valid(), &format!("byte {byte:#04x} is not UTF-8; save the file as UTF-8")))
        }
    }
}

fn decode_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String> {
    let (pairs, odd) = bytes.as_chunks::<2>();
    let mut text = String::with_capacity(pairs.len());
    let mut characters = char::decode_utf16(pairs.iter().copied().map(unit));
    let paired = characters.all(|character| character.map(|character| text.push(character)).is_ok());
    if paired && odd.is_empty() {
        Ok(normalize(&text))
    } else {
        Err(fault_after(&text, "the UTF-16 text has half a character here"))
    }
}

fn fault_after(good: &str, message: &str) -> Error {
    let good = normalize(good);
    let (line, column) = position(&good, good.len());
    Error::invalid(message).at(line, column)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_and_line_end_gives_the_same_text() {
        let expected = "# 走る 🏃\nname = \"é\"\n";
        for mark in ["", "\u{feff}"] {
            for line_end in ["\n", "\r\n", "\r"] {
                let saved = format!("{mark}{}", expected.replace('\n', line_end));
                let utf16 = |bytes: fn(u16) -> [u8; 2]| saved.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
                for bytes in [saved.as_bytes(), &utf16(u16::to_le_bytes), &utf16(u16::to_be_bytes)] {
                    assert_eq!(decode(bytes).unwrap(), expected);
                }
            }
        }
        assert_eq!(decode(b"").unwrap(), "");
    }

    #[test]
    fn other_encodings_are_refused_at_the_first_bad_byte() {
        let message = |bytes: &[u8]| decode(bytes).unwrap_err().to_string();
        assert_eq!(message(b"a\r\xc3\xa9b\xe9"), "line 2, column 3: byte 0xe9 is not UTF-8; save the file as UTF-8");
        assert_eq!(message(b"\xff\xfea\0\0\xd8b\0"), "line 1, column 2: the UTF-16 text has half a character here");
        assert_eq!(message(b"\xff\xfea\0b"), "line 1, column 2: the UTF-16 text has half a character here");
        assert_eq!(message(b"\xff\xfe\0\0a\0\0\0"), "line 1, column 1: the text is UTF-32; save it as UTF-8");
    }
}
