//! From local transforms to model or skinning matrices, with characters in the lanes.
//!
//! The walk is planned once. It visits joints in the order of the output, so that matrices leave as they are made,
//! and it keeps a joint only until its last child is done, so that what it keeps stays in the first cache.

use super::{Columns, Push};
use crate::asset::{Matrix3x4, Skeleton, Skin};
use crate::bake::{Channel, Channels, JointChannels, TOLERANCE};
use glam::{DAffine3, DMat3, DQuat, DVec3};
use throng_simd::{Affine, Lanes, Quat, Vec3};

/// A joint in model space. On an affine walk the rotation is unused.
pub(crate) type Kept<L> = [L; 16];

#[derive(Clone, Debug, PartialEq)]
enum Step {
    /// Works out a joint and keeps it in `place`. With `emit`, also writes it times that matrix.
    Joint {
        local: JointChannels,
        /// The rows of the matrix that takes a varying translation to the parent's frame. A constant one is there.
        to_frame: Option<Box<[[f32; 3]; 3]>>,
        frame: Option<[f32; 4]>,
        parent: Option<u16>,
        place: u16,
        emit: Emit,
    },
    /// Writes a joint that an earlier step needed first.
    Again { place: u16, emit: Emit },
}

#[derive(Clone, Debug, PartialEq)]
enum Emit {
    Nothing,
    Itself,
    /// Times a matrix that only moves.
    Moved([f32; 3]),
    Times([f32; 12]),
}

impl Emit {
    fn times(matrix: DAffine3) -> Self {
        if !is_identity(matrix.matrix3) {
            Self::Times(Matrix3x4::from_affine(matrix).0)
        } else if matrix.translation == DVec3::ZERO {
            Self::Itself
        } else {
            Self::Moved(matrix.translation.as_vec3().to_array())
        }
    }

    /// What is to be written of a joint.
    #[inline(always)]
    fn of<L: Lanes>(&self, model: Affine<L>) -> Option<Affine<L>> {
        match self {
            Self::Nothing => None,
            Self::Itself => Some(model),
            Self::Moved(offset) => Some(Affine { translation: model.point(Vec3::splat(*offset)), ..model }),
            Self::Times(matrix) => Some(model * Affine::splat(matrix)),
        }
    }
}

fn is_identity(matrix: DMat3) -> bool {
    matrix.abs_diff_eq(DMat3::IDENTITY, TOLERANCE.into())
}

/// The turn that a matrix makes, if it does that and nothing else.
fn pure_turn(matrix: DMat3) -> Option<DQuat> {
    let turn = DQuat::from_mat3(&matrix).normalize();
    (!is_identity(matrix) && is_identity(DMat3::from_quat(turn.inverse()) * matrix)).then_some(turn)
}

/// The plan for one output.
///
/// Where every scale is constant and uniform the walk is *rigid*: it multiplies quaternions rather than matrices,
/// with the scales folded beforehand into the translations and the matrices to emit. The turn of an inverse bind
/// matrix is a product of quaternions too: the joint's matrix is kept with that turn, its `frame`, already in it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Walk {
    steps: Vec<Step>,
    rigid: bool,
    /// How many joints are kept at once.
    pub places: usize,
    /// How many matrices are written.
    pub outputs: usize,
}

/// Each joint's scale times its ancestors', if all are constant and uniform.
fn uniform_scales(skeleton: &Skeleton, channels: &Channels) -> Option<Vec<f32>> {
    let mut scales = vec![1.0; channels.joints.len()];
    for &joint in skeleton.depth_first() {
        let Channel::Constant([x, y, z]) = channels.joints[joint].scale else { return None };
        let above = skeleton.joints()[joint].parent.map_or(1.0, |parent| scales[parent]);
        scales[joint] = (x == y && y == z).then_some(above * x)?;
    }
    Some(scales)
}

