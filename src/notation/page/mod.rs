//! What our pages in the browser share: the board and its men, the graph of a game, and the theme.

use super::text::escape_markup;

pub const BOARD_SCRIPT: &str = include_str!("board.js");
pub const GRAPH_SCRIPT: &str = include_str!("graph.js");
pub const BOARD_STYLE: &str = include_str!("board.css");
pub const THEME: &str = include_str!("theme.css");
/// An `<svg>` that draws nothing and defines the symbols `p`, `n`, `b`, `r`, `q` and `k`.
pub const PIECES: &str = include_str!("pieces.svg");

/// A page that needs no other file.
pub struct Page<'a> {
    /// Plain text.
    pub title: &'a str,
    /// CSS, after the theme's.
    pub style: &'a str,
    /// HTML, in which the caller has escaped the user's text.
    pub body: &'a str,
    /// JSON, which the script finds as the text of the element `data`.
    pub data: &'a str,
    /// The modules that the script needs, each after those that it imports.
    pub modules: &'a [&'a str],
    /// A module without exports. Here and in `modules`, each import has a line to itself.
    pub script: &'a str,
}

impl Page<'_> {
    pub fn html(&self) -> String {
        let Page { style, body, .. } = self;
        let title = escape_markup(self.title);
        // Only a string of the JSON can hold a `<`, and there it could close the element.
        let data = self.data.trim_end().replace('<', "\\u003c");
        // The modules are joined into one, so their imports are dropped. The braces give the script its own
        // scope, so that its names cannot clash with theirs.
        let joined = format!("{}{{\n{}}}", self.modules.concat(), self.script);
        let lines: Vec<_> = joined.lines().filter(|line| !line.starts_with("import ")).collect();
        let script = lines.join("\n");
        format!(
            r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
{THEME}{BOARD_STYLE}{style}</style>
</head>
<body>
{PIECES}{body}
<script type="application/json" id="data">{data}</script>
<script type="module">
{script}
</script>
</body>
</html>
"#
        )
    }
}
