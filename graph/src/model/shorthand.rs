//! Reading a value that is written either briefly or as a table.
//!
//! Serde's `untagged` would try each form in turn and so lose both the place and the cause of a mistake.

use crate::document::tagged;
use serde::de::value::SeqAccessDeserializer;
use serde::de::{Deserialize, Deserializer, Error, IntoDeserializer, MapAccess, SeqAccess, Visitor};
use std::fmt;
use std::marker::PhantomData;

/// Makes a `T` from its brief form `B` or its table `F`.
pub(crate) struct Either<B, F, T>(pub fn(B) -> T, pub fn(F) -> T);

macro_rules! brief {
    ($($method:ident($type:ty)),+) => {
        $(fn $method<E: Error>(self, value: $type) -> Result<T, E> {
            B::deserialize(value.into_deserializer()).map(self.0)
        })+
    };
}

impl<'de, B: Deserialize<'de>, F: Deserialize<'de>, T> Visitor<'de> for Either<B, F, T> {
    type Value = T;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a value or a table")
    }

    brief!(visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64), visit_str(&str));

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<T, A::Error> {
        B::deserialize(SeqAccessDeserializer::new(items)).map(self.0)
    }

    fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<T, A::Error> {
        tagged(table).map(self.1)
    }
}

/// A name, where a table would do too.
pub(crate) struct BriefName(pub String);

impl<'de> Deserialize<'de> for BriefName {
    fn deserialize<D: Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
        struct Text;
        impl Visitor<'_> for Text {
            type Value = BriefName;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("a name or a table")
            }

            fn visit_str<E: Error>(self, name: &str) -> Result<BriefName, E> {
                Ok(BriefName(name.into()))
            }
        }
        reader.deserialize_any(Text)
    }
}

/// Implements `Deserialize` for a type, given how to make it from its brief form and from its table.
macro_rules! shorthand {
    ($type:ty, $brief:expr, $table:expr) => {
        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
                reader.deserialize_any($crate::model::Either($brief, $table))
            }
        }
    };
}
pub(crate) use shorthand;

/// A table for which its one required name can stand.
#[derive(schemars::JsonSchema)]
#[schemars(untagged, rename = "NameOr{T}")]
pub(crate) enum NameOr<T> {
    Name(String),
    Table(T),
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for NameOr<T> {
    fn deserialize<D: Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
        reader.deserialize_any(Either(|BriefName(name)| Self::Name(name), Self::Table))
    }
}

/// Reads a list of [`NameOr`], of which a single one needs no brackets.
pub(crate) fn names_or_tables<'de, D: Deserializer<'de>, T: Deserialize<'de> + From<String>>(
    reader: D,
) -> Result<Vec<T>, D::Error> {
    let table = |item| match item {
        NameOr::Name(name) => T::from(name),
        NameOr::Table(table) => table,
    };
    Ok(reader.deserialize_any(OneOrList(PhantomData))?.into_iter().map(table).collect())
}

struct OneOrList<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for OneOrList<T> {
    type Value = Vec<NameOr<T>>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a name, a table or a list")
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<Self::Value, E> {
        Ok(vec![NameOr::Name(name.into())])
    }

    fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<Self::Value, A::Error> {
        Ok(vec![NameOr::Table(tagged(table)?)])
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Self::Value, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(items))
    }
}

/// What [`names_or_tables`] reads, for the schema.
#[derive(schemars::JsonSchema)]
#[schemars(untagged, rename = "NamesOr{T}", description = "One or a list, each a name or a table.")]
#[allow(dead_code, reason = "only its schema is used")]
pub(crate) enum NamesOr<T> {
    One(NameOr<T>),
    List(Vec<NameOr<T>>),
}
