//! Videos, which the `ffmpeg` on the `PATH` both makes and decodes.

use crate::harness::{Folder, Rgb, assert_near, each_lasting, numbered};

const BARS: [Rgb; 4] = [[255, 0, 0], [0, 255, 0], [40, 200, 90], [230, 140, 30]];
/// ffmpeg's options that read the file that [`with_bars`] writes.
const READ_BARS: &str = "-f rawvideo -pix_fmt rgb24 -s 64x16 -i bars.rgb";
const READ_NUMBERED: &str = "-f rawvideo -pix_fmt rgba -s 4x2";

/// One frame of [`BARS`], each 16 pixels square.
fn with_bars() -> Folder {
    let folder = Folder::new();
    folder.write("bars.rgb", &BARS.map(|colour| colour.repeat(16)).concat().repeat(16));
    folder
}

fn middles(pixels: &[Rgb]) -> Vec<Rgb> {
    pixels[8 * 64 + 8..].iter().step_by(16).take(4).copied().collect()
}

#[test]
fn each_matrix_and_range_gives_true_colours() {
    let folder = with_bars();
    for (matrix, tag, range, format) in [
        ("bt709", "bt709", "tv", "yuv420p"),
        ("bt709", "bt709", "pc", "yuv444p"),
        ("bt601", "smpte170m", "tv", "yuv420p"),
        ("bt2020", "bt2020nc", "tv", "yuv420p10le"),
    ] {
        folder.ffmpeg(&format!(
            "{READ_BARS} -vf scale=out_color_matrix={matrix}:out_range={range} -pix_fmt {format} \
             -colorspace {tag} -color_range {range} -c:v ffv1 in.mkv"
        ));
        assert_near(&middles(folder.gif("encode in.mkv").first()), &BARS, 3);
    }
}

#[test]
fn the_manuals_pipe_gives_true_colours() {
    let manual = include_str!("../../../../docs/command/files.md");
    let line = manual.lines().find_map(|line| line.strip_prefix("ffmpeg ")).unwrap();
    let (decode, encode) = line.split_once(" | gifreplay ").unwrap();
    let folder = with_bars();
    for (matrix, tag) in [("bt709", "bt709"), ("bt601", "smpte170m")] {
        let colours = format!("-vf scale=out_color_matrix={matrix} -colorspace {tag}");
        folder.ffmpeg(&format!("{READ_BARS} {colours} -pix_fmt yuv420p -qp 0 run.mp4"));
        assert_near(&middles(folder.piped_gif(encode, &folder.ffmpeg(decode)).first()), &BARS, 4);
    }
}

#[test]
fn video_that_states_no_matrix_is_read_as_players_read_it() {
    let folder = with_bars();
    for (size, matrix) in [("1280:16", "bt709"), ("64:720", "bt709"), ("720:576", "bt601")] {
        for name in ["in.mkv", "in.y4m"] {
            folder.ffmpeg(&format!(
                "{READ_BARS} -vf scale={size}:out_color_matrix={matrix},setsar=1,\
                 setparams=colorspace=unknown -pix_fmt yuv420p {name}"
            ));
            assert_near(&folder.gif(&format!("encode {name}")).first()[..1], &BARS[..1], 3);
        }
    }
    assert!(folder.gif("encode in.y4m --yuv-matrix bt709").first()[0][1] > 15);
}

#[test]
fn our_own_hd_files_read_back_in_their_own_colours() {
    let folder = Folder::new();
    folder.write("in.raw", &BARS[2].repeat(1280 * 16));
    for name in ["own.y4m", "own.avi", "own.mp4", "own.webm"] {
        folder.warnings(&format!("encode in.raw --size 1280x16 --pixel-format rgb -o {name}"));
        assert_near(&folder.gif(&format!("encode {name}")).first()[..1], &BARS[2..3], 4);
    }
}

#[test]
fn wide_pixels_are_stretched_and_a_rotated_video_is_turned() {
    let folder = with_bars();
    for name in ["wide.mp4", "wide.y4m"] {
        folder.ffmpeg(&format!("{READ_BARS} -vf setsar=3/2 -pix_fmt yuv420p {name}"));
        assert_eq!(folder.gif(&format!("encode {name}")).size, (96, 16), "{name}");
    }

    // ffmpeg's option for this has changed, so the track's matrix is rewritten by hand.
    folder.ffmpeg(&format!("{READ_BARS} -pix_fmt yuv420p -qp 0 in.mp4"));
    let mut file = folder.read("in.mp4");
    let matrix_at = file.windows(4).position(|name| name == b"tkhd").unwrap() + 44;
    let clockwise = [0, 1, 0, -1, 0].map(|value: i32| (value << 16).to_be_bytes()).concat();
    file[matrix_at..matrix_at + clockwise.len()].copy_from_slice(&clockwise);
    folder.write("in.mp4", &file);
    let gif = folder.gif("encode in.mp4");
    assert_eq!(gif.size, (16, 64));
    assert_near(&[gif.first()[8 * 16], gif.first()[56 * 16]], &[BARS[0], BARS[3]], 3);
}

