//! A child process that talks in lines, and that may do so badly.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{ChildStdin, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use process_wrap::std::{ChildWrapper, CommandWrap};

const STOP_LATENCY: Duration = Duration::from_millis(20);

/// A longer line is read as several.
const MAX_LINE_BYTES: u64 = 4096;
/// More output than this before an answer is a flood.
const MAX_LINES_PER_ANSWER: usize = 100_000;
const MAX_BYTES_PER_ANSWER: usize = 16 << 20;
/// With this many lines unread, the process waits for us.
const MAX_UNREAD_LINES: usize = 1024;
/// How much of the last output a report shows.
const LAST_LINES: usize = 8;
const SHOWN_CHARACTERS: usize = 120;
/// How long a process has to leave by itself before it is killed.
const GRACE: Duration = Duration::from_millis(200);

/// Why an exchange with an engine failed.
#[derive(Debug)]
pub(super) enum Failure {
    Ended,
    Silent,
    Flooded,
    Stopped,
    /// It answered, but in this wrong way.
    Misbehaved(String),
}

/// A running engine. Dropping it ends the process and everything that the process started.
pub(super) struct Process {
    child: Box<dyn ChildWrapper>,
    input: Sender<Option<String>>,
    output: Receiver<String>,
    /// Never gets a message, and closes when standard error does.
    errors_closed: Receiver<()>,
    last_lines: Arc<Mutex<VecDeque<String>>>,
    timeout: Duration,
    asked: Instant,
    lines_since_asked: usize,
    bytes_since_asked: usize,
}

impl Process {
    /// Starts `command`, which will have `timeout` to answer each line sent.
    ///
    /// Each pipe gets a thread, so that no read or write can block the caller.
    pub(super) fn start(mut command: Command, timeout: Duration) -> io::Result<Self> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (input, unsent) = mpsc::channel();
        let (started, child) = mpsc::channel();
        // Linux ties the child's life to the thread that spawns it, and this one lasts as long as `Self`.
        thread::Builder::new().spawn(move || {
            let mut child = spawn_confined(command);
            let stdin = child.as_mut().ok().and_then(|child| child.stdin().take());
            let _ = started.send(child);
            write_lines(stdin, unsent);
        })?;
        let (line_read, output) = mpsc::sync_channel(MAX_UNREAD_LINES);
        let (errors_open, errors_closed) = mpsc::channel();
        let mut process = Self {
            child: child.recv().map_err(io::Error::other)??,
            input,
            output,
            errors_closed,
            last_lines: Arc::default(),
            timeout,
            asked: Instant::now(),
            lines_since_asked: 0,
            bytes_since_asked: 0,
        };
        let (stdout, stderr) = (process.child.stdout().take(), process.child.stderr().take());
        process.read_lines(stdout, move |line| line_read.send(line).is_ok())?;
        process.read_lines(stderr, move |_| {
            let _held_until_the_end = &errors_open;
            true
        })?;
        Ok(process)
    }

    /// Runs an exchange in which an answer may take what is left on the clock, if there is one, and
    /// no longer. That replaces the time-out.
    pub(super) fn within<T>(
        &mut self,
        left: Option<Duration>,
        exchange: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let usual = self.timeout;
        self.timeout = left.unwrap_or(usual);
        let outcome = exchange(self);
        self.timeout = usual;
        outcome
    }

    /// Sends a line, and starts the clock for its answer.
    pub(super) fn send(&mut self, line: &str) {
        // A process that has gone is noticed when its answer is read.
        let _ = self.input.send(Some(format!("{line}\n")));
        (self.asked, self.lines_since_asked, self.bytes_since_asked) = (Instant::now(), 0, 0);
    }

    /// The next line of standard output, without white space at its ends.
    pub(super) fn read_line(&mut self, stop: &AtomicBool) -> Result<String, Failure> {
        if self.lines_since_asked > MAX_LINES_PER_ANSWER
            || self.bytes_since_asked > MAX_BYTES_PER_ANSWER
        {
            return Err(Failure::Flooded);
        }
        loop {
            if stop.load(Ordering::Relaxed) {
                return Err(Failure::Stopped);
            }
            let left = self.timeout.checked_sub(self.asked.elapsed()).ok_or(Failure::Silent)?;
            match self.output.recv_timeout(left.min(STOP_LATENCY)) {
                Ok(line) => {
                    self.lines_since_asked += 1;
                    self.bytes_since_asked += line.len();
                    return Ok(line);
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(Failure::Ended),
            }
        }
    }

    /// Ends the process, and describes the failure with the last lines of output.
    pub(super) fn report(mut self, failure: Failure) -> String {
        let mut report = match failure {
            Failure::Ended => {
                // Its last words may still be on their way.
                let _ = self.errors_closed.recv_timeout(GRACE);
                let _ = self.child.start_kill();
                let status = self.child.wait().map_or_else(|e| e.to_string(), |s| s.to_string());
                format!("ended without an answer ({status})")
            }
            Failure::Silent => format!("gave no answer within its time-out of {:?}", self.timeout),
            Failure::Flooded => "flooded its output and gave no answer".to_owned(),
            Failure::Stopped => "was stopped".to_owned(),
            Failure::Misbehaved(how) => how,
        };
        let last_lines = self.last_lines.lock().unwrap_or_else(PoisonError::into_inner).clone();
        report += if last_lines.is_empty() { "; it printed nothing" } else { "; its last lines:" };
        last_lines.iter().fold(report, |report, line| format!("{report}\n  | {line}"))
    }

    /// Starts a thread that notes each line of `pipe` and hands it on while `deliver` wants more.
    fn read_lines(
        &self,
        pipe: Option<impl Read + Send + 'static>,
        mut deliver: impl FnMut(String) -> bool + Send + 'static,
    ) -> io::Result<()> {
        let mut pipe = BufReader::new(pipe.ok_or(io::ErrorKind::BrokenPipe)?);
        let last_lines = Arc::clone(&self.last_lines);
        let read = move || {
            let mut bytes = Vec::new();
            while let Ok(1..) = (&mut pipe).take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes) {
                let line = String::from_utf8_lossy(&bytes).trim().to_owned();
                bytes.clear();
                if !line.is_empty() {
                    let mut last_lines = last_lines.lock().unwrap_or_else(PoisonError::into_inner);
                    if last_lines.len() == LAST_LINES {
                        last_lines.pop_front();
                    }
                    last_lines.push_back(printable(&line));
                }
                if !deliver(line) {
                    return;
                }
            }
        };
        thread::Builder::new().spawn(read).map(drop)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.send("quit");
        let _ = self.input.send(None);
        let _ = self.errors_closed.recv_timeout(GRACE);
        // Even a process that has left may have left children behind.
        let _ = self.child.start_kill();
        let _ = self.child.wait();
    }
}

