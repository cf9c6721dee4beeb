//! Outputs in the host's layout, axes and space, against matrices that are multiplied out here.

use crate::assert_refused;
use crate::common::*;
use glam::{Mat4, Quat, Vec3};
use throng::ErrorKind::{Argument, Limit};
use throng::asset::{Asset, Joint, Skeleton, Skin};
use throng::{Axes, Axis, Backend, CharacterId, Crowd, CrowdOptions, Format, Layout, Matrix3x4, Output};
use throng::{Target, Transform, Work};

const LAYOUTS: [Layout; 7] = [
    Layout::Native,
    Layout::Rows3x4,
    Layout::Columns3x4,
    Layout::Rows4x4,
    Layout::Columns4x4,
    Layout::DualQuaternion,
    Layout::Transform,
];
const JOINTS: usize = 11;
/// A full batch and one more, on every back end.
const CHARACTERS: usize = 17;
const GRAPH: &str = "parameters = { rate = 0.0, position = 'vec3', rotation = 'quat' }
    model_offset = { translation = [0, -1, 0], rotation = [0, 1, 0, 0] }
    output = { clip = 'ramp', rate = 'rate' }
";

/// A chain that turns every way. Its tip alone is scaled, so that nothing shears, and mirrored.
fn local(character: usize, joint: usize) -> Transform {
    let turns = [x_turn(170.0), y_turn(-100.0), z_turn(180.0), x_turn(35.0) * y_turn(160.0)];
    Transform {
        translation: if joint == 0 { [character as f32 / 64.0, 0.0, 0.0] } else { [0.1, 0.3, -0.2] },
        rotation: turns[joint % 4].to_array(),
        scale: if joint == JOINTS - 1 { [-2.0, 0.5, 3.0] } else { [1.0; 3] },
    }
}

fn matrix(Transform { translation, rotation, scale }: Transform) -> Mat4 {
    Mat4::from_scale_rotation_translation(scale.into(), Quat::from_array(rotation), translation.into())
}

fn model(character: usize, joint: usize) -> Mat4 {
    (0..=joint).map(|joint| matrix(local(character, joint))).product()
}

fn place(character: usize) -> (Quat, Vec3) {
    (y_turn(23.0 * character as f32) * x_turn(10.0), Vec3::new(1.0, 2.0, character as f32 / 4.0))
}

fn to_world(character: usize) -> Mat4 {
    let (rotation, position) = place(character);
    Mat4::from_rotation_translation(rotation, position) * Mat4::from_rotation_translation(y_turn(180.0), -Vec3::Y)
}

fn crowd(backend: Backend, more: &str) -> (Crowd, Vec<CharacterId>) {
    let joints = (0..JOINTS).map(|joint| Joint::new(format!("j{joint}"), joint.checked_sub(1), local(0, joint)));
    let (mut asset, mut bind) = (Asset::new(Skeleton::new(joints.collect()).unwrap()), Matrix3x4::IDENTITY);
    bind.0[11] = -0.5;
    asset.add_skin(Skin::new("body", (0..JOINTS).collect(), vec![bind; JOINTS])).unwrap();
    asset.add_clip(ramp("ramp", 1.0)).unwrap();
    let graph = compile(&asset, &format!("{GRAPH}{more}"));
    let mut crowd = Crowd::with_options(&graph, CrowdOptions::default().backend(backend)).unwrap();
    let ids = Vec::from_iter((0..CHARACTERS).map(|_| crowd.spawn()));
    for (index, &id) in ids.iter().enumerate() {
        crowd.set(id, graph.parameter("rate").unwrap(), index as f32 / 64.0).unwrap();
        crowd.set(id, graph.parameter("rotation").unwrap(), place(index).0.to_array()).unwrap();
        crowd.set(id, graph.parameter("position").unwrap(), place(index).1.to_array()).unwrap();
    }
    crowd.advance(1.0).unwrap();
    (crowd, ids)
}

