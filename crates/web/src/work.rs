//! Slow work, kept off the thread that answers requests.

use std::convert::Infallible;
use std::sync::Arc;

use axum::body::Body;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use serde_json::{Value, json};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, oneshot, watch};

use crate::refusal::Refusal;

/// Room for a fixed number of jobs. One more is refused at once, and never queued.
#[derive(Clone)]
pub(crate) struct Workers {
    room: Arc<Semaphore>,
    size: usize,
    jobs: &'static str,
}

impl Workers {
    pub(crate) fn new(size: usize, jobs: &'static str) -> Self {
        Self { room: Arc::new(Semaphore::new(size)), size, jobs }
    }

    /// Takes a place until the answer is dropped.
    pub(crate) fn reserve(&self) -> Result<OwnedSemaphorePermit, Refusal> {
        Arc::clone(&self.room).try_acquire_owned().map_err(|_| {
            let Self { size, jobs, .. } = self;
            let message = format!("the server is busy with {size} {jobs}");
            Refusal::new(StatusCode::SERVICE_UNAVAILABLE, message)
        })
    }

    /// Runs `job` on a thread of its own. Its argument turns true when the browser stops waiting.
    pub(crate) async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce(&dyn Fn() -> bool) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let place = self.reserve()?;
        // A closed connection drops this future, and with it the receiver.
        let (sender, receiver) = oneshot::channel();
        tokio::task::spawn_blocking(move || {
            let outcome = job(&|| sender.is_closed());
            drop(place);
            let _ = sender.send(outcome);
        });
        receiver.await.map_err(|_| Refusal::failure("the server failed at this request"))?
    }

    /// Runs `job` on a thread of its own, and answers with a line of JSON for each of its reports.
    /// The last line has `done`, so that a page can tell an end from a lost connection.
    pub(crate) fn stream(
        &self,
        job: impl FnOnce(&Feed) + Send + 'static,
    ) -> Result<Response, Refusal> {
        let place = self.reserve()?;
        let (sender, receiver) = watch::channel(json!({}));
        tokio::task::spawn_blocking(move || {
            let feed = Feed(sender);
            job(&feed);
            drop(place);
            feed.0.send_modify(|last| last["done"] = true.into());
        });
        let lines = futures_util::stream::unfold(receiver, async |mut receiver| {
            receiver.changed().await.ok()?;
            let line = format!("{}\n", *receiver.borrow_and_update());
            Some((Ok::<_, Infallible>(line), receiver))
        });
        let kind = [(header::CONTENT_TYPE, "application/x-ndjson")];
        Ok((kind, Body::from_stream(lines)).into_response())
    }
}

/// Where a long job reports. Only the latest report is kept, so a slow reader costs no memory.
pub(crate) struct Feed(watch::Sender<Value>);

impl Feed {
    pub(crate) fn send(&self, report: &impl Serialize) {
        self.0.send_replace(json!({ "report": report }));
    }

    pub(crate) fn is_abandoned(&self) -> bool {
        self.0.is_closed()
    }
}

#[cfg(test)]
mod tests {
    use std::task::{Context, Waker};

    use super::*;

    #[test]
    fn a_full_house_refuses_and_an_abandoned_job_makes_room() {
        let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
        let workers = Workers::new(1, "searches");
        runtime.block_on(async {
            let mut endless = Box::pin(workers.run(|abandoned| {
                while !abandoned() {
                    std::thread::yield_now();
                }
                Ok(())
            }));
            assert!(endless.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending());
            let refusal = workers.run(|_| Ok(())).await.unwrap_err();
            assert_eq!(refusal.into_response().status(), StatusCode::SERVICE_UNAVAILABLE);

            drop(endless);
            drop(workers.room.acquire().await);
            assert_eq!(workers.run(|_| Ok(7)).await.unwrap(), 7);
        });
    }
}
