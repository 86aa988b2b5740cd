//! A game with its side lines as a tree of numbered nodes, which the page steps through and adds to.

use serde::Serialize;
use shakmaty::{CastlingMode, Outcome as GameResult};

use super::jobs::Outcome;
use super::scene::Scene;
use crate::board::{Game, Move, Position};
use crate::notation::pgn::{Line, MAX_PLIES, Note, Record, Splitter};

/// One position. Node 0 is the start, and node `n` is the end of the main line's first `n` moves.
struct Node {
    position: Position,
    mv: Move,
    parent: usize,
    /// The line's own continuation first, if it has one, then the side lines.
    children: Vec<usize>,
    /// For each side line on the way here, its index among the notes of the line before.
    address: Vec<usize>,
    /// The number of moves of its own line up to here.
    plies: usize,
    notes: Annotations,
}

#[derive(Clone, Default, Serialize)]
struct Annotations {
    /// The comments before the first move of a side line.
    preface: Vec<String>,
    comments: Vec<String>,
    glyphs: Vec<u8>,
    /// The first nodes of the side lines that are played in place of this move.
    alternatives: Vec<usize>,
}

#[derive(Serialize)]
pub struct NodeView {
    #[serde(flatten)]
    scene: Scene,
    #[serde(flatten)]
    notes: Annotations,
    parent: usize,
    next: Option<usize>,
}

pub struct Tree {
    pub record: Record,
    nodes: Vec<Node>,
}

impl Tree {
    /// Reads one game. An empty text is the initial array.
    pub fn read(pgn: &str) -> Outcome<Tree> {
        Tree::of(match Splitter::new(pgn.as_bytes()).next() {
            Some(game) => game?.parse()?,
            None => Record::new(Position::default(), CastlingMode::Standard),
        })
    }

    pub fn of(record: Record) -> Outcome<Tree> {
        let (position, line) = (record.start.clone(), record.line.clone());
        let (children, address, notes) = Default::default();
        let root = Node { position, mv: Move::NULL, parent: 0, children, address, plies: 0, notes };
        let mut tree = Tree { record, nodes: vec![root] };
        tree.add_line(&line, 0, &[])?;
        Ok(tree)
    }

