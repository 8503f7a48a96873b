//! A run's settings: a preset or file, and the flags laid over it.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, ensure};
use flipside_net::{Architecture, Net};
use flipside_trainer::{Budget, Config, Difference};

use crate::{Remark, duration, wrong_call};

pub const DEFAULT_PRESET: &str = "quick";
pub const POLICY_HEAD_PRESET: &str = include_str!("../../configs/patterns.toml");
const PRESETS: [(&str, &str); 7] = [
    ("smoke", include_str!("../../configs/smoke.toml")),
    ("quick", include_str!("../../configs/quick.toml")),
    ("standard", include_str!("../../configs/standard.toml")),
    ("strong", include_str!("../../configs/strong.toml")),
    ("patterns", POLICY_HEAD_PRESET),
    ("alphazero", include_str!("../../configs/alphazero.toml")),
    ("gpu", include_str!("../../configs/gpu.toml")),
];
const MAX_FILE_BYTES: u64 = 1 << 20;

/// A preset or a config file.
#[derive(Clone, Debug)]
pub struct Source {
    /// The preset's name, or the file's without its folder and ending.
    pub name: OsString,
    pub text: String,
    spelling: String,
}

impl Source {
    pub fn read(spelling: &OsStr) -> anyhow::Result<Self> {
        let (path, spelling) = (Path::new(spelling), spelling.to_string_lossy());
        let name = path.file_stem().unwrap_or_default().to_owned();
        let text = match PRESETS.iter().find(|(preset, _)| *preset == spelling) {
            Some((_, text)) => (*text).to_owned(),
            None if !path.exists() && !spelling.contains(['/', '\\', '.']) => {
                let presets = PRESETS.map(|(preset, _)| preset).join(", ");
                return Err(wrong_call(format!(
                    "{spelling} is no file, and no preset ({presets})"
                )));
            }
            None => {
                read_text(path).with_context(|| format!("cannot read the config {spelling}"))?
            }
        };
        Ok(Self { name, text, spelling: spelling.into_owned() })
    }

    /// Its keys over those of `quick`.
    pub fn config(&self) -> anyhow::Result<Config> {
        let mut config = Config::default();
        self.apply(&mut config)?;
        config.validate().with_context(|| self.spelling.clone())?;
        Ok(config)
    }

    /// The keys that the user chose. A preset's are the program's own.
    fn chosen_keys(&self) -> Vec<String> {
        if self.is_preset() { Vec::new() } else { Config::keys_in(&self.text) }
    }

    pub(crate) fn is_preset(&self) -> bool {
        PRESETS.iter().any(|(preset, _)| *preset == self.spelling)
    }

    /// A preset for a net that looks ahead searches far too little to teach a policy head. So a net
    /// that has one gets its time, and `patterns` for the rest. A file is taken as it is.
    pub(crate) fn suiting(
        mut self,
        architecture: Architecture,
        say: &mut impl FnMut(Remark),
    ) -> anyhow::Result<Self> {
        let (config, name) = (self.config()?, self.name.display());
        if architecture.layout().looks_ahead() {
            return Ok(self);
        }
        if self.is_preset() && config.net.layout().looks_ahead() {
            say(Remark::Note(format!(
                "{name} is for the lookahead net, so this run takes only its time from it."
            )));
            let time = humantime::format_duration(config.budget.time);
            self.text = format!("time = '{time}'\n{POLICY_HEAD_PRESET}");
        } else if config.selfplay.simulations == Config::default().selfplay.simulations
            && !self.chosen_keys().iter().any(|key| key == "selfplay.simulations")
        {
            say(Remark::Warning(format!(
                "{name} is laid over quick, whose search is too small to teach a policy head. \
                 `flipside config patterns` prints a file to start from."
            )));
        }
        Ok(self)
    }

    /// Lays its keys over `config`. A file may not change a key that has no effect, unless it also
    /// names the key that switches that off, as a whole config does.
    pub fn apply(&self, config: &mut Config) -> anyhow::Result<()> {
        let (before, keys) = (config.clone(), self.chosen_keys());
        config.apply_toml(&self.text).with_context(|| self.spelling.clone())?;
        let is_named = |key: &str| keys.iter().any(|named| named == key);
        for Difference { key, .. } in config.differences(&before) {
            if is_named(&key) && !config.switched_off_by(&key).is_some_and(is_named) {
                config.check_effective(&key).with_context(|| self.spelling.clone())?;
            }
        }
        Ok(())
    }
}

