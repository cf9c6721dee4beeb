//! Turning errors and panics into status codes.

use crate::text::{Text, c_string};
use std::any::Any;
use std::cell::RefCell;
use std::ffi::CString;
use std::panic::{AssertUnwindSafe, catch_unwind};
use throng::{Error, ErrorKind};

/// How a call went.
/// cbindgen:rename-all=ScreamingSnakeCase
#[derive(Clone, Copy)]
#[repr(u32)]
#[expect(clippy::enum_variant_names, reason = "C has one scope for all constants")]
pub enum ThrongStatus {
    /// It succeeded.
    ThrongOk = 0,
    /// A file could not be read.
    ThrongErrorIo,
    /// An asset, graph, pack, snapshot, save or delta is malformed or inconsistent.
    ThrongErrorInvalid,
    /// Nothing has the name that was given.
    ThrongErrorUnknownName,
    /// An argument is null, of the wrong type or size, not finite or of another graph, or the call does not apply.
    ThrongErrorArgument,
    /// The character was despawned, or was never spawned.
    ThrongErrorStaleCharacter,
    /// A documented limit was passed, or the crowd's allocator gave no memory.
    ThrongErrorLimit,
    /// A list has more items than the array's capacity. The array is filled, and the count is of the whole list.
    ThrongErrorCapacity,
    /// The crowd is in the middle of another call.
    ThrongErrorBusy,
    /// It may be sound, but needs a later release, or a feature or format that this build lacks.
    ThrongErrorUnsupported,
    /// A bug in throng. A crowd that the call was changing can only be destroyed.
    ThrongErrorInternal,
}

/// Where a file or text is at fault.
#[repr(C)]
pub struct ThrongErrorPlace {
    /// Empty if there is none.
    pub file: Text,
    /// From 1, or 0 if it is not known.
    pub line: usize,
    /// From 1, or 0 if it is not known.
    pub column: usize,
}

pub type Result<T = ()> = std::result::Result<T, Failure>;

pub struct Failure(ThrongStatus, Error);

impl Failure {
    #[cold]
    pub fn new(status: ThrongStatus, message: impl Into<String>) -> Self {
        Self(status, Error::argument(message))
    }

    #[cold]
    pub fn argument(message: impl Into<String>) -> Self {
        Error::argument(message).into()
    }

    #[cfg(not(all(feature = "import", feature = "pool")))]
    pub fn without(feature: &str) -> Self {
        Error::unsupported(format!("throng was built without its `{feature}` feature")).into()
    }

    /// Puts what was being worked on before the cause.
    pub fn within(self, subject: impl std::fmt::Display) -> Self {
        Self(self.0, self.1.within(subject))
    }

    #[cold]
    fn of_panic(payload: Box<dyn Any + Send>) -> Self {
        let text = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        Self::new(ThrongStatus::ThrongErrorInternal, format!("a bug in throng: {}", text.unwrap_or("no message")))
    }

    #[cold]
    fn report(self) -> ThrongStatus {
        let Self(status, error) = self;
        let file = c_string(&error.file().map(|file| file.display().to_string()).unwrap_or_default());
        let last = LastError { message: c_string(&error.to_string()), file, position: error.position() };
        // A thread that is ending may have dropped its storage already.
        _ = LAST.try_with(|own| own.replace(Some(last)));
        status
    }
}

impl From<Error> for Failure {
    #[cold]
    fn from(error: Error) -> Self {
        let status = match error.kind() {
            ErrorKind::Io => ThrongStatus::ThrongErrorIo,
            ErrorKind::UnknownName => ThrongStatus::ThrongErrorUnknownName,
            ErrorKind::Argument => ThrongStatus::ThrongErrorArgument,
            ErrorKind::StaleCharacter => ThrongStatus::ThrongErrorStaleCharacter,
            ErrorKind::Limit => ThrongStatus::ThrongErrorLimit,
            ErrorKind::Unsupported => ThrongStatus::ThrongErrorUnsupported,
            _ => ThrongStatus::ThrongErrorInvalid,
        };
        Self(status, error)
    }
}

struct LastError {
    message: CString,
    file: CString,
    position: Option<(usize, usize)>,
}

thread_local! {
    static LAST: RefCell<Option<LastError>> = const { RefCell::new(None) };
}

fn last<T>(read: impl FnOnce(&LastError) -> T) -> Option<T> {
    LAST.try_with(|own| own.borrow().as_ref().map(read)).ok().flatten()
}

/// The body of every call that can fail.
#[inline]
pub fn guard(body: impl FnOnce() -> Result) -> ThrongStatus {
    match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => ThrongStatus::ThrongOk,
        Ok(Err(failure)) => failure.report(),
        Err(payload) => Failure::of_panic(payload).report(),
    }
}

/// Why this thread's latest failed call failed, with any file and line. It is empty before the first, and is lent until
/// the next.
#[unsafe(no_mangle)]
pub extern "C" fn throng_last_error() -> Text {
    last(|last| Text::of(&last.message)).unwrap_or(Text::EMPTY)
}

/// The place that throng_last_error names, for an editor to jump to. It is lent for as long.
#[unsafe(no_mangle)]
pub extern "C" fn throng_last_error_place() -> ThrongErrorPlace {
    let (line, column) = last(|last| last.position).flatten().unwrap_or_default();
    ThrongErrorPlace { file: last(|last| Text::of(&last.file)).unwrap_or(Text::EMPTY), line, column }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status_with_its_message() {
        assert!(matches!(guard(|| panic!("lost {}", 3)), ThrongStatus::ThrongErrorInternal));
        assert_eq!(throng_last_error().read("error").ok(), Some("a bug in throng: lost 3"));
    }
}
