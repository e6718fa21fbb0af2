//! What is stuck in a deadlock.

use std::fmt::{Display, Formatter, Result};

use flitwise_model::{Stuck, Wait, traffic::Packet};
use flitwise_network::{EndpointId, counted};
use serde::Serialize;

use crate::text;

/// A network in which nothing moves any more.
#[derive(Clone, Debug, Serialize)]
pub struct Lockup {
    /// The packets that entered and never arrived.
    pub stuck: Vec<Packet>,
    /// Of these, some of which each waits for the next; known only where the model runs.
    pub waiting: Vec<Wait>,
    /// The endpoints that take no packet until they have sent a reply.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub repliers: Vec<EndpointId>,
    /// The bus initiators that wait.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub initiators: Vec<EndpointId>,
}

impl Lockup {
    /// What the driver found stuck, with the waits that the model found.
    pub fn new(Stuck { packets, repliers, initiators }: Stuck, waiting: Vec<Wait>) -> Self {
        Lockup { stuck: packets, waiting, repliers, initiators }
    }
}

impl Display for Lockup {
    fn fmt(&self, f: &mut Formatter) -> Result {
        let stuck = counted(self.stuck.len(), "packet");
        let list = |ids: &[EndpointId]| text::shortened(ids);
        if !self.repliers.is_empty() && self.waiting.is_empty() {
            return write!(
                f,
                "deadlock: nothing moves, with {stuck} stuck; endpoints {} each wait to send a reply \
                 before they will receive\nhelp: requests and replies need a class each, as with router.classes = 2, or a network each",
                list(&self.repliers)
            );
        } else if self.stuck.is_empty() && !self.initiators.is_empty() {
            return write!(
                f,
                "deadlock: nothing moves, and the buses of endpoints {} wait",
                list(&self.initiators)
            );
        } else if self.stuck.is_empty() {
            return write!(f, "deadlock: the network takes no beat, though it holds no packet");
        } else if self.waiting.is_empty() {
            let name = |packet: &Packet| {
                format!("{} ({} -> {})", packet.number, packet.source, packet.destination)
            };
            let names: Vec<_> = self.stuck.iter().map(name).collect();
            return write!(
                f,
                "deadlock: nothing moves, with {stuck} stuck or lost: {}",
                text::shortened(&names)
            );
        }
        write!(f, "deadlock: nothing moves, with {stuck} stuck; these wait for each other:")?;
        for Wait { packet, source, destination, router, port, waits_for } in &self.waiting {
            write!(
                f,
                "\n  packet {packet} (endpoint {source} -> {destination}) waits at router {router}, \
                 port {port}, for packet {waits_for}"
            )?;
        }
        Ok(())
    }
}
