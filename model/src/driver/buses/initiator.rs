//! An initiator that makes random requests, and uses the freedoms that its bus gives it.

use flitwise_network::{
    EndpointId, Network,
    interface::bus::{Protocol, Signal},
};

use super::{Dice, accounts::Accounts};
use crate::wires::{Reply, Request, Wires};

/// The channels of an AXI request, each as its valid and its ready.
const READ: &[[Signal; 2]] = &[[Signal::ArValid, Signal::ArReady]];
const WRITE: &[[Signal; 2]] =
    &[[Signal::AwValid, Signal::AwReady], [Signal::WValid, Signal::WReady]];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Later,
    Offered,
    Taken,
}

/// A request that the bridge has not taken whole.
#[derive(Clone, Copy)]
struct Making {
    request: Request,
    made: u64,
    parts: [Part; 2],
}

/// What an AXI initiator holds back until something else is done. Each would deadlock a bridge
/// that kept reads and writes in one queue.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Quirk {
    None,
    WriteRepliesAfterReads,
    ReadRepliesAfterWrites,
    WriteDataAfterReads,
}

pub struct Initiator {
    id: EndpointId,
    protocol: Protocol,
    dice: Dice,
    bytes: u32,
    map: Vec<(EndpointId, u32, u32)>,
    /// The place in `map` of the last request. Most go there again, so that several are under way.
    favourite: usize,
    /// A read and a write; Wishbone has either in the first place.
    making: [Option<Making>; 2],
    quirk: Quirk,
    /// It could have done something at this edge, and chance kept it from it.
    is_dawdling: bool,
}

impl Initiator {
    pub fn new(network: &Network, id: EndpointId, protocol: Protocol, dice: Dice) -> Self {
        let (bytes, map) = (network.buses().width / 8, network.address_map(id).collect());
        Initiator {
            id,
            protocol,
            dice,
            bytes,
            map,
            favourite: 0,
            making: [None; 2],
            quirk: Quirk::None,
            is_dawdling: false,
        }
    }

    pub fn has_request(&self) -> bool {
        self.making.iter().any(Option::is_some)
    }

    pub fn reset(&mut self, accounts: &mut Accounts) {
        self.making = [None; 2];
        accounts.give_up(self.id);
    }

    fn address(&mut self) -> u32 {
        let is_astray = self.dice.hits(self.dice.misaddressed);
        if self.dice.below(4) == 0 {
            self.favourite = self.dice.below(self.map.len() as u32) as usize;
        }
        match (self.map.get(self.favourite), self.dice.below(8)) {
            (Some(&(_, first, _)), 0 | 1) if is_astray => first.wrapping_sub(1),
            (Some(&(_, _, last)), 2 | 3) if is_astray => last.wrapping_add(1),
            (Some(&(_, first, _)), 4 | 5) if is_astray => first ^ 1 << self.dice.below(u32::BITS),
            (Some(&(_, first, _)), 0) => first,
            (Some(&(_, _, last)), 1) => last,
            (Some(&(_, first, last)), _) if !is_astray => first + self.dice.below(last - first + 1),
            _ => self.dice.word() as u32,
        }
    }

    fn draw(&mut self, is_write: bool, made: u64) -> Making {
        let (is_axi, all) = (self.protocol == Protocol::Axi4Lite, (1 << self.bytes) - 1);
        let request = Request {
            is_write,
            address: self.address(),
            prot: if is_axi { self.dice.below(8) as u8 } else { 0 },
            strobes: if is_axi && !is_write { all } else { self.dice.below(all + 1) } as u8,
            data: if is_write { self.dice.word() >> (u64::BITS - 8 * self.bytes) } else { 0 },
        };
        Making { request, made, parts: [Part::Later; 2] }
    }

    pub fn drive(&mut self, cycle: u64, makes_more: bool, accounts: &Accounts) -> Wires {
        self.is_dawdling = false;
        match self.protocol {
            Protocol::Axi4Lite => self.drive_axi(cycle, makes_more, accounts),
            _ => self.drive_wishbone(cycle, makes_more, accounts),
        }
    }

    fn drive_axi(&mut self, cycle: u64, makes_more: bool, accounts: &Accounts) -> Wires {
        let is_busy = [false, true].map(|kind| {
            self.making[usize::from(kind)].is_some() || accounts.awaits(self.id, Some(kind))
        });
        let mut wires = Wires::default();
        for (kind, channels) in [READ, WRITE].into_iter().enumerate() {
            if self.making[kind].is_none() && makes_more && self.dice.hits(self.dice.load / 2) {
                self.making[kind] = Some(self.draw(kind == 1, cycle));
            }
            for (part, &[valid, _]) in channels.iter().enumerate() {
                wires.set(valid, false);
                let Some(making) = &mut self.making[kind] else { continue };
                let is_withheld =
                    part == 1 && self.quirk == Quirk::WriteDataAfterReads && is_busy[0];
                if making.parts[part] == Part::Later && !is_withheld {
                    self.is_dawdling = true;
                    making.parts[part] =
                        if self.dice.offers() { Part::Offered } else { Part::Later };
                }
                (making.parts[part] == Part::Offered).then(|| wires.show(valid, &making.request));
            }
        }
        let withholds = [
            (Quirk::ReadRepliesAfterWrites, is_busy[1]),
            (Quirk::WriteRepliesAfterReads, is_busy[0]),
        ];
        for (ready, (quirk, is_other_busy)) in
            [Signal::RReady, Signal::BReady].into_iter().zip(withholds)
        {
            let is_withheld = self.quirk == quirk && is_other_busy;
            wires.set(ready, !is_withheld && self.dice.accepts());
        }
        wires
    }

