//! The files that help to use a network: wrappers, headers, a testbench, constraints, a FuseSoC
//! core and a data sheet.

mod endpoints;
mod testbench;
mod wrapper;

use askama::Template;
use flitwise_network::{ClockId, DomainId, Network, interface::bus::Protocol, topology::Figures};

use self::{
    endpoints::{Endpoint, Stream},
    testbench::Testbench,
    wrapper::Wrapper,
};
use crate::{FILE_LIST, File, Verilog, interface::Target, names, verilog::filters};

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

listing!(Header "companions/endpoints.vh", CHeader "companions/map.h", Litex "companions/litex.py", Xdc "companions/clocks.xdc", Sdc "companions/clocks.sdc", ClocksGenerator "companions/clocks.py");

#[derive(Template)]
#[template(path = "companions/data_sheet.md")]
struct DataSheet<'a> {
    all: &'a Lists<'a>,
    figures: Figures,
}

impl DataSheet<'_> {
    /// The first stream into the network, and the first out of it.
    fn first_streams(&self) -> Option<[&Stream; 2]> {
        let streams = || self.all.endpoints.iter().flat_map(|end| &end.streams);
        Some([
            streams().find(|stream| stream.is_input)?,
            streams().find(|stream| !stream.is_input)?,
        ])
    }
}

#[derive(Template)]
#[template(path = "companions/fusesoc.core")]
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
        let link = |channel| names::link(network.plane(), channel);
        let all = &Lists {
            network,
            endpoints: Endpoint::all(network),
            targets: Target::all(network),
            counted: if network.plane().counter_bits > 0 {
                network.plane().built_channels().map(link).collect()
            } else {
                Vec::new()
            },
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
