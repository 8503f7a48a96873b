//! One game's review, as text.

use console::{Style, style};
use flipside_analysis::{Review, ReviewedMove, Summary, Verdict};
use flipside_records::{Outcome, Record, opening_of};
use flipside_rules::Color;

use super::{name_of, summary};
use crate::diagram;
use crate::output::{Format, printable};

/// The characters on each side of the graph's middle line.
const GRAPH_REACH: usize = 12;
/// How many mistakes are listed.
const WORST: usize = 5;

/// Every move is shown, and the mistakes and totals of these `sides`.
pub(super) fn print(
    title: &str,
    record: &Record,
    review: &Review,
    sides: &[Color],
) -> anyhow::Result<()> {
    let player = |color| match name_of(record, color) {
        Some(name) => format!("{} ({color})", printable(name)),
        None => format!("{color}"),
    };
    let (dark, light, game) = (player(Color::Dark), player(Color::Light), &record.game);
    let outcome = match record.result {
        Some(Outcome::WinOnTime(winner)) => format!("{winner} wins on time"),
        _ if game.is_over() => diagram::outcome(game),
        _ => "not played out".to_owned(),
    };
    out!("{}", style(format!("{title}: {dark} against {light}; {outcome}")).bold())?;
    if let Some(opening) = opening_of(game) {
        out!("Opening: {opening}")?;
    }

    out!("\nno.  side   move  best   loss  light  {:>GRAPH_REACH$}|light ahead", "dark ahead")?;
    let leads = review.moves.iter().map(|one| one.after.margin.abs());
    let discs_a_character = leads.fold(GRAPH_REACH as f32, f32::max) / GRAPH_REACH as f32;
    for one in &review.moves {
        let (best, loss) =
            if one.loss > 0.0 { (one.best.to_string(), loss(one)) } else { Default::default() };
        let (place, lead) = (place(one), one.light_score());
        let row = format!("{place:>3}  {:<5}  {:<4}  {best:<4}  {loss:>5}", one.color, one.played);
        let verdict = one.verdict.map(|verdict| verdict.to_string()).unwrap_or_default();
        let row = format!("{row}  {lead:>5}  {} {verdict}", bar(lead.margin / discs_a_character));
        out!("{}", emphasis(one.verdict).apply_to(row.trim_end()))?;
    }

    let [light_lost, dark_lost] = [Color::Light, Color::Dark].map(|side| review.total_loss(side));
    out!(
        "\nDiscs given away: light {light_lost:.0}, dark {dark_lost:.0}. Whole numbers above are \
         exact."
    )?;
    for one in review.mistakes().into_iter().filter(|one| sides.contains(&one.color)).take(WORST) {
        let (ReviewedMove { played, best, .. }, place, lost) = (one, place(one), loss(one));
        let who = player(one.color);
        out!("  move {place:>2}: {played} by {who} lost {lost} discs; {best} was better")?;
    }
    let mut totals = Summary::default();
    totals.add_sides(review, Some(&dark), Some(&light), sides);
    out!("")?;
    summary::print(&totals, Format::Text)?;
    out!("")
}

fn place(one: &ReviewedMove) -> String {
    one.number.map(|number| number.to_string()).unwrap_or_default()
}

fn loss(one: &ReviewedMove) -> String {
    diagram::loss(one.loss, one.exact)
}

/// One row of the evaluation graph, drawn with the discs of the side that leads.
fn bar(length: f32) -> String {
    let side = |disc: &str, length: f32| disc.repeat(length.round() as usize);
    format!("{:>GRAPH_REACH$}|{:<GRAPH_REACH$}", side("*", -length), side("o", length))
}

fn emphasis(verdict: Option<Verdict>) -> Style {
    match verdict {
        None => Style::new(),
        Some(Verdict::Inaccuracy) => Style::new().yellow(),
        Some(Verdict::Mistake) => Style::new().red(),
        Some(_) => Style::new().red().bold(),
    }
}
