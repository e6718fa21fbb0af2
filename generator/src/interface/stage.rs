//! What every stage of an interface has in common.

use std::fmt::Display;

use flitwise_network::{Network, interface::Interface};

use super::{domain::Domain, streams::Streams};
use crate::{
    reach::Reaches,
    verilog::{Expr, Instances},
};

/// A stage, which prints as its wires and its instances.
pub trait Stage: Display {
    /// The streams on its network side.
    fn inner(&self) -> &Streams;
}

/// Where a stage is put.
pub struct Site<'s, 'a, 'p> {
    pub network: &'a Network,
    pub interface: &'a Interface,
    pub domain: Domain,
    /// The streams on its side that faces the ports.
    pub outer: Streams,
    /// Whether an earlier stage has discarded the packets for no endpoint, and drives `bad_dest`.
    pub is_checked: bool,
    pub reaches: &'s mut Reaches<'a>,
    pub parts: &'s mut Instances<'p>,
}

impl Site<'_, '_, '_> {
    /// Whether the `tdest` of the beat on offer leads anywhere.
    pub fn known(&mut self) -> Expr {
        if self.is_checked {
            Expr::high()
        } else {
            self.reaches.of(self.interface.sends).bit(self.outer.inward.id.clone())
        }
    }
}
