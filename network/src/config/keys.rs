//! Every config key, declared once for the reader, `--set`, the error messages and `init`.

/// The most routers in a network.
pub const MAX_ROUTERS: u32 = 16_384;
/// The same with table, source or adaptive routing, and the most endpoints of `sender-fair` or of adaptive routing.
pub const MAX_TABLE_ROUTERS: u32 = 2_048;
/// The most bits of a path in a header, and of the paths of all senders together.
pub const MAX_PATH_BITS: [u32; 2] = [1 << 10, 1 << 30];
/// The most endpoints in a network.
pub const MAX_ENDPOINTS: usize = 16_384;
/// The most streams into a network: endpoints times traffic classes.
pub const MAX_STREAMS: usize = 65_536;
/// The most VCs on a link, those of all traffic classes together.
pub const MAX_VCS: u32 = 16;
/// The most flits in a VC's buffer.
pub const MAX_DEPTH: u32 = 1024;
/// The most extra registers on a link.
pub const MAX_STAGES: u32 = 64;
/// The most clocks and resets beside the network's own.
pub const MAX_DOMAINS: usize = 127;
/// The most ports on a router, links and endpoints together.
pub const MAX_PORTS: usize = 128;
/// The most payload bits in all link buffers together.
pub const MAX_BUFFER_BITS: u64 = 1 << 32;
/// The most multicast groups.
pub const MAX_GROUPS: usize = 256;
/// The most pairs of a sender and a member of a group, and the most entries of their tables.
pub const MAX_TREE_ENTRIES: usize = 1 << 20;
/// The algorithms that let a packet choose among outputs.
pub const ADAPTIVE_ALGORITHMS: [&str; 3] = ["west-first", "double-y", "adaptive"];
/// The largest config file.
pub const MAX_CONFIG_BYTES: u64 = 16 << 20;
/// Cycles from spending a credit to spending it again, and so the depth that full rate needs.
pub const FULL_RATE_DEPTH: u32 = 4;

/// The values that a key takes.
#[derive(Clone, Copy, Debug)]
pub enum Accepts {
    /// A Verilog identifier.
    Identifier,
    /// A name that becomes a part of Verilog identifiers.
    Name,
    /// A list of different names, which become parts of Verilog identifiers.
    Names,
    /// A list of endpoints, by their numbers or their names.
    Endpoints,
    /// `true` or `false`.
    Flag,
    /// A whole number from the first bound to the second.
    Number(u32, u32),
    /// A list of such numbers.
    Numbers(u32, u32),
    /// A list of routers, which may be empty.
    Routers,
    /// A list of different pairs of routers, in which the order of a pair matters or not.
    Links {
        /// Whether it does.
        one_way: bool,
    },
    /// A list of lists of routers.
    Rows,
    /// The path of a file, whose contents take the key's place before the network is built.
    File,
    /// One of these words.
    Word(&'static [&'static str]),
    /// The name of a kind of topology.
    Kind,
    /// A list of tables, each with some of these keys.
    Tables(&'static [&'static Key]),
}

/// One config key.
#[derive(Debug)]
pub struct Key {
    /// The dotted name, as `--set` takes it.
    pub name: &'static str,
    /// Its values.
    pub accepts: Accepts,
    /// A value as a user would write it; the default, where that is fixed.
    pub example: &'static str,
    /// What it means, in one line.
    pub help: &'static str,
}

