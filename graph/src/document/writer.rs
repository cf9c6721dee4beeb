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
    format!("{:#}\n", tree(value))
}

fn tree<T: Serialize + ?Sized>(value: &T) -> Value {
    value.serialize(Writer).unwrap_or_default()
}

fn variant_of(name: Option<&str>, content: Value) -> Value {
    match name {
        Some(name) => Value::Object(Map::from_iter([(name.to_owned(), content)])),
        None => content,
    }
}

struct Writer;

macro_rules! scalars {
    ($($method:ident $type:ty,)*) => {$(
        fn $method(self, value: $type) -> Result<Value, Error> {
            serde_json::value::Serializer.$method(value)
        }
    )*};
}

impl Serializer for Writer {
    type Ok = Value;
    type Error = Error;
    type SerializeSeq = List;
    type SerializeTuple = List;
    type SerializeTupleStruct = List;
    type SerializeTupleVariant = List;
    type SerializeMap = Table;
    type SerializeStruct = Table;
    type SerializeStructVariant = Table;

    scalars! {
        serialize_bool bool, serialize_char char, serialize_str &str, serialize_bytes &[u8],
        serialize_i8 i8, serialize_i16 i16, serialize_i32 i32, serialize_i64 i64,
        serialize_u8 u8, serialize_u16 u16, serialize_u32 u32, serialize_u64 u64,
        serialize_unit_struct &'static str,
    }

    fn serialize_f32(self, value: f32) -> Result<Value, Error> {
        // 0.1, not 0.10000000149011612, unless reading it through an f64 would round it differently.
        let short = value.to_string().parse::<f64>().ok().filter(|&short| short as f32 == value);
        self.serialize_f64(short.unwrap_or(value.into()))
    }

    fn serialize_f64(self, value: f64) -> Result<Value, Error> {
        Ok(if value.is_finite() { value.into() } else { value.to_string().into() })
    }

    fn serialize_none(self) -> Result<Value, Error> {
        Ok(Value::Null)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<Value, Error> {
        Ok(tree(value))
    }

    fn serialize_unit(self) -> Result<Value, Error> {
        Ok(Value::Null)
    }

    fn serialize_unit_variant(self, _: &str, _: u32, variant: &str) -> Result<Value, Error> {
        Ok(variant.into())
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Result<Value, Error> {
        Ok(tree(value))
    }

    fn serialize_newtype_variant<T>(self, _: &str, _: u32, variant: &str, value: &T) -> Result<Value, Error>
    where
        T: Serialize + ?Sized,
    {
        Ok(variant_of(Some(variant), tree(value)))
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<List, Error> {
        Ok(List::default())
    }

    fn serialize_tuple(self, _: usize) -> Result<List, Error> {
        Ok(List::default())
    }

    fn serialize_tuple_struct(self, _: &str, _: usize) -> Result<List, Error> {
        Ok(List::default())
    }

    fn serialize_tuple_variant(self, _: &str, _: u32, variant: &'static str, _: usize) -> Result<List, Error> {
        Ok(List { variant: Some(variant), ..List::default() })
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Table, Error> {
        Ok(Table::default())
    }

    fn serialize_struct(self, _: &str, _: usize) -> Result<Table, Error> {
        Ok(Table::default())
    }

    fn serialize_struct_variant(self, _: &str, _: u32, variant: &'static str, _: usize) -> Result<Table, Error> {
        Ok(Table { variant: Some(variant), ..Table::default() })
    }
}

#[derive(Default)]
struct List {
    variant: Option<&'static str>,
    items: Vec<Value>,
}

macro_rules! lists {
    ($($trait:ident $method:ident,)*) => {$(
        impl ser::$trait for List {
            type Ok = Value;
            type Error = Error;

            fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
                self.items.push(tree(value));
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

#[derive(Default)]
struct Table {
    variant: Option<&'static str>,
    entries: Map<String, Value>,
    next_key: String,
}

impl Table {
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
            value => drop(self.entries.insert(key.to_owned(), value)),
        }
    }
}

impl ser::SerializeMap for Table {
    type Ok = Value;
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Error> {
        self.next_key = match tree(key) {
            Value::String(text) => text,
            other => other.to_string(),
        };
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        self.entries.insert(std::mem::take(&mut self.next_key), tree(value));
        Ok(())
    }

    fn end(self) -> Result<Value, Error> {
        Ok(Value::Object(self.entries))
    }
}

macro_rules! structs {
    ($($trait:ident)*) => {$(
        impl ser::$trait for Table {
            type Ok = Value;
            type Error = Error;

            fn serialize_field<T: Serialize + ?Sized>(&mut self, key: &str, value: &T) -> Result<(), Error> {
                self.field(key, tree(value));
                Ok(())
            }

            fn end(self) -> Result<Value, Error> {
                Ok(variant_of(self.variant, Value::Object(self.entries)))
            }
        }
    )*};
}

structs!(SerializeStruct SerializeStructVariant);