/// Applies a matrix to a joint's translation if that is constant, and otherwise returns its rows for each frame to.
fn fold(mut local: JointChannels, matrix: DMat3) -> (JointChannels, Option<Box<[[f32; 3]; 3]>>) {
    if matrix == DMat3::IDENTITY {
        return (local, None);
    }
    let Channel::Constant(translation) = &mut local.translation else {
        return (local, Some(Box::new(matrix.transpose().as_mat3().to_cols_array_2d())));
    };
    *translation = (matrix * DVec3::from(translation.map(f64::from))).as_vec3().to_array();
    (local, None)
}

impl Walk {
    pub(crate) fn model(skeleton: &Skeleton, channels: &Channels) -> Self {
        let count = channels.joints.len();
        Self::skin(skeleton, channels, &Skin::new("", (0..count).collect(), vec![Matrix3x4::IDENTITY; count]))
    }

    /// To the joints that move some mesh, or to all if none does.
    pub(crate) fn skinned(skeleton: &Skeleton, channels: &Channels, skins: &[Skin]) -> Self {
        let mut is_skinned = vec![skins.iter().all(|skin| skin.joints.is_empty()); channels.joints.len()];
        skins.iter().flat_map(|skin| &skin.joints).for_each(|&joint| is_skinned[joint] = true);
        let joints: Vec<usize> = skeleton.depth_first().iter().copied().filter(|&joint| is_skinned[joint]).collect();
        let binds = vec![Matrix3x4::IDENTITY; joints.len()];
        Self::skin(skeleton, channels, &Skin::new("", joints, binds))
    }

    pub(crate) fn skin(skeleton: &Skeleton, channels: &Channels, skin: &Skin) -> Self {
        let skin = &channels.without_dropped(skeleton, skin);
        let parent_of = |joint: usize| skeleton.joints()[joint].parent;
        let scales = uniform_scales(skeleton, channels);
        let scale_of = |joint: usize| scales.as_ref().map_or(1.0, |scales| scales[joint]);

        // Each visit is a joint, whether it is the joint's first, and the output that it makes.
        let (mut visits, mut seen) = (Vec::new(), vec![false; channels.joints.len()]);
        let mut last_use = vec![0; seen.len()];
        for (output, &joint) in skin.joints.iter().enumerate() {
            let missing: Vec<usize> = skeleton.ancestors(joint).take_while(|&above| !seen[above]).collect();
            for (joint, output) in missing.into_iter().rev().map(|above| (above, None)).chain([(joint, Some(output))]) {
                let first = !std::mem::replace(&mut seen[joint], true);
                parent_of(joint)
                    .filter(|_| first)
                    .into_iter()
                    .chain([joint])
                    .for_each(|used| last_use[used] = visits.len());
                visits.push((joint, first, output));
            }
        }

        let mut walk = Self { steps: Vec::new(), rigid: scales.is_some(), places: 0, outputs: skin.joints.len() };
        let (mut place_of, mut free) = (vec![0; seen.len()], Vec::new());
        let mut frames = vec![None; seen.len()];
        for (visit, (joint, first, output)) in visits.into_iter().enumerate() {
            let scaled = DAffine3::from_scale(DVec3::splat(scale_of(joint).into()));
            let bind = output.map(|output| scaled * skin.inverse_binds[output].to_affine());
            if first && walk.rigid {
                frames[joint] = bind.and_then(|bind| pure_turn(bind.matrix3));
            }
            let to_frame =
                |joint: usize| frames[joint].map_or(DMat3::IDENTITY, |turn| DMat3::from_quat(turn.inverse()));
            let emit = bind.map_or(Emit::Nothing, |bind| Emit::times(DAffine3::from_mat3(to_frame(joint)) * bind));
            if first {
                let parent = parent_of(joint);
                free.extend(parent.filter(|&parent| last_use[parent] == visit).map(|parent| place_of[parent]));
                place_of[joint] = free.pop().unwrap_or(walk.places as u16);
                walk.places = walk.places.max(usize::from(place_of[joint]) + 1);
                let to_frame = parent.map_or(DMat3::IDENTITY, |parent| to_frame(parent) * f64::from(scale_of(parent)));
                let (local, to_frame) = fold(channels.joints[joint], to_frame);
                let frame = frames[joint].map(|turn| turn.as_quat().to_array());
                let (parent, place) = (parent.map(|parent| place_of[parent]), place_of[joint]);
                walk.steps.push(Step::Joint { local, to_frame, frame, parent, place, emit });
            } else {
                walk.steps.push(Step::Again { place: place_of[joint], emit });
            }
            free.extend((last_use[joint] == visit).then_some(place_of[joint]));
        }
        walk
    }

