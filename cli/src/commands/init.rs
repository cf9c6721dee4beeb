//! `throng init` writes a starter graph for an asset.

use crate::failure::{Failure, Result};
use crate::output;
use crate::print::{self, Printer};
use crate::source::{ImportFlags, is_demo};
use crate::starter::{self, quoted};
use std::path::{Component, Path, PathBuf};
use throng::import::{BvhPositions, Up};

#[derive(clap::Args)]
pub struct Init {
    /// A glTF, GLB, FBX or BVH file, or `demo`
    asset: PathBuf,
    /// The graph file to write, or `-` for standard output [default: the asset's name with .toml, here]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace that file if it exists
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    import: ImportFlags,
}

impl Init {
    pub fn run(&self, printer: &mut Printer) -> Result {
        let named_after_asset = || Path::new(self.asset.file_name().unwrap_or_default()).with_extension("toml");
        let path = self.output.clone().unwrap_or_else(named_after_asset);
        let is_printed = path.as_os_str() == "-";
        if throng::unstable::is_pack(&self.asset) {
            return Err(Failure::about(
                self.asset.display(),
                "a pack has its graph already; name the file that it was made from",
            ));
        }
        if self.import.options().file_space {
            return Err(Failure::about("--file-space", "a graph file cannot say this; give `--unit` and `--up`"));
        }
        if !is_printed {
            output::check_free(&path, self.force, [&*self.asset])?;
        }
        let asset = self.import.load(&self.asset)?;
        let starter = starter::graph(&asset).map_err(|error| Failure::about(self.asset.display(), error))?;
        let text = self.asset_key(output::folder_of(&path))? + &starter.text;
        starter.notes.iter().for_each(|note| print::remark("note", note));
        if is_printed {
            return printer.lines(&text);
        }
        output::replace(&path, text.as_bytes())?;
        printer.line(format_args!("Wrote {}.", path.display()))?;
        starter.findings.iter().try_for_each(|(part, found)| printer.line(format_args!("  {part:12} {found}")))
    }

    /// The line by which a graph in `folder` reads the asset as this command did.
    fn asset_key(&self, folder: &Path) -> Result<String> {
        if is_demo(&self.asset) {
            return Ok(String::new());
        }
        let real = |folder: &Path| folder.canonicalize().map_err(|cause| Failure::about(folder.display(), cause));
        let asset = real(output::folder_of(&self.asset))?.join(self.asset.file_name().unwrap_or_default());
        let file = relative(&asset, &real(folder)?);
        let file =
            file.to_str().ok_or_else(|| Failure::about(file.display(), "a graph file can name only UTF-8 paths"))?;
        let (file, options) = (quoted(&file.replace(std::path::MAIN_SEPARATOR, "/")), self.import.options());
        let positions = |positions| if positions == BvhPositions::Add { "add" } else { "replace" };
        let keys = [
            options.unit.map(|unit| format!(", unit = {unit:?}")),
            options.up.map(|up| format!(", up = \"{}\"", if up == Up::Z { "z" } else { "y" })),
            options.bvh_positions.map(|own| format!(", bvh_positions = \"{}\"", positions(own))),
            options.allow_outside_folder.then(|| ", allow_outside_folder = true".into()),
        ];
        Ok(match keys.into_iter().flatten().collect::<String>() {
            keys if keys.is_empty() => format!("asset = {file}\n"),
            keys => format!("asset = {{ file = {file}{keys} }}\n"),
        })
    }
}

/// The way from a folder to a file, both absolute. If they share only the root, the file's own path is clearer.
fn relative(file: &Path, folder: &Path) -> PathBuf {
    let shared: Vec<Component> =
        file.components().zip(folder.components()).map_while(|(a, b)| (a == b).then_some(a)).collect();
    if !shared.iter().any(|part| matches!(part, Component::Normal(_))) {
        return file.into();
    }
    let upwards = folder.components().skip(shared.len()).map(|_| Component::ParentDir);
    upwards.chain(file.components().skip(shared.len())).collect()
}
