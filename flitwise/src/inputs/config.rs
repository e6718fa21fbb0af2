//! The config file, and the keys that override it.

use std::path::PathBuf;

use flitwise_host::{files, note};
use flitwise_network::{Config, Network, config::keys::MAX_CONFIG_BYTES};

use crate::Error;

/// Which network a command works on.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct ConfigArgs {
    /// The network's TOML file
    pub config: PathBuf,
    /// Override a key, as in router.buffer_depth=8; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
}

impl ConfigArgs {
    /// Reads the file, and applies the overrides.
    pub fn read(&self) -> Result<Config, Error> {
        let text = files::read_text(&self.config, MAX_CONFIG_BYTES)?;
        let mut config = Config::parse(&self.config.to_string_lossy(), &text)?;
        for assignment in &self.set {
            config.set(assignment)?;
        }
        config.files.push(self.config.clone());
        load_files(config)
    }
}

/// Reads the files that a config names.
pub(crate) fn load_files(mut config: Config) -> Result<Config, Error> {
    flitwise_formats::config::load(&mut config, |path| {
        files::read_text(path, MAX_CONFIG_BYTES).map_err(|error| error.to_string())
    })?;
    Ok(config)
}

/// Builds a config's network, and tells the user what in the config or its files was passed over.
pub(crate) fn noted(
    build: fn(&Config) -> Result<Network, flitwise_network::Error>,
    config: &Config,
) -> Result<Network, Error> {
    config.notes.iter().for_each(note);
    let network = build(config)?;
    network.idle_keys(config).into_iter().for_each(note);
    if let Some(family) = config.target {
        let mut untuned = config.clone();
        untuned.target = None;
        if let Ok(simulated) = build(&untuned) {
            note_other_depth(&network, &simulated, family);
        }
    }
    Ok(network)
}

/// The default depth follows the part, which `simulate` does not know of.
fn note_other_depth(built: &Network, simulated: &Network, family: &str) {
    let depths = |channel| [built, simulated].map(|network| network.plane().link(channel).depth());
    if let Some([here, there]) = built.plane().built_channels().map(depths).find(|[a, b]| a != b) {
        note(format!(
            "on {family} the buffers hold {here} flits, where `simulate` takes {there}; \
             to have the same in both, set `router.fpga = \"{family}\"` or `router.buffer_depth`"
        ));
    }
}
