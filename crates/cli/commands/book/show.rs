//! `flipside book show`

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::ensure;
use flipside_analysis::{Collection, Exploration, ExploredMove, Sighting, Whose, is_same_name};
use flipside_records::opening_of;
use flipside_rules::{Game, Square};

use crate::args::StartArg;
use crate::books::BookArg;
use crate::diagram::{self, Diagram};
use crate::many_games::ManyGames;
use crate::output::{self, Format, count, counted, printable};

const EXAMPLES: &str = "Examples:
  flipside book show
  flipside book show Tiger --games WTH_2020.wtb --games WTH_2021.wtb
  flipside book show f5d6 --games mine.pgn --player me --book quick.book";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Moves, an opening's name, a board or a game, or a file with one [default: the start]
    #[arg(allow_hyphen_values = true)]
    position: Option<OsString>,

    #[command(flatten)]
    book: BookArg,

    /// Games to count; repeat the flag for more files
    #[arg(long, value_name = "FILE")]
    games: Vec<PathBuf>,

    /// Count only the moves that this player made
    #[arg(long, value_name = "NAME", requires = "games")]
    player: Option<String>,

    /// Count only the moves that were made against this player
    #[arg(long, value_name = "NAME", requires = "games", conflicts_with = "player")]
    against: Option<String>,

    /// List the last so many games that played on from the position
    #[arg(long, value_name = "N", default_value_t = 5)]
    list: usize,

    #[command(flatten)]
    start: StartArg,
}

pub(crate) fn run(args: Args, format: Format) -> anyhow::Result<()> {
    let (mut game, book) = (args.start.game(args.position.as_deref())?, args.book.open(true)?);
    if game.pass_if_forced() {
        note!("The side to move must pass, so these are {}'s moves.", game.board().to_move());
    }
    let mut collections = vec![Collection::default(); args.games.len()];
    let mut games = (!args.games.is_empty())
        .then(|| ManyGames::open(args.start, &args.games, None))
        .transpose()?;
    for found in games.iter_mut().flatten() {
        collections[found.place].add(found.number, found.record);
    }
    let whose = args.player.clone().map(Whose::By).or(args.against.clone().map(Whose::Against));
    if let Some(Whose::By(name) | Whose::Against(name)) = &whose {
        let is_known =
            collections.iter().flat_map(Collection::players).any(|one| is_same_name(one, name));
        ensure!(is_known, "no game has the player {name:?}: give a whole name");
    }
    let exploration =
        Exploration::of(game.position(), book.as_deref(), &collections, &whose.unwrap_or_default());
    match format {
        Format::Json => exploration.moves.iter().try_for_each(output::json)?,
        Format::Text => {
            print_moves(&game, &exploration, !args.games.is_empty())?;
            print_games(&exploration, &args)?;
        }
    }
    games.map_or(Ok(()), ManyGames::finish)
}

fn print_moves(
    game: &Game,
    Exploration { moves, .. }: &Exploration,
    has_games: bool,
) -> anyhow::Result<()> {
    let label = |square: Square| {
        let score = moves.iter().find(|one| one.square == square).and_then(|one| one.book);
        score.map_or(".".to_owned(), diagram::label)
    };
    out!("{}\n", Diagram::for_stdout().labelled_board(game, 5, label))?;
    if let Some(opening) = opening_of(game) {
        out!("Opening: {opening}")?;
    }
    match moves.first() {
        None => return out!("The game is over: {}.", diagram::outcome(game)),
        Some(ExploredMove { book: None, .. }) => out!("This position is not in the book.")?,
        Some(_) => {}
    }
    let row = |[square, book, games, score, opening]: [&str; 5]| {
        let played = if has_games { format!(" {games:>9} {score:>6}") } else { String::new() };
        out!("{}", format!("{square:<4} {book:>6}{played}  {opening}").trim_end())
    };
    row(["move", "book", "games", "score", "opening"])?;
    for one in moves {
        let book = one.book.map_or("-".to_owned(), |score| score.to_string());
        let score = one.score.map_or("-".to_owned(), |share| format!("{:.1}%", 100.0 * share));
        row([
            &one.square.to_string(),
            &book,
            &count(one.games),
            &score,
            one.opening.unwrap_or(""),
        ])?;
    }
    out!("\nAll figures are {}'s.", game.board().to_move())
}

fn print_games(exploration: &Exploration, args: &Args) -> anyhow::Result<()> {
    let total = exploration.games(None).count();
    if total.min(args.list) > 0 {
        out!(
            "\nThe last {} of {}:",
            count(total.min(args.list) as u64),
            counted(total as u64, "game")
        )?;
    }
    for &Sighting { collection, game, .. } in exploration.games(None).rev().take(args.list) {
        let record = game.record();
        let [dark, light] = [(record.dark, "dark"), (record.light, "light")]
            .map(|(name, side)| name.map_or(side.to_owned(), |name| printable(&name)));
        let result = record.result.map_or("no result".to_owned(), |result| result.to_string());
        let file = output::end_of(&args.games[collection].display().to_string(), 20);
        out!("  {file} #{}: {dark} - {light}, {result}", game.number)?;
    }
    Ok(())
}
