//! Streamed responses: lines of JSON (NDJSON), sent for as long as the client stays connected.

use std::convert::Infallible;
use std::time::Duration;

use axum::body::Body;
use axum::response::{IntoResponse, Response};
use serde_json::Value;
use tokio::sync::{OwnedSemaphorePermit, mpsc};

use crate::error::ApiError;

/// After this long with no output, a space is sent so that proxies and the page do not time out.
const HEARTBEAT: Duration = Duration::from_secs(5);

#[derive(Clone)]
pub struct LineSender(mpsc::UnboundedSender<String>);

impl LineSender {
    pub fn send(&self, line: &Value) {
        // Sending fails if the client has disconnected, which `respond` notices and handles.
        let _ = self.0.send(format!("{line}\n"));
    }
}

/// Streams what `work` sends, and its result last. If the client disconnects, `work` is cancelled and `permit` freed.
pub fn respond<Work>(permit: OwnedSemaphorePermit, work: impl FnOnce(LineSender) -> Work) -> Response
where
    Work: Future<Output = Result<Value, ApiError>> + Send + 'static,
{
    let (sender, receiver) = mpsc::unbounded_channel();
    let sender = LineSender(sender);
    let work = work(sender.clone());
    tokio::spawn(async move {
        tokio::select! {
            last = work => sender.send(&last.unwrap_or_else(|error| error.body())),
            () = sender.0.closed() => {}
        }
        drop(permit);
    });
    let lines = futures_util::stream::unfold(receiver, async |mut receiver| {
        let line = tokio::time::timeout(HEARTBEAT, receiver.recv()).await.unwrap_or_else(|_| Some(" ".to_owned()))?;
        Some((Ok::<_, Infallible>(line), receiver))
    });
    // The second header keeps nginx from holding the lines back.
    let headers = [("content-type", "application/x-ndjson"), ("x-accel-buffering", "no")];
    (headers, Body::from_stream(lines)).into_response()
}
