use super::{OWN_HOST, Viewer};
use crate::support::{Folder, throng};
use serde_json::json;
use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpListener};

fn small() -> Viewer {
    Viewer::start(&Folder::new(), "--characters 1 --paused")
}

#[test]
#[cfg(all(target_os = "linux", target_endian = "little"))]
fn it_listens_on_loopback_alone() {
    let viewer = small();
    let tables = ["tcp", "tcp6"].map(|table| std::fs::read_to_string(format!("/proc/net/{table}")).unwrap_or_default());
    let rows = tables.iter().flat_map(|table| table.lines()).map(|line| Vec::from_iter(line.split_whitespace()));
    let port = format!(":{:04X}", viewer.port);
    let listening = rows.filter(|row| row[3] == "0A").filter_map(|row| row[1].strip_suffix(&port));
    assert_eq!(Vec::from_iter(listening), ["0100007F"]);
}

#[test]
fn other_hosts_and_origins_are_refused_and_change_nothing() {
    let viewer = small();
    let step = r#"{"commands": ["step"]}"#;
    let hosts =
        ["example.com:PORT", "127.0.0.1.example.com:PORT", "localhost:PORT.example.com", "127.0.0.1:1", "127.0.0.1"];
    let origins =
        ["http://example.com", "null", "http://127.0.0.1:1", "https://127.0.0.1:PORT", "http://127.0.0.1:PORT0"];
    let foreign = (hosts.iter().map(|host| format!("Host: {host}\r\n")))
        .chain(origins.iter().map(|origin| format!("{OWN_HOST}Origin: {origin}\r\n")))
        .chain([String::new(), format!("{OWN_HOST}Host: example.com\r\n")]);
    for headers in foreign {
        for line in ["GET /", "POST /frame", "POST /scene", "POST /script"] {
            assert_eq!(viewer.send(line, &headers, step).status, 403, "{line} with {headers}");
        }
    }
    // Another site can send a GET without an origin.
    assert_eq!(viewer.ask("GET /frame", step).status, 404);
    assert_eq!(viewer.obey(json!([])).report["frame"], 1);

    for name in ["127.0.0.1", "localhost"] {
        let headers = format!("Host: {name}:PORT\r\nOrigin: http://{name}:PORT\r\n");
        assert_eq!(viewer.send("POST /frame", &headers, step).status, 200);
    }
    assert_eq!(viewer.obey(json!([])).report["frame"], 3);
    let page = viewer.ask("GET /", "");
    assert!(page.head.contains("default-src 'self'") && page.head.contains("frame-ancestors 'none'"), "{}", page.head);
}

#[test]
fn no_file_is_served_or_written_by_its_path() {
    let folder = Folder::new().with("in/graph.toml", "output = 'walk'").with("in/main.js", "mine").with("above.js", "");
    let viewer = Viewer::start(&folder, "in/graph.toml --paused");
    let absolute = format!("/{}", folder.path("above.js").display());
    for path in [
        "/in/graph.toml",
        "/graph.toml",
        "/above.js",
        "/../above.js",
        "/%2e%2e/above.js",
        "/scene/../main.js",
        &absolute,
    ] {
        assert_eq!(viewer.ask(&format!("GET {path}"), "").status, 404, "{path}");
    }
    assert!(viewer.ask("GET /main.js", "").body.starts_with(b"// The page"));

    for action in ["save", "load", "reload"] {
        let frame = viewer.frame(json!([{"act": {"action": {action: "new.json"}, "everyone": false}}]));
        assert_eq!(frame.report["refusal"], "only a script can do that");
    }
    assert!(!folder.path("new.json").exists() && !folder.path("in/new.json").exists());
}

