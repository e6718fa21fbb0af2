//! All that touches the machine: finding and running outside tools, the build cache, and writing
//! files without losing any. No other crate starts a process.

pub mod cache;
mod error;
pub mod files;
pub mod folder;
mod process;
mod progress;
pub mod tools;

pub use error::{Error, IoContext};
pub use progress::Progress;
