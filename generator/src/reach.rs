//! Who talks to whom, as constants that a `tdest` picks a bit of.

use std::collections::BTreeMap;

use askama::Template;
use flitwise_network::{EndpointId, Plane, Reach, StreamId};

use crate::verilog::{Expr, filters, wire};

/// The constants of some streams.
#[derive(Template)]
#[template(path = "verilog/reaches.v")]
pub struct Reaches<'a> {
    plane: &'a Plane,
    used: BTreeMap<u32, &'a Reach>,
}

impl<'a> Reaches<'a> {
    pub fn new(plane: &'a Plane) -> Self {
        Reaches { plane, used: BTreeMap::new() }
    }

    /// A stream's constant, which is declared from now on.
    pub fn of(&mut self, stream: StreamId) -> Expr {
        let number = self.plane.talks.reach_number(stream);
        self.used.insert(number, self.plane.talks.accepted(stream));
        wire!("REACH", number)
    }

    fn width(&self) -> usize {
        1 << self.plane.flit.dest_width
    }

    fn in_hex(&self, reach: &Reach) -> Expr {
        let bits = EndpointId::all(self.width()).map(|to| (reach.has(to).into(), 1));
        Expr::hex(bits, self.width() as u32)
    }
}
