//! What the tests of `eval`, `ladder` and `accuracy` share.

use std::fs;

use flipside_net::{Checkpoint, Net, NetConfig, Progress};
use serde_json::Value;

use crate::common::Sandbox;

/// A sandbox whose folder `run` keeps three untrained nets.
pub(crate) fn with_run() -> Sandbox {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("run")).unwrap();
    (0..3).for_each(|generation| save_net(&sandbox, generation, generation.into()));
    sandbox
}

pub(crate) fn save_net(sandbox: &Sandbox, generation: u32, seed: u64) {
    let (mut config, mut progress) = (NetConfig::default(), Progress::default());
    (config.embedding_width, config.hidden) = (4, vec![16]);
    (progress.generation, progress.seconds) = (generation, 10.0 * f64::from(generation));
    let path = sandbox.path(format!("run/generation-{generation:06}.flip"));
    Checkpoint::new(Net::random(&config, seed).unwrap(), progress).save(&path).unwrap();
}

pub(crate) fn words(arguments: &str) -> Vec<&str> {
    arguments.split_whitespace().collect()
}

pub(crate) fn number(line: &Value, field: &str) -> f64 {
    line[field].as_f64().unwrap_or_else(|| panic!("no number {field} in {line}"))
}

#[cfg(unix)]
pub(crate) fn signal(child: &std::process::Child, name: &str) {
    let kill = format!("kill -{name} {}", child.id());
    assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}
