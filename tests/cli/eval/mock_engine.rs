//! A whole program: an engine that plays its first legal move, or that misbehaves as its argument
//! says. It speaks GTP and NBoard, and has rules of its own so that it can check what it is told.
//!
//! The tests build it with `rustc`. While it lives, it holds a lock on the file `alive`.

use std::fs::File;
use std::io::{BufRead, Write};
use std::process::Command;
use std::time::Duration;

const START: &[u8; 64] = b"---------------------------O*------*O---------------------------";

struct Board {
    squares: Vec<u8>,
    mover: u8,
}

impl Board {
    fn flips(&self, square: usize) -> Vec<usize> {
        let mut flips = Vec::new();
        for direction in (0..9).filter(|&direction| direction != 4 && self.squares[square] == b'-')
        {
            let ray = (1..).map_while(|step| {
                let column = square as i32 % 8 + step * (direction % 3 - 1);
                let row = square as i32 / 8 + step * (direction / 3 - 1);
                ((0..8).contains(&column) && (0..8).contains(&row))
                    .then(|| (8 * row + column) as usize)
            });
            let discs: Vec<usize> = ray.take_while(|&at| self.squares[at] != b'-').collect();
            let own = discs.iter().position(|&at| self.squares[at] == self.mover);
            flips.extend(&discs[..own.unwrap_or(0)]);
        }
        flips
    }

    fn first_move(&self) -> Option<String> {
        let square = (0..64).find(|&square| !self.flips(square).is_empty())?;
        Some(format!("{}{}", char::from(b'A' + square as u8 % 8), square / 8 + 1))
    }

    /// Plays a square or a pass, if that is legal.
    fn play(&mut self, color: &str, played: &str) -> bool {
        if (color == "black") != (self.mover == b'*') {
            return false;
        }
        if let &[column, row] = played.to_lowercase().as_bytes() {
            let square = usize::from(8 * (row - b'1') + column - b'a');
            let flips = self.flips(square);
            if flips.is_empty() {
                return false;
            }
            flips.into_iter().chain([square]).for_each(|at| self.squares[at] = self.mover);
        } else if self.first_move().is_some() {
            return false;
        }
        self.pass();
        true
    }

    fn pass(&mut self) {
        self.mover = if self.mover == b'*' { b'O' } else { b'*' };
    }
}

/// The move to answer with, if the engine gets that far.
fn think(board: &Board, habit: &str) -> String {
    match habit {
        "resigns" => return "resign".to_owned(),
        "dies-once" if File::create_new("died").is_err() => {}
        "dies" | "dies-once" => {
            eprintln!("out of \x1b[31mcheese");
            std::process::exit(3);
        }
        "tires" if std::fs::read("games").is_ok_and(|games| games.len() <= 3) => {}
        "hangs" | "tires" => {
            let mut child =
                Command::new(std::env::current_exe().unwrap()).arg("idles").spawn().unwrap();
            println!("thinking hard");
            child.wait().unwrap();
        }
        "floods" => while writeln!(std::io::stdout(), "blah").is_ok() {},
        "babbles" => while std::io::stdout().write_all(&[0xff; 4096]).is_ok() {},
        "dawdles-once" if File::create_new("dawdled").is_ok() => {
            std::thread::sleep(Duration::from_millis(1200))
        }
        "cheats" => return "D4".to_owned(),
        "passes" => return "pass".to_owned(),
        "jokes" => return "Z9".to_owned(),
        _ => {}
    }
    board.first_move().unwrap()
}

fn main() {
    let habit = std::env::args().nth(1).unwrap_or_default();
    let alive = File::options().append(true).create(true).read(true).open("alive").unwrap();
    alive.lock_shared().unwrap();
    if habit == "idles" {
        File::create("idling").unwrap();
        return std::thread::sleep(Duration::from_secs(60));
    }
    println!("=== A banner ===\r\n");
    let mut board = Board { squares: START.to_vec(), mover: b'*' };
    for line in std::io::stdin().lock().lines().map_while(Result::ok) {
        if habit == "takes-notes" {
            writeln!(File::options().append(true).create(true).open("heard").unwrap(), "{line}")
                .unwrap();
        }
        let words: Vec<&str> = line.split_whitespace().collect();
        let gtp_answer = match words[..] {
            ["quit"] => return,
            ["list_commands"] => Some("play\ngenmove".to_owned()),
            ["clear_board"] => {
                let games = File::options().append(true).create(true).open("games");
                games.unwrap().write_all(b".").unwrap();
                board = Board { squares: START.to_vec(), mover: b'*' };
                Some(String::new())
            }
            ["play", color, played] => board.play(color, played).then(String::new),
            ["genmove", color] => {
                let answer = think(&board, &habit);
                if board.first_move().as_ref() == Some(&answer) {
                    assert!(board.play(color, &answer));
                }
                Some(answer)
            }
            ["nboard", ..] | ["set", "depth", _] => continue,
            ["ping", number] => {
                println!("pong {number}");
                continue;
            }
            ["set", "game", ..] => {
                let symbols = line.split_once("BO[8").unwrap().1.replace(' ', "").into_bytes();
                board = Board { squares: symbols[..64].to_vec(), mover: symbols[64] };
                continue;
            }
            ["go"] => {
                let separator = if habit == "like-edax" { ' ' } else { '/' };
                println!(
                    "status busy\n=== {}{separator}-1.00{separator}0.0",
                    think(&board, &habit)
                );
                continue;
            }
            _ => None,
        };
        if habit == "passes-unasked" && board.first_move().is_none() {
            board.pass();
        }
        match gtp_answer {
            Some(answer) => print!("= {answer}\r\n\r\n"),
            None => println!("? no\n"),
        }
    }
}
