//! The one place that names each architecture, with its [`Layout`] and its evaluator for the CPU.

use std::sync::Arc;

use flipside_evaluator::Evaluator;
use serde::{Deserialize, Serialize};

use crate::kernel::Kernel;
use crate::layout::Layout;
use crate::lookahead::LookaheadNet;
use crate::lookahead::quantized::{LookaheadEvaluator, QuantizedLookahead};
use crate::patterns::PatternNet;
use crate::patterns::quantized::{PatternEvaluator, QuantizedPatterns};
use crate::resnet::{ResNet, ResNetEvaluator};
use crate::weights::Weights;

/// A kind of net.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Architecture {
    /// Learnt vectors for board patterns, and a few dense layers.
    #[default]
    Patterns,
    /// A residual convolutional net.
    ResNet,
    /// The sum of such vectors and a tiny value net, which judges the position after every move.
    Lookahead,
}

/// Makes evaluators that share one copy of the weights, in the form that they need.
pub(crate) type MakeEvaluator = Box<dyn Fn(Kernel) -> Box<dyn Evaluator + Send> + Send + Sync>;

impl Architecture {
    /// All of them.
    pub const ALL: [Self; 3] = [Self::Patterns, Self::ResNet, Self::Lookahead];

    /// What it says of its weights and inputs.
    pub fn layout(self) -> &'static dyn Layout {
        match self {
            Self::Patterns => &PatternNet,
            Self::ResNet => &ResNet,
            Self::Lookahead => &LookaheadNet,
        }
    }

    pub(crate) fn prepare(self, weights: Arc<Weights>) -> MakeEvaluator {
        match self {
            Self::Patterns => {
                let net = Arc::new(QuantizedPatterns::new(&weights));
                Box::new(move |kernel| Box::new(PatternEvaluator::new(Arc::clone(&net), kernel)))
            }
            Self::ResNet => Box::new(move |_| Box::new(ResNetEvaluator::new(Arc::clone(&weights)))),
            Self::Lookahead => {
                let net = Arc::new(QuantizedLookahead::new(&weights));
                Box::new(move |kernel| Box::new(LookaheadEvaluator::new(Arc::clone(&net), kernel)))
            }
        }
    }
}
