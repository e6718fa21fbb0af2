//! The guard of an endpoint that has its own reset.

use askama::Template;
use flitwise_network::interface::Arrivals;

use super::{
    domain::Domain,
    stage::{Site, Stage},
    streams::Streams,
};
use crate::verilog::{Expr, Instance, filters, name, sizes};

#[derive(Template)]
#[template(path = "interface/guard.v")]
pub struct Guard {
    domain: Domain,
    outer: Streams,
    inner: Streams,
    known: Expr,
    inward: Instance,
    /// The guard of the way out, and the register behind it.
    outward: Option<[Instance; 2]>,
    arrivals: Arrivals,
    width: u32,
    id_width: u32,
}

impl Guard {
    pub fn new(site: &mut Site, arrivals: Arrivals) -> Self {
        let (network, known, outer) = (site.network, site.known(), site.outer.clone());
        let (width, id_width) = (network.payload_width(), network.id_width());
        site.is_checked = true;
        let inward = site.parts.block(
            "packet_guard",
            name!("in", outer.sends, "guard"),
            sizes![WIDTH = width, ID_WIDTH = network.dest_width()],
        );
        let outward = outer.outward.as_ref().map(|stream| {
            let name = name!("out", outer.receives, "guard");
            let guard = match arrivals {
                Arrivals::Continuous => site.parts.block(
                    "packet_guard",
                    name,
                    sizes![WIDTH = width, ID_WIDTH = id_width],
                ),
                Arrivals::Interleaved => site.parts.block(
                    "message_guard",
                    name,
                    sizes![SENDERS = network.endpoints(), WIDTH = width, ID_WIDTH = id_width],
                ),
            };
            [
                guard,
                site.parts.block(
                    "stream_register",
                    name!("out", outer.receives, "register"),
                    sizes![WIDTH = stream.word_width()],
                ),
            ]
        });
        Guard {
            domain: site.domain.clone(),
            inner: outer.behind("guard"),
            outer,
            known,
            inward,
            outward,
            arrivals,
            width,
            id_width,
        }
    }
}

impl Stage for Guard {
    fn inner(&self) -> &Streams {
        &self.inner
    }
}
