use crate::common::*;
use crate::support::*;
use glam::{Affine3A, Quat, Vec3};
use proptest::prelude::*;
use throng::asset::{Asset, Joint, Skeleton, Skin};
use throng::{LineKind, Matrix3x4, Output, Target, Transform, Work};

#[test]
fn a_socket_keeps_its_offset_from_the_final_pose() {
    let text = "output = 'pose'
        controls = [{ type = 'two_bone_ik', start = 'j0', middle = 'j1', end = 'j2', target = [1, 1, 0.5] }]
        sockets.grip = { joint = 'j2', translation = [0.1, 0, 0] }";
    let mut actor = actor(&rope(2, [0.0, 1.0, 0.0], &[(1, x_turn(20.0))]), text);
    actor.set("position", vector([10.0, 0.0, 0.0])).step(0.1);
    assert_at(socket(&actor, "grip").translation, Vec3::new(11.0, 1.0, 0.5) + actor.model_rotation(2) * Vec3::X * 0.1);
}

#[test]
fn a_socket_on_the_actor_ignores_the_pose_and_the_models_offset() {
    let text = "output = 'slash'
        model_offset = { translation = [0, -1, 0], rotation = 'euler(0, 180, 0)' }
        sockets = { carry = { translation = [0, 1, 0.5] }, hand = { joint = 'hand' } }";
    let mut actor = actor(&fencer(), text);
    actor.set("position", vector([3.0, 0.0, 0.0])).set("rotation", quat(y_turn(90.0))).step(0.25);
    assert_at(socket(&actor, "carry").translation, [3.5, 1.0, 0.0]);
    // A quarter turn in the clip, a half in the offset and a quarter in the world.
    assert_at(socket(&actor, "hand").translation, [3.5, 0.5, 0.0]);
}

#[test]
fn a_tagged_socket_gives_a_sphere_that_follows_its_joint() {
    let text = "output = 'slash'
        sockets = { belt = { joint = 'root' }, fist = { joint = 'hand', tag = 'weak', radius = 0.15 } }";
    let mut actor = actor(&fencer(), text);
    let graph = actor.graph.clone();
    let weak = graph.sockets().find(|socket| socket.tag == "weak").unwrap();
    assert_eq!((weak.name, weak.joint, weak.radius, weak.socket.index()), ("fist", Some(2), 0.15, 1));
    for expected in [[0.0, 1.5, -0.5], [-0.5, 1.5, 0.0]] {
        actor.step(0.25);
        assert_at(actor.crowd.sockets(actor.id).unwrap()[1].translation(), expected);
    }
    let lines = actor.crowd.debug_lines(actor.id).unwrap();
    assert!(lines.len() == 6 && lines.iter().all(|line| line.kind == LineKind::Socket));
    assert_at(lines[4].from, [-0.5, 1.35, 0.0]);
    assert_at(lines[4].to, [-0.5, 1.65, 0.0]);
}

#[test]
fn the_host_learns_where_a_limb_was_as_it_is_cut_off() {
    let text = "output = 'slash'
        parameters.cut = false
        controls = [{ type = 'joint', joint = 'shoulder', scale = 'not cut' }]
        sockets.fist = { joint = 'hand', translation = [0.1, 0, 0] }
        emit = [
            { event = 'piece_at', when = 'cut', values = ['pos(hand, world)'] },
            { event = 'piece_turned', when = 'cut', values = ['rot(hand, world)'] },
        ]";
    let mut actor = actor(&fencer(), text);
    actor.set("position", vector([3.0, 0.0, 0.0])).step(0.25);
    assert_at(socket(&actor, "fist").translation, [3.0, 1.5, -0.6]);
    actor.set("cut", true).step(0.01);
    let [at, turned] = [0, 1].map(|index| actor.crowd.events()[index].values());
    assert_at(Vec3::from_slice(&at), [3.0, 1.5, -0.5]);
    assert_turned(Quat::from_array(turned), y_turn(90.0));
    assert_at(socket(&actor, "fist").translation, [3.0, 1.5, 0.0]);
    assert!(socket(&actor, "fist").is_finite());
}

#[test]
fn sockets_go_straight_into_the_hosts_buffer() {
    let mut actor = actor(&fencer(), &format!("output = 'slash'{SWORD}"));
    actor.crowd.advance(0.25).unwrap();
    let mut buffer = [Matrix3x4::IDENTITY];
    actor.crowd.run(Work::evaluate(&[actor.id]).to(&mut [Target::new(Output::Sockets, &mut buffer, 48)])).unwrap();
    assert_at(buffer[0].translation(), [0.0, 1.5, -0.6]);
}

