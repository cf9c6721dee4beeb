//! Sockets, and the sweeps of points on them.

use super::prelude::*;

/// A frame on a joint or on the actor, which the host reads in the world.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(default)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct Socket {
    /// The joint that carries it. Default: the actor does.
    pub joint: Option<String>,
    /// Metres along the axes of what carries it, whatever the joint's scale at rest.
    pub translation: [f32; 3],
    /// Its turn from those axes: a constant, such as `euler(0, 90, 0)` or x, y, z, w. Default: none.
    pub rotation: Option<Input>,
    /// Any text that the host wants to know it by, such as `head` for a hit box.
    pub tag: String,
    /// Metres, for a host that takes it as a sphere.
    pub radius: f32,
}

/// Points on a socket whose paths the host is given while a ranged event lasts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Setters)]
#[setters(into, strip_option)]
#[non_exhaustive]
pub struct Sweep {
    /// What carries the points.
    pub socket: String,
    /// The ranged event that is one swing.
    pub event: String,
    /// Metres, in the socket's space.
    pub points: Vec<[f32; 3]>,
    /// The most degrees that the socket turns within one segment, from 1 to 180. Default: 15.
    pub max_angle: Option<f32>,
    /// How many targets one swing can hit, from 1 to 256. Default: 16.
    pub max_targets: Option<usize>,
    /// A socket that moves more metres than this in one frame sweeps nothing. Default: 5.
    pub teleport: Option<f32>,
}

impl Sweep {
    /// A sweep with the default limits.
    pub fn new(socket: impl Into<String>, event: impl Into<String>, points: impl Into<Vec<[f32; 3]>>) -> Self {
        let (socket, event, points) = (socket.into(), event.into(), points.into());
        Self { socket, event, points, max_angle: None, max_targets: None, teleport: None }
    }
}
