//! The report of `route`.

use std::fmt::{Display, Formatter, Result};

use flitwise_network::{EndpointId, RouterId, config::Settings};
use serde::Serialize;

use crate::{
    Report,
    text::{self, row},
};

/// One router on a packet's way.
#[derive(Clone, Debug, Serialize)]
pub struct RouteHop {
    /// The router.
    pub router: RouterId,
    /// The port that the packet leaves by.
    pub port: String,
    /// The VCs that it may take there.
    pub vcs: Vec<u8>,
}

/// What it takes to bring one packet to all members of a group, in an idle network.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Delivery {
    /// The channels crossed, each as often as it is.
    pub channels: usize,
    /// The cycles until the last copy's last flit is taken.
    pub last_copy: u64,
}

/// A group's tree, beside a packet for each member.
#[derive(Clone, Debug, Serialize)]
pub struct GroupCosts {
    /// The members.
    pub members: Vec<EndpointId>,
    /// The length of the packet, which is the longest that is not cut.
    pub packet_flits: u32,
    /// Along the tree.
    pub multicast: Delivery,
    /// One after another.
    pub unicast: Delivery,
}

/// The path of one packet.
#[derive(Clone, Debug, Serialize)]
pub struct Route {
    /// Its sender.
    pub source: EndpointId,
    /// Its receiver.
    pub destination: EndpointId,
    /// The routers that it visits, both ends included.
    pub path: Vec<RouterId>,
    /// The same with ports and VCs.
    pub hops: Vec<RouteHop>,
    /// The cycles that one flit takes straight after reset; for a group, to its last member.
    pub latency: u64,
    /// For a group, whose `path` is the routers of its tree.
    #[serde(flatten)]
    pub group: Option<GroupCosts>,
    /// The config as resolved.
    pub settings: Settings,
}

impl Report for Route {}

impl Display for Route {
    fn fmt(&self, f: &mut Formatter) -> Result {
        let (kind, between) =
            if self.group.is_some() { ("group", ", ") } else { ("endpoint", " -> ") };
        let path = text::joined(&self.path, between);
        writeln!(f, "endpoint {} to {kind} {}: routers {path}", self.source, self.destination)?;
        for RouteHop { router, port, vcs } in &self.hops {
            row(
                f,
                &format!("router {router}"),
                format!("{port}, VC {}", text::joined(vcs, " or ")),
            )?;
        }
        if let Some(GroupCosts { members, packet_flits, multicast, unicast }) = &self.group {
            writeln!(f, "{packet_flits} flits to {} members", members.len())?;
            for (name, Delivery { channels, last_copy }) in
                [("multicast", multicast), ("repeated unicast", unicast)]
            {
                row(
                    f,
                    name,
                    format!("{channels} channels, the last copy after {last_copy} cycles"),
                )?;
            }
        }
        writeln!(f, "latency: {} cycles for one flit in an idle network", self.latency)
    }
}
