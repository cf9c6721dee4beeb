//! Serde's view of tables: maps, structs, enums, and structs whose `type` picks the rest of their keys.

use super::fault::Fault;
use super::reader::Reader;
use super::tree::{Entry, Node, Value};
use serde::de::value::StrDeserializer;
use serde::de::{
    Deserialize, DeserializeSeed, Deserializer, EnumAccess, Error as _, MapAccess, VariantAccess, Visitor,
};
use std::fmt;
use std::marker::PhantomData;
use throng_core::{Error, nearest};

pub const TYPE: &str = "type";

/// Asking a key for a newtype of this name gives its whole table. Serde has no other way back from a `MapAccess`.
const WHOLE_TABLE: &str = "$throng::table";

/// Reads the table that a [`Document`](super::Document) gave to `visit_map` as a `T`, with all the usual rules and
/// exact places. No key may have been taken from `map`.
pub fn tagged<'de, T: Deserialize<'de>, A: MapAccess<'de>>(mut map: A) -> Result<T, A::Error> {
    match map.next_key_seed(WholeTable(PhantomData))? {
        Some(value) => Ok(value),
        None => {
            let empty = Node { offset: 0, value: Value::Table(Vec::new()) };
            T::deserialize(Reader::new(&empty)).map_err(A::Error::custom)
        }
    }
}

struct WholeTable<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> DeserializeSeed<'de> for WholeTable<T> {
    type Value = T;

    fn deserialize<D: Deserializer<'de>>(self, key: D) -> Result<T, D::Error> {
        key.deserialize_newtype_struct(WHOLE_TABLE, self)
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for WholeTable<T> {
    type Value = T;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a table of a throng document")
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, table: D) -> Result<T, D::Error> {
        T::deserialize(table)
    }
}

/// The variant that `word` names, in any letter case.
pub fn choose(what: &str, word: &str, variants: &[&'static str]) -> Result<&'static str, Fault> {
    let known = || variants.iter().copied();
    let found = known().find(|name| *name == word).or_else(|| known().find(|name| name.eq_ignore_ascii_case(word)));
    found.ok_or_else(|| Error::unknown(what, word, known()).into())
}

/// Refuses any key but `fields` and those of the outer struct.
fn check_keys(table: Reader, fields: &[&str]) -> Result<(), Fault> {
    match table.entries().find(|entry| !fields.contains(&entry.key.as_str())) {
        Some(entry) => {
            let known = fields.iter().chain(table.taken).copied();
            Err(Fault::from(Error::unknown("key", &entry.key, known)).at(entry.key_offset))
        }
        None => Ok(()),
    }
}

pub struct Entries<'a> {
    table: Reader<'a>,
    /// The `type` field, which comes first and is given even if the table has no such key.
    typed: Option<Typed<'a>>,
    unread: std::vec::IntoIter<&'a Entry>,
    current: Option<&'a Entry>,
}

impl<'a> Entries<'a> {
    pub fn all(table: Reader<'a>) -> Self {
        Self::new(table, None, table.entries())
    }

    pub fn of_struct(table: Reader<'a>, fields: &'static [&'static str]) -> Result<Self, Fault> {
        if !fields.contains(&TYPE) {
            return check_keys(table, fields).map(|()| Self::all(table));
        }
        let own = table.entries().filter(|entry| entry.key != TYPE && fields.contains(&entry.key.as_str()));
        Ok(Self::new(table, Some(Typed(Reader { node: table.node, taken: fields })), own))
    }

    fn new(table: Reader<'a>, typed: Option<Typed<'a>>, entries: impl Iterator<Item = &'a Entry>) -> Self {
        Self { table, typed, unread: entries.collect::<Vec<_>>().into_iter(), current: None }
    }
}

impl<'de> MapAccess<'de> for Entries<'_> {
    type Error = Fault;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Fault> {
        if self.typed.is_some() {
            return seed.deserialize(StrDeserializer::new(TYPE)).map(Some);
        }
        self.current = self.unread.next();
        let Some(entry) = self.current else { return Ok(None) };
        let key = Key { text: &entry.key, table: self.table };
        seed.deserialize(key).map(Some).map_err(|fault| fault.at(entry.key_offset))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Fault> {
        match (self.typed.take(), self.current.take()) {
            (Some(typed), _) => seed.deserialize(typed),
            (None, Some(entry)) => Reader::new(&entry.node).read(seed),
            (None, None) => Err(Fault::invalid("a value was asked for before its key")),
        }
    }
}

struct Key<'a> {
    text: &'a str,
    table: Reader<'a>,
}

impl<'de> Deserializer<'de> for Key<'_> {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_str(self.text)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &str, visitor: V) -> Result<V::Value, Fault> {
        match name {
            WHOLE_TABLE => visitor.visit_newtype_struct(self.table).map_err(|fault| fault.at(self.table.node.offset)),
            _ => visitor.visit_newtype_struct(self),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        visitor.visit_enum(Variant { name: choose("key", self.text, variants)?, content: None })
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit unit_struct seq tuple
        tuple_struct map struct identifier ignored_any
    }
}

