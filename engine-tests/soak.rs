//! Random valid commands at random moments. `SOAK_COMMANDS` and `SOAK_SEED` make it longer or other.

use std::collections::VecDeque;
use std::time::Duration;

use fastrand::Rng;
use shakmaty::{CastlingMode, Position};

use crate::support::process::Process;
use crate::support::referee::Referee;
use crate::support::uci::UciClient;
use crate::support::xboard::{XBoardClient, is_thinking};

const STARTS: [&str; 6] = [
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
    "6k1/8/8/5K2/8/8/8/Q7 w - - 90 70",
    "8/k1P5/2K5/8/8/8/8/8 w - - 0 1",
    "4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/4K3 b - - 0 1",
    "8/5pk1/8/8/3r4/8/4P3/R3K3 b - - 0 1",
];
/// A leak of one search's state, some 300 kB, would pass this within a few dozen commands.
const MAX_GROWTH_KILOBYTES: u64 = 2 << 10;

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().unwrap())
}

/// Plays rounds until enough commands are sent, and compares the memory with that after a third.
/// `reset` takes the engine to the smallest table and one thread, so that like is compared with like.
fn soak<C>(
    client: &mut C,
    process: fn(&mut C) -> &mut Process,
    round: fn(&mut C, &mut Rng) -> u64,
    reset: fn(&mut C),
) {
    let (commands, mut rng) = (setting("SOAK_COMMANDS", 600), Rng::with_seed(setting("SOAK_SEED", 1)));
    let mut sent = 0;
    let [early, late] = [commands / 3, commands].map(|stage| {
        while sent < stage {
            sent += round(client, &mut rng);
        }
        reset(client);
        process(client).allocated_kilobytes()
    });
    if let Some((early, late)) = early.zip(late) {
        assert!(late <= early + MAX_GROWTH_KILOBYTES, "{early} kB after a third, {late} kB at the end");
    }
    process(client).finish();
}

fn pause(rng: &mut Rng) {
    if rng.bool() {
        std::thread::sleep(Duration::from_micros(1 << rng.u32(0..14)));
    }
}

fn random_move(referee: &Referee, rng: &mut Rng) -> Option<String> {
    rng.choice(referee.position().legal_moves()).map(|mv| referee.spell(mv))
}

fn random_option(rng: &mut Rng) -> (&'static str, u32) {
    let options =
        [("Threads", 1..9), ("Hash", 1..9), ("MultiPV", 1..4), ("MateMoves", 0..3), ("SkillLevel", 7..11)];
    let (name, values) = rng.choice(options).unwrap();
    (name, rng.u32(values))
}

fn uci_position(rng: &mut Rng) -> String {
    let start = rng.choice(STARTS).unwrap();
    let (mut text, mut referee) =
        (format!("position fen {start} moves"), Referee::new(start, CastlingMode::Standard));
    for _ in 0..rng.u32(0..12) {
        if let Some(mv) = random_move(&referee, rng) {
            referee.play(&mv);
            text += &format!(" {mv}");
        }
    }
    text
}

/// A burst of commands, then a `stop`. Each `go` must have had one answer that fits its position.
fn uci_round(client: &mut UciClient, rng: &mut Rng) -> u64 {
    let (commands, mut searched, mut pings) = (rng.u64(1..20), VecDeque::new(), 1);
    for _ in 0..commands {
        let (number, (name, value)) = (rng.u32(1..30), random_option(rng));
        let command = match rng.u32(0..20) {
            0..4 => uci_position(rng),
            4 => format!("go depth {number}"),
            5 => format!("go nodes {}", 200 * number),
            6 => format!("go movetime {number}"),
            7 => format!("go wtime {0} btime {0} winc 1 binc 1", 20 * number),
            8 => "go ponder wtime 300 btime 300".into(),
            9 => "go infinite".into(),
            10 => format!("go mate {number}"),
            11 => format!("go unwinnable {}", if rng.bool() { "white" } else { "black" }),
            12 | 13 => "stop".into(),
            14 => "ponderhit".into(),
            15 => "isready".into(),
            16 => "ucinewgame".into(),
            17 => format!("setoption name UCI_ShowWDL value {}", rng.bool()),
            _ => format!("setoption name {name} value {value}"),
        };
        client.send(&command);
        searched.extend(command.starts_with("go").then(|| client.referee.clone()));
        pings += usize::from(command == "isready");
        pause(rng);
    }
    client.send("stop\nisready");
    let lines: Vec<String> = (0..pings).flat_map(|_| client.process.expect("readyok")).collect();
    let current = client.referee.clone();
    for output in lines.split_inclusive(|line| line.starts_with("bestmove")) {
        if output.last().unwrap().starts_with("bestmove") {
            client.referee = searched.pop_front().expect("no answer comes unasked");
            assert_eq!(client.check(output).errors, [""; 0]);
        }
    }
    assert!(searched.is_empty(), "{lines:#?}");
    client.referee = current;
    commands + 2
}

/// Background work is disturbed at random; then the engine is made to move, and must do so once.
fn xboard_round(client: &mut XBoardClient, rng: &mut Rng) -> u64 {
    let commands = rng.u64(1..20);
    client.send("force");
    for _ in 0..commands {
        let (name, value) = random_option(rng);
        let chatter = [
            "analyze",
            "exit",
            ".",
            "?",
            "hint",
            "bk",
            "post",
            "nopost",
            "hard",
            "easy",
            "draw",
            "unwinnable",
        ];
        let command = match rng.u32(0..12) {
            0 => format!("setboard {}", rng.choice(STARTS).unwrap()),
            1..4 => random_move(&client.referee, rng).map_or("force".into(), |mv| format!("usermove {mv}")),
            4 => format!("mate {}", rng.u32(1..20)),
            5 => format!("option {name}={value}"),
            6 => format!("cores {}", rng.u32(1..9)),
            _ => rng.choice(chatter).unwrap().into(),
        };
        client.send(&command);
        pause(rng);
    }
    let position = client.referee.position();
    if position.is_game_over() || client.referee.can_claim_draw() {
        client.send(&format!("setboard {}", STARTS[0]));
    }
    client.send("force");
    let earlier = client.synchronise();
    assert!(
        !earlier
            .iter()
            .any(|line| ["move", "Error", "Illegal", "tell"].iter().any(|word| line.starts_with(word))),
        "{earlier:#?}"
    );

    let limit = rng.choice(["st 0.01", "level 0 0:01 0\ntime 20", "st 1000"]).unwrap();
    client.send(&format!("{limit}\ngo"));
    pause(rng);
    if limit == "st 1000" || rng.bool() {
        client.send("?");
    }
    client.engine_move();
    pause(rng);
    client.send("force");
    let later = client.synchronise();
    assert!(later.iter().all(|line| is_thinking(line) || line.starts_with(['0', '1'])), "{later:#?}");
    commands + 7
}

#[test]
fn every_go_gets_one_legal_answer_under_uci() {
    let mut client = UciClient::start();
    client.send("setoption name Hash value 4");
    soak(
        &mut client,
        |client| &mut client.process,
        uci_round,
        |client| {
            client.send("setoption name Hash value 1\nsetoption name Threads value 1");
            client.synchronise();
        },
    );
}

#[test]
fn every_go_gets_one_legal_answer_under_xboard() {
    let mut client = XBoardClient::start();
    client.send("memory 6");
    soak(
        &mut client,
        |client| &mut client.process,
        xboard_round,
        |client| {
            client.send("memory 1\ncores 1");
            client.synchronise();
        },
    );
}