/// The start of an engine's text, with nothing in it that could upset a terminal.
pub(super) fn printable(text: &str) -> String {
    text.chars().take(SHOWN_CHARACTERS).map(|c| if c.is_control() { ' ' } else { c }).collect()
}

/// Puts the process in a group of its own, which can be killed as one and which a terminal's Ctrl-C
/// does not reach: an engine that died of that would look like a forfeit.
fn spawn_confined(command: Command) -> io::Result<Box<dyn ChildWrapper>> {
    let mut command = CommandWrap::from(command);
    #[cfg(unix)]
    command.wrap(process_wrap::std::ProcessGroup::leader());
    #[cfg(windows)]
    {
        use process_wrap::std::{CreationFlags, JobObject, KillOnDrop};
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        command.wrap(CreationFlags(CREATE_NEW_PROCESS_GROUP)).wrap(KillOnDrop).wrap(JobObject);
    }
    // In case we are killed outright, and nothing is dropped. process-wrap's own way needs glibc 2.30.
    #[cfg(target_os = "linux")]
    return command.spawn_with(|inner| {
        ur_taking_me_with_you::spawn_dying_with_parent(std::mem::replace(inner, Command::new("")))
    });
    #[cfg(not(target_os = "linux"))]
    command.spawn()
}

/// Writes lines until the channel closes. `None` closes the pipe.
fn write_lines(mut stdin: Option<ChildStdin>, lines: Receiver<Option<String>>) {
    for line in lines {
        let written = stdin.as_mut().zip(line).map(|(pipe, line)| pipe.write_all(line.as_bytes()));
        if !matches!(written, Some(Ok(()))) {
            stdin = None;
        }
    }
}
