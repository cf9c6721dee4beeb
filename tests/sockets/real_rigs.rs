use crate::common::*;
use crate::support::*;
use glam::Vec3;
use throng::asset::Asset;

fn load(path: &str) -> Option<Asset> {
    shared(&format!("assets/{path}")).map(|path| throng::import::load(path, &Default::default()).unwrap().asset)
}

#[test]
fn sockets_trails_and_splines_work_under_turned_and_scaled_parents() {
    for (path, clip, names) in [
        ("gltf/RobotExpressive.glb", "Idle", ["ShoulderL", "UpperArmL", "LowerArmL"]),
        ("gltf/Fox.glb", "Survey", ["b_Tail01_012", "b_Tail02_013", "b_Tail03_014"]),
    ] {
        let Some(asset) = load(path) else { return };
        let ([start, _, end], joints) = (names, names.map(|name| asset.skeleton().find_joint(name).unwrap()));
        let posed = |control: &str| {
            let mut actor = actor(
                &asset,
                &format!(
                    "output = {{ clip = '{clip}', rate = 0 }}
                    controls = [{{ start = '{start}', end = '{end}', {control} }}]
                    sockets.tip = {{ joint = '{end}', translation = [0.1, 0, 0] }}"
                ),
            );
            actor.steps(120, 1.0 / 60.0);
            let reach = Vec3::from(socket(&actor, "tip").translation).distance(actor.position(joints[2]));
            assert_near(reach, 0.1);
            joints.map(|joint| actor.position(joint))
        };
        let plain = posed("type = 'trail', weight = 0");
        let size = plain[0].distance(plain[2]);
        let assert_close = |found: Vec3, expected: Vec3| assert!(found.distance(expected) < 1e-4 * size, "{path}");

        let blown = posed(&format!("type = 'trail', wind = [{size}, 0, 0]"));
        for link in 0..2 {
            let bone = plain[link + 1] - plain[link];
            assert_close(blown[link + 1] - blown[link], (bone + Vec3::X * size / 10.0).normalize() * bone.length());
        }
        let slack = posed("type = 'spline', start_tension = 0, end_tension = 0");
        assert_close(slack[2], plain[2]);
        assert_close((slack[1] - plain[0]).reject_from(plain[2] - plain[0]), Vec3::ZERO);
    }
}

#[test]
fn the_manuals_examples_compile() {
    let Some(asset) = load("ual/ual.gltf") else { return };
    for page in [include_str!("../../docs/sockets.md"), include_str!("../../docs/chains.md")] {
        let examples = toml_blocks(page);
        assert_eq!(examples.len(), 2);
        actor(&asset, &format!("output = 'Sword_Attack'{}", examples.concat())).step(0.1);
    }
}
