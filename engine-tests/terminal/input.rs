//! What is typed: moves, refusals and questions.

use super::*;

const CASTLES: &str = "r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1";

#[test]
fn a_move_may_be_typed_in_many_ways() {
    for (fen, spellings, description) in [
        (START, "e2e4,e2-e4,E2E4,e4,E4,e2 e4,1. e4,e2 to e4", "1. e4  White moves the pawn from e2 to e4."),
        (START, "Nf3,nf3,NF3,Ng1-f3,♘f3", "White moves the knight from g1 to f3."),
        (START, "b4,B4,B2B4,b2b4", "moves the pawn from b2 to b4"),
        (CASTLES, "O-O,0-0,o-o,e1g1,e1h1", "White castles kingside: king from e1 to g1, rook from h1 to f1."),
        (CASTLES, "rxa8,r a8,Rxa8+", "from a1 to a8 and takes the rook, with check."),
        ("4k3/8/8/8/8/8/8/4KB1R w", "bb5,BB5,Bb5", "moves the bishop from f1 to b5, with check."),
        ("4k3/8/8/3pP3/8/8/8/4K3 w - d6", "exd6,Exd6,ed6,exd6 e.p.", "takes the pawn on d5 en passant."),
        ("r3k3/1P6/8/8/8/8/8/4K3 w", "bxa8=N,b7a8n,BXA8N", "to a8, takes the rook and promotes to a knight."),
    ] {
        let out = play_both(fen, &spellings.replace(',', ";undo;"));
        assert_eq!(out.matches(description).count(), spellings.split(',').count(), "{out}");
    }
}

#[test]
fn each_refusal_names_its_cause() {
    for (fen, input, cause) in [
        (START, "hello\x1b[2J", "'hello [2J' is not a move"),
        (START, " ", "You typed nothing"),
        (START, "--", "You cannot pass"),
        (START, "e3e4", "no piece on e3: the square is empty"),
        (START, "e7e5", "The pawn on e7 is your opponent's piece"),
        (START, "g1g3", "The knight on g1 does not move like that"),
        (START, "e5", "The pawn on e2 does not move like that"),
        (START, "Ne4", "No knight of yours can reach e4"),
        (START, "Bg1f3", "On g1 you have a knight, not a bishop"),
        (START, "Bc4", "The bishop on f1 is blocked by your pawn on e2"),
        (START, "Nd2", "you cannot take your own piece"),
        (START, "e2d3", "nothing to take on d3"),
        (START, "Nxf3", "nothing to take on f3"),
        (START, "e2e4q", "Only a pawn that reaches the last rank"),
        (CASTLES, "Qd4", "You have no queen"),
        ("4k3/P7/8/8/8/8/8/4K3 w", "a8=K", "promotes only to a queen"),
        ("4k3/8/8/8/8/4n3/4P3/K7 w", "e4", "The pawn on e2 is blocked by Black's knight on e3"),
        ("4k3/8/8/3pP3/8/8/8/4K3 w", "exd6", "En passant is allowed only right after"),
        (
            "4k3/8/8/K2pP2r/8/8/8/8 w - d6",
            "exd6",
            "en passant would expose your king to check from Black's rook on h5",
        ),
        (
            "4k3/4r3/8/8/8/8/4N3/4K3 w",
            "Nc3",
            "The knight on e2 is pinned: moving it would expose your king to Black's rook on e7",
        ),
        ("4k3/4r3/8/8/8/8/P7/4K3 w", "a3", "in check from Black's rook on e7, and would stay in check"),
        ("4k3/4r3/8/8/8/8/4K3/8 w", "Ke1", "would stay in check"),
        ("4k3/3r4/8/8/8/8/8/4K3 w", "Kd1", "would walk into check on d1, from Black's rook on d7"),
        (START, "O-O", "the way is blocked by your bishop on f1 and your knight on g1"),
        ("4k3/8/8/8/8/8/8/4K2R w -", "O-O", "gives no right"),
        (CASTLES, "Ke2;Ke7;Ke1;Ke8;O-O", "cannot castle kingside: your king has already moved"),
        (CASTLES, "Rb1;Rb8;Ra1;Ra8;e1c1", "cannot castle queenside: your rook has already moved from a1"),
        (CASTLES, "Rb1;Rxh1+;Kd2;Rh8;O-O", "your rook on h1 was captured"),
        ("4k3/4r3/8/8/8/8/8/4K2R w K", "O-O", "your king is in check from Black's rook on e7"),
        (
            "4k3/5r2/8/8/8/8/8/4K2R w K",
            "O-O",
            "would pass through check on f1, attacked by Black's rook on f7",
        ),
        ("4k3/6r1/8/8/8/8/8/4K2R w K", "O-O", "would land in check on g1"),
    ] {
        let out = play_both(fen, input);
        assert!(out.lines().last().unwrap().contains(cause), "{input}: {out}");
    }
}

