//! The vocabulary in which state is described.

use crate::decide::fade::FadePlace;
use crate::decide::turns::Turns;
use crate::model::{Ease, ParameterType};
use indexmap::IndexMap;
use std::collections::BTreeSet;

/// What some words hold, and so which values they may have and how a save spells them.
#[derive(Clone, Debug)]
pub(crate) enum Shape {
    /// A word that another shape checks and saves.
    Derived,
    /// Any `u32`.
    Count,
    /// Any `i32`.
    Signed,
    /// Any bits, with the names of the lowest.
    Flags(&'static [&'static str]),
    /// An `f32` between two bounds.
    Float(f32, f32),
    /// An `f64` between two bounds.
    Wide(f64, f64),
    /// A finite `f32`, exclusive-or the bits of 1.
    Factor,
    /// So many finite `f32`s.
    Floats(usize),
    /// Two finite `f32`s, the lower first.
    Range,
    /// One of some numbers, which a save knows by name.
    Choice(Choices),
    /// A parameter, with the names of an int's values.
    Parameter(ParameterType, Vec<String>),
    /// A record that other words may refer to by its address.
    Clock(Box<Shape>),
    /// The address of a clock.
    ClockAddress,
    /// Whether the host has given the pose with this index in the pose memory.
    HostPose(usize),
    /// So many words that are kept or restarted together. If `optional`, they may also be all zero.
    Record {
        words: usize,
        fields: Fields,
        optional: bool,
    },
    /// Parts that are each kept or restarted alone.
    Group(Fields),
    /// Up to `capacity` records from `first` on, and at `count` how many there are.
    List {
        count: usize,
        first: usize,
        capacity: usize,
        item: Box<Shape>,
    },
    Fade(FadePlace, Keys),
    /// A fade among children, each with what its frame holds.
    Turns(Turns, Choices, Vec<Fields>),
    /// So many records of ranged events that have begun.
    OpenEvents(usize, Box<Shape>),
}

/// Parts by name, each with its offset.
pub(crate) type Fields = IndexMap<String, (usize, Shape)>;

/// A fade's curves, by their numbers.
pub(super) const EASES: [&str; Ease::Ease5 as usize + 1] =
    ["linear", "cubic", "sine", "ease2", "ease3", "ease4", "ease5"];

/// What the keys of a fade stand for.
#[derive(Clone, Debug)]
pub(crate) enum Keys {
    Named(Choices),
    /// Records of so many words from `first` on, which must be in use, or else the key `other`.
    Channels {
        first: usize,
        words: usize,
        count: usize,
        other: u32,
    },
    /// Stacks of animation sets.
    Sets,
}

impl Shape {
    pub(crate) const FINITE: Self = Self::Float(f32::MIN, f32::MAX);
    pub(crate) const SECONDS: Self = Self::Float(0.0, f32::MAX);

    /// A number that counts these names from `first`.
    pub(crate) fn choice<S: AsRef<str>>(first: u32, names: impl IntoIterator<Item = S>) -> Self {
        Self::Choice((first..).zip(names).collect())
    }

    /// A record that may also be all zero.
    pub(crate) fn optional(self) -> Self {
        match self {
            Self::Record { words, fields, .. } => Self::Record { words, fields, optional: true },
            other => other,
        }
    }

    /// A record whose fields are each kept or restarted alone.
    pub(crate) fn loose(self) -> Self {
        if let Self::Record { fields, .. } = self { Self::Group(fields) } else { self }
    }

    /// Records side by side, known by their numbers.
    pub(crate) fn array(count: usize, item: &Self) -> Self {
        Self::Group((0..count).map(|index| (index.to_string(), (index * item.words(), item.clone()))).collect())
    }

    /// The words that it takes, or 0 if its parts may lie anywhere.
    pub(super) fn words(&self) -> usize {
        match self {
            Self::Count | Self::Signed | Self::Flags(_) | Self::Float(..) | Self::Factor => 1,
            Self::Derived | Self::Choice(_) | Self::ClockAddress | Self::HostPose(_) => 1,
            Self::Wide(..) | Self::Range => 2,
            Self::Floats(words) | Self::Record { words, .. } => *words,
            Self::Parameter(kind, _) => kind.words(),
            Self::Clock(record) => record.words(),
            Self::Group(_) | Self::List { .. } | Self::Fade(..) | Self::Turns(..) | Self::OpenEvents(..) => 0,
        }
    }
}

/// The [`Shape::Record`] of a struct, from a shape for each field. A field that is left out does not compile.
///
/// The names of the fields and of their flags are the format of saves, as is the order of a filter's `memory`. To rename
/// one, raise the version of saves and keep reading the old name.
macro_rules! record {
    ($type:ident { $($field:ident: $shape:expr),+ $(,)? }) => {{
        let _ = |$type { $($field: _),+ }: $type| ();
        let field = |name: &str, bytes: usize, shape| (name.to_owned(), (bytes / size_of::<u32>(), shape));
        $crate::persist::Shape::Record {
            words: $crate::words::words::<$type>(),
            fields: [$(field(stringify!($field), std::mem::offset_of!($type, $field), $shape)),+].into(),
            optional: false,
        }
    }};
}
pub(crate) use record;

/// Numbers in rising order, each with a name of its own.
#[derive(Clone, Debug, Default)]
pub(crate) struct Choices(Vec<(u32, String)>);

impl Choices {
    pub(super) fn value(&self, name: &str) -> Option<u32> {
        self.0.iter().find(|choice| choice.1 == name).map(|choice| choice.0)
    }

    pub(super) fn name(&self, value: u32) -> Option<&str> {
        self.0.binary_search_by_key(&value, |choice| choice.0).ok().map(|index| self.0[index].1.as_str())
    }
}

impl<S: AsRef<str>> FromIterator<(u32, S)> for Choices {
    fn from_iter<I: IntoIterator<Item = (u32, S)>>(given: I) -> Self {
        let (mut choices, mut values, mut names) = (Vec::new(), BTreeSet::new(), BTreeSet::new());
        for (value, name) in given.into_iter().filter(|&(value, _)| values.insert(value)) {
            let name = unique(name.as_ref(), |name| names.contains(name));
            names.insert(name.clone());
            choices.push((value, name));
        }
        choices.sort();
        Self(choices)
    }
}

/// The first of `name`, `name#2`, `name#3`, … that is not taken.
pub(crate) fn unique(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let (mut candidate, mut number) = (name.to_owned(), 1);
    while is_taken(&candidate) {
        number += 1;
        candidate = format!("{name}#{number}");
    }
    candidate
}
