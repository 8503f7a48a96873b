//! `flipside slurm`

mod one_core;
mod sbatch;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};
use flipside_net::DeviceName;
use flipside_store::{check_replaceable, write_atomically};
use serde_json::json;

use self::sbatch::Job;
use crate::exit::wrong_call;
use crate::output::{self, Format};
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
    run: flipside::runs::RunArgs,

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
    let (trainer, folder) = crate::training::open(args.run, args.threads)?;
    trainer.prepare()?;
    if trainer.is_finished() {
        training::announce(&trainer, &folder, args.threads);
        note!("{}", training::HOW_TO_EXTEND);
        return Ok(());
    }
    drop(trainer);

    let jobs = Jobs::new(&folder)?;
    let options = [&args.sbatch[..], &args.trainer_sbatch].concat();
    let command = jobs.command(&["train", "--no-eval"], args.threads, device::name());
    let arguments = [jobs.defaults("trainer", args.threads), options, command].concat();
    let trainer = sbatch::submit("trainer", &arguments, |_| false)?;

    let options = [&args.sbatch[..], &args.worker_sbatch].concat();
    let command = jobs.command(&["selfplay", "--json"], args.worker_threads, args.worker_device);
    let workers = jobs
        .submit_workers(&trainer, args.workers, args.worker_threads, options, command)
        .inspect_err(|_| trainer.cancel())?;
    let cleanup = jobs
        .submit_cleanup(&trainer, &workers, &args.sbatch)
        .inspect_err(|_| [&workers, &trainer].into_iter().for_each(Job::cancel))?;

    note!("Logs are in {}. To stop the run: {}", jobs.logs.display(), trainer.cancel_command());
    let [trainer, workers, cleanup] = [trainer.id, workers.id, cleanup.id];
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
}

impl Jobs {
    fn new(run: &Path) -> anyhow::Result<Self> {
        let run = std::path::absolute(run)?;
        let logs = run.join("slurm");
        // A script that somebody has edited stays.
        let names = (1..).map(|copy| {
            logs.join(if copy == 1 { "job.sh".into() } else { format!("job-{copy}.sh") })
        });
        let is_free =
            |path: &PathBuf| check_replaceable(path, |old| old == JOB_SCRIPT.as_bytes()).is_ok();
        let script =
            names.into_iter().find(is_free).context("no name is free for the job script")?;
        std::fs::create_dir_all(&logs)
            .with_context(|| format!("cannot make {}", logs.display()))?;
        write_atomically(&script, JOB_SCRIPT.as_bytes())?;
        let program = std::env::current_exe().context("cannot find this program's own file")?;
        Ok(Self { program, run, logs, script })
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

    /// The options that come before the user's.
    fn defaults(&self, role: &str, cores: usize) -> Vec<OsString> {
        let mut options: Vec<OsString> = vec!["--chdir".into(), self.logs.clone().into()];
        options.extend(COMMON_OPTIONS.iter().chain(&RESTART_OPTIONS).map(OsString::from));
        let named = [
            format!("--job-name=flipside-{role}").into(),
            sbatch::output_option(&self.logs, &format!("{role}.log")),
            format!("--cpus-per-task={cores}").into(),
        ];
        options.extend(named);
        options
    }

    fn submit_workers(
        &self,
        trainer: &Job,
        tasks: u32,
        cores: usize,
        options: Vec<OsString>,
        command: Vec<OsString>,
    ) -> anyhow::Result<Job> {
        let array = [
            format!("--array=1-{tasks}").into(),
            format!("--dependency=after:{}", trainer.id).into(),
            sbatch::output_option(&self.logs, "worker-%a.log"),
            // A requeued trainer goes before the workers that wait.
            "--nice=100".into(),
        ];
        let mut arguments = self.defaults("workers", cores);
        arguments.extend(array.into_iter().chain(options));
        arguments.extend(trainer.cluster_option().map(OsString::from).into_iter().chain(command));
        sbatch::submit("workers", &arguments, |_| false).map_err(|refusal| {
            match trainer.array_limit().filter(|&(limit, _)| tasks > limit) {
                Some((limit, setting)) => anyhow!(
                    "{refusal}: --workers is {tasks}, but Slurm's {setting} allows {limit}. Ask for \
                     fewer, with more --worker-threads"
                ),
                None => refusal,
            }
        })
    }

    /// Workers cannot tell a trainer that has failed for good from one that will be back.
    fn submit_cleanup(
        &self,
        trainer: &Job,
        workers: &Job,
        options: &[OsString],
    ) -> anyhow::Result<Job> {
        ensure!(
            workers.cluster == trainer.cluster,
            "all jobs need one cluster; name it with --sbatch"
        );
        let on_failure = [
            format!("--dependency=afternotok:{}", trainer.id),
            "--kill-on-invalid-dep=yes".to_owned(),
            format!("--wrap={}", workers.cancel_command()),
        ];
        let mut arguments = [self.defaults("cleanup", 1), one_core::options(options)].concat();
        arguments
            .extend(trainer.cluster_option().into_iter().chain(on_failure).map(OsString::from));
        sbatch::submit("cleanup", &arguments, one_core::is_resource_variable)
    }
}
