//! GTP and NBoard, as an engine reads them and as a referee does.

use flipside_engine::{Protocol, Session, Settings};
use flipside_evaluator::{Evaluation, Evaluator, Limit};
use flipside_player::Thinker;
use flipside_rules::Position;

use crate::{Target, bytes_of};

struct NoOpinion;

impl Evaluator for NoOpinion {
    fn evaluate(&mut self, _: &[Position], evaluations: &mut [Evaluation]) {
        evaluations.fill(Evaluation::flat(0.0));
    }
}

fn session(protocol: Protocol) -> Session {
    let mut settings = Settings::default();
    (settings.limit, settings.solve_from) = (Some(Limit::Simulations(2)), Some(4));
    Session::with_thinker(
        protocol,
        Thinker::new(Box::new(NoOpinion) as _, Default::default()),
        settings,
    )
}

fn reply(session: &mut Session, line: &str) -> String {
    let mut reply = Vec::new();
    session.obey(line, &mut reply).unwrap();
    String::from_utf8(reply).unwrap()
}

pub(crate) const GTP: Target = Target {
    name: "gtp",
    check: gtp,
    seeds: || {
        bytes_of(&[
            "1 boardsize 8\nset_game Othello\nkomi 0\nplay b f5 # fine\ngenmove white\nundo\nquit",
            "time_settings 60 5 1\ntime_left b 10 2\nreg_genmove b\nknown_command name",
            "flipside-setup_board XXXOXXXXOXXXXXXXOOXXXXXXOOOXXXXXOOOXXOOOOOOOOOOOOOOOOOOOOOOOOOO- X\n\
             genmove b\nplay w pass\nfinal_score\nclear_board\nlist_commands",
        ])
    },
};

/// Each command gets one reply, and one that is refused changes nothing.
fn gtp(input: &[u8]) -> bool {
    let (session, mut accepted) = (&mut session(Protocol::Gtp), true);
    for line in String::from_utf8_lossy(input).lines() {
        let (before, answer) = (reply(session, "showboard"), reply(session, line));
        if line.split('#').next().is_some_and(|command| command.trim().is_empty()) {
            assert_eq!(answer, "");
            continue;
        }
        assert!(answer.starts_with(['=', '?']), "{answer}");
        assert_eq!(answer.find("\n\n"), Some(answer.len() - 2), "{answer}");
        if answer.starts_with('?') {
            assert_eq!(reply(session, "showboard"), before);
            accepted = false;
        }
    }
    accepted
}

pub(crate) const NBOARD: Target = Target {
    name: "nboard",
    check: nboard,
    seeds: || {
        bytes_of(&[
            "nboard 2\nset depth 4\nmove F5/0.5/1:02\nhint 2\ngo\nlearn\nping 1\nanalyze\nquit",
            "set game (;GM[Othello]TI[1:00:00//2:00]TB[15]B[F5//0.4]W[d6/-1.00/1,5];)\ngo\nmove C3",
        ])
    },
};

/// The engine stays in step with its pings, and with a twin that never hears what it refuses.
fn nboard(input: &[u8]) -> bool {
    let (mut engines, mut accepted) = ([Protocol::NBoard; 2].map(session), true);
    for line in String::from_utf8_lossy(input).lines() {
        // A ping that waits cuts every search short.
        for engine in &engines {
            [Some(line), Some("ping 7")].into_iter().for_each(engine.listener());
        }
        let [engine, twin] = &mut engines;
        let answer = reply(engine, line);
        if answer.starts_with("status Error") {
            assert_eq!(answer.lines().count(), 1, "{answer}");
            accepted = false;
        } else {
            reply(twin, line);
        }
        assert_eq!(reply(engine, "hint 64"), reply(twin, "hint 64"));
        assert_eq!([reply(engine, "ping 7"), reply(twin, "ping 7")], ["pong 7\n"; 2]);
    }
    accepted
}

#[cfg(unix)]
pub(crate) const REPLIES: Target = Target {
    name: "replies",
    check: replies,
    seeds: || {
        bytes_of(&[
            "Banner\n= play\ngenmove\n\n= \n\n=\n\n= F5\n\n",
            "= set_game grhino-setup_board\n\n=\n\n? no\n\n=\n\n=\n\n= d3\n\n",
            "set myname x\npong 1\nstatus\n=== F5/1.25/0.1\n",
        ])
    },
};

/// An engine that prints anything gives a legal move, or an error that is fit for a terminal.
#[cfg(unix)]
fn replies(input: &[u8]) -> bool {
    use flipside_engine::OutsideEngine;
    use flipside_rules::{Game, Start};

    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, input).unwrap();
    let game = Game::new(Start::Standard.board());
    ["gtp", "nboard:1"].into_iter().any(|protocol| {
        let engine: OutsideEngine =
            format!("{protocol}:cat '{}'", file.path().display()).parse().unwrap();
        let chosen = engine.contestant("cat").player().choose(&game, &false.into());
        match &chosen {
            Ok(square) => assert!(game.position().legal_moves().contains(*square)),
            Err(error) => {
                assert!(!error.to_string().contains(|c: char| c.is_control() && c != '\n'))
            }
        }
        chosen.is_ok()
    })
}
