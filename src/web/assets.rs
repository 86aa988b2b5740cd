//! The files of the page. They are compiled in, so no request can name a path on the disk.

use std::borrow::Cow;

use crate::notation::page;

/// A file's address is its path under `src/`, so that its imports also resolve for the type checker.
macro_rules! files {
    ($($name:literal)*) => {
        &[$((concat!("web/page/", $name), include_str!(concat!("page/", $name)))),*]
    };
}

const OWN: &[(&str, &str)] = files!(
    "analyse.js" "api.js" "app.css" "clock.js" "dom.js" "editor.js" "icon.svg" "import.js" "lines.js" "main.js"
    "moves.js" "mover.js" "play.js" "review.js" "solve.js" "task.js"
);
const SHARED: &[(&str, &str)] = &[
    ("notation/page/board.css", page::BOARD_STYLE),
    ("notation/page/board.js", page::BOARD_SCRIPT),
    ("notation/page/graph.js", page::GRAPH_SCRIPT),
    ("notation/page/theme.css", page::THEME),
];

/// The media type and the text of the file at `path`, which follows the secret.
pub fn find(path: &str) -> Option<(&'static str, Cow<'static, str>)> {
    if path.is_empty() {
        let html = include_str!("page/index.html").replace("<!-- pieces -->", page::PIECES);
        return Some(("text/html; charset=utf-8", html.into()));
    }
    let &(_, text) = OWN.iter().chain(SHARED).find(|(name, _)| *name == path)?;
    let media_type = match path.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Some((media_type, text.into()))
}
