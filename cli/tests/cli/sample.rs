use crate::shared::shared;
use crate::support::{ARM_BVH, Folder, Outcome, column, items, named, number, place, throng};
use serde_json::Value;
use std::path::Path;

#[test]
fn time_is_clamped_to_the_clip() {
    let folder = Folder::new().with("reach.bvh", ARM_BVH);
    for (time, x) in [("-3", 0.0), ("0.25", 0.5), ("1", 2.0), ("7.25", 2.0)] {
        let pose = folder.run(&format!("sample reach.bvh --clip reach --time {time} --json")).json();
        assert_eq!(place(&pose, "tip").to_array(), [x, 1.0, 0.0]);
    }
    assert_eq!(
        folder.run("sample reach.bvh --clip 0 --time 0.25").text(),
        "joint       x       y       z\nbase   0.5000  0.0000  0.0000\ntip    0.5000  1.0000  0.0000\n"
    );
}

#[test]
fn an_unknown_clip_offers_the_nearest() {
    assert_eq!(throng("sample demo --clip Walk").error(), "error: demo: there is no clip `Walk`; did you mean `walk`?");
    assert_eq!(
        throng("sample demo --clip 4").error(),
        "error: demo: there is no clip 4; it has 4 clips, counted from 0"
    );
}

#[test]
fn poses_agree_with_those_of_three_js_and_ufbx() {
    let Some(shared) = shared("") else { return };
    let files = std::fs::read_dir(shared.join("reference")).unwrap().map(|entry| entry.unwrap().path());
    let files: Vec<_> = files.filter(|path| path.extension().is_some_and(|extension| extension == "json")).collect();
    assert!(!files.is_empty());
    std::thread::scope(|scope| {
        for file in &files {
            scope.spawn(|| agrees(&shared, &serde_json::from_slice(&std::fs::read(&*file).unwrap()).unwrap()));
        }
    });
}

fn agrees(shared: &Path, reference: &Value) {
    let (file, extent) = (reference["asset"].as_str().unwrap(), number(&reference["extent"]));
    let (samples, is_fbx) = (items(&reference["samples"]), file.ends_with(".fbx"));
    let slack = if is_fbx { 3.0 } else { 1.0 };
    let (folder, mut compared) = (Folder::new(), 0);
    for sample in samples {
        let first = samples.iter().find(|other| other["clip"] == sample["clip"]).unwrap();
        let time = number(&sample["time"]) - if is_fbx { number(&first["time"]) } else { 0.0 };
        let arguments = format!("sample --clip {} --time {time} --file-space --json", sample["clip"]);
        let pose = Outcome::of(folder.command(&arguments).arg(shared.join(file))).json();

        let entries = |key: &str| sample[key].as_object().into_iter().flatten();
        let by_node = |node: &str| items(&pose["joints"]).iter().find(|own| own["node"].as_u64() == node.parse().ok());
        let with_names = entries("joints").map(|(name, matrix)| (named(&pose["joints"], name), matrix));
        for (joint, matrix) in with_names.chain(entries("nodes").map(|(node, matrix)| (by_node(node).unwrap(), matrix)))
        {
            for index in 0..4 {
                let (got, expected) = (column(&joint["matrix"], index), column(matrix, index));
                let bound = slack * if index == 3 { 0.001 * extent } else { 0.01 * expected.length() };
                assert!(got.distance(expected) <= bound, "{file}, {arguments}: {joint} for {matrix}");
            }
            compared += 1;
        }
        for (node, expected) in entries("weights") {
            let (got, expected) = (items(&named(&pose["morphs"], node)["weights"]), items(expected));
            let is_near = got.iter().zip(expected).all(|(a, b)| (number(a) - number(b)).abs() <= 0.002 * slack);
            assert!(got.len() == expected.len() && is_near, "{file}, {arguments}: {got:?} for {expected:?}");
            compared += 1;
        }
    }
    assert!(compared > 0, "{file}");
}
