//! All that touches the machine: finding and running outside tools, the build cache, and writing
//! files without losing any. No other crate starts a process.

mod ask;
pub mod cache;
mod draft;
mod error;
pub mod files;
pub mod folder;
pub mod install;
mod interrupt;
pub mod journal;
mod notes;
mod process;
mod progress;
mod report_file;
pub mod spool;
pub mod tools;

pub use error::{Error, IoContext};
pub use interrupt::on_interrupt;
pub use notes::{note, notes};
pub use process::{Ended, Terms};
pub use progress::Progress;
pub use report_file::ReportFile;
