//! Which of the default promises a network keeps.

use super::{Network, full_rate_depth};
use crate::{counted, mechanisms::Arbiter};

impl Network {
    /// The default promises that the settings give up, each with its cause.
    pub fn gives_up(&self) -> Vec<String> {
        let mut given_up = Vec::new();
        if !self.keeps_order() {
            let cause = "with routing.in_order = false, packets between two endpoints can overtake each other";
            given_up.push(format!("order: {cause}"));
        }
        if let Some(limit) = self.mechanisms.packet_limit {
            let how = match self.mechanisms.in_order {
                true => "those of other senders can come between them",
                false => "each ends with tlast, while too_long pulses",
            };
            let limit = counted(limit, "flit");
            given_up.push(format!(
                "whole messages: one of more than {limit} is cut into packets, and {how}"
            ));
        }
        if self.mechanisms.arbiter == Arbiter::FixedPriority {
            let cause =
                "with router.arbiter = \"fixed-priority\", an earlier input can starve a later";
            given_up.push(format!("fairness: {cause}"));
        }
        if self.mechanisms.deflects() {
            given_up.push("shortest routes: a flit that is deflected goes round its ring".into());
            let cause =
                "flits on a ring go first, so a sender may get in only when the network is drained";
            given_up.push(format!("fairness: {cause}"));
        }
        if self.has_priority {
            let cause =
                "with router.class_arbiter = \"priority\", a higher class can starve a lower";
            given_up.push(format!("fairness: {cause}"));
        }
        if let Some(lengths) = self.lengths.filter(|own| own.stretch > 1.0) {
            given_up.push(format!(
                "shortest routes: they are {:.3} times as long on average, and {:.2} times at worst",
                lengths.stretch, lengths.max_stretch
            ));
        }
        let (depth, needed) = (self.buffer_depth, full_rate_depth(&self.stages));
        if (1..needed).contains(&depth) && self.built_channels().next().is_some() {
            given_up.push(format!(
                "full rate: with router.buffer_depth = {depth}, a VC carries a flit in {depth} of \
                 every {needed} cycles"
            ));
        }
        given_up
    }

    /// Whether the packets between two endpoints keep their order.
    pub fn keeps_order(&self) -> bool {
        !(self.policy.allows_overtaking()
            || self.mechanisms.is_adaptive
            || self.mechanisms.has_groups && !self.mechanisms.in_order
            || self.mechanisms.deflects())
    }
}
