//! Which of the default promises a network keeps.

use super::Network;
use crate::{config::keys, counted, link::Link, router::Arbiter};

impl Network {
    /// The default promises that the settings give up, each with its cause.
    pub fn gives_up(&self) -> Vec<String> {
        let (plane, mut given_up) = (&self.plane, Vec::new());
        if !plane.keeps_order() {
            let cause = "with routing.in_order = false, packets between two endpoints can overtake each other";
            given_up.push(format!("order: {cause}"));
        }
        if let Some(packetiser) = self.packetiser {
            let how = match packetiser.joins() {
                true => "those of other senders can come between them",
                false => "each ends with tlast, while too_long pulses",
            };
            let limit = counted(packetiser.max_flits, "flit");
            given_up.push(format!(
                "whole messages: one of more than {limit} is cut into packets, and {how}"
            ));
        }
        if plane.family.arbiter() == Arbiter::FixedPriority {
            let cause =
                "with router.arbiter = \"fixed-priority\", an earlier input can starve a later";
            given_up.push(format!("fairness: {cause}"));
        }
        if plane.family.deflects() {
            given_up.push("shortest routes: a flit that is deflected goes round its ring".into());
            let cause =
                "flits on a ring go first, so a sender may get in only when the network is drained";
            given_up.push(format!("fairness: {cause}"));
        }
        if plane.has_priority {
            let cause =
                "with router.class_arbiter = \"priority\", a higher class can starve a lower";
            given_up.push(format!("fairness: {cause}"));
        }
        if let Some(lengths) = plane.detours() {
            given_up.push(format!(
                "shortest routes: they are {:.3} times as long on average, and {:.2} times at worst",
                lengths.stretch, lengths.max_stretch
            ));
        }
        given_up.extend(self.lost_rate().into_iter().map(|cause| format!("full rate: {cause}")));
        given_up
    }

    /// Each reason why one flow alone does not move a flit in every cycle.
    fn lost_rate(&self) -> Vec<String> {
        let family = self.plane.family;
        let mut causes =
            Vec::from_iter(self.plane.shallowest_link().map(|link| self.lacks_depth(link)));
        if family.sets_up_circuits() {
            causes.push("each packet first waits for its probe to reach the receiver, and for the acknowledgement".into());
        } else if family.drops() {
            causes.push("each packet waits for the acknowledgement of the one before".into());
        } else if family.allocates_per_packet() {
            causes.push("a VC is idle for a cycle or more between two packets, so single flits get half the rate at most".into());
        } else if family.deflects() {
            causes.push(
                "senders pause for the network to drain, once a link has been busy for long".into(),
            );
        }
        if family.multicasts() {
            causes.push("a router sends the copies of a group's packet one after another".into());
        }
        causes
    }

    fn lacks_depth(&self, link: Link) -> String {
        let (depth, needed) = (link.depth(), link.full_rate_depth(self.plane.family));
        let is_usual = self.settings.get(keys::BUFFER_DEPTH) == Some(&depth.into());
        let key = if is_usual { keys::BUFFER_DEPTH.name } else { keys::link::DEPTH.name };
        match self.plane.family.packet_room() {
            Some(_) => format!(
                "with {key} = {depth}, below {needed}, a packet can wait for the credits of the one before"
            ),
            None => format!(
                "with {key} = {depth}, a VC carries a flit in {depth} of every {needed} cycles"
            ),
        }
    }
}
