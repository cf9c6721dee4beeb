//! Dense buffers of the visible characters, and the frame before.

use crate::support::*;
use throng::{Format, Layout, Matrix3x4, Target, Work};

/// The matrices of one walker. The translation of the arm's tells its time.
type Pose = [Matrix3x4; 3];
const STRIDE: usize = size_of::<Pose>();
const SKIN: Output = Output::Skinning(0);
const JUNK: Pose = [Matrix3x4([7.0; 12]); 3];

fn mixed(options: CrowdOptions) -> (Crowd, Vec<CharacterId>) {
    walkers((0..150).map(|index| index % 7), options)
}

#[test]
fn a_palette_writes_the_skipped_again_or_reports_them() {
    for (kept, skipped) in [0, 1].into_iter().flat_map(|kept| [(kept, Skipped::WriteAgain), (kept, Skipped::Leave)]) {
        let ((mut crowd, ids), (mut twin, _)) = (mixed(keeping(vec![SKIN; kept])), mixed(keeping([SKIN])));
        let visible: Vec<_> = ids.iter().rev().copied().filter(|id| id.index() % 9 != 0).collect();
        let (mut last, mut old) = (vec![JUNK; visible.len()], 0);
        for _ in 0..20 {
            crowd.advance(DT).and_then(|()| twin.update(DT)).unwrap();
            // The second call of a frame, as for another skin, gets the same.
            for is_last in [false, true] {
                let mut buffer = vec![JUNK; visible.len()];
                let report = crowd.palette(&visible, Target::new(SKIN, &mut buffer, STRIDE), skipped).unwrap();
                for (position, &id) in visible.iter().enumerate() {
                    let pose: Pose = twin.skinning(id, 0).unwrap().try_into().unwrap();
                    assert_eq!(report[position], pose != last[position]);
                    assert_eq!(
                        buffer[position],
                        if report[position] || skipped == Skipped::WriteAgain { pose } else { JUNK }
                    );
                    last[position] = if is_last { pose } else { last[position] };
                    old += usize::from(!report[position]);
                }
            }
        }
        assert!(old > 1000);
    }
}

#[test]
fn a_step_that_was_taken_out_of_sight_is_reported_on_return() {
    let (mut crowd, ids) = walkers([3], keeping([]));
    let report =
        |crowd: &mut Crowd| crowd.palette(&ids, Target::new(SKIN, &mut [JUNK], STRIDE), Skipped::Leave).unwrap()[0];
    crowd.advance(DT).unwrap();
    assert!(report(&mut crowd));
    while crowd.detail(ids[0]).unwrap().behind != DT {
        crowd.advance(DT).unwrap();
    }
    (0..8).for_each(|_| crowd.advance(DT).unwrap());
    assert!(!crowd.detail(ids[0]).unwrap().stepped && report(&mut crowd));
}

#[test]
fn an_update_into_the_hosts_buffer_leaves_no_visible_character_stale_unless_asked_to() {
    for skipped in [None, Some(Skipped::Leave)] {
        let ((mut crowd, ids), (mut twin, _)) = (mixed(keeping([])), mixed(keeping([SKIN])));
        crowd.set_visible(ids[0], false).unwrap();
        for _ in 0..12 {
            let mut buffer = vec![JUNK; ids.len()];
            let work = skipped.map_or(Work::update(DT), |skipped| Work::update(DT).skipped(skipped));
            crowd.run(work.to(&mut [Target::new(SKIN, &mut buffer, STRIDE)])).and_then(|()| twin.update(DT)).unwrap();
            for &id in &ids {
                let detail = crowd.detail(id).unwrap();
                let is_written = detail.visible && (skipped.is_none() || detail.new_pose);
                assert_eq!(buffer[id.index()], if is_written { twin.skinning(id, 0).unwrap() } else { &JUNK });
                assert!(detail.new_pose || !detail.stepped || !detail.visible);
            }
        }
    }
}

#[test]
fn previous_outputs_are_those_of_the_frame_before_or_else_the_present_ones() {
    for levels in ["", LEVELS] {
        let graph = compile(&walker(), &format!("{levels}\noutput = 'walk'"));
        let mut crowd = Crowd::with_options(&graph, keeping([SKIN]).keep_previous(true)).unwrap();
        let mut known: Vec<(CharacterId, Option<Pose>)> = Vec::new();
        for frame in 0..40 {
            if frame % 5 == 4 {
                crowd.despawn(known.remove(1).0).unwrap();
            }
            known.push((crowd.spawn(), None));
            let ids: Vec<_> = known.iter().map(|&(id, _)| id).collect();
            assert_eq!(crowd.set_lod(ids[ids.len() - 1], frame % 7).is_ok(), !levels.is_empty());
            match frame % 3 {
                0 => crowd.update(DT).map(|()| crowd.evaluate_all()).unwrap(),
                1 => crowd.update(DT).unwrap(),
                _ => crowd.advance(DT).and_then(|()| ids.chunks(3).try_for_each(|some| crowd.evaluate(some))).unwrap(),
            }
            let mut dense = vec![JUNK; ids.len()];
            crowd.previous_palette(&ids, Target::new(SKIN, &mut dense, STRIDE)).unwrap();
            for ((id, before), dense) in known.iter_mut().zip(dense) {
                let now: Pose = crowd.skinning(*id, 0).unwrap().try_into().unwrap();
                let (expected, (bytes, stride)) =
                    (before.replace(now).unwrap_or(now), crowd.previous_buffer(SKIN).unwrap());
                assert_eq!(
                    (dense, crowd.previous_skinning(*id, 0).unwrap()),
                    (expected, &expected[..]),
                    "frame {frame}"
                );
                assert_eq!(&bytes[id.index() * stride..][..STRIDE], bytemuck::bytes_of(&expected));
            }
        }
    }
}

