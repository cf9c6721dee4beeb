//! Indices: triangles that reuse recent edges and vertices, or a plain sequence of steps.

use super::{Bytes, unzigzag};

pub fn sequence(mut bytes: Bytes, count: usize) -> Option<Vec<u32>> {
    bytes.byte().filter(|&header| header == 0xd1)?;
    bytes.take_last(4)?;
    let mut baselines = [0_u32; 2];
    let step = |_| {
        let code = bytes.varint()?;
        let baseline = &mut baselines[(code & 1) as usize];
        *baseline = baseline.wrapping_add(unzigzag(code >> 1));
        Some(*baseline)
    };
    (0..count).map(step).collect::<Option<_>>().filter(|_| bytes.0.is_empty())
}

pub fn triangles(mut bytes: Bytes, count: usize) -> Option<Vec<u32>> {
    bytes.byte().filter(|&header| header == 0xe1)?;
    let (codes, table) = (bytes.take(count)?, bytes.take_last(16)?);
    let mut decoder = Decoder { bytes, next: 0, last: 0, edges: [[0; 2]; 16], vertices: [0; 16] };
    let triangles: Vec<[u32; 3]> = codes.iter().map(|&code| decoder.triangle(code, table)).collect::<Option<_>>()?;
    decoder.bytes.0.is_empty().then(|| triangles.into_flattened())
}

struct Decoder<'a> {
    bytes: Bytes<'a>,
    /// The lowest vertex not yet used.
    next: u32,
    /// The latest vertex that was spelled out.
    last: u32,
    /// Newest first, as are `vertices`.
    edges: [[u32; 2]; 16],
    vertices: [u32; 16],
}

impl Decoder<'_> {
    fn triangle(&mut self, code: u8, table: &[u8]) -> Option<[u32; 3]> {
        let (edge, choice) = nibbles(code);
        let [a, b, c] = if edge < 15 { self.beside(self.edges[edge], choice)? } else { self.apart(choice, table)? };
        remember(&mut self.edges, [c, b]);
        remember(&mut self.edges, [a, c]);
        Some([a, b, c])
    }

    /// A triangle on a recent edge.
    fn beside(&mut self, [a, b]: [u32; 2], choice: usize) -> Option<[u32; 3]> {
        let c = match choice {
            0 => self.unused(),
            1..=12 => return Some([a, b, self.vertices[choice]]),
            13 => self.step(u32::MAX),
            14 => self.step(1),
            _ => self.spelled()?,
        };
        remember(&mut self.vertices, c);
        Some([a, b, c])
    }

    /// A triangle that shares no recent edge.
    fn apart(&mut self, choice: usize, table: &[u8]) -> Option<[u32; 3]> {
        let others = if choice < 14 { table[choice] } else { self.bytes.byte()? };
        if choice >= 14 && others == 0 {
            self.next = 0;
        }
        let ((second, third), recent) = (nibbles(others), self.vertices);
        let mut vertex = |choice: usize| {
            let vertex = match choice {
                0 => self.unused(),
                15 => self.spelled()?,
                _ => return Some(recent[choice - 1]),
            };
            remember(&mut self.vertices, vertex);
            Some(vertex)
        };
        let [a, b, c] = [vertex(if choice == 15 { 15 } else { 0 })?, vertex(second)?, vertex(third)?];
        remember(&mut self.edges, [b, a]);
        Some([a, b, c])
    }

    fn unused(&mut self) -> u32 {
        let vertex = self.next;
        self.next = vertex.wrapping_add(1);
        vertex
    }

    fn spelled(&mut self) -> Option<u32> {
        let step = unzigzag(self.bytes.varint()?);
        Some(self.step(step))
    }

    fn step(&mut self, by: u32) -> u32 {
        self.last = self.last.wrapping_add(by);
        self.last
    }
}

fn nibbles(byte: u8) -> (usize, usize) {
    ((byte >> 4).into(), (byte & 15).into())
}

fn remember<T>(recent: &mut [T; 16], newest: T) {
    recent.rotate_right(1);
    recent[0] = newest;
}
