//! Starting a run, or taking one up where it stopped.

use flipside_net::{Learner, Net};
use flipside_pool::Pool;
use flipside_store::{Fault, FileError};

use crate::replay::{ReplayBuffer, Segment};
use crate::run::{Nets, RunWriter, State, is_missing, may_be_sound, or_none};
use crate::{Config, ConfigError, Error, Trainer, memory};

/// The run as its newest sound state has it, unless the folder has none.
pub(crate) fn newest(folder: &RunWriter) -> Result<Option<Trainer>, Error> {
    // How many threads the run may have is not known yet.
    let (mut damaged, pool) = (Vec::new(), Pool::new(1).map_err(Error::Thread)?);
    for generation in folder.states()?.into_iter().rev() {
        memory::check_resume(folder.state_bytes(generation))?;
        match pool.run(|| resume(folder, generation)) {
            Ok(mut trainer) => {
                check_config_file(&mut trainer)?;
                // A kill between a state and its checkpoint does no damage.
                damaged.retain(|error: &FileError| !is_missing(&error.fault));
                return Ok(Some(Trainer { damaged, ..trainer }));
            }
            // Falling back would overwrite a state that may be sound.
            Err(error) if may_be_sound(&error.fault) => return Err(error.into()),
            Err(error) => damaged.push(error),
        }
    }
    damaged.into_iter().next().map_or(Ok(None), |newest| Err(Error::NotResumable(newest)))
}

/// An edited `config.toml` is never replaced, and an edit that asks for another run is refused.
fn check_config_file(trainer: &mut Trainer) -> Result<(), Error> {
    let (path, text) = trainer.folder.config_file();
    let Some(text) = text.filter(|text| *text != trainer.state.config) else { return Ok(()) };
    trainer.is_config_edited = true;
    let mut edited = trainer.config.clone();
    if let Err(error) = edited.apply_toml(&text) {
        trainer
            .warnings
            .push(format!("{} is left as it is, and not used: {error}", path.display()));
    } else if let Some(difference) = trainer.config.contradiction(&edited) {
        return Err(Error::EditedConfig { path, difference });
    } else if edited.budget != trainer.config.budget {
        let path = path.display();
        trainer.warnings.push(format!("{path} has another budget than the run, and is left as it is. --time or --generations sets the run's."));
    }
    Ok(())
}

pub(crate) fn start(
    folder: RunWriter,
    config: &Config,
    init: Option<&Net>,
) -> Result<Trainer, Error> {
    folder.check_vacant()?;
    memory::check_start(&config.net)?;
    let net = init
        .map_or_else(|| Net::random(&config.net, config.seed), |net| Ok(net.clone()))
        .map_err(|error| ConfigError::Value(error.to_string()))?;
    let learner = Learner::new(&net, &config.optimizer);
    let state = State {
        config: config.to_toml(),
        run_id: rand::random(),
        initial_weights: init.map(Net::weights_hash),
        ..State::default()
    };
    let nets =
        Nets { learner: learner.state().expect("a net's weights are finite"), champion: None };
    let (config, (buffer, recorded, damaged, warnings)) = (config.clone(), Default::default());
    Ok(Trainer {
        folder,
        config,
        state,
        nets,
        learner,
        buffer,
        recorded,
        damaged,
        warnings,
        is_config_edited: false,
    })
}

fn resume(folder: &RunWriter, generation: u32) -> Result<Trainer, FileError> {
    let corrupt = |reason: &dyn ToString| {
        Fault::Corrupt(reason.to_string()).at(&folder.state_path(generation))
    };
    let (mut state, nets) = folder.load_state(generation)?;
    let config = Config::from_stored(&state.config).map_err(|e| corrupt(&e))?;
    let window = config.replay.window(generation) as usize;
    if (state.progress.generation, state.cursors.len()) != (generation, window) {
        return Err(corrupt(&"it belongs to another generation"));
    }
    if state.steps > 0 && !nets.learner.has_moments() {
        return Err(corrupt(&"the optimiser's moments are missing"));
    }
    let learner = Learner::resume(&nets.learner, &config.optimizer).map_err(|e| corrupt(&e))?;
    let anchor = state.chain.anchor_generation().and_then(|anchor| folder.metrics_of(anchor));
    state.chain.anchor_error = anchor.and_then(|line| line.self_rating_error);
    let (mut buffer, mut warnings) = (ReplayBuffer::default(), Vec::new());
    for (generation, &cursor) in state.buffered().zip(&state.cursors) {
        let games = folder.load_games(generation);
        let games = or_none(games, "The replay buffer does without its games", &mut warnings)?;
        buffer.push(Segment::of(&games).shuffled(config.seed, generation).read_from(cursor));
    }
    let is_reading = state.reading.games > 0 && !state.reading.has_ended;
    let recorded = if is_reading { folder.load_recorded_games() } else { Ok(Vec::new()) };
    let recorded = or_none(recorded, "Self-play begins now", &mut warnings)?;
    warnings.extend(folder.check_metrics(generation));
    let (folder, damaged) = (folder.clone(), Vec::new());
    Ok(Trainer {
        folder,
        config,
        state,
        nets,
        learner,
        buffer,
        recorded,
        damaged,
        warnings,
        is_config_edited: false,
    })
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicBool, Ordering};

    use super::*;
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

        let resumed =
            || Some(open()).map(|it| (it.progress().generation, it.damaged.len())).unwrap();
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
        let (state, sound) = open().folder.load_state(1).unwrap();

        for (kept, generation) in [(14, 1), (13, 0), (0, 0)] {
            let mut learner = serde_json::to_value(&sound.learner).unwrap();
            learner["moments"].as_array_mut().unwrap().truncate(kept);
            let nets = Nets { learner: serde_json::from_value(learner).unwrap(), ..sound.clone() };
            open().folder.rewind(&state, &nets).unwrap();
            assert_eq!(open().progress().generation, generation, "{kept}");
        }
    }
}
