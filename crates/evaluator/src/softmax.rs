//! Logits into probabilities.

/// No move's probability falls below e⁻³⁰ of the best one's, so its logarithm stays finite.
const LOWEST_LOGIT: f32 = -30.0;

/// Replaces logits by their softmax. Infinite and NaN logits still give a distribution.
#[inline]
pub fn softmax(logits: &mut [f32]) {
    let highest =
        logits.iter().fold(f32::MIN, |best, &logit| if logit > best { logit } else { best });
    let mut total = 0.0;
    for logit in &mut *logits {
        let below = if *logit == highest { 0.0 } else { *logit - highest };
        *logit = exp(if below > LOWEST_LOGIT { below } else { LOWEST_LOGIT });
        total += *logit;
    }
    let scale = total.recip();
    logits.iter_mut().for_each(|weight| *weight *= scale);
}

/// eˣ for x from [`LOWEST_LOGIT`] to 0, to four digits. The system's is a call for every move of
/// every leaf, and its last bit differs between platforms.
#[inline]
fn exp(x: f32) -> f32 {
    // Adding 1.5 · 2²³ rounds to an integer, which is left in the low bits.
    const ROUNDER: f32 = 12_582_912.0;
    let shifted = x * std::f32::consts::LOG2_E + ROUNDER;
    let rest = x - (shifted - ROUNDER) * std::f32::consts::LN_2;
    let series = 1.0 + rest * (1.0 + rest * (0.5 + rest * (1.0 / 6.0 + rest * (1.0 / 24.0))));
    f32::from_bits(series.to_bits().wrapping_add(shifted.to_bits() << 23))
}

#[cfg(test)]
mod tests {
    #[test]
    fn exp_has_four_digits() {
        for x in (0..=3000).map(|step| step as f32 / -100.0) {
            assert!((super::exp(x) / x.exp() - 1.0).abs() < 1e-4, "at {x}");
        }
    }
}
