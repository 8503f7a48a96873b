//! What one request may cost. `docs/browser.md` states these.

use std::time::Duration;

/// Connections at one time. A further one waits.
pub(crate) const CONNECTIONS: usize = 512;
/// The wait for a request's head, and for each next part of its body.
pub(crate) const SILENCE: Duration = Duration::from_secs(10);
/// The wait for a whole body.
pub(crate) const BODY_TIME: Duration = Duration::from_secs(120);
/// The body of a request that carries no record file and no games to sum up.
pub(crate) const REQUEST_BYTES: usize = 64 << 10;
/// Searches at one time. The effort of each is fixed by the server.
pub(crate) const SEARCHES: usize = 8;
/// Deep analyses, summaries and growing books at one time.
pub(crate) const LONG_SEARCHES: usize = 2;
/// Searches that are kept for the next request.
pub(crate) const IDLE_SEARCHES: usize = 4;
/// Requests that read or parse files at one time.
pub(crate) const READERS: usize = 16;
/// Nets kept in memory.
pub(crate) const CACHED_NETS: usize = 8;
