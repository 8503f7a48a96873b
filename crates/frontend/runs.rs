//! The flags that say which run to train, and opening it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use flipside_net::Net;
use flipside_trainer::{Config, Difference, Error, Event, Trainer};

use crate::settings::{SettingsArgs, Source};
use crate::{Remark, nets, records, wrong_call};

#[derive(clap::Args)]
pub struct RunArgs {
    #[command(flatten)]
    pub settings: SettingsArgs,

    /// The run's folder [default: checkpoints/ and the config's name]
    #[arg(long, value_name = "DIR")]
    pub run: Option<OsString>,

    /// The source of all chance in the run [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(i64).range(0..))]
    pub seed: Option<i64>,

    /// Begin a new run with this net's weights and sizes, and lower rates: a checkpoint, a run folder or `builtin`
    #[arg(long, value_name = "NET")]
    pub init: Option<OsString>,

    /// Have a new run learn from this file of games before it plays its own; repeat the flag for more
    #[arg(long, value_name = "FILE")]
    pub records: Vec<PathBuf>,
}

impl RunArgs {
    /// Starts the run or takes it up, and gives its folder. `init` is the net that the flag names.
    /// A new run on the CPU is fitted to its threads. `stop` ends the reading of records with an error.
    pub fn open(
        self,
        init: Option<Net>,
        cpu_threads: Option<usize>,
        mut say: impl FnMut(Remark),
        stop: impl Fn() -> bool,
    ) -> anyhow::Result<(Trainer, PathBuf)> {
        let Self { mut settings, run, seed, records, .. } = self;
        settings.assignments.extend(seed.map(|seed| ("seed".to_owned(), seed.to_string())));
        let source = settings.source(init.as_ref(), &mut say)?;
        let folder = run.map_or_else(|| Path::new(nets::RUNS).join(&source.name), PathBuf::from);

        let chosen = settings.chosen_keys(&source);
        let is_chosen = |key: &str| chosen.iter().any(|chosen| chosen == key);
        let recorded = records::read(&records, &mut say, stop)?;
        let resumed = Trainer::resume(&folder).map_err(refusal)?;
        if recorded.is_empty() && resumed.as_ref().is_none_or(|run| run.recorded_games() == 0) {
            settings.refuse_section("records", "without --records")?;
        }
        let mut trainer = match resumed {
            Some(mut trainer) => {
                damaged_states(&trainer).for_each(&mut say);
                reconcile(&mut trainer, &settings, &source, init.as_ref(), is_chosen)?;
                trainer
            }
            None => {
                let mut config = source.config()?;
                if let Some(net) = &init {
                    config.net = net.config().clone();
                    config.selfplay.tree.value_target = net.value_target();
                }
                let mut config = settings.laid_over(config)?;
                let threads = cpu_threads.unwrap_or(1);
                let fitted = config.fit_to(threads, is_chosen);
                if !fitted.is_empty() {
                    say(Remark::Note(format!(
                        "To fill {threads} threads, this run has {}.",
                        listed(&fitted)
                    )));
                }
                start(&folder, config, init.as_ref(), is_chosen, &mut say)?
            }
        };
        trainer.begin_with(recorded).map_err(refusal)?;
        Ok((trainer, folder))
    }
}

fn start(
    folder: &Path,
    mut config: Config,
    init: Option<&Net>,
    is_chosen: impl Fn(&str) -> bool,
    mut say: impl FnMut(Remark),
) -> anyhow::Result<Trainer> {
    let Some(net) = init else { return Trainer::open(folder, &config).map_err(refusal) };
    let (sizes, before) = (net.config(), config.clone());
    if sizes.to_json() != config.net.to_json() {
        return Err(wrong_call(format!("--set cannot change the --init net's {sizes}")));
    }
    config.fit_to_trained_net(is_chosen);
    if config != before {
        say(Remark::Note(format!(
            "To suit a trained net, this run has {}.",
            listed(&config.differences(&before))
        )));
    }
    Trainer::open_from(folder, &config, net).map_err(refusal)
}