/// Every choice of right, up and forward in centimetres, with the matrix that takes our points there.
fn all_axes() -> Vec<(Axes, Mat4)> {
    use Axis::*;
    let six = [(X, Vec3::X), (Y, Vec3::Y), (Z, Vec3::Z), (MinusX, -Vec3::X), (MinusY, -Vec3::Y), (MinusZ, -Vec3::Z)];
    let choices = (0..216).filter_map(|choice| {
        let [right, up, forward] = [choice % 6, choice / 6 % 6, choice / 36].map(|index| six[index]);
        let change = Mat4::from_mat3(glam::Mat3::from_cols(-right.1, up.1, forward.1) * 100.0);
        Some((Axes::new(right.0, up.0, forward.0, 100.0).ok()?, change))
    });
    choices.collect()
}

fn written(crowd: &mut Crowd, ids: &[CharacterId], output: Output, format: Format) -> Vec<f32> {
    let stride = crowd.graph().output_bytes_in(output, format).unwrap();
    let mut floats = vec![f32::NAN; ids.len() * stride / 4];
    crowd.run(Work::evaluate(ids).to(&mut [Target::new(output, &mut floats, stride).format(format)])).unwrap();
    floats
}

fn decode(layout: Layout, floats: &[f32]) -> Mat4 {
    match layout {
        Layout::Rows3x4 => Mat4::from_cols_slice(&[floats, &[0.0, 0.0, 0.0, 1.0]].concat()).transpose(),
        Layout::Columns3x4 => glam::Affine3A::from_cols_array(floats.try_into().unwrap()).into(),
        Layout::Rows4x4 => Mat4::from_cols_slice(floats).transpose(),
        Layout::Columns4x4 => Mat4::from_cols_slice(floats),
        Layout::Transform => matrix(bytemuck::cast::<[f32; 10], _>(floats.try_into().unwrap())),
        _ => {
            let [real, dual] = [&floats[..4], &floats[4..]].map(Quat::from_slice);
            assert!(real.dot(dual).abs() < 1e-3, "{floats:?} is not a unit dual quaternion");
            let half = glam::Vec4::from(dual).truncate() * real.w - real.xyz() * dual.w + real.xyz().cross(dual.xyz());
            Mat4::from_rotation_translation(real, 2.0 * half)
        }
    }
}

#[test]
fn every_layout_in_every_choice_of_axes_is_the_product_of_the_matrices() {
    let (mut crowd, ids) = crowd(Backend::default(), "");
    let choices = [vec![(Axes::default(), Mat4::IDENTITY)], all_axes()].concat();
    assert_eq!(choices.len(), 49);
    let (skin, bind) = (Output::Skinning(0), Mat4::from_translation(-0.5 * Vec3::Z));
    let spaces = [(Output::Local, false), (Output::Model, false), (Output::Model, true), (skin, false), (skin, true)];
    for (&(axes, change), layout) in choices.iter().flat_map(|choice| LAYOUTS.map(|layout| (choice, layout))) {
        for (output, in_world) in spaces {
            let format = Format::default().layout(layout).axes(axes).in_world(in_world);
            let floats = written(&mut crowd, &ids, output, format);
            let native = if output == Output::Local { Layout::Transform } else { Layout::Rows3x4 };
            let items = floats.chunks(floats.len() / CHARACTERS / JOINTS).enumerate();
            for (index, item) in items.filter(|(index, _)| [3, 16].contains(&(index / JOINTS))) {
                let (character, joint) = (index / JOINTS, index % JOINTS);
                let mut expected = match output {
                    Output::Local => matrix(local(character, joint)),
                    Output::Model => model(character, joint),
                    _ => model(character, joint) * bind,
                };
                expected = if in_world { to_world(character) * expected } else { expected };
                if layout == Layout::DualQuaternion {
                    let unscaled = expected * Mat4::from_scale(Vec3::from(local(character, joint).scale).recip());
                    expected = Mat4 { w_axis: expected.w_axis, ..unscaled };
                }
                let found =
                    change.inverse() * decode(if layout == Layout::Native { native } else { layout }, item) * change;
                assert!(found.abs_diff_eq(expected, 2e-5), "{output:?} {format:?}, joint {joint}: {found}, {expected}");
            }
        }
    }
}

