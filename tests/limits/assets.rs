use crate::{assert_limit, rig};
use throng::Transform;
use throng::asset::{Clip, Curve, Joint, Skeleton, Skin, Track};

#[test]
fn joints() {
    rig(4096).unwrap();
    assert_limit(rig(4097), "4097 joints; the limit is 4096");
}

#[test]
fn clips_and_curves() {
    let mut asset = rig(1).unwrap();
    asset.add_curve(Curve::new("first", 0.0)).unwrap();
    for index in 1..16_384 {
        asset.add_clip(Clip::new(index.to_string(), 0.0)).unwrap();
        asset.add_curve(Curve::new(index.to_string(), 0.0)).unwrap();
    }
    assert_limit(asset.add_clip(Clip::new("more", 0.0)), "16384 clips at most");
    assert_limit(asset.add_curve(Curve::new("more", 0.0)), "16384 curves at most");
}

#[test]
fn numbers() {
    let rest = |x: f32| Skeleton::new(vec![Joint::new("far", None, Transform::from_translation([x, 0.0, 0.0]))]);
    let key = |x: f32| Track::linear([(0.0, [0.0; 3]), (1.0, [0.0, 0.0, x])]);
    let curve = |x: f32| rig(1)?.add_curve(Curve::new("wide", x));
    assert!(rest(-1e8).is_ok() && key(-1e8).is_ok() && curve(1e8).is_ok());
    assert_limit(rest(-3.4e38), "joint `far` has the number -3.4e38; the limit is ±1e8");
    assert_limit(key(-1.1e8), "key 1 has the number -1.1e8");
    assert_limit(curve(1.1e8), "curve `wide` has the number 1.1e8");
}

#[test]
fn skins() {
    let mut asset = rig(4096).unwrap();
    let mut add = || asset.add_skin(Skin::new("", Vec::new(), Vec::new()));
    (0..256).for_each(|index| assert_eq!(add(), Ok(index)));
    assert_limit(add(), "a skeleton of 4096 joints has 256 skins at most");
}

#[test]
#[cfg(feature = "import")]
fn duration_and_size() {
    use throng::import::{Options, from_bytes};
    let bvh = |seconds: u32| {
        format!(
            "HIERARCHY ROOT a\n{{ OFFSET 0 0 0 CHANNELS 1 Xposition }} MOTION Frames: 2 Frame Time: {seconds}\n0\n1\n"
        )
    };
    let (day, any) = (bvh(86_400), Options::default());
    from_bytes(day.as_bytes(), &any.clone().max_bytes(day.len() as u64)).unwrap();
    assert_limit(from_bytes(day.as_bytes(), &any.clone().max_bytes(day.len() as u64 - 1)), "`max_bytes`");
    assert_limit(from_bytes(bvh(86_401).as_bytes(), &any), "the limit is 86400 s");
}

#[test]
#[cfg(feature = "import")]
fn retargeting_counts_the_joints_that_follow_nothing() {
    use throng::import::{TransferOptions, retarget};
    let (mut source, mut hour) = (rig(1).unwrap(), Clip::new("hour", 3600.0));
    hour.joint_mut(0).translation = Some(Track::linear([(0.0, [0.0; 3]), (3600.0, [1.0; 3])]).unwrap());
    source.replace_clip(0, hour).unwrap();
    let options = TransferOptions::default().joints(vec![("j0".into(), "j0".into())]);
    assert_limit(retarget(&mut rig(4096).unwrap(), &source, &options), "2 keys span 3600 s, which is too long");
}
