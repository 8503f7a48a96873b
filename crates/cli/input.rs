//! Standard input, read on its own thread so that a command can go on listening while it thinks.

use std::io::{self, BufRead, Read};
use std::sync::mpsc::{self, Receiver};

use anyhow::Context;

/// A whole game in GGF, the longest thing that anyone sends, has a few thousand bytes.
const MAX_LINE_BYTES: usize = 64 * 1024;
const MAX_LINES_AHEAD: usize = 256;

/// A line without its ending, or why it was dropped.
pub(crate) type Line = Result<String, String>;

/// The lines until the input ends. `on_arrival` sees each one before it joins the queue, and then
/// `None`.
pub(crate) fn lines(
    on_arrival: impl Fn(Option<&str>) + Send + 'static,
) -> anyhow::Result<Receiver<Line>> {
    let (sender, receiver) = mpsc::sync_channel(MAX_LINES_AHEAD);
    let read = move || {
        let mut stdin = io::stdin().lock();
        while let Some(line) = read_line(&mut stdin) {
            if sender.send(line.inspect(|line| on_arrival(Some(line)))).is_err() {
                break;
            }
        }
        on_arrival(None);
    };
    std::thread::Builder::new().spawn(read).context("cannot start a thread")?;
    Ok(receiver)
}

fn read_line(input: &mut impl BufRead) -> Option<Line> {
    let mut bytes = Vec::new();
    let read = input.take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut bytes);
    if read.ok()? == 0 {
        return None;
    }
    if bytes.len() > MAX_LINE_BYTES && !bytes.ends_with(b"\n") {
        input.skip_until(b'\n').ok()?;
        return Some(Err(format!("a line may have at most {MAX_LINE_BYTES} bytes")));
    }
    let text = String::from_utf8_lossy(&bytes);
    let printable = |c: char| (c == '\t' || !c.is_control()) && c != '\u{feff}';
    Some(Ok(text.chars().filter(|&c| printable(c)).collect::<String>().trim().to_owned()))
}
