//! What differs between FPGA families.

use flitwise_host::tools::{self, Tool};

use crate::embedded;

/// A family's plain flip-flop.
#[derive(Debug)]
pub(crate) struct FlipFlop {
    pub cell: &'static str,
    pub clock: &'static str,
    pub parameters: &'static [(&'static str, &'static str)],
    pub input: &'static str,
}

/// How the ports of a design that is only measured get past the placer.
#[derive(Debug)]
pub(crate) enum Pins {
    /// It places them nowhere.
    OutOfContext,
    /// It finds pins for the two that are left.
    Any,
    /// Those two need this input buffer, and this pin file.
    Buffered { buffer: &'static str, file: &'static str },
}

/// The tools after synthesis.
#[derive(Debug)]
pub(crate) struct Flow {
    pub placer: &'static Tool,
    pub pin_file: &'static str,
    pub pin_arguments: [&'static str; 2],
    /// The flag that has the placer write its result, and that result's file.
    pub routed: [&'static str; 2],
    pub packer: &'static Tool,
    pub bitstream_ending: &'static str,
    /// What the placer calls the resources that hold LUTs, flip-flops and block RAM.
    pub resources: [&'static str; 3],
    /// The widest word of a block RAM, and its bits.
    pub block_ram_size: (u32, u32),
    pub measuring_pins: Pins,
    pub flip_flop: FlipFlop,
}

/// The cells' behaviour, for simulating a netlist.
#[derive(Debug)]
pub(crate) struct Models {
    /// A Yosys that has these files.
    pub yosys: &'static Tool,
    /// Yosys's own files, each with the name of its copy.
    pub library: &'static [(&'static str, &'static str)],
    /// What includes those, and adds the cells that they lack.
    pub built_in: &'static [&'static str],
}

/// An FPGA family. Cells are named by how their types start.
#[derive(Debug)]
pub struct Family {
    /// As `--family` takes it.
    pub name: &'static str,
    pub(crate) yosys: &'static Tool,
    pub(crate) synthesis: &'static str,
    /// For a design on a board: more flags, and the commands that follow once it is flat.
    pub(crate) on_board: [&'static str; 2],
    /// The cells that take LUTs, and how many each.
    pub(crate) luts: &'static [(&'static str, u64)],
    pub(crate) flip_flops: &'static [&'static str],
    pub(crate) block_rams: &'static [&'static str],
    /// None where the open tools give area only.
    pub(crate) flow: Option<Flow>,
    pub(crate) models: Option<Models>,
}

impl Family {
    /// Whether its netlists can be simulated.
    pub fn has_models(&self) -> bool {
        self.models.is_some()
    }
}

pub(crate) static ECP5: Family = Family {
    name: "ecp5",
    yosys: &tools::YOSYS,
    synthesis: "synth_ecp5 -nowidelut",
    on_board: ["", ""],
    luts: &[("LUT4", 1), ("CCU2C", 2), ("TRELLIS_DPR16X4", 6)],
    flip_flops: &["TRELLIS_FF"],
    block_rams: &["DP16KD", "PDPW16KD"],
    flow: Some(Flow {
        placer: &tools::NEXTPNR_ECP5,
        pin_file: "pins.lpf",
        pin_arguments: ["--lpf", "pins.lpf"],
        routed: ["--textcfg", "routed.config"],
        packer: &tools::ECPPACK,
        bitstream_ending: "bit",
        resources: ["TRELLIS_COMB", "TRELLIS_FF", "DP16KD"],
        block_ram_size: (36, 18 << 10),
        measuring_pins: Pins::OutOfContext,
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
    }),
    models: Some(Models {
        yosys: &tools::YOSYS_FOR_ECP5_NETLISTS,
        library: &[("ecp5/common_sim.vh", "logic.vh"), ("ecp5/ccu2c_sim.vh", "carry.vh")],
        built_in: &[embedded::ECP5_CELLS, embedded::RAM_CORE],
    }),
};

