//! What ties a character to the world around it in each frame: sockets, sweeps, joints that are read, and sensors.

pub(crate) mod joint_read;
pub(crate) mod sensor;
pub(crate) mod sweep;

use crate::Compiled;
use sweep::Sweep;
use throng_core::asset::Matrix3x4;
use throng_core::bake::Motion;
use throng_core::program;

/// A socket with its joint looked up.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Socket {
    pub name: String,
    pub tag: String,
    pub frame: program::Socket,
}

/// All that a graph attaches to its characters.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Attachments {
    pub sockets: Vec<Socket>,
    pub sweeps: Vec<Sweep>,
    /// From model space to the actor's.
    pub model_offset: Matrix3x4,
    /// The same, unless it changes nothing.
    pub model_place: Option<Motion>,
}

impl Attachments {
    /// Asks for the sockets' output, and for one joint to be read back for each sweep, after all others.
    pub(crate) fn emit(&self, builder: &mut program::Builder) {
        builder.set_sockets(self.sockets.iter().map(|socket| socket.frame).collect(), self.model_offset);
        builder.read_back(self.sweeps.iter().map(|sweep| sweep.socket.joint.unwrap_or(0)));
    }
}

impl Compiled {
    /// The sockets, in the order of their output.
    pub fn sockets(&self) -> &[Socket] {
        &self.attachments.sockets
    }

    /// Where the model sits on the actor, unless their spaces are the same.
    #[inline]
    pub fn model_place(&self) -> Option<Motion> {
        self.attachments.model_place
    }
}
