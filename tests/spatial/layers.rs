use crate::body::*;
use crate::common::*;
use glam::{Affine3A, Quat, Vec3};
use throng::asset::{Asset, Clip, Track};

fn layered(asset: &Asset, layers: &str) -> Actor {
    let text = format!(
        "parameters = {{ on = true, is_local = true }}\n[output]\ntype = 'layers'\nbase = 'base'\nlayers = [{layers}]"
    );
    let mut actor = Actor::new(asset, &text);
    actor.step(0.1);
    actor
}

/// A clip that puts the first joints at one x.
fn shifted(name: &str, joints: usize, x: f32) -> Clip {
    let mut clip = Clip::new(name, 1.0);
    (0..joints)
        .for_each(|joint| clip.joint_mut(joint).translation = Some(Track::linear([(0.0, [x, 0.0, 0.0])]).unwrap()));
    clip
}

#[test]
fn an_override_in_model_space_ignores_how_the_base_turns_its_parents() {
    let asset = spine([turned("base", &[(0, y_turn(30.0))]), turned("over", &[(1, y_turn(10.0))])]);
    assert_turned(layered(&asset, "{ pose = 'over', mask = 'chest' }").model_rotation(1), y_turn(40.0));
    let actor = layered(&asset, "{ pose = 'over', mask = 'chest', space = 'model' }");
    assert_turned(actor.model_rotation(1), y_turn(10.0));
    assert_turned(actor.rotation(1), y_turn(-20.0));
    assert_turned(actor.model_rotation(2), y_turn(10.0));
    assert_turned(actor.model_rotation(3), y_turn(30.0));
    let half = layered(&asset, "{ pose = 'over', mask = 'chest', space = 'model', weight = 0.5 }");
    assert_turned(half.model_rotation(2), y_turn(20.0));
}

#[test]
fn a_joint_that_no_clip_turns_is_turned_to_make_up_for_its_parent() {
    let asset = spine([turned("base", &[(0, y_turn(30.0))]), turned("over", &[])]);
    let ramped =
        layered(&asset, "{ pose = 'over', mask.branches = [{ from = 'chest', ramp = 0.5 }], space = 'model' }");
    assert_turned(ramped.model_rotation(1), y_turn(15.0));
    assert_turned(ramped.model_rotation(2), Quat::IDENTITY);
    let chest_only = layered(&asset, "{ pose = 'over', mask.joints.chest = 1, space = 'model' }");
    assert_turned(chest_only.model_rotation(1), Quat::IDENTITY);
    assert_turned(chest_only.rotation(2), Quat::IDENTITY);
}

#[test]
fn an_additive_in_model_space_turns_about_the_models_axes() {
    let asset = spine([turned("base", &[(0, z_turn(30.0))]), turned("up", &[(1, x_turn(-20.0))])]);
    let forward = |space: &str| {
        let layer = format!("{{ pose = 'up', mode = 'additive', reference = 'rest', space = '{space}' }}");
        layered(&asset, &layer).model_rotation(1) * Vec3::Z
    };
    assert_at(forward("model"), [0.0, 0.34202, 0.93969]);
    assert_at(forward("local"), [-0.17101, 0.29620, 0.93969]);
}

#[test]
fn model_space_holds_under_turned_and_scaled_parents() {
    let axes =
        |all: &[Affine3A]| all[CHEST..].iter().map(|m| Affine3A::from_mat3(m.matrix3.into())).collect::<Vec<_>>();
    for scale in [[1.0; 3], [2.0; 3], [-1.0, 1.0, 1.0], [0.5, -0.5, 0.5], [1.0, 1.0, -1.0], [-1.0; 3]] {
        let asset = body(&[(HIPS, scale)]);
        let over = |keys: &str| {
            let layer = format!("{{ pose = 'b', mask = 'chest', space = 'model', {keys} }}");
            model(&asset, &format!("{{ type = 'layers', base = 'a', layers = [{layer}] }}"))
        };
        let [a, b, c] = ["'a'", "'b'", "'c'"].map(|clip| model(&asset, clip));
        assert_same(&axes(&over("mode = 'override'")), &axes(&b));
        let added = over("mode = 'additive', reference = { clip = 'c' }");
        let expected: Vec<_> = (0..7).map(|joint| deformation(&b, &c, joint) * a[joint]).collect();
        assert_same(&axes(&added), &axes(&expected));
        assert_same(&added[..CHEST], &a[..CHEST]);
    }
}

#[test]
fn a_layer_in_model_space_is_refused_among_differences() {
    let inner = "{ type = 'layers', base = 'a', layers = [{ pose = 'b', space = 'model' }] }";
    let text = format!("[output]\ntype = 'layers'\nbase = 'a'\n[[output.layers]]\nmode = 'additive'\npose = {inner}");
    assert_eq!(
        refusal(&body(&[]), &text),
        "line 6, column 8: a layer in model space needs a pose beneath it, but an additive layer holds only differences"
    );
}

#[test]
fn a_ramp_rises_with_each_level_while_its_rule_holds() {
    let joints = [0, 1, 2, 3, 4, 5]
        .map(|joint: usize| (["hips", "s1", "s2", "s3", "s4", "s5"][joint], joint.checked_sub(1), [0.0; 3]));
    let asset = rig(&joints, [shifted("base", 6, 0.0), shifted("over", 6, 1.0)]);
    let layer = "{ pose = 'over', mask.branches = [{ from = 's1', ramp = 0.25 }], weight = 'tween(if(on and is_local, 1, 0), 0.25)' }";
    for rule in ["on", "is_local"] {
        let mut actor = layered(&asset, layer);
        let weights = |actor: &Actor| [0, 1, 2, 3, 4, 5].map(|joint| actor.local(joint).translation[0]);
        assert_eq!(weights(&actor), [0.0, 0.25, 0.5, 0.75, 1.0, 1.0]);
        assert_eq!(weights(actor.set(rule, false).step(0.25)), [0.0; 6]);
    }
}

#[test]
fn disjoint_masks_each_take_their_own_clip() {
    let asset = spine([shifted("base", 4, 1.0), shifted("top", 4, 2.0), shifted("kick", 4, 3.0)]);
    let actor = layered(&asset, "{ pose = 'top', mask = 'chest' }, { pose = 'kick', mask = 'leg' }");
    assert_eq!([0, 1, 2, 3].map(|joint| actor.local(joint).translation[0]), [1.0, 2.0, 2.0, 3.0]);
}

#[test]
fn a_single_branch_needs_no_brackets() {
    let asset = spine([shifted("base", 4, 0.0), shifted("over", 4, 1.0)]);
    for branch in ["'chest'", "{ from = 'chest' }"] {
        let actor = layered(&asset, &format!("{{ pose = 'over', mask.branches = {branch} }}"));
        assert_eq!([0, 1, 2, 3].map(|joint| actor.local(joint).translation[0]), [0.0, 1.0, 1.0, 0.0]);
    }
}

#[test]
fn a_toggled_layer_fades_on_its_mask_alone() {
    let asset = spine([shifted("base", 4, 0.0), shifted("over", 4, 1.0)]);
    let mut actor = layered(&asset, "{ pose = 'over', mask = 'chest', weight = 'tween(if(on, 0, 1), 0.25)' }");
    for (on, dt, expected) in [(false, 0.125, 0.5), (false, 1.875, 1.0), (true, 0.125, 0.5), (true, 1.875, 0.0)] {
        assert_near(actor.set("on", on).step(dt).local(2).translation[0], expected);
        assert_eq!(actor.local(3).translation[0], 0.0);
    }
}