#[test]
fn uneven_frames_keep_their_times_even_after_a_seek() {
    let folder = Folder::with_frames(5);
    // The frames start at 0, 0.1, 0.2, 40.3 and 40.4 s.
    let times = "-vf setpts=PTS+400*gt(N\\,2) -fps_mode passthrough";
    folder.ffmpeg(&format!("{READ_NUMBERED} -r 10 -i in.raw {times} -c:v png in.mkv"));
    let all = [(0, 10), (1, 10), (2, 4010), (3, 10), (4, 10)];
    assert_eq!(folder.gif("encode in.mkv").numbers(), all);
    assert_eq!(folder.gif("encode in.mkv --start 40 --end 40.35").numbers(), [(2, 30), (3, 5)]);
    assert_eq!(folder.gif("encode in.mkv --input-fps 4").numbers(), each_lasting(0..5, 25));
    folder.refuses("encode in.mkv --start 99 -o out.gif", &[], "past the input's end (40.5");
}

#[test]
fn a_seek_and_a_lower_rate_give_the_frames_that_raw_input_does() {
    let folder = Folder::with_frames(600);
    folder.ffmpeg(&format!("{READ_NUMBERED} -r 60 -i in.raw -c:v png in.mkv"));
    for words in ["encode --fps 30 --end 1", "encode --start 7.31 --end 8", "record --start 9"] {
        let raw = folder.gif(&format!("{words} in.raw --size 4x2 --input-fps 60"));
        assert_eq!(folder.gif(&format!("{words} in.mkv")).numbers(), raw.numbers(), "{words}");
    }
}

#[test]
fn a_long_frame_is_repeated_in_a_video() {
    let folder = Folder::with_frames(3);
    let times = "-vf setpts=PTS+5*gt(N\\,1) -fps_mode passthrough";
    folder.ffmpeg(&format!("{READ_NUMBERED} -r 10 -i in.raw {times} -c:v png in.mkv"));
    assert!(folder.pipe("encode in.mkv -o frames.png", &[]).status.success());
    assert_eq!(folder.gif("encode frames").numbers(), [(0, 5), (1, 30), (2, 5)]);
}

#[test]
fn alpha_comes_through() {
    let folder = Folder::new();
    folder.write("in.raw", &[[0, 0, 0, 0].repeat(128), [0, 0, 0, 255].repeat(128)].concat());
    for output in
        ["-pix_fmt yuva420p in.webm", "-c:v png in.mov", "-pix_fmt yuva444p -strict -1 in.y4m"]
    {
        folder.ffmpeg(&format!("-f rawvideo -pix_fmt rgba -s 16x16 -i in.raw {output}"));
        let name = output.rsplit(' ').next().unwrap();
        let gif = folder.gif(&format!("encode {name} --alpha ffffff"));
        assert_near(&[gif.first()[0], gif.first()[255]], &[[255; 3], [0; 3]], 4);
        folder.gif(&format!("encode {name}"));
        let shown = folder.ffmpeg("-i out.gif -frames:v 1 -pix_fmt rgba -f rawvideo -");
        assert_eq!([shown[3], shown[1023]], [0, 255], "{name}");
    }
}

#[test]
fn a_name_is_never_an_option_or_a_protocol() {
    let folder = Folder::with_frames(2);
    folder.ffmpeg(&format!("{READ_NUMBERED} -i in.raw -c:v png in.mkv"));
    for name in ["pipe:0", "./-y"].into_iter().filter(|name| cfg!(unix) || !name.contains(':')) {
        folder.write(name, &folder.read("in.mkv"));
        assert_eq!(folder.gif(&format!("encode {name}")).frames.len(), 2, "{name}");
    }
}

#[test]
fn a_recording_that_was_cut_off_plays_with_a_warning() {
    let folder = Folder::with_frames(100);
    folder.ffmpeg(&format!("{READ_NUMBERED} -i in.raw -c:v png in.mkv"));
    let whole = folder.read("in.mkv");
    folder.write("in.mkv", &whole[..whole.len() / 2]);
    let (gif, warnings) = folder.warned_gif("encode in.mkv");
    assert!((30..60).contains(&gif.frames.len()) && warnings.contains("cut short"), "{warnings}");
}

#[test]
fn what_is_no_video_is_refused() {
    let folder = Folder::new();
    folder.write("junk.mp4", &numbered(9));
    folder.write("notes.txt", "Not a video.\n".repeat(200).as_bytes());
    folder.ffmpeg("-f lavfi -i sine=d=0.1 sound.wav");
    folder.ffmpeg("-f lavfi -i color=s=16x16:d=0.1 in.mp4");
    for (input, cause) in [
        ("junk.mp4", "junk.mp4: ffmpeg finds no video in it"),
        ("notes.txt", "it is not a video"),
        ("sound.wav", "it has no video"),
        ("in.mp4 --size 8x8", "--width scales"),
    ] {
        folder.refuses(&format!("encode {input} -o out.gif"), &[], cause);
    }
    folder.refuses("encode - -o out.gif", &folder.read("in.mp4"), "name its file");

    let mut command = folder.command("encode in.mp4 -o out.gif");
    let message = command.env("PATH", folder.path("")).output().unwrap().stderr;
    assert!(String::from_utf8(message).unwrap().contains("needs ffmpeg"));
}
