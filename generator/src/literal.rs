//! Wide constants.

/// The digits of one literal. Tools limit the length of a token.
const LINE: usize = 64;

/// A constant of `width` bits, from values and their widths, the lowest first. The bits above those are 0.
pub fn hex(parts: impl Iterator<Item = (u32, u32)>, width: u32) -> String {
    let (mut digits, mut offset) = (vec![0; width.div_ceil(4) as usize], 0);
    for (value, bits) in parts {
        for bit in (0..u32::BITS - value.leading_zeros()).filter(|bit| value >> bit & 1 != 0) {
            digits[(offset + bit) as usize / 4] |= 1 << ((offset + bit) % 4);
        }
        offset += bits;
    }
    let literal = |digits: &[u32]| {
        let text: String =
            digits.iter().rev().filter_map(|&digit| char::from_digit(digit, 16)).collect();
        format!("{}'h{text}", width.min(4 * digits.len() as u32))
    };
    match digits.len() {
        ..=LINE => literal(&digits),
        _ => format!(
            "{{\n          {}}}",
            Vec::from_iter(digits.chunks(LINE).rev().map(literal)).join(",\n          ")
        ),
    }
}
