//! Settings as text: laying files and single keys over a config, and writing it out.

use std::collections::BTreeMap;

use toml::{Table, Value};

use super::{Budget, Config, ConfigError};

const DEFAULTS: &str = include_str!("defaults.toml");
const BUDGET_KEYS: [&str; 2] = ["time", "generations"];

/// A key whose value differs between two configs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    /// The key, with its section: `selfplay.games`.
    pub key: String,
    /// Its value here, as TOML.
    pub ours: String,
    /// Its value in the other config.
    pub theirs: String,
}

impl Default for Config {
    fn default() -> Self {
        toml::from_str(DEFAULTS).expect("the defaults are complete")
    }
}

impl Config {
    /// Takes the keys of a TOML document and keeps all others. A document that names `time` or
    /// `generations` replaces the whole budget.
    ///
    /// # Errors
    /// If it is not TOML, or has an unknown key or a value of the wrong kind. Nothing is then
    /// changed. Ranges are checked by [`validate`](Self::validate).
    pub fn apply_toml(&mut self, text: &str) -> Result<(), ConfigError> {
        self.apply(flatten(parse(text)?))
    }

    /// Sets one key, such as `selfplay.games`, to a TOML value. A string needs no quotes.
    ///
    /// # Errors
    /// As [`apply_toml`](Self::apply_toml).
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), ConfigError> {
        self.set_all([(key, value)])
    }

    /// As [`set`](Self::set) for several keys, which together make one layer: they may give the
    /// budget both of its limits.
    ///
    /// # Errors
    /// As [`apply_toml`](Self::apply_toml).
    pub fn set_all<'a>(
        &mut self,
        assignments: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Result<(), ConfigError> {
        let parse = |text: &str| text.parse().unwrap_or_else(|_| Value::from(text));
        let entry = |(key, value): (&str, &str)| (key.trim().to_owned(), parse(value.trim()));
        self.apply(flatten(assignments.into_iter().map(entry).collect()))
    }

    /// The keys that a TOML document sets, with their sections.
    pub fn keys_in(text: &str) -> Vec<String> {
        flatten(parse(text).unwrap_or_default()).into_keys().collect()
    }

    /// Every key with its value and a comment that explains it.
    pub fn to_toml(&self) -> String {
        let (values, mut section) = (self.values(), String::new());
        let fill = |line: &str| {
            if let Some(name) = line.strip_prefix('[') {
                section = name.replace(']', ".");
            }
            match line.split_once(" = ").filter(|_| !line.starts_with('#')) {
                Some((key, _)) => {
                    format!("{key} = {}\n", spelt(&values[&format!("{section}{key}")]))
                }
                None => format!("{line}\n"),
            }
        };
        DEFAULTS.lines().filter(|line| !line.starts_with([' ', ']'])).map(fill).collect()
    }

    /// The keys in which `other` differs.
    pub fn differences(&self, other: &Self) -> Vec<Difference> {
        let pairs = self.values().into_iter().zip(other.values().into_values());
        let difference = |((key, ours), theirs): ((String, Value), Value)| {
            let (ours, theirs) = (ours.to_string(), theirs.to_string());
            (ours != theirs).then_some(Difference { key, ours, theirs })
        };
        pairs.filter_map(difference).collect()
    }

    /// The first key in which `other` describes another run, and not just a longer or shorter one.
    pub fn contradiction(&self, other: &Self) -> Option<Difference> {
        self.differences(other)
            .into_iter()
            .find(|difference| !BUDGET_KEYS.contains(&&*difference.key))
    }

    /// The config that a run stored as [`to_toml`](Self::to_toml).
    ///
    /// It is not laid over the defaults, since they may change. A key that is added later needs a
    /// `#[serde(default = "…")]` with which older runs behave as they did.
    ///
    /// # Errors
    /// If it is no whole and valid config.
    pub fn from_stored(text: &str) -> Result<Self, ConfigError> {
        let table = parse(text)?;
        let config: Self = table.clone().try_into().map_err(unfit)?;
        config.validate()?;
        let known = config.values();
        match flatten(table).into_keys().find(|key| !known.contains_key(key)) {
            Some(key) => Err(unknown(key, &known)),
            None => Ok(config),
        }
    }

    /// Checks that a run could store it and read it back.
    pub(super) fn check_storable(&self) -> Result<(), ConfigError> {
        let table = toml::to_string(self).ok().and_then(|text| parse(&text).ok());
        let too_large = format!("seed and all other numbers must be at most {}", i64::MAX);
        table.ok_or(ConfigError::Value(too_large))?.try_into::<Self>().map(drop).map_err(unfit)
    }

    fn apply(&mut self, layer: BTreeMap<String, Value>) -> Result<(), ConfigError> {
        self.check_storable()?;
        let mut config = self.clone();
        if BUDGET_KEYS.iter().any(|key| layer.contains_key(*key)) {
            config.budget = Budget::new(None, None);
        }
        let mut values = config.values();
        // One key at a time, so that an error can name it.
        for (key, value) in layer {
            let Some(slot) = values.get_mut(&key) else {
                return Err(unknown(key, &values));
            };
            *slot = value.clone();
            config = nest(values.clone()).try_into().map_err(|error: toml::de::Error| {
                ConfigError::Value(format!("{key} cannot be {value}: {}", plain(error.message())))
            })?;
        }
        *self = config;
        Ok(())
    }

    /// Each value under its dotted key.
    pub(super) fn values(&self) -> BTreeMap<String, Value> {
        // A value with an integer beyond TOML's range becomes text, which no key takes for a number.
        let readable = |line: &str| match line.split_once(" = ") {
            Some((key, value)) if value.parse::<Value>().is_err() => format!("{key} = {value:?}\n"),
            _ => format!("{line}\n"),
        };
        let text = toml::to_string(self).expect("a config is plain data");
        flatten(parse(&text.lines().map(readable).collect::<String>()).expect("every line is TOML"))
    }
}

