//! The two resets of an endpoint: its own, and the network's as it reaches the endpoint's clock.

use flitwise_network::DomainId;

use crate::Inputs;

/// The far clock's edges for which a reset is still pending once it has ended.
const PENDING_EDGES: u8 = 4;
/// The edges for which an endpoint's reset on another clock outlasts its pin.
const LASTING_EDGES: u8 = 2;

/// A value of another clock, as it is seen two edges later.
#[derive(Clone, Copy, Default)]
pub struct Synchronised<T>([T; 2]);

impl<T: Copy> Synchronised<T> {
    pub fn now(&self) -> T {
        self.0[1]
    }

    pub fn sample(&mut self, value: T) {
        self.0 = [value, self.0[0]];
    }
}

/// The resets of a stage, at one edge of its clock.
#[derive(Clone, Copy, Default)]
pub struct Resets {
    /// The network's.
    pub flushes: bool,
    /// The endpoint's own, and whether that has it drop whole packets.
    pub is_own: bool,
    pub discards: bool,
}

impl Resets {
    pub fn holds(self) -> bool {
        self.flushes || self.is_own
    }
}

/// How far the resets have come in one domain.
pub struct Domain {
    /// None on the network's clock, where each reset acts at once.
    crossing: Option<ResetCrossing>,
    has_run: bool,
}

struct ResetCrossing {
    /// `rst` was high at the network's last edge.
    was_reset: bool,
    pending: u8,
    near: Synchronised<bool>,
    far: Synchronised<bool>,
    lasting: u8,
}

impl Domain {
    pub fn new(crosses_clocks: bool) -> Self {
        // The far side knows nothing of the power-on reset yet, but its own covers for that.
        let (near, far) = (Synchronised([true; 2]), Synchronised([false; 2]));
        let crossing = ResetCrossing {
            was_reset: true,
            pending: PENDING_EDGES,
            near,
            far,
            lasting: LASTING_EDGES,
        };
        Domain { crossing: crosses_clocks.then_some(crossing), has_run: false }
    }

    /// Whether the ends of its FIFOs that are on the network's clock are in reset.
    pub fn holds_near_ends(&self) -> bool {
        self.crossing.as_ref().is_some_and(|crossing| crossing.near.now())
    }

    #[inline]
    pub fn resets(&self, id: DomainId, inputs: &Inputs) -> Resets {
        let is_high = id != DomainId::NETWORK && inputs.resets.has(id);
        let discards = is_high && self.has_run;
        match &self.crossing {
            None => Resets { flushes: inputs.is_reset(), is_own: is_high, discards },
            Some(crossing) => Resets {
                flushes: crossing.far.now(),
                is_own: is_high || crossing.lasting > 0,
                discards,
            },
        }
    }

    pub fn step(&mut self, id: DomainId, inputs: &Inputs) {
        if inputs.ticks.has(id) {
            let resets = self.resets(id, inputs);
            self.has_run = !resets.flushes && (self.has_run || !resets.is_own);
        }
        if let Some(crossing) = &mut self.crossing {
            crossing.step(id, inputs);
        }
    }
}

impl ResetCrossing {
    fn step(&mut self, id: DomainId, inputs: &Inputs) {
        let is_pending = self.pending > 0;
        if inputs.ticks.has(id) {
            self.far.sample(is_pending);
            self.pending = self.pending.saturating_sub((!self.was_reset).into());
            self.lasting =
                if inputs.resets.has(id) { LASTING_EDGES } else { self.lasting.saturating_sub(1) };
        }
        if inputs.ticks.has(DomainId::NETWORK) {
            self.near.sample(is_pending);
            self.was_reset = inputs.is_reset();
        }
        if inputs.is_reset() {
            (self.near, self.pending) = (Synchronised([true; 2]), PENDING_EDGES);
        }
    }
}
