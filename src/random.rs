//! Random streams that are the same on every machine and at any number of threads.

use rand::SeedableRng;

/// A generator whose output is fixed by its specification.
pub type Random = rand_xoshiro::Xoshiro256PlusPlus;

/// The stream of one named thing, such as a user, under a seed.
pub fn stream(seed: u64, name: &str) -> Random {
    // FNV-1a, because the standard hashers may change between releases of Rust.
    let step = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    let bytes = seed.to_le_bytes().into_iter().chain(name.bytes());
    Random::seed_from_u64(bytes.fold(0xcbf2_9ce4_8422_2325, step))
}
