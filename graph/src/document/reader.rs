//! Serde's view of one value in the tree.

use super::fault::Fault;
use super::table::{self, Entries, Variant};
use super::tree::{Entry, Node, Value};
use serde::de::{DeserializeSeed, Deserializer, Error as _, SeqAccess, Unexpected, Visitor};

/// An error lists the keys of a table that has no more than this.
const FEW_KEYS: usize = 4;

#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub node: &'a Node,
    /// The keys that belong to the outer struct, when this reads the content of a `type`.
    pub taken: &'static [&'static str],
}

impl<'a> Reader<'a> {
    pub fn new(node: &'a Node) -> Self {
        Self { node, taken: &[] }
    }

    /// Reads the value. A fault with no place yet gets this one, also if it arose after the visitor returned.
    pub fn read<'de, S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Fault> {
        seed.deserialize(self).map_err(|fault| fault.at(self.node.offset))
    }

    pub fn entries(self) -> impl Iterator<Item = &'a Entry> {
        self.node.entries().iter().filter(move |entry| !self.taken.contains(&entry.key.as_str()))
    }

    pub fn mismatch(self, wanted: &str) -> Fault {
        let found = match &self.node.value {
            Value::Null => Unexpected::Unit,
            Value::Bool(flag) => Unexpected::Bool(*flag),
            Value::Integer(_) | Value::Float(_) => Unexpected::Signed(0),
            Value::Text(_) => Unexpected::Str(""),
            Value::List(_) => Unexpected::Seq,
            Value::Table(_) => Unexpected::Map,
        };
        Fault::invalid_type(found, &wanted).at(self.node.offset)
    }

    fn whole<T: TryFrom<i128>>(self, min: i128, max: i128) -> Result<T, Fault> {
        match (self.node.value.whole(), &self.node.value) {
            (Some(number), _) => {
                T::try_from(number).map_err(|_| Fault::expected(format!("a whole number from {min} to {max}"), number))
            }
            (None, Value::Float(number)) => Err(Fault::expected("a whole number", number)),
            (None, _) => Err(self.mismatch("a whole number")),
        }
    }
}

macro_rules! whole_numbers {
    ($($method:ident $visit:ident $type:ty,)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
            visitor.$visit(self.whole(<$type>::MIN.into(), <$type>::MAX.into())?)
        }
    )*};
}

/// Checks the kind of value here, so that the message has our words and not those of Rust's types.
macro_rules! kinds {
    ($($method:ident $pattern:pat => $wanted:literal,)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
            match self.node.value {
                $pattern => self.deserialize_any(visitor),
                _ => Err(self.mismatch($wanted)),
            }
        }
    )*};
}

impl<'de> Deserializer<'de> for Reader<'_> {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match &self.node.value {
            Value::Null => visitor.visit_unit(),
            Value::Bool(flag) => visitor.visit_bool(*flag),
            Value::Integer(number) => match (i64::try_from(*number), u64::try_from(*number)) {
                (Ok(signed), _) => visitor.visit_i64(signed),
                (_, Ok(unsigned)) => visitor.visit_u64(unsigned),
                _ => visitor.visit_f64(*number as f64),
            },
            Value::Float(number) => visitor.visit_f64(*number),
            Value::Text(text) => visitor.visit_str(text),
            Value::List(items) => {
                let mut unread = Items(items.iter());
                let value = visitor.visit_seq(&mut unread)?;
                match unread.0.len() {
                    0 => Ok(value),
                    extra => Err(wrong_length(items.len() - extra, items.len())),
                }
            }
            Value::Table(_) => visitor.visit_map(Entries::all(self)),
        }
    }

    whole_numbers! {
        deserialize_i8 visit_i8 i8,
        deserialize_i16 visit_i16 i16,
        deserialize_i32 visit_i32 i32,
        deserialize_i64 visit_i64 i64,
        deserialize_u8 visit_u8 u8,
        deserialize_u16 visit_u16 u16,
        deserialize_u32 visit_u32 u32,
        deserialize_u64 visit_u64 u64,
    }

    kinds! {
        deserialize_bool Value::Bool(_) => "`true` or `false`",
        deserialize_f32 Value::Integer(_) | Value::Float(_) => "a number",
        deserialize_f64 Value::Integer(_) | Value::Float(_) => "a number",
        deserialize_str Value::Text(_) => "text",
        deserialize_string Value::Text(_) => "text",
        deserialize_seq Value::List(_) => "a list",
        deserialize_map Value::Table(_) => "a table",
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.node.value {
            Value::Null => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Fault> {
        match &self.node.value {
            Value::List(items) if items.len() == length => self.deserialize_any(visitor),
            Value::List(items) => Err(wrong_length(length, items.len())),
            _ => Err(self.mismatch(&format!("a list of {length}"))),
        }
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(self, _: &str, length: usize, visitor: V) -> Result<V::Value, Fault> {
        self.deserialize_tuple(length, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        match self.node.value {
            Value::Table(_) => visitor.visit_map(Entries::of_struct(self, fields)?),
            _ if (1..=FEW_KEYS).contains(&fields.len()) => {
                Err(self.mismatch(&format!("a table of `{}`", fields.join("`, `"))))
            }
            _ => Err(self.mismatch("a table")),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        let variant = match (&self.node.value, self.node.entries()) {
            (Value::Text(word), _) => Variant { name: table::choose("choice", word, variants)?, content: None },
            (_, [Entry { key, key_offset, node }]) => {
                let name = table::choose("choice", key, variants).map_err(|fault| fault.at(*key_offset))?;
                Variant { name, content: Some(Reader::new(node)) }
            }
            _ => return Err(self.mismatch(&format!("one of `{}`", variants.join("`, `")))),
        };
        visitor.visit_enum(variant)
    }

    serde::forward_to_deserialize_any! { char bytes byte_buf unit unit_struct identifier ignored_any }
}

fn wrong_length(wanted: usize, found: usize) -> Fault {
    Fault::invalid_length(found, &format!("a list of {wanted}").as_str())
}

struct Items<'a>(std::slice::Iter<'a, Node>);

impl<'de> SeqAccess<'de> for Items<'_> {
    type Error = Fault;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Fault> {
        self.0.next().map(|item| Reader::new(item).read(seed)).transpose()
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.0.len())
    }
}