#[test]
fn a_format_has_the_same_bits_on_every_back_end_and_touches_no_other_byte() {
    let axes = Axes::new(Axis::Y, Axis::Z, Axis::X, 100.0).unwrap();
    let (mut first, ids) = crowd(Backend::default(), "");
    for (mut crowd, _) in Backend::available().map(|backend| crowd(backend, "")) {
        for format in LAYOUTS.map(|layout| Format::default().layout(layout).axes(axes).in_world(true)) {
            let alone = Vec::from_iter(ids.iter().map(|&id| written(&mut first, &[id], Output::Model, format)));
            let length = 4 * alone[0].len();
            for (offset, stride) in [(0, length.next_multiple_of(64) + 64), (1, length + 3), (16, length)] {
                let mut found = vec![0xa5_u8; CHARACTERS * stride + 256];
                let (start, mut expected) = (found.as_ptr().align_offset(64) + offset, found.clone());
                for (index, floats) in alone.iter().enumerate() {
                    expected[start + index * stride..][..length].copy_from_slice(bytemuck::cast_slice(floats));
                }
                let target = Target::new(Output::Model, &mut found[start..], stride).format(format);
                crowd.run(Work::evaluate_all().to(&mut [target])).unwrap();
                assert!(found == expected, "{:?}, {format:?} at {offset}", crowd.backend());
            }
        }
    }
}

#[test]
fn bounds_keep_their_lowest_corner_first_and_sockets_are_placed_once() {
    let (mut crowd, ids) = crowd(Backend::default(), "sockets.grip = { joint = 'j4' }");
    let enclose = |points: &[Vec3]| [Vec3::min, Vec3::max].map(|pick| points.iter().copied().reduce(pick).unwrap());
    let [low, high] = enclose(&Vec::from_iter((0..JOINTS).map(|joint| model(5, joint).w_axis.truncate())));
    for ((axes, change), in_world) in all_axes().into_iter().flat_map(|choice| [(choice, false), (choice, true)]) {
        let format = Format::default().layout(Layout::Columns4x4).axes(axes).in_world(in_world);
        let to_host = if in_world { change * to_world(5) } else { change };
        let corner = |bits: usize| Vec3::select([1, 2, 4].map(|bit| bits & bit != 0).into(), high, low);
        let expected = enclose(&Vec::from_iter((0..8).map(|bits| to_host.transform_point3(corner(bits)))));
        let found = written(&mut crowd, &ids[5..6], Output::Bounds, format);
        assert_eq!(found.len(), 6);
        (0..2).for_each(|end| assert_at(Vec3::from_slice(&found[3 * end..]) / 100.0, expected[end] / 100.0));

        let grip = Mat4::from_cols_slice(&written(&mut crowd, &ids[5..6], Output::Sockets, format));
        assert!((change.inverse() * grip * change).abs_diff_eq(to_world(5) * model(5, 4), 2e-5));
    }
}

#[test]
fn a_joint_that_is_scaled_to_nothing_still_has_a_rotation() {
    for (scale, rotation) in [([1.0, 0.0, 2.0], z_turn(120.0)), ([0.0; 3], Quat::IDENTITY)] {
        let rest = Transform { translation: [1.0, 2.0, 3.0], rotation: z_turn(120.0).to_array(), scale };
        let mut asset = Asset::new(Skeleton::new(vec![Joint::new("root", None, rest)]).unwrap());
        asset.add_clip(held("still", 1.0)).unwrap();
        let Actor { mut crowd, id, .. } = Actor::new(&asset, "output = 'still'");
        let found = written(&mut crowd, &[id], Output::Model, Format::default().layout(Layout::Transform));
        assert_turned(Quat::from_slice(&found[3..]), rotation);
        assert_at(Vec3::from_slice(&found[7..]), scale);
    }
}

