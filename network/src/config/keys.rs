//! Every config key, declared once for the reader, `--set`, the error messages and `init`.

/// The most routers in a network.
pub const MAX_ROUTERS: u32 = 16_384;
/// The most endpoints in a network.
pub const MAX_ENDPOINTS: usize = 16_384;
/// The most ports on a router, links and endpoints together.
pub const MAX_PORTS: usize = 128;
/// The most payload bits in all link buffers together.
pub const MAX_BUFFER_BITS: u64 = 1 << 32;
/// The largest config file.
pub const MAX_CONFIG_BYTES: u64 = 16 << 20;
/// Cycles from spending a credit to spending it again, and so the depth that full rate needs.
pub const FULL_RATE_DEPTH: u32 = 4;

/// The values that a key takes.
#[derive(Clone, Copy, Debug)]
pub enum Accepts {
    /// A Verilog identifier.
    Identifier,
    /// A list of different names, which become parts of Verilog identifiers.
    Names,
    /// `true` or `false`.
    Flag,
    /// A whole number from the first bound to the second.
    Number(u32, u32),
    /// A list of such numbers.
    Numbers(u32, u32),
    /// One of these words.
    Word(&'static [&'static str]),
    /// The name of a kind of topology.
    Kind,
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

use Accepts::{Flag, Identifier, Kind, Names, Number, Numbers, Word};

keys! {
    NAME: "name", Identifier, "\"noc\"", "the top module, and the prefix of every other module";
    KIND: "topology.kind", Kind, "\"mesh\"", "the kind of network";
    SIZE: "topology.size", Numbers(1, MAX_ROUTERS), "[4, 4]",
        "routers along each dimension; the first varies fastest in a router's number";
    NODES: "topology.nodes", Number(1, MAX_ROUTERS), "8", "the number of routers";
    DIMENSIONS: "topology.dimensions", Number(0, MAX_ROUTERS.ilog2()), "4",
        "the cube has 2 to this power routers";
    ONE_WAY: "topology.one_way", Flag, "false", "links run only towards higher coordinates";
    ENDPOINT_ROUTERS: "topology.endpoint_routers", Numbers(0, MAX_ROUTERS - 1), "[0, 0, 5]",
        "the router of each endpoint; default: one on each router";
    ENDPOINT_NAMES: "topology.endpoint_names", Names, "[\"cpu\", \"ram\"]",
        "names for the first endpoints' ports; default: their numbers";
    DATA_WIDTH: "router.data_width", Number(1, 4096), "32", "payload bits in a flit";
    BUFFER_DEPTH: "router.buffer_depth", Number(1, 1024), "4",
        "flits in each VC of each link; full rate needs 4";
    BUFFER_MEMORY: "router.buffer_memory", Word(&["auto", "registers", "lut-ram", "block-ram"]),
        "\"auto\"", "what buffers are made of: auto, registers, lut-ram or block-ram";
    FPGA: "router.fpga", Word(&["auto", "ecp5", "ice40", "gowin", "xilinx"]), "\"auto\"",
        "tune for ecp5, ice40, gowin or xilinx; auto: the one that is built for";
    VIRTUAL_CHANNELS: "router.virtual_channels", Number(1, 16), "2",
        "default: the fewest that make the routing deadlock-free";
    SWITCHING: "router.switching", Word(&["wormhole"]), "\"wormhole\"",
        "how a packet moves from router to router";
    MAX_PACKET_FLITS: "router.max_packet_flits", Number(1, 1024), "4",
        "no effect with wormhole switching, which carries packets of any length";
    ARBITER: "router.arbiter", Word(&["round-robin"]), "\"round-robin\"",
        "how an output chooses among its inputs";
    LINK_STAGES: "router.link_stages", Number(0, 0), "0", "extra registers on every link; only 0";
    ALGORITHM: "routing.algorithm", Word(&["dimension-order"]), "\"dimension-order\"",
        "how packets find their way";
    DIMENSION_ORDER: "routing.dimension_order", Numbers(0, u32::MAX), "[1, 0]",
        "the order in which dimensions are corrected; default: lowest first";
    IN_ORDER: "routing.in_order", Flag, "true",
        "false lets a packet take any free VC, and so overtake others";
    DEADLOCK: "routing.deadlock", Word(&["avoid", "allow"]), "\"avoid\"",
        "\"allow\" lets simulate and cosim run a network that can deadlock";
}
