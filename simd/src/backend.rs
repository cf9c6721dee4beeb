//! Choosing a back end at run time.

use crate::Lanes;
use std::fmt;

/// Work that can run on any back end.
pub trait Kernel {
    /// What the work returns.
    type Output;

    /// Does the work with lanes of type `L`. Mark it `#[inline(always)]`.
    fn run<L: Lanes>(self) -> Self::Output;
}

/// An instruction set that this processor has. All give the same bits; they differ only in speed.
///
/// The default is the fastest.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Backend(Kind);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    Portable,
    #[cfg(any(test, feature = "array-backend"))]
    Array,
}

/// The widest lanes that are compiled in. Each back end is a copy of every kernel, so leaving some out shortens a build.
#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
const WIDEST: usize = if cfg!(any(fuzzing, throng_lanes = "4")) {
    4
} else if cfg!(throng_lanes = "8") {
    8
} else {
    16
};

impl Backend {
    /// The names of the back ends, fastest first, whether or not this processor has them.
    pub const NAMES: &[&str] = &["avx512", "avx2", "portable"];

    /// The back ends that this processor has, fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let kinds = [
            #[cfg(target_arch = "x86_64")]
            (Kind::Avx512, WIDEST >= 16 && is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512dq")),
            #[cfg(target_arch = "x86_64")]
            (Kind::Avx2, WIDEST >= 8 && is_x86_feature_detected!("avx2")),
            (Kind::Portable, true),
            #[cfg(any(test, feature = "array-backend"))]
            (Kind::Array, WIDEST >= 16),
        ];
        kinds.into_iter().filter_map(|(kind, present)| present.then_some(Self(kind)))
    }

    /// The back end of this name, if the processor has it.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::available().find(|backend| backend.name() == name)
    }

    /// One of [`Backend::NAMES`].
    pub fn name(self) -> &'static str {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Kind::Avx512 => "avx512",
            #[cfg(target_arch = "x86_64")]
            Kind::Avx2 => "avx2",
            Kind::Portable => "portable",
            #[cfg(any(test, feature = "array-backend"))]
            Kind::Array => "array",
        }
    }

    /// How many floats one instruction works on.
    pub fn lanes(self) -> usize {
        struct Width;
        impl Kernel for Width {
            type Output = usize;

            fn run<L: Lanes>(self) -> usize {
                L::WIDTH
            }
        }
        self.run(Width)
    }

    /// Runs a kernel with this back end's lanes.
    #[doc(hidden)]
    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        fn with<L: Lanes, K: Kernel>(kernel: K) -> K::Output {
            L::outlined(
                #[inline(always)]
                || kernel.run::<L>(),
            )
        }
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Kind::Avx512 if const { WIDEST >= 16 } => with::<crate::x86::Avx512, K>(kernel),
            #[cfg(target_arch = "x86_64")]
            Kind::Avx2 if const { WIDEST >= 8 } => with::<crate::x86::Avx2, K>(kernel),
            #[cfg(any(test, feature = "array-backend"))]
            Kind::Array if const { WIDEST >= 16 } => with::<crate::array::Array, K>(kernel),
            _ => with::<crate::portable::Portable, K>(kernel),
        }
    }
}

impl Default for Backend {
    fn default() -> Self {
        Self::available().next().unwrap_or(Self(Kind::Portable))
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl fmt::Debug for Backend {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}
