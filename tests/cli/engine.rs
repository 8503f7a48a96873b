use flipside_records::Record;
use flipside_rules::{Color, Game, Move, Start};

use crate::common::{Conversation, Sandbox};
use crate::fixtures::{ENDGAME, NET, games_with_passes, with_net};

/// More than any test could wait for.
const ENDLESS: [&str; 4] = ["--sims", "100000000", "--solve", "32"];
const QUICK: [&str; 4] = ["--sims", "10", "--solve", "8"];

fn engine(sandbox: &Sandbox, protocol: &str, effort: [&str; 4]) -> Conversation {
    Conversation::start(sandbox, &[&["engine", NET, "--protocol", protocol], &effort[..]].concat())
}

fn gtp(engine: &mut Conversation, command: &str) -> String {
    engine.send(command);
    let lines = std::iter::repeat_with(|| engine.receive()).take_while(|line| !line.is_empty());
    lines.collect::<Vec<_>>().join("\n")
}

fn side(color: Color) -> &'static str {
    if color == Color::Dark { "black" } else { "white" }
}

fn go(engine: &mut Conversation) -> Move {
    engine.send("go");
    let reply = std::iter::repeat_with(|| engine.receive()).find(|line| !line.starts_with("set "));
    let reply = reply.unwrap();
    reply.strip_prefix("=== ").expect(&reply).split('/').next().unwrap().parse().unwrap()
}

/// A game that stops with `empties` squares left.
fn cut_short(empties: usize) -> Game {
    let mut game = games_with_passes().next().unwrap();
    while game.position().empties() < empties {
        game.undo();
    }
    game
}

#[test]
fn gtp_follows_and_undoes_whole_games_with_passes_sent_or_left_out() {
    let sandbox = with_net();
    let engine = &mut engine(&sandbox, "gtp", QUICK);
    for (game, send_passes) in games_with_passes().zip([true, false, true, false]) {
        assert_eq!(gtp(engine, "clear_board"), "=");
        let mut boards = Vec::new();
        for (board, played) in game.turns().filter(|turn| send_passes || turn.1 != Move::Pass) {
            let color = side(board.to_move());
            boards.push(gtp(engine, "showboard"));
            let suggested = gtp(engine, &format!("reg_genmove {color}"));
            assert!(board.position().is_legal(suggested[2..].parse().expect(&suggested)));
            assert_eq!(gtp(engine, &format!("play {color} {played}")), "=");
        }
        let margin = game.board().margin_for(Color::Dark);
        let winner = if margin > 0 { "B" } else { "W" };
        assert_eq!(gtp(engine, "final_score"), format!("= {winner}+{}", margin.abs()));
        assert_eq!(gtp(engine, "genmove black"), "= pass");
        assert_eq!(gtp(engine, "undo"), "=");
        while let Some(board) = boards.pop() {
            assert_eq!(gtp(engine, "undo"), "=");
            assert_eq!(gtp(engine, "showboard"), board);
        }
        assert_eq!(gtp(engine, "undo"), "? cannot undo");
    }
}

#[test]
fn gtp_generates_moves_across_a_pass_whether_or_not_it_is_asked_for() {
    let game = games_with_passes().next().unwrap();
    let (board, _) = game.turns().find(|&(_, played)| played == Move::Pass).unwrap();
    let sandbox = with_net();
    let engine = &mut engine(&sandbox, "gtp", QUICK);
    for ask_for_passes in [true, false] {
        assert_eq!(gtp(engine, &format!("flipside-setup_board {board}")), "=");
        let mut game = Game::new(board);
        while !game.is_over() {
            if ask_for_passes || !game.pass_if_forced() {
                let reply = gtp(engine, &format!("genmove {}", side(game.board().to_move())));
                game.play(reply[2..].parse::<Move>().expect(&reply)).unwrap();
            }
        }
        assert!(gtp(engine, "final_score").starts_with('='));
    }
}

#[test]
fn gtp_answers_bad_commands_with_errors_and_carries_on() {
    let bad = "frobnicate\nplay\nplay red d3\nplay b z9\nplay b a1\nplay w e3\ngenmove w\nplay b pass\n\
        boardsize 19\nset_game Go\nkomi x\ntime_left b NaN 0\ntime_settings 1 1 -1\nfinal_score\n\
        flipside-setup_board XO\n7\n";
    let good = b"\n\n# comment\n12 PLAY\n13\tplay B f5 # fine\r\nquit\nname\n";
    let input = [bad.as_bytes(), b"\xff\x00\n", &[b'x'; 100_000], good].concat();
    let finished =
        with_net().run_with_input(&["engine", NET, "--protocol", "gtp"], input).succeeds();
    let replies: Vec<_> = finished.stdout.split_terminator("\n\n").collect();
    let (errors, last) = replies.split_at(bad.lines().count() + 2);
    assert!(errors.iter().all(|reply| reply.starts_with('?')), "{errors:#?}");
    assert_eq!(last, ["?12 unknown command", "=13 ", "= "]);
}

