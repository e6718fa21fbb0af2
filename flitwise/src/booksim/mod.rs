//! Turns a config of BookSim 2 into one of ours. The defaults are those of its `booksim_config.cpp`.

mod fixed;
mod settings;
mod topology;
mod traffic;

use flitwise_network::{
    Config, ConfigError, Network,
    config::{
        Source,
        keys::{MAX_DEPTH, MAX_VCS},
    },
};
use flitwise_report::Imported;

use self::{settings::Settings, topology::Layout};
use crate::{Error, inputs::noted};

/// What differs whatever the settings are.
const ALWAYS: &str = "\
#
# The routers are flitwise's, whatever BookSim's delays and allocators are: a hop takes 2 cycles,
# and an endpoint's input holds one flit and has no VCs.
";

/// A count that flitwise has limits for.
fn within(
    settings: &mut Settings,
    (key, default): (&str, u32),
    least: u32,
    most: u32,
) -> Result<u32, ConfigError> {
    let given = settings.count(key, default)?;
    let taken = given.clamp(least, most);
    if taken != given {
        settings.differs(
            key,
            given,
            format!("this network takes {least} to {most}, so it is {taken}"),
        );
    }
    Ok(taken)
}

/// The keys of `[router]` that do not depend on the graph.
fn router(settings: &mut Settings, least_vcs: u32) -> Result<String, ConfigError> {
    let (mut switching, mut least_depth) = (String::new(), 1);
    if settings.number("vct", 0, (0.., "0 or 1"))? != 0 {
        least_depth = traffic::packet_flits(settings)?.min(MAX_DEPTH);
        switching = format!("switching = \"cut-through\"\nmax_packet_flits = {least_depth}\n");
    }
    let vcs = within(settings, ("num_vcs", 16), least_vcs, MAX_VCS)?;
    let depth = within(settings, ("vc_buf_size", 8), least_depth, MAX_DEPTH)?;
    let origin =
        settings.peek("channel_width").map_or("  # BookSim's default channel_width", |_| "");
    let width = within(settings, ("channel_width", 128), 1, 4096)?;
    Ok(format!(
        "virtual_channels = {vcs}\nbuffer_depth = {depth}\ndata_width = {width}{origin}\n{switching}"
    ))
}

fn network(source: &Source, settings: &mut Settings) -> Result<String, Error> {
    let Layout { links, topology, router: stages, routing, more_vcs } =
        topology::read(source, settings)?;
    let router = router(settings, 1 + more_vcs)?;
    Ok(format!(
        "{links}[topology]\n{topology}\n[router]\n{router}{stages}\n\
         [routing]\n{routing}in_order = false  # in BookSim a packet takes any free VC\n"
    ))
}

pub fn import(source: &Source) -> Result<Imported, Error> {
    let mut settings = Settings::read(source)?;
    let tables = network(source, &mut settings)?;
    let network =
        noted(Network::new, &Config::parse(&format!("{}, as imported", source.name), &tables)?)?;
    let flags = traffic::flags(&mut settings, &network)?;
    let no_equivalent = settings.unmatched(fixed::reason);

    let mut config = format!(
        "# From a BookSim config. For its traffic, give `simulate` or `cosim`:\n#   {}\n{ALWAYS}",
        flags.join(" ")
    );
    if !no_equivalent.is_empty() {
        config += "#\n# These settings have no equivalent:\n";
        config.extend(no_equivalent.iter().map(|setting| format!("#   {setting}\n")));
    }
    let (config, settings) = (format!("{config}\n{tables}"), network.settings().clone());
    Ok(Imported { config, file: None, flags, no_equivalent, settings })
}
