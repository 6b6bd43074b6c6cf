//! `cargo xtask test-decoders`: plays a varied set of our GIFs in six other decoders.

use anyhow::Result;

use crate::{
    shell::{Run, cargo},
    tools::{
        decoders::{JAVA, MAGICK, ensure_giflib},
        node::Node,
        python,
        system::{CHROMIUM, FFMPEG},
    },
};

pub fn run(arguments: &[String]) -> Result<()> {
    Node::ensure()?;
    ensure_giflib()?;
    // The packages and features of `test`, so that its build is used again.
    let mut test = cargo("test --all-features --test decoders -- --ignored");
    for program in [CHROMIUM, FFMPEG, JAVA, MAGICK] {
        test.env(program.variable, program.ensure()?);
    }
    test.env("PYTHON", python::with_pillow()?).args(arguments).run()
}
