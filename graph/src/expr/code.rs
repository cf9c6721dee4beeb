//! From an [`Expr`] to flat code.
//!
//! Registers are handed out as a stack: a call's arguments lie side by side, and its result replaces them.

use super::functions::FUNCTIONS;
use super::math::finite;
use super::signature::{Body, Function};
use super::tree::{Expr, Term};
use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

/// The code of all the expressions of one graph.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Code {
    pub(super) instructions: Vec<Instruction>,
    pub(super) vectors: Vec<[Word; 4]>,
    pub(super) shortcuts: Vec<Shortcut>,
    registers: usize,
}

/// A compiled expression, which only the [`Code`] that made it can run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Operand {
    pub(super) entry: Entry,
    /// Of its word, if it is just that, and otherwise beyond any state. So the bounds check also tells which it is.
    address: u32,
}

impl From<Entry> for Operand {
    fn from(entry: Entry) -> Self {
        Self { entry, address: if let Entry::Global(address) = entry { address } else { u32::MAX } }
    }
}

/// Most inputs need no instructions, and so have none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Entry {
    Constant(f32),
    Global(u32),
    /// An index into `Code::shortcuts`.
    Shortcut(u32),
    /// An index into `Code::vectors`.
    Vector(u32),
    /// Instructions that leave `width` components in the first registers.
    Program {
        start: u32,
        length: u16,
        width: u8,
    },
}

/// A word of state and a constant or another word, as in `speed / 3` or `speed > limit`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Shortcut {
    pub function: &'static Function,
    pub address: u32,
    pub right: Source,
}

