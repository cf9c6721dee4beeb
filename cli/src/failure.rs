//! Why a command stopped.

use std::{fmt, io};

pub type Result<T = (), E = Failure> = std::result::Result<T, E>;

#[derive(Debug)]
pub enum Failure {
    /// A sentence for the user, with its place.
    Message(String),
    /// Standard output took no more.
    Output(io::Error),
}

impl Failure {
    /// A failure that is about a file or a flag.
    pub fn about(subject: impl fmt::Display, cause: impl fmt::Display) -> Self {
        Self::Message(format!("{subject}: {cause}"))
    }
}

impl From<throng::Error> for Failure {
    fn from(error: throng::Error) -> Self {
        Self::Message(error.to_string())
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Message(message) => formatter.write_str(message),
            Self::Output(cause) => write!(formatter, "standard output: {cause}"),
        }
    }
}
