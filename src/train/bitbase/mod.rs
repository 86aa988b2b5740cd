//! Making the bitbase: every ending of three or four men is solved, and its results become decision trees.

mod retrograde;
mod tree;

use shakmaty::{Color, Role};

use crate::eval::endings::bitbase::{ROOTS, root_index};
use crate::eval::endings::placement::Material;
use retrograde::Tables;

/// Each comes after all that a capture or a promotion turns it into.
fn materials() -> Vec<Material> {
    let mut all = Vec::new();
    for first in Role::ALL.into_iter().filter(|&role| role != Role::King) {
        let seconds = Role::ALL
            .into_iter()
            .filter(|&role| role <= first)
            .flat_map(|role| Color::ALL.map(|color| role.of(color)));
        all.extend(seconds.map(Some).chain([None]).map(|second| Material { first, second }));
    }
    let pawns = |material: &Material| {
        usize::from(material.first == Role::Pawn)
            + usize::from(material.second.is_some_and(|man| man.role == Role::Pawn))
    };
    all.sort_by_key(|material| (material.second.is_some(), pawns(material)));
    all
}

/// The file of trees. `progress` gets each material's name and number of nodes.
pub fn build(mut progress: impl FnMut(String, usize)) -> Vec<u8> {
    let (mut tables, mut words) = (Tables::default(), vec![[0; 4]; ROOTS]);
    for material in materials() {
        let start = words.len();
        for (turn, classes) in tables.solve(material).zip_color() {
            words[root_index(material, turn)] = (words.len() as u32).to_le_bytes();
            words.extend(tree::grow(classes).into_iter().map(|node| node.to_bytes()));
        }
        let second = material.second.map(|man| man.char().to_string()).unwrap_or_default();
        progress(format!("K{}{second}k", material.first.upper_char()), words.len() - start);
    }
    words.into_flattened()
}
