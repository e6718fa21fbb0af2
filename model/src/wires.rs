//! The levels on a bus, and what they mean.

use std::fmt::{self, Display, Formatter};

use flitwise_network::interface::bus::Signal;

/// What one side drives onto a bus. A wire that is not set may be anything.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Wires {
    values: [u64; Signal::ALL.len()],
    driven: u32,
}

impl Wires {
    /// Every wire low.
    pub const IDLE: Wires = Wires { values: [0; Signal::ALL.len()], driven: u32::MAX };

    /// Drives a wire.
    pub fn set(&mut self, signal: Signal, value: impl Into<u64>) {
        self.values[signal as usize] = value.into();
        self.driven |= 1 << signal as u32;
    }

    /// A wire's value, if it is set.
    pub fn driven(&self, signal: Signal) -> Option<u64> {
        (self.driven >> signal as u32 & 1 != 0).then(|| self.get(signal))
    }

    pub(crate) fn get(&self, signal: Signal) -> u64 {
        self.values[signal as usize]
    }

    pub(crate) fn is_high(&self, signal: Signal) -> bool {
        self.get(signal) != 0
    }

    /// Drives the wires that say what a request is: those of an AXI channel, or of Wishbone.
    pub(crate) fn show(&mut self, valid: Signal, request: &Request) {
        let Request { is_write, address, prot, strobes, data } = *request;
        let (address, prot, strobes) = (address.into(), prot.into(), strobes.into());
        let wires: &[(Signal, u64)] = match valid {
            Signal::AwValid => &[(Signal::AwAddr, address), (Signal::AwProt, prot)],
            Signal::WValid => &[(Signal::WData, data), (Signal::WStrb, strobes)],
            Signal::ArValid => &[(Signal::ArAddr, address), (Signal::ArProt, prot)],
            _ => &[
                (Signal::We, is_write.into()),
                (Signal::Adr, address),
                (Signal::Sel, strobes),
                (Signal::DatW, data),
            ][..3 + usize::from(is_write)],
        };
        self.set(valid, true);
        for &(signal, value) in wires {
            self.set(signal, value);
        }
    }

    /// The request on those wires. An AXI read is of all of the `bytes`.
    pub(crate) fn request(&self, valid: Signal, bytes: u32) -> Request {
        use Signal::*;
        let (is_write, [address, prot, strobes, data]) = match valid {
            ArValid => (false, [self.get(ArAddr), self.get(ArProt), (1 << bytes) - 1, 0]),
            Stb => (self.is_high(We), [self.get(Adr), 0, self.get(Sel), self.get(DatW)]),
            _ => (true, [AwAddr, AwProt, WStrb, WData].map(|signal| self.get(signal))),
        };
        let data = if is_write { data } else { 0 };
        Request {
            is_write,
            address: address as u32,
            prot: prot as u8,
            strobes: strobes as u8,
            data,
        }
    }
}

/// A read or a write.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Request {
    pub is_write: bool,
    pub address: u32,
    pub prot: u8,
    pub strobes: u8,
    /// Zero in a read.
    pub data: u64,
}

impl Request {
    /// As a Wishbone target with words of `bytes` sees it.
    pub fn on_wishbone(self, bytes: u32) -> Self {
        Request { address: self.address & !(bytes - 1), prot: 0, ..self }
    }
}

/// Its answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Reply {
    pub is_write: bool,
    /// As AXI's `resp` has it.
    pub status: u8,
    pub data: u64,
}

impl Reply {
    pub const OKAY: u8 = 0;
    pub const TARGET_ERROR: u8 = 2;
    pub const UNMAPPED: u8 = 3;

    pub fn failure(is_write: bool, status: u8) -> Self {
        Reply { is_write, status, data: 0 }
    }

    pub fn is_error(&self) -> bool {
        self.status >= Reply::TARGET_ERROR
    }
}

impl Display for Request {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Request { is_write, address, prot, strobes, data } = self;
        let kind = if *is_write { format!("a write of {data:#x} to") } else { "a read of".into() };
        write!(f, "{kind} {address:#010x} with strobes {strobes:#x} and prot {prot}")
    }
}

impl Display for Reply {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(["OKAY", "EXOKAY", "SLVERR", "DECERR"][usize::from(self.status % 4)])?;
        if self.is_write { Ok(()) } else { write!(f, " with {:#x}", self.data) }
    }
}
