//! Growing a decision tree that gives the right result for every position of an ending.

use crate::eval::endings::bitbase::{Node, Wdl};
use crate::eval::endings::placement::{Geometry, MEASURES, Placement};

/// A question is chosen on at most so many positions of each result.
const SAMPLE: usize = 400;
/// Draws that a probe finds by itself, so that the tree may also call them lost.
const NOT_WON: usize = 3;

/// The positions that are lost, drawn, won and [`NOT_WON`].
#[derive(Default)]
pub struct Classes([Vec<Placement>; 4]);

impl Classes {
    /// `searched` is the best result that a probe finds without the tree.
    pub fn add(&mut self, placement: Placement, result: Wdl, searched: Wdl) {
        self.0[if (result, searched) == (Wdl::Draw, Wdl::Draw) { NOT_WON } else { result as usize }]
            .push(placement);
    }

    /// An answer that is right for all, if there is one.
    fn common_result(&self) -> Option<Wdl> {
        match self.0.each_ref().map(Vec::is_empty) {
            [_, true, true, _] => Some(Wdl::Loss),
            [true, _, true, _] => Some(Wdl::Draw),
            [true, true, _, true] => Some(Wdl::Win),
            _ => None,
        }
    }

    /// The measure and the threshold that leave the least entropy.
    fn best_question(&self) -> (usize, usize) {
        let mut counts = vec![[[0.0f32; 4]; 16]; MEASURES];
        for (class, placements) in self.0.iter().enumerate() {
            // An odd stride does not fall in step with the squares.
            let stride = (placements.len() / SAMPLE) | 1;
            for geometry in placements.iter().step_by(stride).copied().map(Geometry::new) {
                for (measure, by_value) in counts.iter_mut().enumerate() {
                    by_value[usize::from(geometry.measure(measure))][class] += stride as f32;
                }
            }
        }
        let mut best = (f32::INFINITY, 0, 0);
        for (measure, by_value) in counts.iter().enumerate() {
            let total = |values: &[[f32; 4]]| {
                std::array::from_fn(|class| values.iter().map(|counts| counts[class]).sum())
            };
            let values: Vec<usize> = (0..16).filter(|&value| by_value[value] != [0.0; 4]).collect();
            for &threshold in &values[..values.len() - 1] {
                let (low, high) = by_value.split_at(threshold + 1);
                let cost = entropy(total(low)) + entropy(total(high));
                if cost < best.0 {
                    best = (cost, measure, threshold);
                }
            }
        }
        (best.1, best.2)
    }
}

fn entropy([lost, drawn, won, not_won]: [f32; 4]) -> f32 {
    // The positions that may go either way count only against wins.
    let mixing = |one: f32, other: f32| {
        let term = |count: f32| if count > 0.0 { count * ((one + other) / count).ln() } else { 0.0 };
        term(one) + term(other)
    };
    mixing(lost, drawn) + mixing(lost + drawn + not_won, won)
}

/// The nodes, each before those below it.
pub fn grow(classes: Classes) -> Vec<Node> {
    let mut nodes = Vec::new();
    if let Some(result) = add_nodes(classes, &mut nodes) {
        nodes.push(Node { measure: 0, threshold: 0, results: [Some(result); 2], skipped: 0 });
    }
    nodes
}

/// Gives the result if it takes no node.
fn add_nodes(classes: Classes, nodes: &mut Vec<Node>) -> Option<Wdl> {
    if let Some(result) = classes.common_result() {
        return Some(result);
    }
    let (measure, threshold) = classes.best_question();
    let [mut low, mut high] = [Classes::default(), Classes::default()];
    for (class, placements) in classes.0.into_iter().enumerate() {
        (low.0[class], high.0[class]) = placements
            .into_iter()
            .partition(|&placement| usize::from(Geometry::new(placement).measure(measure)) <= threshold);
    }
    let at = nodes.len();
    nodes.push(Node { measure: measure as u8, threshold: threshold as u8, results: [None; 2], skipped: 0 });
    nodes[at].results[0] = add_nodes(low, nodes);
    nodes[at].skipped =
        u16::try_from(nodes.len() - at - 1).expect("no ending of four men needs so many nodes");
    nodes[at].results[1] = add_nodes(high, nodes);
    None
}
