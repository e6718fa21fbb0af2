//! How long nextpnr may take.

use std::time::Duration;

use flitwise_fpga::Effort;

use super::seconds;

/// The limit on placing and routing.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct PlacingArgs {
    /// The seconds that nextpnr gets for each placement [default: 7200]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub time_limit: Option<Duration>,
}

impl PlacingArgs {
    pub(crate) fn effort(&self, seeds: u32) -> Effort {
        Effort { seeds, time_limit: self.time_limit.unwrap_or(Effort::TIME_LIMIT) }
    }
}
