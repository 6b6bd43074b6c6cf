//! Readback on a real device, which may be emulated.

use std::time::Duration;

use gifreplay::{Filter, Recorder, RecorderBuilder, WhenBusy};
use gifreplay_wgpu::wgpu::{self, Backends, TextureFormat as Format, TextureUsages as Usages};
use gifreplay_wgpu::{Error, Readback, surface_usage};
use headless_gpu::Gpu;
use window_test::{Picture, assert_pixel_art, assert_test_card, pixel_art, test_card};

const SAMPLED: Usages = Usages::TEXTURE_BINDING;
const STEP: Duration = Duration::from_millis(50);

struct Rig {
    gpu: Gpu,
    readback: Readback,
    recorder: Recorder,
}

impl Rig {
    fn new() -> Self {
        Self::with(Backends::PRIMARY, Recorder::builder())
    }

    /// Rows of 65 pixels need padding.
    fn with(backends: Backends, builder: RecorderBuilder) -> Self {
        let gpu = Gpu::open(backends);
        let recorder = builder.max_width(65).when_busy(WhenBusy::Wait).build().unwrap();
        Self { readback: Readback::new(&gpu.device), gpu, recorder }
    }

    fn card(&self, size: (u32, u32), format: Format, usage: Usages) -> wgpu::Texture {
        let card = test_card(size.0, size.1).rgba;
        let pixels: Vec<_> = card.chunks(4).flat_map(|rgba| encode(rgba, format)).collect();
        self.gpu.texture(size, format, usage, &pixels)
    }

    fn capture(&mut self, texture: &wgpu::Texture, time: Duration) -> Result<(), Error> {
        self.readback.capture(&mut self.recorder, &self.gpu.queue, texture, time)
    }

    /// Encodes a capture that the GPU cannot finish until the encoder is submitted.
    fn hold(&mut self, texture: &wgpu::Texture, time: Duration) -> wgpu::CommandEncoder {
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        self.readback.encode(&mut self.recorder, &mut encoder, texture, time).unwrap();
        encoder
    }

    fn settle(&mut self) {
        self.gpu.wait();
        self.readback.collect(&mut self.recorder).unwrap();
        assert_eq!(self.readback.in_flight(), 0);
    }

    fn picture_of(&mut self, texture: &wgpu::Texture) -> Picture {
        self.recorder.clear();
        self.capture(texture, Duration::ZERO).unwrap();
        self.settle();
        let image = self.recorder.clip().reader().frame(0).unwrap().clone();
        Picture::new(image.width(), image.height(), image.into_rgba())
    }
}

/// One of the test card's pixels in `format`, with no alpha, which must not matter.
fn encode(rgba: &[u8], format: Format) -> Vec<u8> {
    let [r, g, b] = [rgba[0], rgba[1], rgba[2]];
    let ten_bits = |value: u8| u32::from(value) * 1023 / 255;
    // Half floats: 0, the light of sRGB's 128, and 4, which is past white.
    let light = |value: u8| [0_u16, 0x32E8, 0x4400][usize::from(value) / 127].to_le_bytes();
    match format {
        Format::Bgra8Unorm | Format::Bgra8UnormSrgb => vec![b, g, r, 0],
        Format::Rgb10a2Unorm => {
            (ten_bits(r) | ten_bits(g) << 10 | ten_bits(b) << 20).to_le_bytes().into()
        }
        Format::Rgba16Float => [r, g, b, 0].map(light).concat(),
        _ => vec![r, g, b, 0],
    }
}

