//! All that the command prints goes through here, so that no name from a file can steer the terminal.

use crate::failure::{Failure, Result};
use serde::Serialize;
use std::fmt::Display;
use std::io::{self, BufWriter, StdoutLock, Write};

/// Standard output.
pub struct Printer(BufWriter<StdoutLock<'static>>);

impl Printer {
    pub fn new() -> Self {
        Self(BufWriter::new(io::stdout().lock()))
    }

    /// One line, whatever is in the text.
    pub fn line(&mut self, text: impl Display) -> Result {
        writeln!(self.0, "{}", visible(&text.to_string()).trim_end()).map_err(Failure::Output)
    }

    /// Text that has its own line breaks.
    pub fn lines(&mut self, text: &str) -> Result {
        text.lines().try_for_each(|line| self.line(line))
    }

    /// One line of JSON. Its strings keep their values, since [`visible`] writes JSON's own escapes.
    pub fn json(&mut self, value: &impl Serialize) -> Result {
        self.line(serde_json::to_string(value).map_err(|cause| Failure::about("JSON", cause))?)
    }

    /// Columns under their headings, less those that are empty. A heading that starts with `>` aligns right.
    pub fn table<const N: usize>(&mut self, headings: [&str; N], rows: impl Iterator<Item = [String; N]>) -> Result {
        let mut lines = vec![headings.map(|heading| heading.trim_start_matches('>').to_owned())];
        lines.extend(rows.map(|row| row.map(|cell| visible(&cell))));
        if lines.len() == 1 {
            return Ok(());
        }
        // One very long name must not push every row off the screen.
        let widest = |column: usize| lines.iter().map(|line| line[column].chars().count()).fold(0, usize::max).min(72);
        let widths: [usize; N] = std::array::from_fn(widest);
        let used: Vec<usize> =
            (0..N).filter(|&column| lines[1..].iter().any(|line| !line[column].is_empty())).collect();
        for line in &lines {
            let cell = |column: usize| match headings[column].starts_with('>') {
                true => format!("{:>1$}", line[column], widths[column]),
                false => format!("{:<1$}", line[column], widths[column]),
            };
            self.line(used.iter().copied().map(cell).collect::<Vec<_>>().join("  "))?;
        }
        Ok(())
    }

    /// A [`table`](Self::table) after an empty line.
    pub fn section<const N: usize>(&mut self, headings: [&str; N], rows: impl Iterator<Item = [String; N]>) -> Result {
        let mut rows = rows.peekable();
        if rows.peek().is_some() {
            self.line("")?;
        }
        self.table(headings, rows)
    }

    pub fn flush(&mut self) -> Result {
        self.0.flush().map_err(Failure::Output)
    }
}

/// A line on standard error, such as `warning: ...`.
pub fn remark(level: &str, message: impl Display) {
    // If standard error is closed, there is nowhere to say so.
    _ = writeln!(io::stderr(), "{level}: {}", visible(&message.to_string()));
}

/// "1 clip" or "3 clips".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A number to so many decimals, and never "-0.000".
pub fn fixed(number: f32, decimals: usize) -> String {
    let text = format!("{number:.decimals$}");
    if text.bytes().all(|byte| b"-0.".contains(&byte)) { text.replace('-', "") } else { text }
}

/// Numbers to three decimals, with spaces between.
pub fn numbers(numbers: &[f32]) -> String {
    numbers.iter().map(|&number| fixed(number, 3)).collect::<Vec<_>>().join(" ")
}

/// Spells out control characters, line breaks and the marks that reorder a line, as `\u001b`.
pub fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        match character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            true => shown.push_str(&format!("\\u{:04x}", u32::from(character))),
            false => shown.push(character),
        }
    }
    shown
}
