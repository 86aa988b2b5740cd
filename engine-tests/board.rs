//! The server of the browser board, without a browser. `browser/` tests the page.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::process::program;

struct Server {
    child: Child,
    host: String,
    /// The secret between slashes.
    prefix: String,
    _state: TempDir,
}

impl Server {
    fn start(words: &[&str]) -> Server {
        let state = TempDir::new().unwrap();
        let mut command = program();
        command.args(["board", "--port", "0", "--no-open"]).args(words).env("XDG_STATE_HOME", state.path());
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let address = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let (host, secret) = address.strip_prefix("http://").unwrap().split_once('/').unwrap();
        Server { host: host.into(), prefix: format!("/{secret}"), child, _state: state }
    }

    /// The status, and the response after its first line.
    fn send(&self, request: &str, headers: &str, body: &[u8]) -> (u16, String) {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let length = body.len();
        let head =
            format!("{request} HTTP/1.1\r\n{headers}Connection: close\r\nContent-Length: {length}\r\n\r\n");
        stream.write_all(&[head.as_bytes(), body].concat()).unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        (response[9..12].parse().unwrap(), response.split_once("\r\n").unwrap().1.into())
    }

    fn post(&self, call: &str, body: &[u8]) -> Value {
        let headers = format!("Host: {0}\r\nOrigin: http://{0}\r\n", self.host);
        let (_, response) = self.send(&format!("POST {}api/{call}?job", self.prefix), &headers, body);
        serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap()
    }

    fn attempt(&self, call: &str, body: &[u8]) -> Result<Value, String> {
        let mut news = self.post(call, body);
        while news.get("progress").is_some() {
            news = self.post("news", b"");
        }
        news["error"].as_str().map_or(Ok(news["result"].clone()), |error| Err(error.into()))
    }

    fn call(&self, call: &str, request: Value) -> Value {
        self.attempt(call, request.to_string().as_bytes()).unwrap()
    }

    fn refusal(&self, call: &str, request: Value) -> String {
        self.attempt(call, request.to_string().as_bytes()).unwrap_err()
    }