#[test]
fn axes_convert_single_values_there_and_back() {
    let unreal = Axes::new(Axis::Y, Axis::Z, Axis::X, 100.0).unwrap();
    assert_eq!((unreal.point([1.0, 2.0, 3.0]), unreal.length(0.5)), ([300.0, -100.0, 200.0], 50.0));
    let (point, transform) = (Vec3::new(1.0, 2.0, 3.0), Transform { scale: [1.0, 2.0, 3.0], ..local(0, 3) });
    let rows = |matrix: Mat4| Matrix3x4(matrix.transpose().to_cols_array()[..12].try_into().unwrap());
    for (axes, change) in all_axes() {
        let (there, expected) = (change.transform_point3(point), change * matrix(transform) * change.inverse());
        assert_at(axes.point(point.into()), there);
        assert_at(axes.direction(point.into()), there / 100.0);
        assert_at(axes.inverse().point(there.into()), point);
        let turned = Quat::from_array(axes.rotation(transform.rotation)) * there;
        assert_at(change.inverse().transform_point3(turned), Quat::from_array(transform.rotation) * point);
        assert_eq!(axes.inverse().rotation(axes.rotation(transform.rotation)), transform.rotation);
        assert!(matrix(axes.transform(transform)).abs_diff_eq(expected, 1e-4));
        assert!(decode(Layout::Rows3x4, &axes.matrix(rows(matrix(transform))).0).abs_diff_eq(expected, 1e-4));
    }
}

#[test]
fn an_update_fills_several_targets_in_order_or_by_index() {
    let (mut crowd, ids) = crowd(Backend::default(), "");
    crowd.despawn(ids[1]).unwrap();
    let mut dense = [[Transform::IDENTITY; JOINTS]; CHARACTERS - 1];
    let mut placed = [[Matrix3x4([7.0; 12]); JOINTS]; CHARACTERS];
    let targets = &mut [
        Target::new(Output::Local, &mut dense, 40 * JOINTS),
        Target::new(Output::Model, &mut placed, 48 * JOINTS).by_index(),
    ];
    crowd.run(Work::update(1.0).to(targets)).unwrap();
    assert_eq!([0, 1, 15].map(|rank| 32.0 * dense[rank][0].translation[0]), [0.0, 2.0, 16.0]);
    assert_eq!([0, 1, 2, 16].map(|index| placed[index][0].translation()[0]), [0.0, 7.0, 2.0 / 32.0, 0.5]);
    assert_eq!(crowd.skinning(ids[2], 0).unwrap()[0].0, [0.0; 12]);
}

#[test]
fn what_cannot_be_written_is_refused_before_time_passes() {
    let Actor { mut crowd, id, graph } = Actor::new(&point([ramp("ramp", 1.0)]), "output = 'ramp'");
    let (world, second) = (Format::default().in_world(true), crowd.spawn());
    let [mut one, mut other] = [[0.0_f32; 24]; 2];
    let cause =
        "an output in the world needs the graph to have the parameters `position`, a vec3, and `rotation`, a quat";
    let targets =
        &mut [Target::new(Output::Local, &mut one, 40), Target::new(Output::Model, &mut other, 48).format(world)];
    assert_refused(crowd.run(Work::update(0.5).to(targets)), Argument, &format!("target 1: {cause}"));
    let cause = "an advance makes no pose, so it has nothing to write";
    assert_refused(crowd.run(Work::advance(0.5).to(targets)), Argument, cause);
    let cause = "local transforms cannot be in the world; `Model` can, in any layout";
    assert_refused(graph.output_bytes_in(Output::Local, world), Argument, cause);
    let short = &mut [Target::new(Output::Model, &mut one[..12], 48).by_index()];
    let cause = "the buffer has 48 bytes, but the output needs 96";
    assert_refused(crowd.run(Work::evaluate(&[second]).to(short)), Argument, cause);
    let nine = &mut [(); 9].map(|()| Target::new::<f32>(Output::Curves, &mut [], 0));
    assert_refused(crowd.run(Work::update(0.5).to(nine)), Limit, "one call writes 8 targets at most, not 9");
    crowd.update(0.25).unwrap();
    assert_eq!((crowd.local(id).unwrap()[0].translation[0], one), (0.25, [0.0; 24]));

    let cause = "right, up and forward must be at right angles, not X, Y and MinusX";
    assert_refused(Axes::new(Axis::X, Axis::Y, Axis::MinusX, 1.0), Argument, cause);
    assert_refused(
        Axes::new(Axis::X, Axis::Y, Axis::Z, f32::NAN),
        Argument,
        "a metre must be from 1e-9 to 1e9 units, not NaN",
    );
}
