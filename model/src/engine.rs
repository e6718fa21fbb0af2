//! What the driver steps: the model, or the RTL with its checks.

use std::convert::Infallible;

use crate::{Beat, Inputs, Model, Outputs};

/// A network that can be stepped, starting just after its power-on reset.
pub trait Engine {
    /// What can end a run early.
    type Fault;

    /// Runs one instant.
    fn step(&mut self, inputs: &Inputs, outputs: &mut Outputs) -> Result<(), Self::Fault>;

    /// Makes its last checks, once a run has drained before `cycle`.
    fn finish(&mut self, _cycle: u64) -> Result<(), Self::Fault> {
        Ok(())
    }

    /// Once nothing moves: the packets that a reset may have discarded without its knowing.
    fn give_up(&mut self) -> Vec<Beat> {
        Vec::new()
    }

    /// The model that runs in it, which knows what is on the links.
    fn model(&self) -> Option<&Model<'_>> {
        None
    }

    /// Whether cycles without offers are known to change nothing, so that they can be skipped.
    fn is_at_rest(&self) -> bool;
}

impl Engine for Model<'_> {
    type Fault = Infallible;

    #[inline]
    fn step(&mut self, inputs: &Inputs, outputs: &mut Outputs) -> Result<(), Infallible> {
        self.run_instant(inputs, outputs);
        Ok(())
    }

    fn model(&self) -> Option<&Model<'_>> {
        Some(self)
    }

    #[inline]
    fn is_at_rest(&self) -> bool {
        self.is_idle()
    }
}