    /// Adds the nodes of a line that begins at `origin`, and then those of its side lines.
    fn add_line(&mut self, line: &Line, origin: usize, address: &[usize]) -> Outcome<()> {
        let first = self.nodes.len();
        if first + line.moves.len() > MAX_PLIES + 1 {
            return Err(format!("The board shows at most {MAX_PLIES} plies, side lines included.").into());
        }
        let node_after = |plies: usize| if plies == 0 { origin } else { first + plies - 1 };
        for (before, &mv) in line.moves.iter().enumerate() {
            let (parent, plies) = (node_after(before), before + 1);
            let (position, address) = (self.nodes[parent].position.after(mv), address.to_vec());
            self.nodes[parent].children.push(node_after(plies));
            self.nodes.push(Node {
                position,
                mv,
                parent,
                children: Vec::new(),
                address,
                plies,
                notes: Default::default(),
            });
        }
        for (index, &(plies, ref note)) in line.notes.iter().enumerate() {
            let node = node_after(plies);
            match note {
                Note::Comment(text) if plies == 0 && !address.is_empty() => {
                    self.nodes[first].notes.preface.extend(prose(text))
                }
                Note::Comment(text) => self.nodes[node].notes.comments.extend(prose(text)),
                Note::Glyph(glyph) if plies > 0 => self.nodes[node].notes.glyphs.push(*glyph),
                Note::Variation(side_line) if plies > 0 && !side_line.moves.is_empty() => {
                    let side_start = self.nodes.len();
                    self.nodes[node].notes.alternatives.push(side_start);
                    self.add_line(side_line, node_after(plies - 1), &[address, &[index]].concat())?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    pub fn views(&self) -> Vec<NodeView> {
        let view = |(index, node): (usize, &Node)| NodeView {
            scene: match index {
                0 => Scene::of(&node.position, self.record.mode),
                _ => Scene::after(&self.nodes[node.parent].position, node.mv, self.record.mode),
            },
            notes: node.notes.clone(),
            parent: node.parent,
            next: self.next(index),
        };
        self.nodes.iter().enumerate().map(view).collect()
    }

    /// The node that continues the same line.
    fn next(&self, node: usize) -> Option<usize> {
        self.nodes[node].children.first().copied()
    }

    /// The moves from the start to a node.
    pub fn path(&self, mut node: usize) -> Outcome<Vec<Move>> {
        self.nodes.get(node).ok_or("The game has no such move.")?;
        let mut path = Vec::new();
        while node > 0 {
            path.push(self.nodes[node].mv);
            node = self.nodes[node].parent;
        }
        path.reverse();
        Ok(path)
    }

    pub fn game(&self, node: usize) -> Outcome<Game> {
        let mut game = Game::new(self.record.start.clone());
        self.path(node)?.into_iter().for_each(|mv| game.play(mv));
        Ok(game)
    }

    /// The nodes that a path leads to, the main line's first. PGN may give the same moves twice.
    pub fn find(&self, path: &[Move]) -> Vec<usize> {
        path.iter().fold(vec![0], |nodes, &mv| {
            let children = nodes.into_iter().flat_map(|node| &self.nodes[node].children);
            children.copied().filter(|&child| self.nodes[child].mv == mv).collect()
        })
    }

    /// The tree with `mv` played at `node`, and the node that it leads to.
    pub fn with_move(mut self, node: usize, mv: Move) -> Outcome<(Tree, usize)> {
        let path = self.path(node)?;
        let longer = [&path[..], &[mv]].concat();
        if let Some(&known) = self.find(&longer).first() {
            return Ok((self, known));
        }
        // What is tried after the end of a finished game must not become part of that game.
        let last = self.record.line.moves.len();
        let is_closed = |node| node == last && last > 0 && self.record.result != GameResult::Unknown;
        let open = if is_closed(node) {
            self.find(&path).into_iter().find(|&twin| twin != node)
        } else {
            Some(node)
        };
        let at = open.unwrap_or(node);
        let (plies, previous, is_at_end) = (self.nodes[at].plies, self.nodes[at].mv, self.next(at).is_none());
        let line = line_at(&mut self.record.line, &self.nodes[at].address);
        match open {
            None => add_side_line(line, plies, vec![previous, mv]),
            Some(_) if is_at_end => line.moves.push(mv),
            Some(_) => add_side_line(line, plies + 1, vec![mv]),
        }
        // Reading it again refuses what could not be loaded later, such as side lines nested too deeply.
        let tree = Tree::read(&self.record.to_string())?;
        let added = *tree.find(&longer).first().ok_or("The move could not be added.")?;
        Ok((tree, added))
    }

    /// The tree without the side line that `node` is on, and the node from which that line began.
    pub fn without_side_line(mut self, node: usize) -> Outcome<(Tree, usize)> {
        let mut path = self.path(node)?;
        path.truncate(path.len() - self.nodes[node].plies);
        let (&index, outer) =
            self.nodes[node].address.split_last().ok_or("That move is on the main line.")?;
        line_at(&mut self.record.line, outer).notes.remove(index);
        let tree = Tree::of(self.record)?;
        let origin = tree.find(&path).first().copied().unwrap_or(0);
        Ok((tree, origin))
    }
}

fn line_at<'l>(main_line: &'l mut Line, address: &[usize]) -> &'l mut Line {
    address.iter().fold(main_line, |line, &index| match &mut line.notes[index].1 {
        Note::Variation(side_line) => side_line,
        _ => unreachable!("an address leads through side lines"),
    })
}

/// Adds `moves` in place of the last of the line's first `plies` moves.
fn add_side_line(line: &mut Line, plies: usize, moves: Vec<Move>) {
    line.insert(plies, Note::Variation(Line { moves, notes: Vec::new() }));
}

/// The words of a comment without commands such as `[%clk 0:03:00]`, if it has any.
fn prose(comment: &str) -> Option<String> {
    let mut parts = comment.split("[%");
    let head = parts.next().into_iter();
    let texts = head.chain(parts.map(|part| part.split_once(']').map_or(part, |(_, text)| text)));
    let words: Vec<_> = texts.flat_map(str::split_whitespace).collect();
    (!words.is_empty()).then(|| words.join(" "))
}