#[test]
fn gtp_knows_every_command_that_it_lists() {
    let sandbox = with_net();
    let engine = &mut engine(&sandbox, "gtp", QUICK);
    let board = gtp(engine, "showboard");
    assert!(board.contains("\n4 - - - O X - - -\n") && board.ends_with("white 2, black to move"));
    assert_eq!(gtp(engine, "list_games"), "= Othello");
    for name in gtp(engine, "list_commands")[2..].lines().filter(|&name| name != "quit") {
        assert_ne!(gtp(engine, name), "? unknown command");
    }
}

#[test]
fn a_clock_ends_a_hopeless_solve_in_both_protocols() {
    let (sandbox, game) = (with_net(), cut_short(32));
    let color = side(game.board().to_move());
    for clock in ["time_settings 1 0 0", "time_settings 0 1 20", &format!("time_left {color} 1 0")]
    {
        let engine = &mut engine(&sandbox, "gtp", ENDLESS);
        gtp(engine, &format!("flipside-setup_board {}", game.board()));
        assert_eq!(gtp(engine, clock), "=");
        let reply = gtp(engine, &format!("genmove {color}"));
        assert!(game.position().is_legal(reply[2..].parse().unwrap()));
    }
    let engine = &mut engine(&sandbox, "nboard", ENDLESS);
    let ggf = Record::new(game.clone()).to_ggf().replace("TY[", "TI[0:01//2:00]TY[");
    engine.send(&format!("set game {ggf}"));
    assert!(game.position().is_legal(go(engine)));
}

#[test]
fn nboard_follows_whole_games_with_passes_sent_or_left_out() {
    let sandbox = with_net();
    let engine = &mut engine(&sandbox, "nboard", QUICK);
    engine.send("nboard 2\nset depth 4");
    for (game, send_passes) in games_with_passes().zip([true, false, true, false]) {
        let new_game = Record::new(Game::new(Start::Tournament.board()));
        engine.send(&format!("set game {}", new_game.to_ggf()));
        for (board, played) in game.turns().filter(|turn| send_passes || turn.1 != Move::Pass) {
            // Until a pass that is left out can be inferred, it is the move that the engine sees.
            let suggested = go(engine);
            assert!(
                board.position().is_legal(suggested) || !send_passes && suggested == Move::Pass
            );
            engine.send(&format!("move {}/0.00/0.1", played.to_string().replace("pass", "PA")));
        }
        engine.send("go");
        let margin = game.position().margin();
        assert!(engine.receive().starts_with(&format!("=== PA/{margin}.00/")));

        let ggf = Record::new(game).to_ggf();
        let ggf = if send_passes { ggf } else { ggf.replace("B[PA]", "").replace("W[PA]", "") };
        engine.send(&format!("set game {ggf}\ngo"));
        assert!(engine.receive().starts_with(&format!("=== PA/{margin}.00/")));
    }
}

#[test]
fn nboard_hints_are_exact_near_the_end_and_errors_change_nothing() {
    let input = format!(
        "set game (;GM[Othello]BO[8 {}];)\nmove A1\nset game nonsense\nset depth x\nunknown\nhint 2\nlearn\n",
        ENDGAME.replace('X', "*"),
    );
    let finished = with_net().run_with_input(&["engine", NET, "--protocol", "nboard"], input);
    let stdout = finished.succeeds().stdout;
    let lines: Vec<_> = stdout.lines().collect();
    assert!(lines[..3].iter().all(|line| line.starts_with("status Error: ")), "{stdout}");
    let [.., best, second, "status", "learned"] = lines[..] else { panic!("{stdout}") };
    assert!(best.starts_with("search H5") && best.ends_with(" 6.00 0 100%"), "{best}");
    assert_eq!(second, "search G6 -2.00 0 100%");
}

#[test]
fn nboard_analysis_is_from_blacks_side() {
    // Perfect play keeps the published margin of 6 for Black, whoever is to move.
    let board = ENDGAME.replace('X', "*");
    let input = format!("set game (;GM[Othello]BO[8 {board}]B[H5];)\nanalyze\n");
    let finished = with_net().run_with_input(&["engine", NET, "--protocol", "nboard"], input);
    assert_eq!(finished.succeeds().stdout, "analysis 1 6.00\nanalysis 0 6.00\n");
}