    pub(crate) fn is_rigid(&self) -> bool {
        self.rigid
    }

    #[inline(always)]
    pub(crate) fn run<L: Lanes>(&self, pose: &Columns<L>, kept: &mut [Kept<L>], out: &mut impl Push<L>) {
        if self.rigid {
            L::outlined(
                #[inline(always)]
                || self.steps::<L, true>(pose, kept, out),
            );
        } else {
            L::outlined(
                #[inline(always)]
                || self.steps::<L, false>(pose, kept, out),
            );
        }
    }

    #[inline(always)]
    fn steps<L: Lanes, const RIGID: bool>(&self, pose: &Columns<L>, kept: &mut [Kept<L>], out: &mut impl Push<L>) {
        for step in &self.steps {
            let (model, emit) = take::<L, RIGID>(step, pose, kept);
            if let Some(matrix) = emit.of(model) {
                out.push(matrix.to_array());
            }
        }
    }

    /// Walks on from a `step`, which starts at 0, and returns the next of its matrices rather than write it.
    #[inline(always)]
    pub(crate) fn next<L: Lanes>(&self, step: &mut usize, pose: &Columns<L>, kept: &mut [Kept<L>]) -> Affine<L> {
        L::outlined(
            #[inline(always)]
            || loop {
                let next = &self.steps[*step];
                *step += 1;
                let (model, emit) =
                    if self.rigid { take::<L, true>(next, pose, kept) } else { take::<L, false>(next, pose, kept) };
                if let Some(matrix) = emit.of(model) {
                    return matrix;
                }
            },
        )
    }
}

/// Takes one step. Returns its joint in model space, and what is to be written of it.
#[inline(always)]
fn take<'s, L: Lanes, const RIGID: bool>(
    step: &'s Step,
    pose: &Columns<L>,
    kept: &mut [Kept<L>],
) -> (Affine<L>, &'s Emit) {
    match step {
        Step::Joint { local, to_frame, frame, parent, place, emit } => {
            let mut rotation = Quat::from(pose.read(&local.rotation));
            let mut translation = Vec3::from(pose.read(&local.translation));
            let model = if RIGID {
                if let Some([x, y, z]) = to_frame.as_deref() {
                    let rows = [Vec3::splat(*x), Vec3::splat(*y), Vec3::splat(*z)];
                    translation =
                        Vec3::new(rows[0].dot(translation), rows[1].dot(translation), rows[2].dot(translation));
                }
                if let Some(parent) = parent {
                    let (above, above_rotation) = unpack(&kept[usize::from(*parent)]);
                    (rotation, translation) = (above_rotation * rotation, above.point(translation));
                }
                Affine::rigid(
                    if let Some(frame) = frame { rotation * Quat::splat(*frame) } else { rotation },
                    translation,
                )
            } else {
                let own = Affine::rigid(rotation, translation).scaled(pose.read(&local.scale).into());
                if let Some(parent) = parent { unpack(&kept[usize::from(*parent)]).0 * own } else { own }
            };
            let [matrix @ .., x, y, z, w] = &mut kept[usize::from(*place)];
            *matrix = model.to_array();
            if RIGID {
                [*x, *y, *z, *w] = rotation.to_array();
            }
            (model, emit)
        }
        Step::Again { place, emit } => (unpack(&kept[usize::from(*place)]).0, emit),
    }
}

#[inline(always)]
fn unpack<L: Lanes>(&[matrix @ .., x, y, z, w]: &Kept<L>) -> (Affine<L>, Quat<L>) {
    (Affine::from(matrix), Quat::new(x, y, z, w))
}
