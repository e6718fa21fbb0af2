//! One module for each command.

mod analyze;
mod bitstream;
mod cosim;
mod doctor;
mod generate;
mod init;
mod prove;
mod regress;
mod route;
mod simulate;
mod synth;

pub use analyze::Analyze;
pub use bitstream::Bitstream;
pub use cosim::Cosim;
pub use doctor::Doctor;
pub use generate::Generate;
pub use init::Init;
pub use prove::Prove;
pub use regress::Regress;
pub use route::Route;
pub use simulate::Simulate;
pub use synth::Synth;

pub use crate::regression::{Shard, Worker};
