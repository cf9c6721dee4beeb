mod filters;
mod functions;
mod language;

use super::*;
use throng_core::{Error, Result};

const GLOBALS: [(&str, Type, usize); 7] = [
    ("x", Type::Float, 0),
    ("y", Type::Float, 1),
    ("on", Type::Bool, 2),
    ("weapon", Type::Int, 3),
    ("v", Type::Vec3, 4),
    ("u", Type::Vec3, 7),
    ("rotation", Type::Quat, 10),
];
const BASE: usize = 14;

/// Has the `GLOBALS`, and notes what is read.
#[derive(Default)]
struct Scope(Vec<String>);

impl Names for Scope {
    fn variable(&mut self, name: &str) -> Result<Expr> {
        let found = GLOBALS.iter().find(|global| global.0 == name).map(|global| Expr::global(global.1, global.2));
        found.ok_or_else(|| Error::unknown("parameter", name, GLOBALS.map(|global| global.0)))
    }

    fn member(&mut self, name: &str, member: &str) -> Result<Option<Expr>> {
        Ok(((name, member) == ("weapon", "rifle")).then(|| Expr::constant(Type::Int, [2.0; 4])))
    }

    fn read(&mut self, function: &str, names: &[&str]) -> Result<Expr> {
        self.0.push(format!("{function}:{}", names.join("|")));
        self.variable("x")
    }
}

fn parse(text: &str) -> Result<Expr> {
    Expr::parse(text, &mut Scope::default())
}

/// One character running one expression.
#[derive(Clone)]
struct Character {
    code: Code,
    operand: Operand,
    state: Vec<u32>,
    time: f64,
    step: u32,
    seed: u32,
    snap: bool,
}

impl Character {
    fn new(text: &str) -> Self {
        let (mut code, mut local_words) = (Code::default(), 0);
        let operand = code.compile(&parse(text).unwrap(), &mut local_words);
        Self { code, operand, state: vec![0; BASE + local_words], time: 0.0, step: 0, seed: 7, snap: false }
    }

    /// After one step with every input at zero.
    fn at_rest(text: &str) -> Self {
        let mut character = Self::new(text);
        character.advance(0.01);
        character
    }

    fn set<const N: usize>(&mut self, name: &str, value: [f32; N]) -> &mut Self {
        let address = GLOBALS.iter().find(|global| global.0 == name).unwrap().2;
        self.state[address..][..N].copy_from_slice(&value.map(f32::to_bits));
        self
    }

    /// A step in which the expression's node is inactive.
    fn skip(&mut self, dt: f64) -> &mut Self {
        self.time += dt;
        self.step = self.step.wrapping_add(1).max(1);
        self
    }

    fn advance(&mut self, dt: f64) -> [f32; 4] {
        let Self { code, operand, state, time, step, seed, snap } = self.skip(dt);
        let registers = &mut vec![f64::NAN; code.registers()];
        code.vector(
            *operand,
            &mut Env {
                state,
                base: BASE,
                dt,
                advance: dt,
                time: *time,
                step: *step,
                seed: *seed,
                snap: *snap,
                registers,
            },
        )
    }

    fn run_at(&mut self, steps_a_second: f64, seconds: f64) -> [f32; 4] {
        let steps = (seconds * steps_a_second).round() as usize;
        (0..steps).map(|_| self.advance(1.0 / steps_a_second)).last().unwrap()
    }

    fn run(&mut self, seconds: f64) -> f32 {
        self.run_at(100.0, seconds)[0]
    }
}

#[track_caller]
fn assert_near(actual: f32, expected: f64) {
    assert!((f64::from(actual) - expected).abs() <= 1e-4, "{actual} is not {expected}");
}

#[track_caller]
fn assert_all_near(actual: [f32; 4], expected: &[f64], text: &str) {
    let near = |index: usize| (f64::from(actual[index]) - expected.get(index).unwrap_or(&0.0)).abs() <= 1e-4;
    assert!((0..4).all(near), "`{text}` gave {actual:?}, not {expected:?}");
}

#[test]
fn the_reference_names_every_function() {
    let reference = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/expressions.md")).unwrap();
    for name in check::function_names() {
        assert!(reference.contains(&format!("`{name}(")), "{name}");
    }
}
