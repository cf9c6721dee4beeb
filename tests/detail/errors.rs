//! What is refused, and in which words.

use crate::support::*;
use throng::Target;

#[test]
fn bad_levels_are_refused_with_their_place() {
    let many = format!("levels = [{}]", "{},".repeat(17));
    for (keys, cause) in [
        ("levels = [{ every = 0 }]", "`every` must be from 1 to 240, not 0"),
        ("levels = [{ from = 5 }]", "the first level begins at 0 metres"),
        ("levels = [{}, { from = 9 }, {}, { from = 9 }]", "`from` must be finite and over 9"),
        ("levels = [{ drop = ['arm', 'hnad'] }]", "did you mean `hand`?"),
        ("levels = [{ drop_below = 'hnad' }]", "did you mean `hand`?"),
        ("levels = [{ evry = 2 }]", "did you mean `every`?"),
        ("levels = [{}]\nparameters.lod = 0.5", "with levels, `lod` must be a parameter of type int"),
        ("levels = [{}]\nexpressions.visible = true", "with levels, `visible` must be a parameter of type bool"),
        (&many, "a graph has 16 levels at most, not 17"),
    ] {
        let error = refusal(&walker(), &format!("output = 'walk'\n{keys}"));
        assert!(error.starts_with("line 2,") && error.contains(cause), "{error}");
    }
}

#[test]
fn bad_arguments_are_refused_and_change_nothing() {
    let (mut crowd, ids) = walkers([1, 2, 3], keeping([Output::Model]));
    crowd.despawn(ids[2]).and_then(|()| crowd.advance(DT)).unwrap();
    let (before, mut buffer) = (crate::hero::snapshot(&crowd), [0.0_f32; 72]);
    let mut palette = |crowd: &mut Crowd, ids: &[_], stride| {
        crowd.palette(ids, Target::new(Output::Model, &mut buffer, stride), Skipped::Leave).map(drop)
    };
    for (outcome, cause) in [
        (crowd.set_lod(ids[0], 7), "there is no level 7; the graph has 7"),
        (crowd.set_lod(ids[2], 0), "character 2 has been despawned"),
        (crowd.wake(ids[2]), "character 2 has been despawned"),
        (crowd.set_importance(ids[0], f32::NAN), "the importance must be from 0.001 to 1000, not NaN"),
        (crowd.set_lod_by_distance(&[], &[[0.0; 3]; 2]), "there must be a viewer"),
        (crowd.set_lod_by_distance(&[[0.0; 3]], &[]), "the crowd has 2 characters, but there are 0 positions"),
        (crowd.set_lod_by_distance(&[[0.0; 3]], &[[0.0; 3], [f32::NAN; 3]]), "position 1 is not finite"),
        (crowd.advance_within(-1.0, Budget::Steps(1)).map(drop), "dt must be from 0"),
        (palette(&mut crowd, &ids[..2], 100), "the stride is 100 bytes, but one character's output takes 144"),
        (palette(&mut crowd, &ids[..2], 148), "the buffer has 288 bytes, but the output needs 292"),
        (palette(&mut crowd, &[ids[0]; 2], 144), "character 0 is listed twice"),
        (crowd.previous_skinning(ids[0], 0).map(drop), "the crowd keeps no previous outputs"),
    ] {
        let error = outcome.unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert_eq!(crate::hero::snapshot(&crowd), before);
}

#[test]
fn a_graph_without_levels_says_so() {
    let Actor { mut crowd, id, graph } = Actor::new(&walker(), "output = 'walk'");
    let outcomes =
        [crowd.set_lod(id, 0), crowd.set_visible(id, false), crowd.update_within(DT, Budget::Steps(1)).map(drop)];
    outcomes.into_iter().for_each(|outcome| assert!(outcome.unwrap_err().to_string().contains("give it `levels`")));
    assert_eq!((graph.level_count(), graph.lod_at(50.0)), (0, 0));
}
