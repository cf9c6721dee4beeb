//! Evaluating, into the crowd's buffers and into the host's.

use crate::assert_refused;
use crate::common::*;
use throng::ErrorKind::Argument;
use throng::asset::{Curve, Skin, Track};
use throng::{Backend, CharacterId, Crowd, CrowdOptions, Matrix3x4, Output, Target, Work};

const OUTPUTS: [Output; 5] = [Output::Skinning(0), Output::Skinning(1), Output::Model, Output::Local, Output::Curves];

/// Chains that stand 1 m a joint along Y. Character `i` has `i / 64` as its x and its curve after a second.
///
/// The first skin has every joint, from the tip down. The second has joint 2, bound 5 m along Z.
fn crowd(joints: usize, characters: usize, options: CrowdOptions) -> (Crowd, Vec<CharacterId>) {
    let chain = (0..joints).map(|index| ("joint", index.checked_sub(1), [0.0, index.min(1) as f32, 0.0]));
    let (mut asset, mut clip, mut bind) = (rig(&Vec::from_iter(chain), []), ramp("ramp", 1.0), Matrix3x4::IDENTITY);
    bind.0[11] = -5.0;
    asset.add_skin(Skin::new("body", (0..joints).rev().collect(), vec![Matrix3x4::IDENTITY; joints])).unwrap();
    asset.add_skin(Skin::new("hat", vec![2], vec![bind])).unwrap();
    let curve = asset.add_curve(Curve::new("smile", 0.0)).unwrap();
    clip.curves.insert(curve, Track::linear([(0.0, [0.0]), (1.0, [1.0])]).unwrap());
    asset.add_clip(clip).unwrap();

    let graph = compile(&asset, "parameters.rate = 0.0\noutput = { clip = 'ramp', rate = 'rate' }");
    let mut crowd = Crowd::with_options(&graph, options).unwrap();
    let ids: Vec<_> = (0..characters).map(|_| crowd.spawn()).collect();
    let rates: Vec<f32> = (0..characters).map(|index| index as f32 / 64.0).collect();
    crowd.set_column(graph.parameter("rate").unwrap(), &rates).and_then(|()| crowd.advance(1.0)).unwrap();
    (crowd, ids)
}

fn keeping_all() -> CrowdOptions {
    CrowdOptions::default().outputs(OUTPUTS)
}

#[test]
fn each_skin_has_its_own_joints_in_its_own_order() {
    let (mut crowd, ids) = crowd(3, 17, keeping_all());
    crowd.evaluate_all();
    let origins = |skin| Vec::from_iter(crowd.skinning(ids[16], skin).unwrap().iter().map(Matrix3x4::translation));
    assert_eq!(origins(0), [[0.25, 2.0, 0.0], [0.25, 1.0, 0.0], [0.25, 0.0, 0.0]]);
    assert_eq!(origins(1), [[0.25, 2.0, -5.0]]);
    assert_eq!(crowd.curves(ids[16]).unwrap(), [0.25]);
}

#[test]
fn evaluating_a_list_leaves_the_others_as_they_were() {
    let (mut crowd, ids) = crowd(3, 20, keeping_all());
    crowd.evaluate_all();
    crowd.advance(1.0).and_then(|()| crowd.evaluate(&[ids[18], ids[3]])).unwrap();
    let xs = |crowd: &Crowd| [2, 3, 4, 18, 19].map(|index| 64.0 * crowd.local(ids[index]).unwrap()[0].translation[0]);
    assert_eq!(xs(&crowd), [2.0, 6.0, 4.0, 36.0, 19.0]);
    crowd.evaluate_all();
    assert_eq!(xs(&crowd), [4.0, 6.0, 8.0, 36.0, 38.0]);
}

