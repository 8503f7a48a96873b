//! Who takes part in a ladder.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use flipside_arena::{Contestant, SearchSettings};
use flipside_book::Book;
use flipside_net::{Net, Progress};
use flipside_trainer::{Config, RunFolder};

use crate::books;
use crate::exit::wrong_call;
use crate::nets::{self, OpenedNet};
use crate::players::{self, PlayerArgs, Spelling};

/// A round robin of this many has 45,000 pairings.
const MAX_ENTRANTS: usize = 300;

pub(super) struct Entrant {
    pub(super) contestant: Contestant,
    /// Changes whenever the player's moves might, and not when a file is renamed. A player without
    /// one plays anew each time.
    pub(super) identity: Option<String>,
    /// The argument that it came from, or the name that this gave.
    pub(super) argument: String,
    /// The run folder that it came from.
    pub(super) run: Option<PathBuf>,
    /// How long it was trained, if it is a net.
    pub(super) training: Option<Progress>,
    /// That of its run.
    pub(super) origin: Option<Origin>,
}

/// What a run began with.
#[derive(Clone)]
pub(super) struct Origin {
    seed: u64,
    /// The hash of its first weights, unless they were random.
    pub(super) given_weights: Option<String>,
    /// With the seed left out.
    config: Config,
    recorded_games: u64,
    /// What follows the `@` of its argument.
    effort: String,
}

impl Origin {
    fn of(run: &Path, kept: &[OpenedNet], effort: &str) -> Option<Self> {
        let mut config = RunFolder::open(run).ok()?.config()?;
        let (first, last) = (&kept.first()?.checkpoint, &kept.last()?.checkpoint);
        let seed = std::mem::take(&mut config.seed);
        let random = Net::random(first.net.config(), seed).ok()?;
        let given_weights = Some(first.net.weights_hash())
            .filter(|hash| first.progress.generation == 0 && *hash != random.weights_hash());
        let (recorded_games, effort) = (last.net.recorded_games(), effort.to_owned());
        Some(Self { seed, given_weights, config, recorded_games, effort })
    }

    pub(super) fn differs_only_in_seed(&self, other: &Self) -> bool {
        self.seed != other.seed
            && (&self.config, &self.given_weights) == (&other.config, &other.given_weights)
            && (self.recorded_games, &self.effort) == (other.recorded_games, &other.effort)
    }
}

impl Entrant {
    pub(super) fn name(&self) -> &str {
        self.contestant.name()
    }

    /// Under the name that the user gave. The nets of a run add their generations to it.
    fn named(self, name: Option<&str>) -> Self {
        let Some(name) = name else { return self };
        let own = match self.run.as_ref().and(self.training) {
            Some(progress) => format!("{name} #{}", progress.generation),
            None => name.to_owned(),
        };
        Self { contestant: self.contestant.named(own), argument: name.to_owned(), ..self }
    }

    /// Its training time, if that can be drawn.
    pub(super) fn seconds(&self) -> Option<f64> {
        Some(self.training?.seconds).filter(|seconds| (0.0..1e10).contains(seconds))
    }
}

/// The players that the arguments name, each once. A run folder stands for its kept checkpoints.
pub(super) fn open(
    arguments: &[OsString],
    flags: &PlayerArgs,
    book: Option<&Arc<Book>>,
) -> anyhow::Result<Vec<Entrant>> {
    let (mut entrants, mut spellings) = (Vec::<Entrant>::new(), HashMap::new());
    for argument in arguments {
        let (name, spelling) = players::split_name(argument)?;
        let shown = name.map_or(spelling, OsStr::new);
        if spellings.insert(shown, spelling).is_some_and(|earlier| earlier != spelling) {
            return Err(wrong_call(format!("two players have the name {shown:?}")));
        }
        for entrant in expand(spelling, flags, book)?.into_iter().map(|entrant| entrant.named(name))
        {
            if entrants.iter().all(|earlier| earlier.name() != entrant.name()) {
                entrants.push(entrant);
            }
        }
    }
    if !(2..=MAX_ENTRANTS).contains(&entrants.len()) {
        let count = entrants.len();
        return Err(wrong_call(format!(
            "a ladder needs from 2 to {MAX_ENTRANTS} different players, and this one has {count}"
        )));
    }
    Ok(entrants)
}

fn expand(
    written: &OsStr,
    flags: &PlayerArgs,
    book: Option<&Arc<Book>>,
) -> anyhow::Result<Vec<Entrant>> {
    let argument = &*written.to_string_lossy();
    let entrant = |contestant, identity| Entrant {
        contestant,
        identity,
        argument: argument.to_owned(),
        run: None,
        training: None,
        origin: None,
    };
    // A book's source and its size decide all of its contents.
    let edition =
        book.map(|book| format!(" {:?} {}", book.source(), book.len())).unwrap_or_default();
    let with_book = |contestant, identity: String| {
        entrant(books::given_to(contestant, book), Some(identity + &edition))
    };
    let (source, limit) = match Spelling::parse(written)? {
        Spelling::Baseline(baseline) => {
            return Ok(vec![entrant(baseline.contestant(), Some(baseline.to_string()))]);
        }
        Spelling::Engine(engine) => {
            let identity = engine.identity().filter(|_| flags.engines.engine_dir.is_none());
            return Ok(vec![entrant(flags.engines.contestant(argument, engine), identity)]);
        }
        Spelling::Level(level, net) => {
            let net = nets::open(net)?;
            let identity = format!("{} {level:?}", net.checkpoint.net.weights_hash());
            return Ok(vec![with_book(flags.level_contestant(argument, &net, level), identity)]);
        }
        Spelling::Net(source, limit) => (source, limit),
    };
    let run = Some(Path::new(source)).filter(|path| source != nets::BUILTIN && path.is_dir());
    let opened = match run {
        Some(folder) => nets::kept(folder)?,
        None => vec![nets::open(Some(source))?],
    };
    if run.is_some() {
        note!("Nets: the {} kept checkpoints of {}", opened.len(), source.display());
    }
    let (settings, effort) = (flags.settings(limit), &argument[source.to_string_lossy().len()..]);
    let origin = run.and_then(|run| Origin::of(run, &opened, effort));
    let from_net = |mut net: OpenedNet| {
        net.name += effort;
        Entrant {
            run: run.map(Path::to_owned),
            training: Some(net.checkpoint.progress),
            origin: origin.clone(),
            ..with_book(players::net_contestant(&net, settings), net_identity(&net, settings))
        }
    };
    Ok(opened.into_iter().map(from_net).collect())
}

fn net_identity(net: &OpenedNet, settings: SearchSettings) -> String {
    format!("{} {settings:?}", net.checkpoint.net.weights_hash())
}
