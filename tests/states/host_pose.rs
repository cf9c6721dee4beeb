use crate::actor;
use crate::common::{Actor, assert_at, assert_near, assert_turned, y_turn};
use throng::Transform;

fn fallen() -> [Transform; 2] {
    let mut pose = [Transform::from_translation([8.0, 0.0, 0.0]), Transform::from_translation([0.0, 3.0, 0.0])];
    (pose[1].rotation, pose[1].scale) = ((y_turn(60.0) * 2.0).to_array(), [2.0; 3]);
    pose
}

fn give(actor: &mut Actor, node: &str, pose: Option<&[Transform]>) -> throng::Result<()> {
    actor.crowd.set_pose(actor.id, actor.node(node), pose)
}

#[test]
fn it_is_the_rest_pose_unless_the_host_has_given_one() {
    for (scales, scale) in [(false, 1.0), (true, 2.0)] {
        let mut actor = actor(&format!("type = 'host_pose'\nscale = {scales}"));
        let other = actor.crowd.spawn();
        assert_at(actor.position(1), [0.0, 1.0, 0.0]);
        give(&mut actor, "n", Some(&fallen())).unwrap();
        assert_at(actor.step(0.1).position(1), [8.0, 3.0, 0.0]);
        assert_turned(actor.rotation(1), y_turn(60.0));
        assert_at(actor.local(1).scale, [scale; 3]);
        assert_at(actor.crowd.local(other).unwrap()[1].translation, [0.0, 1.0, 0.0]);
        give(&mut actor, "n", None).unwrap();
        assert_at(actor.step(0.1).position(1), [0.0, 1.0, 0.0]);
    }
}

#[test]
fn a_state_fades_to_a_pose_that_was_given_before_it_was_entered() {
    let states = "{ up = 'B', down = { type = 'host_pose' } }";
    let mut actor =
        actor(&format!("type = 'state_machine'\nstates = {states}\ntransitions = [{{ to = 'down', when = 'hit' }}]"));
    give(&mut actor, "n/down", Some(&fallen())).unwrap();
    assert_near(actor.set("hit", true).step(0.1).x(), 9.0);
    assert_turned(actor.rotation(1), y_turn(30.0));
}

#[test]
fn a_faulty_pose_is_refused_and_the_last_one_stays() {
    let (mut actor, mut broken) = (actor("type = 'host_pose'"), fallen());
    give(&mut actor, "n", Some(&fallen())).unwrap();
    broken[1].translation[2] = f32::NAN;
    let mut fault = |pose| give(&mut actor, "n", Some(pose)).unwrap_err().to_string();
    assert_eq!(fault(&broken[..1]), "node `n`: the skeleton has 2 joints, but the pose has 1");
    assert_eq!(fault(&broken), "node `n`: the transform of joint `arm` is not finite");
    assert_at(actor.step(0.1).position(1), [8.0, 3.0, 0.0]);
}

#[test]
fn a_joint_that_no_host_could_have_set_is_dropped_from_a_save() {
    let mut actor = actor("type = 'host_pose'");
    give(&mut actor, "n", Some(&[Transform::from_translation([8.0, 0.0, 0.0]); 2])).unwrap();
    let save: serde_json::Value = serde_json::from_str(&actor.crowd.save_character(actor.id).unwrap()).unwrap();
    let sound = "[8.0,0.0,0.0,0.0,0.0,0.0,1.0,1.0,1.0,1.0]";
    for faulty in ["[8,0,0,0,0,0,0,1,1,1]", "[3e38,0,0,0,0,0,1,1,1,1]"] {
        let dropped = actor.crowd.load_character(actor.id, &save.to_string().replacen(sound, faulty, 1)).unwrap();
        assert!(matches!(&dropped[..], [only] if only.part.ends_with("pose.root")), "{dropped:?} of {save}");
        assert_at(actor.step(0.1).position(1), [8.0, 0.0, 0.0]);
    }
}

#[test]
fn a_snapshot_with_a_rotation_of_no_length_is_refused() {
    let (mut actor, mut bytes) = (actor("type = 'host_pose'"), Vec::new());
    let mut pose = fallen();
    pose[1].rotation = [0.28, 0.0, 0.0, 0.96];
    give(&mut actor, "n", Some(&pose)).unwrap();
    actor.crowd.snapshot_character(actor.id, &mut bytes).unwrap();
    actor.crowd.restore_character(actor.id, &bytes).unwrap();
    bytes.truncate(bytes.len() - 4);
    let is_part = |word: &&mut [u8; 4]| [0.28, 0.96].iter().any(|x| (f32::from_le_bytes(**word) - x).abs() < 1e-6);
    assert_eq!(bytes.as_chunks_mut().0.iter_mut().filter(is_part).map(|word| *word = [0; 4]).count(), 2);
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    let refusal = actor.crowd.restore_character(actor.id, &bytes).unwrap_err();
    assert_eq!(refusal.to_string(), "the snapshot cannot be restored: a pose from the host is out of range");
}
