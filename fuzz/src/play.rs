//! Playing whatever has loaded, so that faults past the loader show.

use crate::choices::{Choices, noise};
use crate::{host, promises};
use std::sync::{Arc, LazyLock};
use throng::asset::Asset;
use throng::import::{self, Imported, TransferOptions};
use throng::model::GraphDef;
use throng::{Crowd, CrowdOptions, Graph, GroundPlane, PackOptions, Source};

/// The seconds of each frame.
const FRAMES: [f32; 5] = [0.016, 0.0, 0.3, 7.3, 0.016];
/// Graphs and clips beyond this many bytes take too long for more than one frame.
const HEAVY: usize = 1 << 16;

/// An empty crowd on a floor, which keeps every output.
pub fn crowd(graph: &Graph, options: CrowdOptions) -> Crowd {
    let mut crowd = Crowd::with_options(graph, options.threads(1).outputs(host::OUTPUTS)).unwrap();
    crowd.set_ground(Arc::new(GroundPlane::level(0.05)));
    crowd
}

/// Plays a few frames, with changes between them that follow from `seed`.
pub fn graph(graph: &Graph, seed: usize) {
    let mut crowd = crowd(graph, CrowdOptions::default());
    let (id, bytes) = (crowd.spawn(), noise(seed as u64 % 64, 256));
    let (mut choices, is_light) = (Choices(&bytes), graph.state_bytes() < HEAVY);
    for &dt in &FRAMES[..if is_light { FRAMES.len() } else { 1 }] {
        crowd.update(dt).unwrap();
        promises::finite(&crowd, id);
        for _ in 0..3 {
            host::change(&mut crowd, id, &mut choices).unwrap_or_else(promises::explained);
        }
    }
    host::ask(&mut crowd, id, &mut choices).unwrap_or_else(promises::explained);
    if is_light {
        promises::restorable(&mut crowd);
        if seed.is_multiple_of(4) {
            promises::loadable(&mut crowd);
        }
    }
}

/// Packs a source, unless that would take long, and plays the pack.
pub fn packed(source: &Source, graph: &Graph, seed: usize) {
    if graph.clip_bytes() < HEAVY && source.asset.clips().iter().all(|clip| clip.duration < 10.0) {
        match source.pack(&PackOptions::default()) {
            Ok(pack) => self::graph(&Graph::from_pack(&pack.bytes).unwrap(), seed),
            Err(error) => promises::explained(error),
        }
    }
}

/// Checks what a file held and plays its clips: as they are, packed or on another rig, as `seed` has it.
pub fn imported(Imported { asset, .. }: Imported, seed: usize) {
    static STICK: LazyLock<Asset> =
        LazyLock::new(|| import::from_bytes(crate::fixtures::STICK.as_bytes(), &Default::default()).unwrap().asset);
    let mut stick = STICK.clone();
    let brought = match seed % 8 {
        0 => import::retarget(&mut stick, &asset, &TransferOptions::default()).map(|_| stick),
        1 => import::transfer_clips(&mut stick, &asset, &TransferOptions::default()).map(|_| stick),
        2 => {
            asset.clips().iter().try_for_each(|clip| import::foot_plants(&asset, clip, None).map(drop)).map(|()| asset)
        }
        _ => Ok(asset),
    };
    let source = brought.and_then(|asset| Source::new(every_clip(&asset, seed), asset));
    match source.and_then(|source| Ok((source.compile()?, source))) {
        Ok((compiled, source)) if seed % 8 == 3 => packed(&source, &compiled, seed),
        Ok((compiled, _)) => graph(&compiled, seed),
        Err(error) => promises::explained(error),
    }
}

/// A graph that blends an asset's last clips, and may add one or take out their root motion.
fn every_clip(asset: &Asset, seed: usize) -> GraphDef {
    use serde_json::json;
    let poses: Vec<_> = asset.clips().iter().rev().take(3).map(|clip| json!({ "clip": clip.name })).collect();
    let inputs: Vec<_> = poses.iter().map(|pose| json!({ "pose": pose })).collect();
    let added = poses.first().filter(|_| seed.is_multiple_of(3));
    let layers = Vec::from_iter(added.map(|pose| json!({ "pose": pose, "mode": "additive", "weight": "x" })));
    let mut graph = json!({
        "parameters": { "x": 0.5 },
        "output": { "type": "layers", "base": { "type": "blend", "inputs": inputs }, "layers": layers },
    });
    if seed % 5 < 2 {
        graph["root_motion"] = json!({ "translation": "extract", "rotation": "extract" });
    }
    GraphDef::parse(&graph.to_string()).unwrap()
}
