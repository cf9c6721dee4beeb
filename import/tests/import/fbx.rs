//! FBX, on small ASCII scenes written here.

use crate::support::{assert_near, names, place, pose, utf16};
use glam::DVec3;
use throng_import::{Imported, Options, from_bytes};

const TICKS_PER_SECOND: i64 = 46_186_158_000;
const Y_UP: [i32; 6] = [1, 1, 2, 1, 0, 1];

/// In centimetres. `axes` are the up, front and right axis, each with its sign. The take runs from 1 s to 2 s, over
/// which one component of one property of `upper` goes linearly between two values.
fn scene(
    axes: [i32; 6],
    upper: &str,
    lower: &str,
    (property, component, [from, to]): (&str, &str, [f32; 2]),
) -> String {
    let settings = ["UpAxis", "UpAxisSign", "FrontAxis", "FrontAxisSign", "CoordAxis", "CoordAxisSign"];
    let axes = settings.iter().zip(axes).map(|(name, value)| format!("P: \"{name}\", \"int\", \"\", \"\",{value}\n"));
    let (axes, start, end) = (String::from_iter(axes), TICKS_PER_SECOND, 2 * TICKS_PER_SECOND);
    let others = i32::from(property == "Lcl Scaling");
    format!(
        r#"; FBX 7.5.0 project file
FBXHeaderExtension: {{
  FBXVersion: 7500
}}
GlobalSettings: {{
  Properties70: {{
    {axes}
    P: "UnitScaleFactor", "double", "Number", "",1
  }}
}}
Objects: {{
  Model: 1, "Model::upper", "LimbNode" {{
    Properties70: {{
      P: "Lcl Translation", "Lcl Translation", "", "A",0,100,0
      {upper}
    }}
  }}
  Model: 2, "Model::lower", "LimbNode" {{
    Properties70: {{
      P: "Lcl Translation", "Lcl Translation", "", "A",0,100,0
      {lower}
    }}
  }}
  NodeAttribute: 3, "NodeAttribute::", "LimbNode" {{
  }}
  AnimationStack: 4, "AnimStack::bend", "" {{
    Properties70: {{
      P: "LocalStart", "KTime", "Time", "",{start}
      P: "LocalStop", "KTime", "Time", "",{end}
    }}
  }}
  AnimationLayer: 5, "AnimLayer::base", "" {{
  }}
  AnimationCurveNode: 6, "AnimCurveNode::", "" {{
    Properties70: {{
      P: "d|X", "Number", "", "A",{others}
      P: "d|Y", "Number", "", "A",{others}
      P: "d|Z", "Number", "", "A",{others}
    }}
  }}
  AnimationCurve: 7, "AnimCurve::", "" {{
    KeyTime: *2 {{ a: {start},{end} }}
    KeyValueFloat: *2 {{ a: {from},{to} }}
    KeyAttrFlags: *1 {{ a: 4 }}
    KeyAttrDataFloat: *4 {{ a: 0,0,0,0 }}
    KeyAttrRefCount: *1 {{ a: 2 }}
  }}
}}
Connections: {{
  C: "OO",1,0
  C: "OO",2,1
  C: "OO",3,2
  C: "OO",5,4
  C: "OO",6,5
  C: "OP",6,1, "{property}"
  C: "OP",7,6, "d|{component}"
}}
"#
    )
}

fn pre_rotated(axes: [i32; 6]) -> String {
    let upper =
        "P: \"RotationActive\", \"bool\", \"\", \"\",1\nP: \"PreRotation\", \"Vector3D\", \"Vector\", \"\",0,90,0";
    scene(axes, upper, "", ("Lcl Rotation", "X", [0.0, 90.0]))
}

pub fn bend() -> String {
    pre_rotated(Y_UP)
}

fn read(text: &str, options: Options) -> Imported {
    from_bytes(text.as_bytes(), &options).unwrap()
}

#[test]
fn a_pre_rotation_in_centimetres_needs_no_extra_joint() {
    let asset = read(&bend(), Options::default()).asset;
    assert_eq!(names(&asset), ["upper", "lower"]);
    assert_eq!((&*asset.clips()[0].name, asset.clips()[0].duration), ("bend", 1.0));
    assert_near(place(&asset, "lower", 0.0), [0.0, 2.0, 0.0]);
    assert_near(place(&asset, "lower", 1.0), [1.0, 1.0, 0.0]);
    assert!(asset.skeleton().joints().iter().all(|joint| joint.rest.scale == [1.0; 3]));
}

