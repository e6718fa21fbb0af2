//! A user's own Verilog: single blocks, a whole edited folder, or the logic round a network.

use std::{
    collections::{HashSet, VecDeque},
    path::{Path, PathBuf},
};

use flitwise_fpga::Family;
use flitwise_generator::{
    Companions, FILE_LIST, File, MANIFEST, Manifest, Verilog, is_header, is_source,
};
use flitwise_host::files;
use flitwise_network::{Config, Network, RouterId, config::keys};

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
    /// Has `auto` suit `family`, unless that would choose other blocks in place of the user's.
    pub fn settle(&self, mut config: Config, family: Option<&Family>) -> Result<Config, Error> {
        let names = self.blocks.as_deref().map(files::list).transpose()?.unwrap_or_default();
        let has = |block: &str| names.iter().any(|name| name.ends_with(&format!("{block}.v")));
        let has_buffer = ["input_buffer", "lane_address", "memory"].into_iter().any(has);
        if has_buffer && config.chosen(keys::BUFFER_MEMORY).is_none() {
            config.set("router.buffer_memory=lut-ram")?;
        }
        let is_free =
            !has_buffer && !has("crossbar_column") && (!has("ingress") || has("register_ingress"));
        config.target = family.filter(|_| is_free).map(|family| family.name);
        Ok(config)
    }

    /// Generates the network. The paths of the files that are read are added to `inputs`.
    pub fn generate(&self, network: &Network, inputs: &mut Vec<PathBuf>) -> Result<Verilog, Error> {
        self.load(inputs)?.design(network)
    }

    fn load(&self, inputs: &mut Vec<PathBuf>) -> Result<OwnVerilog, Error> {
        let Some(folder) = &self.blocks else { return Ok(OwnVerilog::None) };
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
        Ok(OwnVerilog::Blocks(files))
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
    /// Settles what a config leaves to `auto`: as the folder was generated, or so that the user's
    /// blocks are used, or else for `family`.
    pub fn settle(&self, mut config: Config, family: Option<&Family>) -> Result<Config, Error> {
        let Some(folder) = &self.rtl else { return self.blocks.settle(config, family) };
        read_manifest(folder, &mut Vec::new())?.settle(&mut config)?;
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

    /// The network's Verilog. The paths of the files that are read are added to `inputs`.
    pub fn read(&self, network: &Network, inputs: &mut Vec<PathBuf>) -> Result<Verilog, Error> {
        self.load(inputs)?.design(network)
    }

    /// Reads the user's files, whatever the network.
    pub(crate) fn load(&self, inputs: &mut Vec<PathBuf>) -> Result<OwnVerilog, Error> {
        let Some(folder) = &self.rtl else { return self.blocks.load(inputs) };
        let manifest = read_manifest(folder, inputs)?;
        let list = read(folder, FILE_LIST.into(), inputs)?.text;
        let is_path =
            |line: &&str| !line.is_empty() && !line.starts_with("//") && !line.starts_with('#');
        let listed = list.lines().map(str::trim).filter(is_path).map(String::from);
        let mut wanted = VecDeque::from_iter(listed.filter(|path| !is_header(path)));
        let mut headers = files::list(folder)?;
        headers.retain(|name| is_header(name));
        let mut design = Verilog { top: manifest.top().into(), files: Vec::new() };
        let mut taken = HashSet::new();
        while let Some(path) = wanted.pop_front() {
            let mut file = read(folder, path, inputs)?;
            // The generated header is there for users' logic, and is no part of the network.
            wanted.extend(headers.extract_if(.., |header| file.text.contains(&*header)));
            file.name = tool_safe_name(&file.name);
            if !is_header(&file.name) && !is_source(&file.name) {
                file.name += ".v";
            }
            while !taken.insert(file.name.clone()) {
                file.name.insert(0, '_');
            }
            design.files.push(file);
        }
        Ok(OwnVerilog::Folder(folder.clone(), Box::new(manifest), design))
    }
}

/// What `--blocks` or `--rtl` gave, as it was read.
pub(crate) enum OwnVerilog {
    None,
    Blocks(Vec<File>),
    Folder(PathBuf, Box<Manifest>, Verilog),
}

impl OwnVerilog {
    /// A network's Verilog.
    pub fn design(&self, network: &Network) -> Result<Verilog, Error> {
        let (folder, manifest, design) = match self {
            OwnVerilog::None => return Ok(Verilog::generate(network)),
            OwnVerilog::Blocks(files) => {
                return Ok(Verilog::generate_with(network, files.clone())?);
            }
            OwnVerilog::Folder(folder, manifest, design) => (folder, manifest, design),
        };
        let refuse = |cause| refuse_folder(folder, cause);
        let differences = manifest.differences(network);
        if !differences.is_empty() {
            let lines = differences.join("\n  ");
            return Err(refuse(format!("the config disagrees with its {MANIFEST}:\n  {lines}")));
        }
        if manifest.top() != network.name() {
            return Err(refuse("it holds one router, and this command needs the network".into()));
        }
        Ok(design.clone())
    }

    /// The flag that takes a folder of it, and the files of such a folder.
    pub fn copy(&self) -> Option<(&'static str, Vec<File>)> {
        match self {
            OwnVerilog::None => None,
            OwnVerilog::Blocks(files) => Some(("blocks", files.clone())),
            OwnVerilog::Folder(_, manifest, design) => {
                let lists =
                    [design.file_list(), File { name: MANIFEST.into(), text: manifest.text() }];
                Some(("rtl", [&design.files[..], &lists].concat()))
            }
        }
    }
}

fn refuse_folder(folder: &Path, cause: String) -> Error {
    Error::Argument(format!("--rtl {}: {cause}", folder.display()))
}

fn read_manifest(folder: &Path, inputs: &mut Vec<PathBuf>) -> Result<Manifest, Error> {
    Manifest::parse(&read(folder, MANIFEST.into(), inputs)?.text).map_err(|error| {
        refuse_folder(folder, format!("{MANIFEST} is not one that `generate` wrote: {error}"))
    })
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
