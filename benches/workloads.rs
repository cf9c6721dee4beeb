//! Whole frames of the workloads, for 10,000 characters. `THRONG_UAL` names their asset.

#![allow(missing_docs, reason = "criterion's macros make public functions")]

mod common;
#[path = "../examples/workloads/workload.rs"]
#[allow(dead_code, reason = "the example uses the rest")]
mod workload;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use workload::{DT, Workload};

const CHARACTERS: usize = 10_000;

fn workloads(criterion: &mut Criterion) {
    let beside = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/assets/ual/ual.gltf");
    let path = std::env::var("THRONG_UAL").unwrap_or(beside.into());
    let asset = match throng::import::load(path, &Default::default()) {
        Ok(imported) => imported.asset,
        Err(error) => {
            return eprintln!("skipped: {error}; set THRONG_UAL to the Universal Animation Library's glTF file");
        }
    };
    for backend in common::backends() {
        let mut group = criterion.benchmark_group(format!("workloads/{backend}"));
        group.throughput(Throughput::Elements(CHARACTERS as u64));
        for workload in [Workload::Single, Workload::Layered] {
            let make = |options| workload.crowd(&asset, CHARACTERS, options).unwrap();
            common::time(&mut group, workload.name(), backend, make, |crowd| crowd.update(DT).unwrap());
        }
    }
}

criterion_group!(benches, workloads);
criterion_main!(benches);
