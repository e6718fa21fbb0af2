//! The files that help to use a network: wrappers, headers, a testbench, constraints, a FuseSoC
//! core and a data sheet.

mod endpoints;
mod testbench;
mod wrapper;

use askama::Template;
use flitwise_network::{ClockId, Network, bus::Protocol, topology::Figures};

use self::{
    endpoints::{Endpoint, Stream},
    testbench::Testbench,
    wrapper::Wrapper,
};
use crate::{FILE_LIST, File, Verilog, address_map::Target, filters, names};

/// What the templates that only list things have to hand.
struct Lists<'a> {
    network: &'a Network,
    endpoints: Vec<Endpoint<'a>>,
    targets: Vec<Target<'a>>,
    /// The links that have counters, by the names of their wires.
    counted: Vec<String>,
}

macro_rules! listing {
    ($($name:ident $path:literal),*) => {$(
        #[derive(Template)]
        #[template(path = $path)]
        struct $name<'a> {
            all: &'a Lists<'a>,
        }
    )*};
}

listing!(Header "endpoints.vh", CHeader "map.h", Litex "litex.py", Xdc "clocks.xdc", Sdc "clocks.sdc", ClocksGenerator "clocks.py");

#[derive(Template)]
#[template(path = "data_sheet.md")]
struct DataSheet<'a> {
    all: &'a Lists<'a>,
    figures: Figures,
}

impl DataSheet<'_> {
    /// The first stream into the network, and the first out of it.
    fn first_streams(&self) -> Option<[&Stream; 2]> {
        let streams = || self.all.endpoints.iter().flat_map(|end| &end.streams);
        Some([streams().find(|own| own.is_input)?, streams().find(|own| !own.is_input)?])
    }
}

#[derive(Template)]
#[template(path = "fusesoc.core")]
struct Core<'a> {
    design: &'a Verilog,
    has_clocks: bool,
}

/// What `generate` writes beside a network's own modules.
pub struct Companions {
    /// The network with one set of ports for each endpoint.
    pub wrapper: File,
    /// The endpoints' numbers, as macros.
    pub header: File,
    others: Vec<File>,
    has_clocks: bool,
}

impl Companions {
    /// Generates them.
    pub fn new(network: &Network) -> Self {
        let counted = network.built_channels().filter(|_| network.counter_bits() > 0);
        let all = &Lists {
            network,
            endpoints: Endpoint::all(network),
            targets: Target::all(network),
            counted: counted.map(|channel| names::link(network, channel)).collect(),
        };
        let name = |ending: &str| format!("{}{ending}", network.name());
        let (figures, has_clocks) = (network.topology().figures().clone(), network.clocks() > 1);
        let mut others = vec![
            File::render(&name("_tb"), &Testbench::new(network)),
            File::from_template(name(".md"), &DataSheet { all, figures }),
            File::from_template(name("_litex.py"), &Litex { all }),
        ];
        if network.has_buses() {
            others.push(File::from_template(name(".h"), &CHeader { all }));
        }
        if has_clocks {
            others.push(File::from_template(name("_clocks.xdc"), &Xdc { all }));
            others.push(File::from_template(name("_clocks.sdc"), &Sdc { all }));
            others.push(File::from_template(name("_clocks.py"), &ClocksGenerator { all }));
        }
        Companions {
            wrapper: File::render(&name("_ports"), &Wrapper::new(network, &all.endpoints)),
            header: File::from_template(name("_endpoints.vh"), &Header { all }),
            others,
            has_clocks,
        }
    }

    /// All of them, with the core file that lists `design`.
    pub fn all(self, design: &Verilog) -> Vec<File> {
        let core = Core { design, has_clocks: self.has_clocks };
        let core = File::from_template(format!("{}.core", design.top), &core);
        [self.wrapper, self.header].into_iter().chain(self.others).chain([core]).collect()
    }
}
