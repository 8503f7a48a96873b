//! Flipside in the browser: play a net, review games, study, and train.
//!
//! The [`Server`] carries its pages inside the binary and keeps no session. A page holds its own
//! game and sends it with each request, so tabs are independent and a restart loses nothing.
//!
//! ```
//! use flipside_net::{Net, NetConfig};
//! use flipside_web::{Options, Server};
//!
//! let mut options = Options::new("checkpoints", Net::random(&NetConfig::default(), 1)?);
//! options.address.set_port(0);
//! let server = Server::bind(options)?;
//! assert!(server.url().starts_with("http://127.0.0.1:"));
//! std::thread::spawn(move || server.run());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod analysts;
mod api;
mod assets;
mod body;
mod coach;
mod connections;
mod guard;
mod limits;
mod nets;
mod refusal;
mod runs;
mod server;
mod work;

pub use server::{BindError, DEFAULT_PORT, Options, Server};
