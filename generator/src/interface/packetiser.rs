//! The packetiser, which cuts messages into packets and may join them again.

use askama::Template;
use flitwise_network::interface;

use super::{
    domain::Domain,
    stage::{Site, Stage},
    streams::Streams,
};
use crate::verilog::{Expr, Instance, name, sizes};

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
    pub fn new(site: &mut Site, settings: interface::Packetiser) -> Self {
        let (known, outer) = (site.known(), site.outer.clone());
        let sizes = sizes![FLITS = settings.max_flits, ID_WIDTH = site.network.dest_width()];
        let instance =
            site.parts.block("packetiser", name!("in", outer.sends, "packetiser"), sizes);
        Packetiser {
            domain: site.domain.clone(),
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
