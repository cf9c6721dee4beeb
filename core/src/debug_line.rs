//! The lines that show controls and sockets.

/// A line that shows what a control is doing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DebugLine {
    /// What it stands for.
    pub kind: LineKind,
    /// In model space.
    pub from: [f32; 3],
    /// In model space.
    pub to: [f32; 3],
}

/// What a debug line stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LineKind {
    /// From a joint to the point that it reaches for or aims at.
    Target,
    /// From the middle of a limb toward its pole.
    Pole,
    /// The axis that aims.
    Forward,
    /// The axis that is kept upright.
    Up,
    /// An edge of the region that a joint is limited to.
    Limit,
    /// A ray to the ground.
    Ray,
    /// An axis of a socket, across its sphere if it has one.
    Socket,
}
