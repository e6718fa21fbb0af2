//! The network with one set of ports for each endpoint.

use std::collections::HashMap;

use askama::Template;
use flitwise_network::{Network, Pin, StreamId};

use super::endpoints::Endpoint;
use crate::{
    FILE_LIST,
    verilog::{Expr, filters, name, wire},
};

#[derive(Template)]
#[template(path = "companions/ports.v")]
pub struct Wrapper<'a> {
    network: &'a Network,
    endpoints: &'a [Endpoint<'a>],
    /// Each of the top module's stream ports, with what is joined to each slice.
    joins: Vec<(String, Vec<Expr>)>,
    /// The outputs of streams that the wrapper has no ports for.
    unused: Vec<Pin>,
}

impl<'a> Wrapper<'a> {
    pub fn new(network: &'a Network, endpoints: &'a [Endpoint]) -> Self {
        let streams = endpoints.iter().flat_map(|end| &end.streams);
        let by_slice: HashMap<_, _> = streams
            .flat_map(|stream| {
                stream.pins.iter().map(|(packed, pin)| ((&**packed, stream.slice), pin))
            })
            .collect();
        let mut unused = Vec::new();
        let join = |packed: Pin| {
            let wire = |slice| match by_slice.get(&(&*packed.name, slice)) {
                Some(pin) => wire!(pin.name),
                None if packed.is_input => Expr::zero(packed.width),
                None => {
                    unused.push(Pin { name: name!("unused", packed.name, slice), ..packed });
                    wire!(unused[unused.len() - 1].name)
                }
            };
            let wires = StreamId::all(network.streams()).map(wire).collect();
            (packed.name, wires)
        };
        let joins = network.stream_pins().into_iter().map(join).collect();
        Wrapper { network, endpoints, joins, unused }
    }
}
