//! Telling the requests of our own page from those of any other site or user.

use std::io;

use oxhttp::model::header::{HOST, ORIGIN};
use oxhttp::model::{Body, Method, Request};

const SECRET_BYTES: usize = 16;

pub struct Guard {
    port: u16,
    /// The start of every path: the secret between slashes.
    prefix: String,
}

impl Guard {
    pub fn new(port: u16) -> io::Result<Guard> {
        let mut secret = [0; SECRET_BYTES];
        getrandom::fill(&mut secret).map_err(|error| io::Error::other(error.to_string()))?;
        Ok(Guard { port, prefix: format!("/{:032x}/", u128::from_le_bytes(secret)) })
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}{}", self.port, self.prefix)
    }

    /// The path after the secret, or why the request is refused.
    pub fn admit<'r>(&self, request: &'r Request<Body>) -> Result<&'r str, &'static str> {
        let header = |name| request.headers().get(name).map(|value| value.to_str().unwrap_or_default());
        // Another site can point its own name at loopback, but the browser then sends that name.
        let host =
            header(HOST).filter(|host| self.is_own(host)).ok_or("This server answers only as 127.0.0.1.")?;
        // Browsers name the calling page in every request that is not a GET.
        let is_own_page = match header(ORIGIN) {
            Some(origin) => origin.strip_prefix("http://") == Some(host),
            None => request.method() == Method::GET,
        };
        if !is_own_page {
            return Err("This server answers only its own page.");
        }
        match request.uri().path().split_at_checked(self.prefix.len()) {
            Some((prefix, path)) if self.is_secret(prefix) => Ok(path),
            _ => Err("Open the whole address that `proofmate board` printed. It is new at every start."),
        }
    }

    fn is_own(&self, host: &str) -> bool {
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        matches!(name, "127.0.0.1" | "localhost") && port == self.port.to_string()
    }

    /// Compares every byte, so that the time taken does not tell how much of a guess was right.
    fn is_secret(&self, prefix: &str) -> bool {
        prefix.bytes().zip(self.prefix.bytes()).fold(0, |difference, (a, b)| difference | (a ^ b)) == 0
    }
}
