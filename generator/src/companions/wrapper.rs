//! The network with one set of ports for each endpoint.

use std::collections::HashMap;

use askama::Template;
use flitwise_network::{Network, Pin, StreamId};

use super::endpoints::Endpoint;
use crate::{FILE_LIST, filters};

#[derive(Template)]
#[template(path = "ports.v")]
pub struct Wrapper<'a> {
    network: &'a Network,
    endpoints: &'a [Endpoint<'a>],
    /// Each of the top module's stream ports, with what is joined to each slice.
    joins: Vec<(String, Vec<String>)>,
    /// The outputs of streams that the wrapper has no ports for.
    unused: Vec<Pin>,
}

impl<'a> Wrapper<'a> {
    pub fn new(network: &'a Network, endpoints: &'a [Endpoint]) -> Self {
        let streams = endpoints.iter().flat_map(|end| &end.streams);
        let own: HashMap<_, _> = streams
            .flat_map(|stream| {
                stream.pins.iter().map(|(packed, pin)| ((&**packed, stream.slice), pin))
            })
            .collect();
        let mut unused = Vec::new();
        let join = |packed: Pin| {
            let wire = |slice| match own.get(&(&*packed.name, slice)) {
                Some(pin) => pin.name.clone(),
                None if packed.is_input => format!("{}'d0", packed.width),
                None => {
                    unused.push(Pin { name: format!("unused_{}_{slice}", packed.name), ..packed });
                    unused[unused.len() - 1].name.clone()
                }
            };
            let wires = StreamId::all(network.streams()).map(wire).collect();
            (packed.name, wires)
        };
        let joins = network.stream_pins().into_iter().map(join).collect();
        Wrapper { network, endpoints, joins, unused }
    }
}
