//! Reading the outputs that a crowd keeps.

use super::buffer::Buffer;
use super::{CharacterId, Crowd};
use crate::{Bounds, Matrix3x4, Output, Result, Socket, Transform};
use bytemuck::Pod;

impl Crowd {
    /// A character's matrices for a skin that is among the outputs, in that skin's order. The first skin is 0.
    pub fn skinning(&self, id: CharacterId, skin: usize) -> Result<&[Matrix3x4]> {
        self.read(id, Output::Skinning(skin))
    }

    /// A character's joints in model space, if [`Output::Model`] is among the outputs.
    pub fn model(&self, id: CharacterId) -> Result<&[Matrix3x4]> {
        self.read(id, Output::Model)
    }

    /// A character's joints in their parents' spaces, if [`Output::Local`] is among the outputs.
    pub fn local(&self, id: CharacterId) -> Result<&[Transform]> {
        self.read(id, Output::Local)
    }

    /// A character's curves and morph weights in the asset's order, if [`Output::Curves`] is among the outputs.
    pub fn curves(&self, id: CharacterId) -> Result<&[f32]> {
        self.read(id, Output::Curves)
    }

    /// A character's sockets in the world, in the graph's order, if [`Output::Sockets`] is among the outputs.
    pub fn sockets(&self, id: CharacterId) -> Result<&[Matrix3x4]> {
        self.read(id, Output::Sockets)
    }

    /// One of [`Crowd::sockets`].
    pub fn socket(&self, id: CharacterId, socket: Socket) -> Result<Matrix3x4> {
        let index = self.graph.id.accept(socket.0, socket.1)?;
        Ok(self.sockets(id)?[index])
    }

    /// The box around a character's skinned joints, if [`Output::Bounds`] is among the outputs.
    pub fn bounds(&self, id: CharacterId) -> Result<Bounds> {
        Ok(self.read(id, Output::Bounds)?[0])
    }

    /// One output of the whole crowd, ready to upload, and its stride: a character's starts at byte
    /// `id.index() * stride`, which is a multiple of 64.
    pub fn buffer(&self, output: Output) -> Result<(&[u8], usize)> {
        self.kept(output).map(Buffer::whole)
    }

    fn kept(&self, output: Output) -> Result<&Buffer> {
        Buffer::find(&self.buffers[..self.options.outputs.len()], output)
    }

    fn read<T: Pod>(&self, id: CharacterId, output: Output) -> Result<&[T]> {
        Ok(self.kept(output)?.part(self.roster.index(id)?))
    }
}
