//! A board: its description, checked, and its pin file.

use std::path::{Path, PathBuf};

use flitwise_generator::File;
use flitwise_host::files;
use flitwise_network::{
    ConfigError,
    config::{Source, nearest, plain_word, spelling_fault},
};
use serde::Deserialize;
use toml::Spanned;

use crate::{Error, Part, embedded::BOARDS};

const MAX_FILE_BYTES: u64 = 1 << 20;
/// Below this the UART's rate is too far off.
const SLOWEST_MHZ: f64 = 3.0;
const FASTEST_MHZ: f64 = 400.0;
const MOST_LEDS: u32 = 64;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Description {
    part: Spanned<String>,
    package: Option<Spanned<String>>,
    speed: Option<Spanned<u8>>,
    series: Option<Spanned<String>>,
    pins: String,
    clock_mhz: Spanned<f64>,
    #[serde(default)]
    clock_is_pll_pad: bool,
    leds: Spanned<u32>,
    leds_active: Option<Spanned<String>>,
    button_active: Option<Spanned<String>>,
    uart: Option<bool>,
    #[serde(default)]
    held_high: Vec<Spanned<String>>,
    loader: Option<Spanned<String>>,
}

/// A board that bitstreams can be built for.
#[derive(Clone, Debug)]
pub struct Board {
    /// As `--board` was given it.
    pub name: String,
    /// Its FPGA.
    pub part: Part,
    /// Its oscillator.
    pub clock_mhz: f64,
    /// Its name for `openFPGALoader -b`.
    loader: Option<String>,
    /// The pin file, under the name that it has in a build.
    pub(crate) pins: File,
    /// What messages call the pin file.
    pub(crate) pins_origin: String,
    pub(crate) clock_is_pll_pad: bool,
    /// How many LEDs it has.
    pub leds: u32,
    pub(crate) leds_are_active_low: bool,
    /// If there is a button, whether it is active low.
    pub(crate) button: Option<bool>,
    /// Whether it has a UART.
    pub has_uart: bool,
    /// The pins that every design must drive high.
    pub(crate) held_high: Vec<String>,
}

struct Checker<'a>(&'a Source);

impl Checker<'_> {
    fn refuse<T>(&self, value: &Spanned<T>, cause: &str, hint: Option<&str>) -> ConfigError {
        self.0.error(Some(value.span()), cause, hint)
    }

    /// A value that goes to a tool, which must not take it for an option.
    fn word<'v>(&self, value: &'v Spanned<String>) -> Result<&'v str, ConfigError> {
        let word = value.get_ref().trim();
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_/:.".contains(c);
        if word.starts_with(|c: char| c.is_ascii_alphanumeric()) && word.chars().all(is_plain) {
            return Ok(word);
        }
        let cause = "this must start with a letter or a digit, and have only those and `-_/:.`";
        Err(self.refuse(value, cause, None))
    }

    /// A name that becomes a port of the top module.
    fn pin(&self, name: &Spanned<String>) -> Result<String, ConfigError> {
        match spelling_fault(name.get_ref()) {
            Some(fault) => Err(self.refuse(name, &format!("a pin's name {fault}"), None)),
            None => Ok(name.get_ref().clone()),
        }
    }

    fn is_active_low(&self, level: &Spanned<String>) -> Result<bool, ConfigError> {
        match &*plain_word(level.get_ref()) {
            "high" => Ok(false),
            "low" => Ok(true),
            _ => Err(self.refuse(level, "the active level must be \"high\" or \"low\"", None)),
        }
    }

    fn part(&self, board: &Description) -> Result<Part, ConfigError> {
        let name = self.word(&board.part)?;
        let lacks = |key: &str, example: &str| {
            let hint = format!("for example `{key} = \"{example}\"`");
            self.refuse(&board.part, &format!("this part needs a `{key}`"), Some(&hint))
        };
        if name.to_uppercase().starts_with("GW") {
            let series = board.series.as_ref().ok_or_else(|| lacks("series", "GW2A-18C"))?;
            let cause = "`series` must start with GW1N, GW2A or GW5A";
            return Part::gowin(name, self.word(series)?)
                .ok_or_else(|| self.refuse(series, cause, None));
        }
        let package = board.package.as_ref().ok_or_else(|| lacks("package", "CABGA381"))?;
        let speed = match &board.speed {
            Some(speed) if !(6..=8).contains(speed.get_ref()) => {
                return Err(self.refuse(speed, "`speed` must be 6, 7 or 8", None));
            }
            speed => speed.as_ref().map_or(6, |speed| *speed.get_ref()),
        };
        Part::lattice(name, self.word(package)?, speed).ok_or_else(|| {
            let names = Part::lattice_names().join("`, `");
            let hint = format!("the choices are `{names}`, and Gowin's, which start with `GW`");
            self.refuse(&board.part, "unknown part", Some(&hint))
        })
    }
}

