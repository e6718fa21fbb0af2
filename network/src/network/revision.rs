//! Which Verilog the model can be compared with.

use super::Network;
use crate::router::Arbiter;

/// The revisions of `docs/timing.md` and `docs/ports.md`. A generated folder records them, so that
/// a later model is not held against hardware that it no longer describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Revision {
    /// Rises when some settings come to give other values at the top module's ports in any cycle.
    pub timing: u32,
    /// Rises when the links between routers get other names, fields or timing.
    pub links: u32,
}

impl Revision {
    /// That of this generator and this model.
    pub const CURRENT: Revision = Revision { timing: 3, links: 3 };

    /// The oldest whose Verilog of a network has the timing and the links that the model gives it.
    pub fn oldest_for(network: &Network) -> Revision {
        let family = network.plane().family;
        // Until revision 2, every arbiter but round-robin had the per-packet allocator, and no tail a mark.
        if !matches!(family.arbiter(), Arbiter::RoundRobin | Arbiter::TimeSlot) {
            return Revision::CURRENT;
        }
        // In revision 1, a deflecting router was not ready while nothing was offered. The packetiser
        // was in the router, and the acknowledgements had another name.
        let has_other_links = network.packetiser().is_some() || family.ack_bits() > 0;
        Revision {
            timing: if family.deflects() { 2 } else { 1 },
            links: if has_other_links { 2 } else { 1 },
        }
    }
}
