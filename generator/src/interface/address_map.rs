//! The module that finds the target of an address.

use askama::Template;
use flitwise_network::{EndpointId, Network};

use crate::verilog::filters;

/// A target, and its first and last address.
pub struct Target<'a> {
    pub id: EndpointId,
    pub name: &'a str,
    pub first: u32,
    pub last: u32,
}

impl<'a> Target<'a> {
    pub fn all(network: &'a Network) -> Vec<Self> {
        let targets = network.bridges().filter_map(|(id, bridge)| {
            let (first, last) = bridge.addresses.clone()?.into_inner();
            Some(Target { id, name: network.endpoint_name(id)?, first, last })
        });
        targets.collect()
    }

    pub fn size(&self) -> u32 {
        self.last - self.first + 1
    }

    /// The bits within its range, if the others alone select it.
    fn offset_bits(&self) -> Option<u32> {
        let size = self.size();
        (size.is_power_of_two() && self.first.is_multiple_of(size)).then(|| size.ilog2())
    }
}

#[derive(Template)]
#[template(path = "interface/address_map.v")]
pub struct AddressMap<'a> {
    network: &'a Network,
    targets: Vec<Target<'a>>,
}

impl<'a> AddressMap<'a> {
    pub fn new(network: &'a Network) -> Self {
        AddressMap { network, targets: Target::all(network) }
    }
}
