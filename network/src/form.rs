//! What the hardware is built from. None of it changes what the network does in any cycle.

use crate::{
    ConfigError,
    config::{Resolver, Value, keys},
};

/// Where the buffers of links keep their flits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BufferMemory {
    /// Flip-flops.
    Registers,
    /// Memory with an unclocked read port.
    LutRam,
    /// Memory with a clocked read port.
    BlockRam,
}

/// The forms of the blocks, as they suit a part.
#[derive(Clone, Copy, Debug)]
pub struct Form {
    /// The buffers of links.
    pub buffer_memory: BufferMemory,
    /// Whether the part has LUT RAM.
    pub has_lut_ram: bool,
    /// Whether an endpoint's input keeps its beat in a register, and not in LUT RAM.
    pub has_register_ingress: bool,
    /// Whether crossbar columns are split into registers that are joined by an OR.
    pub splits_columns: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum LutRam {
    None,
    Scarce,
    Plenty,
}

/// What decides the forms for a value of `router.fpga`.
struct Part {
    lut_ram: LutRam,
    /// `auto` takes block RAM for buffers that are deeper than this.
    shallow_depth: u32,
    splits_columns: bool,
}

impl Part {
    fn new(fpga: &str) -> Self {
        let (lut_ram, shallow_depth, splits_columns) = match fpga {
            // A flip-flop takes a whole logic cell here, LUT and all.
            "ice40" => (LutRam::None, 7, false),
            // So it does here, and only one tile in four can be LUT RAM.
            "gowin" => (LutRam::Scarce, 16, false),
            // One of its LUTs holds 64 bits of RAM.
            "xilinx" => (LutRam::Plenty, 64, true),
            _ => (LutRam::Plenty, 32, true),
        };
        Part { lut_ram, shallow_depth, splits_columns }
    }
}

impl Form {
    pub(crate) fn read(resolver: &mut Resolver, depth: u32) -> Result<Self, ConfigError> {
        let config = resolver.config;
        let fpga = config.chosen(keys::FPGA).or(config.target).unwrap_or("auto");
        let part = Part::new(fpga);
        let word = config.chosen(keys::BUFFER_MEMORY).unwrap_or(match part.lut_ram {
            _ if depth > part.shallow_depth => "block-ram",
            LutRam::None => "registers",
            _ => "lut-ram",
        });
        let buffer_memory = match word {
            "registers" => BufferMemory::Registers,
            "lut-ram" => BufferMemory::LutRam,
            _ => BufferMemory::BlockRam,
        };
        let has_lut_ram = Part::new(config.target.unwrap_or(fpga)).lut_ram != LutRam::None;
        if config.chosen(keys::BUFFER_MEMORY) == Some("lut-ram") && !has_lut_ram {
            let hint = "use `auto`, `registers` or `block-ram`";
            return Err(config.error(keys::BUFFER_MEMORY, "an iCE40 has no LUT RAM", Some(hint)));
        }
        resolver.note(keys::FPGA, Value::Text(fpga.into()));
        resolver.note(keys::BUFFER_MEMORY, Value::Text(word.into()));
        Ok(Form {
            buffer_memory,
            has_lut_ram,
            has_register_ingress: part.lut_ram != LutRam::Plenty
                || buffer_memory == BufferMemory::Registers,
            splits_columns: part.splits_columns,
        })
    }
}