/// A component of a vector that needs no instructions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Word {
    Constant(f32),
    Global(u32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Source {
    Constant(f64),
    Global(u32),
    Register(u32),
    Dt,
    Time,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Instruction {
    Load {
        to: u32,
        from: Source,
    },
    Binary {
        function: &'static Function,
        to: u32,
        left: Source,
        right: Source,
    },
    /// Runs a pure function or a filter on `count` registers from `to`. A filter's state is at word `state` of its
    /// node, and it works on its memory in the registers that follow.
    Call {
        function: &'static Function,
        to: u32,
        count: u32,
        width: u32,
        state: u32,
        /// Tells a filter's random numbers from those of all others.
        stream: u32,
    },
}

impl Operand {
    /// A scalar that any [`Code`] can run.
    pub fn constant(value: f32) -> Self {
        Self::from(Entry::Constant(finite(value.into()) as f32))
    }

    /// The bits of the word of `state` that it is, if it is just that.
    #[inline(always)]
    pub fn word(&self, state: &[u32]) -> Option<f32> {
        state.get(self.address as usize).map(|&bits| f32::from_bits(bits))
    }

    /// The value, if it is a scalar that is always the same.
    #[inline(always)]
    pub fn as_constant(&self) -> Option<f32> {
        match self.entry {
            Entry::Constant(value) => Some(value),
            _ => None,
        }
    }
}

/// The words of state of a filter: the step at which it last ran, then two for each number it remembers.
pub(super) fn state_words(memory: usize) -> usize {
    1 + 2 * memory
}

pub(super) fn span(start: u32, length: impl Into<u32>) -> Range<usize> {
    start as usize..start as usize + length.into() as usize
}

impl Code {
    /// Adds `expr`. Its filters take their state from `local_words` on, counted from their node's base.
    pub fn compile(&mut self, expr: &Expr, local_words: &mut usize) -> Operand {
        if let Some(shortcut) = shortcut(expr) {
            self.shortcuts.push(shortcut);
            return Operand::from(Entry::Shortcut(self.shortcuts.len() as u32 - 1));
        }
        Operand::from(match words(expr).as_deref() {
            Some(&[Word::Constant(value)]) => Entry::Constant(value),
            Some(&[Word::Global(address)]) => Entry::Global(address),
            Some(words) => {
                self.vectors.push(std::array::from_fn(|index| *words.get(index).unwrap_or(&Word::Constant(0.0))));
                Entry::Vector(self.vectors.len() as u32 - 1)
            }
            None => {
                let start = self.instructions.len();
                self.emit(expr, 0, local_words);
                // An expression's size limit keeps the length within 16 bits.
                let length = (self.instructions.len() - start) as u16;
                Entry::Program { start: start as u32, length, width: expr.ty().words() as u8 }
            }
        })
    }

    /// Makes an operand's random numbers follow from a `name` that no other has, so that they outlast edits elsewhere.
    pub fn name_streams(&mut self, operand: Operand, name: &str) {
        let Entry::Program { start, length, .. } = operand.entry else { return };
        let mut seen = BTreeMap::new();
        for instruction in &mut self.instructions[span(start, length)] {
            if let Instruction::Call {
                function: Function { name: filter, body: Body::Filter(_), .. }, stream, ..
            } = instruction
            {
                let ordinal = seen.entry(*filter).and_modify(|ordinal| *ordinal += 1).or_insert(0);
                *stream = crate::random::stream(&format!("{name} {filter} {ordinal}"));
            }
        }
    }

    /// An operand's components, padded with zeros, if each is a constant or a word of state.
    pub fn components(&self, operand: Operand) -> Option<[Operand; 4]> {
        let zero = Operand::constant(0.0);
        let component = |word| match word {
            Word::Constant(value) => Entry::Constant(value).into(),
            Word::Global(address) => Entry::Global(address).into(),
        };
        match operand.entry {
            Entry::Vector(index) => Some(self.vectors[index as usize].map(component)),
            Entry::Constant(_) | Entry::Global(_) => Some([operand, zero, zero, zero]),
            _ => None,
        }
    }

    /// The number of registers that running any of the expressions needs.
    pub fn registers(&self) -> usize {
        self.registers
    }

    /// The operand for people to read, on one line.
    pub fn disassemble(&self, operand: Operand) -> String {
        match operand.entry {
            Entry::Constant(value) => value.to_string(),
            Entry::Global(address) => Source::Global(address).to_string(),
            Entry::Shortcut(index) => {
                let Shortcut { function, address, right } = self.shortcuts[index as usize];
                format!("{} {} {right}", Source::Global(address), function.name)
            }
            Entry::Vector(index) => {
                format!("[{}]", self.vectors[index as usize].map(|word| word.to_string()).join(", "))
            }
            Entry::Program { start, length, .. } => {
                self.instructions[span(start, length)].iter().map(Instruction::to_string).collect::<Vec<_>>().join("; ")
            }
        }
    }

    /// Adds instructions that leave the value in the registers from `to`, and touch none below.
    fn emit(&mut self, expr: &Expr, to: u32, local_words: &mut usize) {
        let width = expr.ty().words();
        self.registers = self.registers.max(to as usize + width);
        let Term::Call(function, arguments) = &expr.term else {
            let loads = (to..).zip(sources(expr)).map(|(to, from)| Instruction::Load { to, from });
            return self.instructions.extend(loads);
        };
        if let Body::Binary(_) = function.body {
            let left = self.source(&arguments[0], to, local_words);
            let right = self.source(&arguments[1], to + 1, local_words);
            return self.instructions.push(Instruction::Binary { function, to, left, right });
        }
        let mut count = 0;
        for argument in arguments.iter() {
            self.emit(argument, to + count, local_words);
            count += argument.ty().words() as u32;
        }
        let count = count.max(width as u32);
        let mut state = 0;
        match &function.body {
            Body::Gather => return,
            Body::Filter(filter) => {
                state = *local_words as u32;
                *local_words += state_words(filter.memory(width));
                self.registers = self.registers.max((to + count) as usize + filter.memory(width));
            }
            Body::Binary(_) | Body::Pure(_) => {}
        }
        let stream = self.instructions.len() as u32;
        self.instructions.push(Instruction::Call { function, to, count, width: width as u32, state, stream });
    }

    /// Where a scalar can be read: where it is already, or else in register `spare`.
    fn source(&mut self, expr: &Expr, spare: u32, local_words: &mut usize) -> Source {
        sources(expr).first().copied().unwrap_or_else(|| {
            self.emit(expr, spare, local_words);
            Source::Register(spare)
        })
    }
}

fn shortcut(expr: &Expr) -> Option<Shortcut> {
    let Term::Call(function, arguments) = &expr.term else { return None };
    let Term::Global(address) = arguments.first()?.term else { return None };
    let (function, right) = match function.body {
        Body::Binary(_) => (*function, *sources(&arguments[1]).first()?),
        _ if function.name == "not" => (FUNCTIONS.iter().find(|row| row.name == "==")?, Source::Constant(0.0)),
        _ => return None,
    };
    let shortcut = Shortcut { function, address: address as u32, right };
    matches!(right, Source::Constant(_) | Source::Global(_)).then_some(shortcut)
}

/// Where each component of a leaf is. A call has none.
fn sources(expr: &Expr) -> Vec<Source> {
    let components = 0..expr.ty().words();
    match expr.term {
        Term::Constant(value) => components.map(|index| Source::Constant(value[index])).collect(),
        Term::Global(address) => components.map(|index| Source::Global((address + index) as u32)).collect(),
        Term::Dt => vec![Source::Dt],
        Term::Time => vec![Source::Time],
        Term::Call(..) => Vec::new(),
    }
}

/// The components, if each is a constant or a word of state.
fn words(expr: &Expr) -> Option<Vec<Word>> {
    let word = |source| match source {
        Source::Constant(value) => Some(Word::Constant(value as f32)),
        Source::Global(address) => Some(Word::Global(address)),
        _ => None,
    };
    match &expr.term {
        Term::Call(Function { body: Body::Gather, .. }, components) => {
            components.iter().map(|component| words(component)?.pop()).collect()
        }
        Term::Call(..) => None,
        _ => sources(expr).into_iter().map(word).collect(),
    }
}

impl fmt::Display for Word {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Constant(value) => value.fmt(formatter),
            Self::Global(address) => Source::Global(address).fmt(formatter),
        }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Constant(value) => value.fmt(formatter),
            Self::Global(address) => write!(formatter, "state[{address}]"),
            Self::Register(index) => write!(formatter, "r{index}"),
            Self::Dt => formatter.write_str("dt"),
            Self::Time => formatter.write_str("time"),
        }
    }
}

impl fmt::Display for Instruction {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Load { to, from } => write!(formatter, "r{to} = {from}"),
            Self::Binary { function, to, left, right } => write!(formatter, "r{to} = {left} {} {right}", function.name),
            Self::Call { function, to, count, state, .. } => {
                write!(formatter, "r{to} = {}(r{to}..r{})", function.name, to + count)?;
                match function.body {
                    Body::Filter(_) => write!(formatter, " with local[{state}]"),
                    _ => Ok(()),
                }
            }
        }
    }
}
