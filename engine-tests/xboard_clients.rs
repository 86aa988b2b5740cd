//! XBoard as particular clients speak it.

use crate::support::process::Process;
use crate::support::xboard::{XBoardClient, is_thinking};

#[test]
fn the_features_suit_every_client() {
    let features = XBoardClient::start().features;
    assert_eq!(features[0], "feature done=0");
    let all = features.join(" ");
    for feature in "ping=1 setboard=1 usermove=1 playother=1 sigint=0 sigterm=0 analyze=1 debug=1 nps=1 memory=1 smp=1 exclude=1 fischerandom".split(' ') {
        assert!(all.contains(feature), "{feature}");
    }
    let options: Vec<_> = features.iter().filter_map(|line| line.strip_prefix("feature option=\"")).collect();
    assert!(options.iter().all(|option| option.split(' ').nth(1).unwrap().starts_with('-')));
    assert!(options.contains(&"MoveOverhead -spin 10 0 5000\"") && options.contains(&"LogFile -file \""));
}

#[test]
fn xboard_starts_a_game_without_drawing_a_complaint() {
    let mut client = XBoardClient::start();
    let start = "accepted done\nmemory 68\negtpath syzygy /no/such/folder\ncores 1\nnew\nrandom\nlevel 40 5 0\nsd 3\npost\nhard\nbk";
    let replies = client.replies(start);
    assert!(replies.len() == 1 && replies[0].starts_with("# SyzygyPath cannot use"), "{replies:?}");
    client.ask(
        "force\ncomputer\nname Fairy-Max 5.0b\nrating 0 0\nics -\ntime 30000\notim 30000\nusermove d2d4\ngo",
    );
    client.send("result 1-0 {Black resigns}\nquit");
    assert!(client.process.wait().iter().all(|line| is_thinking(line)));
}

#[test]
fn xboard_never_sees_a_phrase_that_means_a_failed_start() {
    let lines = XBoardClient::start().replies("option LogFile=/nowhere/at/all/log");
    assert!(lines[0].starts_with("# cannot write"));
    assert_eq!(lines[1..], ["Error (cannot write to the file): option LogFile=/nowhere/at/all/log"]);
}

#[test]
fn xboard_may_set_a_chess960_board_twice() {
    let mut client = XBoardClient::start();
    client.send("new\nvariant fischerandom\nsd 2\nforce\nsetboard rkrbbnnq/pppppppp/8/8/8/8/PPPPPPPP/RKRBBNNQ w CAca - 0 1");
    client.ask("setboard rk4r1/pppppppp/8/8/8/8/PPPPPPPP/RK4R1 w GAga - 7 1\nusermove b1g1\ngo");
}

/// It rejects features, plays a bare `b2b3` to hand Black the move, and pings before each move.
#[test]
fn cutechess_plays_from_a_position_with_black_to_move() {
    let mut client = XBoardClient::start();
    client.send("rejected colors\nrejected debug\nrejected sigint\naccepted option\nnew\nforce\nb2b3");
    client.send(
        "setboard rnbqkbnr/pppppppp/8/8/2P5/8/PP1PPPPP/RNBQKBNR b KQkq - 0 1\nlevel 40 0:01 0.02\npost\neasy",
    );
    let mut command = "go".to_owned();
    for _ in 0..4 {
        assert_eq!(client.synchronise(), [""; 0]);
        client.send(&format!("time 102\n{command}"));
        assert!(client.engine_move().1.iter().all(|line| line.split(' ').count() > 4));
        command = format!("usermove {}", client.any_move());
    }
    assert_eq!(client.replies("force\nresult 1/2-1/2 {Draw by adjudication}"), [""; 0]);
}

#[test]
fn cutechess_castles_with_check_in_chess960() {
    XBoardClient::start()
        .ask("new\nvariant fischerandom\nsd 1\nsetboard 5k2/8/8/8/8/8/8/1K5R w K - 0 1\nusermove O-O+");
}

fn last_thinking(client: &mut XBoardClient, commands: &str) -> Vec<u64> {
    client.send(&format!("post\n{commands}\ngo"));
    let line = client.engine_move().1.pop().unwrap();
    line.split(' ').take(4).map(|word| word.trim_start_matches('-').parse().unwrap()).collect()
}

#[test]
fn cutechess_limits_by_half_seconds_nodes_and_depth() {
    let mut client = XBoardClient::start();
    assert_eq!(last_thinking(&mut client, "new\nsd 7\ntime 86400")[0], 7);
    assert_eq!(last_thinking(&mut client, "new\nst 1\nnps 3000\ntime 100")[2..], [100, 3000]);
    assert_eq!(last_thinking(&mut client, "new\nst 0\nnps 8000\ntime 50")[2..], [50, 4000]);
}

#[test]
fn python_chess_limits_nodes_through_a_huge_st_and_returns_by_undo() {
    let mut client = XBoardClient::start();
    assert_eq!(last_thinking(&mut client, "rejected sigterm\nnew\nforce\nnps 1\nst 25000\neasy")[3], 25_000);
    assert_eq!(client.replies("force\nundo"), [""; 0]);
    client.referee = Default::default();
    assert_eq!(last_thinking(&mut client, "st 700")[3], 700);
}

#[test]
fn python_chess_sees_analysis_reach_its_depth_even_after_mate() {
    let mut client = XBoardClient::start();
    client.send("setboard 6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1\nanalyze");
    assert!(client.process.expect("60 100001 ").iter().all(|line| !line.ends_with('!')));
    client.send("usermove a1a8");
    client.process.expect("245 -100000 ");
}

#[test]
fn lichess_bot_overrides_its_opening_st_with_level() {
    let mut client = XBoardClient::start();
    client.send("new\nforce\nst 99999\nlevel 0 0:03 0.1\nusermove c2c4\nlevel 0 0:02 0.1\ntime 200\notim 200\nping 7\ngo");
    assert_eq!(client.engine_move().1, ["pong 7"]);
}

#[test]
fn pychess_detects_the_engine_from_one_write() {
    let mut process = Process::start();
    process.write(b"xboard\nprotover 2\nquit");
    let lines = process.finish();
    assert!(
        lines.iter().all(|line| line.starts_with("feature ")) && lines.last().unwrap() == "feature done=1"
    );
}

#[test]
fn pychess_empties_the_board_after_analysis_and_flips_the_turn_for_threats() {
    let mut client = XBoardClient::start();
    client.replies("new\nmemory 16\ncores 2\nlevel 0 1:5 0\nanalyze\nexit");
    let empty = "8/8/8/8/8/8/8/8 w - - 0 1";
    assert!(client.replies(&format!("setboard {empty}")).pop().unwrap().ends_with(empty));
    client.send("setboard 7k/P7/8/8/4P3/8/8/4K3 w - e3 0 1\nanalyze");
    assert!(client.process.expect("5 ").iter().all(|line| is_thinking(line)));
    client.process.read_until(|line| line.contains("a8=Q"));
}
