//! A user's own Verilog: single blocks, a whole edited folder, or the logic round a network.

mod blocks;
mod folder;
mod strays;

use std::path::{Path, PathBuf};

use flitwise_cosim::Check;
use flitwise_fpga::Family;
use flitwise_generator::{Companions, File, Verilog, is_source};
use flitwise_host::files;
use flitwise_network::{Config, Network, RouterId};

pub use self::blocks::BlockArgs;
pub(crate) use self::blocks::BlockUse;
use self::{blocks::GivenBlocks, folder::Folder};
use crate::Error;

const MAX_VERILOG_BYTES: u64 = 1 << 30;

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
    /// Settles what a config leaves to `auto`: as the folder was generated, or so that the user's
    /// blocks are used, or else for `family`.
    pub fn settle(&self, mut config: Config, family: Option<&Family>) -> Result<Config, Error> {
        let Some(folder) = &self.rtl else { return self.blocks.settle(config, family) };
        folder::read_manifest(folder, &mut Vec::new())?.settle(&mut config)?;
        Ok(config)
    }

    /// The network's companions, with the folder's own wrapper and header if it has them.
    pub fn companions(
        &self,
        network: &Network,
        inputs: &mut Vec<PathBuf>,
    ) -> Result<Companions, Error> {
        let mut companions = Companions::new(network);
        for file in [&mut companions.wrapper, &mut companions.header] {
            if let Some(folder) =
                self.rtl.as_ref().filter(|folder| folder.join(&file.name).exists())
            {
                *file = read(folder, file.name.clone(), inputs)?;
            }
        }
        Ok(companions)
    }

    /// Reads the user's files, whatever the network. Their paths are added to `inputs`.
    pub(crate) fn load(&self, inputs: &mut Vec<PathBuf>) -> Result<OwnVerilog, Error> {
        match &self.rtl {
            Some(path) => Ok(OwnVerilog::Folder(Box::new(Folder::read(path, inputs)?))),
            None => self.blocks.load(inputs),
        }
    }
}

/// What `--blocks` or `--rtl` gave, as it was read.
pub(crate) enum OwnVerilog {
    None,
    Blocks(GivenBlocks),
    Folder(Box<Folder>),
}

impl OwnVerilog {
    /// A network's Verilog.
    pub fn design(&self, network: &Network) -> Result<Verilog, Error> {
        match self {
            OwnVerilog::None => Ok(Verilog::generate(network)),
            OwnVerilog::Blocks(blocks) => blocks.design(network),
            OwnVerilog::Folder(folder) => folder.design(network),
        }
    }

    /// The names of the user's blocks that some designs use. It is an error if any that differs
    /// from ours is left over, since a pass would say nothing of it.
    pub fn replaced(&self, used: BlockUse) -> Result<Vec<String>, Error> {
        match self {
            OwnVerilog::Blocks(blocks) => blocks.replaced(used),
            _ => Ok(Vec::new()),
        }
    }

    /// As much of a check as the model can make of this Verilog.
    pub fn possible_check(&self, wanted: Check, network: &Network) -> Check {
        match self {
            OwnVerilog::Folder(folder) => folder.possible_check(wanted, network),
            _ => wanted,
        }
    }

    /// The flag that takes a folder of it, and the files of such a folder.
    pub fn copy(&self) -> Option<(&'static str, Vec<File>)> {
        match self {
            OwnVerilog::None => None,
            OwnVerilog::Blocks(blocks) => Some(("blocks", blocks.files.clone())),
            OwnVerilog::Folder(folder) => Some(("rtl", folder.copy())),
        }
    }
}

/// The files of `--source`, under the names that they have in a build.
pub(crate) fn read_sources(
    paths: &[PathBuf],
    inputs: &mut Vec<PathBuf>,
) -> Result<Vec<File>, Error> {
    let source = |path: &PathBuf| {
        let text = files::read_text(path, MAX_VERILOG_BYTES)?;
        let name = tool_safe_name(&path.to_string_lossy());
        if !is_source(&name) && !path.ends_with(&name) {
            return Err(Error::Argument(format!(
                "--source {}: a file that others read by name may have only letters, digits and \
                 `_.-` in it\nhelp: rename it, for example to `{name}`",
                path.display()
            )));
        }
        Ok(File { name, text })
    };
    inputs.extend_from_slice(paths);
    let sources = paths.iter().map(source).collect::<Result<Vec<_>, Error>>()?;
    if !sources.iter().any(|file| is_source(&file.name)) {
        return Err(Error::Argument("--source: no file's name ends in .v or .sv".into()));
    }
    Ok(sources)
}

/// A network's design under a top module that holds the router of `--router` alone.
pub(crate) fn with_one_router(
    design: Verilog,
    network: &Network,
    number: u64,
) -> Result<Verilog, Error> {
    let last = network.topology().routers() as u64 - 1;
    if number > last {
        return Err(Error::Argument(format!("there is no router {number}; they are 0 to {last}")));
    }
    let unused =
        || Error::Argument(format!("no packet visits router {number}, so it is not built"));
    design.with_one_router(network, RouterId(number as u16)).ok_or_else(unused)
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
    name.char_indices().map(|at| if is_plain(at) { at.1 } else { '_' }).collect()
}
