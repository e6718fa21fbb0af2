//! Which of the default promises a network keeps.

use super::{Network, full_rate_depth};
use crate::{
    counted,
    mechanisms::{Arbiter, Switching},
};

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
        given_up.extend(self.lost_rate().into_iter().map(|cause| format!("full rate: {cause}")));
        given_up
    }

    /// Whether its links' buffers are too shallow for a flit in every cycle.
    pub fn has_shallow_buffers(&self) -> bool {
        let needed = full_rate_depth(&self.mechanisms, &self.stages);
        (1..needed).contains(&self.buffer_depth) && self.built_channels().next().is_some()
    }

    /// Each reason why one flow alone does not move a flit in every cycle.
    fn lost_rate(&self) -> Vec<String> {
        let mechanisms = &self.mechanisms;
        let (depth, needed) = (self.buffer_depth, full_rate_depth(mechanisms, &self.stages));
        let shallow = self.has_shallow_buffers().then(|| match mechanisms.needs_room() {
            true => format!("with router.buffer_depth = {depth}, below {needed}, a packet can wait for the credits of the one before"),
            false => format!("with router.buffer_depth = {depth}, a VC carries a flit in {depth} of every {needed} cycles"),
        });
        let pause = match () {
            _ if mechanisms.switching == Switching::Circuit => Some(
                "each packet first waits for its probe to reach the receiver, and for the answer",
            ),
            _ if mechanisms.drops() => Some("each packet waits for the answer to the one before"),
            _ if mechanisms.claims_vcs() => Some(
                "a VC is idle for a cycle or more between two packets, so single flits get half the rate at most",
            ),
            _ if mechanisms.deflects() => {
                Some("senders pause for the network to drain, once a link has been busy for long")
            }
            _ => None,
        };
        let copies = mechanisms
            .has_groups
            .then_some("a router sends the copies of a group's packet one after another");
        shallow.into_iter().chain([pause, copies].into_iter().flatten().map(String::from)).collect()
    }

    /// Whether the packets between two endpoints keep their order.
    pub fn keeps_order(&self) -> bool {
        !(self.policy.allows_overtaking()
            || self.mechanisms.is_adaptive
            || self.mechanisms.has_groups && !self.mechanisms.in_order
            || self.mechanisms.deflects())
    }
}
