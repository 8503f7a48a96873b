//! The search's settings.

use serde::{Deserialize, Serialize};

use crate::ValueTarget;

/// How the tree grows.
// Runs that were stored before a key existed had its default.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct SearchConfig {
    /// c_puct: the weight on the prior against the values seen so far.
    #[doc(alias = "c_puct")]
    pub exploration: f32,
    /// Logits are divided by this before they guide the search. A net that is trained to name the
    /// best move is too sure of itself to say where looking pays.
    pub prior_temperature: f32,
    /// The reduction of first-play urgency (FPU): an unvisited move is taken to be this much worse
    /// than its position.
    #[doc(alias = "fpu_reduction")]
    pub first_play_penalty: f32,
    /// The weight of the minimax of a position's leaves in its value, against the mean of its
    /// simulations: the α of implicit minimax backups (Lanctot et al. 2014).
    pub minimax_weight: f32,
    /// What a finished game is worth.
    pub value_target: ValueTarget,
    /// Whether the results of finished games go up the tree as proofs (MCTS-Solver).
    pub proofs: bool,
}

impl Default for SearchConfig {
    fn default() -> Self {
        Self {
            exploration: 0.38,
            prior_temperature: 2.5,
            first_play_penalty: 0.03,
            minimax_weight: 0.3,
            value_target: ValueTarget::Margin,
            proofs: true,
        }
    }
}

/// How a search spreads its simulations over the root's moves, and then picks one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RootPolicy {
    /// PUCT without noise. The most visited move is played.
    Puct,
    /// AlphaZero's self-play: PUCT with noisy priors, and a move drawn by its visits.
    Dirichlet(DirichletConfig),
    /// Gumbel search (Danihelka et al., ICLR 2022), which improves a policy with few simulations.
    Gumbel(GumbelConfig),
}

/// The settings of [`RootPolicy::Dirichlet`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct DirichletConfig {
    /// The noise's concentration. Smaller values put it on fewer moves.
    pub alpha: f32,
    /// ε: the noise's share of the root's priors, from 0 to 1.
    #[doc(alias = "dirichlet_epsilon")]
    pub noise_share: f32,
    /// A move is drawn in proportion to visits^(1 / temperature). At 0 the best is played.
    pub temperature: f32,
}

/// The settings of [`RootPolicy::Gumbel`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct GumbelConfig {
    /// The paper's m: how many moves enter sequential halving.
    pub considered_moves: usize,
    /// The weight of values against logits: σ(q) = (50 + the most visits) · scale · q.
    #[doc(alias = "c_scale")]
    pub value_scale: f32,
    /// The factor on the prior's logits in the policy target. Below 1, old beliefs fade.
    pub prior_damping: f32,
}
