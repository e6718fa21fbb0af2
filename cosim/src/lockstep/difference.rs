//! Where two values differ, in words.

use flitwise_model::{Payloads, WordPlace};
use flitwise_network::Network;

use crate::bits;

/// A field and its two values.
pub struct Difference {
    pub field: String,
    pub model: String,
    pub rtl: String,
}

impl Difference {
    #[cold]
    #[inline(never)]
    pub fn new(field: &str, model: impl ToString, rtl: impl ToString) -> Box<Self> {
        Box::new(Difference { field: field.into(), model: model.to_string(), rtl: rtl.to_string() })
    }

    #[inline(always)]
    pub fn of<T: PartialEq + ToString>(field: &str, model: T, rtl: T) -> Result<(), Box<Self>> {
        if model == rtl { Ok(()) } else { Err(Self::new(field, model, rtl)) }
    }

    /// For payloads in words. `prefix` is that of the ports' names; a link's have none, and no `t`.
    #[inline(always)]
    pub fn of_payload(
        names: (&Network, &str),
        model: impl Iterator<Item = u32> + Clone,
        rtl: impl Iterator<Item = u32> + Clone,
    ) -> Result<(), Box<Self>> {
        let mut differences =
            model.clone().zip(rtl.clone()).map(|(model, rtl)| model ^ rtl).enumerate();
        let Some((place, bits)) = differences.find(|&(_, bits)| bits != 0) else { return Ok(()) };
        Err(Self::in_payload(names, (place, bits), model.collect(), rtl.collect()))
    }

    /// `place` is the first word that differs, in `bits`.
    #[cold]
    fn in_payload(
        (network, prefix): (&Network, &str),
        (place, bits): (usize, u32),
        model: Vec<u32>,
        rtl: Vec<u32>,
    ) -> Box<Self> {
        let places = Payloads::new(network).places().to_vec();
        let WordPlace { field, start, .. } = places[place];
        let name = network.payload()[field].name;
        let name = if prefix.is_empty() { name.trim_start_matches('t') } else { name };
        let show = |words: Vec<u32>| {
            let of_field = places.iter().zip(words).filter(|(place, _)| place.field == field);
            bits::hex(of_field.map(|(_, word)| word))
        };
        let field = format!("{prefix}{name}, first at bit {}", start + bits.trailing_zeros());
        Self::new(&field, show(model), show(rtl))
    }
}

/// A bit for each VC.
pub struct Vcs(pub u32);

impl std::fmt::Display for Vcs {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let vcs = (0..u32::BITS).filter(|vc| self.0 >> vc & 1 != 0).map(|vc| format!("VC {vc}"));
        f.write_str(&if self.0 == 0 { "none".into() } else { Vec::from_iter(vcs).join(" and ") })
    }
}

/// A value that displays in hexadecimal, unless it has one digit.
#[derive(PartialEq)]
pub struct Hex(pub u64);

impl std::fmt::Display for Hex {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        if self.0 < 10 { write!(f, "{}", self.0) } else { write!(f, "{:#x}", self.0) }
    }
}
