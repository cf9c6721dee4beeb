//! HTTP, for this machine's own browser and for no other site that is open in it.

use super::page;
use super::session::Session;
use crate::failure::{Failure, Result};
use http_body_util::{BodyExt, Full, LengthLimitError, Limited};
use hyper::body::{Bytes, Incoming};
use hyper::header::{self, HeaderMap, HeaderName};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, StatusCode};
use hyper_util::rt::TokioIo;
use std::cell::RefCell;
use std::collections::VecDeque;
use std::convert::Infallible;
use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, TcpListener};
use std::rc::Rc;
use std::time::Duration;
use tokio::task::{JoinHandle, LocalSet};

/// With the same port every time, an open tab finds the viewer again after a restart.
const USUAL_PORT: u16 = 7411;

/// Bytes of a request. A browser's head may carry the cookies of other servers on this machine.
const MAX_HEAD: usize = 64 << 10;
const MAX_BODY: usize = 64 << 10;

/// Each holds one answer at most. Past this many the oldest is closed, so stuck ones neither pile up nor lock out.
const MAX_CONNECTIONS: usize = 32;

const POLICY: &str = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

type Response = hyper::Response<Full<Bytes>>;

pub struct Server {
    listener: TcpListener,
    port: u16,
}

impl Server {
    pub fn bind(port: Option<u16>) -> Result<Self> {
        let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = port.map_or_else(|| bind(USUAL_PORT).or_else(|_| bind(0)), bind);
        let server = listener.and_then(|listener| Ok(Self { port: listener.local_addr()?.port(), listener }));
        server.map_err(|cause| {
            let subject = format!("port {}", port.unwrap_or(0));
            match cause.kind() {
                ErrorKind::AddrInUse => Failure::about(subject, "it is in use; `--port 0` takes any free one"),
                _ => Failure::about(subject, cause),
            }
        })
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    /// Runs until the process is stopped. Requests take turns on this thread, and the engine has its own.
    pub fn serve(self, session: Session) -> Result {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let served = runtime.and_then(|runtime| LocalSet::new().block_on(&runtime, self.accept(session)));
        served.map_err(|cause| Failure::about("the server", cause))
    }

    async fn accept(self, session: Session) -> io::Result<()> {
        self.listener.set_nonblocking(true)?;
        let (listener, port) = (tokio::net::TcpListener::from_std(self.listener)?, self.port);
        let (session, mut open) = (Rc::new(RefCell::new(session)), VecDeque::<JoinHandle<_>>::new());
        loop {
            let Ok((stream, _)) = listener.accept().await else {
                // The peer gave up, or the system has run out of something for now.
                tokio::time::sleep(Duration::from_millis(50)).await;
                continue;
            };
            _ = stream.set_nodelay(true);
            open.retain(|connection| !connection.is_finished());
            if open.len() == MAX_CONNECTIONS
                && let Some(oldest) = open.pop_front()
            {
                oldest.abort();
            }
            let session = session.clone();
            let service = service_fn(move |request| {
                let session = session.clone();
                async move { Ok::<_, Infallible>(answer(request, port, &session).await) }
            });
            let mut builder = http1::Builder::new();
            let connection = builder.max_buf_size(MAX_HEAD).serve_connection(TokioIo::new(stream), service);
            open.push_back(tokio::task::spawn_local(connection));
        }
    }
}

/// Only the page's own files answer to `GET`, which another site can send without naming itself.
async fn answer(request: Request<Incoming>, port: u16, session: &RefCell<Session>) -> Response {
    const BINARY: &str = "application/octet-stream";
    let (head, body) = request.into_parts();
    if !is_own(&head.headers, port) {
        return refuse(StatusCode::FORBIDDEN, format!("the viewer answers only at http://127.0.0.1:{port}"));
    }
    if let (&Method::GET | &Method::HEAD, Some((kind, text))) = (&head.method, page::file(head.uri.path())) {
        return respond(StatusCode::OK, kind, text);
    }
    let body = match Limited::new(body, MAX_BODY).collect().await {
        Ok(body) => body.to_bytes(),
        Err(cause) if cause.is::<LengthLimitError>() => {
            return refuse(StatusCode::PAYLOAD_TOO_LARGE, format!("a message has {MAX_BODY} bytes at most"));
        }
        Err(cause) => return refuse(StatusCode::BAD_REQUEST, cause),
    };
    let mut session = session.borrow_mut();
    match (head.method, head.uri.path()) {
        (Method::POST, "/scene") => respond(StatusCode::OK, BINARY, session.scene()),
        (Method::POST, "/frame") => match serde_json::from_slice(&body).map(|question| session.frame(question)) {
            Ok(Ok(Some(packet))) => respond(StatusCode::OK, BINARY, packet),
            Ok(Ok(None)) => respond(StatusCode::NO_CONTENT, BINARY, ""),
            Ok(Err(cause)) => refuse(StatusCode::INTERNAL_SERVER_ERROR, cause),
            Err(cause) => refuse(StatusCode::BAD_REQUEST, cause),
        },
        (Method::POST, "/script") => match session.script() {
            Ok(script) => respond(StatusCode::OK, "application/json", script),
            Err(cause) => refuse(StatusCode::CONFLICT, cause),
        },
        _ => refuse(StatusCode::NOT_FOUND, "there is no such page"),
    }
}

/// `Host` stops a site whose name has been pointed at this machine, and `Origin` one that sends to it outright.
fn is_own(headers: &HeaderMap, port: u16) -> bool {
    let values = |name: HeaderName| Vec::from_iter(headers.get_all(name).iter().map(|value| value.to_str().ok()));
    let [Some(host)] = values(header::HOST)[..] else { return false };
    let (name, named_port) = host.split_once(':').unwrap_or((host, "80"));
    ["127.0.0.1", "localhost"].contains(&name)
        && named_port == port.to_string()
        && values(header::ORIGIN).iter().all(|origin| origin.and_then(|own| own.strip_prefix("http://")) == Some(host))
}

fn refuse(status: StatusCode, cause: impl ToString) -> Response {
    respond(status, "text/plain; charset=utf-8", cause.to_string())
}

fn respond(status: StatusCode, kind: &'static str, body: impl Into<Bytes>) -> Response {
    hyper::Response::builder()
        .status(status)
        .header(header::CONTENT_TYPE, kind)
        .header(header::CACHE_CONTROL, "no-store")
        .header(header::CONTENT_SECURITY_POLICY, POLICY)
        .header(header::X_CONTENT_TYPE_OPTIONS, "nosniff")
        .header("cross-origin-resource-policy", "same-origin")
        .body(Full::new(body.into()))
        .expect("the headers are constants")
}
