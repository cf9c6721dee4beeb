//! How large a crowd a few bytes can make.

use crate::{assert_limit, repeat, rig};
use throng::model::GraphDef;
use throng::{Crowd, CrowdOptions, Graph, Output};

#[test]
fn snapshots_saves_and_deltas_bring_512_mib_or_what_was_reserved() {
    let graph = Graph::compile(&GraphDef::new("still"), &rig(4096).unwrap()).unwrap();
    let options = CrowdOptions::default().threads(1);
    let mut server = Crowd::with_options(&graph, options.clone().outputs([])).unwrap();
    // Eight outputs of 4,096 matrices, twice over, take 3 MiB for each character. So 170 are within the limit.
    let mut replica = Crowd::with_options(&graph, options.outputs([Output::Model; 8]).keep_previous(true)).unwrap();
    let (mut snapshot, mut delta, refusal) = (Vec::new(), Vec::new(), "171 characters would take over 512 MiB");
    server.record_deltas(true);
    (0..171).for_each(|_| _ = server.spawn());
    server.snapshot(&mut snapshot);
    server.take_delta(&mut delta);

    let places = repeat(100_000, ",", |_| "0".into());
    let empty =
        format!(r#"{{"version":1,"crowd":{{"spawned":0,"generations":[{places}],"free":[],"characters":[]}}}}"#);
    assert_limit(replica.load(&empty), "100000 characters would take over 512 MiB");
    assert_limit(replica.load(&server.save()), refusal);
    assert_limit(replica.restore(&snapshot), refusal);
    assert_limit(replica.apply_delta(&delta), refusal);
    assert_eq!(replica.len(), 170);
    replica.reserve(1).unwrap();
    replica.restore(&snapshot).unwrap();
    assert_eq!(replica.len(), 171);
}
