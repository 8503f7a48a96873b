//! Listening, and routing requests.

use std::io;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;

use axum::Router;
use axum::middleware::from_fn_with_state;
use flipside_book::Book;
use flipside_net::{Device, Net};

use crate::analysts::Analysts;
use crate::api::{self, App};
use crate::coach::Coach;
use crate::guard::{self, Hosts};
use crate::{assets, connections};

/// The port of [`Options::new`].
pub const DEFAULT_PORT: u16 = 8064;

/// What to serve, and where.
#[derive(Clone, Debug)]
pub struct Options {
    /// The folder whose runs and checkpoints the pages offer. It need not exist yet.
    pub runs: PathBuf,
    /// Where to listen. Port 0 takes any free port.
    pub address: SocketAddr,
    /// Names under which browsers may reach the server, besides `localhost` and its address.
    pub host_names: Vec<String>,
    /// The net that is offered first, before those in the folder.
    pub builtin: Net,
    /// That net's opening book.
    pub book: Option<Book>,
    /// What runs the nets.
    pub device: Device,
    /// The threads that share each search.
    pub threads: usize,
    /// The most bytes for each search.
    pub memory: usize,
    /// Whether pages may train although the address is not a loopback one.
    pub allows_training: bool,
}

impl Options {
    /// Serves `runs` and `builtin` to this machine alone.
    pub fn new(runs: impl Into<PathBuf>, builtin: Net) -> Self {
        let address = (Ipv4Addr::LOCALHOST, DEFAULT_PORT).into();
        Self {
            runs: runs.into(),
            address,
            host_names: Vec::new(),
            builtin,
            book: None,
            device: Device::default(),
            threads: std::thread::available_parallelism().map_or(1, usize::from),
            memory: flipside_player::DEFAULT_MEMORY,
            allows_training: false,
        }
    }
}

/// The server cannot listen on its address.
#[derive(Debug, thiserror::Error)]
#[error("cannot listen on {address}")]
pub struct BindError {
    /// The address.
    pub address: SocketAddr,
    /// What the system said.
    #[source]
    pub cause: io::Error,
}

/// A server that holds its port.
#[derive(Debug)]
pub struct Server {
    listener: TcpListener,
    options: Options,
}

impl Server {
    /// Takes the port. Connections wait from here on until [`run`](Self::run) answers them.
    ///
    /// # Errors
    /// If the port is in use or forbidden, or the address is not this machine's.
    pub fn bind(mut options: Options) -> Result<Self, BindError> {
        let address = options.address;
        let failed = |cause| BindError { address, cause };
        let listener = TcpListener::bind(address).map_err(failed)?;
        options.address = listener.local_addr().map_err(failed)?;
        Ok(Self { listener, options })
    }

    /// The address to open in a browser on this machine.
    pub fn url(&self) -> String {
        let mut address = self.options.address;
        match address.ip() {
            IpAddr::V4(ip) if ip.is_unspecified() => address.set_ip(Ipv4Addr::LOCALHOST.into()),
            ip if ip.is_unspecified() => address.set_ip(std::net::Ipv6Addr::LOCALHOST.into()),
            _ => {}
        }
        format!("http://{address}/")
    }

    /// Answers requests for as long as the process lives.
    ///
    /// # Errors
    /// If the system refuses what the server needs to start.
    pub fn run(self) -> io::Result<()> {
        let Options {
            runs,
            address,
            host_names,
            builtin,
            book,
            device,
            threads,
            memory,
            allows_training,
        } = self.options;
        let may_train = allows_training || address.ip().is_loopback();
        let coach = Coach::new(runs.clone(), device.clone(), threads, may_train);
        let analysts = Analysts::new(device, threads, memory);
        let hosts = Arc::new(Hosts::new(address.ip(), host_names));
        let router = Router::new()
            .merge(assets::routes())
            .nest("/api", api::routes(App::new(runs, builtin, book, analysts, coach)))
            .layer(from_fn_with_state(hosts, guard::check));
        self.listener.set_nonblocking(true)?;
        // One thread is plenty: whatever takes time runs on a blocking thread of its own.
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        runtime.block_on(async {
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            match connections::serve(listener, router).await {}
        })
    }
}
