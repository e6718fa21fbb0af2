use std::path::{Path, PathBuf};

use flitwise_host::{ReportFile, note};
use flitwise_model::traffic::Mapping;
use flitwise_network::{Network, topology::Topology};
use flitwise_report::Embedded;
use flitwise_studies::embedding::Embedding;

use crate::{
    Error,
    inputs::{ConfigArgs, noted, open_table},
    unwritten::Unwritten,
};

/// Map one config's routers onto another's endpoints, and score the mapping
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Embed {
    /// The TOML file of the graph that is placed
    pub guest: PathBuf,
    /// The TOML file of the network that it is placed on
    pub host: PathBuf,
    /// Override a key of the host, or after `guest.` one of the guest; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
    /// Score your own mapping: a CSV file of guest,host, or a list such as 0,1,3,2
    #[arg(long, value_name = "FILE|LIST")]
    pub mapping: Option<String>,
    /// Write the mapping as such a file, for `simulate --mapping`
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

impl Embed {
    /// Runs the command.
    pub fn run(&self) -> Result<Embedded, Error> {
        let of_guest = self
            .set
            .iter()
            .filter_map(|assignment| assignment.strip_prefix("guest."))
            .map(String::from);
        let of_host = self.set.iter().filter(|assignment| !assignment.starts_with("guest."));
        let of_host =
            of_host.map(|assignment| assignment.strip_prefix("host.").unwrap_or(assignment).into());
        let guest_config =
            ConfigArgs { config: self.guest.clone(), set: of_guest.collect() }.read()?;
        let host_config =
            ConfigArgs { config: self.host.clone(), set: of_host.collect() }.read()?;
        guest_config.notes.iter().for_each(note);
        let (guest, host) = (Topology::of(&guest_config)?, noted(Network::new, &host_config)?);
        let mut inputs = [guest_config.files, host_config.files].concat();
        let given = self
            .mapping
            .as_deref()
            .map(|text| read_mapping(text, &host, &mut inputs))
            .transpose()?;
        let file =
            self.output.as_deref().map(|path| ReportFile::create(path, &inputs)).transpose()?;
        let embedding = match given {
            None => Embedding::find(&guest, &host),
            Some(Mapping(places)) if places.len() == guest.routers() => {
                Embedding::score(&guest, &host, "as given", places)
            }
            Some(Mapping(places)) => Err(format!(
                "--mapping places {} nodes, but the guest has {}",
                places.len(),
                guest.routers()
            )),
        };
        let embedding = embedding.map_err(Error::Argument)?;
        let rows: String = embedding
            .mapping
            .iter()
            .enumerate()
            .map(|(node, endpoint)| format!("{node},{endpoint}\n"))
            .collect();
        let header = Mapping::COLUMNS.map(|column| column.name()).join(",");
        let unwritten = Unwritten::from(
            file.and_then(|file| file.write_text(&format!("{header}\n{rows}")).err()),
        );
        unwritten.finish(Embedded {
            guest: guest.title(),
            host: host.topology().title(),
            embedding,
            settings: host.settings().clone(),
        })
    }
}

fn read_mapping(text: &str, host: &Network, inputs: &mut Vec<PathBuf>) -> Result<Mapping, Error> {
    if text.chars().all(|c| c.is_ascii_digit() || ", []-".contains(c)) {
        return Mapping::of_list(text, host)
            .map_err(|cause| Error::Argument(format!("--mapping: {cause}")));
    }
    inputs.push(text.into());
    Ok(Mapping::read(open_table(Path::new(text))?, host)?)
}
