//! The settings of a part's PLL for a clock. The limits are those of `icepll`, and of the ECP5's
//! data sheet as LiteX has them.

use std::ops::RangeInclusive;

use crate::{Board, Error};

/// A clock may be this much faster than asked, so that 33.33 MHz finds 100/3.
const ROUNDING: f64 = 1.001;

/// The dividers of a PLL, each as the ratio that it divides by.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pll {
    /// The clock that it makes.
    pub mhz: f64,
    /// Between the oscillator and the phase detector.
    pub reference: u32,
    /// In the loop.
    pub feedback: u32,
    /// Between the VCO and the output.
    pub output: u32,
    /// Where an ECP5's loop runs through an output of its own: between the VCO and that one.
    pub loop_output: Option<u32>,
}

fn within(range: RangeInclusive<f64>, mhz: f64) -> Option<f64> {
    range.contains(&mhz).then_some(mhz)
}

fn ecp5_detector(input_mhz: f64, reference: u32) -> Option<f64> {
    within(10.0..=400.0, input_mhz / f64::from(reference))
}

/// An ECP5 takes its feedback from an output, which so runs at a multiple of the phase detector.
fn ecp5(input_mhz: f64, reference: u32, feedback: u32) -> Option<Pll> {
    let mhz = within(10.0..=400.0, ecp5_detector(input_mhz, reference)? * f64::from(feedback))?;
    let output = (600.0 / mhz).round() as u32;
    within(400.0..=800.0, mhz * f64::from(output))?;
    (feedback <= 80).then_some(Pll { mhz, reference, feedback, output, loop_output: None })
}

/// For the clocks between those, a second output divides the VCO in its own way.
fn ecp5_second_output(
    input_mhz: f64,
    reference: u32,
    loop_output: u32,
    output: u32,
) -> Option<Pll> {
    let vco = within(400.0..=800.0, ecp5_detector(input_mhz, reference)? * f64::from(loop_output))?;
    let mhz = within(10.0..=400.0, vco / f64::from(output))?;
    Some(Pll { mhz, reference, feedback: 1, output, loop_output: Some(loop_output) })
}

/// An iCE40 takes it from the VCO.
fn ice40(input_mhz: f64, reference: u32, feedback: u32, output: u32) -> Option<Pll> {
    let detector = within(10.0..=133.0, within(10.0..=133.0, input_mhz)? / f64::from(reference))?;
    let vco = within(533.0..=1066.0, detector * f64::from(feedback))?;
    let mhz = within(16.0..=275.0, vco / f64::from(output))?;
    (reference <= 16).then_some(Pll { mhz, reference, feedback, output, loop_output: None })
}

impl Pll {
    /// The fastest clock that a board can make without passing `mhz`.
    pub fn new(board: &Board, mhz: f64) -> Result<Self, Error> {
        let all = Pll::all(board);
        let bound = |pick: fn(f64, f64) -> f64| all.iter().map(|pll| pll.mhz).reduce(pick);
        let oscillator = board.clock_mhz;
        let cause = match (Pll::at_most(&all, mhz), bound(f64::min).zip(bound(f64::max))) {
            (Some(pll), Some((_, fastest))) if mhz <= fastest * 1.02 => return Ok(pll),
            (_, Some((slowest, fastest))) => {
                format!(
                    "this board's PLL makes {slowest} to {fastest} MHz, and its oscillator {oscillator}"
                )
            }
            (_, None) => format!(
                "this board runs from its oscillator, at {oscillator} MHz. Only the PLL of an ECP5, from \
                 10 MHz up, or of an iCE40, from 10 to 133 MHz, can make another clock"
            ),
        };
        Err(Error::Clock { mhz, cause })
    }

    /// Every clock that a board's PLL can make, the steadiest way to each first.
    pub fn all(board: &Board) -> Vec<Pll> {
        let input = board.clock_mhz;
        let ratios = (1..=128).flat_map(|reference| (1..=128).map(move |back| (reference, back)));
        match board.part.family.name {
            "ecp5" => {
                let first =
                    ratios.clone().filter_map(|(reference, back)| ecp5(input, reference, back));
                let second = ratios.flat_map(|(reference, back)| {
                    (1..=80).filter_map(move |output| {
                        ecp5_second_output(input, reference, back, output)
                    })
                });
                first.chain(second).collect()
            }
            "ice40" => ratios
                .flat_map(|(reference, back)| (1..=6).map(move |log| (reference, back, 1 << log)))
                .filter_map(|(reference, back, output)| ice40(input, reference, back, output))
                .collect(),
            _ => Vec::new(),
        }
    }

    /// The fastest of `all` that is no faster than `mhz`.
    pub fn at_most(all: &[Pll], mhz: f64) -> Option<Pll> {
        let slow_enough = all.iter().copied().filter(|pll| pll.mhz <= mhz * ROUNDING);
        let error = |pll: Pll| (pll.mhz - mhz).abs();
        slow_enough.reduce(|best, next| if error(next) < error(best) - 1e-9 { next } else { best })
    }

    /// An iCE40's `FILTER_RANGE`, which follows the phase detector's frequency.
    pub fn filter_range(&self, input_mhz: f64) -> usize {
        let detector = input_mhz / f64::from(self.reference);
        1 + [17.0, 26.0, 44.0, 66.0, 101.0].iter().filter(|&&bound| detector >= bound).count()
    }
}
