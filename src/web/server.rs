//! HTTP: listening, and turning a request into a file of the page or a job.

use std::io::{self, Read};
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use oxhttp::model::{Body, Method, Request, Response, StatusCode};

use super::assets;
use super::guard::Guard;
use super::import::{Launch, MAX_BYTES, too_large};
use super::jobs::{Jobs, News};
use super::routes::Api;

const MAX_CONNECTIONS: usize = 64;
const HEADERS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("cross-origin-resource-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    // The address holds the secret.
    ("referrer-policy", "same-origin"),
    ("cache-control", "no-store"),
];

pub struct Server {
    guard: Guard,
    jobs: Jobs,
    api: Arc<Api>,
}

impl Server {
    /// Listens on loopback; port 0 takes a free port.
    pub fn start(port: u16, launch: Launch) -> io::Result<Arc<Server>> {
        // oxhttp does not tell which port the system gave it, so the system is asked beforehand.
        let address = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
            .and_then(|listener| listener.local_addr())
            .map_err(|error| io::Error::other(format!("cannot listen on port {port}: {error}")))?;
        let (guard, api) = (Guard::new(address.port())?, Arc::new(Api::new(launch)?));
        let server = Arc::new(Server { guard, jobs: Jobs::default(), api });
        let responder = Arc::clone(&server);
        oxhttp::Server::new(move |request| responder.respond(request))
            .bind(address)
            .with_max_concurrent_connections(MAX_CONNECTIONS)
            .spawn()?;
        Ok(server)
    }

    /// The address of the page, with its secret.
    pub fn address(&self) -> String {
        self.guard.address()
    }

    /// Watches over the jobs until the process is ended.
    pub fn run(&self) -> ! {
        loop {
            std::thread::sleep(Duration::from_millis(500));
            self.jobs.stop_abandoned();
        }
    }

    fn respond(&self, request: &mut Request<Body>) -> Response<Body> {
        let path = match self.guard.admit(request) {
            Ok(path) => path.to_owned(),
            Err(cause) => return response(StatusCode::FORBIDDEN, "text/plain", cause),
        };
        if request.method() == Method::POST
            && let Some(call) = path.strip_prefix("api/")
        {
            let (status, news) = match read_body(request.body_mut()) {
                Ok(body) => {
                    (StatusCode::OK, self.call(call, request.uri().query().unwrap_or_default(), body))
                }
                Err((status, cause)) => (status, News::Error(cause)),
            };
            return response(status, "application/json", &serde_json::to_string(&news).unwrap_or_default());
        }
        match assets::find(&path).filter(|_| request.method() == Method::GET) {
            Some((media_type, text)) => response(StatusCode::OK, media_type, &text),
            None => response(StatusCode::NOT_FOUND, "text/plain", "There is no such page."),
        }
    }

    fn call(&self, call: &str, job: &str, body: Vec<u8>) -> News {
        match call {
            "news" => self.jobs.news(job),
            "stop" => {
                self.jobs.stop(job);
                News::Result(().into())
            }
            _ => {
                let (api, call) = (Arc::clone(&self.api), call.to_owned());
                self.jobs.start(job, move |job| api.answer(&call, &body, job))
            }
        }
    }
}

fn read_body(body: &mut Body) -> Result<Vec<u8>, (StatusCode, String)> {
    let mut bytes = Vec::new();
    match body.take(MAX_BYTES + 1).read_to_end(&mut bytes) {
        Ok(length) if length as u64 > MAX_BYTES => Err((StatusCode::PAYLOAD_TOO_LARGE, too_large())),
        Ok(_) => Ok(bytes),
        Err(error) => Err((StatusCode::BAD_REQUEST, error.to_string())),
    }
}

fn response(status: StatusCode, media_type: &str, text: &str) -> Response<Body> {
    let builder = Response::builder().status(status).header("content-type", media_type);
    let builder = HEADERS.into_iter().fold(builder, |builder, (name, value)| builder.header(name, value));
    builder.body(Body::from(text.to_owned())).expect("the headers are constants")
}
