//! What every stage of an interface has in common.

use flitwise_network::DomainId;

use super::domain::{Domain, Resets};
use crate::{Beat, Events, Inputs, Outputs, Payloads};

/// What the ports' side of a place in an interface shows the network's side.
#[derive(Clone, Copy, Default)]
pub struct FromPorts {
    /// The beat on its way into the network.
    pub offer: Option<Beat>,
    /// Whether it takes a beat that comes out.
    pub is_ready: bool,
}

/// What the network's side shows in return.
#[derive(Clone, Copy, Default)]
pub struct FromNetwork {
    /// Whether it takes the offer.
    pub has_room: bool,
    /// The beat on its way out of the network.
    pub arriving: Option<Beat>,
}

/// An instant, as the stages of one interface see it.
pub struct Instant<'i> {
    pub inputs: &'i Inputs<'i>,
    pub domain: &'i Domain,
    /// Whether the endpoint's clock rises.
    pub rises: bool,
    pub resets: Resets,
}

impl<'i> Instant<'i> {
    #[inline]
    pub fn new(inputs: &'i Inputs<'i>, id: DomainId, domain: &'i Domain) -> Self {
        Instant { inputs, domain, rises: inputs.ticks.has(id), resets: domain.resets(id, inputs) }
    }
}

/// Where a stage leaves all that is no beat.
pub struct Effects<'e> {
    pub outputs: &'e mut Outputs,
    pub payloads: &'e mut Payloads,
    pub events: &'e mut Events,
}

/// One block between an endpoint's ports and its router.
///
/// An instant passes the stages twice: towards the network, which changes nothing, and back. So what a
/// stage shows the network's side cannot depend on what that side shows in the same instant.
pub trait Stage: Send {
    /// What it shows the network's side, given what the ports' side shows it.
    fn forward(&self, now: &Instant, outer: FromPorts) -> FromPorts;

    /// Ends an instant at which its clock rises, and says what it showed the ports' side.
    fn step(
        &mut self,
        now: &Instant,
        outer: FromPorts,
        inner: FromNetwork,
        effects: &mut Effects,
    ) -> FromNetwork;

    /// Whether it must be stepped even when it has no beat on either side, and there is no reset.
    fn is_busy(&self) -> bool {
        true
    }

    /// Whether it is also stepped when only the network's clock rises.
    fn spans_clocks(&self) -> bool {
        false
    }

    /// The beats that it may still pass to the ports' side after the network's reset.
    fn surviving_beats(&self) -> &[Beat] {
        &[]
    }
}