#[test]
fn the_hosts_buffer_gets_the_outputs_and_nothing_else_at_any_alignment_and_stride() {
    const UNTOUCHED: u8 = 0xa5;
    // With one left out, last batches of one, two and four follow full ones, or stand alone.
    let sizes = [(3, 21), (4, 21), (9, 21), (9, 18), (9, 19), (9, 1), (9, 2)];
    for (backend, (joints, characters)) in Backend::available().flat_map(|backend| sizes.map(|size| (backend, size))) {
        let (mut crowd, ids) = crowd(joints, characters, keeping_all().backend(backend));
        crowd.evaluate_all();
        let chosen: Vec<_> = ids.into_iter().rev().filter(|id| id.index() != 7).collect();
        for (output, offset) in OUTPUTS.into_iter().flat_map(|output| [0, 1, 4, 16, 63].map(|offset| (output, offset)))
        {
            let length = crowd.graph().output_bytes(output).unwrap();
            for stride in
                [length, length + 1, length + 12, length.next_multiple_of(64), length.next_multiple_of(64) + 64]
            {
                let needed = (chosen.len() - 1) * stride + length;
                let mut found = vec![UNTOUCHED; needed + 256];
                let (start, mut expected) = (found.as_ptr().align_offset(64) + 64 + offset, found.clone());
                let (own, own_stride) = crowd.buffer(output).unwrap();
                for (rank, id) in chosen.iter().enumerate() {
                    expected[start + rank * stride..][..length]
                        .copy_from_slice(&own[id.index() * own_stride..][..length]);
                }
                for end in [start + needed, found.len()] {
                    crowd
                        .run(Work::evaluate(&chosen).to(&mut [Target::new(output, &mut found[start..end], stride)]))
                        .unwrap();
                    assert!(found == expected, "{backend:?}, {joints} joints, {output:?} at {offset}, stride {stride}");
                }
            }
        }
    }
}

#[test]
fn a_host_can_take_outputs_that_the_crowd_does_not_keep() {
    let (mut crowd, ids) = crowd(3, 17, CrowdOptions::default().outputs([]));
    let mut smiles = [0.0_f32; 2];
    crowd
        .update(0.0)
        .and_then(|()| {
            crowd.run(Work::evaluate(&[ids[16], ids[8]]).to(&mut [Target::new(Output::Curves, &mut smiles, 4)]))
        })
        .unwrap();
    assert_eq!(smiles, [0.25, 0.125]);
    assert_refused(crowd.curves(ids[0]), Argument, "the crowd does not keep Curves; add it to `CrowdOptions::outputs`");
}

#[test]
fn an_output_of_no_bytes_is_empty() {
    let mut actor = Actor::new(&point([ramp("ramp", 1.0)]), "output = 'ramp'");
    let ids = [actor.id, actor.crowd.spawn()];
    actor.step(0.1).crowd.run(Work::evaluate(&ids).to(&mut [Target::new::<f32>(Output::Curves, &mut [], 0)])).unwrap();
    assert!(actor.crowd.curves(ids[1]).unwrap().is_empty());
}

#[test]
fn a_short_buffer_a_short_stride_and_a_repeated_character_are_refused_before_any_write() {
    let (mut crowd, ids) = crowd(300, 2, CrowdOptions::default());
    let mut buffer = vec![Matrix3x4([7.0; 12]); 600];
    let mut write = |ids: &[_], output, matrices, stride| {
        crowd.run(Work::evaluate(ids).to(&mut [Target::new(output, &mut buffer[..matrices], stride)]))
    };
    let (model, twice) = (Output::Model, [ids[1], ids[1]]);
    assert_refused(
        write(&ids[..1], model, 299, 14400),
        Argument,
        "the buffer has 14352 bytes, but the output needs 14400",
    );
    assert_refused(write(&ids, model, 600, 14401), Argument, "the buffer has 28800 bytes, but the output needs 28801");
    assert_eq!(write(&ids, model, 600, usize::MAX).unwrap_err().kind(), Argument);
    assert_refused(
        write(&ids, model, 600, 300),
        Argument,
        "the stride is 300 bytes, but one character's output takes 14400",
    );
    assert_refused(write(&twice, model, 600, 14400), Argument, "character 1 is listed twice");
    assert_refused(write(&ids, Output::Skinning(2), 600, 48), Argument, "there is no skin 2; the asset has 2");
    assert!(buffer.iter().all(|matrix| matrix.0 == [7.0; 12]));

    assert_refused(crowd.evaluate(&twice), Argument, "character 1 is listed twice");
    crowd.evaluate(&ids).unwrap();
    assert_eq!(crowd.skinning(ids[1], 0).unwrap()[0].translation(), [1.0 / 64.0, 299.0, 0.0]);
}
