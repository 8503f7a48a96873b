//! From the arguments to the configs that are compared.

use std::collections::HashSet;
use std::ffi::{OsStr, OsString};
use std::path::Path;

use flipside::settings::{self, Source};
use flipside_trainer::Config;

use super::BASE;
use crate::exit::wrong_call;
use crate::training;

const MAX_VARIANTS: usize = 256;

pub(super) struct Variant {
    pub(super) name: String,
    pub(super) config: Config,
    /// Whom it plays, unless that is the base.
    pub(super) previous: Option<usize>,
}

impl Variant {
    pub(super) fn folder_name(&self) -> String {
        let is_safe = |letter: char| letter.is_alphanumeric() || "=._-".contains(letter);
        self.name.replace(|letter| !is_safe(letter), "-").trim_matches(['.', '-']).to_owned()
    }
}

/// `keeps_budget` says that a flag has set the budget, which a file then cannot change. As `steps`,
/// each variant is laid over the one before it.
pub(super) fn read(
    arguments: &[OsString],
    base: &Config,
    keeps_budget: bool,
    steps: bool,
) -> anyhow::Result<Vec<Variant>> {
    let (mut variants, mut taken) = (Vec::<Variant>::new(), HashSet::from([BASE.to_owned()]));
    for argument in arguments {
        let written = argument.to_string_lossy();
        let is_file = !written.contains('=') || Path::new(argument).is_file();
        for name in if is_file { vec![written.into_owned()] } else { grid(&written)? } {
            let previous = variants.len().checked_sub(1).filter(|_| steps);
            let below = previous.map_or(base, |previous| &variants[previous].config);
            let config = if is_file {
                from_file(below, argument, keeps_budget)?
            } else {
                changed(below, &name)?
            };
            let stem = Path::new(argument).file_stem().filter(|_| steps && is_file);
            variants.push(Variant {
                name: stem.map_or(name, |stem| stem.display().to_string()),
                config,
                previous,
            });
        }
        check_count(variants.len())?;
    }
    for variant @ Variant { name, config, .. } in &variants {
        config.validate().map_err(|error| wrong_call(format!("{name}: {error}")))?;
        if config.seed != base.seed {
            return Err(wrong_call(format!("{name} sets the seed; name seeds with --seeds")));
        }
        if !taken.insert(variant.folder_name()) {
            return Err(wrong_call(format!("{name} has almost the name of another variant")));
        }
        if config.budget != base.budget {
            let [own, other] = [config.budget, base.budget].map(training::describe);
            note!("warning: {name} trains for {own}, and the base for {other}");
        }
    }
    Ok(variants)
}

/// `a=1|2;b=3` stands for `a=1;b=3` and `a=2;b=3`.
fn grid(written: &str) -> anyhow::Result<Vec<String>> {
    if !written.contains('|') {
        return Ok(vec![written.to_owned()]);
    }
    let mut cells = vec![Vec::new()];
    for (key, values) in assignments(written)? {
        check_count(cells.len() * values.split('|').count())?;
        let changes: Vec<_> =
            values.split('|').map(|value| format!("{key}={}", value.trim())).collect();
        let grown = |cell: Vec<String>| {
            changes.iter().map(move |change| [&cell[..], std::slice::from_ref(change)].concat())
        };
        cells = cells.into_iter().flat_map(grown).collect();
    }
    Ok(cells.iter().map(|cell| cell.join(";")).collect())
}

fn check_count(variants: usize) -> anyhow::Result<()> {
    if variants > MAX_VARIANTS {
        return Err(wrong_call(format!("a comparison takes at most {MAX_VARIANTS} variants")));
    }
    Ok(())
}

fn assignments(written: &str) -> anyhow::Result<Vec<(String, String)>> {
    let changes = written.split(';').filter(|change| !change.trim().is_empty());
    changes.map(|change| settings::assignment(change).map_err(wrong_call)).collect()
}

fn changed(base: &Config, written: &str) -> anyhow::Result<Config> {
    let mut config = base.clone();
    let changes = assignments(written)?;
    settings::assign(&mut config, &changes)?;
    settings::refuse_sections(&changes, &["records", "workers"], "on the nets of a comparison")?;
    Ok(config)
}

fn from_file(base: &Config, file: &OsStr, keeps_budget: bool) -> anyhow::Result<Config> {
    let mut config = base.clone();
    Source::read(file)?.apply(&mut config)?;
    config.budget = if keeps_budget { base.budget } else { config.budget };
    Ok(config)
}
