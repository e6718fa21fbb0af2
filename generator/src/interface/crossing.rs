//! The clock crossing: a FIFO for each way that is used.

use askama::Template;
use flitwise_network::StreamId;

use super::{
    domain::Domain,
    stage::{Site, Stage},
    streams::Streams,
};
use crate::verilog::{Instance, name, sizes};

#[derive(Template)]
#[template(path = "interface/crossing.v")]
pub struct Crossing {
    domain: Domain,
    outer: Streams,
    inner: Streams,
    inward: Option<Instance>,
    outward: Option<Instance>,
}

impl Crossing {
    pub fn new(site: &mut Site) -> Self {
        let (network, outer) = (site.network, site.outer.clone());
        let sends = site.interface.bridge().is_some() || !network.reach(outer.sends).is_empty();
        // The timing constraints find the FIFOs by the end of their names.
        let mut fifo = |way: &str, slice: StreamId, width: u32| {
            site.parts.block(
                "async_fifo",
                name!(way, slice, network.name(), "crossing"),
                sizes![WIDTH = width],
            )
        };
        Crossing {
            inward: sends.then(|| fifo("in", outer.sends, outer.inward.word_width())),
            outward: outer
                .outward
                .as_ref()
                .map(|stream| fifo("out", outer.receives, stream.word_width())),
            domain: site.domain.clone(),
            inner: outer.behind("near"),
            outer,
        }
    }
}

impl Stage for Crossing {
    fn inner(&self) -> &Streams {
        &self.inner
    }
}
