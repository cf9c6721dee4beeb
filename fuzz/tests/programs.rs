//! Each target's program starts, takes some seeds and mutates them. Built as a test, it has no coverage to go by.

use std::process::Command;
use throng_fuzz::harness;

#[test]
fn every_program_fuzzes() {
    for target in harness::ALL {
        let corpus = tempfile::tempdir().unwrap();
        std::fs::write(corpus.path().join("seed"), &(target.seeds)()[0]).unwrap();
        let program = std::path::Path::new(env!("CARGO_BIN_EXE_seeds")).with_file_name(target.name);
        let mut command = Command::new(program);
        let output = command
            .args([".", "-runs=20", "-seed=1"])
            .current_dir(&corpus)
            .env("TMPDIR", corpus.path())
            .output()
            .unwrap();
        let log = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() && log.contains("Done 20 runs"), "{}: {log}", target.name);
    }
}
