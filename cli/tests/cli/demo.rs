use crate::support::{Folder, number, throng};
use throng::Backend;

#[test]
fn the_hash_is_the_same_on_every_back_end_and_thread_count() {
    let hash = |flags: &str| throng(&format!("demo --characters 333 --json {flags}")).json()["hash"].clone();
    let expected = hash("--frames 10");
    for backend in Backend::NAMES.iter().filter_map(|name| Backend::from_name(name)) {
        for threads in [1, 3] {
            assert_eq!(hash(&format!("--frames 10 --backend {backend} --threads {threads}")), expected);
        }
    }
    assert_ne!(hash("--frames 11"), expected);
}

#[test]
fn the_report_says_what_ran() {
    let outcome = throng("demo --characters 5 --frames 2 --backend portable --json");
    let report = outcome.json();
    assert_eq!((number(&report["characters"]), number(&report["frames"])), (5.0, 2.0));
    assert_eq!(report["backend"], "portable");
    assert!(number(&report["ns_per_character"]) > 0.0);
    assert_eq!(outcome.stderr, "");
}

#[test]
fn the_picture_fills_up_with_the_crowd() {
    let folder = Folder::new();
    let inked = |characters: usize| {
        folder.run(&format!("demo --characters {characters} --frames 1 --png crowd.png")).text();
        let picture = tiny_skia::Pixmap::load_png(folder.path("crowd.png")).unwrap();
        picture.pixels().iter().filter(|&&pixel| pixel != picture.pixels()[0]).count()
    };
    let one = inked(1);
    assert!(one > 1000 && inked(20) > 10 * one);
    assert!(folder.run("demo --characters 1 --png no/crowd.png").error().starts_with("error: no/crowd.png: "));
}

#[test]
fn the_printed_graph_is_an_ordinary_graph_file() {
    let folder = Folder::new().with("mine.toml", throng("demo --print-graph").text());
    assert_eq!(folder.run("check mine.toml --bytecode --json").json(), throng("check demo --bytecode --json").json());
}
