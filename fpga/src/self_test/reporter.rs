//! The hardware that shows the verdict, on two LEDs and as a line on a UART.
//!
//! A line is 64 slots, each the time of one character. A script says for each what to send, and
//! what one shift register of eight digits does meanwhile: in the eight slots before a number it
//! takes that number in, a bit at a time, and in the number's own eight it gives out the digits.

use rust_hdl::prelude::*;

/// The UART's bits a second, with eight data bits, no parity and one stop bit.
pub const BAUD: u32 = 115_200;

const SLOTS: usize = 64;
const DIGITS: usize = 8;
/// In the script, above the character: the digits take bits in.
const TAKES_IN: u64 = 1 << 7;
/// The same: the first digit is sent, in place of the character.
const GIVES_OUT: u64 = 1 << 8;

/// The line that is sent, without its CR and LF.
pub fn line(verdict: &str, [flits, cycles, signature]: [&str; 3]) -> String {
    format!("{verdict} flits={flits} cycles={cycles} signature={signature}")
}

/// Slots with no character leave the wire idle, which lets a receiver find the next line's start.
fn script(verdict: &str) -> ROM<Bits<9>, 6> {
    let text = line(verdict, [&*"#".repeat(DIGITS); 3]) + "\r\n";
    let slots = Vec::from_iter(format!("{text:\0>SLOTS$}").bytes());
    let step = |(at, &character): (usize, &u8)| match slots.get(at + DIGITS) {
        _ if character == b'#' => bits(GIVES_OUT),
        Some(b'#') => bits(TAKES_IN | u64::from(character)),
        _ => bits(character.into()),
    };
    slots.iter().enumerate().map(step).into()
}

/// Four bits of the shift register. With `decimal`, a shift doubles it as a decimal digit.
#[derive(LogicBlock)]
struct Digit {
    clock: Signal<In, Clock>,
    rst: Signal<In, Bit>,
    shift: Signal<In, Bit>,
    decimal: Signal<In, Bit>,
    carry_in: Signal<In, Bit>,
    carry_out: Signal<Out, Bit>,
    value: Signal<Out, Bits<4>>,
    adjusted: Signal<Local, Bits<4>>,
    /// Adds 3 to a digit of 5 or more, so that its double carries at 10.
    add_three: ROM<Bits<4>, 4>,
    held: DFF<Bits<4>>,
}

impl Default for Digit {
    fn default() -> Self {
        Digit {
            clock: Signal::default(),
            rst: Signal::default(),
            shift: Signal::default(),
            decimal: Signal::default(),
            carry_in: Signal::default(),
            carry_out: Signal::default(),
            value: Signal::default(),
            adjusted: Signal::default(),
            add_three: (0..10).map(|digit| bits(if digit < 5 { digit } else { digit + 3 })).into(),
            held: DFF::default(),
        }
    }
}

impl Logic for Digit {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, held);
        self.add_three.address.next = self.held.q.val();
        self.adjusted.next = self.held.q.val();
        if self.decimal.val() {
            self.adjusted.next = self.add_three.data.val();
        }
        if self.shift.val() {
            self.held.d.next =
                (self.adjusted.val() << 1) | bit_cast::<4, 1>(self.carry_in.val().into());
        }
        if self.rst.val() {
            self.held.d.next = 0.into();
        }
        self.carry_out.next = self.adjusted.val().get_bit(3);
        self.value.next = self.held.q.val();
    }
}

#[derive(LogicBlock)]
struct Reporter {
    clock: Signal<In, Clock>,
    rst: Signal<In, Bit>,
    /// The verdict and the numbers hold still from `done` until `again`.
    done: Signal<In, Bit>,
    passed: Signal<In, Bit>,
    flits: Signal<In, Bits<32>>,
    cycles: Signal<In, Bits<32>>,
    signature: Signal<In, Bits<32>>,
    /// A pulse at the end of a line that said pass.
    again: Signal<Out, Bit>,
    pass_led: Signal<Out, Bit>,
    fail_led: Signal<Out, Bit>,
    uart_tx: Signal<Out, Bit>,

    last_of_bit: Constant<Bits<13>>,
    cycles_in_bit: DFF<Bits<13>>,
    /// A pulse for each bit on the UART.
    tick: DFF<Bit>,
    ticks_in_slot: DFF<Bits<4>>,
    slot: DFF<Bits<6>>,
    /// Counts lines, and so blinks.
    lines: DFF<Bits<7>>,
    has_passed: DFF<Bit>,
    has_failed: DFF<Bit>,
    ends_line: DFF<Bit>,

    pass_script: ROM<Bits<9>, 6>,
    fail_script: ROM<Bits<9>, 6>,
    step: DFF<Bits<9>>,
    /// Counts through the 96 bits of the three numbers.
    bits_taken: DFF<Bits<7>>,
    place: Signal<Local, Bits<5>>,
    next_bit: DFF<Bit>,
    shifts: DFF<Bit>,
    digits: [Digit; 8],
    digit_characters: ROM<Bits<7>, 4>,
    character: DFF<Bits<7>>,
    /// The bits still to send, inverted so that zero is an idle wire.
    frame: DFF<Bits<9>>,
}

