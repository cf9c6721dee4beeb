use crate::support::{ARM_BVH, Folder, Outcome, items, named, number, place, throng};
use serde_json::json;
use tiny_skia::Pixmap;

const GRAPH: &str = "
asset = 'reach.bvh'
output = 'main'
root_motion = { translation = 'extract' }
clips.reach = { events = [{ name = 'touch', time = 0.4 }], curves = { glow = [[0, 0], [1, 1]] } }
nodes.main = { type = 'state_machine', states = { go = 'reach' } }
";

fn folder() -> Folder {
    Folder::new().with("reach.bvh", ARM_BVH).with("graph.toml", GRAPH)
}

#[test]
fn a_line_has_states_weights_events_root_motion_curves_and_joints() {
    let frames = folder().run("run graph.toml --frames 3 --dt 1/4 --joints tip --json").json_lines();
    let frame = &frames[1];
    assert_eq!((frames.len(), number(&frame["frame"]), number(&frame["time"])), (3, 1.0, 0.5));
    assert_eq!(frame["states"], json!({"main": "go"}));
    assert_eq!(frame["weights"], json!({"main": 1.0, "main/go": 1.0}));
    assert_eq!(frame["clips"]["main/go"]["time"], 0.5);
    assert_eq!(frame["root_motion"], json!({"translation": [0.5, 0.0, 0.0], "rotation": [0.0, 0.0, 0.0, 1.0]}));
    assert_eq!(frame["curves"], json!({"glow": 0.5}));
    assert_eq!((items(&frame["joints"]).len(), place(frame, "tip").to_array()), (1, [0.0, 1.0, 0.0]));
    let event = named(&frame["events"], "touch");
    assert_eq!([&event["kind"], &event["node"]], ["point", "main/go"]);
    assert!((number(&event["time"]) - 0.15).abs() < 1e-6);
}

#[test]
fn a_floor_answers_the_rays() {
    let graph = "asset = 'reach.bvh'\noutput = { type = 'blend', inputs = [] }
        controls = [{ type = 'hug_ground', joint = 'tip', height = 0, max_distance = 5 }]
        model_offset.translation = [1, 0, 0]";
    let height = |flags: &str| {
        let run = folder().with("hug.toml", graph).run(&format!("run hug.toml --frames 1 --joints tip --json{flags}"));
        (place(&run.json(), "tip").y * 1e3).round() / 1e3
    };
    assert_eq!(["", " --ground -0.1", " --ground 0.1 --ground-normal -1,2,0"].map(height), [1.0, -0.1, 0.6]);
    assert!(folder().run("run graph.toml --ground 0 --ground-normal 0,0,0").stderr.contains("the second over 0"));
}

#[test]
fn without_json_it_is_a_table() {
    assert_eq!(
        folder().run("run graph.toml --frames 2 --dt 0.25").text(),
        "frame   time  states    clips             root motion  curves     events
    0  0.250  main: go  reach 1.00  0.500 0.000 0.000  glow 0.25  entered go
    1  0.500  main: go  reach 1.00  0.500 0.000 0.000  glow 0.50  touch
"
    );
}

#[test]
fn joints_are_listed_with_commas_or_all() {
    let count = |flags: &str| items(&throng(&format!("run demo --frames 1 --json {flags}")).json()["joints"]).len();
    assert_eq!(["", "--joints head,hips --joints neck", "--joints all"].map(count), [0, 3, 27]);
    assert_eq!(
        throng("run demo --joints haed").error(),
        "error: --joints: there is no joint `haed`; did you mean `head`?"
    );
}

#[test]
fn the_strip_shows_the_left_side_blue_and_the_right_red() {
    let folder = Folder::new();
    folder.run("run demo --frames 1 --png strip.png").text();
    let picture = Pixmap::load_png(folder.path("strip.png")).unwrap();
    // The upper half is the view from the front, where the character's left is on the right.
    let mean_x = |sign: i32| {
        let front = picture.pixels().iter().take(picture.pixels().len() / 2).zip((0..picture.width()).cycle());
        let tinted = front.filter(|(pixel, _)| sign * (i32::from(pixel.blue()) - i32::from(pixel.red())) > 100);
        let xs: Vec<u32> = tinted.map(|(_, x)| x).collect();
        xs.iter().sum::<u32>() / xs.len() as u32
    };
    assert!(mean_x(1) > mean_x(-1) + 20);
}

#[test]
fn the_strip_fits_a_rig_of_any_size() {
    let folder = folder();
    for unit in ["0.000001", "1", "1000000"] {
        folder.run(&format!("run graph.toml --unit {unit} --png strip.png")).text();
        let picture = Pixmap::load_png(folder.path("strip.png")).unwrap();
        let rows = picture.pixels().chunks(picture.width() as usize);
        let inked = rows.filter(|row| row.iter().any(|pixel| pixel.red() < 100)).count();
        assert!(inked > picture.height() as usize * 3 / 4, "{unit}: {inked}");
    }
}

