//! Which Verilog the model can be compared with.

/// The revisions of `docs/timing.md` and `docs/ports.md`. A generated folder records them, so that
/// a later model is not held against hardware that it no longer describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Revision {
    /// Rises when some settings come to give other values at the top module's ports in any cycle.
    pub timing: u32,
    /// Rises when the links between routers get other names, fields or timing.
    pub links: u32,
}

impl Revision {
    /// That of this generator and this model.
    pub const CURRENT: Revision = Revision { timing: 1, links: 1 };
}
