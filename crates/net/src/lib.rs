//! Flipside's nets in burn: learning, GPUs and export.
//!
//! A [`Net`] is a fixed set of weights, which [`flipside_inference`] reads and runs without burn. A
//! [`Learner`] improves a copy of it on a [`Device`]. The Cargo features `wgpu` and `cuda` add one each.
//!
//! ```
//! use flipside_evaluator::Evaluator;
//! use flipside_net::{Device, Learner, Net, NetConfig, OptimizerConfig, Sample};
//! use flipside_rules::{Square, Start};
//!
//! let position = Start::Standard.board().position();
//! let f5: Square = "f5".parse()?;
//! let mut policy = [0.0; 64];
//! policy[f5.index()] = 1.0;
//!
//! let untrained = Net::random(&NetConfig::default(), 1)?;
//! let mut learner = Learner::new(&untrained, &OptimizerConfig::default(), &Device::default());
//! for _ in 0..100 {
//!     learner.step(1, |_| Sample::new(position, policy, 0.5), 0.1, || false)?;
//! }
//!
//! let evaluation = learner.net()?.evaluator().evaluate_one(position);
//! assert!((evaluation.value - 0.5).abs() < 0.1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod device;
mod evaluator;
mod export;
mod learner;
mod model;

pub use device::{Device, DeviceError, DeviceName};
pub use export::to_safetensors;
pub use flipside_inference::{
    Architecture, Checkpoint, Count, InvalidNet, Kernel, LookupConfig, Net, NetConfig, Progress,
};
pub use learner::{
    Diverged, Learner, LearnerState, Losses, Method, OptimizerConfig, OptimizerState, Sample,
};
