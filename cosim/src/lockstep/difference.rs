//! Where two values differ, in words.

use flitwise_network::Network;

use crate::{bits, payloads};

/// A field and its two values.
pub struct Difference {
    pub field: String,
    pub model: String,
    pub rtl: String,
}

impl Difference {
    #[inline]
    pub fn of<T: PartialEq + ToString>(field: &str, model: T, rtl: T) -> Result<(), Box<Self>> {
        if model == rtl {
            return Ok(());
        }
        Err(Box::new(Difference {
            field: field.into(),
            model: model.to_string(),
            rtl: rtl.to_string(),
        }))
    }

    /// For vectors that have a bit for each VC.
    #[inline]
    pub fn of_vcs(field: &str, model: u32, rtl: u32) -> Result<(), Box<Self>> {
        if model == rtl {
            return Ok(());
        }
        let show = |mask: u32| {
            let vcs: Vec<_> =
                (0..32).filter(|vc| mask >> vc & 1 != 0).map(|vc| format!("VC {vc}")).collect();
            if vcs.is_empty() { "none".into() } else { vcs.join(" and ") }
        };
        Err(Box::new(Difference { field: field.into(), model: show(model), rtl: show(rtl) }))
    }

    /// For payloads in pieces. `prefix` is that of the ports' names; a link's have none, and no `t`.
    #[inline]
    pub fn of_payload(
        (network, prefix): (&Network, &str),
        model: impl Iterator<Item = u32> + Clone,
        rtl: impl Iterator<Item = u32> + Clone,
    ) -> Result<(), Box<Self>> {
        let mut differences =
            model.clone().zip(rtl.clone()).map(|(model, rtl)| model ^ rtl).enumerate();
        let Some((place, bits)) = differences.find(|own| own.1 != 0) else { return Ok(()) };
        let pieces = payloads::pieces(network);
        let (own, name) = (pieces[place], network.payload()[pieces[place].field].name);
        let name = if prefix.is_empty() { name.trim_start_matches('t') } else { name };
        let show = |values: Vec<u32>| {
            bits::hex(
                pieces
                    .iter()
                    .zip(values)
                    .filter(|piece| piece.0.field == own.field)
                    .map(|piece| piece.1),
            )
        };
        let field = format!("{prefix}{name}, first at bit {}", own.start + bits.trailing_zeros());
        Err(Box::new(Difference { field, model: show(model.collect()), rtl: show(rtl.collect()) }))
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
