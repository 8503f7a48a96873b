//! Plain text: transcripts, board strings and diagrams, with what people and programs write around
//! them.

mod board;
mod diagram;
mod fields;
mod grid;
mod line;
mod obf;
mod turns;
mod wrapping;

use flipside_rules::{Board, Color, Game, Start};

use self::board::WrittenBoard;
use self::diagram::Row;
use self::line::{Kind, Line, Lines};
use crate::cursor::Cursor;
use crate::details::Details;
use crate::entry::{Entry, Scores};
use crate::movetext::MoveText;
use crate::warning::Warnings;
use crate::{Fault, leftovers, score, text};

/// How a file's lines make its games.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Layout {
    /// A game may be wrapped, and titles may stand between games.
    Free,
    /// Below any titles, each line is a game.
    List,
}

pub(crate) fn next(
    text: &mut Cursor<'_>,
    start: Board,
    layout: Layout,
    is_first: bool,
    warnings: &mut Warnings,
) -> Option<Entry> {
    let (lines, details, scores) =
        (Lines { text: *text, start, has_remarks: false }, Details::default(), Scores::default());
    let mut reader =
        Reader { lines, layout, warnings, details, scores, side: None, has_board: false };
    let found = reader.find(is_first);
    let entry = found.map(|(line, game)| {
        fields::read_later(&mut reader.lines, &mut reader.details, reader.warnings);
        game.iter().for_each(|game| fields::skip_link(&mut reader.lines, game));
        let game = game.map(|game| reader.with_named_colours(game));
        let details = std::mem::take(&mut reader.details);
        let record = game.map(|game| details.into_record(game, reader.warnings.at(line)));
        Entry { scores: std::mem::take(&mut reader.scores), ..Entry::at(line, record) }
    });
    reader.warnings.leave_out("comments", reader.lines.has_remarks);
    *text = reader.lines.text;
    entry
}

/// Reads one game or position.
struct Reader<'a, 'text> {
    lines: Lines<'text>,
    layout: Layout,
    warnings: &'a mut Warnings,
    details: Details,
    scores: Scores,
    /// The side to move, if a line of its own has named it.
    side: Option<Color>,
    /// Whether the text has said which colour began.
    has_board: bool,
}

impl Reader<'_, '_> {
    /// The next game and its line.
    fn find(&mut self, is_first: bool) -> Option<(usize, Result<Game, Fault>)> {
        let (mut titles, mut last) = (0, None);
        while let Some(line) = self.lines.next() {
            let number = line.number;
            self.warnings.at(number);
            let game = match line.kind {
                Kind::Moves(moves) => self.read_transcript(moves),
                Kind::Board(written) => written.and_then(|written| self.read_board(written, false)),
                Kind::Row(first) => match gather_diagram(first, &mut self.lines) {
                    Some(written) => written.and_then(|written| self.read_board(written, true)),
                    None => continue,
                },
                Kind::Grid(game) => game.inspect(|_| self.has_board = true),
                Kind::Turn(side, played) => {
                    self.has_board = true;
                    turns::read(side, played, &mut self.lines)
                }
                Kind::Faulty(fault) => Err(fault),
                Kind::Prose if !is_first && let Some(fault) = self.fault_of_prose(&line.text) => {
                    Err(fault)
                }
                _ => {
                    titles += usize::from(matches!(line.kind, Kind::Prose));
                    if is_first && titles > text::MAX_TITLE_LINES {
                        return None;
                    }
                    last = last.or(Some(number).filter(|_| !matches!(line.kind, Kind::Prose)));
                    self.take_note(line);
                    // Sensei saves a game without moves as its fields alone.
                    if self.details.are_senseis() {
                        return Some((last?, Ok(Game::new(self.lines.start))));
                    }
                    continue;
                }
            };
            return Some((number, game));
        }
        if let Some(line) = last.filter(|_| self.side.is_some() || self.details.has_result()) {
            self.warnings.at(line).add("passed over a result or side to move that has no game");
        }
        None
    }

    fn fault_of_prose(&self, line: &str) -> Option<Fault> {
        if !line.contains(char::is_alphabetic) {
            return Some(Fault::invalid("there is no move here; write squares such as f5d6c3"));
        }
        let error = Game::from_transcript(self.lines.start, line).err();
        error.filter(|_| self.layout == Layout::List).map(|error| Fault::of_transcript(error, 0))
    }

    /// Reads a line that holds no game.
    fn take_note(&mut self, line: Line) {
        let warnings = self.warnings.at(line.number);
        match line.kind {
            Kind::Field(key, value) => return self.details.set(key, &value, warnings),
            Kind::Players(dark, light) => return self.details.set_players(&dark, &light),
            Kind::Side(side) => self.side = Some(side),
            _ => {}
        }
        leftovers::check(&line.text, warnings);
    }