#[test]
fn the_strip_is_drawn_though_the_pipe_closes() {
    let (folder, (reader, writer)) = (folder(), std::io::pipe().unwrap());
    drop(reader);
    Outcome::of(folder.command("run graph.toml --json --png piped.png").stdout(writer)).text();
    folder.run("run graph.toml --png whole.png").text();
    assert!(std::fs::read(folder.path("piped.png")).unwrap() == std::fs::read(folder.path("whole.png")).unwrap());
}

#[test]
fn the_strip_shows_sockets_and_debug_lines() {
    let extras = "sockets.ball = { joint = 'tip', radius = 0.1 }
        controls = [{ type = 'trail', start = 'base', end = 'tip', wind = [5, 0, 5], stage = 'after_physics' }]";
    let folder = folder().with("marked.toml", format!("{GRAPH}{extras}"));
    for (graph, is_marked) in [("graph", false), ("marked", true)] {
        folder.run(&format!("run {graph}.toml --png strip.png")).text();
        let picture = Pixmap::load_png(folder.path("strip.png")).unwrap();
        for kind in [throng::LineKind::Socket, throng::LineKind::Target] {
            let is_near = |found: [u8; 3]| found.iter().zip(kind.color()).all(|(a, b)| a.abs_diff(b) < 30);
            let is_drawn = picture.pixels().iter().any(|pixel| is_near([pixel.red(), pixel.green(), pixel.blue()]));
            assert_eq!(is_drawn, is_marked, "{kind:?}");
        }
    }
}

#[test]
fn the_strip_shows_the_slope_of_the_ground() {
    let folder = Folder::new();
    folder.run("run demo --frames 1 --ground-normal 0,1,0.25 --png strip.png").text();
    let picture = Pixmap::load_png(folder.path("strip.png")).unwrap();
    // In the lower half the character faces right, where this ground falls by a quarter.
    let ground_at = |x: u32| {
        let is_inked = |&y: &u32| picture.pixel(x, y).unwrap().red() < 235;
        (picture.height() * 3 / 4..picture.height()).find(is_inked).unwrap() as f32
    };
    let [left, right] = [20, picture.width() - 20];
    let slope = (ground_at(right) - ground_at(left)) / (right - left) as f32;
    assert!((slope - 0.25).abs() < 0.02, "{slope}");
}

#[test]
fn sockets_sweeps_and_the_clips_that_sets_choose_are_reported_and_drawn() {
    let graph = "asset = 'reach.bvh'
        output = 'strike'
        parameters.position = [0, 0, 5]
        sets.default.clips.strike = 'reach'
        clips.reach.events = [{ name = 'cut', time = 0.25, end = 0.75 }]
        sockets.grip.joint = 'base'
        sweeps.blade = { socket = 'grip', event = 'cut', points = [[0, 2, 0]] }";
    let folder = folder().with("armed.toml", graph);
    let frames = folder.run("run armed.toml --frames 2 --dt 1/4 --json --png strip.png").json_lines();
    assert_eq!(frames[1]["clips"]["output"]["asset_clip"], "reach");
    assert_eq!([3, 11].map(|index| number(&frames[1]["sockets"]["grip"][index])), [1.0, 5.0]);
    let segment = json!({ "swing": 1, "point": 0, "from": [0.5, 2.0, 5.0], "to": [1.0, 2.0, 5.0] });
    assert_eq!([0, 1].map(|frame| frames[frame]["sweeps"]["blade"].clone()), [json!([]), json!([segment])]);
    let picture = Pixmap::load_png(folder.path("strip.png")).unwrap();
    assert!(
        picture
            .pixels()
            .iter()
            .any(|pixel| pixel.red() > 220 && pixel.red() - pixel.blue().min(220) > 90 && pixel.green() > 170)
    );
    assert!(folder.run("run armed.toml --frames 1").text().contains("strike=reach 1.00"));
}

#[test]
fn a_graph_in_place_of_an_asset_is_pointed_to_check() {
    assert_eq!(
        folder().run("info graph.toml").error(),
        "error: graph.toml: this is no asset; for a graph, try `throng check`"
    );
}

#[test]
fn a_list_in_place_of_a_small_table_is_told_its_keys() {
    let folder = folder().with("s.toml", "version = 1\nsteps = [{ frame = 0, use_sets = ['a'] }]");
    assert!(
        folder
            .run("run graph.toml --script s.toml")
            .error()
            .ends_with("expected a table of `sets`, `blend`, found a list")
    );
}
