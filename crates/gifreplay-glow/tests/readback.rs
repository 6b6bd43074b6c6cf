//! Readback on a real driver, which may be emulated.

#![cfg(target_os = "linux")]
#![allow(unsafe_code, clippy::undocumented_unsafe_blocks, reason = "a rig's context is current")]

use std::time::Duration;

use gifreplay::{Filter, Recorder, WhenBusy};
use gifreplay_glow::glow::{self, HasContext};
use gifreplay_glow::{Error, Readback, Source};
use headless_gpu::{Gl, GlApi};
use window_test::{Picture, TEST_CARD, assert_pixel_art, assert_test_card, pixel_art};

const APIS: [GlApi; 2] = [GlApi::Desktop, GlApi::Embedded];

struct Rig {
    gl: Gl,
    readback: Readback,
    recorder: Recorder,
}

impl Rig {
    fn new(api: GlApi, filter: Filter) -> Self {
        let builder = Recorder::builder().max_width(65).filter(filter).when_busy(WhenBusy::Wait);
        Self { gl: Gl::open(api), readback: Readback::new(), recorder: builder.build().unwrap() }
    }

    /// The test card with no alpha, which must not matter.
    fn card(&self, (width, height): (u32, u32), format: u32, samples: i32) -> Source {
        let gl = &self.gl;
        let framebuffer = gl.framebuffer((width, height), format, samples);
        let encodes = format == glow::SRGB8_ALPHA8 && gl.version().is_embedded;
        let grey = if encodes || format == glow::RGBA16F { 0.2158 } else { 128.0 / 255.0 };
        let (w, h) = (width as i32 / 2, height as i32 / 2);
        unsafe {
            gl.enable(glow::SCISSOR_TEST);
            for (color, (x, y)) in TEST_CARD.into_iter().zip([(0, h), (w, h), (0, 0), (w, 0)]) {
                let [r, g, b] = color.map(|value| [0.0, grey, 1.0][usize::from(value) / 127]);
                gl.scissor(x, y, w, h);
                gl.clear_color(r, g, b, 0.0);
                gl.clear(glow::COLOR_BUFFER_BIT);
            }
        }
        Source::framebuffer(framebuffer, width, height)
    }

    fn capture(&mut self, source: Source, milliseconds: u64) -> Result<(), Error> {
        let time = Duration::from_millis(milliseconds);
        unsafe { self.readback.capture(&mut self.recorder, &self.gl, source, time) }
    }

    fn settle(&mut self) {
        unsafe {
            for _step in 0..2 {
                self.gl.finish();
                self.readback.collect(&mut self.recorder, &self.gl).unwrap();
            }
            assert_eq!(self.gl.get_error(), glow::NO_ERROR);
        }
        assert_eq!(self.readback.in_flight(), 0);
    }

    fn picture_of(&mut self, source: Source) -> Picture {
        self.recorder.clear();
        self.capture(source, 0).unwrap();
        self.settle();
        let image = self.recorder.clip().reader().frame(0).unwrap().clone();
        Picture::new(image.width(), image.height(), image.into_rgba())
    }
}

#[test]
fn every_format_and_size_gives_the_same_upright_picture() {
    for api in APIS {
        let mut rig = Rig::new(api, Filter::Smooth);
        for format in [glow::RGBA8, glow::RGB8, glow::SRGB8_ALPHA8, glow::RGB10_A2, glow::RGBA16F] {
            for (size, samples) in [((40, 60), 0), ((130, 80), 4), ((390, 240), 0)] {
                println!("{api:?} {format:x} {size:?} {samples}");
                let picture = rig.picture_of(rig.card(size, format, samples));
                assert_eq!(picture.width, size.0.min(65));
                assert_test_card(&picture);
            }
        }
    }
}

/// macOS stops at this version. Mesa reads the variable once, so the test runs itself again.
#[test]
fn opengl_4_1_refuses_a_float_source_and_takes_the_rest() {
    const VERSION: &str = "MESA_GL_VERSION_OVERRIDE";
    if std::env::var_os(VERSION).is_none() {
        let mut again = std::process::Command::new(std::env::current_exe().unwrap());
        let output = again.arg("opengl_4_1").env(VERSION, "4.1").output().unwrap();
        return assert!(
            String::from_utf8_lossy(&output.stdout).contains(" 1 passed"),
            "{output:?}"
        );
    }
    let mut rig = Rig::new(GlApi::Desktop, Filter::Smooth);
    let error = rig.capture(rig.card((130, 80), glow::RGBA16F, 0), 0).unwrap_err();
    assert!(error.to_string().contains("needs OpenGL 4.4, and this is 4.1"), "{error}");
    assert_test_card(&rig.picture_of(rig.card((390, 240), glow::SRGB8_ALPHA8, 0)));
}

