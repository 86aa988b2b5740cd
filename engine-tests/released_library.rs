//! A program written against every public item of release 0.1.0. It must compile and pass unchanged.

use std::fmt::Debug;
use std::io;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::process::ExitCode;
use std::time::Duration;

use proofmate::shakmaty::{Chess, Color, Move, Outcome};
use proofmate::{
    Analysis, Engine, Error, Evaluation, Game, Games, Limit, Search, Solution, Stopper, Style, Winnability,
};

const PROBLEM: &str = "8/k1P5/2K5/8/8/8/8/8 w - - 0 1";

/// The compiler checks these; traits that a type gets by itself are as easily lost as any.
const _: () = {
    const fn value<T: Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe>() {}
    const fn handle<T: Debug + Send + Sync + Unpin>() {}
    const fn comparable<T: Eq>() {}
    const fn copied<T: Copy>() {}
    const fn has_default<T: Default>() {}
    const fn error<T: std::error::Error + From<io::Error>>() {}
    value::<(Game, Limit, Analysis, Evaluation, Stopper, Solution, Winnability, Style)>();
    handle::<(Engine, Search<'_>, Games<&[u8]>, Error)>();
    comparable::<(Evaluation, Winnability, Style)>();
    copied::<(Evaluation, Style)>();
    has_default::<(Game, Limit, Style)>();
    error::<Error>();
    let _: fn() -> ExitCode = proofmate::run_cli;
};

#[test]
fn games() -> Result<(), Error> {
    let position: Chess = Game::from_fen(PROBLEM)?.position();
    let mut game = Game::from_position(&position)?;
    assert_eq!((game.fen(), Game::default().polyglot_key()), (PROBLEM.into(), 0x463b_9618_1691_fc9c_u64));
    for (style, king) in [(Style::Ascii, "K"), (Style::Unicode, "♔"), (Style::Colored, "\x1b[")] {
        assert!(game.diagram(style, Color::White).contains(king));
    }
    assert!(game.svg().contains("<svg"));

    let (moves, key): (Vec<Move>, Move) = (game.legal_moves(), game.read_move("c8=Q")?);
    assert!(moves.contains(&key));
    game.play(key)?;
    let steps: Vec<(Chess, Option<Move>)> = game.steps().collect();
    assert_eq!((game.steps().len(), steps[0].1), (1, Some(key)));
    assert_eq!(Outcome::to_string(&game.outcome()), "1/2-1/2");

    game.set_tag("White", "Ann")?;
    let text: String = game.to_pgn();
    let mut games: Games<&[u8]> = proofmate::read_pgn(text.as_bytes());
    let mut again: Game = games.next().unwrap()?;
    assert!(again.tag("White") == Some("Ann") && again.tags().any(|tag| tag == ("White", "Ann")));
    assert_eq!([again.undo(), again.undo()], [true, false]);
    Ok(())
}

#[test]
fn searches() -> Result<(), Error> {
    let game = Game::from_fen(PROBLEM)?;
    let limit = Limit::new().depth(6_u32).nodes(1_000_000_u64).time(Duration::from_secs(3600));
    let analysis: Analysis = proofmate::best_move(&game, limit)?;
    assert_eq!(
        (analysis.best_move(), analysis.evaluation()),
        (Some(game.read_move("c8=R")?), Evaluation::Mate(2))
    );
    assert!(analysis.depth() == 6_u32 && analysis.nodes() > 0_u64);

    let mut engine = Engine::start()?;
    engine.set_option("MultiPV", "2")?;
    let mut search: Search<'_> = engine.search(&Game::default(), Limit::default());
    let (stopper, first): (Stopper, Option<Analysis>) = (search.stopper(), search.next());
    stopper.stop();
    assert!(search.finish()?.best_move().is_some());
    let first = first.unwrap();
    let lines: Vec<(Evaluation, &[Move])> = first.lines().collect();
    assert!(matches!(lines[..], [(Evaluation::Centipawns(_), [_, ..]), _]));

    let mut output = Vec::new();
    proofmate::serve("uci\n".as_bytes(), &mut output)?;
    assert!(output.ends_with(b"uciok\n"));
    Ok(())
}

#[test]
fn proofs() -> Result<(), Error> {
    let game = Game::from_fen(PROBLEM)?;
    let solution: Solution = proofmate::solve(&game, "#2", Duration::from_secs(3600))?;
    let lines: &[Vec<Move>] = solution.lines();
    assert!(solution.is_complete() && lines == [[game.read_move("c8=R")?]]);

    let answer = |game: &Game, winner, nodes: Option<u64>| proofmate::winnability(game, winner, nodes);
    assert!(
        matches!(answer(&game, Color::White, None)?, Winnability::Winnable { helpmate, .. } if Vec::<Move>::len(&helpmate) >= 3)
    );
    assert_eq!(answer(&game, Color::Black, None)?, Winnability::Unwinnable);
    assert_eq!(answer(&Game::default(), Color::White, Some(0))?, Winnability::Undetermined);
    Ok(())
}

#[test]
fn errors() {
    let mut game = Game::from_fen(PROBLEM).unwrap();
    assert!(matches!(Game::from_fen("8/8"), Err(Error::Fen { cause, .. }) if !String::is_empty(&cause)));
    let broken = proofmate::read_pgn("1. e5 *".as_bytes()).next().unwrap();
    assert!(
        matches!(broken, Err(Error::Pgn { game: 1_usize, line: 1_usize, cause, .. }) if cause.contains("e5"))
    );
    assert!(matches!(game.read_move("xyz"), Err(Error::UnreadableMove(text)) if text == "xyz"));
    assert!(matches!(game.read_move("Kb6"), Err(Error::IllegalMove(text)) if text == "Kb6"));
    assert!(matches!(game.read_move("c8"), Err(Error::AmbiguousMove(text)) if text == "c8"));
    assert!(matches!(game.set_tag("a b", "c"), Err(Error::Tag(name)) if name == "a b"));
    assert!(matches!(Engine::start().unwrap().set_option("Threads", "0"), Err(Error::Option(_))));
    assert!(matches!(proofmate::solve(&game, "?", Duration::ZERO), Err(Error::Stipulation(_))));
    assert!(matches!(io::Error::other("full").into(), Error::Io(_)));
}