#[test]
fn messages_are_bounded_and_checked() {
    let viewer = small();
    let padded = |bytes: usize| format!("{{{}}}", " ".repeat(bytes - 2));
    assert_eq!(viewer.ask("POST /frame", &padded(65_536)).status, 200);
    assert_eq!(viewer.ask("POST /frame", &padded(65_537)).status, 413);
    assert_eq!(viewer.send("GET /", &format!("{OWN_HOST}Cookie: {}\r\n", "a".repeat(200_000)), "").status, 431);
    for malformed in ["", "{", r#"{"commands": ["dance"]}"#, r#"{"commands": [{"seek": -1}]}"#] {
        assert_eq!(viewer.ask("POST /frame", malformed).status, 400, "{malformed}");
    }

    let act = |action| json!({"act": {"action": action, "everyone": true}});
    let before = viewer.obey(json!([])).poses;
    for (command, refusal) in [
        (json!({"characters": 5001}), "the viewer shows from 1 to 5000 characters"),
        (json!({"characters": 0}), "the viewer shows from 1 to 5000 characters"),
        (json!({"inspect": 1}), "there is no character 1"),
        (json!({"speed": 1e300}), "the speed must be from 0.01 to 4"),
        (json!({"floor": {"slope": [1e30, 0], "raised": 0}}), "the floor is too steep or too far"),
        (act(json!({"set": {"sped": 1}})), "there is no parameter `sped`; did you mean `speed`?"),
        (act(json!({"set": {"speed": 1e39}})), "expected a finite number within ±3.4e38, found `1e+39`"),
        (
            act(json!({"set": {"speed": 0, "waving": 3}})),
            "parameter `waving` is of type bool, so it takes `true` or `false`",
        ),
        (act(json!({})), "expected one action"),
        (act(json!({"frame": 3, "set": {}})), "expected one action"),
    ] {
        let frame = viewer.frame(json!([command]));
        assert_eq!(frame.report["refusal"], refusal);
        assert!(frame.poses == before, "{refusal}");
    }
}

#[test]
fn tabs_that_stop_reading_neither_stall_it_nor_pile_up() {
    let viewer = Viewer::start(&Folder::new(), "--characters 1500 --paused");
    let questions = viewer.request("POST /frame", OWN_HOST, "{}").repeat(20);
    let mut stuck = Vec::new();
    let mut resident_after = |tabs: usize| {
        for tab in 0..tabs {
            // Most ask for 40 MB and read none of it. The others fall silent within a question.
            let mut stream = viewer.connect();
            stream.write_all(&questions.as_bytes()[..if tab % 4 == 3 { 20 } else { questions.len() }]).unwrap();
            stuck.push(stream);
        }
        assert_eq!(viewer.obey(json!([])).report["characters"], 1500);
        let status = std::fs::read_to_string(format!("/proc/{}/status", viewer.process.id())).ok()?;
        status.split_once("VmRSS:")?.1.split_whitespace().next()?.parse::<u64>().ok()
    };
    // One answer for each of the later tabs would be 150 MB.
    let kilobytes = [resident_after(40), resident_after(100)];
    if cfg!(target_os = "linux") {
        assert!(kilobytes[1].unwrap() < kilobytes[0].unwrap() + 60_000, "{kilobytes:?}");
    }
    let outcome = stuck[3].read(&mut [0]).map_err(|error| error.kind());
    assert!(matches!(outcome, Ok(0) | Err(std::io::ErrorKind::ConnectionReset)), "{outcome:?}");
    drop(stuck);
    assert_eq!(viewer.obey(json!(["step"])).report["frame"], 2);
}

#[test]
fn a_busy_port_and_a_broken_file_are_errors() {
    let taken = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let port = taken.local_addr().unwrap().port();
    let expected = format!("error: port {port}: it is in use; `--port 0` takes any free one");
    assert_eq!(throng(&format!("view --port {port}")).error(), expected);

    let outcome = Folder::new().with("graph.toml", "\noutput = 'wlak'").run("view graph.toml --port 0");
    assert!(outcome.error().starts_with("error: graph.toml:2:"), "{}", outcome.stderr);
}
