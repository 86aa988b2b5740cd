//! The sums of the pairs' weights along a line of play. Each ply keeps those of the position last evaluated there.
//! They can be made from any other position's, so the choice of that one affects only the speed.

use bytemuck::Zeroable;
use shakmaty::{Color, Square};

use super::features::View;
use super::kernels::change_pair;
use super::network::Network;
use super::pairs::Pairs;
use super::units::PairedUnits;
use crate::board::Position;
use crate::cpu::Cpu;
use crate::score::MAX_PLY;

#[derive(Clone, Copy)]
struct Layer {
    /// By colour, as are the views.
    sums: [PairedUnits; 2],
    views: [View; 2],
    pairs: Pairs,
    /// Whether it holds the position that the line has at its ply.
    is_current: bool,
}

impl Layer {
    fn empty() -> Layer {
        let views = [Color::Black, Color::White].map(|color| View::new(color, Square::A1));
        Layer { sums: Zeroable::zeroed(), views, pairs: Pairs::default(), is_current: false }
    }
}

pub struct PairSums {
    /// The first is that of an empty board, and the second the root's.
    layers: Vec<Layer>,
    top: usize,
    /// The layer that was written last.
    latest: usize,
}

impl PairSums {
    pub fn new() -> PairSums {
        let mut layers = Vec::with_capacity(MAX_PLY + 2);
        layers.resize(2, Layer::empty());
        PairSums { layers, top: 1, latest: 0 }
    }

    #[inline(always)]
    pub fn push(&mut self) {
        self.top += 1;
        if self.top == self.layers.len() {
            self.layers.extend_from_within(..1);
        }
        self.layers[self.top].is_current = false;
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        self.top -= 1;
    }

    /// The sums for `position`, whose pairs these are, by colour.
    #[inline(always)]
    pub fn current(
        &mut self,
        cpu: impl Cpu,
        network: &Network,
        position: &Position,
        pairs: &Pairs,
    ) -> &[PairedUnits; 2] {
        let top = self.top;
        let view = |color| View::new(color, position.king(color));
        let views = [view(Color::Black), view(Color::White)];
        let nearest =
            [top, top - 1].into_iter().find(|&ply| self.layers[ply].is_current).unwrap_or(self.latest);
        let base = &self.layers[if self.layers[nearest].views == views { nearest } else { 0 }];
        let [mut black, mut white] = base.sums;
        let rows = &network.pair_weights;
        base.pairs.missing_from(
            pairs,
            views,
            #[inline(always)]
            |inputs| {
                change_pair::<false, _>(cpu, &mut black, &rows[inputs[0]]);
                change_pair::<false, _>(cpu, &mut white, &rows[inputs[1]]);
            },
        );
        pairs.missing_from(
            &base.pairs,
            views,
            #[inline(always)]
            |inputs| {
                change_pair::<true, _>(cpu, &mut black, &rows[inputs[0]]);
                change_pair::<true, _>(cpu, &mut white, &rows[inputs[1]]);
            },
        );
        self.latest = top;
        let layer = &mut self.layers[top];
        *layer = Layer { sums: [black, white], views, pairs: *pairs, is_current: true };
        &layer.sums
    }
}
