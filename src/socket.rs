//! Sockets, sweeps and bounds: where a character and the things that it carries are.

use crate::handle::GraphId;
use crate::{Graph, Result};
use bytemuck::{Pod, Zeroable};
use throng_core::find;

/// One of a graph's sockets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Socket(pub(crate) GraphId, pub(crate) usize);

impl Socket {
    /// Its place in [`Output::Sockets`](crate::Output::Sockets), which is its place in the graph's file.
    pub fn index(self) -> usize {
        self.1
    }
}

/// A socket, as [`Graph::sockets`] lists them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SocketInfo<'a> {
    /// Its handle.
    pub socket: Socket,
    /// What [`Graph::socket`] finds it by.
    pub name: &'a str,
    /// The joint that carries it, or `None` if the actor does.
    pub joint: Option<usize>,
    /// The graph's text for the host. It may be empty.
    pub tag: &'a str,
    /// Metres, or 0.
    pub radius: f32,
}

/// One of a graph's sweeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sweep(pub(crate) GraphId, pub(crate) usize);

/// A box along the axes of model space.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Bounds {
    /// Its lowest corner.
    pub min: [f32; 3],
    /// Its highest corner.
    pub max: [f32; 3],
}

impl Graph {
    /// The socket of this name.
    pub fn socket(&self, name: &str) -> Result<Socket> {
        Ok(Socket(self.id, find("socket", name, self.sockets().map(|socket| socket.name))?))
    }

    /// The sockets, in the order of their output.
    pub fn sockets(&self) -> impl ExactSizeIterator<Item = SocketInfo<'_>> + Clone {
        self.compiled.sockets().iter().enumerate().map(|(index, own)| SocketInfo {
            socket: Socket(self.id, index),
            name: &own.name,
            joint: own.frame.joint,
            tag: &own.tag,
            radius: own.frame.radius,
        })
    }

    /// The sweep of this name.
    pub fn sweep(&self, name: &str) -> Result<Sweep> {
        Ok(Sweep(self.id, find("sweep", name, self.sweep_names())?))
    }

    /// The names of the sweeps.
    pub fn sweep_names(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.compiled.sweep_names()
    }
}
