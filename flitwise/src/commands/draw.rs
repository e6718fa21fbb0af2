use std::path::PathBuf;

use flitwise_host::ReportFile;
use flitwise_network::Network;
use flitwise_report::{Drawing, Drawn, Highlight};

use crate::{
    Error,
    inputs::{ConfigArgs, noted},
};

/// Draw the network, as SVG or for Graphviz
#[derive(Clone, Debug, Default, clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Draw {
    /// The network.
    #[command(flatten)]
    pub config: ConfigArgs,
    /// The file to write; its name ends in .svg, .dot or .gv
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    /// Highlight the route to an endpoint, or the tree to a group
    #[arg(long, num_args = 2, value_names = ["SRC", "DST"], action = clap::ArgAction::Set)]
    pub route: Vec<String>,
}

impl Draw {
    /// Runs the command.
    pub fn run(&self) -> Result<Drawn, Error> {
        let file = self.output.display().to_string();
        let (format, render): (_, fn(&Drawing) -> String) =
            match self.output.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
                Some("svg") => ("svg", Drawing::svg),
                Some("dot" | "gv") => ("dot", Drawing::dot),
                _ => {
                    return Err(Error::Argument(format!(
                        "{file}: the name must end in .svg, .dot or .gv"
                    )));
                }
            };
        let config = self.config.read()?;
        let network = noted(Network::new, &config)?;
        let (mut highlight, mut path) = (Highlight::default(), None);
        if let [source, destination] = &self.route[..] {
            let source = network.endpoint_called(source).map_err(Error::Argument)?;
            let (sender, to) = network.address(source, destination).map_err(Error::Argument)?;
            highlight = Highlight {
                ends: [vec![source], network.plane().talks.members(&to).into()],
                channels: network.plane().tree_channels(sender, to),
            };
            let mut routers =
                Vec::from_iter(network.plane().tree(sender, to).into_iter().map(|step| step.0));
            routers.dedup();
            path = Some(routers);
        }
        ReportFile::create(&self.output, &config.files)?
            .write_text(&render(&Drawing::new(network.topology(), &highlight)))?;
        Ok(Drawn {
            network: network.topology().title(),
            file,
            format,
            path,
            settings: network.settings().clone(),
        })
    }
}
