//! Whole games: their endings, the engine's part, and going back and forth.

use super::*;

#[test]
fn the_rules_end_a_game_and_say_how() {
    for (fen, input, ending, result) in [
        (START, "f3;e5;g4;Qh4", "1. f3 e5 2. g4 Qh4#\nCheckmate: Black wins", "0-1"),
        ("7k/8/6K1/8/8/8/8/5Q2 w", "Qf7", "stalemate", "1/2-1/2"),
        (START, "Nf3;Nf6;Ng1;Ng8;Nf3;Nf6;Ng1;Ng8", "4. Ng1 Ng8\nDraw by threefold repetition", "1/2-1/2"),
        ("7k/8/6K1/8/8/8/8/R7 w - - 99 80", "Ra2", "80. Ra2\nDraw by the fifty-move rule", "1/2-1/2"),
        ("7k/8/6K1/8/8/8/8/R7 w - - 99 80", "Ra8", "Checkmate: White wins", "1-0"),
        ("7k/8/8/8/8/8/r7/K7 w", "Kxa2", "insufficient material", "1/2-1/2"),
        ("4k3/8/8/p1p1p1p1/P1P1P3/6P1/8/4K3 w", "g4", "1. g4\nDraw by dead position: neither", "1/2-1/2"),
        (START, "e4;r", "Black resigns", "1-0"),
        (START, "e4;draw", "Draw by agreement", "1/2-1/2"),
    ] {
        let out = play_both(fen, &format!("{input};Kh1"));
        assert_says(&out, &[ending, &format!("Result: {result}\n"), &format!("The game is over ({result})")]);
    }
}

#[test]
fn the_moves_can_be_listed_in_long_algebraic() {
    assert_says(
        &play(&["--color", "both", "--long"], "e4;d5;exd5;Nf6;resign"),
        &["1. e2-e4 d7-d5 2. e4xd5 Ng8-f6\n", "0-1"],
    );
}

#[test]
fn undo_and_redo_cross_castling_en_passant_and_promotion() {
    let moves = ["O-O", "d5", "exd6", "O-O-O", "gxh8=N"];
    let forth = moves.map(|mv| format!("{mv};fen;")).concat();
    let input = format!("fen;{forth}{}undo;{}redo", "undo;fen;".repeat(5), "redo;fen;".repeat(5));
    let out = play_both("r3k2r/3p2P1/8/4P3/8/8/8/R3K2R w KQkq - 0 1", &input);
    let seen = fens(&out);
    assert_eq!(seen[5], "2kr3N/8/3P4/8/8/8/8/R4RK1 b - - 0 3");
    assert!(seen[..=5].iter().rev().eq(&seen[5..=10]) && seen[..=5] == seen[10..], "{seen:#?}");
    assert_says(&out, &["nothing to undo", "nothing to redo"]);
}

#[test]
fn undo_goes_back_to_the_players_turn() {
    let out = play(&[], "e4;fen;undo;fen;redo;fen;resign;undo;fen");
    assert_says(&out, &["White (you) moves", "Black (Proofmate) moves", "Result: 0-1", "the game goes on"]);
    let [after, start, again, reopened] = fens(&out)[..] else { panic!("{out}") };
    assert_eq!([start, again, reopened], [START, after, after]);
    assert_says(
        &play(&["--color", "black"], "undo"),
        &["White (Proofmate)", "h g f e d c b a", "nothing to undo"],
    );
}

#[test]
fn the_engine_mates_resigns_and_weighs_draws() {
    assert_says(&play(&["--fen", "r3k3/8/8/8/8/8/5PPP/6K1 w"], "Kh1"), &["Ra1#", "Result: 0-1"]);
    let (won, waiting) = ("k7/8/8/8/8/8/2QRRQ2/1B2K3 w", "Ba2;Bb1;Ba2");
    assert_says(&play(&["--fen", won, "--resign"], waiting), &["Black resigns", "1-0"]);
    assert!(!play(&["--fen", won], waiting).contains("resigns"));
    assert_says(&play(&["--fen", won], "draw"), &["accepted", "1/2-1/2"]);
    assert_says(&play(&["--fen", "kqr5/8/8/8/8/8/8/4K3 w"], "draw"), &["declined"]);
}

#[test]
fn switching_sides_makes_the_engine_move() {
    assert_says(
        &play(&[], "level 1;switch;new white;fen"),
        &["You play Black against level 1", "White (Proofmate)", "You play White", START],
    );
}

#[test]
fn the_engine_plays_itself_to_the_end_of_a_chess960_game() {
    let out = play(&["--color", "none", "--level", "1", "--chess960", "0"], "");
    assert_says(&out, &["White (Proofmate)", "Black (Proofmate)", "Result: "]);
    let out = play(&["--color", "both", "--chess960", "--fen", "4k3/8/8/8/8/8/8/6KR w K"], "O-O;fen");
    assert_says(&out, &["king stays on g1, rook from h1 to f1", "4k3/8/8/8/8/8/8/5RK1 b"]);
}
