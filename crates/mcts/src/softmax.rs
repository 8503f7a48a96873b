//! Logits into probabilities.

/// No move's probability falls below e⁻³⁰ of the best one's, so its logarithm stays finite.
const LOWEST_LOGIT: f32 = -30.0;

/// Replaces logits by their softmax. Infinite and NaN logits still give a distribution.
#[inline]
pub(crate) fn softmax(logits: &mut [f32]) {
    let highest =
        logits.iter().fold(f32::MIN, |best, &logit| if logit > best { logit } else { best });
    let mut total = 0.0;
    for logit in &mut *logits {
        let below = if *logit == highest { 0.0 } else { *logit - highest };
        *logit = if below > LOWEST_LOGIT { below } else { LOWEST_LOGIT }.exp();
        total += *logit;
    }
    let scale = total.recip();
    logits.iter_mut().for_each(|weight| *weight *= scale);
}
