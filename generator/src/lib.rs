//! From a `Network` to Verilog files in memory: templates that loop and instantiate, over the
//! hand-written blocks of `rtl/`.

mod blocks;
mod companions;
mod design;
mod fabric;
mod file;
mod interface;
mod manifest;
pub mod names;
mod reach;
mod router;
pub mod source;
mod verilog;

pub use blocks::{BLOCK_FOLDERS, BlockError, Blocks, Edit};
pub use companions::Companions;
pub use design::{FILE_LIST, Verilog};
pub use file::{File, hash, is_header, is_source, is_system_verilog};
pub use manifest::{MANIFEST, Manifest};
pub use router::{Signal, tied};
pub use verilog::{Expr, Instance, Module, Parameter};
