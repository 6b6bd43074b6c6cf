//! The page and the signalling.
//!
//! | Request | Needs a secret | Gives |
//! |---|---|---|
//! | `GET /` and its files | No | The page, which is the same for every game |
//! | `POST /join?SEAT`, with an SDP offer | Yes | The SDP answer |
//! | `POST /gif` | Yes | The last seconds |

use std::{convert::Infallible, net::SocketAddr, sync::Arc, time::Duration};

use http_body_util::{BodyExt, Full, Limited};
use hyper::{
    Method, Request, Response, StatusCode,
    body::{Bytes, Incoming},
    header::{self, HeaderValue},
    server::conn::http1,
    service::service_fn,
};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::{
    net::{TcpListener, TcpStream},
    sync::{Semaphore, mpsc, oneshot},
    time::{sleep, timeout},
};

use super::{audience::Arrival, gif::GifMaker, peer::Peer, refusal::Refusal, viewer::Viewer};
use crate::{limits, secret::Secret};

const SCRIPT: &str = "text/javascript; charset=utf-8";
const TEXT: &str = "text/plain; charset=utf-8";
const FILES: &[(&str, &str, &str)] = &[
    ("/", "text/html; charset=utf-8", include_str!("../../viewer/index.html")),
    ("/style.css", "text/css; charset=utf-8", include_str!("../../viewer/style.css")),
    ("/main.js", SCRIPT, include_str!("../../viewer/main.js")),
    ("/breaks.js", SCRIPT, include_str!("../../viewer/breaks.js")),
    ("/connection.js", SCRIPT, include_str!("../../viewer/connection.js")),
    ("/controls.js", SCRIPT, include_str!("../../viewer/controls.js")),
    ("/latency.js", SCRIPT, include_str!("../../viewer/latency.js")),
    ("/seat.js", SCRIPT, include_str!("../../viewer/seat.js")),
];
const POLICY: &str = "default-src 'self'; img-src data:; frame-ancestors 'none'";
/// `accept` fails when the process is out of files, and would then fail again at once.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

pub struct Site {
    pub play: Secret,
    pub watch: Secret,
    pub address: SocketAddr,
    pub max_bitrate: u64,
    pub arrivals: mpsc::Sender<Arrival>,
    pub gifs: GifMaker,
}

impl Site {
    pub async fn serve(self, listener: TcpListener) {
        let (site, places) = (Arc::new(self), Arc::new(Semaphore::new(limits::CONNECTIONS)));
        while let Ok(place) = places.clone().acquire_owned().await {
            let Ok((stream, _)) = listener.accept().await else {
                sleep(ACCEPT_PAUSE).await;
                continue;
            };
            let site = site.clone();
            tokio::spawn(async move {
                _ = timeout(limits::CONNECTION_TIME, site.converse(stream)).await;
                drop(place);
            });
        }
    }

    /// One request for each connection, so that an idle one holds no place.
    async fn converse(&self, stream: TcpStream) -> hyper::Result<()> {
        let service = service_fn(|request| async {
            Ok::<_, Infallible>(match self.answer(request).await {
                Ok((kind, body)) => response(StatusCode::OK, kind, body),
                Err(Refusal(status, reason)) => response(status, TEXT, reason.into()),
            })
        });
        let mut server = http1::Builder::new();
        server.timer(TokioTimer::new()).header_read_timeout(limits::REQUEST_TIME);
        server.keep_alive(false).max_buf_size(limits::REQUEST_BYTES);
        server.serve_connection(TokioIo::new(stream), service).await
    }

    /// Gives a content type and a body.
    async fn answer(&self, request: Request<Incoming>) -> Result<(&'static str, Bytes), Refusal> {
        let not_found = || Refusal::new(StatusCode::NOT_FOUND, "There is no such page.");
        match (request.method(), request.uri().path()) {
            (&Method::GET, path) => {
                let &(_, kind, text) =
                    FILES.iter().find(|file| file.0 == path).ok_or_else(not_found)?;
                Ok((kind, text.into()))
            }
            (&Method::POST, "/join") => {
                let may_play = self.may_play(&request)?;
                Ok(("application/sdp", self.join(request, may_play).await?.into()))
            }
            (&Method::POST, "/gif") => {
                self.may_play(&request)?;
                Ok(("image/gif", self.gifs.make().await?.into()))
            }
            _ => Err(not_found()),
        }
    }

    /// Refuses a request that has neither secret.
    fn may_play(&self, request: &Request<Incoming>) -> Result<bool, Refusal> {
        let given = request.headers().get(header::AUTHORIZATION).map(HeaderValue::as_bytes);
        let guess = given.and_then(|given| given.strip_prefix(b"Bearer ")).unwrap_or_default();
        let (may_play, may_watch) = (self.play.matches(guess), self.watch.matches(guess));
        let reason = "This link is wrong or out of date. Ask for a new one.";
        (may_play || may_watch)
            .then_some(may_play)
            .ok_or_else(|| Refusal::new(StatusCode::FORBIDDEN, reason))
    }

    async fn join(&self, request: Request<Incoming>, may_play: bool) -> Result<String, Refusal> {
        let seat = request.uri().query().and_then(|seat| seat.parse().ok());
        let offer = read_body(request.into_body()).await?;
        // In the connection's own task, where a panic over a strange offer would harm no one else.
        let peer = Peer::accept(&String::from_utf8_lossy(&offer), self.address, self.max_bitrate);
        let (peer, answer) = peer.map_err(|reason| Refusal(StatusCode::BAD_REQUEST, reason))?;

        let (seated, was_seated) = oneshot::channel();
        _ = self.arrivals.send(Arrival { viewer: Viewer::new(peer, seat, may_play), seated }).await;
        let full = |_| Refusal::new(StatusCode::SERVICE_UNAVAILABLE, "Every seat is taken.");
        was_seated.await.map(|()| answer).map_err(full)
    }
}

async fn read_body(body: Incoming) -> Result<Bytes, Refusal> {
    match timeout(limits::REQUEST_TIME, Limited::new(body, limits::REQUEST_BYTES).collect()).await {
        Ok(Ok(body)) => Ok(body.to_bytes()),
        Ok(Err(_)) => Err(Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, "The request is too long.")),
        Err(_) => Err(Refusal::new(StatusCode::REQUEST_TIMEOUT, "The request took too long.")),
    }
}

fn response(status: StatusCode, kind: &'static str, body: Bytes) -> Response<Full<Bytes>> {
    let mut response = Response::new(Full::new(body));
    *response.status_mut() = status;
    for (name, value) in [
        (header::CONTENT_TYPE, kind),
        (header::CACHE_CONTROL, "no-store"),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
