//! The interconnection functions: permutations of the endpoints' numbers.

/// Moves the bits of a field of some width.
type Rearrangement = fn(u32, u32) -> u32;

/// Those that have a `sub-` form on the low bits, and a `super-` form on the high ones.
const REARRANGEMENTS: [(&str, Rearrangement); 4] = [
    ("shuffle", |field, bits| field << 1 | field >> (bits - 1)),
    ("unshuffle", |field, bits| field >> 1 | field << (bits - 1)),
    ("butterfly", |field, bits| {
        field ^ (((field ^ field >> (bits - 1)) & 1) * (1 | 1 << (bits - 1)))
    }),
    ("bitrev", |field, bits| field.reverse_bits() >> (u32::BITS - bits)),
];

/// Each with what follows its name.
pub(super) const FORMS: [&str; 19] = [
    "identity",
    "exchange",
    "cube:BIT",
    "pm2:+BIT",
    "shift:STEPS",
    "bitcomp",
    "shuffle",
    "unshuffle",
    "butterfly",
    "bitrev",
    "sub-shift:STEPS:BITS",
    "sub-shuffle:BITS",
    "sub-unshuffle:BITS",
    "sub-butterfly:BITS",
    "sub-bitrev:BITS",
    "super-shuffle:BITS",
    "super-unshuffle:BITS",
    "super-butterfly:BITS",
    "super-bitrev:BITS",
];

/// Where each of `count` endpoints sends, or why a function does not suit so many. None if the
/// parts of a name are not those of a function.
pub(super) fn table(parts: &[&str], count: u32) -> Option<Result<Vec<u32>, String>> {
    let all = |to: &dyn Fn(u32) -> u32| Vec::from_iter((0..count).map(to));
    let needs = |suits: bool, what: String| match suits {
        true => Ok(()),
        false => Err(format!("it needs {what} endpoints, and there are {count}")),
    };
    let whole_bits =
        || needs(count.is_power_of_two(), "a power of 2 of".into()).map(|()| count.ilog2());
    // A function of the low bits alone permutes each block of numbers that they tell apart.
    let low_bits = |bits: u32| {
        needs(count.is_multiple_of(1 << bits), format!("a multiple of {} of", 1 << bits))
    };
    let within = |(low, bits): (u32, u32), function: &dyn Fn(u32) -> u32| {
        let mask = (1 << bits) - 1;
        all(&|from| from & !(mask << low) | (function(from >> low & mask) & mask) << low)
    };
    let bit = |text: &str| text.parse().ok().filter(|&bit: &u32| bit < u32::BITS - 1);
    let width = |text: &str| bit(text).filter(|&bits| bits > 0);
    let moved = |from: u32, steps: i32, size: u32| {
        (i64::from(from) + i64::from(steps)).rem_euclid(size.into()) as u32
    };
    let rearrangement = |name: &str| {
        REARRANGEMENTS.iter().find(|(known, _)| *known == name).map(|(_, function)| *function)
    };
    Some(match *parts {
        ["identity"] => Ok(all(&|from| from)),
        ["exchange"] => table(&["cube", "0"], count)?,
        ["cube", place] => {
            let place = bit(place)?;
            low_bits(place + 1).map(|()| all(&|from| from ^ 1 << place))
        }
        ["pm2", signed] => {
            let (sign, place) = signed.strip_prefix('-').map_or((1, signed), |place| (-1, place));
            let steps = 1 << bit(place)?;
            needs(count > steps, format!("more than {steps}"))
                .map(|()| all(&|from| moved(from, sign * steps as i32, count)))
        }
        ["shift", steps] => {
            let steps = steps.parse().ok()?;
            Ok(all(&|from| moved(from, steps, count)))
        }
        ["sub-shift", steps, bits] => {
            let (steps, bits) = (steps.parse().ok()?, width(bits)?);
            low_bits(bits).map(|()| within((0, bits), &|field| moved(field, steps, 1 << bits)))
        }
        ["bitcomp"] => whole_bits().map(|_| all(&|from| count - 1 - from)),
        [name] => {
            let function = rearrangement(name)?;
            whole_bits().map(|bits| within((0, bits), &|field| function(field, bits.max(1))))
        }
        [name, bits] => {
            let ((form, name), bits) = (name.split_once('-')?, width(bits)?);
            let function = rearrangement(name)?;
            let lowest = match form {
                "sub" => low_bits(bits).map(|()| 0),
                "super" => whole_bits().and_then(|all| low_bits(bits).map(|()| all - bits)),
                _ => return None,
            };
            lowest.map(|low| within((low, bits), &|field| function(field, bits)))
        }
        _ => return None,
    })
}
