//! The packetiser, which cuts messages into packets and may join them again.

use askama::Template;
use flitwise_network::{DomainId, Network, StreamId, interface};

use super::{
    domain::Domain,
    stage::{Site, Stage},
    streams::Streams,
};
use crate::verilog::{Expr, Instance, Instances, name, sizes};

#[derive(Template)]
#[template(path = "interface/packetiser.v")]
pub struct Packetiser {
    domain: Domain,
    outer: Streams,
    inner: Streams,
    known: Expr,
    instance: Instance,
}

impl Packetiser {
    pub(super) fn new(site: &mut Site, settings: interface::Packetiser) -> Self {
        let (known, outer) = (site.known(), site.outer.clone());
        Packetiser::behind(site.network, (outer, site.domain.clone()), known, settings, site.parts)
    }

    /// One for a slice of a router that stands alone, whose sender has the constant `reach`.
    pub fn alone(
        network: &Network,
        slice: StreamId,
        reach: Expr,
        settings: interface::Packetiser,
        parts: &mut Instances,
    ) -> Self {
        let outer = Streams::of_ports(network, slice, slice).with_payload_in_tdata();
        let (known, domain) =
            (reach.bit(outer.inward.id.clone()), Domain::new(network, DomainId::NETWORK));
        Packetiser::behind(network, (outer, domain), known, settings, parts)
    }

    fn behind(
        network: &Network,
        (outer, domain): (Streams, Domain),
        known: Expr,
        settings: interface::Packetiser,
        parts: &mut Instances,
    ) -> Self {
        let sizes = sizes![FLITS = settings.max_flits, ID_WIDTH = network.dest_width()];
        let instance = parts.block("packetiser", name!("in", outer.sends, "packetiser"), sizes);
        Packetiser {
            domain,
            inner: outer.with_more("packet", settings.joins()),
            outer,
            known,
            instance,
        }
    }
}

impl Stage for Packetiser {
    fn inner(&self) -> &Streams {
        &self.inner
    }
}