impl PartialEq for Key {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Key {
    /// The name's table, which is empty at the top level, and the name within that table.
    pub fn parts(&self) -> (&'static str, &'static str) {
        self.name.split_once('.').unwrap_or(("", self.name))
    }
}

macro_rules! keys {
    ($($id:ident: $name:literal, $accepts:expr, $example:literal, $help:literal;)*) => {
        $(
            #[doc = concat!("`", $name, "`")]
            pub const $id: &Key =
                &Key { name: $name, accepts: $accepts, example: $example, help: $help };
        )*
        /// Every key, in the order of a config file.
        pub const ALL: &[&Key] = &[$($id),*];
    };
}

use Accepts::{
    File, Flag, Identifier, Kind, Links, Name, Names, Number, Numbers, Routers, Rows, Tables, Word,
};

/// The numbers that size a topology. Each kind then checks what they come to.
const COUNT: Accepts = Number(1, MAX_ROUTERS);
/// The keys of a factor of a product.
const OF_FACTOR: &[&Key] = &[
    KIND,
    SIZE,
    NODES,
    DIMENSIONS,
    ONE_WAY,
    ARITY,
    LEVELS,
    CHORD,
    STEPS,
    SIDE,
    WRAPPED,
    SYMBOLS,
    RADIX,
    DIGITS,
    TWO_WAY_LINKS,
    ONE_WAY_LINKS,
];

/// The keys of an `[[endpoint]]` table.
pub mod endpoint {
    use super::{Key, MAX_ROUTERS, Name, Names, Number, Word};

    keys! {
        NAME: "endpoint.name", Name, "\"cpu\"", "a part of its ports' names";
        ROUTER: "endpoint.router", Number(0, MAX_ROUTERS - 1), "0", "default: its own number";
        ROLE: "endpoint.role", Word(&["both", "send", "receive", "initiator", "target"]),
            "\"both\"", "streams: both, send or receive; a bus: initiator or target";
        BUS: "endpoint.bus", Word(&["axi4-lite", "wishbone", "wishbone-pipelined"]),
            "\"axi4-lite\"", "axi4-lite, wishbone or wishbone-pipelined; default: streams";
        TALKS_TO: "endpoint.talks_to", Names, "[\"ram\"]",
            "the endpoints that it can send to; default: all that can take it";
        BASE: "endpoint.base", Number(0, u32::MAX), "0x1000_0000", "a target's first address";
        SIZE: "endpoint.size", Number(1, u32::MAX), "0x1000", "a target's bytes";
        OUTSTANDING: "endpoint.outstanding", Number(1, 64), "4",
            "the requests that a bus may have under way";
        CLOCK: "endpoint.clock", Name, "\"slow\"", "its own clock and reset; default: the network's";
        RESET: "endpoint.reset", Name, "\"dsp\"", "its own reset; default: that of its clock";
    }
}

/// The keys of a `[[group]]` table.
pub mod group {
    use super::{Accepts::Endpoints, Key, Name};

    keys! {
        NAME: "group.name", Name, "\"all\"", "what headers and `route` call it";
        MEMBERS: "group.members", Endpoints, "[0, 1]", "by number or name; default: all that receive";
    }
}

/// The keys of a `[[link]]` table.
pub mod link {
    use super::{Key, MAX_DEPTH, MAX_ROUTERS, MAX_STAGES, Number, Numbers};

