//! Playing the pairings that are not yet stored, and saving their games.

use std::path::Path;

use flipside_arena::{Match, Pairing, ResultsFile};

use super::entrants::Entrant;
use crate::game_file::GameFile;
use crate::{interrupt, matches, scores};

/// The stored pairings and the newly played, with two counts for each entrant.
pub(super) struct Standings {
    pub(super) pairings: Vec<Pairing>,
    /// In its matches, by either side.
    pub(super) forfeits: Vec<u64>,
    pub(super) losses_on_time: Vec<u64>,
}

/// With a `file`, a stored pairing counts only if its games were saved there.
pub(super) fn play(
    entrants: &[Entrant],
    mut schedule: Vec<[usize; 2]>,
    rules: &Match,
    results: &Path,
    mut file: Option<GameFile>,
) -> anyhow::Result<Standings> {
    let mut stored_results = ResultsFile::open(results, rules)?;
    let (zeros, total) = (vec![0; entrants.len()], schedule.len());
    let mut standings =
        Standings { pairings: Vec::new(), forfeits: zeros.clone(), losses_on_time: zeros };
    let saved_in = file.as_ref().map(GameFile::identity).unwrap_or_default();
    let identities = |player: usize, opponent: usize| {
        entrants[player].identity.as_deref().zip(entrants[opponent].identity.as_deref())
    };
    if file.as_ref().is_none_or(GameFile::has_games) {
        schedule.retain(|&[first, second]| {
            let stored =
                [[first, second], [second, first]].into_iter().find_map(|[player, opponent]| {
                    let (own, other) = identities(player, opponent)?;
                    Some(Pairing::new(
                        player,
                        opponent,
                        stored_results.get(own, &format!("{other}{saved_in}"))?,
                    ))
                });
            standings.pairings.extend(stored);
            stored.is_none()
        });
    }
    let (games, stored) = (rules.games(), standings.pairings.len());
    note!("Pairings: {total} of {games} games, {stored} already in {}", results.display());

    for [player, opponent] in schedule {
        let (first, second, mut records) = (&entrants[player], &entrants[opponent], Vec::new());
        let result = matches::play(rules, &first.contestant, &second.contestant, |played| {
            if file.is_some() {
                records.extend(played.record(first.name(), second.name()));
            }
        });
        // An interrupted pairing is played again, and its games would be saved twice.
        if let Some(file) =
            file.as_mut().filter(|_| result.cut_short != Some(flipside_arena::EarlyEnd::Stopped))
        {
            records.iter().try_for_each(|record| file.add(record))?;
        }
        let (tally, is_clean) =
            (result.tally, result.forfeits == 0 && result.losses_on_time == [0, 0]);
        if let Some((own, other)) =
            identities(player, opponent).filter(|_| is_clean && result.cut_short.is_none())
        {
            stored_results.record(own, other, tally)?;
            if file.is_some() {
                stored_results.record(own, &format!("{other}{saved_in}"), tally)?;
            }
        }
        for (entrant, late) in [player, opponent].into_iter().zip(result.losses_on_time) {
            standings.forfeits[entrant] += result.forfeits;
            standings.losses_on_time[entrant] += late;
        }
        standings.pairings.push(Pairing::new(player, opponent, tally));
        if interrupt::check().is_err() {
            break;
        }
        let (done, outcomes) = (standings.pairings.len(), scores::outcomes(&tally));
        note!(
            "{done}/{total}  {}: {outcomes}",
            matches::title(&first.contestant, &second.contestant)
        );
    }
    Ok(standings)
}
