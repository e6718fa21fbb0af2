//! A user's own Verilog: single blocks, or a whole edited folder.

use std::path::{Path, PathBuf};

use flitwise_generator::{FILE_LIST, File, MANIFEST, Manifest, Verilog, is_header};
use flitwise_host::files;
use flitwise_network::Network;

use crate::Error;

const MAX_VERILOG_BYTES: u64 = 1 << 30;

/// Replacements for the built-in blocks.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct BlockArgs {
    /// Take the modules in this folder in place of the built-in blocks of the same name
    #[arg(long, value_name = "DIR")]
    pub blocks: Option<PathBuf>,
}

impl BlockArgs {
    /// Generates the network. The paths of the files that are read are added to `inputs`.
    pub fn generate(&self, network: &Network, inputs: &mut Vec<PathBuf>) -> Result<Verilog, Error> {
        let Some(folder) = &self.blocks else {
            return Ok(Verilog::generate(network));
        };
        let is_verilog =
            |name: &String| (name.ends_with(".v") || is_header(name)) && !name.starts_with('.');
        let names = files::list(folder)?.into_iter().filter(is_verilog);
        let files = names.map(|name| read(folder, name, inputs)).collect::<Result<Vec<_>, _>>()?;
        if files.is_empty() {
            return Err(Error::Argument(format!(
                "--blocks: `{}` has no .v file",
                folder.display()
            )));
        }
        Ok(Verilog::generate_with(network, files)?)
    }
}

/// Which Verilog a command reads.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct VerilogArgs {
    /// Use this generated folder as it stands, edits included
    #[arg(long, value_name = "DIR", conflicts_with = "blocks")]
    pub rtl: Option<PathBuf>,
    /// The blocks to generate with, when there is no such folder.
    #[command(flatten)]
    pub blocks: BlockArgs,
}

impl VerilogArgs {
    /// The network's Verilog. The paths of the files that are read are added to `inputs`.
    pub fn read(&self, network: &Network, inputs: &mut Vec<PathBuf>) -> Result<Verilog, Error> {
        let Some(folder) = &self.rtl else { return self.blocks.generate(network, inputs) };
        let refuse =
            |cause: String| Error::Argument(format!("--rtl {}: {cause}", folder.display()));
        let manifest =
            Manifest::parse(&read(folder, MANIFEST.into(), inputs)?.text).map_err(|error| {
                refuse(format!("{MANIFEST} is not one that `generate` wrote: {error}"))
            })?;
        let differences = manifest.differences(network);
        if !differences.is_empty() {
            let lines = differences.join("\n  ");
            return Err(refuse(format!("the config disagrees with its {MANIFEST}:\n  {lines}")));
        }

        let list = read(folder, FILE_LIST.into(), inputs)?.text;
        let is_path =
            |line: &&str| !line.is_empty() && !line.starts_with("//") && !line.starts_with('#');
        let listed = list.lines().map(str::trim).filter(is_path).map(String::from);
        let headers = files::list(folder)?.into_iter().filter(|name| is_header(name));
        let mut design = Verilog { top: network.name().into(), files: Vec::new() };
        let mut taken = std::collections::HashSet::new();
        for path in listed.filter(|path| !is_header(path)).chain(headers) {
            let mut file = read(folder, path, inputs)?;
            file.name = tool_safe_name(&file.name);
            while !taken.insert(file.name.clone()) {
                file.name.insert(0, '_');
            }
            design.files.push(file);
        }
        Ok(design)
    }
}

fn read(folder: &Path, name: String, inputs: &mut Vec<PathBuf>) -> Result<File, Error> {
    let path = folder.join(&name);
    let text = files::read_text(&path, MAX_VERILOG_BYTES)?;
    inputs.push(path);
    Ok(File { name, text })
}

/// The name that a file gets in a build folder, where no tool or script can take it for an
/// option, a command or a file of the build's own.
fn tool_safe_name(path: &str) -> String {
    let name = path.rsplit('/').next().unwrap_or(path);
    let is_plain = |(at, c): (usize, char)| c.is_ascii_alphanumeric() || at > 0 && ".-".contains(c);
    let name: String =
        name.char_indices().map(|at| if is_plain(at) { at.1 } else { '_' }).collect();
    if is_header(&name) || name.ends_with(".v") || name.ends_with(".sv") {
        name
    } else {
        name + ".v"
    }
}
