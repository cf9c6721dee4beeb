//! Writes what a document reads.
//!
//! `serde_json`'s own tree cannot tell a struct's `type` field from a map entry that a user named `type`, so the
//! tree is built here.

use super::table::TYPE;
use serde::ser::{self, Serialize, Serializer};
use serde_json::{Error, Map, Value};

/// Indented JSON that [`Document::deserialize`](super::Document::deserialize) reads back to an equal value.
///
/// A number that is not finite is written as text, and anything that fails to serialize as `null`.
pub fn to_json<T: Serialize>(value: &T) -> String {
    to_json_without(value, &|_, _, _| false)
}

/// As [`to_json`], less the fields that are `implied`, given their struct's name, their key and their value.
pub(crate) fn to_json_without<T: Serialize>(value: &T, implied: &dyn Fn(&str, &str, &Value) -> bool) -> String {
    format!("{:#}\n", Writer { implied }.tree(value))
}

fn variant_of(name: Option<&str>, content: Value) -> Value {
    match name {
        Some(name) => Value::Object(Map::from_iter([(name.to_owned(), content)])),
        None => content,
    }
}

#[derive(Clone, Copy)]
struct Writer<'a> {
    implied: &'a dyn Fn(&str, &str, &Value) -> bool,
}

impl<'a> Writer<'a> {
    fn tree<T: Serialize + ?Sized>(self, value: &T) -> Value {
        value.serialize(self).unwrap_or_default()
    }

    fn list(self, variant: Option<&'static str>) -> Result<List<'a>, Error> {
        Ok(List { writer: self, variant, items: Vec::new() })
    }

    fn table(self, name: &'static str, variant: Option<&'static str>) -> Result<Table<'a>, Error> {
        Ok(Table { writer: self, name, variant, entries: Map::new(), next_key: String::new() })
    }
}

macro_rules! scalars {
    ($($method:ident $type:ty,)*) => {$(
        fn $method(self, value: $type) -> Result<Value, Error> {
            serde_json::value::Serializer.$method(value)
        }
    )*};
}

impl<'a> Serializer for Writer<'a> {
    type Ok = Value;
    type Error = Error;
    type SerializeSeq = List<'a>;
    type SerializeTuple = List<'a>;
    type SerializeTupleStruct = List<'a>;
    type SerializeTupleVariant = List<'a>;
    type SerializeMap = Table<'a>;
    type SerializeStruct = Table<'a>;
    type SerializeStructVariant = Table<'a>;

    scalars! {
        serialize_bool bool, serialize_char char, serialize_str &str, serialize_bytes &[u8],
        serialize_i8 i8, serialize_i16 i16, serialize_i32 i32, serialize_i64 i64,
        serialize_u8 u8, serialize_u16 u16, serialize_u32 u32, serialize_u64 u64,
        serialize_unit_struct &'static str,
    }

    fn serialize_f32(self, value: f32) -> Result<Value, Error> {
        self.serialize_f64(shortest(value))
    }

    fn serialize_f64(self, value: f64) -> Result<Value, Error> {
        Ok(if value.is_finite() { value.into() } else { value.to_string().into() })
    }

    fn serialize_none(self) -> Result<Value, Error> {
        Ok(Value::Null)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<Value, Error> {
        Ok(self.tree(value))
    }

    fn serialize_unit(self) -> Result<Value, Error> {
        Ok(Value::Null)
    }

    fn serialize_unit_variant(self, _: &str, _: u32, variant: &str) -> Result<Value, Error> {
        Ok(variant.into())
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Result<Value, Error> {
        Ok(self.tree(value))
    }

    fn serialize_newtype_variant<T>(self, _: &str, _: u32, variant: &str, value: &T) -> Result<Value, Error>
    where
        T: Serialize + ?Sized,
    {
        Ok(variant_of(Some(variant), self.tree(value)))
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<List<'a>, Error> {
        self.list(None)
    }

    fn serialize_tuple(self, _: usize) -> Result<List<'a>, Error> {
        self.list(None)
    }

    fn serialize_tuple_struct(self, _: &str, _: usize) -> Result<List<'a>, Error> {
        self.list(None)
    }

    fn serialize_tuple_variant(self, _: &str, _: u32, variant: &'static str, _: usize) -> Result<List<'a>, Error> {
        self.list(Some(variant))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Table<'a>, Error> {
        self.table("", None)
    }

    fn serialize_struct(self, name: &'static str, _: usize) -> Result<Table<'a>, Error> {
        self.table(name, None)
    }

    fn serialize_struct_variant(self, _: &str, _: u32, variant: &'static str, _: usize) -> Result<Table<'a>, Error> {
        self.table("", Some(variant))
    }
}

struct List<'a> {
    writer: Writer<'a>,
    variant: Option<&'static str>,
    items: Vec<Value>,
}

macro_rules! lists {
    ($($trait:ident $method:ident,)*) => {$(
        impl ser::$trait for List<'_> {
            type Ok = Value;
            type Error = Error;

            fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
                self.items.push(self.writer.tree(value));
                Ok(())
            }

            fn end(self) -> Result<Value, Error> {
                Ok(variant_of(self.variant, Value::Array(self.items)))
            }
        }
    )*};
}

lists! {
    SerializeSeq serialize_element,
    SerializeTuple serialize_element,
    SerializeTupleStruct serialize_field,
    SerializeTupleVariant serialize_field,
}

struct Table<'a> {
    writer: Writer<'a>,
    /// That of the struct, if it is one.
    name: &'static str,
    variant: Option<&'static str>,
    entries: Map<String, Value>,
    next_key: String,
}

impl Table<'_> {
    /// Adds a struct's field. A `type` goes first, and its content's keys beside the struct's own.
    fn field(&mut self, key: &str, value: Value) {
        match value {
            Value::Object(variant) if key == TYPE => {
                for (name, content) in variant {
                    self.entries.shift_insert(0, TYPE.to_owned(), name.into());
                    if let Value::Object(content) = content {
                        self.entries.extend(content);
                    }
                }
            }
            value if (self.writer.implied)(self.name, key, &value) => {}
            value => drop(self.entries.insert(key.to_owned(), value)),
        }
    }
}

impl ser::SerializeMap for Table<'_> {
    type Ok = Value;
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Error> {
        self.next_key = match self.writer.tree(key) {
            Value::String(text) => text,
            other => other.to_string(),
        };
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        self.entries.insert(std::mem::take(&mut self.next_key), self.writer.tree(value));
        Ok(())
    }

    fn end(self) -> Result<Value, Error> {
        Ok(Value::Object(self.entries))
    }
}

macro_rules! structs {
    ($($trait:ident)*) => {$(
        impl ser::$trait for Table<'_> {
            type Ok = Value;
            type Error = Error;

            fn serialize_field<T: Serialize + ?Sized>(&mut self, key: &str, value: &T) -> Result<(), Error> {
                self.field(key, self.writer.tree(value));
                Ok(())
            }

            fn end(self) -> Result<Value, Error> {
                Ok(variant_of(self.variant, Value::Object(self.entries)))
            }
        }
    )*};
}

structs!(SerializeStruct SerializeStructVariant);

/// 0.1, not 0.10000000149011612, unless reading it through an `f64` would round it differently.
pub(crate) fn shortest(value: f32) -> f64 {
    value.to_string().parse().ok().filter(|&short: &f64| short as f32 == value).unwrap_or(value.into())
}