#[test]
fn bounds_hold_only_the_skinned_joints() {
    let mut asset = fencer();
    asset.add_skin(Skin::new("arm", vec![2, 1], vec![Matrix3x4::IDENTITY; 2])).unwrap();
    let mut actor = actor(&asset, "output = 'slash'");
    let (id, crowd) = (actor.id, &actor.step(0.25).crowd);
    assert_at(crowd.bounds(id).unwrap().min, [0.0, 1.5, -0.5]);
    assert_at(crowd.bounds(id).unwrap().max, [0.0, 1.5, 0.0]);
}

#[test]
fn faulty_sockets_are_refused() {
    let refused = |socket: &str| cause(&fencer(), &format!("output = 'idle'\nsockets.s = {{ {socket} }}"));
    assert_eq!(refused("joint = 'hnad'"), fencer().skeleton().find_joint("hnad").unwrap_err().message());
    assert_eq!(refused("radius = -1"), "`radius` must be from 0 to 1000000");
    assert_eq!(refused("translation = [1e9, 0, 0]"), "the translation must be within 1000000 metres");
    assert_eq!(refused("rotation = [0, 0, 0, 0]"), "the rotation must be of some length");
    assert_eq!(refused("rotation = 'euler(0, time, 0)'"), "`rotation` must be a constant");
    let text = format!("output = 'idle'{SWORD}");
    let (actor, other) = (actor(&fencer(), &text), compile(&fencer(), &text));
    let foreign = actor.crowd.socket(actor.id, other.socket("sword").unwrap());
    assert_eq!(foreign.unwrap_err().message(), "the handle belongs to another graph");
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn sockets_and_bounds_agree_with_plain_matrices(
        joints in prop::collection::vec((0..99_usize, prop::array::uniform3(-1.0..1.0_f32), 0.5..2.0_f32), 1..9),
        carriers in prop::collection::vec(0..10_usize, 1..7),
        is_uniform: bool,
    ) {
        let (mut skeleton, mut model) = (Vec::new(), Vec::<Affine3A>::new());
        for (index, &(parent, at, size)) in joints.iter().enumerate() {
            let (parent, rotation) = (parent.checked_rem(index), Quat::from_scaled_axis(Vec3::from(at) * 2.0));
            let scale = if is_uniform { [size; 3] } else { [size, 1.0, 1.0] };
            let rest = Transform { translation: at, rotation: rotation.to_array(), scale };
            skeleton.push(Joint::new(format!("j{index}"), parent, rest));
            let local = Affine3A::from_scale_rotation_translation(scale.into(), rotation, at.into());
            model.push(parent.map_or(local, |parent| model[parent] * local));
        }
        let mut text = "output = { type = 'blend', inputs = [] }".to_owned();
        for (index, &joint) in carriers.iter().enumerate() {
            let carrier = if joint < joints.len() { format!("joint = 'j{joint}',") } else { String::new() };
            text += &format!("\nsockets.s{index} = {{ {carrier} translation = [0.1, 0.2, 0.3], rotation = [1, 0, 0, 1] }}");
        }
        let mut actor = actor(&Asset::new(Skeleton::new(skeleton).unwrap()), &text);
        actor.set("position", vector([1.0, 2.0, 3.0])).set("rotation", quat(z_turn(30.0))).step(0.0);

        let world = Affine3A::from_rotation_translation(z_turn(30.0), Vec3::new(1.0, 2.0, 3.0));
        let own = Affine3A::from_rotation_translation(x_turn(90.0), Vec3::new(0.1, 0.2, 0.3));
        for (index, &joint) in carriers.iter().enumerate() {
            let mut carrier = model.get(joint).copied().unwrap_or_default();
            (0..3).for_each(|axis| *carrier.matrix3.col_mut(axis) = carrier.matrix3.col(axis).normalize());
            assert!(socket(&actor, &format!("s{index}")).abs_diff_eq(world * carrier * own, 1e-4));
        }
        let (places, bounds) = (model.iter().map(|joint| Vec3::from(joint.translation)), actor.crowd.bounds(actor.id));
        assert_at(bounds.clone().unwrap().min, places.clone().reduce(Vec3::min).unwrap());
        assert_at(bounds.unwrap().max, places.reduce(Vec3::max).unwrap());
    }
}
