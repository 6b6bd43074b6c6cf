//! Packing and unpacking one second of each kind of footage, beside C zstd.

use criterion::{Criterion, Throughput};
use gifreplay::internals::{Packer, Unpacker};
use gifreplay_benches::{ZstdBaseline, images, scenes::scenes};

const FRAMES: usize = 20;

fn main() {
    let mut criterion = Criterion::default().sample_size(20).configure_from_args();
    for (name, frames) in scenes(FRAMES) {
        let images = images(&frames);
        let mut group = criterion.benchmark_group(format!("packing/{name}"));
        group.throughput(Throughput::Elements(FRAMES as u64));

        let rgb: Vec<_> = images.iter().map(ZstdBaseline::rgb).collect();
        let mut baseline = ZstdBaseline::default();
        group.bench_function("zstd-3", |bencher| {
            bencher.iter(|| rgb.iter().map(|frame| baseline.pack(frame)).sum::<usize>());
        });
        // With no allowance, lossy mode uses JPEG wherever that gains anything.
        let modes = [
            ("lossless", Packer::new(false)),
            ("compact", Packer::new(true)),
            ("lossy", Packer::lossy(0)),
        ];
        for (mode, mut packer) in modes {
            let packed: Vec<_> = images.iter().map(|image| packer.pack(image)).collect();
            group.bench_function(format!("pack-{mode}"), |bencher| {
                bencher.iter(|| images.iter().map(|image| packer.pack(image).bytes()).sum::<u64>());
            });
            let mut unpacker = Unpacker::default();
            group.bench_function(format!("unpack-{mode}"), |bencher| {
                bencher.iter(|| assert!(packed.iter().all(|frame| unpacker.unpack(frame).is_ok())));
            });
        }
    }
    criterion.final_summary();
}