impl Board {
    /// The names of the boards that are built in.
    pub fn names() -> Vec<&'static str> {
        BOARDS.iter().map(|board| board.name).collect()
    }

    /// The clock of a design on this board, with or without its PLL.
    pub(crate) fn design_mhz(&self, pll_mhz: Option<f64>) -> f64 {
        pll_mhz.unwrap_or(self.clock_mhz)
    }

    /// The command that loads a bitstream, without the file's name.
    pub fn load_command(&self) -> String {
        let board = self.loader.as_ref().map(|name| format!(" -b {name}"));
        format!("openFPGALoader{}", board.unwrap_or_default())
    }

    /// What that command writes, in words. openFPGALoader reaches an iCE40 only through its flash.
    pub fn load_target(&self) -> &'static str {
        match self.part.family.name {
            "ice40" => "the board's flash, in place of what is there",
            _ => "the FPGA's SRAM, until the power is cut",
        }
    }

    /// A built-in board, or else the one that a file describes. The paths of the files that are
    /// read are added to `inputs`.
    pub fn find(name: &Path, inputs: &mut Vec<PathBuf>) -> Result<Self, Error> {
        let text = name.to_string_lossy();
        if let Some(known) = BOARDS.iter().find(|board| board.name == plain_word(&text)) {
            let source = Source { name: known.name.into(), text: known.description.into() };
            return Board::parse(&source, |file| {
                Ok((format!("constraints/{file}"), known.pins.into()))
            });
        }
        if !name.exists() && name.extension().is_none() && name.components().count() < 2 {
            let nearest = nearest(&plain_word(&text), Board::names());
            return Err(Error::UnknownBoard { name: text.into(), nearest, known: Board::names() });
        }
        let source =
            Source { name: text.into(), text: files::read_text(name, MAX_FILE_BYTES)?.into() };
        inputs.push(name.into());
        Board::parse(&source, |file| {
            let path = name.with_file_name("").join(file);
            let text = files::read_text(&path, MAX_FILE_BYTES)?;
            inputs.push(path.clone());
            Ok((path.display().to_string(), text))
        })
    }

    /// `read_pins` takes the name of the pin file, and gives where it is and its text.
    fn parse(
        source: &Source,
        read_pins: impl FnOnce(&str) -> Result<(String, String), Error>,
    ) -> Result<Self, Error> {
        let board: Description = toml::from_str(&source.text).map_err(|error| {
            let span = error.span().filter(|_| !error.message().starts_with("missing field"));
            source.error(span, error.message(), misspelling(error.message()).as_deref())
        })?;
        let checker = Checker(source);
        let part = checker.part(&board)?;
        if !(SLOWEST_MHZ..=FASTEST_MHZ).contains(board.clock_mhz.get_ref()) {
            let cause = format!("`clock_mhz` must be from {SLOWEST_MHZ} to {FASTEST_MHZ}");
            return Err(checker.refuse(&board.clock_mhz, &cause, None).into());
        }
        if *board.leds.get_ref() > MOST_LEDS {
            let cause = format!("`leds` is past its limit of {MOST_LEDS}");
            return Err(checker.refuse(&board.leds, &cause, None).into());
        }
        let level =
            |level: &Option<_>| level.as_ref().map(|is| checker.is_active_low(is)).transpose();
        let loader = board.loader.as_ref().map(|loader| checker.word(loader)).transpose()?;
        let held_high =
            board.held_high.iter().map(|pin| checker.pin(pin)).collect::<Result<_, _>>()?;
        let (pins_origin, pins) = read_pins(&board.pins)?;
        // To nextpnr, a vector of one bit has no index.
        let is_lone = *board.leds.get_ref() == 1;
        let lone_led = |line: &str| line.replace("led[0]", if is_lone { "led" } else { "led[0]" });
        Ok(Board {
            name: source.name.clone(),
            clock_mhz: board.clock_mhz.into_inner(),
            loader: loader.map(String::from),
            pins: File {
                name: part.flow().pin_file.into(),
                text: pins.lines().map(|line| lone_led(line) + "\n").collect(),
            },
            pins_origin,
            clock_is_pll_pad: board.clock_is_pll_pad,
            leds: board.leds.into_inner(),
            leds_are_active_low: level(&board.leds_active)?.unwrap_or(false),
            button: level(&board.button_active)?,
            has_uart: board.uart.unwrap_or(true),
            held_high,
            part,
        })
    }
}

/// The nearest key, for a message that quotes an unknown one and then those that it expected.
fn misspelling(message: &str) -> Option<String> {
    let mut quoted = message.strip_prefix("unknown field ")?.split('`').skip(1).step_by(2);
    Some(format!("did you mean `{}`?", nearest(quoted.next()?, quoted)?))
}
