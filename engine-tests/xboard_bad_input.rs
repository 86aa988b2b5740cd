//! XBoard: what is refused, and how.

use crate::support::xboard::XBoardClient;

#[test]
fn an_illegal_move_leaves_the_board_as_it_was() {
    let mut client = XBoardClient::start();
    assert_eq!(
        client.replies("new\nusermove e2e5\ne7e5\nusermove pizza"),
        ["Illegal move: e2e5", "Illegal move: e7e5", "Illegal move: pizza"]
    );
    client.ask("sd 1\nusermove e2e4");
}

#[test]
fn a_move_out_of_turn_is_refused() {
    let lines = XBoardClient::start().replies("new\nst 9999\nusermove e2e4\nusermove e7e5\nforce");
    assert_eq!(lines, ["Illegal move (not your turn): e7e5"]);
}

#[test]
fn after_a_refused_position_nothing_is_played_until_a_good_one() {
    let mut client = XBoardClient::start();
    for (command, complaint) in [
        (
            "setboard 4k3/8/8/8/8/8/8/8 w - - 0 1",
            "tellusererror Illegal position: 4k3/8/8/8/8/8/8/8 w - - 0 1",
        ),
        ("setboard nonsense", "tellusererror Illegal position: nonsense"),
        ("edit\n#\nKe1\n.", "tellusererror Illegal position: each side needs exactly one king"),
        ("edit\nZe4\n.", "Error (not an edit command): Ze4"),
        ("variant crazyhouse", "Error (unsupported variant): variant crazyhouse"),
    ] {
        assert!(client.replies(&format!("new\n{command}")).contains(&complaint.to_owned()), "{command}");
        assert_eq!(
            client.replies("usermove e2e4\ngo"),
            ["Illegal move: e2e4", "Error (illegal position): go"]
        );
        client.ask("sd 1\nsetboard 4k3/8/8/8/8/8/8/4K2R w KQkq e6\ngo");
    }
}

#[test]
fn bad_commands_get_an_error_in_the_protocols_form() {
    let mut client = XBoardClient::start();
    for (command, kind) in [
        ("dance now", "unknown command"),
        ("level 40", "bad argument"),
        ("sd deep", "bad argument"),
        ("undo", "no move to take back"),
        ("exclude e2e5", "illegal move"),
        ("option Style=wild", "unknown option"),
        ("option MultiPV=0", "value out of range"),
    ] {
        assert_eq!(client.replies(command).pop(), Some(format!("Error ({kind}): {command}")));
    }
}

#[test]
fn extreme_numbers_and_untidy_lines_are_accepted() {
    let mut client = XBoardClient::start();
    client.process.send("new\r\n\tmemory 0\r\ncores  0\r\nlevel 99999999999 99999999999999999999 1e300\r\ntime 1e300\r\nnps 1\r\nsd\t2 \r");
    client.ask("go");
    client.ask("st 1e300\ngo");
}
