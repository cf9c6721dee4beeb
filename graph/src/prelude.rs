//! What the file of every node and control needs.

pub(crate) use crate::compile::lower::{Context, Lowerer};
pub(crate) use crate::compile::needs::Needs;
pub(crate) use crate::compile::resolve::Resolver;
pub(crate) use crate::decide::walk::{Site, Step, Visit};
pub(crate) use crate::expr::{Operand, Type};
pub(crate) use crate::model::prelude::*;
pub(crate) use crate::node::{Behavior, Kind, Node, NodeId};
pub(crate) use crate::persist::{Description, Keys, Shape, record};
pub(crate) use crate::words::{view, words};
pub(crate) use bytemuck::{Pod, Zeroable};
pub(crate) use throng_core::{Error, MinMax, Result};