#[test]
fn nboard_stops_thinking_at_a_ping() {
    let sandbox = with_net();
    let engine = &mut engine(&sandbox, "nboard", ENDLESS);
    engine.send(&format!("set game {}\nhint 1", Record::new(cut_short(32)).to_ggf()));
    assert_eq!(engine.receive(), "status Thinking");
    assert!(engine.receive().starts_with("search "));
    engine.send("ping 7");
    assert_eq!([engine.receive(), engine.receive()], ["status", "pong 7"]);
}

#[test]
fn our_own_referee_gets_whole_games_over_both_protocols() {
    let program = shlex::try_quote(env!("CARGO_BIN_EXE_flipside")).unwrap();
    let sandbox = with_net();
    for (prefix, protocol) in [("gtp", "gtp"), ("nboard:2", "nboard")] {
        let player = format!("{prefix}:{program} engine {NET}@10 --solve 6 --protocol {protocol}");
        let arguments = ["eval", "random", "--against", &player, "--games", "20", "--json"];
        let result = sandbox.run(&arguments).succeeds().json().remove(0);
        assert_eq!([&result["games"], &result["forfeits"]], [20, 0]);
    }
}

#[test]
fn the_engine_plays_the_same_moves_as_eval_does() {
    let program = shlex::try_quote(env!("CARGO_BIN_EXE_flipside")).unwrap();
    let sandbox = Sandbox::new();
    let games = |player: &str| {
        let match_of = ["eval", player, "--against", "minimax:2", "--games", "6"];
        sandbox.run(&[&match_of[..], &["--save", "games.txt"]].concat()).succeeds();
        std::fs::rename(sandbox.path("games.txt"), sandbox.path("last.txt")).unwrap();
        std::fs::read_to_string(sandbox.path("last.txt")).unwrap()
    };
    let expected = games("builtin@300");
    for (prefix, protocol) in [("gtp", "gtp"), ("nboard:2", "nboard")] {
        assert_eq!(
            games(&format!("{prefix}:{program} engine --sims 300 --protocol {protocol}")),
            expected
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_long_search_stays_within_its_memory() {
    let sandbox = with_net();
    let engine = &mut engine(&sandbox, "gtp", ["--sims", "400000", "--memory", "10MB"]);
    gtp(engine, "name");
    let before = engine.peak_memory();
    assert!(gtp(engine, "genmove black").starts_with("= "));
    // Without the cap it takes 80 MB more. The allocator keeps some of what is freed.
    assert!(engine.peak_memory() < before + 30_000_000);
}

#[test]
fn a_long_search_ends_with_the_input_or_at_quit() {
    let sandbox = Sandbox::new();
    for (protocol, go, answer) in [("gtp", "genmove b\n", "= "), ("nboard", "go\n", "=== ")] {
        let call = ["engine", "--protocol", protocol, "--move-time", "1h"];
        assert!(sandbox.run_with_input(&call, go).succeeds().stdout.starts_with(answer));

        let mut child = sandbox.command(&call).spawn().unwrap();
        let mut open = child.stdin.take().unwrap();
        std::io::Write::write_all(&mut open, format!("{go}quit\n").as_bytes()).unwrap();
        assert!(child.wait().unwrap().success());
    }
}

#[cfg(target_os = "linux")]
#[test]
fn pondering_fills_the_graph_within_its_memory_and_gives_way_to_the_next_line() {
    let sandbox = with_net();
    let start = |protocol, more: &[&str]| {
        let call = ["engine", NET, "--protocol", protocol, "--sims", "10", "--memory", "20MB"];
        Conversation::start(&sandbox, &[&call, more].concat())
    };
    let (mut idle, mut by_gtp, mut by_nboard) =
        (start("gtp", &[]), start("gtp", &["--ponder"]), start("nboard", &["--ponder"]));
    gtp(&mut idle, "genmove black");
    let first = gtp(&mut by_gtp, "genmove black");
    go(&mut by_nboard);
    let base = idle.peak_memory();
    for engine in [&by_gtp, &by_nboard] {
        let has_grown = |_| {
            std::thread::sleep(std::time::Duration::from_millis(20));
            engine.peak_memory() > base + 8_000_000
        };
        assert!((0..3000).any(has_grown));
    }
    let game = Game::from_transcript(Start::Tournament.board(), &first[2..]).unwrap();
    let reply = game.position().legal_moves().next().unwrap();
    assert_eq!(gtp(&mut by_gtp, &format!("play white {reply}")), "=");
    assert!(gtp(&mut by_gtp, "genmove black").starts_with("= "));
    by_nboard.send("ping 4");
    assert_eq!(by_nboard.receive(), "pong 4");
    assert!(by_gtp.peak_memory() < base + 50_000_000 && idle.peak_memory() < base + 1_000_000);
}
