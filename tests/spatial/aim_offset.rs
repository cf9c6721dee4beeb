use crate::body::*;
use crate::common::*;
use glam::{Quat, Vec3};
use throng::Graph;
use throng::asset::Asset;
use throng::model::{AimProfile, GraphDef};

const RIGHT_90: &str = "offsets.chest.right.angles = [0, -90, 0]";

fn rig() -> Asset {
    let up = turned("up", &[(1, x_turn(70.0))]);
    spine([turned("idle", &[]), turned("run", &[(0, z_turn(30.0))]), turned("ahead", &[(1, x_turn(10.0))]), up])
}

fn text(pose: &str, keys: &str, profile: &str) -> String {
    format!(
        "parameters = {{ x = 0.0, y = 0.0 }}\n[output]\ntype = 'aim_offset'\npose = '{pose}'\naim = ['x', 'y']\n\
         profiles = ['only']\n{keys}\n[aim_profiles.only]\n{profile}"
    )
}

fn aimed(pose: &str, keys: &str, profile: &str, [x, y]: [f32; 2]) -> Actor {
    let mut actor = Actor::new(&rig(), &text(pose, keys, profile));
    actor.set("x", x).set("y", y).step(0.0);
    actor
}

#[test]
fn an_offset_turns_about_the_models_axes_over_any_pose() {
    assert_turned(aimed("idle", "", RIGHT_90, [0.5, 0.0]).model_rotation(1), y_turn(-45.0));
    let running = aimed("run", "", RIGHT_90, [0.5, 0.0]);
    assert_turned(running.model_rotation(1), y_turn(-45.0) * z_turn(30.0));
    assert_turned(running.rotation(2), Quat::IDENTITY);
    assert_turned(running.model_rotation(3), z_turn(30.0));
}

#[test]
fn typed_offsets_add_up_along_a_chain_in_either_space() {
    let offsets =
        "offsets.chest.up = { angles = [20, 0, 0], translation = [0, 0.5, 0] }\noffsets.head.up.angles = [0, 15, 0]";
    let at_rest = Vec3::Y + z_turn(30.0) * Vec3::Y;
    let model = aimed("run", "", offsets, [0.0, 1.0]);
    assert_turned(model.model_rotation(2), y_turn(15.0) * x_turn(20.0) * z_turn(30.0));
    assert_at(model.position(1), at_rest + Vec3::Y * 0.5);
    let local = aimed("run", "", &format!("space = 'local'\n{offsets}"), [0.0, 1.0]);
    assert_turned(local.model_rotation(2), z_turn(30.0) * x_turn(20.0) * y_turn(15.0));
    assert_at(local.position(1), at_rest + z_turn(30.0) * Vec3::Y * 0.5);
}

#[test]
fn the_nine_directions_mix_bilinearly() {
    let names = ["left_down", "down", "right_down", "left", "centre", "right", "left_up", "up", "right_up"];
    let lines = names.iter().zip(0..).map(|(name, k)| format!("offsets.hips.{name}.translation = [{}, 0, 0]\n", k * k));
    let profile: String = lines.collect();
    for k in 0..9_u8 {
        let aim = [k % 3, k / 3].map(|side| f32::from(side) - 1.0);
        assert_near(aimed("idle", "", &profile, aim).x(), f32::from(k * k));
    }
    assert_near(aimed("idle", "", &profile, [-0.25, 0.5]).x(), 0.125 * (9.0 + 36.0) + 0.375 * (16.0 + 49.0));
    assert_near(aimed("idle", "weight = 0.5", &profile, [9.0, 9.0]).x(), 32.0);
}

#[test]
fn ranges_offset_and_force_decide_the_aim() {
    let profile = format!("x_range = [-2, 2]\n{RIGHT_90}\noffsets.chest.left.angles = [0, 60, 0]");
    let turn = |keys: &str, x: f32| aimed("idle", keys, &profile, [x, 0.0]).model_rotation(1);
    assert_turned(turn("offset = [0.5, 0]", 0.5), y_turn(-45.0));
    assert_turned(turn("", -7.0), y_turn(60.0));
    assert_turned(turn("force = 'left'", 2.0), y_turn(60.0));
    assert_turned(turn("force = 'left'\nforce_when = 'x < 0'", 2.0), y_turn(-90.0));
    assert_turned(turn("weight = 0", 2.0), Quat::IDENTITY);
    let one_sided = format!("x_range = [0, 60]\n{RIGHT_90}");
    assert_turned(aimed("idle", "", &one_sided, [-5.0, 0.0]).model_rotation(1), Quat::IDENTITY);
}

#[test]
fn a_baked_offset_is_the_difference_from_the_centre() {
    let profile = "clips = { center = 'ahead', up = { clip = 'up', time = 0.5 } }";
    assert_turned(aimed("idle", "", profile, [0.0, 1.0]).model_rotation(1), x_turn(60.0));
    assert_turned(aimed("run", "", profile, [0.0, 0.5]).model_rotation(2), x_turn(30.0) * z_turn(30.0));
    assert_turned(aimed("idle", "", profile, [0.0, -1.0]).model_rotation(1), Quat::IDENTITY);
    let head_only = aimed("idle", "", &format!("{profile}\njoints = ['head']"), [0.0, 1.0]);
    assert_turned(head_only.model_rotation(1), Quat::IDENTITY);
    assert_turned(head_only.model_rotation(2), x_turn(60.0));
    let with_typed = format!("{profile}\noffsets.chest.up.angles = [0, 20, 0]");
    assert_turned(aimed("idle", "", &with_typed, [0.0, 1.0]).model_rotation(1), y_turn(20.0) * x_turn(60.0));
}