impl Reporter {
    fn new(cycles_a_bit: u64) -> Self {
        Reporter {
            clock: Signal::default(),
            rst: Signal::default(),
            done: Signal::default(),
            passed: Signal::default(),
            flits: Signal::default(),
            cycles: Signal::default(),
            signature: Signal::default(),
            again: Signal::default(),
            pass_led: Signal::default(),
            fail_led: Signal::default(),
            uart_tx: Signal::default(),
            last_of_bit: Constant::new(bits(cycles_a_bit - 2)),
            cycles_in_bit: DFF::default(),
            tick: DFF::default(),
            ticks_in_slot: DFF::default(),
            slot: DFF::default(),
            lines: DFF::default(),
            has_passed: DFF::default(),
            has_failed: DFF::default(),
            ends_line: DFF::default(),
            pass_script: script("PASS"),
            fail_script: script("FAIL"),
            step: DFF::default(),
            bits_taken: DFF::default(),
            place: Signal::default(),
            next_bit: DFF::default(),
            shifts: DFF::default(),
            digits: Default::default(),
            digit_characters: "0123456789abcdef".bytes().map(|digit| bits(digit.into())).into(),
            character: DFF::default(),
            frame: DFF::default(),
        }
    }
}

impl Logic for Reporter {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, cycles_in_bit, tick, ticks_in_slot, slot, lines, ends_line);
        dff_setup!(self, clock, has_passed, has_failed);
        dff_setup!(self, clock, step, bits_taken, next_bit, shifts, character, frame);

        // Time. The first slot repeats until there is a verdict.
        self.cycles_in_bit.d.next = self.cycles_in_bit.q.val() + 1;
        self.tick.d.next = self.cycles_in_bit.q.val() == self.last_of_bit.val();
        self.ends_line.d.next = false;
        if self.tick.q.val() {
            self.cycles_in_bit.d.next = 0.into();
            self.ticks_in_slot.d.next = self.ticks_in_slot.q.val() + 1;
            if self.ticks_in_slot.q.val() == 9 {
                self.ticks_in_slot.d.next = 0.into();
                self.ends_line.d.next = self.slot.q.val().all();
                if self.done.val() {
                    self.slot.d.next = self.slot.q.val() + 1;
                }
            }
        }
        if self.ends_line.q.val() {
            self.lines.d.next = self.lines.q.val() + 1;
        }
        if self.done.val() {
            self.has_passed.d.next = self.passed.val();
            self.has_failed.d.next = !self.passed.val();
        }
        self.again.next = self.ends_line.q.val() & self.has_passed.q.val();
        self.pass_led.next = !self.has_failed.q.val() & !self.lines.q.val().get_bit(6);
        self.fail_led.next = !self.has_passed.q.val();

        // The digits. Bits 4 to 7 of a slot each shift them once.
        self.pass_script.address.next = self.slot.q.val();
        self.fail_script.address.next = self.slot.q.val();
        self.step.d.next = self.fail_script.data.val();
        if self.has_passed.q.val() {
            self.step.d.next = self.pass_script.data.val();
        }
        self.shifts.d.next = self.tick.q.val()
            & self.ticks_in_slot.q.val().get_bit(2)
            & self.step.q.val().get_bits::<2>(7).any();
        self.place.next = !self.bits_taken.q.val().get_bits::<5>(0);
        if self.bits_taken.q.val().get_bit(6) {
            self.next_bit.d.next = self.signature.val().get_bit(self.place.val().index());
        } else if self.bits_taken.q.val().get_bit(5) {
            self.next_bit.d.next = self.cycles.val().get_bit(self.place.val().index());
        } else {
            self.next_bit.d.next = self.flits.val().get_bit(self.place.val().index());
        }
        if self.shifts.q.val() & self.step.q.val().get_bit(7) {
            self.bits_taken.d.next = self.bits_taken.q.val() + 1;
        }
        for i in 0..8 {
            self.digits[i].clock.next = self.clock.val();
            self.digits[i].rst.next = self.rst.val();
            self.digits[i].shift.next = self.shifts.q.val();
            self.digits[i].decimal.next =
                self.step.q.val().get_bit(7) & !self.bits_taken.q.val().get_bit(6);
        }
        self.digits[0].carry_in.next = self.step.q.val().get_bit(7) & self.next_bit.q.val();
        for i in 1..8 {
            self.digits[i].carry_in.next = self.digits[i - 1].carry_out.val();
        }

        // The UART.
        self.digit_characters.address.next = self.digits[7].value.val();
        self.character.d.next = self.step.q.val().get_bits::<7>(0);
        if self.step.q.val().get_bit(8) {
            self.character.d.next = self.digit_characters.data.val();
        }
        if self.tick.q.val() {
            self.frame.d.next = self.frame.q.val() >> 1;
            if !self.ticks_in_slot.q.val().any() & self.character.q.val().any() {
                self.frame.d.next = !(bit_cast::<9, 7>(self.character.q.val()) << 1);
            }
        }
        self.uart_tx.next = !self.frame.q.val().get_bit(0);

        if self.rst.val() | self.ends_line.q.val() {
            self.bits_taken.d.next = 0.into();
        }
        if self.rst.val() {
            self.cycles_in_bit.d.next = 0.into();
            self.ticks_in_slot.d.next = 0.into();
            self.slot.d.next = 0.into();
            self.lines.d.next = 0.into();
            self.has_passed.d.next = false;
            self.has_failed.d.next = false;
            self.frame.d.next = 0.into();
        }
    }
}

/// The Verilog of the module `name` and its parts, for a clock of `mhz`.
pub fn verilog(name: &str, mhz: f64) -> String {
    let mut reporter = Reporter::new((mhz * 1e6 / f64::from(BAUD)).round() as u64);
    reporter.connect_all();
    let mut modules = ModuleDefines::default();
    reporter.accept(name, &mut modules);
    modules.defines()
}
