//! The outside files that this crate carries inside the binary.

use flitwise_generator::{File, source};
use flitwise_network::Network;

/// A hand-written module of `rtl/board/`.
pub(crate) struct Block {
    name: &'static str,
    text: &'static str,
}

macro_rules! block {
    ($name:literal) => {
        Block { name: $name, text: include_str!(concat!("../../rtl/board/flitwise_", $name, ".v")) }
    };
}

pub(crate) const RESET: Block = block!("board_reset");
pub(crate) const SELF_TEST: &[Block] =
    &[block!("test_source"), block!("test_checker"), block!("test_judge")];

/// Whether a file is an unedited copy of one of `rtl/board/`.
pub fn is_board_block(file: &File) -> bool {
    SELF_TEST.iter().chain([&RESET]).any(|block| source::is_same(block.text, &file.text))
}

impl Block {
    /// With the network's name as its prefix.
    pub fn file(&self, network: &Network) -> File {
        let prefix = format!("{}_", network.name());
        File {
            name: format!("{prefix}{}.v", self.name),
            text: self.text.replace("flitwise_", &prefix),
        }
    }
}

/// A board of `constraints/`.
pub(crate) struct KnownBoard {
    pub name: &'static str,
    pub description: &'static str,
    pub pins: &'static str,
}

macro_rules! board {
    ($name:literal, $ending:literal) => {
        KnownBoard {
            name: $name,
            description: include_str!(concat!("../../constraints/", $name, ".toml")),
            pins: include_str!(concat!("../../constraints/", $name, $ending)),
        }
    };
}

pub(crate) const BOARDS: &[KnownBoard] = &[
    board!("ulx3s-85f", ".lpf"),
    board!("icebreaker", ".pcf"),
    board!("ice40-hx8k", ".pcf"),
    board!("tang-nano-20k", ".cst"),
];

/// Simulation models of each family's cells.
pub(crate) const ECP5_CELLS: &str = include_str!("../cells/ecp5.v");
pub(crate) const ICE40_CELLS: &str = include_str!("../cells/ice40.v");
pub(crate) const GOWIN_CELLS: &str = include_str!("../cells/gowin.v");
pub(crate) const RAM_CORE: &str = include_str!("../cells/ram_core.v");
