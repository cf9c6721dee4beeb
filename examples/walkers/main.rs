//! Walkers on hilly ground, with their feet planted and their heads tracking a point. It writes a picture of them.
//!
//! ```sh
//! cargo run --release --example walkers -- hero.glb --clip Walk --feet LeftFoot,RightFoot --head Head
//! ```

mod picture;

use clap::Parser;
use glam::{Affine3A, Quat, Vec3};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use throng::asset::Asset;
use throng::model::{Aim, Conform, FootBody, FootLock, FootPlacement, GraphDef, Leg};
use throng::{Crowd, CrowdOptions, Graph, HeightField, Matrix3x4, Output, import};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const DT: f32 = 1.0 / 60.0;
const FRAMES: usize = 150;
const WALKERS: usize = 12;

/// Walks a rig over hills and draws it.
#[derive(Parser)]
struct Arguments {
    /// A glTF or FBX file with a mesh and a clip that walks on the spot.
    rig: PathBuf,
    /// That clip.
    #[arg(long)]
    clip: String,
    /// The ankles, with commas between. With more than two, the body tilts with the ground. For one that is not
    /// below its knee in the hierarchy, write `knee+ankle`.
    #[arg(long, value_delimiter = ',', required = true)]
    feet: Vec<String>,
    /// The joint that looks at the red marker.
    #[arg(long)]
    head: Option<String>,
    /// Where the picture goes.
    #[arg(long, default_value = "walkers.png")]
    png: PathBuf,
}

fn affine(matrix: &Matrix3x4) -> Affine3A {
    Affine3A::from_cols_array_2d(&[0, 1, 2, 3].map(|index| matrix.column(index)))
}

fn crowd(definition: &GraphDef, asset: &Asset) -> Result<Crowd> {
    Ok(Crowd::with_options(&Graph::compile(definition, asset)?, CrowdOptions::default().outputs([Output::Model]))?)
}

/// The velocity that the clip walks at, which is that of the lowest foot reversed, and the rig's size.
fn measure(definition: &GraphDef, asset: &Asset, feet: &[usize]) -> Result<(Vec3, f32)> {
    let mut crowd = crowd(definition, asset)?;
    let (id, mut frames) = (crowd.spawn(), Vec::new());
    for _ in 0..FRAMES {
        crowd.update(DT)?;
        frames.push(crowd.model(id)?.iter().map(|joint| Vec3::from(joint.translation())).collect::<Vec<_>>());
    }
    let mut steps = Vec::new();
    for pair in frames.windows(2) {
        let lowest = feet.iter().min_by(|&&a, &&b| pair[0][a].y.total_cmp(&pair[0][b].y));
        steps.extend(lowest.map(|&foot| (pair[0][foot] - pair[1][foot]).with_y(0.0)));
    }
    // The median leaves out the moments in which the lowest foot still swings.
    let ahead: Vec3 = steps.iter().sum();
    steps.sort_by(|a, b| a.dot(ahead).total_cmp(&b.dot(ahead)));
    let size = frames[0].iter().map(|joint| joint.y.max(2.5 * joint.with_y(0.0).length())).fold(1e-3, f32::max);
    Ok((steps[steps.len() / 2] / DT, size))
}

/// Hills for a rig of this size.
fn hills(size: f32) -> Result<HeightField> {
    const SIDE: usize = 161;
    let height = |index: usize| {
        let (x, z) = ((index % SIDE) as f32 / 8.0, (index / SIDE) as f32 / 8.0);
        size * (0.3 * (1.25 * x + 0.4 * z).sin() + 0.16 * (1.5 * z - 0.3 * x).sin())
    };
    Ok(HeightField::new([-10.0 * size; 2], size / 8.0, SIDE, (0..SIDE * SIDE).map(height).collect())?)
}

fn run(arguments: &Arguments) -> Result {
    let rig = import::load(&arguments.rig, &import::Options::default().meshes(true))?;
    let leg = |names: &String| match names.split_once('+') {
        Some((knee, ankle)) => Leg::new(ankle).middle(knee).detached(true),
        None => Leg::new(names),
    };
    let legs: Vec<_> = arguments.feet.iter().map(leg).collect();
    let feet = legs.iter().map(|leg| rig.asset.skeleton().find_joint(&leg.end)).collect::<throng::Result<Vec<_>>>()?;
    let walk = GraphDef::new(arguments.clip.as_str());
    let (velocity, size) = measure(&walk, &rig.asset, &feet)?;

    let mut placement = FootPlacement::new(legs).body(FootBody::default()).lock(FootLock::default());
    if feet.len() > 2 {
        placement = placement.conform(Conform::default());
    }
    let (mut definition, marker) = (walk.control(placement), Vec3::new(0.0, 1.9, 0.6) * size);
    if let Some(head) = &arguments.head {
        let aim = Aim::default().joint(head).target(marker.to_array()).space("world");
        definition = definition.control(aim.chain(2_usize).max_angle(70).upright(true));
    }
    let mut crowd = crowd(&definition, &rig.asset)?;
    let ground = Arc::new(hills(size)?);
    crowd.set_ground(ground.clone());
    let (position, rotation) = (crowd.graph().parameter("position")?, crowd.graph().parameter("rotation")?);

    // Each is spawned a little later than the last, which puts them out of step, and ends on its place in a grid.
    let (mut walkers, mut places) = (Vec::new(), [Affine3A::IDENTITY; WALKERS]);
    for frame in 0..FRAMES {
        if frame % 7 == 0 && walkers.len() < WALKERS {
            walkers.push(crowd.spawn());
        }
        crowd.advance(DT)?;
        for (index, &id) in walkers.iter().enumerate() {
            let (column, row) = ((index % 6) as f32, (index / 6) as f32);
            let facing = Quat::from_rotation_y(if index % 3 == 0 { -1.4 } else { 1.3 + 0.1 * column });
            let goal = Vec3::new(1.3 * column - 3.55 + 0.6 * row, 0.0, 3.6 * row - 1.8) * size;
            let mut at = goal - facing * velocity * DT * (FRAMES - 1 - frame) as f32;
            at.y = ground.height(at.x, at.z).unwrap_or(0.0);
            crowd.set(id, position, at.to_array())?;
            crowd.set(id, rotation, facing.to_array())?;
            places[index] = Affine3A::from_rotation_translation(facing, at);
        }
        crowd.evaluate_all();
    }

    let mut scene = picture::Scene::new(size);
    scene.add_ground(&ground);
    scene.add_marker(marker);
    for (&id, place) in walkers.iter().zip(places) {
        let joints: Vec<_> = crowd.model(id)?.iter().map(|joint| place * affine(joint)).collect();
        rig.meshes.iter().for_each(|mesh| scene.add_mesh(mesh, &joints, &ground));
    }
    scene.save(&arguments.png)?;
    println!("{WALKERS} walkers at {:.2} m/s in {}", velocity.length(), arguments.png.display());
    Ok(())
}

fn main() -> ExitCode {
    run(&Arguments::parse())
        .map_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
