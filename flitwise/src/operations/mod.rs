//! What flitwise does, as functions of typed values. None reads a flag or a user's file, so a
//! search can call them as often as it likes.

mod analyze;
mod cosimulate;
mod prove;
mod route;
mod simulate;
mod sweep;
mod synthesize;
mod trial;

pub use analyze::{analyze, estimate};
pub use cosimulate::{Rtl, cosimulate};
pub use prove::{ProofOptions, prove};
pub use route::route;
pub use simulate::simulate;
pub(crate) use simulate::{Observed, simulate_watched};
pub(crate) use sweep::Design;
pub use sweep::sweep;
pub use synthesize::synthesize;
pub(crate) use trial::{Checked, Trial};
