//! Looks up the joints of sockets, and the sockets and events of sweeps.

use super::resolve::Resolver;
use crate::attach::Socket;
use crate::attach::sweep::{Sweep, Swing, Target};
use crate::model;
use crate::words::words;
use glam::{DAffine3, DQuat, DVec3};
use throng_core::asset::{Matrix3x4, Transform};
use throng_core::bake::Motion;
use throng_core::program;
use throng_core::{Result, find};

/// The metres that a translation, point or radius may come to.
const MAX_METRES: f32 = 1e6;
const MAX_TARGETS: usize = 256;

fn is_near(point: &[f32; 3]) -> bool {
    point.iter().all(|metres| metres.abs() <= MAX_METRES)
}

impl<'m> Resolver<'m> {
    pub(super) fn declare_model_offset(&mut self) -> Result<()> {
        let model::ModelOffset { translation, rotation } = &self.graph.model_offset;
        let offset = self.within("model_offset", |cx| {
            if !is_near(translation) {
                return cx.fail("translation", format!("the translation must be within {MAX_METRES} metres"));
            }
            Ok(Motion {
                translation: (*translation).into(),
                rotation: cx.constant_rotation("rotation", rotation)?.into(),
            })
        })?;
        self.tree.attachments.model_place = (offset != Motion::NONE).then_some(offset);
        Ok(())
    }

    /// Where the model sits on the actor.
    pub(crate) fn model_offset(&self) -> Motion {
        self.tree.attachments.model_place.unwrap_or(Motion::NONE)
    }

    pub(super) fn declare_sockets(&mut self) -> Result<()> {
        let (graph, offset) = (self.graph, self.model_offset());
        let (translation, rotation) = (offset.translation.to_array(), offset.rotation.to_array());
        let offset = Transform { translation, rotation, ..Transform::IDENTITY }.to_affine();
        self.tree.attachments.model_offset = Matrix3x4::from_affine(offset);
        if !graph.sockets.is_empty() {
            self.within("sockets", Self::world)?;
            let skeleton = self.asset.skeleton();
            let rest = skeleton.rest_model();
            for (name, socket) in &graph.sockets {
                let frame = self.at(self.place.key("sockets").key(name), |cx| cx.socket(socket, &rest, offset))?;
                self.tree.attachments.sockets.push(Socket { name: name.clone(), tag: socket.tag.clone(), frame });
            }
        }
        for (name, sweep) in &graph.sweeps {
            let sweep = self.at(self.place.key("sweeps").key(name), |cx| cx.sweep(name, sweep))?;
            self.tree.attachments.sweeps.push(sweep);
        }
        Ok(())
    }

    fn socket(&mut self, socket: &'m model::Socket, rest: &[DAffine3], model: DAffine3) -> Result<program::Socket> {
        let joint = socket.joint.as_ref().map(|name| self.find_joint("joint", name)).transpose()?;
        let rotation =
            DQuat::from_array(self.constant_rotation("rotation", &socket.rotation)?.map(f64::from)).normalize();
        if !is_near(&socket.translation) {
            return self.fail("translation", format!("the translation must be within {MAX_METRES} metres"));
        }
        if !(0.0..=MAX_METRES).contains(&socket.radius) {
            return self.fail("radius", format!("`radius` must be from 0 to {MAX_METRES}"));
        }
        // Rigs are often saved with a scale of 100 or 0.01 above them, which neither offsets nor props should take on.
        let unscale = |joint: usize| {
            let axes = rest[joint].matrix3;
            let undo = |axis: DVec3| if axis.length() > 1e-12 { axis.length_recip() } else { 1.0 };
            DAffine3::from_scale([axes.x_axis, axes.y_axis, axes.z_axis].map(undo).into())
        };
        let own = DAffine3::from_rotation_translation(rotation, socket.translation.map(f64::from).into());
        let offset = Matrix3x4::from_affine(joint.map_or(model.inverse(), unscale) * own);
        Ok(program::Socket { joint, offset, radius: socket.radius })
    }

    fn sweep(&mut self, name: &str, sweep: &model::Sweep) -> Result<Sweep> {
        let sockets = &self.tree.attachments.sockets;
        self.count_search(sockets.len() + self.asset.clips().iter().map(|clip| 1 + clip.events.len()).sum::<usize>());
        self.spend(1)?;
        let socket = find("socket", &sweep.socket, sockets.iter().map(|socket| socket.name.as_str()));
        let socket = sockets[socket.map_err(|error| self.locate("socket", error))?].frame;
        let ranged = self.asset.clips().iter().flat_map(|clip| &clip.events).filter(|event| event.end.is_some());
        if ranged.clone().all(|event| event.name != sweep.event) {
            let names = ranged.map(|event| event.name.as_str());
            return Err(self.locate("event", throng_core::Error::unknown("ranged event", &sweep.event, names)));
        }
        if sweep.points.is_empty() || !sweep.points.iter().all(is_near) {
            return self.fail("points", format!("a sweep needs a point or more, within {MAX_METRES} metres"));
        }
        let (max_angle, teleport) = (sweep.max_angle.unwrap_or(15.0), sweep.teleport.unwrap_or(5.0));
        if !(1.0..=180.0).contains(&max_angle) {
            return self.fail("max_angle", "`max_angle` must be from 1 to 180");
        }
        if teleport <= 0.0 || teleport.is_nan() {
            return self.fail("teleport", "`teleport` must be above 0");
        }
        let max_targets = sweep.max_targets.unwrap_or(16);
        if !(1..=MAX_TARGETS).contains(&max_targets) {
            return self.fail("max_targets", format!("`max_targets` must be from 1 to {MAX_TARGETS}"));
        }
        Ok(Sweep {
            name: name.into(),
            socket,
            event: self.intern(&sweep.event),
            points: sweep.points[..].into(),
            max_angle: max_angle.to_radians(),
            teleport,
            max_targets,
            address: self.global(words::<Swing>() + max_targets * words::<Target>()),
        })
    }
}
