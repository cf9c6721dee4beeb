//! Which files a graph may name.

use crate::assert_limit;
use std::fs;
use tempfile::TempDir;
use throng::import::Options;
use throng::model::GraphDef;
use throng::{Result, Source};

const BVH: &str = "HIERARCHY ROOT a\n{ OFFSET 0 0 0 CHANNELS 1 Xposition } MOTION Frames: 2 Frame Time: 1\n0\n1\n";

/// A folder `mod`, with the same files in it and beside it.
struct Project(TempDir);

impl Project {
    fn new() -> Self {
        let top = TempDir::new().unwrap();
        fs::create_dir(top.path().join("mod")).unwrap();
        for folder in [top.path(), &top.path().join("mod")] {
            for (name, text) in [("walk.bvh", BVH), ("recipe.toml", "output = 'walk'"), ("map.toml", "joints.a = 'a'")]
            {
                fs::write(folder.join(name), text).unwrap();
            }
        }
        Self(top)
    }

    fn load(&self, keys: &str, is_confined: bool, options: &Options) -> Result<Source> {
        let path = self.0.path().join("mod/graph.toml");
        fs::write(&path, format!("output = 'walk'\n{keys}")).unwrap();
        Source::import(if is_confined { GraphDef::read_confined(path) } else { GraphDef::read(path) }?, options)
    }
}

#[test]
fn a_confined_graph_names_only_files_in_its_folder() {
    let (project, options) = (Project::new(), Options::default());
    let mut ways_out = vec!["../".into(), "..\\".into(), format!("{}/", project.0.path().display())];
    #[cfg(unix)]
    std::os::unix::fs::symlink("..", project.0.path().join("mod/link")).unwrap();
    ways_out.extend(cfg!(unix).then(|| "link/".into()));
    for keys in [
        "asset = '@walk.bvh'",
        "asset = 'walk.bvh'\ninclude = ['@recipe.toml']",
        "asset = 'walk.bvh'\nimport = [{ file = '@walk.bvh' }]",
        "asset = 'walk.bvh'\nimport = [{ file = 'walk.bvh', joints = '@map.toml' }]",
    ] {
        project.load(&keys.replace('@', "./"), true, &options).unwrap();
        for way in &ways_out {
            project.load(&keys.replace('@', way), false, &options).unwrap();
            assert_limit(project.load(&keys.replace('@', way), true, &options), "lies outside the folder");
        }
    }
    // The answer is the same where there is no such file.
    assert_limit(project.load("aim_profiles.up = '../missing.toml'", true, &options), "lies outside the folder");
}

#[test]
fn a_confined_graph_cannot_give_its_asset_leave() {
    let (project, keys) = (Project::new(), "asset = { file = 'walk.bvh', allow_outside_folder = true }");
    assert_limit(project.load(keys, true, &Options::default()), "cannot set `allow_outside_folder`");
    project.load(keys, true, &Options::default().allow_outside_folder(true)).unwrap();
}

#[test]
fn the_callers_limits_hold_for_imports() {
    let (project, keys) = (Project::new(), "asset = 'walk.bvh'\nimport = [{ file = 'longer.bvh' }]");
    fs::write(project.0.path().join("mod/longer.bvh"), format!("{BVH}\n")).unwrap();
    let load = |bytes: usize| project.load(keys, false, &Options::default().max_bytes(bytes as u64));
    load(BVH.len() + 1).unwrap();
    assert_limit(load(BVH.len()), "`max_bytes`");
}
