//! The routers of a plane. Start at [`buffered`], which has the order of a cycle.
//!
//! There is no loop over routers, so that a cycle costs what its flits do. Each part works on all
//! routers at once, and keeps a list of the VCs that concern it.

mod acknowledgements;
mod buffered;
mod credits;
mod deflecting;
mod ejection;
mod forks;
mod injection;
mod links;
mod numbering;
mod packets;
mod recovery;
mod route_computation;
mod stalls;
mod switch_allocation;
mod switch_traversal;
mod vc_allocation;
mod vcs;
mod views;

pub use self::views::Wait;
pub(crate) use self::{
    buffered::BufferedRouters,
    deflecting::DeflectingRouters,
    numbering::{ByVc, Numbering, VcId},
    route_computation::by_rules,
    views::InputView,
};
