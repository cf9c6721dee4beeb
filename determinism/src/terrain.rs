//! The ground, which also notes the threads that ask it.

use crate::Result;
use crate::dice::Dice;
use std::sync::Mutex;
use std::thread::{self, ThreadId};
use throng::{Ground, HeightField, Hit, Ray};

const COLUMNS: u32 = 33;
/// The metres from its middle to each edge.
pub(crate) const REACH: f32 = 16.0;

pub(crate) struct Terrain {
    pub field: HeightField,
    /// `None` if there is only one.
    threads: Option<Mutex<Vec<ThreadId>>>,
}

impl Terrain {
    pub fn new(is_shared: bool) -> Result<Self> {
        let heights = (0..COLUMNS * COLUMNS).map(|cell| 0.4 * Dice { seed: cell, frame: 0 }.draw(0)).collect();
        let field = HeightField::new([-REACH; 2], 1.0, COLUMNS as usize, heights)?;
        Ok(Self { field, threads: is_shared.then(Mutex::default) })
    }

    pub fn threads_seen(&self) -> usize {
        self.threads.as_ref().map_or(1, |threads| threads.lock().unwrap().len())
    }
}

impl Ground for Terrain {
    fn cast(&self, rays: &[Ray], hits: &mut [Option<Hit>]) {
        if let Some(threads) = &self.threads {
            let (mut seen, own) = (threads.lock().unwrap(), thread::current().id());
            if !seen.contains(&own) {
                seen.push(own);
                drop(seen);
                // Lets the others take blocks too, where there are fewer cores than threads.
                thread::sleep(std::time::Duration::from_millis(5));
            }
        }
        self.field.cast(rays, hits);
    }
}
