use crate::{assert_limit, rig};
use throng::asset::{Clip, Curve, Skin};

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
