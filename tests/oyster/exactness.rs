//! Noise-free concepts are learned exactly under the defaults, whatever the seed.

use itertools::{Itertools, izip};
use oyster::learn::Learner;
use oyster::model::UserModel;
use oyster::random::stream;
use rand::RngExt;
use rand::seq::{SliceRandom, index::sample};

use crate::boolean::{label, random_bits, table, verdicts};
use crate::support::unchecked;

const SEEDS: std::ops::Range<u64> = 0..10;
/// Rows that only the test sees.
const UNSEEN: usize = 1_000;

/// Learns from the first rows, and holds the model to all of them.
#[track_caller]
fn exact(rows: &[Vec<u8>], labels: usize, concept: impl Fn(&[u8]) -> bool, seed: u64) -> UserModel {
    let (mut dataset, truth) = (table(rows), rows.iter().map(|row| concept(row)).collect_vec());
    label(&mut dataset, "u", truth[..labels].iter().copied());
    let learned = Learner { seed, ..unchecked() }.learn(&dataset).unwrap();
    let model = learned.model.user("u").unwrap();
    let wrong = izip!(verdicts(model, &dataset), truth).filter(|(own, truth)| own != truth);
    assert_eq!(wrong.count(), 0, "seed {seed}: {}", learned.reports[0].setting);
    model.clone()
}

fn multiplexer(address_bits: usize) -> impl Fn(&[u8]) -> bool {
    move |row| {
        let address = row[..address_bits].iter().fold(0, |sum, &bit| 2 * sum + usize::from(bit));
        row[address_bits + address] == 1
    }
}

fn has_line(board: &[u8], player: u8) -> bool {
    let lines = [(0, 1), (3, 1), (6, 1), (0, 3), (1, 3), (2, 3), (0, 4), (2, 2)];
    lines.iter().any(|(start, step)| (0..3).all(|i| board[start + i * step] == player))
}

/// The boards on which a game can end, if player 1 begins.
fn final_boards() -> Vec<Vec<u8>> {
    let boards = std::iter::repeat_n(0..3, 9).multi_cartesian_product();
    let is_final = |board: &Vec<u8>| {
        let [first, second] = [1, 2].map(|own| board.iter().filter(|&&cell| cell == own).count());
        match (has_line(board, 1), has_line(board, 2)) {
            (true, false) => first == second + 1,
            (false, true) => first == second,
            (false, false) => (first, second) == (5, 4),
            (true, true) => false,
        }
    };
    boards.filter(is_final).collect()
}

#[test]
fn tic_tac_toe_is_its_eight_lines() {
    let mut boards = final_boards();
    assert_eq!(boards.len(), 958);
    for seed in SEEDS {
        boards.shuffle(&mut stream(seed, "boards"));
        let model = exact(&boards, 670, |board| has_line(board, 1), seed);
        assert_eq!((model.clauses.len(), model.literals()), (8, 24));
    }
}

#[test]
fn a_multiplexer_is_one_clause_for_each_address() {
    let all = std::iter::repeat_n(0..2, 6).multi_cartesian_product().collect_vec();
    for seed in SEEDS {
        assert_eq!(exact(&all, 64, multiplexer(2), seed).literals(), 4 * 3);
        let rows = random_bits(700 + UNSEEN, 11, seed);
        assert_eq!(exact(&rows, 700, multiplexer(3), seed).literals(), 8 * 4);
        let rows = random_bits(3_000 + UNSEEN, 20, seed);
        // With exceptions, an exact theory can be shorter still.
        assert!(exact(&rows, 3_000, multiplexer(4), seed).literals() <= 16 * 5);
    }
}

#[test]
fn parity_is_found_though_no_bit_pays_alone() {
    for (bits, seed) in (2..=5).cartesian_product(SEEDS) {
        let is_odd = |row: &[u8]| row[..bits].iter().sum::<u8>() % 2 == 1;
        exact(&random_bits(700 + UNSEEN, 10, seed), 700, is_odd, seed);
    }
}

#[test]
fn a_random_dnf_is_found() {
    for ((terms, width), seed) in [(3, 3), (5, 3), (6, 4)].into_iter().cartesian_product(SEEDS) {
        let random = &mut stream(seed, "dnf");
        let mut term = || {
            let bits = sample(random, 20, width).into_iter();
            bits.map(|bit| (bit, random.random_range(0..2))).collect_vec()
        };
        let dnf = (0..terms).map(|_| term()).collect_vec();
        let holds = |row: &[u8]| dnf.iter().any(|term| term.iter().all(|&(i, bit)| row[i] == bit));
        exact(&random_bits(1_000 + UNSEEN, 20, seed), 1_000, holds, seed);
    }
}