    /// Makes the moves one by one, and gives the last step.
    fn solve(&self, fen: &str, stipulation: &str, moves: &[&str], reveal: bool) -> Value {
        let diagram = json!({ "fen": fen, "stipulation": stipulation });
        let first = self.call("solve/step", json!({ "diagram": diagram, "line": [], "reveal": reveal }));
        moves.iter().fold(first, |step, mv| {
            self.call(
                "solve/step",
                json!({ "diagram": diagram, "line": step["line"], "move": mv, "reveal": reveal }),
            )
        })
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

fn movetext(study: &Value) -> String {
    study["pgn"]
        .as_str()
        .unwrap()
        .split_once("\n\n")
        .unwrap()
        .1
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}

fn labels(step: &Value) -> Vec<&str> {
    step["choices"].as_array().unwrap().iter().map(|choice| choice["label"].as_str().unwrap()).collect()
}

#[test]
fn only_the_own_page_is_answered() {
    let server = Server::start(&[]);
    let Server { host, prefix, .. } = &server;
    let port = host.strip_prefix("127.0.0.1:").unwrap();
    let (page, call) = (format!("GET {prefix}"), format!("POST {prefix}api/play/resign?job"));
    let own = format!("Host: {host}\r\n");
    for (request, headers, status) in [
        (&page, own.clone(), 200),
        (&page, format!("Host: localhost:{port}\r\n"), 200),
        (&page, format!("Host: rebound.invalid:{port}\r\n"), 403),
        (&page, format!("Host: 127.0.0.1.invalid:{port}\r\n"), 403),
        (&page, format!("{own}Origin: http://other.invalid\r\n"), 403),
        (&call, own.clone(), 403),
        (&call, format!("{own}Origin: null\r\n"), 403),
        (&call, format!("{own}Origin: http://127.0.0.1:1\r\n"), 403),
        (&format!("GET {prefix}api/play/resign?job"), own.clone(), 404),
        (&"GET /".into(), own.clone(), 403),
        (&format!("GET /{}/", "0".repeat(32)), own.clone(), 403),
        (&format!("GET {prefix}web/page/main.js"), own.clone(), 200),
        (&format!("GET {prefix}web/page/../../../Cargo.toml"), own.clone(), 404),
        (&format!("GET {prefix}Cargo.toml"), own.clone(), 404),
    ] {
        assert_eq!(server.send(request, &headers, b"").0, status, "{request} {headers}");
    }
    assert!(server.send(&page, &own, b"").1.contains("content-security-policy: default-src 'self'"));
    assert_eq!(server.call("play/view", json!({}))["finish"], Value::Null);
    assert_ne!(Server::start(&[]).prefix, *prefix);
}

#[test]
fn bad_requests_get_a_message_and_leave_the_game_alone() {
    let server = Server::start(&[]);
    let before = server.call("play/view", json!({}));
    let settings = |level, clock, fen| json!({ "side": "white", "level": level, "chess960": false, "clock": clock, "fen": fen });
    for (call, request, cause) in [
        ("play/move", json!({ "move": "f1c4", "revision": 0 }), "e2"),
        ("play/move", json!({ "move": "e4", "revision": 7 }), "another tab"),
        ("play/move", json!([]), "cannot be read"),
        ("play/undo", json!({}), "nothing to take back"),
        ("play/start", settings(11, "", None), "no such level"),
        ("play/start", settings(3, "soon", None), "minutes"),
        ("play/start", settings(3, "", Some("8/8/8/8/8/8/8/8")), "one king"),
        ("analyse/move", json!({ "pgn": "1. e4 *", "node": 9, "move": "e5" }), "no such move"),
        ("analyse/delete", json!({ "pgn": "1. e4 *", "node": 1 }), "main line"),
        (
            "solve/step",
            json!({ "diagram": { "fen": "k7/8/K7/8/8/8/8/8", "stipulation": "#0" }, "line": [], "reveal": true }),
            "length",
        ),
        (
            "solve/step",
            json!({ "diagram": { "fen": "k7/8/K7/8/8/8/8/8", "stipulation": "#2" }, "line": ["a6a7"], "reveal": true }),
            "cannot be played",
        ),
        ("nothing", json!({}), "no such call"),
    ] {
        let refusal = server.refusal(call, request);
        assert!(refusal.contains(cause), "{call}: {refusal}");
    }
    assert!(server.attempt("import/games", &vec![b' '; (32 << 20) + 1]).unwrap_err().contains("32 MB"));
    assert!(server.attempt("import/games", b"Dear Ann,").unwrap_err().contains("no PGN game"));
    assert_eq!(server.call("play/view", json!({})), before);
}

#[test]
fn a_job_that_nobody_asks_about_is_stopped() {
    let server = Server::start(&[]);
    assert!(server.post("analyse/lines", br#"{"pgn": ""}"#).get("progress").is_some());
    std::thread::sleep(Duration::from_secs(6));
    assert!(server.post("news", b"")["error"].as_str().unwrap().contains("fallen silent"));
}

#[test]
fn moves_join_the_tree_once_and_leave_a_finished_game_as_it_was() {
    let server = Server::start(&[]);
    let play = |study: &Value, node: &Value, mv| {
        server.call("analyse/move", json!({ "pgn": study["pgn"], "node": node, "move": mv }))
    };
    let game = json!({ "pgn": "1. e4 {[%clk 0:03:00] Best.} e5 (1... c5) 1-0" });
    let known = play(&game, &json!(1), "c5");
    assert_eq!(movetext(&known), "1. e4 {[%clk 0:03:00] Best.} 1... e5 ( 1... c5 ) 1-0");
    assert_eq!(known["nodes"][1]["comments"], json!(["Best."]));
    let longer = play(&known, &known["node"], "Nf3");
    let nested = play(&longer, &known["node"], "c3");
    let beyond = play(&play(&nested, &json!(2), "f4"), &json!(2), "d4");
    assert!(
        movetext(&beyond).ends_with("e5 ( 1... c5 2. Nf3 ( 2. c3 ) ) ( 1... e5 2. f4 ( 2. d4 ) ) 1-0"),
        "{}",
        movetext(&beyond)
    );
    let pruned = server.call("analyse/delete", json!({ "pgn": nested["pgn"], "node": nested["node"] }));
    assert_eq!((movetext(&pruned), &pruned["node"]), (movetext(&longer), &known["node"]));
}

#[test]
fn each_kind_of_problem_can_be_followed() {
    let server = Server::start(&[]);
    let morphy = "kbK5/pp6/1P6/8/8/8/8/R7";
    assert_eq!(labels(&server.solve(morphy, "#2", &[], false)), [""; 0]);
    assert_eq!(labels(&server.solve(morphy, "#2", &[], true)), ["1. Ra6"]);
    let key = server.solve(morphy, "#2", &["Ra6"], true);
    assert!(labels(&key).len() == 7 && labels(&key).contains(&"1... bxa6 2. b7#"), "{key}");
    for (fen, stipulation, moves, status) in [
        (morphy, "#2", "Rxa7+", "fails"),
        (morphy, "#2", "Ra6 bxa6", "open"),
        (morphy, "#2", "Ra6 bxa6 Kd7", "fails"),
        (morphy, "#2", "Ra6 Bc7 Rxa7", "solved"),
        ("k7/8/1K6/8/8/8/8/7R", "h#1", "Kb8", "open"),
        ("k7/8/1K6/8/8/8/8/7R", "h#1", "Kb8 Rh7", "fails"),
        ("k7/8/1K6/8/8/8/8/7R", "h#1", "Kb8 Rh8", "solved"),
        ("k7/8/1K6/2P5/8/8/8/8", "ser-#3", "c6 c7 c8=R", "solved"),
        ("3k4/8/1K6/8/8/8/8/7R", "ser-h#2", "Kc8 Kb8 Rh8", "solved"),
        ("rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR", "dia1", "e4 e5", "solved"),
    ] {
        let step = server.solve(fen, stipulation, &moves.split(' ').collect::<Vec<_>>(), false);
        assert_eq!(step["status"], status, "{stipulation} {moves}: {}", step["text"]);
    }
}

#[test]
fn the_command_line_names_what_the_page_opens() {
    let folder = TempDir::new().unwrap();
    let launch = |content: &str| {
        let path = folder.path().join("input");
        std::fs::write(&path, content).unwrap();
        Server::start(&[path.to_str().unwrap()]).call("launch", json!({}))
    };
    let games = launch("1. e4 e5 *\n\n1. e5 *\n");
    assert!(games["games"]["items"][1]["error"].as_str().unwrap().starts_with("game 2, line 3"));
    let problem = launch("Begin\nStipulation h#1\nPieces White Kb6 Rh1 Black Ka8\nEnd\n");
    assert_eq!(problem["problems"]["items"][0]["text"], "k7/8/1K6/8/8/8/8/7R b - - 0 1");

    let server = Server::start(&[]);
    let port = server.host.split_once(':').unwrap().1;
    for (words, cause) in [(["8/8/8/8/8/8/8/8", "w"], "one king"), (["--port", port], "cannot listen")] {
        let output = program().args(["board", "--no-open"]).args(words).output().unwrap();
        assert_eq!((output.status.code(), &output.stdout[..]), (Some(1), &b""[..]));
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause));
    }
}
