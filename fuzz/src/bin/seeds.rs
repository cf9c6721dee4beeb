//! Writes each target's seeds to `fuzz/corpus/NAME`, and its dictionary to `fuzz/corpus/NAME.dict`.

use std::fs;
use std::path::Path;

fn main() -> std::io::Result<()> {
    for target in throng_fuzz::harness::ALL {
        let (folder, seeds) =
            (Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(target.name), (target.seeds)());
        fs::create_dir_all(&folder)?;
        for (index, seed) in seeds.iter().enumerate() {
            fs::write(folder.join(format!("seed-{index}")), seed)?;
        }
        // libFuzzer refuses an empty file, but not one with only a comment.
        let lines = (target.words)().into_iter().filter(|word| word.is_ascii()).map(|word| format!("{word:?}\n"));
        fs::write(
            folder.with_extension("dict"),
            format!("# Words for `{}`\n{}", target.name, String::from_iter(lines)),
        )?;
        println!("{}: {} seeds", target.name, seeds.len());
    }
    Ok(())
}
