//! Embeddings as bytes, for the kernels and for compact files.

/// An embedding stays within ± this, so that the kernels can hold it in seven bits.
pub const EMBEDDING_LIMIT: f32 = 1.0;

/// The bytes that stand for 0 and 1 among the first layer's inputs, which may be negative.
pub(crate) const INPUT_ZERO: u8 = 64;
pub(crate) const INPUT_ONE: u8 = 127;
pub(crate) const INPUT_GAIN: f32 = (INPUT_ONE - INPUT_ZERO) as f32;

pub(crate) fn embedding_to_byte(number: f32) -> u8 {
    let number = number.clamp(-EMBEDDING_LIMIT, EMBEDDING_LIMIT);
    round_to_byte(number * INPUT_GAIN + f32::from(INPUT_ZERO))
}

pub(crate) fn embedding_from_byte(byte: u8) -> f32 {
    (f32::from(byte) - f32::from(INPUT_ZERO)) / INPUT_GAIN
}

/// The low byte of the nearest integer. Adding 1.5 · 2²³ leaves that integer in a float's low bits,
/// and unlike a cast it is vectorised everywhere.
#[inline(always)]
pub(crate) fn round_to_byte(number: f32) -> u8 {
    (number + 12_582_912.0).to_bits() as u8
}