#[test]
fn an_ambiguous_move_is_asked_about() {
    let fen = "4k3/8/8/8/8/2n5/1P1B4/4K3 w - - 0 1";
    for (input, from) in
        [("bxc3;1", "b2"), ("BXC3;2", "d2"), ("bxc3;bishop", "d2"), ("bxc3;bxc3", "b2"), ("bxc3;d2c3", "d2")]
    {
        assert_says(
            &play_both(fen, input),
            &["1 for the pawn on b2, or 2 for the bishop on d2?", &format!("from {from} to c3")],
        );
    }
    assert!(!play_both(fen, "Bxc3").contains("ambiguous"));
    assert_eq!(fens(&play_both(fen, "bxc3;fen")), [fen]);
}

#[test]
fn a_promotion_asks_for_its_piece() {
    for (answer, piece) in [("", "queen"), ("r", "rook"), ("Knight", "knight"), ("k;b", "bishop")] {
        let out = play_both("7k/P7/8/8/8/8/8/4K2N w", &format!("a7a8;{answer}"));
        assert_says(&out, &["Enter means queen", &format!("promotes to a {piece}")]);
    }
}

#[test]
fn the_board_marks_the_move_the_check_and_the_captures() {
    let out = play_both(START, "e4;f5;exf5;a6;Qh5;flip");
    let expected = "\
1  R N B K * B N R    White: player
2  P P P . P P P P    Captured: p +1
3  . . . . . . . .
4  . . . . . . . .    Last move: 3. Qh5+
5 [Q]. P . . . . .
6  . . . . . . . p
7  p p . p p p p .
8  r n b(k)q b n r    Black: player
   h g f e d c b a
";
    assert_says(&out, &["Black to move, in check.", expected]);
}

#[test]
fn the_engine_gives_advice() {
    let out = play(&["--fen", "8/k1P5/2K5/8/8/8/8/8 w"], "moves c7;moves a7;mate 1;mate 5;mate 0;hint;eval");
    assert_says(
        &out,
        &[
            "4 legal moves: c8=B c8=N+ c8=Q c8=R",
            "opponent's",
            "no mate in 1",
            "White has mate in 2: 1. c8=R Ka6 2. Ra8#",
            "from 1 to",
            "Hint: ",
            "Evaluation: White ",
        ],
    );
}

#[test]
fn the_review_finds_the_worst_move() {
    let out = play_both(START, "e4;e5;Qh5;Nc6;Bc4;Nf6;Qxf7;review black");
    assert_says(
        &out,
        &[
            "Review of 3 moves by Black, the worst first:\n3... Nf6 was a blunder",
            "It allows Qxf7#, taking the pawn. Better was ",
        ],
    );
}

#[test]
fn the_review_proves_a_missed_mate_and_never_changes_its_mind() {
    let out = play_both(START, "e4;d6;Qh5;Nc6;Bc4;b6;Qxf7;Kd7;Qe6;Ke8;review;hint;review");
    let reviews: Vec<_> = out.split("Hint: ").map(|part| part.split_once("Review of").unwrap().1).collect();
    assert_says(reviews[0], &["5. Qe6+ was an inaccuracy", "It misses mate in 1: 5. Be6#."]);
    assert_eq!(reviews[0], reviews[1]);
}

#[test]
fn help_names_every_command_and_fits_a_small_screen() {
    let out = play(&[], "help");
    let help = out.split_once("White to move.\n").unwrap().1;
    assert!(help.lines().count() < 23 && help.lines().all(|line| line.len() < 80));
    for command in
        "undo redo hint moves eval mate switch flip level fen new save load replay review quit".split(' ')
    {
        assert!(help.contains(command), "{command}");
    }
}

#[test]
fn bad_arguments_are_refused() {
    for (arguments, status) in [
        (["--level", "11"], 2),
        (["--color", "green"], 2),
        (["--fen", "8/8"], 1),
        (["--load", "missing.pgn"], 1),
    ] {
        assert_eq!(run_on(b"", &[&["play"], &arguments[..]].concat()).0, status, "{arguments:?}");
    }
    let out = play(&[], "level 0;new purple;fen 8/8;color x;save;load;fen");
    assert_says(
        &out,
        &["from 1 to 10", "new takes", "bad FEN", "color takes", "save needs", "load needs", START],
    );
}

#[test]
fn two_moves_on_a_line_are_not_taken_for_one() {
    assert_says(&play_both(START, "e4 e5;fen"), &["Type one move at a time.", START]);
}