    keys! {
        ROUTERS: "link.routers", Numbers(0, MAX_ROUTERS - 1), "[0, 1]", "its two ends";
        STAGES: "link.stages", Number(0, MAX_STAGES), "2", "its extra registers, both ways";
        DEPTH: "link.depth", Number(1, MAX_DEPTH), "8", "flits in each of its VCs; default: as on other links";
    }
}

keys! {
    NAME: "name", Identifier, "\"noc\"", "the top module, and the prefix of every other module";
    KIND: "topology.kind", Kind, "\"mesh\"", "the kind of network";
    SIZE: "topology.size", Numbers(1, MAX_ROUTERS), "[4, 4]",
        "routers along each dimension; the first varies fastest in a router's number";
    NODES: "topology.nodes", COUNT, "8", "the number of routers";
    DIMENSIONS: "topology.dimensions", Number(0, MAX_ROUTERS.ilog2()), "4",
        "the bits of a number in the cube, or in the shuffle";
    ONE_WAY: "topology.one_way", Flag, "false", "links run only towards higher coordinates";
    FACTORS: "topology.factors", Tables(OF_FACTOR),
        "[{ kind = \"ring\", nodes = 4 }, { kind = \"complete\", nodes = 3 }]",
        "the direct networks that are multiplied; the first varies fastest in a router's number";
    ARITY: "topology.arity", COUNT, "2", "the children of a router";
    LEVELS: "topology.levels", COUNT, "3", "the levels of routers";
    CHORD: "topology.chord", COUNT, "5", "each even router is joined to the one this far on; odd";
    STEPS: "topology.steps", Numbers(1, MAX_ROUTERS), "[1, 5]", "each router is joined to those this far on";
    SIDE: "topology.side", COUNT, "3", "routers along a side";
    WRAPPED: "topology.wrapped", Flag, "false", "join the edges, so that every router has six neighbours";
    SYMBOLS: "topology.symbols", COUNT, "4", "there is a router for each order of this many symbols";
    RADIX: "topology.radix", Number(2, MAX_ROUTERS), "2", "the channels into a router";
    DIGITS: "topology.digits", COUNT, "3", "the digits of a router's word";
    TWO_WAY_LINKS: "topology.links", Links { one_way: false }, "[[0, 1], [1, 2], [2, 3], [3, 0], [0, 4], [4, 5]]",
        "pairs of routers that are joined both ways";
    ONE_WAY_LINKS: "topology.one_way_links", Links { one_way: true }, "[[5, 2]]",
        "pairs that are joined from the first to the second";
    EDGE_LIST: "topology.edge_list", File, "\"links.csv\"", "in place of the lists, a table of from,to; or DOT, or GraphML";
    ANYNET: "topology.anynet", File, "\"network.anynet\"", "in place of the lists, an anynet file of BookSim";
    TERMINALS: "topology.endpoints", Number(1, MAX_ENDPOINTS as u32), "8", "the inputs, and the outputs";
    STAGES: "topology.stages", COUNT, "3", "the stages of switches";
    OUTPUTS: "topology.outputs", COUNT, "2", "the outputs of a switch; default: the radix";
    RANDOM_SEED: "topology.random_seed", Number(0, u32::MAX), "1", "wire the first stage at random, from this seed";
    MULTIPLICITY: "topology.multiplicity", Number(1, MAX_PORTS as u32), "1",
        "with a seed, the links from a first switch into each part of the network";
    CLOS_N: "topology.n", Number(1, MAX_PORTS as u32), "3", "the endpoints of an outer switch";
    CLOS_M: "topology.m", Number(1, MAX_PORTS as u32), "3", "the middle switches";
    CLOS_R: "topology.r", Number(1, MAX_PORTS as u32), "4", "the switches of each outer stage";
    CONCENTRATION: "topology.concentration", Number(1, MAX_PORTS as u32), "1", "endpoints on each router";
    FAILED_LINKS: "topology.failed_links", Links { one_way: false }, "[]",
        "pairs of routers whose link is not to be used, as in [[0, 1]]";
    FAILED_ROUTERS: "topology.failed_routers", Routers, "[]", "routers that are not to be used";
    ENDPOINT_ROUTERS: "topology.endpoint_routers", Numbers(0, MAX_ROUTERS - 1), "[0, 0, 5]",
        "the router of each endpoint; default: one on each router";
    ENDPOINT_NAMES: "topology.endpoint_names", Names, "[\"cpu\", \"ram\"]",
        "names for the first endpoints' ports; default: their numbers";
    DATA_WIDTH: "router.data_width", Number(1, 4096), "32", "payload bits in a flit";
    KEEP: "router.keep", Flag, "false", "carry tkeep, a bit for each byte, with each beat";
    USER_WIDTH: "router.user_width", Number(0, 1024), "0", "bits of tuser that go with each beat";
    BUFFER_DEPTH: "router.buffer_depth", Number(1, MAX_DEPTH), "16",
        "flits in each VC of each link; default: what fills the part's smallest memory, or full rate needs";
    BUFFER_MEMORY: "router.buffer_memory", Word(&["auto", "registers", "lut-ram", "block-ram"]),
        "\"auto\"", "what buffers are made of: auto, registers, lut-ram or block-ram";
    FPGA: "router.fpga", Word(&["auto", "ecp5", "ice40", "gowin", "xilinx"]), "\"auto\"",
        "tune for ecp5, ice40, gowin or xilinx; auto: the one that is built for";
    CROSSBAR: "router.crossbar", Word(&["auto", "input-registers", "crosspoints", "multiplexers"]), "\"auto\"",
        "where the crossbar's registers are: auto, input-registers, crosspoints or multiplexers";
    VIRTUAL_CHANNELS: "router.virtual_channels", Number(1, MAX_VCS), "2",
        "for each class; default: the fewest that make the routing deadlock-free";
    CLASSES: "router.classes", Number(1, MAX_VCS), "1",
        "virtual networks, each with its own streams; default: 1, or 2 with buses";
    CLASS_ARBITER: "router.class_arbiter", Word(&["fair", "priority"]), "\"fair\"",
        "how classes share a link: fair, or with priority for the higher";
    SWITCHING: "router.switching", Word(&["wormhole", "cut-through", "store-and-forward", "circuit"]), "\"wormhole\"",
        "wormhole, cut-through, store-and-forward or circuit";
    CONTENTION: "router.contention", Word(&["block", "drop", "deflect"]), "\"block\"",
        "what the loser of a conflict does: block, drop or deflect";
    MAX_PACKET_FLITS: "router.max_packet_flits", Number(1, 1024), "4",
        "where whole packets are held, longer messages are cut at this";
    ARBITER: "router.arbiter",
        Word(&["sender-fair", "round-robin", "fixed-priority", "time-slot", "least-recent", "first-come"]),
        "\"sender-fair\"",
        "sender-fair, round-robin, fixed-priority, time-slot, least-recent or first-come";
    LINK_STAGES: "router.link_stages", Number(0, MAX_STAGES), "0", "extra registers on every link";
    COUNTER_BITS: "router.counter_bits", Number(0, 32), "0",
        "the width of each link's counters of flits and stalls; 0 builds none";
    ALGORITHM: "routing.algorithm",
        Word(&["dimension-order", "destination-tag", "table", "source", "west-first", "double-y", "adaptive"]),
        "\"table\"", "also table, source, west-first, double-y or adaptive; default: the best for the network";
    TABLE: "routing.table", File, "\"routes.csv\"", "your own routes, as a CSV file: router,destination,next";
    NEXT: "routing.next", Rows, "[[0, 1], [0, 1]]", "the same as a row for each router, by destination";
    PERMUTATION: "routing.permutation", Numbers(0, MAX_ENDPOINTS as u32 - 1), "[1, 0, 3, 2]",
        "each endpoint's destination in a permutation that is to meet no conflict";
    DIMENSION_ORDER: "routing.dimension_order", Numbers(0, u32::MAX), "[1, 0]",
        "the order in which dimensions are corrected; default: lowest first";
    IN_ORDER: "routing.in_order", Flag, "true",
        "false lets a packet take any free VC, and so overtake others";
    DEADLOCK: "routing.deadlock", Word(&["avoid", "recover", "allow"]), "\"avoid\"",
        "\"recover\" undoes deadlocks; \"allow\" lets simulate and cosim show one";
    DETECTOR: "routing.detector", Word(&["timeout", "fuzzy", "fuzzy-outputs"]), "\"timeout\"",
        "with recovery: timeout, fuzzy or fuzzy-outputs";
    TIMEOUT: "routing.timeout", Number(1, 1024), "32",
        "with recovery: the cycles after which an output is stuck; a fuzzy detector's least";
    BUS_WIDTH: "bus.width", Number(32, 64), "32", "data bits of every bus: 32 or 64";
    ENDPOINTS: "endpoint", Tables(endpoint::ALL), "[{ name = \"cpu\" }, { name = \"ram\" }]",
        "a table for each endpoint, in the order of their numbers";
    LINKS: "link", Tables(link::ALL), "[{ routers = [0, 1], stages = 2 }]",
        "a table for each link that has its own stages or depth";
    GROUPS: "group", Tables(group::ALL), "[{ name = \"all\" }]",
        "a table for each multicast group; their tdest follow the endpoints'";
}

/// The keys that add to a plain network of streams.
pub const SYSTEM: [&Key; 10] = [
    KEEP,
    USER_WIDTH,
    CLASSES,
    CLASS_ARBITER,
    LINK_STAGES,
    COUNTER_BITS,
    BUS_WIDTH,
    ENDPOINTS,
    LINKS,
    GROUPS,
];