fn read_text(path: &Path) -> anyhow::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= MAX_FILE_BYTES, "it is larger than {MAX_FILE_BYTES} bytes");
    // Text that is copied from a web page has spaces that TOML does not know.
    let text = flipside_records::decode_text(&bytes).replace('\u{a0}', " ");
    ensure!(!text.trim().is_empty(), "it is empty; `flipside config` prints one to start from");
    Ok(text)
}

#[derive(clap::Args, Clone, Debug)]
pub struct SettingsArgs {
    /// smoke (seconds), quick (2 minutes), standard (10 minutes), strong (an hour), patterns, the
    /// ResNets alphazero and gpu, or a TOML file [default: quick]
    #[arg(long, value_name = "PRESET|FILE")]
    pub config: Option<OsString>,

    /// The run's total wall time, in place of the config's budget
    #[arg(long, value_name = "DURATION", value_parser = duration)]
    pub time: Option<Duration>,

    /// The run's total generations, in place of the config's budget
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub generations: Option<u32>,

    /// Set one config key; `flipside config quick` lists them
    #[arg(long = "set", value_name = "KEY=VALUE", value_parser = assignment)]
    pub assignments: Vec<(String, String)>,
}

pub fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("write KEY=VALUE, as in selfplay.games=500")?;
    Ok((key.trim().to_owned(), value.trim().to_owned()))
}

pub fn assign(config: &mut Config, assignments: &[(String, String)]) -> anyhow::Result<()> {
    config
        .set_all(assignments.iter().map(|(key, value)| (&**key, &**value)))
        .map_err(wrong_call)?;
    assignments
        .iter()
        .try_for_each(|(key, _)| config.check_effective(key.trim()))
        .map_err(wrong_call)
}

/// Refuses the keys of these sections, which have no effect for this reason.
pub fn refuse_sections(
    assignments: &[(String, String)],
    sections: &[&str],
    reason: &str,
) -> anyhow::Result<()> {
    let is_in = |key: &str| sections.contains(&key.split('.').next().unwrap_or(key));
    match assignments.iter().find(|(key, _)| is_in(key)) {
        Some((key, _)) => Err(wrong_call(format!("{key} has no effect {reason}"))),
        None => Ok(()),
    }
}

impl SettingsArgs {
    /// The preset or file, made to suit the architecture of `init`, or else that which `--set` names.
    pub fn source(
        &self,
        init: Option<&Net>,
        say: &mut impl FnMut(Remark),
    ) -> anyhow::Result<Source> {
        let source = Source::read(self.config.as_deref().unwrap_or(DEFAULT_PRESET.as_ref()))?;
        let mut wished = source.config()?;
        // A wrong key is refused later, by the config that it is really laid over.
        let _ = assign(&mut wished, &self.assignments);
        source.suiting(init.map_or(&wished.net, Net::config).architecture, say)
    }

    /// Whether `--config` was given.
    pub fn names_source(&self) -> bool {
        self.config.is_some()
    }

    /// The keys that `--set` or a config file names.
    pub fn chosen_keys(&self, source: &Source) -> Vec<String> {
        let assigned = self.assignments.iter().map(|(key, _)| key.clone());
        assigned.chain(source.chosen_keys()).collect()
    }

    /// Refuses `--set` of any key in this section, for a reason that lies outside the config.
    pub fn refuse_section(&self, section: &str, reason: &str) -> anyhow::Result<()> {
        refuse_sections(&self.assignments, &[section], reason)
    }

    /// Whether a flag sets the budget.
    pub fn sets_budget(&self) -> bool {
        let is_budget = |key: &str| key == "time" || key == "generations";
        self.time.is_some()
            || self.generations.is_some()
            || self.assignments.iter().any(|(key, _)| is_budget(key))
    }

    /// `config` with the flags other than `--config` laid over it.
    pub fn laid_over(&self, mut config: Config) -> anyhow::Result<Config> {
        assign(&mut config, &self.assignments)?;
        if self.time.is_some() || self.generations.is_some() {
            config.budget = Budget::new(self.time, self.generations);
        }
        config.validate().map_err(wrong_call)?;
        Ok(config)
    }
}