#[test]
fn baked_corners_reproduce_their_clips() {
    for scales in [&[][..], &[(0, [0.5; 3]), (HIPS, [1.0, 2.0, 3.0])], &[(CHEST, [-1.0, 1.0, 1.0])]] {
        let asset = body(scales);
        for (aim, clip) in [("[1, 1]", "'b'"), ("[-1, 0]", "'c'"), ("[0, 0]", "'a'")] {
            let profile = "{ clips = { center = 'a', right_up = 'b', left = 'c' } }";
            let node = format!("{{ type = 'aim_offset', pose = 'a', aim = {aim}, profiles = [{profile}] }}");
            assert_same(&model(&asset, &node), &model(&asset, clip));
        }
    }
}

#[test]
fn a_profile_is_chosen_by_index_by_name_or_by_a_named_value() {
    let names = ["none", "pistol", "rifle", "bow", "spear"];
    let profiles =
        names.iter().zip(1..).map(|(name, k)| format!("{name}.offsets.hips.right.translation = [{k}, 0, 0]\n"));
    let profiles: String = profiles.collect();
    let actor = |profile: &str| {
        let text = format!(
            "[parameters]\nangle = 0.0\nindex = 'int'\nweapon.values = ['spear', 'bow', 'rifle', 'pistol', 'none', 'cup']\n\
             [output]\ntype = 'aim_offset'\npose = 'idle'\naim = ['smooth(clamp(angle, -60, 60), 0.1) / 60', 0]\n\
             profile = '{profile}'\nprofiles = {names:?}\n[aim_profiles]\n{profiles}"
        );
        let mut actor = Actor::new(&rig(), &text);
        actor.step(0.1).set("angle", 30.0).steps(30, 0.1);
        actor
    };
    let (mut by_index, mut by_value) = (actor("index"), actor("weapon"));
    for k in 0..5 {
        assert_near(by_index.set("index", k).step(0.1).x(), 0.5 * (k + 1) as f32);
        assert_near(by_value.set("weapon", k).step(0.1).x(), 0.5 * (5 - k) as f32);
    }
    assert_near(by_index.set("index", 5).step(0.1).x(), 0.5);
    assert_near(by_value.set("weapon", 5).step(0.1).x(), 0.5);
    assert_near(actor("bow").x(), 2.0);
}

#[test]
fn profiles_are_saved_to_files_and_read_back() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    let three = |degrees: i32| {
        ["hips", "chest", "head"].map(|joint| format!("offsets.{joint}.up.angles = [{degrees}, 0, 0]\n"))
    };
    write("small.toml", &three(10).concat());
    write("large.toml", &three(25).concat());
    write("large.json", &AimProfile::read(folder.path().join("large.toml")).unwrap().to_json());
    write(
        "graph.toml",
        "parameters.which = 'int'\naim_profiles = { small = 'small.toml', large = 'large.json' }\n\
         output = { type = 'aim_offset', pose = 'idle', force = 'up', profile = 'which', profiles = ['small', 'large'] }",
    );
    let read = || GraphDef::read(folder.path().join("graph.toml")).unwrap();
    let mut actor = Actor::new(&rig(), &read().to_json());
    assert_turned(actor.step(0.0).model_rotation(2), x_turn(30.0));
    assert_turned(actor.set("which", 1).step(0.0).model_rotation(2), x_turn(75.0));
    assert_turned(actor.rotation(3), Quat::IDENTITY);

    write("small.toml", "\noffsets.chets.up.angles = [1, 0, 0]");
    let error = Graph::compile(&read(), &rig()).unwrap_err();
    assert_eq!((error.file(), error.position().unwrap().0), (Some(&*folder.path().join("small.toml")), 2));
}

#[test]
fn faulty_profiles_are_refused() {
    let fault = |keys: &str, profile: &str| refusal(&rig(), &text("idle", keys, profile));
    assert_eq!(
        fault("", "clips = { up = 'up' }"),
        "line 9, column 9: offsets are baked against the `center` clip, which is missing"
    );
    assert_eq!(
        fault("", "x_range = [1, 2]"),
        "line 9, column 11: the range from 1 to 2 must be finite and hold 0, the centre"
    );
    assert_eq!(fault("force = 'rihgt'", ""), "line 7, column 9: there is no direction `rihgt`; did you mean `right`?");
    assert_eq!(fault("force_when = true", ""), "line 7, column 14: `force_when` needs a `force`");
    assert_eq!(
        fault("", "joints = ['head']"),
        "line 9, column 10: `joints` says which take offsets from `clips`, and there are none"
    );
}

#[test]
fn the_upward_aim_has_its_own_range_and_offset() {
    let profile = "y_range = [-30, 60]\noffsets.hips = { up.translation = [8, 0, 0], down.translation = [-4, 0, 0] }";
    for (y, x) in [(20.0, 4.0), (-25.0, -2.0), (-10.0, 0.0), (55.0, 8.0)] {
        assert_near(aimed("idle", "offset = [0, 10]", profile, [0.0, y]).x(), x);
    }
}