#[test]
fn every_surface_format_gives_the_same_upright_picture() {
    let linux_gl = cfg!(target_os = "linux").then_some(Backends::GL);
    for backends in [Backends::PRIMARY].into_iter().chain(linux_gl) {
        let mut rig = Rig::with(backends, Recorder::builder());
        for format in [
            Format::Rgba8Unorm,
            Format::Rgba8UnormSrgb,
            Format::Bgra8Unorm,
            Format::Bgra8UnormSrgb,
            Format::Rgb10a2Unorm,
            Format::Rgba16Float,
        ] {
            for (usage, size) in [(SAMPLED, (260, 160)), (Usages::COPY_SRC, (130, 80))] {
                println!("{backends:?} {format:?} {usage:?}");
                let picture = rig.picture_of(&rig.card(size, format, usage));
                assert_eq!((picture.width, picture.height), (65, 40));
                assert_test_card(&picture);
                assert_eq!(picture.pixel(60, 35), [128; 3]);
            }
        }
    }
}

#[test]
fn an_unscaled_frame_is_exact() {
    let mut rig = Rig::new();
    let pixels: Vec<_> = (0..65 * 9_u32).flat_map(|n| [n as u8, (n * 7) as u8, 3, 255]).collect();
    for format in [Format::Rgba8Unorm, Format::Rgba8UnormSrgb] {
        let texture = rig.gpu.texture((65, 9), format, SAMPLED, &pixels);
        assert!(rig.picture_of(&texture).rgba == pixels, "{format:?}");
    }
}

#[test]
fn the_light_convention_can_be_overridden() {
    let mut rig = Rig::new();
    rig.readback = Readback::new(&rig.gpu.device).with_linear_light(true);
    let picture = rig.picture_of(&rig.card((64, 40), Format::Rgba8Unorm, SAMPLED));
    assert_eq!(picture.pixel(60, 35), [188; 3]);
}

#[test]
fn smooth_scaling_sees_every_pixel_and_nearest_blends_none() {
    for (filter, wanted) in [(Filter::Smooth, 40), (Filter::Nearest, 0)] {
        let mut rig = Rig::with(Backends::PRIMARY, Recorder::builder().filter(filter));
        let lines = (0..390 * 12).flat_map(|n| [if n % 6 == 0 { 240 } else { 0 }; 4]);
        let lines: Vec<u8> = lines.collect();
        let texture = rig.gpu.texture((390, 12), Format::Rgba8Unorm, SAMPLED, &lines);
        assert_eq!(rig.picture_of(&texture).pixel(30, 1), [wanted; 3], "{filter:?}");
    }
}

#[test]
fn a_slow_gpu_costs_captures_but_no_wait_and_no_time() {
    let mut rig = Rig::new();
    let card = rig.card((64, 40), Format::Rgba8Unorm, SAMPLED);
    let times = [0, 70, 130, 260, 330, 400].map(Duration::from_millis);
    let held = times.map(|time| rig.hold(&card, time));
    assert_eq!(rig.readback.in_flight(), 4);
    rig.gpu.queue.submit(held.map(wgpu::CommandEncoder::finish));
    rig.settle();
    let clip = rig.recorder.clip();
    let starts: Vec<_> = (0..clip.frame_count()).map(|index| clip.frame_start(index)).collect();
    assert_eq!(starts, times[..4]);
}

#[test]
fn encoders_that_are_never_submitted_do_not_block_the_ring() {
    let mut rig = Rig::new();
    let card = rig.card((64, 40), Format::Rgba8Unorm, SAMPLED);
    for frame in 0..10 {
        drop(rig.hold(&card, STEP * frame));
    }
    assert_test_card(&rig.picture_of(&card));
}

#[test]
fn captures_in_flight_survive_a_resize() {
    let mut rig = Rig::new();
    let sizes = [(64, 36), (36, 64), (64, 36)];
    let cards = sizes.map(|size| rig.card(size, Format::Bgra8Unorm, Usages::COPY_SRC));
    let held = [0, 1, 2].map(|frame| rig.hold(&cards[frame], STEP * frame as u32));
    rig.gpu.queue.submit(held.map(wgpu::CommandEncoder::finish));
    rig.settle();
    let mut reader = rig.recorder.clip().reader();
    let [first, tall, last] = [0, 1, 2].map(|index| {
        let image = reader.frame(index).unwrap();
        Picture::new(image.width(), image.height(), image.rgba().into())
    });
    assert_test_card(&first);
    assert_test_card(&last);
    assert_eq!([tall.pixel(5, 5), tall.pixel(27, 5)], [[0, 0, 0], [255, 0, 0]], "letterboxed");
}

