use std::path::{Path, PathBuf};

use flitwise_host::folder::{self, Earlier};
use flitwise_network::{config::starter, topology::KINDS};
use flitwise_report::Initialised;

use crate::Error;

/// Write a commented config
#[derive(Clone, Debug, clap::Args)]
pub struct Init {
    /// line, ring, mesh, torus or hypercube
    #[arg(default_value = "mesh")]
    pub kind: String,
    /// The file to write
    #[arg(short, long, value_name = "FILE", default_value = "noc.toml")]
    pub output: PathBuf,
    /// Replace the file, even if it was edited or is not flitwise's
    #[arg(long)]
    pub force: bool,
}

impl Init {
    /// Runs the command.
    pub fn run(&self) -> Result<Initialised, Error> {
        let text = starter(&self.kind).map_err(Error::Argument)?;
        let config = self.output.display().to_string();
        let name = self
            .output
            .file_name()
            .and_then(|name| name.to_str())
            .filter(|_| !config.ends_with('/'));
        let name =
            name.ok_or_else(|| Error::Argument(format!("`{config}` is no name for a file")))?;
        let parent = self.output.parent().filter(|parent| !parent.as_os_str().is_empty());
        let is_untouched = |_: &str, bytes: &[u8]| {
            KINDS.iter().any(|kind| starter(kind.name).is_ok_and(|text| text.as_bytes() == bytes))
        };
        let earlier = Earlier { names: Vec::new(), is_untouched: &is_untouched };
        folder::fill(
            parent.unwrap_or(Path::new(".")),
            &[(name, text.as_bytes())],
            &earlier,
            self.force,
        )?;
        Ok(Initialised { config })
    }
}