pub(crate) static ICE40: Family = Family {
    name: "ice40",
    yosys: &tools::YOSYS,
    synthesis: "synth_ice40",
    // The eight cells of a tile share one enable. With many small groups, a part that is three
    // quarters full has no legal placement.
    on_board: [" -dffe_min_ce_use 8", ""],
    luts: &[("SB_LUT4", 1)],
    flip_flops: &["SB_DFF"],
    block_rams: &["SB_RAM40_4K"],
    flow: Some(Flow {
        placer: &tools::NEXTPNR_ICE40,
        pin_file: "pins.pcf",
        pin_arguments: ["--pcf", "pins.pcf"],
        routed: ["--asc", "routed.asc"],
        packer: &tools::ICEPACK,
        bitstream_ending: "bin",
        resources: ["ICESTORM_LC", "ICESTORM_LC", "ICESTORM_RAM"],
        block_ram_size: (16, 4 << 10),
        measuring_pins: Pins::Any,
        flip_flop: FlipFlop { cell: "SB_DFF", clock: "C", input: "D", parameters: &[] },
    }),
    models: Some(Models {
        yosys: &tools::YOSYS,
        library: &[("ice40/cells_sim.v", "logic.vh")],
        built_in: &[embedded::ICE40_CELLS],
    }),
};

pub(crate) static GOWIN: Family = Family {
    name: "gowin",
    yosys: &tools::YOSYS_FOR_GOWIN,
    synthesis: "synth_gowin -nowidelut -noiopads",
    // Left to the synthesis, buffers would also go on the ports of modules that are kept apart.
    on_board: [
        "",
        "iopadmap -bits -inpad IBUF O:I -outpad OBUF I:O -toutpad TBUF ~OEN:I:O \
         -tinoutpad IOBUF ~OEN:O:I:IO\n\
         techmap -map +/gate2lut.v -D LUT_WIDTH=4 t:$_NOT_\ntechmap -map +/gowin/cells_map.v t:$lut\nclean\n",
    ],
    luts: &[("LUT", 1), ("ALU", 1), ("RAM16S", 6)],
    flip_flops: &["DFF"],
    block_rams: &["SP", "DP", "SDP"],
    flow: Some(Flow {
        placer: &tools::NEXTPNR_GOWIN,
        pin_file: "pins.cst",
        pin_arguments: ["--vopt", "cst=pins.cst"],
        routed: ["--write", "routed.json"],
        packer: &tools::GOWIN_PACK,
        bitstream_ending: "fs",
        resources: ["LUT4", "DFF", "BSRAM"],
        block_ram_size: (36, 18 << 10),
        measuring_pins: Pins::Buffered {
            buffer: "IBUF",
            file: "IO_LOC \"clk\" 4;\nIO_LOC \"port_chain\" 70;\n",
        },
        flip_flop: FlipFlop { cell: "DFF", clock: "CLK", input: "D", parameters: &[] },
    }),
    models: Some(Models {
        yosys: &tools::YOSYS_FOR_GOWIN,
        library: &[("gowin/cells_sim.v", "logic.vh")],
        built_in: &[embedded::GOWIN_CELLS, embedded::RAM_CORE],
    }),
};

pub(crate) static XILINX: Family = Family {
    name: "xilinx",
    yosys: &tools::YOSYS,
    synthesis: "synth_xilinx -flatten -noiopad -noclkbuf",
    on_board: ["", ""],
    luts: &[
        ("LUT", 1),
        ("INV", 1),
        ("SRL", 1),
        ("RAM32X1S", 1),
        ("RAM64X1S", 1),
        ("RAM32X1D", 2),
        ("RAM64X1D", 2),
        ("RAM128X1S", 2),
        ("RAM32M", 4),
        ("RAM64M", 4),
        ("RAM128X1D", 4),
        ("RAM256X1S", 4),
    ],
    flip_flops: &["FD"],
    block_rams: &["RAMB"],
    flow: None,
    models: None,
};

/// Every family.
pub static FAMILIES: &[&Family] = &[&ECP5, &ICE40, &GOWIN, &XILINX];