/// A long list gets a line for each item.
fn spelt(value: &Value) -> String {
    match value.as_array() {
        Some(items) if value.to_string().len() > 80 => {
            format!("[\n{}]", items.iter().map(|item| format!("    {item},\n")).collect::<String>())
        }
        _ => value.to_string(),
    }
}

fn parse(text: &str) -> Result<Table, ConfigError> {
    let syntax = |error: toml::de::Error| error.to_string().trim_end().to_owned();
    text.parse().map_err(syntax).map_err(ConfigError::Syntax)
}

fn unfit(error: toml::de::Error) -> ConfigError {
    ConfigError::Value(error.to_string().trim_end().replace('\n', " "))
}

fn unknown(key: String, known: &BTreeMap<String, Value>) -> ConfigError {
    ConfigError::UnknownKey { nearest: nearest(&key, known.keys()), key }
}

fn flatten(table: Table) -> BTreeMap<String, Value> {
    let mut values = BTreeMap::new();
    for (name, value) in table {
        match value {
            Value::Table(section) => values
                .extend(section.into_iter().map(|(key, value)| (format!("{name}.{key}"), value))),
            value => drop(values.insert(name, value)),
        }
    }
    values
}

fn nest(values: BTreeMap<String, Value>) -> Table {
    let mut table = Table::new();
    for (key, value) in values {
        let Some((section, key)) = key.split_once('.') else {
            table.insert(key, value);
            continue;
        };
        if let Value::Table(section) = table.entry(section).or_insert(Table::new().into()) {
            section.insert(key.to_owned(), value);
        }
    }
    table
}

/// The closest key, if any is close. The right name in the wrong section, or in none, counts as that.
fn nearest<'a>(unknown: &str, keys: impl Iterator<Item = &'a String>) -> Option<String> {
    const CLOSE: f64 = 0.84;
    let name = |key: &str| key.rsplit('.').next().unwrap_or(key).to_lowercase();
    let by_name = |key: &str| strsim::jaro_winkler(&name(unknown), &name(key));
    let likeness = |key: &str| by_name(key) + 0.3 * strsim::jaro(unknown, key);
    let close =
        keys.filter(|key| by_name(key) >= CLOSE || strsim::damerau_levenshtein(unknown, key) <= 2);
    close.max_by(|a, b| likeness(a).total_cmp(&likeness(b))).cloned()
}

/// serde's complaint without Rust's type names.
fn plain(message: &str) -> &str {
    match message.trim_end().rsplit_once("expected ") {
        Some((_, "u32")) => "it must be a whole number without quotes, from 0 to 4294967295",
        Some((_, "u64" | "usize")) => {
            "it must be a whole number without quotes, from 0 to 9223372036854775807"
        }
        Some((_, "f32")) => "it must be a number without quotes",
        Some((_, "a sequence")) => "it must be a list in square brackets",
        Some((_, "a boolean")) => "it must be true or false, without quotes",
        Some((_, "a string")) => "it must be text in quotes",
        _ => message.trim_end(),
    }
}
