//! From TOML or JSON text to the tree.

use super::fault::Fault;
use super::tree::{Entry, Node, Value};
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, ast};
use std::collections::BTreeSet;
use std::path::Path;
use throng_core::Error;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// Everything that walks a document recurses, so this bounds the stack it needs.
const MAX_DEPTH: usize = 64;
/// Keys are names, which are copied wherever they are used.
const MAX_KEY_BYTES: usize = 1024;

#[derive(Clone, Copy)]
pub enum Syntax {
    Toml,
    /// With comments and trailing commas, since people edit these files.
    Json,
}

impl Syntax {
    pub fn of_file(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "toml" => Some(Self::Toml),
            "json" | "jsonc" => Some(Self::Json),
            _ => None,
        }
    }

    pub fn of_text(text: &str) -> Self {
        if ["{", "//", "/*"].iter().any(|start| text.trim_start().starts_with(start)) { Self::Json } else { Self::Toml }
    }

    pub fn parse(self, text: &str) -> Result<Node, Fault> {
        let parsed = match self {
            Self::Toml => parse_toml(text),
            Self::Json => parse_json(text),
        };
        parsed.map_err(|fault| pasted(text, fault.offset.unwrap_or(0)).unwrap_or(fault))
    }
}

/// The cause of a fault at `offset`, if it is something that comes with text pasted from a web page or a chat.
fn pasted(text: &str, offset: usize) -> Option<Fault> {
    if text.trim_start().starts_with("```") {
        return Some(Fault::invalid("the text starts with a Markdown fence; remove it").at(0));
    }
    let start = text.get(..offset)?.rfind('\n').map_or(0, |end| end + 1);
    let unquoted = text[start..].split(['\n', '#', '"', '\'']).next()?;
    let (column, space) = unquoted.char_indices().find(|(_, letter)| letter.is_whitespace() && !letter.is_ascii())?;
    let message = format!("this is not a plain space but U+{:04X}; type it again", u32::from(space));
    Some(Fault::invalid(message).at(start + column))
}

fn parse_toml(text: &str) -> Result<Node, Fault> {
    let root = DeTable::parse(text).map_err(|error| {
        let span = error.span().unwrap_or_default();
        let fault = match (error.message(), text.get(span.clone())) {
            ("duplicate key", Some(key)) => Fault::repeated(key),
            (message, _) => Fault::invalid(format!("invalid TOML: {message}")),
        };
        fault.at(span.start)
    })?;
    from_toml(Spanned::new(0..0, DeValue::Table(root.into_inner())), 0)
}

fn from_toml(value: Spanned<DeValue>, depth: usize) -> Result<Node, Fault> {
    node(value.span().start, depth, || {
        Ok(match value.into_inner() {
            DeValue::Boolean(flag) => Value::Bool(flag),
            DeValue::Integer(digits) => number(digits.as_str(), digits.radix())?,
            DeValue::Float(digits) => number(digits.as_str(), 10)?,
            DeValue::String(text) => Value::Text(text.into_owned()),
            DeValue::Datetime(date) => Value::Text(date.to_string()),
            DeValue::Array(items) => {
                Value::List(items.into_iter().map(|item| from_toml(item, depth + 1)).collect::<Result<_, _>>()?)
            }
            DeValue::Table(entries) => table(entries.into_iter().map(|(key, value)| {
                let key_offset = key.span().start;
                Ok(Entry { key: key.into_inner().into_owned(), key_offset, node: from_toml(value, depth + 1)? })
            }))?,
        })
    })
}

fn parse_json(text: &str) -> Result<Node, Fault> {
    let options = ParseOptions {
        allow_comments: true,
        allow_trailing_commas: true,
        // Let through so that they are refused in the same words as in TOML.
        allow_non_finite_numbers: true,
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_extended_string_escapes: false,
    };
    let parsed = jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &options).map_err(|error| {
        Fault::invalid(format!("invalid JSON: {}", error.kind().to_string().to_lowercase())).at(error.range().start)
    })?;
    from_json(parsed.value.ok_or_else(|| Fault::invalid("invalid JSON: the text is empty"))?, 0)
}

fn from_json(value: ast::Value, depth: usize) -> Result<Node, Fault> {
    node(value.start(), depth, || {
        Ok(match value {
            ast::Value::NullKeyword(_) => Value::Null,
            ast::Value::BooleanLit(flag) => Value::Bool(flag.value),
            ast::Value::NumberLit(digits) => number(digits.value, 10)?,
            ast::Value::StringLit(text) => Value::Text(text.value.into_owned()),
            ast::Value::Array(list) => {
                Value::List(list.elements.into_iter().map(|item| from_json(item, depth + 1)).collect::<Result<_, _>>()?)
            }
            ast::Value::Object(object) => table(object.properties.into_iter().map(|property| {
                let key_offset = property.start();
                Ok(Entry { key: property.name.into_string(), key_offset, node: from_json(property.value, depth + 1)? })
            }))?,
        })
    })
}

fn node(offset: usize, depth: usize, value: impl FnOnce() -> Result<Value, Fault>) -> Result<Node, Fault> {
    if depth > MAX_DEPTH {
        return Err(Fault::from(Error::limit(format!("values are nested more than {MAX_DEPTH} deep"))).at(offset));
    }
    Ok(Node { offset, value: value().map_err(|fault| fault.at(offset))? })
}

fn table(entries: impl Iterator<Item = Result<Entry, Fault>>) -> Result<Value, Fault> {
    let mut entries = entries.collect::<Result<Vec<_>, _>>()?;
    entries.sort_by_key(|entry| entry.key_offset);
    if let Some(entry) = entries.iter().find(|entry| entry.key.len() > MAX_KEY_BYTES) {
        return Err(Fault::from(Error::limit(format!("this key has over {MAX_KEY_BYTES} bytes"))).at(entry.key_offset));
    }
    let mut seen = BTreeSet::new();
    match entries.iter().find(|entry| !seen.insert(&entry.key)) {
        Some(entry) => Err(Fault::repeated(&entry.key).at(entry.key_offset)),
        None => Ok(Value::Table(entries)),
    }
}

fn number(digits: &str, radix: u32) -> Result<Value, Fault> {
    if let Ok(whole) = i128::from_str_radix(digits, radix) {
        return Ok(Value::Integer(whole));
    }
    match digits.parse::<f64>() {
        Ok(number) if radix == 10 && (number as f32).is_finite() => Ok(Value::Float(number)),
        _ => Err(Fault::expected("a finite number within ±3.4e38", format!("`{digits}`"))),
    }
}
