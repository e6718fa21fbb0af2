use std::path::PathBuf;

use flitwise_generator::{MANIFEST, Manifest};
use flitwise_host::{
    files,
    folder::{self, Earlier},
};
use flitwise_network::{Network, config::keys::MAX_CONFIG_BYTES};
use flitwise_report::Generated;

use crate::{
    Error,
    inputs::{BlockArgs, ConfigArgs},
};

/// Write a network's Verilog
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Generate {
    /// The network.
    #[command(flatten)]
    pub config: ConfigArgs,
    /// The folder to fill
    #[arg(short, long, value_name = "DIR")]
    pub output: PathBuf,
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
        let network = Network::new(&self.config.read()?)?;
        let design = self.blocks.generate(&network, &mut Vec::new())?;
        let (files, rtl_hash) = (design.sources().map(String::from).collect(), design.hash());
        let contents = design.into_folder(&network);
        let contents: Vec<_> = contents.iter().map(|file| (&*file.name, &*file.text)).collect();

        // Without a manifest that can be read, no file in the folder counts as flitwise's own.
        let manifest = files::read_text(&self.output.join(MANIFEST), 4 * MAX_CONFIG_BYTES).ok();
        let manifest = manifest.and_then(|text| Manifest::parse(&text).ok());
        let earlier = Earlier {
            names: manifest.iter().flat_map(Manifest::file_names).collect(),
            is_untouched: &|name, bytes| {
                manifest.iter().any(|record| record.vouches_for(name, bytes))
            },
        };
        Ok(Generated {
            removed: folder::fill(&self.output, &contents, &earlier, self.force)?,
            top: network.name().into(),
            network: network.summary(),
            folder: self.output.display().to_string(),
            files,
            rtl_hash,
            settings: network.settings().clone(),
        })
    }
}
