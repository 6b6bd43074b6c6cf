//! The manual's examples and tables, against the command.

use crate::harness::{Folder, png};

const PAGES: [&str; 3] = [
    include_str!("../../../../docs/command/README.md"),
    include_str!("../../../../docs/command/files.md"),
    include_str!("../../README.md"),
];

#[test]
fn every_example_runs() {
    let (folder, raw) = (Folder::new(), vec![9; 1280 * 720 * 4]);
    folder.write("frames/1.png", &png((1, 1), &[9; 3], |_| {}));
    folder.write("dump.bgra", &raw);
    folder.ffmpeg("-f lavfi -i color=s=16x16:r=1:d=20 run.mp4");
    folder.ffmpeg("-i run.mp4 big.gif");
    let blocks = PAGES.into_iter().flat_map(|page| page.split("```").skip(1).step_by(2));
    let examples: Vec<_> =
        blocks.flat_map(str::lines).filter_map(|line| line.split_once("gifreplay ")).collect();
    assert!(examples.len() > 4);
    for (feeder, words) in examples {
        let is_y4m = feeder.starts_with("ffmpeg");
        let piped = if is_y4m { &b"YUV4MPEG2 W1 H1 C444\nFRAME\nabc"[..] } else { &raw };
        assert_eq!(folder.piped_gif(words, piped).frames.len(), 1, "{words}");
    }
}

#[test]
fn every_flag_that_it_names_exists() {
    let help = String::from_utf8(Folder::new().pipe("record -h", &[]).stdout).unwrap();
    let spans = PAGES.into_iter().flat_map(|page| page.split('`'));
    let flags: Vec<_> = spans.filter(|span| span.starts_with("--")).collect();
    assert!(flags.len() > 10);
    for flag in flags.iter().filter_map(|span| span.split(' ').next()) {
        assert!(help.contains(&format!(" {flag} ")), "{flag}");
    }
}
