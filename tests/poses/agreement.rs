//! The engine agrees with the oracle.

#[cfg(feature = "import")]
#[path = "../../examples/workloads/workload.rs"]
#[allow(dead_code, reason = "the example uses the rest")]
mod workload;

use crate::compare::Judge;
use crate::random::{Case, Scaling, Scene, for_cases};
use throng::Graph;
use throng::model::GraphDef;

fn play(case: Case, judge: &Judge) {
    judge.play(&Scene::new(case), 1 + (case.seed % 37) as usize);
}

#[test]
fn random_graphs_on_random_rigs_agree_with_the_oracle() {
    let judge = Judge::default();
    for_cases(128, 1, |case| play(case, &judge));
    judge.conclude();
}

#[test]
fn a_trail_may_begin_on_a_pose_that_the_oracle_cannot_tell() {
    // The first frame has no length, and the end of a loop is its start too.
    play_written(
        "output = { clip = 'clip0', start_phase = 1 }
        controls = [{ type = 'trail', start = 'joint7', end = 'joint6', stiffness = 50 }]",
    );
}

#[test]
fn a_trail_may_have_a_bone_of_no_length() {
    play_written(
        "output = 'clip0'
        controls = [
            { type = 'joint', joint = 'joint6', set_translation = [0, 0, 0], space = 'parent' },
            { type = 'trail', start = 'joint7', end = 'joint6', max_stretch = 0.1 },
        ]",
    );
}

/// Plays an output and controls on a rig in which `joint6` is a child of `joint7`, from a frame of no length on.
fn play_written(text: &str) {
    let (mut scene, own) =
        (Scene::new(Case { seed: 7, joints: 8, scaling: Scaling::NonUniform }), GraphDef::parse(text).unwrap());
    assert_eq!(scene.dt(0), 0.0);
    (scene.definition.output, scene.definition.controls) = (own.output, own.controls);
    scene.graph = Graph::compile(&scene.definition, &scene.asset).unwrap();
    Judge::default().play(&scene, 1);
}

#[test]
fn large_rigs_agree_with_the_oracle() {
    let judge = Judge::default();
    play(Case { seed: 2, joints: 1024, scaling: Scaling::Rigid }, &judge);
    play(Case { seed: 3, joints: 300, scaling: Scaling::Negative }, &judge);
    judge.conclude();
}

#[cfg(feature = "import")]
#[test]
fn both_workloads_agree_with_the_oracle_on_a_real_rig() {
    use crate::oracle::Oracle;
    use throng::{CrowdOptions, Output, Value};
    use workload::{DT, Workload};

    let Some(path) = crate::common::shared("assets/ual/ual.gltf") else { return };
    let asset = throng::import::load(path, &Default::default()).unwrap().asset;
    let outputs = [Output::Local, Output::Model, Output::Curves, Output::Skinning(0)];
    for (workload, text) in [
        (Workload::Single, include_str!("../../examples/workloads/single.toml")),
        (Workload::Layered, include_str!("../../examples/workloads/layered.toml")),
    ] {
        let mut crowd = workload.crowd(&asset, 37, CrowdOptions::default().threads(1).outputs(outputs)).unwrap();
        let (definition, judge) = (GraphDef::parse(text).unwrap(), Judge::default());
        let oracle_of = |id| {
            let mut oracle = Oracle::new(&definition, &asset);
            for name in definition.parameters.keys() {
                oracle.set(name, crowd.get(id, crowd.graph().parameter::<Value>(name).unwrap()).unwrap());
            }
            (id, oracle)
        };
        let mut oracles: Vec<_> = crowd.characters().map(oracle_of).collect();
        for frames in [1, 199] {
            for _ in 0..frames {
                crowd.advance(DT).unwrap();
                oracles.iter_mut().for_each(|(_, oracle)| oracle.advance(DT));
            }
            crowd.evaluate_all();
            oracles.iter().for_each(|(id, oracle)| judge.check(&crowd, *id, &oracle.pose()));
        }
        judge.conclude();
    }
}
