//! Value targets: TD(λ) over the values that the searches found.

/// What was known of a position when its move was made, for its mover.
#[derive(Clone, Copy, Debug)]
pub(super) enum Ply {
    Pass,
    /// The only legal move, made without a search.
    Forced,
    Searched(f32),
    /// Searched, but another move than the search's was played, so what followed says nothing.
    Detour(f32),
    Solved(f32),
}

/// A target for each ply but the passes. `outcome` is the final position's value for its mover.
///
/// The final result alone is a noisy target, since either side may still blunder. The search's value
/// alone is a biased one, since it comes from the net. The λ-return blends each with all that
/// followed it (Sutton and Barto 2018, §12.1). As in Watkins's Q(λ) (§12.10), it is cut at an
/// exploratory move.
pub(super) fn value_targets(plies: &[Ply], outcome: f32, lambda: f32) -> Vec<f32> {
    let mut targets = Vec::with_capacity(plies.len());
    let mut target = outcome;
    for ply in plies.iter().rev() {
        // The mover changes at every ply, passes included.
        target = match *ply {
            Ply::Pass | Ply::Forced => -target,
            Ply::Searched(value) => (1.0 - lambda) * value - lambda * target,
            Ply::Detour(value) | Ply::Solved(value) => value,
        };
        if !matches!(ply, Ply::Pass) {
            targets.push(target);
        }
    }
    targets.reverse();
    targets
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lambda_blends_the_search_with_what_followed() {
        let plies = [Ply::Searched(0.25), Ply::Pass, Ply::Forced, Ply::Searched(-0.5)];
        assert_eq!(value_targets(&plies, 1.0, 1.0), [1.0, 1.0, -1.0]);
        assert_eq!(value_targets(&plies, 1.0, 0.0), [0.25, 0.5, -0.5]);
        assert_eq!(value_targets(&plies, 1.0, 0.5), [0.5, 0.75, -0.75]);
    }

    #[test]
    fn what_follows_a_detour_is_not_blamed_on_earlier_moves() {
        let plies = [Ply::Searched(0.0), Ply::Detour(0.5), Ply::Searched(0.0)];
        assert_eq!(value_targets(&plies, -1.0, 1.0), [-0.5, 0.5, 1.0]);
    }
}
