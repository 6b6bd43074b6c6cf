//! Sound, through the public API. `tests/memory` checks its memory with a counting allocator.

mod buffer;
mod edits;
mod samples;
mod streams;
mod sync;

use proptest::{prelude::*, test_runner::RngSeed};

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 100,
        max_shrink_iters: 200,
        rng_seed: RngSeed::Fixed(2),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_script_keeps_the_promises(script in prop::collection::vec(any::<u8>(), 0..80)) {
        test_models::script::check(&script);
    }
}
