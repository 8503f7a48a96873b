//! Slurm's own commands. Every argument is passed as it is, and no shell reads it.

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, ensure};

/// Fails unless Slurm's commands are on the path.
pub(super) fn check() -> anyhow::Result<()> {
    let advice = "cannot run sbatch. Use this command on a Slurm cluster's login node; elsewhere, \
        start `flipside train` and `flipside selfplay` yourself";
    Command::new("sbatch").arg("--version").output().map(drop).context(advice)
}

/// The option that names a job's log. Slurm fills in patterns such as `%a` in the whole path,
/// unless that has a backslash.
pub(super) fn output_option(folder: &Path, name: &str) -> String {
    let folder = folder.to_string_lossy();
    let (special, escaped) = if folder.contains('\\') { ('\\', r"\\") } else { ('%', "%%") };
    format!("--output={}/{name}", folder.replace(special, escaped))
}

/// Submits a job, and gives its id.
pub(super) fn submit(role: &str, arguments: &[OsString]) -> anyhow::Result<String> {
    let mut command = Command::new("sbatch");
    command.arg("--parsable").args(arguments).stdin(Stdio::null()).stderr(Stdio::inherit());
    let output = command.output().context("cannot run sbatch")?;
    let answer = String::from_utf8_lossy(&output.stdout);
    // The last line is the id, and after a semicolon perhaps the cluster.
    let id = answer.lines().last().unwrap_or_default().split(';').next().unwrap_or_default().trim();
    ensure!(output.status.success() && id.parse::<u64>().is_ok(), "sbatch refused the {role} job");
    Ok(id.to_owned())
}

pub(super) fn cancel(job: &str) {
    if !Command::new("scancel").arg(job).status().is_ok_and(|status| status.success()) {
        note!("warning: job {job} is still in the queue; remove it with scancel");
    }
}
