//! What differs between FPGA families.

use flitwise_host::tools::{NEXTPNR_ECP5, NEXTPNR_ICE40, Tool};

/// Where a family's LUTs are counted.
#[derive(Debug)]
pub(crate) enum LutCount {
    /// This resource, as nextpnr packed it.
    Packed(&'static str),
    /// These cells of Yosys's netlist.
    Mapped(&'static str),
}

/// A family's plain flip-flop.
#[derive(Debug)]
pub(crate) struct FlipFlop {
    /// Its cell; the names of all other flip-flops start the same.
    pub cell: &'static str,
    pub clock: &'static str,
    pub input: &'static str,
    pub parameters: &'static [(&'static str, &'static str)],
}

/// An FPGA family, with the part that designs are measured on.
#[derive(Debug)]
pub struct Family {
    /// As `--family` takes it.
    pub name: &'static str,
    pub(crate) part: &'static str,
    pub(crate) synthesis: &'static str,
    pub(crate) placer: &'static Tool,
    pub(crate) placer_arguments: &'static [&'static str],
    /// Whether the placer can leave ports without pins.
    pub(crate) places_out_of_context: bool,
    pub(crate) luts: LutCount,
    pub(crate) flip_flop: FlipFlop,
    pub(crate) block_ram: &'static str,
}

/// Every family.
pub const FAMILIES: &[Family] = &[
    Family {
        name: "ecp5",
        part: "LFE5U-45F-6",
        synthesis: "synth_ecp5 -nowidelut",
        placer: &NEXTPNR_ECP5,
        placer_arguments: &["--45k", "--package", "CABGA381", "--speed", "6", "--out-of-context"],
        places_out_of_context: true,
        luts: LutCount::Packed("TRELLIS_COMB"),
        flip_flop: FlipFlop {
            cell: "TRELLIS_FF",
            clock: "CLK",
            input: "DI",
            parameters: &[
                ("CEMUX", "1 "),
                ("CLKMUX", "CLK"),
                ("GSR", "DISABLED"),
                ("LSRMUX", "LSR"),
                ("REGSET", "RESET"),
            ],
        },
        block_ram: "DP16KD",
    },
    Family {
        name: "ice40",
        part: "iCE40HX8K",
        synthesis: "synth_ice40",
        placer: &NEXTPNR_ICE40,
        placer_arguments: &["--hx8k", "--package", "ct256"],
        places_out_of_context: false,
        luts: LutCount::Mapped("SB_LUT4"),
        flip_flop: FlipFlop { cell: "SB_DFF", clock: "C", input: "D", parameters: &[] },
        block_ram: "SB_RAM40_4K",
    },
];
