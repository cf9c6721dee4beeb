//! The tree that both syntaxes are parsed into.

/// A value and the byte of the text at which it starts.
#[derive(Debug)]
pub struct Node {
    pub offset: usize,
    pub value: Value,
}

#[derive(Debug)]
pub enum Value {
    Null,
    Bool(bool),
    Integer(i128),
    /// Finite, also as an `f32`.
    Float(f64),
    Text(String),
    List(Vec<Node>),
    /// In the order written, with no key twice.
    Table(Vec<Entry>),
}

#[derive(Debug)]
pub struct Entry {
    pub key: String,
    pub key_offset: usize,
    pub node: Node,
}

impl Node {
    /// A table's entries. Other values have none.
    pub fn entries(&self) -> &[Entry] {
        match &self.value {
            Value::Table(entries) => entries,
            _ => &[],
        }
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entries().iter().find(|entry| entry.key == key).map(|entry| &entry.node)
    }

    pub fn item(&self, index: usize) -> Option<&Node> {
        match &self.value {
            Value::List(items) => items.get(index),
            _ => None,
        }
    }
}

impl Value {
    /// The whole number this is. Many JSON writers spell 3 as `3.0`.
    pub fn whole(&self) -> Option<i128> {
        match *self {
            Self::Integer(number) => Some(number),
            Self::Float(number) if number.fract() == 0.0 => Some(number as i128),
            _ => None,
        }
    }
}