/// A struct's `type` field. It holds the table, less the keys that the struct lists.
struct Typed<'a>(Reader<'a>);

impl<'a> Typed<'a> {
    fn tag(&self) -> Option<&'a Node> {
        self.0.node.get(TYPE).filter(|tag| !matches!(tag.value, Value::Null))
    }
}

impl<'de> Deserializer<'de> for Typed<'_> {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        check_keys(self.0, &[])?;
        let tag = self.tag().ok_or_else(|| Fault::missing_field(TYPE))?;
        Reader::new(tag).deserialize_any(visitor).map_err(|fault| fault.at(tag.offset))
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.tag() {
            None => check_keys(self.0, &[]).and_then(|()| visitor.visit_none()),
            Some(_) => visitor.visit_some(self),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        let content = Some(self.0);
        if let Some(tag) = self.tag() {
            let Value::Text(word) = &tag.value else { return Err(Reader::new(tag).mismatch("text")) };
            let name = choose(TYPE, word, variants).map_err(|fault| fault.at(tag.offset))?;
            return visitor.visit_enum(Variant { name, content });
        }
        let name = variants.first().ok_or_else(|| Fault::missing_field(TYPE))?;
        // The first variant is meant only if some key is its name, or a slip for that.
        if self.0.entries().next().is_some() && self.0.entries().all(|entry| nearest(&entry.key, [*name]).is_none()) {
            return Err(Fault::invalid(format!(
                "the key `{TYPE}` is missing; expected one of `{}`",
                variants.join("`, `")
            )));
        }
        visitor.visit_enum(Variant { name, content }).map_err(|mut fault| {
            // An unknown key may well mean that the type was forgotten.
            if self.0.entries().any(|entry| Some(entry.key_offset) == fault.offset) {
                fault.error = fault.error.within(format!("with no `type`, this is read as `{name}`"));
            }
            fault
        })
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct newtype_struct seq
        tuple tuple_struct map struct identifier ignored_any
    }
}

/// A chosen variant of an enum, with its content unless it was a bare word.
pub struct Variant<'a> {
    pub name: &'static str,
    pub content: Option<Reader<'a>>,
}

impl<'a> Variant<'a> {
    fn read<T>(self, read: impl FnOnce(Reader<'a>) -> Result<T, Fault>) -> Result<T, Fault> {
        let bare = || Fault::invalid(format!("`{0}` needs a value: write a table with the key `{0}`", self.name));
        let content = self.content.ok_or_else(bare)?;
        read(content).map_err(|fault| fault.at(content.node.offset))
    }
}

impl<'de> EnumAccess<'de> for Variant<'_> {
    type Error = Fault;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Fault> {
        Ok((seed.deserialize(StrDeserializer::<Fault>::new(self.name))?, self))
    }
}

impl<'de> VariantAccess<'de> for Variant<'_> {
    type Error = Fault;

    fn unit_variant(self) -> Result<(), Fault> {
        let Some(content) = self.content else { return Ok(()) };
        match content.node.value {
            Value::Null | Value::Table(_) => check_keys(content, &[]),
            _ => Err(Fault::invalid(format!("`{}` takes no value", self.name)).at(content.node.offset)),
        }
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Fault> {
        self.read(|content| seed.deserialize(content))
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Fault> {
        self.read(|content| content.deserialize_tuple(length, visitor))
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: &'static [&'static str], visitor: V) -> Result<V::Value, Fault> {
        self.read(|content| content.deserialize_struct("", fields, visitor))
    }
}