#[test]
fn smooth_scaling_sees_every_pixel_and_nearest_blends_none() {
    for (filter, wanted) in [(Filter::Smooth, 30), (Filter::Nearest, 0)] {
        let mut rig = Rig::new(GlApi::Desktop, filter);
        let lines: Vec<u8> = (0..520 * 16).flat_map(|n| [240 * u8::from(n % 8 == 0); 4]).collect();
        let source = Source::framebuffer(rig.gl.framebuffer_of((520, 16), &lines), 520, 16);
        assert_eq!(rig.picture_of(source).pixel(30, 1), [wanted; 3], "{filter:?}");
    }
}

#[test]
fn awkward_state_neither_spoils_a_capture_nor_is_changed_by_it() {
    const PACKING: [u32; 4] =
        [glow::PACK_ALIGNMENT, glow::PACK_ROW_LENGTH, glow::PACK_SKIP_ROWS, glow::PACK_SKIP_PIXELS];
    const BINDINGS: [u32; 4] = [
        glow::READ_FRAMEBUFFER_BINDING,
        glow::DRAW_FRAMEBUFFER_BINDING,
        glow::RENDERBUFFER_BINDING,
        glow::PIXEL_PACK_BUFFER_BINDING,
    ];
    const SWITCHES: [u32; 4] =
        [glow::SCISSOR_TEST, glow::RASTERIZER_DISCARD, glow::DITHER, glow::FRAMEBUFFER_SRGB];
    let state = |gl: &Gl| {
        [PACKING, BINDINGS, SWITCHES]
            .map(|set| set.map(|name| unsafe { gl.get_parameter_i32(name) }))
    };
    for (format, are_on) in [(glow::SRGB8_ALPHA8, true), (glow::RGBA16F, false)] {
        let mut rig = Rig::new(GlApi::Desktop, Filter::Smooth);
        let (card, gl) = (rig.card((260, 160), format, 0), &rig.gl);
        let [read, _draw] = [0; 2].map(|_| gl.framebuffer((4, 4), glow::RGBA8, 0));
        unsafe {
            gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(read));
            gl.bind_buffer(glow::PIXEL_PACK_BUFFER, gl.create_buffer().ok());
            for name in PACKING {
                gl.pixel_store_i32(name, 8);
            }
            for switch in SWITCHES {
                if are_on { gl.enable(switch) } else { gl.disable(switch) }
            }
        }
        let before = state(gl);
        assert_test_card(&rig.picture_of(card));
        assert_eq!(state(&rig.gl), before);
    }
}

#[test]
fn each_frame_keeps_the_time_at_which_it_was_drawn() {
    let mut rig = Rig::new(GlApi::Desktop, Filter::Smooth);
    let card = rig.card((64, 40), glow::RGBA8, 0);
    for milliseconds in [0, 10, 70, 130, 260] {
        rig.capture(card, milliseconds).unwrap();
    }
    rig.settle();
    let clip = rig.recorder.clip();
    let starts: Vec<_> = (0..clip.frame_count()).map(|n| clip.frame_start(n).as_millis()).collect();
    assert_eq!(starts, [0, 70, 130, 260]);
}

#[test]
fn bad_sources_are_refused_and_recording_goes_on() {
    for api in APIS {
        let mut rig = Rig::new(api, Filter::Smooth);
        let empty = unsafe { rig.gl.create_framebuffer().unwrap() };
        let integers = rig.gl.framebuffer((8, 8), glow::RGBA8UI, 0);
        for framebuffer in [empty, integers] {
            let result = rig.capture(Source::framebuffer(framebuffer, 8, 8), 0);
            assert!(matches!(result, Err(Error::Unreadable)));
        }
        assert!(matches!(rig.capture(Source::window(u32::MAX, 9), 0), Err(Error::TooLarge { .. })));
        rig.capture(Source::window(0, 0), 0).unwrap();
        assert_eq!(rig.readback.in_flight(), 0);

        let card = rig.card((64, 40), glow::RGBA8, 0);
        assert_test_card(&rig.picture_of(card));
        rig.capture(card, 100).unwrap();
        unsafe {
            rig.readback.destroy(&rig.gl);
            assert_eq!(rig.gl.get_error(), glow::NO_ERROR);
        }
    }
}

#[test]
fn pixel_art_is_exact_with_no_setting() {
    for (api, shown) in APIS.into_iter().zip([(900, 510), (1000, 567)]) {
        let mut rig = Rig::new(api, Filter::Smooth);
        rig.recorder = Recorder::builder().when_busy(WhenBusy::Wait).build().unwrap();
        let window = pixel_art(shown, (1000, 601)).rgba;
        let bottom_up: Vec<_> = window.rchunks(4000).flatten().copied().collect();
        // The first frame is read whole. After a black one, only probes can find the grid.
        let [black, art] = [vec![0; window.len()], bottom_up]
            .map(|rgba| Source::framebuffer(rig.gl.framebuffer_of((1000, 601), &rgba), 1000, 601));
        for frame in 0..10 {
            rig.capture(if frame == 0 { black } else { art }, frame * 50).unwrap();
            rig.settle();
            rig.recorder.flush().unwrap();
        }
        let image = rig.recorder.clip().reader().frame(9).unwrap().clone();
        assert_pixel_art(&Picture::new(image.width(), image.height(), image.into_rgba()));
    }
}
