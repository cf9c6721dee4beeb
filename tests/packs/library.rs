//! The figures for Quaternius's Universal Animation Library.

use crate::common::shared;
use crate::counting::kept;
use crate::support::{pack, scrubber, worst_error};
use throng::model::GraphDef;
use throng::{Graph, PackOptions, Source};

#[test]
fn the_library_is_small_in_the_pack_and_in_memory_and_within_a_tenth_of_a_millimetre() {
    let Some(path) = shared("assets/ual/ual.gltf") else { return };
    let asset = throng::import::load(path, &Default::default()).unwrap().asset;
    let pack = pack(&asset, "output.type = 'slot'", PackOptions::default().max_error);
    let (graph, memory) = kept(|| Graph::from_pack(&pack.bytes).unwrap());
    assert_eq!(asset.clips().iter().filter(|clip| graph.name(&clip.name).is_ok()).count(), 46);

    let lossy = Source::from_pack(&pack.bytes).unwrap().asset;
    let scrubber = Graph::compile(&GraphDef::parse(&scrubber(&asset)).unwrap(), &lossy).unwrap();
    let (size, clips, error) = (pack.bytes.len(), graph.clip_bytes(), worst_error(&asset, &scrubber, 197));
    println!(
        "{size} bytes; {memory} in memory, {clips} of them clips; {error} m off; reported: {:?}",
        pack.worst_error
    );
    assert!(size <= 338_000 && (clips..=700_000).contains(&memory) && error <= 1e-4);
}

#[test]
fn other_rigs_keep_the_error() {
    for file in [
        "kaykit/Knight.glb",
        "gltf/Fox.glb",
        "gltf/CesiumMan.glb",
        "gltf/RobotExpressive.glb",
        "bvh/cmu_12_01_walk.bvh",
    ] {
        let Some(path) = shared(&format!("assets/{file}")) else { return };
        let asset = throng::import::load(path, &Default::default()).unwrap().asset;
        // The fox is in centimetres, and the capture in about as many units.
        let limit = if file.contains("Fox") || file.contains("cmu") { 1e-2 } else { PackOptions::default().max_error };
        let graph = Graph::from_pack(&pack(&asset, &scrubber(&asset), limit).bytes).unwrap();
        let error = worst_error(&asset, &graph, 23);
        assert!(error <= limit.into(), "{file} is {error} m off");
    }
}
