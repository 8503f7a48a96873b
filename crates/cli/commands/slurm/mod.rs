//! `flipside slurm`

mod sbatch;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use flipside_net::DeviceName;
use flipside_store::write_atomically;
use serde_json::json;

use crate::exit::wrong_call;
use crate::output::{self, Format};
use crate::run_args::RunArgs;
use crate::{args, device, training};

const JOB_SCRIPT: &str = include_str!("job.sh");
/// The user's options come later, and so win.
const COMMON_OPTIONS: [&str; 3] = ["--nodes=1", "--ntasks=1", "--open-mode=append"];
const RESTART_OPTIONS: [&str; 2] = ["--requeue", "--signal=B:USR1@30"];

const EXAMPLES: &str = "Examples:
  flipside slurm --config standard --workers 2 --run /shared/runs/first
  flipside slurm --config gpu --workers 8 --device cuda --worker-device cuda \\
      --sbatch=--gres=gpu:1 --sbatch=--partition=gpu --sbatch=--time=4:00:00

Every node must see the run folder and this program under the same paths.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    run: RunArgs,

    /// The tasks in the job array of workers
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = clap::value_parser!(u32).range(1..=10_000))]
    workers: u32,

    /// The trainer's cores
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = args::thread_count())]
    threads: usize,

    /// Each worker's cores
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = args::thread_count())]
    worker_threads: usize,

    /// The workers' device, where --device is the trainer's
    #[arg(long, value_name = "DEVICE", default_value_t)]
    worker_device: DeviceName,

    /// An sbatch option for every job, such as --sbatch=--account=games
    #[arg(long, value_name = "OPTION", allow_hyphen_values = true)]
    sbatch: Vec<OsString>,

    /// An sbatch option for the trainer alone
    #[arg(long, value_name = "OPTION", allow_hyphen_values = true)]
    trainer_sbatch: Vec<OsString>,

    /// An sbatch option for the workers alone
    #[arg(long, value_name = "OPTION", allow_hyphen_values = true)]
    worker_sbatch: Vec<OsString>,
}

pub(crate) fn run(args: Args, format: Format) -> anyhow::Result<()> {
    args.worker_device.check_built_in().map_err(wrong_call)?;
    sbatch::check()?;
    // The run is made here, so that a wrong setting fails now and the jobs need only its folder.
    let (trainer, folder) = args.run.open()?;
    trainer.prepare()?;
    if trainer.is_finished() {
        training::announce(&trainer, &folder, args.threads);
        note!("{}", training::HOW_TO_EXTEND);
        return Ok(());
    }
    drop(trainer);

    let jobs = Jobs::new(&folder, args.sbatch)?;
    let trainer = jobs.command(&["train", "--no-eval"], args.threads, device::name());
    let trainer =
        jobs.submit("trainer", &[], &[args.trainer_sbatch, trainer].concat(), args.threads)?;

    let worker = jobs.command(&["selfplay", "--json"], args.worker_threads, args.worker_device);
    // A requeued trainer goes before the workers that wait.
    let array = [
        format!("--array=1-{}", args.workers),
        format!("--dependency=after:{trainer}"),
        sbatch::output_option(&jobs.logs, "worker-%a.log"),
        "--nice=100".to_owned(),
    ];
    let workers = jobs
        .submit("workers", &array, &[args.worker_sbatch, worker].concat(), args.worker_threads)
        .inspect_err(|_| sbatch::cancel(&trainer))?;

    // Workers cannot tell a trainer that has failed for good from one that will be back.
    let on_failure = [
        format!("--dependency=afternotok:{trainer}"),
        "--kill-on-invalid-dep=yes".to_owned(),
        "--gres=none".to_owned(),
        format!("--wrap=scancel {workers}"),
    ];
    let cleanup = jobs
        .submit("cleanup", &[], &on_failure.map(OsString::from), 1)
        .inspect_err(|_| [&workers, &trainer].into_iter().for_each(|job| sbatch::cancel(job)))?;

    note!("Logs are in {}. To stop the run: scancel {trainer}", jobs.logs.display());
    match format {
        Format::Json => output::json(
            &json!({ "trainer_job": trainer, "workers_job": workers, "cleanup_job": cleanup }),
        ),
        Format::Text => {
            out!("Submitted the trainer as job {trainer}, and workers as job {workers}.")
        }
    }
}

/// What a run's jobs have in common.
struct Jobs {
    program: PathBuf,
    run: PathBuf,
    /// Also their working folder, which every node has.
    logs: PathBuf,
    script: PathBuf,
    options: Vec<OsString>,
}

impl Jobs {
    fn new(run: &Path, options: Vec<OsString>) -> anyhow::Result<Self> {
        let run = std::path::absolute(run)?;
        ensure!(run.to_str().is_some(), "Slurm needs a path in UTF-8, and {run:?} is not");
        let (logs, script) = (run.join("slurm"), run.join("slurm").join("job.sh"));
        std::fs::create_dir_all(&logs)
            .with_context(|| format!("cannot make {}", logs.display()))?;
        write_atomically(&script, JOB_SCRIPT.as_bytes())?;
        let program = std::env::current_exe().context("cannot find this program's own file")?;
        Ok(Self { program, run, logs, script, options })
    }

    /// The job script with the command that it is to run.
    fn command(&self, words: &[&str], threads: usize, device: DeviceName) -> Vec<OsString> {
        let mut command = vec![self.script.clone().into(), self.program.clone().into()];
        command.extend(words.iter().map(OsString::from));
        command
            .extend([format!("--threads={threads}").into(), format!("--device={device}").into()]);
        command.extend(["--run".into(), self.run.clone().into()]);
        command
    }

    /// `defaults` come before the user's options, and `rest` after them.
    fn submit(
        &self,
        role: &str,
        defaults: &[String],
        rest: &[OsString],
        cores: usize,
    ) -> anyhow::Result<String> {
        let mut arguments: Vec<OsString> = vec!["--chdir".into(), self.logs.clone().into()];
        arguments.extend(COMMON_OPTIONS.iter().chain(&RESTART_OPTIONS).map(OsString::from));
        let named = [
            format!("--job-name=flipside-{role}"),
            sbatch::output_option(&self.logs, &format!("{role}.log")),
            format!("--cpus-per-task={cores}"),
        ];
        arguments.extend(named.iter().chain(defaults).map(OsString::from));
        arguments.extend(self.options.iter().chain(rest).cloned());
        sbatch::submit(role, &arguments)
    }
}
