//! A sum of outer products of sparse small counts and dense rows, in blocks that stay in the cache.

use crate::cpu::{Cpu, with_best_cpu};

const BLOCK_ROWS: usize = 128;
/// The columns that are summed together, in registers.
const LANES: usize = 32;

type Lanes = [i64; LANES];

pub struct Products {
    /// The rows of the current block, cut into chunks of [`LANES`] columns.
    block: Vec<[Lanes; BLOCK_ROWS]>,
    rows: usize,
    /// For each cell, the count that it has with each row of the block.
    counts: Vec<Vec<(u32, u8)>>,
    /// The sums of each cell so far. They are empty until the cell has a count.
    sums: Vec<Vec<Lanes>>,
}

impl Products {
    pub fn new(cells: usize, columns: usize) -> Products {
        let block = vec![[[0; LANES]; BLOCK_ROWS]; columns.div_ceil(LANES)];
        Products { block, rows: 0, counts: vec![Vec::new(); cells], sums: vec![Vec::new(); cells] }
    }

    /// Adds the row, multiplied by each cell's count, to that cell. The row is given as columns with their
    /// values.
    pub fn add(
        &mut self,
        counts: impl Iterator<Item = (usize, u32)>,
        row: impl Iterator<Item = (usize, i64)>,
    ) {
        counts.for_each(|(cell, count)| self.counts[cell].push((count, self.rows as u8)));
        row.for_each(|(column, value)| self.block[column / LANES][self.rows][column % LANES] += value);
        self.rows += 1;
        if self.rows == BLOCK_ROWS {
            self.flush();
        }
    }

    /// For each cell its sum by columns, or nothing if that is zero.
    pub fn finish(mut self) -> Vec<Vec<i64>> {
        self.flush();
        self.sums.into_iter().map(Vec::into_flattened).collect()
    }

    fn flush(&mut self) {
        // Counts take few values, so the rows of each value are added first and multiplied once.
        let mut batches: Vec<(usize, u32, Vec<u8>)> = Vec::new();
        for (cell, counts) in self.counts.iter_mut().enumerate().filter(|(_, counts)| !counts.is_empty()) {
            self.sums[cell].resize(self.block.len(), [0; LANES]);
            counts.sort_unstable();
            for equal in counts.chunk_by(|one, other| one.0 == other.0) {
                batches.push((cell, equal[0].0, equal.iter().map(|&(_, row)| row).collect()));
            }
            counts.clear();
        }
        for (chunk, rows) in self.block.iter_mut().enumerate() {
            with_best_cpu!(|cpu| cpu.run(
                #[inline(always)]
                || {
                    for (cell, count, chosen) in &batches {
                        add_multiple(&mut self.sums[*cell][chunk], *count, rows, chosen);
                    }
                }
            ));
            rows.fill([0; LANES]);
        }
        self.rows = 0;
    }
}

#[inline(always)]
fn add_multiple(sums: &mut Lanes, count: u32, rows: &[Lanes; BLOCK_ROWS], chosen: &[u8]) {
    let mut total = [0; LANES];
    for &row in chosen {
        let row = &rows[usize::from(row) % BLOCK_ROWS];
        for lane in 0..LANES {
            total[lane] += row[lane];
        }
    }
    for lane in 0..LANES {
        sums[lane] += i64::from(count) * total[lane];
    }
}
