//! A network's clocks and resets.

use super::Network;
use crate::{ClockId, DomainId, StreamId, config::choice_hint, interface::Domain};

impl Network {
    /// The number of clocks, the network's included.
    pub fn clocks(&self) -> usize {
        self.endpoints.domains.clocks.len()
    }

    /// The name that the config gives a clock. The network's is `clk`.
    pub fn clock_name(&self, clock: ClockId) -> &str {
        &self.endpoints.domains.clocks[clock.index()]
    }

    /// The clock of a name. The error names those that there are.
    pub fn clock_named(&self, name: &str) -> Result<ClockId, String> {
        place("clock", name, self.endpoints.domains.clocks.iter()).map(ClockId)
    }

    /// The number of resets, the network's included.
    pub fn domains(&self) -> usize {
        self.endpoints.domains.each.len()
    }

    /// The name of a reset, and its clock.
    #[inline]
    pub fn domain(&self, domain: DomainId) -> &Domain {
        &self.endpoints.domains.each[domain.index()]
    }

    /// The reset of a name; `clk` is the network's. The error names those that there are.
    pub fn domain_named(&self, name: &str) -> Result<DomainId, String> {
        place("reset", name, self.endpoints.domains.each.iter().map(|domain| &domain.name))
            .map(DomainId)
    }

    /// The clock and the reset of a stream's ports.
    pub fn domain_of(&self, stream: StreamId) -> DomainId {
        self.endpoint(self.owner(stream).0).domain
    }

    /// Whether a domain is on another clock than the network's.
    pub fn crosses_clocks(&self, domain: DomainId) -> bool {
        self.domain(domain).clock != ClockId::NETWORK
    }
}

fn place<'n>(
    noun: &str,
    name: &str,
    names: impl Iterator<Item = &'n String>,
) -> Result<u8, String> {
    let names = Vec::from_iter(names.map(String::as_str));
    match names.iter().position(|known| *known == name) {
        Some(place) => Ok(place as u8),
        None => Err(format!("no {noun} is named `{name}`; {}", choice_hint(name, &names))),
    }
}
