//! One module for each command.

mod analyze;
mod bitstream;
mod cache;
mod cosim;
mod doctor;
mod draw;
mod embed;
mod generate;
mod import;
mod init;
mod permute;
mod prove;
mod recording;
mod regress;
mod route;
mod simulate;
mod sweep;
mod synth;

pub use analyze::Analyze;
pub use bitstream::Bitstream;
pub use cache::Cache;
pub use cosim::Cosim;
pub use doctor::Doctor;
pub use draw::Draw;
pub use embed::Embed;
pub use generate::Generate;
pub use import::{Import, Tool};
pub use init::Init;
pub use permute::Permute;
pub use prove::Prove;
pub use regress::Regress;
pub use route::Route;
pub use simulate::Simulate;
pub use sweep::{EngineKind, Sweep};
pub use synth::Synth;

pub use crate::regression::{Shard, Worker};
