//! `throng view` without a browser: each test starts its own, and asks it what the page would.

mod guards;
mod session;

use crate::support::Folder;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::process::{Child, Stdio};
use std::time::Duration;

struct Viewer {
    process: Child,
    port: u16,
}

struct Answer {
    status: u16,
    head: String,
    body: Vec<u8>,
}

/// A frame's JSON, and the bits of every character's place and joints.
struct Frame {
    report: Value,
    poses: Vec<u32>,
}

impl Viewer {
    fn start(folder: &Folder, arguments: &str) -> Self {
        let mut command = folder.command(&format!("view --port 0 {arguments}"));
        let (mut process, mut line) = (command.stdout(Stdio::piped()).spawn().unwrap(), String::new());
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let mut viewer = Self { process, port: 0 };
        viewer.port = line.trim_end().strip_prefix("http://127.0.0.1:").expect(&line).parse().unwrap();
        viewer
    }

    fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port)).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        stream
    }

    /// `PORT` in the headers stands for the viewer's.
    fn request(&self, line: &str, headers: &str, body: &str) -> String {
        let headers = headers.replace("PORT", &self.port.to_string());
        format!("{line} HTTP/1.1\r\n{headers}Content-Length: {}\r\n\r\n{body}", body.len())
    }

    fn send(&self, line: &str, headers: &str, body: &str) -> Answer {
        let (mut stream, mut bytes) = (self.connect(), Vec::new());
        // A server that refuses a request may close before it has read all of it.
        _ = stream.write_all(self.request(line, &format!("{headers}Connection: close\r\n"), body).as_bytes());
        _ = stream.read_to_end(&mut bytes);
        let end = bytes.windows(4).position(|four| four == b"\r\n\r\n").expect("an answer has a head");
        let head = String::from_utf8(bytes[..end].to_vec()).unwrap();
        Answer { status: head[9..12].parse().unwrap(), head, body: bytes.split_off(end + 4) }
    }

    fn ask(&self, line: &str, body: &str) -> Answer {
        self.send(line, OWN_HOST, body)
    }

    fn frame(&self, commands: Value) -> Frame {
        let Answer { status, body, .. } = self.ask("POST /frame", &json!({ "commands": commands }).to_string());
        assert_eq!(status, 200, "{}", String::from_utf8_lossy(&body));
        let (length, rest) = body.split_first_chunk().unwrap();
        let (report, poses) = rest.split_at(u32::from_le_bytes(*length) as usize);
        let poses = poses.as_chunks().0.iter().copied().map(u32::from_ne_bytes).collect();
        Frame { report: serde_json::from_slice(report).unwrap(), poses }
    }

    /// As [`Viewer::frame`], for commands that must be obeyed.
    #[track_caller]
    fn obey(&self, commands: Value) -> Frame {
        let frame = self.frame(commands);
        assert_eq!(frame.report["refusal"], Value::Null);
        frame
    }
}

const OWN_HOST: &str = "Host: 127.0.0.1:PORT\r\n";

impl Drop for Viewer {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