    fn drive_wishbone(&mut self, cycle: u64, makes_more: bool, accounts: &Accounts) -> Wires {
        let (mut wires, awaits) = (Wires::default(), accounts.awaits(self.id, None));
        if self.making[0].is_none() && makes_more && self.dice.hits(self.dice.load) {
            let is_write = self.dice.below(2) == 0;
            self.making[0] = Some(self.draw(is_write, cycle));
        }
        // Now and then it ends a cycle early.
        let gives_up = makes_more && self.dice.hits(self.dice.sink_stall / 64);
        wires.set(Signal::Cyc, !gives_up && (self.has_request() || awaits || !self.dice.offers()));
        wires.set(Signal::Stb, false);
        if let Some(making) = self.making[0].filter(|_| !gives_up) {
            wires.show(Signal::Stb, &making.request);
        }
        wires
    }

    /// Says whether anything moved, or only chance kept it from moving.
    pub fn observe(
        &mut self,
        driven: &Wires,
        bridge: &Wires,
        accounts: &mut Accounts,
    ) -> Result<bool, String> {
        match self.protocol {
            Protocol::Axi4Lite => self.observe_axi(driven, bridge, accounts),
            _ => self.observe_wishbone(driven, bridge, accounts),
        }
    }

    fn observe_axi(
        &mut self,
        driven: &Wires,
        bridge: &Wires,
        accounts: &mut Accounts,
    ) -> Result<bool, String> {
        let mut is_active = self.is_dawdling;
        let replies = [
            ([Signal::RValid, Signal::RReady, Signal::RResp], Quirk::ReadRepliesAfterWrites),
            ([Signal::BValid, Signal::BReady, Signal::BResp], Quirk::WriteRepliesAfterReads),
        ];
        for (kind, ([valid, ready, status], quirk)) in replies.into_iter().enumerate() {
            let is_other_busy =
                self.making[1 - kind].is_some() || accounts.awaits(self.id, Some(kind == 0));
            is_active |= bridge.is_high(valid) && (self.quirk != quirk || !is_other_busy);
            if bridge.is_high(valid) && driven.is_high(ready) {
                accounts.reply(
                    self.id,
                    Some(kind == 1),
                    bridge.get(status) as u8,
                    bridge.get(Signal::RData),
                )?;
                self.change_quirk();
            }
        }
        for (slot, channels) in self.making.iter_mut().zip([READ, WRITE]) {
            let Some(making) = slot else { continue };
            for (part, &[valid, ready]) in making.parts.iter_mut().zip(channels) {
                if driven.is_high(valid) && bridge.is_high(ready) {
                    (*part, is_active) = (Part::Taken, true);
                }
            }
            if making.parts[..channels.len()].iter().all(|part| *part == Part::Taken) {
                accounts.ask(self.id, making.request, making.made);
                *slot = None;
            }
        }
        Ok(is_active)
    }

    /// Only a reply changes it, so that no change frees a bridge that is stuck.
    fn change_quirk(&mut self) {
        let quirks = [
            Quirk::WriteRepliesAfterReads,
            Quirk::ReadRepliesAfterWrites,
            Quirk::WriteDataAfterReads,
        ];
        if self.dice.below(8) == 0 {
            let has_one = self.dice.hits(self.dice.sink_stall);
            self.quirk = if has_one { quirks[self.dice.below(3) as usize] } else { Quirk::None };
        }
    }

    fn observe_wishbone(
        &mut self,
        driven: &Wires,
        bridge: &Wires,
        accounts: &mut Accounts,
    ) -> Result<bool, String> {
        let (is_error, is_classic) =
            (bridge.is_high(Signal::Err), self.protocol == Protocol::Wishbone);
        let is_answered = is_error || bridge.is_high(Signal::Ack);
        if is_error && bridge.is_high(Signal::Ack) {
            return Err("ack and err are high together".into());
        } else if !driven.is_high(Signal::Cyc) {
            self.reset(accounts);
        }
        // A classic request is under way from its first strobe, which stays up until the reply.
        let is_taken = is_classic || !bridge.is_high(Signal::Stall);
        let new =
            self.making[0].as_mut().filter(|making| is_taken && making.parts[0] != Part::Taken);
        let has_asked = new.is_some();
        if let Some(making) = new {
            making.parts[0] = Part::Taken;
            accounts.ask(self.id, making.request, making.made);
        }
        self.making[0].take_if(|_| if is_classic { is_answered } else { is_taken });
        if is_answered {
            let status = if is_error { Reply::TARGET_ERROR } else { Reply::OKAY };
            accounts.reply(self.id, None, status, bridge.get(Signal::DatR))?;
        }
        Ok(has_asked || is_answered)
    }
}