fn listed(changes: &[Difference]) -> String {
    Vec::from_iter(changes.iter().map(|change| format!("{} = {}", change.key, change.ours)))
        .join(", ")
}

/// Gives a resumed run the budget that is asked for, and refuses any other change.
fn reconcile(
    trainer: &mut Trainer,
    settings: &SettingsArgs,
    source: &Source,
    init: Option<&Net>,
    is_chosen: impl Fn(&str) -> bool,
) -> anyhow::Result<()> {
    let own = trainer.config().clone();
    let mut wished = own.clone();
    match source.is_preset() {
        _ if !settings.names_source() => {}
        true => {
            wished = Some(source.config()?)
                .filter(|preset| !is_earlier_form(&own, preset))
                .unwrap_or(wished)
        }
        false => source.apply(&mut wished)?,
    }
    let is_fine_tuned = trainer.initial_weights().is_some();
    if is_fine_tuned {
        wished.net = own.net.clone();
        wished.selfplay.tree.value_target = own.selfplay.tree.value_target;
    }
    let mut wished = settings.laid_over(wished)?;
    for Difference { key, ours, .. } in own.differences(&wished) {
        // A config that names no seed asks for none, and the rest were the program's choice.
        let is_open = key == "seed"
            || Config::FITTED_KEYS.contains(&&*key)
            || (is_fine_tuned && Config::FINE_TUNING_KEYS.contains(&&*key));
        let is_idle = own.switched_off_by(&key).and(wished.switched_off_by(&key)).is_some();
        if is_idle || (is_open && !is_chosen(&key)) {
            wished.set(&key, &ours)?;
        }
    }
    trainer.check_is(&wished, init).map_err(refusal)?;
    // A file's budget may extend a run, and never cuts one short.
    let is_larger =
        wished.budget.share_used(own.budget.generations.into(), own.budget.time.as_secs_f64())
            < 1.0;
    let is_same_kind = (wished.budget.generations == 0) == (own.budget.generations == 0);
    if settings.sets_budget() || (!source.is_preset() && is_larger && is_same_kind) {
        trainer.set_budget(wished.budget)?;
    }
    Ok(())
}

/// Whether a run has what this preset was in 0.2.0, so that the same command goes on with it. That
/// release's presets differed from each other in their nets, and had none of the later keys.
fn is_earlier_form(
    Config { net, selfplay, replay, optimizer, .. }: &Config,
    preset: &Config,
) -> bool {
    let mut earlier = preset.net.clone();
    (earlier.lookups, earlier.policy) = <_>::default();
    let has_changed = net.layout().looks_ahead() || !preset.selfplay.tree.proofs;
    let lacks_later_keys = selfplay.first_simulations == 0
        && selfplay.tree.proofs
        && replay.symmetries
        && (selfplay.tree.value_target, optimizer.method) == <_>::default();
    has_changed && lacks_later_keys && net.to_json() == earlier.to_json()
}

/// Asking for another run than the folder holds is a wrong call.
fn refusal(error: Error) -> anyhow::Error {
    match error {
        Error::OtherRun { .. } => wrong_call(error),
        other => other.into(),
    }
}

pub fn damaged_states(trainer: &Trainer) -> impl Iterator<Item = Remark> {
    let warn = |damage| Remark::Warning(format!("{damage}. Going back to the state before it."));
    trainer.damaged_states().iter().map(warn)
}

/// What the user should hear of an event other than a generation's end.
pub fn warning_of(event: &Event<'_>) -> Option<Remark> {
    Some(Remark::Warning(match event {
        Event::Collapse { rating, earlier, .. } => format!(
            "strength has collapsed to {rating:+.0} Elo, from over {earlier:+.0}. If it stays \
             there, start a new run with a lower optimizer.rate or more simulations."
        ),
        Event::SetAside(reason) => format!("set aside: {reason}"),
        Event::Warning(warning) => (*warning).to_owned(),
        _ => return None,
    }))
}
