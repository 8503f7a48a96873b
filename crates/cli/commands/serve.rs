//! `flipside serve`

use std::io::ErrorKind;
use std::net::{IpAddr, Ipv4Addr};
use std::path::PathBuf;

use anyhow::{Context, anyhow};
use flipside_web::{BindError, DEFAULT_PORT, Options, Server};
use serde_json::json;

use crate::args::{Memory, Threads};
use crate::exit::wrong_call;
use crate::nets;
use crate::output::{self, Format};

const EXAMPLES: &str = "Examples:
  flipside serve
  flipside serve --runs experiments --port 9000
  flipside serve --host 0.0.0.0      let a phone on your network play";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The folder whose runs and checkpoints the pages offer
    #[arg(long, value_name = "DIR", default_value = nets::RUNS)]
    runs: PathBuf,

    /// The port; 0 takes any that is free
    #[arg(long, value_name = "N", default_value_t = DEFAULT_PORT)]
    port: u16,

    /// The address to listen on. There is no password: whoever reaches it can use it
    #[arg(long, value_name = "ADDRESS", default_value_t = Ipv4Addr::LOCALHOST.into())]
    host: IpAddr,

    /// A name under which browsers may reach the server, besides localhost and its address
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<String>,

    /// Let pages train new runs although --host is not a loopback address
    #[arg(long)]
    allow_training: bool,

    #[command(flatten)]
    threads: Threads,

    #[command(flatten)]
    memory: Memory,
}

pub(crate) fn run(args: Args, format: Format) -> anyhow::Result<()> {
    let folder = args.runs.display();
    if args.runs.is_file() {
        return Err(wrong_call(format!(
            "{folder} is a file: give --runs the folder that holds it"
        )));
    }
    let mut options = Options::new(&args.runs, nets::builtin().net);
    options.book = Some(flipside::books::builtin());
    options.address = (args.host, args.port).into();
    (options.host_names, options.allows_training) = (args.allow_host, args.allow_training);
    options.device = crate::device::open()?;
    (options.threads, options.memory) = (args.threads.get(), args.memory.get());
    let server = Server::bind(options).map_err(explain)?;

    if !args.runs.exists() {
        note!("{folder} does not exist yet. Runs will show as soon as they begin there.");
    }
    if !args.host.is_loopback() {
        note!("warning: anyone who can reach this machine can see its runs and use its processor");
    }
    note!("Open this address in a browser. Ctrl-C stops the server.");
    match format {
        Format::Json => output::json(&json!({ "address": server.url() }))?,
        Format::Text => out!("{}", server.url())?,
    }
    server.run().context("the server stopped")
}

fn explain(error: BindError) -> anyhow::Error {
    let reason = match error.cause.kind() {
        ErrorKind::AddrInUse => {
            "the port is in use, perhaps by another `flipside serve`. Choose another with --port, \
             or take any free one with --port 0"
        }
        ErrorKind::PermissionDenied => "the port is reserved. Choose one above 1023 with --port",
        ErrorKind::AddrNotAvailable => "that is not an address of this machine. Check --host",
        _ => return error.into(),
    };
    anyhow!("{error}: {reason}")
}
