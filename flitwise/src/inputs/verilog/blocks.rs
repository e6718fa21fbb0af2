//! The folder of `--blocks`. Each Verilog file in it that differs from ours is used, or is an error.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use flitwise_fpga::{Family, is_board_block};
use flitwise_generator::{
    BLOCK_FOLDERS, BlockError, Blocks, Companions, Edit, File, Verilog, is_source, names, source,
};
use flitwise_host::note;
use flitwise_network::{Config, Network, config::keys};
use flitwise_report::Saved;

use super::{
    OwnVerilog, read,
    strays::{is_verilog, strays, visible},
};
use crate::Error;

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
        let names = self.blocks.as_deref().map(verilog_files).transpose()?.unwrap_or_default();
        let stems = names
            .iter()
            .map(|(_, name)| name)
            .filter(|name| is_source(name))
            .filter_map(|name| name.rsplit_once('.'));
        let has = |block: &str| stems.clone().any(|(stem, _)| stem.to_lowercase().ends_with(block));
        let has_buffer = ["input_buffer", "lane_address", "memory"].into_iter().any(has);
        if has_buffer && config.chosen(keys::BUFFER_MEMORY).is_none() {
            config.put(keys::BUFFER_MEMORY, "lut-ram")?;
        }
        let has_other_ingress = has("register_ingress") || has("late_ingress");
        let needs_crosspoints = has("crossbar_column") || (has("ingress") && !has_other_ingress);
        let has_chosen = config.chosen(keys::CROSSBAR).is_some()
            || matches!(config.chosen(keys::FPGA), Some("ice40" | "gowin"));
        if needs_crosspoints && !has_chosen {
            config.put(keys::CROSSBAR, "crosspoints")?;
        }
        let is_free = !has_buffer && !needs_crosspoints;
        config.target = family.filter(|_| is_free).map(|family| family.name);
        Ok(config)
    }

    /// Reads the user's files, whatever the network. Their paths are added to `inputs`.
    pub(crate) fn load(&self, inputs: &mut Vec<PathBuf>) -> Result<OwnVerilog, Error> {
        let Some(folder) = &self.blocks else { return Ok(OwnVerilog::None) };
        let files = read_verilog(folder, inputs)?;
        if files.is_empty() {
            return Err(refuse(format!("`{}` has no .v or .sv file", folder.display())));
        }
        refuse_deeper_files(folder)?;
        let is_saved = folder.ends_with("blocks") && folder.with_file_name(Saved::SCRIPT).exists();
        Ok(OwnVerilog::Blocks(GivenBlocks { files, is_saved }))
    }
}

fn refuse(cause: String) -> Error {
    Error::Argument(format!("--blocks: {cause}"))
}

/// The folder itself, and those in it that a copy of `rtl/` has.
fn block_folders(top: &Path) -> Vec<PathBuf> {
    let within = BLOCK_FOLDERS.iter().map(|name| top.join(name)).filter(|path| path.is_dir());
    [top.to_owned()].into_iter().chain(within).collect()
}

/// The Verilog files in those, each as its folder and its name.
fn verilog_files(top: &Path) -> Result<Vec<(PathBuf, String)>, Error> {
    let mut files = Vec::new();
    for folder in block_folders(top) {
        let names = visible(&folder)?.filter(|name| is_verilog(name));
        files.extend(names.map(|name| (folder.clone(), name)));
    }
    Ok(files)
}

fn read_verilog(top: &Path, inputs: &mut Vec<PathBuf>) -> Result<Vec<File>, Error> {
    let files = verilog_files(top)?.into_iter().map(|(folder, name)| read(&folder, name, inputs));
    let mut files = files.collect::<Result<Vec<_>, _>>()?;
    files.retain(|file| !is_board_block(file));
    Ok(files)
}

fn refuse_deeper_files(folder: &Path) -> Result<(), Error> {
    let folders = block_folders(folder);
    let is_deeper = |path: &&PathBuf| !folders.iter().any(|known| path.parent() == Some(known));
    for path in strays(folder)?.iter().filter(is_deeper) {
        if !is_board_block(&read(Path::new(""), path.to_string_lossy().into(), &mut Vec::new())?) {
            return Err(refuse(format!(
                "`{}` is in a folder within, which is not read\nhelp: move it up, or away",
                path.display()
            )));
        }
    }
    Ok(())
}

pub(crate) struct GivenBlocks {
    pub files: Vec<File>,
    /// Whether they are a saved failure's, which has all the blocks of the run that it came from.
    is_saved: bool,
}

impl GivenBlocks {
    pub fn design(&self, network: &Network) -> Result<Verilog, Error> {
        // In a copy of a generated folder, what is no block may stay as long as it is not edited.
        let plain = Verilog::generate(network);
        let mut ours = Companions::new(network).all(&plain);
        let is_templated = |file: &&File| names::is_templated(file.module(), &plain.top);
        ours.extend(plain.files.iter().filter(is_templated).cloned());
        let is_spare = |file: &File| {
            ours.iter().any(|generated| {
                generated.name == file.name && source::is_same(&generated.text, &file.text)
            }) && !self.files.iter().any(|other| source::names_file(&other.text, &file.name))
        };
        let files = self.files.iter().filter(|file| !is_spare(file)).cloned().collect();
        let design = Verilog::generate_with(network, &self.blocks(network, files)?);
        // Mere copies of our blocks give our very files, so that builds of those are used again.
        Ok(if design.uses_edits() { design } else { Verilog { edits: design.edits, ..plain } })
    }

    /// A saved failure may have copies of blocks that flitwise no longer has.
    fn blocks(&self, network: &Network, mut files: Vec<File>) -> Result<Blocks, BlockError> {
        loop {
            match Blocks::replaced(network.name(), &files) {
                Err(BlockError::Unknown { file, .. }) if self.is_saved => {
                    note(format!("`{file}` is left out, since this flitwise has no such block"));
                    files.retain(|kept| kept.name != file);
                }
                outcome => return outcome,
            }
        }
    }

    pub fn replaced(&self, BlockUse(all): BlockUse) -> Result<Vec<String>, Error> {
        let (used, unused): (Vec<_>, Vec<_>) = all.keys().cloned().partition(|name| all[name]);
        if !unused.is_empty() {
            let cause = format!(
                "these files differ from ours, but nothing that is built uses them: `{}`",
                unused.join("`, `")
            );
            if !self.is_saved {
                return Err(refuse(format!(
                    "{cause}\nhelp: move them away, or choose settings that use them"
                )));
            }
            note(cause);
        }
        Ok(used)
    }
}

/// Each of a user's files that differs from ours, with whether some design uses it.
#[derive(Clone, Default)]
pub(crate) struct BlockUse(BTreeMap<String, bool>);

impl BlockUse {
    /// That of one design.
    pub fn of(design: &Verilog) -> Self {
        let mut used = BlockUse::default();
        used.add(&design.edits, &[]);
        used
    }

    /// Whether a file is used.
    pub fn has(&self, name: &str) -> bool {
        self.0.get(name) == Some(&true)
    }

    /// Adds a design's edits, some of which may have been found to be `without_instances`.
    pub fn add(&mut self, edits: &[Edit], without_instances: &[String]) {
        for edit in edits {
            let is_used = edit.name.as_ref().is_some_and(|name| !without_instances.contains(name));
            *self.0.entry(edit.given.clone()).or_default() |= is_used;
        }
    }
}
