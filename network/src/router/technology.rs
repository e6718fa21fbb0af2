//! The technology mapping: what the hardware is built from. It sets the default depth of buffers,
//! and changes nothing else of what the network does in any cycle.

use std::ops::RangeInclusive;

use crate::{
    ConfigError,
    config::{Resolver, keys},
};

/// Where the buffers of links keep their flits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BufferMemory {
    /// Flip-flops.
    Registers,
    /// Memory with an unclocked read port.
    LutRam,
    /// Memory with a clocked read port.
    BlockRam,
}

const MEMORIES: [(&str, BufferMemory); 3] = [
    ("registers", BufferMemory::Registers),
    ("lut-ram", BufferMemory::LutRam),
    ("block-ram", BufferMemory::BlockRam),
];

const CROSSBARS: [(&str, Crossbar); 3] = [
    ("input-registers", Crossbar::InputRegisters),
    ("crosspoints", Crossbar::Crosspoints),
    ("multiplexers", Crossbar::Multiplexers),
];

/// Which blocks suit a part.
#[derive(Clone, Copy, Debug)]
pub struct Technology {
    part: Part,
    /// `router.buffer_memory`, unless that is `auto`.
    memory: Option<BufferMemory>,
    /// Whether the part has LUT RAM.
    pub has_lut_ram: bool,
    /// Whether an endpoint's input keeps its beat in a register, and not in LUT RAM.
    pub has_register_ingress: bool,
    /// How its crossbar is built.
    pub crossbar: Crossbar,
}

/// Where the registers of a crossbar are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Crossbar {
    /// Behind its multiplexers, one for each output.
    Multiplexers,
    /// At its crosspoints, where a reset does the work of a gate.
    Crosspoints,
    /// Before the multiplexers of its links, one for each input.
    InputRegisters,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum LutRam {
    None,
    Scarce,
    Plenty,
}

/// What matters of a value of `router.fpga`.
#[derive(Clone, Copy, Debug)]
struct Part {
    lut_ram: LutRam,
    /// `auto` takes block RAM for buffers that are deeper than this.
    shallow_depth: u32,
    /// The words that LUT RAM holds as cheaply as one.
    free_words: u32,
    crossbar: Crossbar,
}

impl Part {
    fn new(fpga: &str) -> Self {
        let (lut_ram, shallow_depth, free_words, crossbar) = match fpga {
            // A flip-flop takes a whole logic cell here, LUT and all.
            "ice40" => (LutRam::None, 7, 1, Crossbar::Multiplexers),
            // So it does here, and only one tile in four can be LUT RAM.
            "gowin" => (LutRam::Scarce, 16, 16, Crossbar::Multiplexers),
            // One of its LUTs holds 64 bits of RAM.
            "xilinx" => (LutRam::Plenty, 64, 32, Crossbar::Crosspoints),
            // The flip-flops of a tile share one reset, so many different ones do not place well.
            _ => (LutRam::Plenty, 32, 16, Crossbar::InputRegisters),
        };
        Part { lut_ram, shallow_depth, free_words, crossbar }
    }
}

impl Technology {
    pub(crate) fn read(resolver: &mut Resolver) -> Result<Self, ConfigError> {
        let config = resolver.config;
        let fpga = config.chosen(keys::FPGA).or(config.target).unwrap_or("auto");
        let (part, word) = (Part::new(fpga), config.chosen(keys::BUFFER_MEMORY));
        let memory =
            MEMORIES.iter().find(|(name, _)| Some(*name) == word).map(|(_, memory)| *memory);
        let has_lut_ram = Part::new(config.target.unwrap_or(fpga)).lut_ram != LutRam::None;
        if memory == Some(BufferMemory::LutRam) && !has_lut_ram {
            let hint = "use `auto`, `registers` or `block-ram`";
            return Err(config.error(keys::BUFFER_MEMORY, "an iCE40 has no LUT RAM", Some(hint)));
        }
        resolver.note(keys::FPGA, fpga.into());
        let word = resolver.option(keys::CROSSBAR, "auto".into());
        let crossbar = CROSSBARS.iter().find(|(name, _)| word == (*name).into());
        Ok(Technology {
            part,
            memory,
            has_lut_ram,
            has_register_ingress: part.lut_ram != LutRam::Plenty
                || memory == Some(BufferMemory::Registers),
            crossbar: crossbar.map_or(part.crossbar, |(_, crossbar)| *crossbar),
        })
    }

    /// The depth that costs no more memory than `needed`, at an input with `vcs` VCs. One that is more is
    /// a power of two, whose addresses take no adder.
    pub(crate) fn free_depth(&self, needed: u32, vcs: u8) -> u32 {
        if self.memory(needed) != BufferMemory::LutRam {
            return needed;
        }
        let words = (needed * u32::from(vcs)).next_multiple_of(self.part.free_words);
        needed.max(1 << (words / u32::from(vcs)).ilog2())
    }

    /// What a buffer of some depth is made of.
    pub(crate) fn memory(&self, depth: u32) -> BufferMemory {
        self.memory.unwrap_or(match self.part.lut_ram {
            _ if depth > self.part.shallow_depth => BufferMemory::BlockRam,
            LutRam::None => BufferMemory::Registers,
            LutRam::Scarce | LutRam::Plenty => BufferMemory::LutRam,
        })
    }

    /// Records the memory of buffers of these depths. It stays `auto` where they differ.
    pub(crate) fn note_memory(&self, depths: RangeInclusive<u32>, resolver: &mut Resolver) {
        let [shallowest, deepest] = [depths.start(), depths.end()].map(|&depth| self.memory(depth));
        let common = MEMORIES.iter().find(|(_, memory)| [*memory; 2] == [shallowest, deepest]);
        resolver.note(keys::BUFFER_MEMORY, common.map_or("auto", |(name, _)| name).into());
    }
}
