//! The wires of each kind of bus. This one list drives the templates, the model and the comparison.

use super::{Buses, PROT_BITS, Protocol, STATUS_BITS};

macro_rules! signals {
    ($($id:ident $name:literal $is_from_initiator:literal),* $(,)?) => {
        /// A wire of AXI4-Lite, or of Wishbone.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[allow(missing_docs, reason = "the standards say it")]
        pub enum Signal { $($id),* }

        impl Signal {
            /// Those of AXI4-Lite, and then those of Wishbone.
            pub const ALL: &[Signal] = &[$(Signal::$id),*];

            /// The end of its port's name.
            pub fn name(self) -> &'static str {
                [$($name),*][self as usize]
            }

            /// Whether the initiator drives it, and not the target.
            pub fn is_from_initiator(self) -> bool {
                [$($is_from_initiator),*][self as usize]
            }
        }
    };
}

signals! {
    AwValid "awvalid" true, AwReady "awready" false, AwAddr "awaddr" true, AwProt "awprot" true,
    WValid "wvalid" true, WReady "wready" false, WData "wdata" true, WStrb "wstrb" true,
    BValid "bvalid" false, BReady "bready" true, BResp "bresp" false,
    ArValid "arvalid" true, ArReady "arready" false, ArAddr "araddr" true, ArProt "arprot" true,
    RValid "rvalid" false, RReady "rready" true, RData "rdata" false, RResp "rresp" false,
    Cyc "cyc" true, Stb "stb" true, We "we" true, Adr "adr" true, Sel "sel" true, DatW "dat_w" true,
    Ack "ack" false, Err "err" false, DatR "dat_r" false, Stall "stall" false,
}

impl Signal {
    /// Its bits.
    pub fn width(self, buses: Buses) -> u32 {
        match self {
            Signal::AwAddr | Signal::ArAddr | Signal::Adr => u32::BITS,
            Signal::AwProt | Signal::ArProt => PROT_BITS,
            Signal::WData | Signal::RData | Signal::DatW | Signal::DatR => buses.width,
            Signal::WStrb | Signal::Sel => buses.width / 8,
            Signal::BResp | Signal::RResp => STATUS_BITS,
            _ => 1,
        }
    }
}

impl Protocol {
    /// Its wires.
    pub fn signals(self) -> &'static [Signal] {
        match self {
            Protocol::Axi4Lite => &Signal::ALL[..Signal::Cyc as usize],
            Protocol::Wishbone => &Signal::ALL[Signal::Cyc as usize..Signal::Stall as usize],
            Protocol::WishbonePipelined => &Signal::ALL[Signal::Cyc as usize..],
        }
    }

    /// What the names of its ports have before the signal's.
    pub fn stem(self) -> &'static str {
        if self == Protocol::Axi4Lite { "axil" } else { "wb" }
    }
}