#[test]
fn units_and_axes_are_converted_kept_or_overridden() {
    let end = |text: &str, options| place(&read(text, options).asset, "lower", 1.0);
    let z_up = pre_rotated([2, 1, 1, -1, 0, 1]);
    assert_near(end(&z_up, Options::default()), [1.0, 0.0, -1.0]);
    assert_near(end(&z_up, Options::default().file_space(true)), [100.0, 100.0, 0.0]);
    assert_near(end(&z_up, Options::default().unit(0.1)), [10.0, 0.0, -10.0]);
    assert_near(end(&z_up, Options::default().up(throng_import::Up::Y)), [1.0, 1.0, 0.0]);
    assert_near(end(&pre_rotated([1, 1, 2, 1, 0, -1]), Options::default()), [-1.0, 1.0, 0.0]);
}

#[test]
fn a_compensated_scale_moves_the_child_without_stretching_it() {
    let lower = "P: \"InheritType\", \"enum\", \"\", \"\",2\nP: \"Lcl Rotation\", \"Lcl Rotation\", \"\", \"A\",0,0,45";
    let asset = read(&scene(Y_UP, "", lower, ("Lcl Scaling", "Y", [1.0, 3.0])), Options::default()).asset;
    assert_eq!(names(&asset), ["upper", "lower_unscale", "lower"]);
    let pose = pose(&asset, 0, 0.5);
    assert_near(pose[0].transform_vector3(DVec3::ONE), [1.0, 2.0, 1.0]);
    assert_near(pose[2].translation, [0.0, 3.0, 0.0]);
    assert_near(pose[2].transform_vector3(DVec3::X), [0.5_f64.sqrt(), 0.5_f64.sqrt(), 0.0]);
}

#[test]
fn an_even_compensated_scale_needs_no_extra_joint() {
    let (upper, lower) = (r#"P: "Lcl Scaling", "Lcl Scaling", "", "A",2,2,2"#, r#"P: "InheritType", "enum", "", "",2"#);
    let asset = read(&scene(Y_UP, upper, lower, ("Lcl Rotation", "X", [0.0, 90.0])), Options::default()).asset;
    assert_eq!(names(&asset), ["upper", "lower"]);
    assert_near(pose(&asset, 0, 0.0)[1].transform_point3(DVec3::ONE), [1.0, 4.0, 1.0]);
}

#[test]
fn angles_go_the_long_way_round_unless_they_wrap_within_a_frame() {
    let slow = scene(Y_UP, "", "", ("Lcl Rotation", "X", [170.0, -170.0]));
    assert_near(place(&read(&slow, Options::default()).asset, "lower", 0.5), [0.0, 2.0, 0.0]);
    let fast = slow.replace(&(2 * TICKS_PER_SECOND).to_string(), &(TICKS_PER_SECOND / 30 * 31).to_string());
    assert_near(place(&read(&fast, Options::default()).asset, "lower", 1.0 / 60.0), [0.0; 3]);
}

#[test]
fn a_blend_shape_is_a_curve() {
    let objects = r#"Objects: {
      Model: 10, "Model::Face", "Mesh" { }
      Geometry: 11, "Geometry::", "Mesh" {
        Vertices: *9 { a: 0,0,0,1,0,0,0,1,0 }
        PolygonVertexIndex: *3 { a: 0,1,-3 }
      }
      Deformer: 12, "Deformer::shapes", "BlendShape" { }
      Deformer: 13, "SubDeformer::smile", "BlendShapeChannel" { }"#;
    let links = "C: \"OO\",10,0\nC: \"OO\",11,10\nC: \"OO\",12,11\nC: \"OO\",13,12\nC: \"OP\",6,13";
    let text = scene(Y_UP, "", "", ("DeformPercent", "DeformPercent", [0.0, 80.0]));
    let asset = read(&text.replace("Objects: {", objects).replace("C: \"OP\",6,1", links), Options::default()).asset;
    assert_eq!((&*asset.curves()[0].name, asset.curves()[0].morph_of.as_deref()), ("Face.smile", Some("Face")));
    assert_eq!(asset.clips()[0].curves[&0].sample(0.5), [0.4]);
}

#[test]
fn text_may_have_a_byte_order_mark_or_be_utf16() {
    for bytes in [format!("\u{feff}{}", bend()).into_bytes(), utf16(&bend().replace('\n', "\r\n"))] {
        assert_eq!(from_bytes(&bytes, &Options::default()).unwrap(), read(&bend(), Options::default()));
    }
}
