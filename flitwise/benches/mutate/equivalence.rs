//! Proves with ABC that a mutant does all that the router does, from any state at power-on.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use askama::Template;
use flitwise_generator::{Verilog, names};
use flitwise_host::{Terms, tools::Found};
use flitwise_network::{ChannelId, EndpointId, Network, StreamId, link::LinkFieldKind};

use crate::mutants::{Mutants, NETLIST, yosys};

const TIME_LIMIT: Duration = Duration::from_secs(120);

struct Link {
    name: String,
    width: u32,
    depth: u32,
    /// For each VC, the senders and headers that can come on it, as the link has them.
    tags: Vec<BTreeSet<u64>>,
}

#[derive(Template)]
#[template(path = "observed.v")]
struct Observed {
    module: String,
    endpoints: usize,
    data_width: u32,
    id_width: u32,
    vcs: u8,
    entering: Vec<Link>,
    leaving: Vec<Link>,
}

fn link(network: &Network, channel: ChannelId) -> Link {
    let ends = network.topology().channel(channel);
    let mut tags = vec![BTreeSet::new(); network.plane().vcs.into()];
    let endpoints = EndpointId::all(network.endpoints());
    for (source, destination) in
        endpoints.clone().flat_map(|from| endpoints.clone().map(move |to| (from, to)))
    {
        let fields = network.plane().link_type(ends.input).fields.iter().filter_map(|field| {
            let value = match field.kind {
                LinkFieldKind::Source => source.0.into(),
                LinkFieldKind::Header(number) => network.plane().header(
                    number,
                    (ends.to, flitwise_network::Port::Link(ends.input)),
                    destination,
                ),
                _ => return None,
            };
            Some(u64::from(value) << (field.offset - network.data_width()))
        });
        let (tag, mut path) =
            (fields.sum(), network.plane().path(StreamId(source.0), destination).into_iter());
        let hop = path.find(|(router, hop)| {
            (*router, hop.port.direction()) == (ends.from, Some(ends.output))
        });
        for vc in hop.into_iter().flat_map(|(_, hop)| hop.vcs) {
            _ = tags[usize::from(vc)].insert(tag);
        }
    }
    Link {
        name: names::link(network.plane(), channel),
        width: network.plane().link_type(ends.input).width(),
        depth: network.plane().link(channel).depth(),
        tags,
    }
}

pub struct Prover {
    folder: PathBuf,
    abc: Found,
}

impl Prover {
    pub fn new(folder: &Path, Mutants { network, router, modules, .. }: &Mutants) -> Self {
        let alone = Verilog::generate(network)
            .with_one_router(network, *router)
            .expect("a router that is built");
        let top = alone.files.last().expect("the new top module");
        let top = (top.text.replace(&modules[0], &modules[1]))
            .replacen("input  wire clk,", "input  wire clk,\n    input  wire [15:0] mutant,", 1)
            .replacen(".clk(clk),", ".clk(clk), .mutant(mutant),", 1);
        let links =
            |end: fn(&flitwise_network::topology::Channel) -> flitwise_network::RouterId| {
                let channels = network
                    .plane()
                    .built_channels()
                    .filter(|id| end(&network.topology().channels[id.index()]) == *router);
                channels.map(|channel| link(network, channel)).collect()
            };
        let observed = Observed {
            module: alone.top,
            endpoints: network.topology().endpoints_at(*router).len(),
            data_width: network.data_width(),
            id_width: network.id_width(),
            vcs: network.plane().vcs,
            entering: links(|channel| channel.to),
            leaving: links(|channel| channel.from),
        };
        fs::write(folder.join("observed.sv"), format!("{top}{observed}"))
            .expect("a writable build folder");
        // With `-zinit`, each register's first value is an input, which the two sides then share.
        yosys(
            folder,
            "observed",
            &format!(
                "read_verilog -sv rtl/{NETLIST} observed.sv\nhierarchy -top formal_observed\nproc\nflatten\nmemory\n\
             techmap\nopt_clean\ndffunmap\nsetundef -zero\naigmap\nopt_clean\nwrite_aiger -zinit -symbols observed.aig\n"
            ),
        );
        let prover = Prover {
            folder: folder.into(),
            abc: Found { name: "ABC", version: None, path: "berkeley-abc".into() },
        };
        prover.abc(0, "");
        prover
    }

    /// Writes a mutant's circuit, and goes on with `more`.
    fn abc(&self, mutant: usize, more: &str) -> String {
        let select: String =
            (0..16).map(|bit| format!("cof mutant[{bit}] {}; ", mutant >> bit & 1)).collect();
        let script =
            format!("read observed.aig; logic; {select}strash; write mutant-{mutant}.aig; {more}");
        let terms = Terms { time_limit: Some(TIME_LIMIT), ..Terms::default() };
        let ended =
            self.abc.attempt(&self.folder, &format!("mutant-{mutant}.log"), ["-c", &script], terms);
        ended.unwrap_or_else(|error| panic!("{error}")).text
    }

    pub fn is_equivalent(&self, mutant: usize) -> bool {
        let proof = format!(
            "miter -n mutant-0.aig mutant-{mutant}.aig; scleanup; lcorr; scorr; dc2; scorr; print_stats; pdr"
        );
        self.abc(mutant, &proof).contains("Property proved")
    }
}
