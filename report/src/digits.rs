//! Numbers with no more digits than mean something.

/// The power of ten that brings `digits` of a number before the point.
fn scale(number: f64, digits: i32) -> Option<f64> {
    let scale = 10f64.powf(f64::from(digits - 1) - number.abs().log10().floor());
    scale.is_normal().then_some(scale)
}

/// A number rounded to some significant digits.
pub fn rounded(number: f64, digits: i32) -> f64 {
    scale(number, digits).map_or(number, |scale| (number * scale).round() / scale)
}

/// A positive number cut to some significant digits. The noise of a sum does not cost it a digit.
pub fn truncated(number: f64, digits: i32) -> f64 {
    let number = rounded(number, 12);
    scale(number, digits).map_or(number, |scale| rounded(number * scale, 12).floor() / scale)
}
