//! The scenario as a command, for `.ci/determinism`.

#[cfg(target_family = "wasm")]
mod wasm;

use std::io::{Read, Write};
use throng::Backend;
use throng_determinism::{FRAMES, Progress, Result, Setup, files};

const USAGE: &str = "the commands are:
  start                    writes the scenario's progress at its first frame
  play [KEY=VALUE]...      reads a progress and writes a later one; the keys are until, backend, threads, shuffle, half
  hash                     prints the hash of the progress that it reads
  backends                 lists this processor's, the default first
  import FILE              prints the hash of what a glTF or BVH file holds
  retarget TARGET SOURCE   prints the hash of one file's clips on another's rig
  pack FILE                writes a pack of a file
  play-pack                prints the hash of how the pack that it reads plays";

fn main() -> std::process::ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let output = run(&Vec::from_iter(arguments.iter().map(String::as_str)), std::io::stdin());
    let written = output.and_then(|output| Ok(std::io::stdout().write_all(&output)?));
    u8::from(written.inspect_err(|error| eprintln!("error: {error}")).is_err()).into()
}

fn run(arguments: &[&str], mut input: impl Read) -> Result<Vec<u8>> {
    let mut read = || {
        let mut bytes = Vec::new();
        input.read_to_end(&mut bytes).map(|_| bytes)
    };
    let line = |hash: u64| format!("{hash:016x}\n").into();
    Ok(match arguments {
        ["start"] => throng_determinism::start()?.to_bytes(),
        ["play", options @ ..] => play(&Progress::from_bytes(&read()?)?, options)?.to_bytes(),
        ["hash"] => line(Progress::from_bytes(&read()?)?.hash()),
        ["backends"] => Backend::available().map(|backend| format!("{backend}\n")).collect::<String>().into(),
        #[cfg(feature = "import")]
        ["import", path] => line(files::import(path)?),
        #[cfg(feature = "import")]
        ["retarget", target, source] => line(files::retarget(target, source)?),
        #[cfg(feature = "import")]
        ["pack", path] => files::pack(path)?,
        ["play-pack"] => line(files::play_pack(&read()?)?),
        _ => return Err(USAGE.into()),
    })
}

fn play(from: &Progress, options: &[&str]) -> Result<Progress> {
    let (mut setup, mut until) = (Setup::default(), FRAMES);
    for option in options {
        match option.split_once('=').ok_or(USAGE)? {
            ("until", frame) => until = frame.parse()?,
            ("backend", name) => {
                setup.backend = Backend::from_name(name).ok_or("this processor has no such back end")?
            }
            ("threads", count) => setup.other_threads = count.parse::<std::num::NonZeroUsize>()?.get() - 1,
            ("shuffle", seed) => setup.shuffle = Some(seed.parse()?),
            ("half", half) => setup.half = Some(half.parse()?),
            _ => return Err(USAGE.into()),
        }
    }
    throng_determinism::play(from, until, setup)
}
