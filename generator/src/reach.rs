//! Who talks to whom, as constants that a `tdest` picks a bit of.

use std::collections::BTreeMap;

use askama::Template;
use flitwise_network::{EndpointId, Network, Reach, StreamId};

use crate::{filters, literal};

/// The constants of some streams.
#[derive(Template)]
#[template(path = "reaches.v")]
pub struct Reaches<'a> {
    network: &'a Network,
    used: BTreeMap<u32, &'a Reach>,
}

impl<'a> Reaches<'a> {
    pub fn new(network: &'a Network) -> Self {
        Reaches { network, used: BTreeMap::new() }
    }

    /// The name of a stream's constant, which is declared from now on.
    pub fn of(&mut self, stream: StreamId) -> String {
        let number = self.network.reach_number(stream);
        self.used.insert(number, self.network.accepted(stream));
        format!("REACH_{number}")
    }

    fn width(&self) -> usize {
        1 << self.network.dest_width()
    }

    fn in_hex(&self, reach: &Reach) -> String {
        let bits = EndpointId::all(self.width()).map(|to| (reach.has(to).into(), 1));
        literal::hex(bits, self.width() as u32)
    }
}
