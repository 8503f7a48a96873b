//! Starting a run, or taking one up where it stopped.

use flipside_core::{ReplayBuffer, Training};
use flipside_net::Net;
use flipside_store::{Fault, FileError};

use crate::run::{RunWriter, State, is_missing, may_be_sound, or_none};
use crate::{Config, Error, memory, pool};

/// A run, and what is amiss in its folder.
pub(crate) struct Found {
    pub(crate) state: State,
    pub(crate) training: Training,
    /// Why newer states were passed over.
    pub(crate) damaged: Vec<FileError>,
    pub(crate) warnings: Vec<String>,
    pub(crate) is_config_edited: bool,
}

/// The run as its newest sound state has it, unless the folder has none.
pub(crate) fn newest(folder: &RunWriter) -> Result<Option<Found>, Error> {
    // How many threads the run may have is not known yet.
    let (mut damaged, pool) = (Vec::new(), pool::of(1)?);
    for generation in folder.states()?.into_iter().rev() {
        memory::check_resume(folder.state_bytes(generation))?;
        match pool.install(|| resume(folder, generation)) {
            Ok(mut found) => {
                check_config_file(folder, &mut found)?;
                // A kill between a state and its checkpoint does no damage.
                damaged.retain(|error: &FileError| !is_missing(&error.fault));
                return Ok(Some(Found { damaged, ..found }));
            }
            // Falling back would overwrite a state that may be sound.
            Err(error) if may_be_sound(&error.fault) => return Err(error.into()),
            Err(error) => damaged.push(error),
        }
    }
    damaged.into_iter().next().map_or(Ok(None), |newest| Err(Error::NotResumable(newest)))
}

/// An edited `config.toml` is never replaced, and an edit that asks for another run is refused.
fn check_config_file(folder: &RunWriter, found: &mut Found) -> Result<(), Error> {
    let ((path, text), own) = (folder.config_file(), found.training.config());
    let Some(text) = text.filter(|text| *text != found.state.config) else { return Ok(()) };
    found.is_config_edited = true;
    let (mut edited, name) = (own.clone(), path.display());
    if let Err(error) = edited.apply_toml(&text) {
        found.warnings.push(format!("{name} is left as it is, and not used: {error}"));
    } else if let Some(difference) = own.contradiction(&edited) {
        return Err(Error::EditedConfig { path, difference });
    } else if edited.budget != own.budget {
        found.warnings.push(format!(
            "{name} has another budget than the run, and is left as it is. --time or --generations \
             sets the run's."
        ));
    }
    Ok(())
}

pub(crate) fn start(
    folder: &RunWriter,
    config: &Config,
    init: Option<&Net>,
) -> Result<Found, Error> {
    folder.check_vacant()?;
    memory::check_start(&config.net)?;
    let training = Training::new(config, init)?;
    let state = State::new(config.to_toml(), init.map(Net::weights_hash), training.state().clone());
    Ok(Found {
        state,
        training,
        damaged: Vec::new(),
        warnings: Vec::new(),
        is_config_edited: false,
    })
}

fn resume(folder: &RunWriter, generation: u32) -> Result<Found, FileError> {
    let corrupt = |reason: &dyn ToString| {
        Fault::Corrupt(reason.to_string()).at(&folder.state_path(generation))
    };
    let mut state = folder.load_state(generation)?;
    let (config, stored) =
        (Config::from_stored(&state.config).map_err(|e| corrupt(&e))?, state.training.clone());
    let window = config.replay.window(generation) as usize;
    if (stored.progress.generation, stored.cursors.len()) != (generation, window) {
        return Err(corrupt(&"it belongs to another generation"));
    }
    if stored.steps > 0 && !stored.learner.optimizer.has_moments() {
        return Err(corrupt(&"the optimiser's moments are missing"));
    }
    let anchor =
        state.logbook.chain.anchor_generation().and_then(|anchor| folder.metrics_of(anchor));
    state.logbook.chain.anchor_error = anchor.and_then(|line| line.self_rating_error);

    let (mut buffer, mut warnings) = (ReplayBuffer::default(), Vec::new());
    for generation in stored.buffered() {
        let games = folder.load_games(generation);
        let games = or_none(games, "The replay buffer does without its games", &mut warnings)?;
        buffer.push(&games, config.seed, generation);
    }
    let is_reading = stored.reading.games > 0 && !stored.reading.has_ended;
    let recorded = if is_reading { folder.load_recorded_games() } else { Ok(Vec::new()) };
    let recorded = or_none(recorded, "Self-play begins now", &mut warnings)?;
    warnings.extend(folder.check_metrics(generation));
    let training = Training::resume(config, stored, buffer, recorded).map_err(|e| corrupt(&e))?;
    Ok(Found { state, training, damaged: Vec::new(), warnings, is_config_edited: false })
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicBool, Ordering};

    use super::*;
    use crate::Trainer;
    use crate::run::checkpoint_path;

    #[test]
    fn a_state_without_its_own_checkpoint_gives_way_to_the_one_before() {
        let (run, mut config) = (tempfile::tempdir().unwrap(), Config::default());
        let settings = "generations = 99
            net = { architecture = 'resnet', blocks = 1, channels = 1 }
            selfplay = { games = 1, simulations = 1 }";
        config.apply_toml(settings).unwrap();
        let (open, stop) = (|| Trainer::open(run.path(), &config).unwrap(), AtomicBool::new(false));
        let stop_at_three = |event: crate::Event<'_>| {
            let is_third = matches!(event, crate::Event::Generation(line) if line.generation == 3);
            stop.fetch_or(is_third, Ordering::Relaxed);
        };
        let (_, net) = open().run(1, &stop, stop_at_three).unwrap();
        assert_eq!(open().net().weights_hash(), net.weights_hash());

        let resumed = || {
            Some(open()).map(|it| (it.progress().generation, it.damaged_states().len())).unwrap()
        };
        let [first, third] = [1, 3].map(|generation| checkpoint_path(run.path(), generation));
        std::fs::copy(first, &third).unwrap();
        assert_eq!(resumed(), (2, 1));
        std::fs::remove_file(third).unwrap();
        assert_eq!(resumed(), (2, 0));
    }

    #[test]
    fn a_state_whose_moments_are_cut_short_is_damaged() {
        let (run, mut config) = (tempfile::tempdir().unwrap(), Config::default());
        let settings = "generations = 1
            net = { architecture = 'resnet', blocks = 1, channels = 1 }
            selfplay = { games = 1, simulations = 1 }";
        config.apply_toml(settings).unwrap();
        let open = || Trainer::open(run.path(), &config).unwrap();
        open().run(1, &false.into(), |_| {}).unwrap();
        let folder = || RunWriter::lock(run.path()).unwrap();
        let mut state = folder().load_state(1).unwrap();
        let sound = serde_json::to_value(&*state.training.learner).unwrap();
        for (kept, generation) in [(14, 1), (13, 0), (0, 0)] {
            let mut learner = sound.clone();
            learner["optimizer"]["moments"].as_array_mut().unwrap().truncate(kept);
            state.training.learner = std::sync::Arc::new(serde_json::from_value(learner).unwrap());
            folder().rewind(&state).unwrap();
            assert_eq!(open().progress().generation, generation, "{kept}");
        }
    }
}
