use crate::body::*;
use crate::common::*;
use throng::asset::Asset;

fn load(path: &str) -> Option<Asset> {
    shared(path).map(|path| throng::import::load(path, &Default::default()).unwrap().asset)
}

#[test]
fn real_rigs_are_mirrored_without_any_settings() {
    for (path, clip, sides) in
        [("ual/ual.gltf", "Sword_Attack", [".L", ".R"]), ("kaykit/Knight.glb", "1H_Melee_Attack_Chop", [".l", ".r"])]
    {
        let Some(asset) = load(&format!("assets/{path}")) else { return };
        let pose = format!("{{ type = 'clip', clip = '{clip}', start_phase = 0.4 }}");
        let mirror = format!("{{ type = 'mirror', pose = {pose} }}");
        let (plain, mirrored, skeleton) = (model(&asset, &pose), model(&asset, &mirror), asset.skeleton());
        let rest: Vec<_> =
            skeleton.to_model(|joint| skeleton.joints()[joint].rest).iter().map(|m| m.as_affine3a()).collect();
        for &joint in &asset.skins()[0].joints {
            let name = &skeleton.joints()[joint].name;
            let [from, to] = if name.ends_with(sides[0]) { sides } else { [sides[1], sides[0]] };
            let partner =
                name.strip_suffix(from).map_or(joint, |stem| skeleton.find_joint(&format!("{stem}{to}")).unwrap());
            let (found, expected) =
                (deformation(&mirrored, &rest, joint), reflected(deformation(&plain, &rest, partner)));
            // A millimetre, for rigs that are not quite symmetric.
            assert!(found.abs_diff_eq(expected, 1e-3), "{name}: {found} is not {expected}");
        }
    }
}

#[test]
fn baked_pistol_aims_reproduce_their_clips() {
    let Some(asset) = load("assets/ual/ual.gltf") else { return };
    let profile = "{ clips = { center = 'Pistol_Aim_Neutral', up = 'Pistol_Aim_Up', down = 'Pistol_Aim_Down' } }";
    for (y, clip) in [(1, "'Pistol_Aim_Up'"), (-1, "'Pistol_Aim_Down'")] {
        let node =
            format!("{{ type = 'aim_offset', pose = 'Pistol_Aim_Neutral', aim = [0, {y}], profiles = [{profile}] }}");
        assert_same(&model(&asset, &node), &model(&asset, clip));
    }
}

#[test]
fn the_manuals_examples_compile() {
    let Some(asset) = load("assets/ual/ual.gltf") else { return };
    let examples = toml_blocks(include_str!("../../docs/spatial.md"));
    assert_eq!(examples.len(), 4);
    for example in examples {
        Actor::new(&asset, example).step(0.1);
    }
}
