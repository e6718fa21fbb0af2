use std::path::PathBuf;

use flitwise_generator::Companions;
use flitwise_network::Network;
use flitwise_report::Generated;

use crate::{
    Error,
    inputs::{BlockArgs, BlockUse, ConfigArgs, noted, with_one_router},
    output::{OutputFolder, entry},
};

/// Write a network's Verilog, with wrappers, headers, a testbench, a FuseSoC core and a data sheet
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Generate {
    /// The network.
    #[command(flatten)]
    pub config: ConfigArgs,
    /// The folder to fill
    #[arg(short, long, value_name = "DIR")]
    pub output: PathBuf,
    /// Write this router alone, with its links as ports
    #[arg(long, value_name = "N")]
    pub router: Option<u64>,
    /// The user's own blocks.
    #[command(flatten)]
    pub blocks: BlockArgs,
    /// Replace files, even if they were edited or are not flitwise's
    #[arg(long)]
    pub force: bool,
}

impl Generate {
    /// Runs the command.
    pub fn run(&self) -> Result<Generated, Error> {
        let config = self.blocks.settle(self.config.read()?, None)?;
        let (network, mut inputs) = (noted(Network::new, &config)?, config.files);
        let given = self.blocks.load(&mut inputs)?;
        let design = given.design(&network)?;
        let (design, companions) = match self.router {
            Some(number) => (with_one_router(design, &network, number)?.pruned(), Vec::new()),
            None => {
                let companions = Companions::new(&network).all(&design);
                (design, companions)
            }
        };
        let replaced_blocks = given.replaced(BlockUse::of(&design))?;
        let list = design.file_list();
        let entries =
            Vec::from_iter(design.files.iter().chain(&companions).chain([&list]).map(entry));
        let folder =
            OutputFolder { path: &self.output, force: self.force, inputs: &inputs, outdated: None };
        Ok(Generated {
            removed: folder.fill(&network, &design.top, &entries)?,
            network: network.summary(),
            folder: self.output.display().to_string(),
            files: design.sources().map(String::from).collect(),
            companions: companions.into_iter().map(|file| file.name).collect(),
            rtl_hash: design.hash(),
            replaced_blocks,
            top: design.top,
            settings: network.settings().clone(),
        })
    }
}
