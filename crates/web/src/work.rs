//! Slow work, kept off the thread that answers requests.

use std::sync::Arc;

use axum::http::StatusCode;
use tokio::sync::{Semaphore, oneshot};

use crate::refusal::Refusal;

/// Room for a fixed number of jobs. One more is refused at once, and never queued.
pub(crate) struct Workers {
    room: Arc<Semaphore>,
    size: usize,
    jobs: &'static str,
}

impl Workers {
    pub(crate) fn new(size: usize, jobs: &'static str) -> Self {
        Self { room: Arc::new(Semaphore::new(size)), size, jobs }
    }

    /// Runs `job` on a thread of its own. Its argument turns true when the browser stops waiting.
    pub(crate) async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce(&dyn Fn() -> bool) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let place = Arc::clone(&self.room).try_acquire_owned().map_err(|_| {
            let Self { size, jobs, .. } = self;
            let message = format!("the server is busy with {size} {jobs}: try again in a moment");
            Refusal::new(StatusCode::SERVICE_UNAVAILABLE, message)
        })?;
        // A closed connection drops this future, and with it the receiver.
        let (sender, receiver) = oneshot::channel();
        tokio::task::spawn_blocking(move || {
            let outcome = job(&|| sender.is_closed());
            drop(place);
            let _ = sender.send(outcome);
        });
        receiver.await.map_err(|_| Refusal::failure("the server failed at this request"))?
    }
}

#[cfg(test)]
mod tests {
    use std::task::{Context, Waker};

    use axum::response::IntoResponse;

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
