//! Random runs of the recorder against its model.

use proptest::{prelude::*, test_runner::RngSeed};

use test_models::model;

pub fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(2);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 200, ..seeded(200) })]

    #[test]
    fn any_script_agrees_with_the_model(script in prop::collection::vec(any::<u8>(), 0..500)) {
        model::check(&script);
    }
}
