use std::path::PathBuf;

use flitwise_formats::config::starter;
use flitwise_network::topology::KINDS;
use flitwise_report::Initialised;

use crate::{Error, output::write_config};

/// Write a commented config
#[derive(Clone, Debug, clap::Args)]
pub struct Init {
    /// The kind of topology
    #[arg(default_value = "mesh", long_help = kinds())]
    pub kind: String,
    /// The file to write
    #[arg(short, long, value_name = "FILE", default_value = "noc.toml")]
    pub output: PathBuf,
    /// Replace the file, even if it was edited or is not flitwise's
    #[arg(long)]
    pub force: bool,
}

fn kinds() -> String {
    format!(
        "The kind of topology: {}",
        Vec::from_iter(KINDS.iter().map(|kind| kind.name)).join(", ")
    )
}

impl Init {
    /// Runs the command.
    pub fn run(&self) -> Result<Initialised, Error> {
        let text = starter(&self.kind).map_err(Error::Argument)?;
        let is_starter = |bytes: &[u8]| {
            KINDS.iter().any(|kind| starter(kind.name).is_ok_and(|text| text.as_bytes() == bytes))
        };
        write_config(&self.output, &text, &is_starter, self.force)?;
        Ok(Initialised { config: self.output.display().to_string() })
    }
}
