//! BVH, as people save it.

use crate::support::{assert_near, names, place, utf16};
use throng_import::{BvhPositions, Imported, Options, Up, from_bytes, load};

pub const TAKE: &str = "HIERARCHY
ROOT hips
{
  OFFSET 0 1 0
  CHANNELS 3 Xposition Yposition Zposition
  JOINT a
  {
    OFFSET 0 0 0
    CHANNELS 3 Zrotation Xrotation Yrotation
    JOINT a_tip
    {
      OFFSET 0 1 0
      CHANNELS 0
      End Site
      {
        OFFSET 0 0.5 0
      }
    }
  }
  JOINT b
  {
    OFFSET 0 0 0
    CHANNELS 3 Xrotation Zrotation Yrotation
    JOINT b_tip
    {
      OFFSET 0 1 0
    }
  }
}
MOTION
Frames: 2
Frame Time: 0.5
0 1 0 0 0 0 0 0 0
2 1 0.5 90 90 0 90 90 0
";

fn read(text: &str) -> Imported {
    from_bytes(text.as_bytes(), &Options::default()).unwrap()
}

fn error(text: &str) -> String {
    from_bytes(text.as_bytes(), &Options::default()).unwrap_err().to_string()
}

#[test]
fn each_joint_turns_in_its_own_channel_order() {
    let Imported { asset, warnings, .. } = read(TAKE);
    assert_eq!((asset.clips()[0].duration, warnings.len()), (0.5, 0));
    assert_near(place(&asset, "a_tip", 0.5) - place(&asset, "a", 0.5), [0.0, 0.0, 1.0]);
    assert_near(place(&asset, "b_tip", 0.5) - place(&asset, "b", 0.5), [-1.0, 0.0, 0.0]);
}

#[test]
fn positions_replace_or_add_as_the_first_frame_or_the_caller_says() {
    let added = TAKE.replace("\n0 1 0", "\n0 0 0");
    assert_near(place(&read(TAKE).asset, "hips", 0.5), [2.0, 1.0, 0.5]);
    assert_near(place(&read(&added).asset, "hips", 0.5), [2.0, 2.0, 0.5]);
    let told = from_bytes(added.as_bytes(), &Options::default().bvh_positions(BvhPositions::Replace)).unwrap();
    assert_near(place(&told.asset, "hips", 0.5), [2.0, 1.0, 0.5]);
    let doubt = "position channels are taken to replace the offsets; if they do not, set `bvh_positions`";
    assert_eq!(read(&TAKE.replace("\n0 1 0", "\n0 0.6 0")).warnings, [doubt]);
}

#[test]
fn the_unit_and_up_axis_are_the_callers_to_give() {
    let asset = from_bytes(TAKE.as_bytes(), &Options::default().unit(0.01).up(Up::Z)).unwrap().asset;
    assert_near(place(&asset, "a_tip", 0.5) * 100.0, [2.0, 1.5, -1.0]);
    let warning = "BVH states no unit, and as metres the skeleton spans 90.0; set `unit`, to 0.01 for centimetres";
    assert_eq!(read(&TAKE.replace("      OFFSET 0 1 0", "OFFSET 0 90 0")).warnings, [warning]);
}

#[test]
fn the_way_it_was_saved_changes_nothing() {
    let spellings = [
        format!("\u{feff}{TAKE}"),
        format!("# made by hand\n{TAKE}\x1a"),
        TAKE.replace('\n', "\r\n"),
        TAKE.replace('\n', "\r"),
        TAKE.replace('\n', " \n\n"),
        TAKE.replace(' ', "\t"),
        TAKE.replace(' ', "\u{a0}"),
        TAKE.replace("\n  {", " {").replace("\n{", "{"),
        TAKE.replace(": ", ":"),
        TAKE.replace(": ", " : "),
        TAKE.replace("0.5", "+5E-1"),
        TAKE.replace("0 0 0 0\n", "\n0 0 0 0\n").replace(" 90 0 90", "\n90 0 90"),
        TAKE.to_lowercase(),
        TAKE.trim_end().into(),
    ];
    for bytes in spellings.map(String::into_bytes).into_iter().chain([utf16(TAKE)]) {
        assert_eq!(from_bytes(&bytes, &Options::default()), Ok(read(TAKE)), "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn names_keep_their_spaces_and_accents_and_the_file_names_the_clip() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("Slow walk.BVH");
    std::fs::write(&path, TAKE.replace("hips", "rig:Épaule gauche #1").replace("b_tip", "a")).unwrap();
    let Imported { asset, warnings, .. } = load(path, &Options::default()).unwrap();
    assert_eq!(names(&asset), ["rig:Épaule gauche #1", "a", "a_tip", "b", "a_2"]);
    assert_eq!(asset.clips()[0].name, "Slow walk");
    assert_eq!(warnings, ["two joints are named `a`; the later is now `a_2`"]);
}

#[test]
fn doubtful_data_gives_the_clean_result_and_a_warning() {
    for (old, new, warning) in [
        ("Frames: 2", "Frames: 1", "the file states 1 frames but holds 2"),
        ("Frames: 2", "Frames: 4000000000", "the file states 4000000000 frames but holds 2, so it may be cut off"),
        ("0.5", "0,5", "commas in numbers are read as decimal points"),
    ] {
        let imported = read(&TAKE.replace(old, new));
        assert_eq!((imported.asset, imported.warnings), (read(TAKE).asset, vec![warning.into()]));
    }
}

#[test]
fn faults_are_named_with_their_line() {
    for (old, new, expected) in [
        ("2 1 0.5", "2 nan 0.5", "line 34, column 3: expected a finite number, but found `nan`"),
        ("2 1 0.5", "2, 1, 0.5,", "line 34, column 1: expected a finite number, but found `2,`"),
        ("2 1 0.5", "2 2 1 0.5", "line 34, column 25: this frame has 10 numbers, but the joints have 9 channels"),
        ("0 0 0 0 0 0 0", "0 0", "line 33, column 7: this frame has 4 numbers, but the joints have 9 channels"),
        ("90 90 0\n", "90", "line 34, column 17: the file is cut off after 7 of a frame's 9 numbers"),
        ("Time: 0.5", "Time: 0", "line 32, column 13: expected a frame time above zero, but found `0`"),
        (
            "}\nMOTION",
            "MOTION",
            "line 29, column 1: expected `JOINT`, `End Site` or the `}` of `hips`, but found `MOTION`",
        ),
        ("Yposition", "Xposition", "line 5, column 24: joint `hips` repeats the channel `Xposition`"),
        (
            "Zposition",
            "Wposition",
            "line 5, column 34: expected a channel such as `Xposition` or `Zrotation`, but found `Wposition`",
        ),
    ] {
        assert_eq!(error(&TAKE.replace(old, new)), expected);
    }
}