#[test]
fn textures_that_cannot_be_read_are_refused_with_the_cause() {
    let mut rig = Rig::new();
    let mut refusal = |format, usage, sample_count| {
        let descriptor = Gpu::descriptor((8, 8), format, usage | Usages::RENDER_ATTACHMENT);
        let descriptor = wgpu::TextureDescriptor { sample_count, ..descriptor };
        let texture = rig.gpu.device.create_texture(&descriptor);
        rig.capture(&texture, Duration::ZERO).unwrap_err().to_string()
    };
    assert!(refusal(Format::Rgba8Unorm, Usages::empty(), 1).contains("a texture of your own"));
    assert!(refusal(Format::Rgba8Unorm, SAMPLED, 4).contains("resolve target"));
    assert!(refusal(Format::Depth32Float, SAMPLED, 1).contains("Depth32Float"));
    assert!(refusal(Format::Rgba8Uint, SAMPLED, 1).contains("Rgba8Uint"));
}

#[test]
fn a_surface_is_given_the_cheapest_usage_that_it_offers() {
    let drawn = Usages::RENDER_ATTACHMENT;
    let usage = |usages| surface_usage(&wgpu::SurfaceCapabilities { usages, ..Default::default() });
    assert_eq!(usage(drawn | SAMPLED | Usages::COPY_SRC), Some(drawn | SAMPLED));
    assert_eq!(usage(drawn | Usages::COPY_SRC), Some(drawn | Usages::COPY_SRC));
    assert_eq!(usage(drawn), None);
}

#[test]
fn a_lost_device_is_an_error_and_recording_goes_on_with_a_new_one() {
    for arrived_before_loss in [false, true] {
        let mut rig = Rig::new();
        let card = rig.card((64, 40), Format::Rgba8Unorm, SAMPLED);
        rig.picture_of(&card);
        rig.capture(&card, STEP).unwrap();
        if arrived_before_loss {
            rig.gpu.wait();
        }
        rig.gpu.device.destroy();
        rig.gpu.wait();
        for frame in 2..5 {
            assert!(matches!(rig.capture(&card, STEP * frame), Err(Error::DeviceLost)));
        }

        let mut rig = Rig { recorder: rig.recorder, ..Rig::new() };
        let card = rig.card((64, 40), Format::Rgba8Unorm, SAMPLED);
        rig.capture(&card, STEP * 5).unwrap();
        rig.settle();
        assert_eq!(rig.recorder.clip().frame_count(), 2);
    }
}

#[test]
fn pixel_art_is_exact_with_no_setting() {
    let mut rig = Rig::new();
    for (shown, format) in [((900, 510), Format::Rgba8UnormSrgb), ((1000, 567), Format::Rgba8Unorm)]
    {
        rig.recorder = Recorder::builder().when_busy(WhenBusy::Wait).build().unwrap();
        let window = pixel_art(shown, (1000, 601));
        let texture = rig.gpu.texture((1000, 601), format, SAMPLED, &window.rgba);
        // The first frame is read whole. After a black one, only probes can find the grid.
        let black = rig.gpu.texture((1000, 601), format, SAMPLED, &vec![0; window.rgba.len()]);
        for frame in 0..10 {
            rig.capture(if frame == 0 { &black } else { &texture }, STEP * frame).unwrap();
            rig.settle();
            rig.recorder.flush().unwrap();
        }
        let image = rig.recorder.clip().reader().frame(9).unwrap().clone();
        assert_pixel_art(&Picture::new(image.width(), image.height(), image.into_rgba()));
    }
}
