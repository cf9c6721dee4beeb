//! The viewer: a page that draws, and behind it the real engine.
//!
//! The page asks for each frame, and sends what the user did along with the question. Nothing is ever pushed or
//! queued, so a tab that is slow or gone costs nothing.
//!
//! - `server` speaks HTTP and keeps others out. `page` is the files that it serves.
//! - `session` obeys the page and keeps its clock.
//! - `subject` is the graph or asset that is shown, and `watch` sees its files change.
//! - `stage` is the crowd on its floor, `timeline` its past, and `recording` that past as a script.
//! - `scene` and `report` tell the page what never changes and what did, each in a `packet`.

mod packet;
mod page;
mod recording;
mod report;
mod scene;
mod server;
mod session;
mod stage;
mod subject;
mod timeline;
mod watch;

pub use server::Server;
pub use session::Session;

/// Every character's pose goes to the page in every frame.
pub const MAX_CHARACTERS: usize = 5000;

/// The seconds of one step, at any speed. A script has the same by default.
const DT: f64 = crate::script::DEFAULT_DT;