#[test]
fn one_that_is_shown_again_has_not_moved() {
    let (mut crowd, ids) = walkers([0], keeping([SKIN]).keep_previous(true));
    for visible in [true, true, false, false, true] {
        crowd.set_visible(ids[0], visible).and_then(|()| crowd.update(DT)).unwrap();
    }
    assert_near(crowd.previous_skinning(ids[0], 0).unwrap()[1].translation()[0], 5.0 * DT);
}

#[test]
fn a_profile_leaves_the_outputs_of_skipped_characters_as_they_were() {
    let (mut crowd, _) = mixed(keeping([SKIN]));
    (0..12).for_each(|_| crowd.update(DT).unwrap());
    let before = crowd.buffer(SKIN).unwrap().0.to_vec();
    assert_eq!(crowd.profile(1).instructions[0].runs, 150);
    assert!(crowd.buffer(SKIN).unwrap().0 == before);
}

#[test]
fn a_frame_allocates_nothing() {
    let (mut crowd, ids) = mixed(keeping([SKIN]).keep_previous(true));
    let (mut buffer, mut positions) = (vec![JUNK; ids.len()], vec![[0.0; 3]; ids.len()]);
    let before = crate::counting::allocations_so_far();
    for frame in 0..40 {
        positions.iter_mut().enumerate().for_each(|(index, at)| at[0] = ((index + frame) % 50) as f32);
        if frame > 20 {
            crowd.set_lod_by_distance(&[[0.0; 3]], &positions).unwrap();
        }
        crowd.set_visible(ids[frame % 7], frame % 2 == 0).and_then(|()| crowd.wake(ids[frame])).unwrap();
        crowd.update_within(DT, Budget::Steps(20 + frame)).unwrap();
        crowd.palette(&ids, Target::new(SKIN, &mut buffer, STRIDE), Skipped::WriteAgain).unwrap();
        crowd.palette(&ids, Target::new(Output::Model, &mut buffer, STRIDE), Skipped::WriteAgain).unwrap();
    }
    assert_eq!(crate::counting::allocations_so_far(), before);
}

#[test]
fn a_palette_takes_its_targets_format_and_placement() {
    let (mut crowd, ids) = walkers([0, 0, 0], keeping([SKIN]).keep_previous(true));
    crowd.update(DT).and_then(|()| crowd.update(DT)).unwrap();
    let (listed, mut by_index) = ([ids[2], ids[0]], [JUNK; 3]);
    crowd.palette(&listed, Target::new(SKIN, &mut by_index, STRIDE).by_index(), Skipped::WriteAgain).unwrap();
    assert_eq!(by_index, [crowd.skinning(ids[0], 0).unwrap(), &JUNK, crowd.skinning(ids[2], 0).unwrap()]);
    crowd.previous_palette(&listed[..1], Target::new(SKIN, &mut by_index, STRIDE).by_index()).unwrap();
    assert_eq!(by_index[1..], [&JUNK, crowd.previous_skinning(ids[2], 0).unwrap()]);
    let short = crowd.previous_palette(&listed, Target::new(SKIN, &mut by_index[..2], STRIDE).by_index());
    assert_eq!(short.unwrap_err().to_string(), "the buffer has 288 bytes, but the output needs 432");

    let (columns, mut matrices) = (Format::default().layout(Layout::Columns3x4), [[[0.0_f32; 3]; 4]; 3]);
    let target = Target::new(SKIN, &mut matrices, STRIDE).format(columns);
    crowd.palette(&listed[..1], target, Skipped::WriteAgain).unwrap();
    for (found, kept) in matrices.iter().zip(crowd.skinning(ids[2], 0).unwrap()) {
        assert_eq!(*found, [0, 1, 2, 3].map(|column| kept.column(column)));
    }
    let previous = crowd.previous_palette(&listed[..1], Target::new(SKIN, &mut matrices, STRIDE).format(columns));
    assert!(previous.unwrap_err().to_string().ends_with("give the default format"));
}
