//! Bit fields in Verilator's storage, which is little-endian whatever its word size.

/// The most bits that one access reads or writes.
pub const MAX_BITS: u32 = 32;
const SIZES: &str = "a signal has 1, 2 or 4 bytes, or at least 8";

#[inline]
pub fn mask(width: u32) -> u64 {
    (1 << width) - 1
}

#[inline]
pub fn read(bytes: &[u8], offset: u32, width: u32) -> u32 {
    let word = match *bytes {
        [only] => u64::from(only) >> offset,
        [a, b] => u64::from(u16::from_le_bytes([a, b])) >> offset,
        [a, b, c, d] => u64::from(u32::from_le_bytes([a, b, c, d])) >> offset,
        _ => {
            let (start, shift) = window(bytes, offset);
            u64::from_le_bytes(*bytes[start..].first_chunk().expect(SIZES)) >> shift
        }
    };
    (word & mask(width)) as u32
}

#[inline]
pub fn write(bytes: &mut [u8], offset: u32, width: u32, value: u32) {
    let with = |word: u64, shift: u32| {
        word & !(mask(width) << shift) | (u64::from(value) & mask(width)) << shift
    };
    if bytes.len() < 8 {
        let word = with(read(bytes, 0, MAX_BITS).into(), offset);
        return bytes.iter_mut().zip(word.to_le_bytes()).for_each(|(byte, new)| *byte = new);
    }
    let (start, shift) = window(bytes, offset);
    let eight = bytes[start..].first_chunk_mut().expect(SIZES);
    *eight = with(u64::from_le_bytes(*eight), shift).to_le_bytes();
}

/// The first of eight bytes that hold a field, and the field's lowest bit within them.
#[inline]
fn window(bytes: &[u8], offset: u32) -> (usize, u32) {
    let start = (offset as usize / 8).min(bytes.len() - 8);
    (start, offset - 8 * start as u32)
}

/// The offset and width of each word of a field that is too wide for one access.
#[inline]
pub fn words(width: u32) -> impl Iterator<Item = (u32, u32)> + Clone {
    (0..width.div_ceil(MAX_BITS)).map(move |n| (n * MAX_BITS, MAX_BITS.min(width - n * MAX_BITS)))
}

/// A field of any width, in words from the lowest.
#[inline]
pub fn read_wide(bytes: &[u8], offset: u32, width: u32) -> impl Iterator<Item = u32> + Clone {
    words(width).map(move |(start, bits)| read(bytes, offset + start, bits))
}

/// Words as one hexadecimal number.
pub fn hex(words: impl Iterator<Item = u32>) -> String {
    let words: Vec<_> = words.map(|word| format!("{word:08x}")).collect();
    format!("0x{}", words.into_iter().rev().collect::<Vec<_>>().join("_"))
}

/// The words of a hexadecimal number that starts with `0x`.
pub fn from_hex(text: &str) -> Option<Vec<u32>> {
    let text = text.trim().to_ascii_lowercase().replace('_', "");
    let digits = text.strip_prefix("0x")?.chars().map(|digit| digit.to_digit(16));
    let digits: Vec<_> = digits.collect::<Option<_>>().filter(|all: &Vec<_>| !all.is_empty())?;
    Some(digits.rchunks(8).map(|word| word.iter().fold(0, |sum, digit| sum << 4 | digit)).collect())
}

/// A number as exactly the words of a field, unless it is too large for it.
pub fn fit(mut number: Vec<u32>, width: u32) -> Option<Vec<u32>> {
    let count = width.div_ceil(MAX_BITS) as usize;
    let is_too_long = number.iter().skip(count).any(|&word| word != 0);
    number.resize(count, 0);
    let fits = words(width).zip(&number).all(|((_, bits), &word)| u64::from(word) <= mask(bits));
    (fits && !is_too_long).then_some(number)
}
