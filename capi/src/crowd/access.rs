//! Lending a crowd to one call at a time.
//!
//! A callback may call the crowd that is calling it, so C's pointer never becomes a `&mut` before a flag is checked.
//! The flag is no lock, which would cost more than setting a parameter does: threads must still keep the contract.

use super::rays::Answers;
use super::work::Lists;
use crate::graph::{Tables, ThrongGraph};
use crate::lent::Lent;
use crate::pointers::required;
use crate::status::{Failure, Result, ThrongStatus, guard};
use crate::text::c_string;
use std::cell::UnsafeCell;
use std::ffi::CString;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use throng::{Crowd, Output};

const IDLE: u8 = 0;
const BUSY: u8 = 1;
/// A panic left it half changed.
const BROKEN: u8 = 2;

/// Any number of characters that run one graph. A character's results depend only on its own seed and inputs.
pub struct ThrongCrowd {
    flag: AtomicU8,
    inner: UnsafeCell<Inner>,
}

pub struct Inner {
    pub crowd: Crowd,
    pub graph: ThrongGraph,
    /// The same, as it is lent to C. It lies elsewhere, since C may read it while a call has all of this to itself.
    pub lent_graph: Arc<ThrongGraph>,
    pub backend: CString,
    /// Asking a crowd for an output that it lacks makes an error, which allocates.
    keeps_poses: bool,
    /// The latest lists that were lent to C.
    pub inspected: Lent,
    pub dropped: Lent,
    /// Kept between calls, so that a frame allocates nothing.
    pub lists: Lists<'static>,
    pub answers: Answers,
}

/// C moves these between threads and reads them from several, where the compiler cannot see it.
const _: () = {
    const fn is_shareable<T: Send + Sync>() {}
    is_shareable::<(Crowd, throng::Graph, throng::asset::Asset)>();
};

impl Inner {
    pub fn new(crowd: Crowd, graph: ThrongGraph) -> Self {
        let (backend, (inspected, dropped, lists, answers)) = (c_string(crowd.backend().name()), Default::default());
        Self {
            keeps_poses: crowd.buffer(Output::Local).is_ok(),
            crowd,
            lent_graph: Arc::new(graph.clone()),
            graph,
            backend,
            inspected,
            dropped,
            lists,
            answers,
        }
    }

    /// The crowd's local transforms.
    pub fn kept_poses(&self) -> Result<&[u8]> {
        Ok(if self.keeps_poses { self.crowd.buffer(Output::Local)?.0 } else { &[] })
    }

    pub fn tables(&self) -> &Tables {
        &self.graph.0
    }
}

impl ThrongCrowd {
    pub(crate) fn new(inner: Inner) -> Self {
        Self { flag: AtomicU8::new(IDLE), inner: inner.into() }
    }

    /// Frees a crowd that no call is using. It is busy meanwhile, since dropping it calls the host's allocator.
    ///
    /// # Safety
    /// It must be null, or a box that has not been freed.
    pub(crate) unsafe fn destroy(crowd: *mut Self) {
        // SAFETY: the caller vouches for the box, and the flag turns all other calls away until it is gone.
        unsafe {
            let Some(own) = crowd.as_ref().filter(|own| !own.is_busy()) else { return };
            own.flag.store(BUSY, Relaxed);
            own.inner.get().drop_in_place();
            drop(Box::from_raw(crowd.cast::<std::mem::ManuallyDrop<Self>>()));
        }
    }

    fn is_busy(&self) -> bool {
        self.flag.load(Relaxed) == BUSY
    }

    #[inline]
    fn idle(crowd: Option<&Self>) -> Result<&Self> {
        let crowd = required(crowd, "crowd")?;
        match crowd.flag.load(Relaxed) {
            IDLE => Ok(crowd),
            BUSY => Err(Failure::new(ThrongStatus::ThrongErrorBusy, "the crowd is in the middle of another call")),
            _ => Err(Failure::new(ThrongStatus::ThrongErrorInternal, "an earlier bug in throng broke the crowd")),
        }
    }
}

/// The body of a call that only reads a crowd. It must not call the host.
#[inline]
pub fn reading(crowd: Option<&ThrongCrowd>, body: impl FnOnce(&Inner) -> Result) -> ThrongStatus {
    // SAFETY: no call is changing it and, by the contract, none begins to meanwhile.
    guard(|| body(unsafe { &*ThrongCrowd::idle(crowd)?.inner.get() }))
}

/// A crowd that a call may change.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct CrowdMut(*mut ThrongCrowd);

impl CrowdMut {
    #[inline]
    pub fn lease<'a>(self) -> Result<Lease<'a>> {
        // SAFETY: by the contract it is null or alive, and it cannot be destroyed while it is busy.
        let crowd = ThrongCrowd::idle(unsafe { self.0.as_ref() })?;
        crowd.flag.store(BUSY, Relaxed);
        Ok(Lease(crowd))
    }

    /// The body of a call that changes a crowd.
    #[inline]
    pub fn changing(self, body: impl FnOnce(&mut Inner) -> Result) -> ThrongStatus {
        guard(|| body(&mut *self.lease()?))
    }
}

/// Sole use of a crowd.
pub struct Lease<'a>(&'a ThrongCrowd);

impl Deref for Lease<'_> {
    type Target = Inner;

    fn deref(&self) -> &Inner {
        // SAFETY: the flag turns all other calls away.
        unsafe { &*self.0.inner.get() }
    }
}

impl DerefMut for Lease<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Inner {
        // SAFETY: the flag turns all other calls away.
        unsafe { &mut *self.0.inner.get() }
    }
}

impl Drop for Lease<'_> {
    #[inline]
    fn drop(&mut self) {
        self.0.flag.store(if std::thread::panicking() { BROKEN } else { IDLE }, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use throng::asset::{Asset, Clip, Joint, Skeleton};
    use throng::model::GraphDef;
    use throng::{CrowdOptions, Graph, Transform};

    #[test]
    fn a_crowd_that_a_panic_left_half_changed_refuses_all_calls() {
        let mut asset = Asset::new(Skeleton::new(vec![Joint::new("root", None, Transform::IDENTITY)]).unwrap());
        asset.add_clip(Clip::new("still", 0.0)).unwrap();
        let graph = Graph::compile(&GraphDef::new("still"), &asset).unwrap();
        let crowd = Crowd::with_options(&graph, CrowdOptions::default().threads(1)).unwrap();
        let mut crowd = ThrongCrowd::new(Inner::new(crowd, ThrongGraph::new(graph).ok().unwrap()));

        assert!(matches!(CrowdMut(&mut crowd).changing(|_| Ok(())), ThrongStatus::ThrongOk));
        assert!(matches!(CrowdMut(&mut crowd).changing(|_| panic!()), ThrongStatus::ThrongErrorInternal));
        assert!(matches!(reading(Some(&crowd), |_| Ok(())), ThrongStatus::ThrongErrorInternal));
        assert!(!crowd.is_busy(), "it can still be destroyed");
    }
}
