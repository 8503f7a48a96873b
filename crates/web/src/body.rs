//! Reading a request's body, within limits of size and time.

use axum::body::HttpBody;
use axum::extract::{FromRef, FromRequest, Request};
use axum::http::StatusCode;
use flipside_pages::RECORD_BYTES;
use futures_util::StreamExt;
use serde::de::DeserializeOwned;
use tokio::time::{Instant, timeout_at};

use crate::limits;
use crate::refusal::Refusal;
use crate::work::Workers;

/// A large body, such as a file, of at most `LIMIT` bytes.
pub(crate) struct Upload<const LIMIT: usize = RECORD_BYTES>(pub(crate) Vec<u8>);

impl<S: Sync, const LIMIT: usize> FromRequest<S> for Upload<LIMIT>
where
    Workers: FromRef<S>,
{
    type Rejection = Refusal;

    async fn from_request(request: Request, app: &S) -> Result<Self, Refusal> {
        let _place = Workers::from_ref(app).reserve()?;
        read(request, LIMIT).await.map(Self)
    }
}

/// A request in JSON.
pub(crate) struct Ask<T>(pub(crate) T);

impl<S: Sync, T: DeserializeOwned> FromRequest<S> for Ask<T> {
    type Rejection = Refusal;

    async fn from_request(request: Request, _: &S) -> Result<Self, Refusal> {
        let bytes = read(request, limits::REQUEST_BYTES).await?;
        serde_json::from_slice(&bytes).map(Self).map_err(Refusal::bad_request)
    }
}

async fn read(request: Request, limit: usize) -> Result<Vec<u8>, Refusal> {
    let too_large = || {
        let (size, unit) = if limit >> 20 > 0 { (limit >> 20, "MB") } else { (limit >> 10, "kB") };
        let message = format!("that is too large: the server takes at most {size} {unit}");
        Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, message)
    };
    let too_slow = |_| Refusal::new(StatusCode::REQUEST_TIMEOUT, "the request came too slowly");
    let body = request.into_body();
    if body.size_hint().lower() > limit as u64 {
        return Err(too_large());
    }
    let end = Instant::now() + limits::BODY_TIME;
    let patience = || end.min(Instant::now() + limits::SILENCE);
    let (mut chunks, mut bytes) = (body.into_data_stream(), Vec::new());
    while let Some(chunk) = timeout_at(patience(), chunks.next()).await.map_err(too_slow)? {
        bytes.extend_from_slice(&chunk.map_err(Refusal::bad_request)?);
        if bytes.len() > limit {
            return Err(too_large());
        }
    }
    Ok(bytes)
}