    fn read_transcript(&mut self, moves: MoveText) -> Result<Game, Fault> {
        let start = if moves.names_sides() { Start::Tournament.board() } else { self.lines.start };
        self.play(start, Some(moves), false)
    }

    /// Plays the moves of the current line, and of those that continue it.
    fn play(
        &mut self,
        start: Board,
        moves: Option<MoveText>,
        is_scored: bool,
    ) -> Result<Game, Fault> {
        let mut game = Game::new(start);
        let mut may_go_on = self.layout == Layout::Free && !is_scored;
        if let Some(moves) = moves {
            game = moves.replay(start, 0).inspect_err(|_| {
                if may_go_on {
                    wrapping::skip_sequels(&mut self.lines, false);
                }
            })?;
            may_go_on &= !moves.is_closed;
            self.details.read_around(moves, &game, self.warnings);
        }
        if !may_go_on {
            return Ok(game);
        }
        wrapping::extend(game, &mut self.lines, &mut self.details, self.warnings)
    }

    fn read_board(&mut self, written: WrittenBoard, is_diagram: bool) -> Result<Game, Fault> {
        let WrittenBoard { label, squares, mut side, mut rest } = written;
        // In Egaroucid's training data X is to move, and the number is only an estimate.
        if side.is_none()
            && rest.starts_with([' ', '\t'])
            && matches!(rest.trim().parse(), Ok(-64..=64))
        {
            (side, rest) = (self.side.or(Some(Color::Dark)), String::new());
            self.warnings.leave_out("evaluations", true);
        }
        leftovers::check(&label, self.warnings);
        let side = side.or_else(|| board::side_to_move(&label));
        let side = match side.or(self.side) {
            Some(side) => side,
            None => self.read_later_side(!is_diagram)?,
        };
        let board = format!("{squares}{}", if side == Color::Dark { 'X' } else { 'O' }).parse()?;
        let (played, scores) = obf::split(&rest);
        let moves = MoveText::find(played);
        if moves.is_none() {
            match score::parse(played) {
                Some(outcome) => self.details.state(outcome, self.warnings),
                None => leftovers::check(played, self.warnings),
            }
        }
        let game = self.play(board, moves, !scores.is_empty())?;
        self.scores = obf::read(scores, &game)?;
        self.has_board = true;
        Ok(game)
    }

    /// Finds the side to move below a board. Zebra puts a line of free text after it.
    fn read_later_side(&mut self, may_be_zebras: bool) -> Result<Color, Fault> {
        let is_note =
            |line: &Line| matches!(line.kind, Kind::Side(_) | Kind::Field(..) | Kind::Prose);
        loop {
            if let Some(side) = self.side {
                let is_free = |line: &Line| !matches!(line.kind, Kind::Board(_) | Kind::Row(_));
                if may_be_zebras
                    && let Some(line) = self.lines.next_if(|line| Some(line).filter(is_free))
                {
                    leftovers::check(&line.text, self.warnings.at(line.number));
                }
                return Ok(side);
            }
            let Some(line) = self.lines.next_if(|line| Some(line).filter(is_note)) else {
                return Err(Fault::invalid(
                    "a board is 64 squares and the side to move, and here either side could move; \
                     add X or `Black to move` for dark, O or `White to move` for light",
                ));
            };
            self.take_note(line);
        }
    }

    /// Where Black and White are named, Black moved first.
    fn with_named_colours(&self, game: Game) -> Game {
        if self.has_board || !self.details.names_a_side() || game.start() != Start::Standard.board()
        {
            return game;
        }
        let mut exchanged = Game::new(Start::Tournament.board());
        for &played in game.moves() {
            exchanged.play(played).expect("the two starts differ only in their colours");
        }
        exchanged
    }
}

/// Reads the rows below the first. It is `None` if they are only rules.
fn gather_diagram(first: Row, lines: &mut Lines<'_>) -> Option<Result<WrittenBoard, Fault>> {
    let (is_numbered, mut ahead, mut rows) = (first.number.is_some(), *lines, vec![first]);
    loop {
        // Rows without numbers show where they end only by a gap.
        let touching = (!is_numbered && rows.len() == 8).then_some(ahead.text.line);
        let row = ahead.next_if(|line| match line.kind {
            Kind::Row(row) if rows.len() < 8 || touching == Some(line.number) => Some(row),
            _ => None,
        });
        match row {
            Some(row) if row.number.is_some() == is_numbered => rows.push(row),
            Some(row) if is_numbered && row.is_rule() => {}
            _ => break,
        }
        if rows.len() >= 8 || !rows.iter().all(Row::is_rule) {
            *lines = ahead;
        }
    }
    (rows.len() >= 8 || !rows.iter().all(Row::is_rule)).then(|| diagram::board(rows))
}
