use std::path::PathBuf;

use flitwise_host::files;
use flitwise_network::config::{Source, keys::MAX_CONFIG_BYTES};
use flitwise_report::Imported;

use crate::{Error, booksim, output::write_config};

/// A tool whose configs can be imported.
#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Tool {
    /// BookSim 2
    Booksim,
}

/// Turn another tool's config into a flitwise one, and name the settings that have no equivalent
#[derive(Clone, Debug, clap::Args)]
pub struct Import {
    /// The tool
    #[arg(value_enum, ignore_case = true)]
    pub tool: Tool,
    /// Its config
    pub file: PathBuf,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Replace that file, if there is one
    #[arg(long, requires = "output")]
    pub force: bool,
}

impl Import {
    /// Runs the command.
    pub fn run(&self) -> Result<Imported, Error> {
        let text = files::read_text(&self.file, MAX_CONFIG_BYTES)?.into();
        let source = Source { name: self.file.to_string_lossy().into(), text };
        let imported = match self.tool {
            Tool::Booksim => booksim::import(&source)?,
        };
        if let Some(path) = &self.output {
            if files::is_same(path, &self.file) {
                return Err(flitwise_host::Error::OutputIsInput(path.clone()).into());
            }
            write_config(path, &imported.config, &|_| false, self.force)?;
        }
        Ok(Imported {
            file: self.output.as_ref().map(|path| path.display().to_string()),
            ..imported
        })
    }
}
