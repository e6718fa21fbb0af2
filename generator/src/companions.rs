//! The files that help to use a network: a wrapper, a header, a testbench and a data sheet.

use askama::Template;
use flitwise_network::{EndpointId, Network, RouterId, topology::Figures};

use crate::{FILE_LIST, File, filters};

/// The most endpoints that each sender of the testbench sends to, which keeps its run short.
const TESTED_DESTINATIONS: usize = 16;

struct Endpoint {
    id: EndpointId,
    router: RouterId,
    /// Its name in the config, or else its number.
    name: String,
    /// What follows the `s` and the `m` in the names of its ports.
    stem: String,
}

/// The side of an endpoint, the signal, its direction and its bits.
type Signal = (&'static str, &'static str, &'static str, u32);

#[derive(Template)]
#[template(path = "ports.v")]
struct Wrapper<'a> {
    network: &'a Network,
    endpoints: &'a [Endpoint],
    signals: &'a [Signal],
}

impl Wrapper<'_> {
    /// The top module's name for a signal, where one port serves all endpoints.
    fn packed(side: &str, signal: &str) -> String {
        if signal.starts_with("axis_") { format!("{side}_{signal}") } else { signal.into() }
    }
}

#[derive(Template)]
#[template(path = "endpoints.vh")]
struct Header<'a> {
    network: &'a Network,
    endpoints: &'a [Endpoint],
}

#[derive(Template)]
#[template(path = "testbench.v")]
struct Testbench<'a> {
    network: &'a Network,
    destinations: usize,
}

#[derive(Template)]
#[template(path = "data_sheet.md")]
struct DataSheet<'a> {
    network: &'a Network,
    figures: Figures,
    endpoints: &'a [Endpoint],
    signals: &'a [Signal],
}

/// What `generate` writes beside a network's own modules.
pub struct Companions {
    /// The network with one set of ports for each endpoint.
    pub wrapper: File,
    /// The endpoints' numbers, as macros.
    pub header: File,
    /// A self-checking testbench.
    pub testbench: File,
    /// A page about this one network.
    pub data_sheet: File,
}

impl Companions {
    /// Generates them all.
    pub fn new(network: &Network) -> Self {
        let digits = (network.endpoints() - 1).to_string().len().max(2);
        let endpoint = |id: EndpointId| {
            let given = network.endpoint_name(id);
            let name = given.map_or_else(|| format!("{:0digits$}", id.0), String::from);
            let stem = if given.is_some() { format!("_{name}") } else { name.clone() };
            Endpoint { id, router: network.topology().attachments[id.index()].router, name, stem }
        };
        let endpoints = &Vec::from_iter(EndpointId::all(network.endpoints()).map(endpoint));
        let (data, id) = (network.data_width(), network.id_width());
        let signals = &[
            ("s", "axis_tvalid", "input ", 1),
            ("s", "axis_tready", "output", 1),
            ("s", "axis_tlast", "input ", 1),
            ("s", "axis_tdata", "input ", data),
            ("s", "axis_tdest", "input ", id),
            ("s", "bad_dest", "output", 1),
            ("m", "axis_tvalid", "output", 1),
            ("m", "axis_tready", "input ", 1),
            ("m", "axis_tlast", "output", 1),
            ("m", "axis_tdata", "output", data),
            ("m", "axis_tid", "output", id),
        ];
        let file = |ending: &str| format!("{}{ending}", network.name());
        let destinations = network.endpoints().min(TESTED_DESTINATIONS);
        let figures = network.topology().figures();
        Companions {
            wrapper: File::from_template(
                file("_ports.v"),
                &Wrapper { network, endpoints, signals },
            ),
            header: File::from_template(file("_endpoints.vh"), &Header { network, endpoints }),
            testbench: File::from_template(file("_tb.v"), &Testbench { network, destinations }),
            data_sheet: File::from_template(
                file(".md"),
                &DataSheet { network, figures, endpoints, signals },
            ),
        }
    }

    /// All four.
    pub fn all(self) -> Vec<File> {
        vec![self.wrapper, self.header, self.testbench, self.data_sheet]
    }
}
