//! `cargo xtask test-packages`: packages every published crate, and uses the result as a user
//! would, from outside the checkout.

use std::{env, fs, path::Path, process::Command};

use anyhow::{Result, bail, ensure};

use crate::{
    shell::{Run, cargo, command, root},
    workspace::{Published, select},
};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const GAME: &str = include_str!("../../outside/main.rs");
const MANIFEST: &str =
    "[package]\nname = \"game\"\nedition = \"2024\"\n[workspace]\n[dependencies]";

pub fn run(arguments: &[String]) -> Result<()> {
    let outside = tempfile::tempdir()?;
    let outside = outside.path();
    let published = Published::find()?;
    let (all, light) = (select(published.all()), select(&published.light));
    match arguments {
        [] => {
            package(outside, &all, &["--no-verify"]).and_then(|()| package(outside, &light, &[]))?
        }
        [flag] if flag == "--engines" => package(outside, &all, &[])?,
        _ => bail!("`test-packages` takes only --engines, not {:?}", arguments.join(" ")),
    }

    let core = format!("gifreplay-{VERSION}");
    let archive = outside.join(format!("target/package/{core}.crate"));
    command("tar").arg("-xzf").arg(archive).current_dir(outside).run()?;
    play(outside, "from-crate", &format!("path = '../{core}'"))?;

    let url = commit_checkout(&outside.join("repository"))?;
    play(outside, "from-git", &format!("git = '{url}'"))?;
    install_command(outside, &url)
}

/// One build folder, with no debug information, keeps the several builds short. It is new each
/// time, or cargo would verify a package against an earlier copy of the others.
fn shared_cargo(outside: &Path, arguments: &str) -> Command {
    let mut cargo = cargo(arguments);
    cargo.env("CARGO_TARGET_DIR", outside.join("target"));
    cargo.env("CARGO_PROFILE_DEV_OPT_LEVEL", "0").env("CARGO_PROFILE_DEV_DEBUG", "false");
    cargo
}

fn package(outside: &Path, packages: &[&str], flags: &[&str]) -> Result<()> {
    shared_cargo(outside, "package --allow-dirty").args(flags).args(packages).run()
}

/// Makes and runs a project that takes the crate from `source`.
fn play(outside: &Path, name: &str, source: &str) -> Result<()> {
    let project = &outside.join(name);
    fs::create_dir_all(project.join("src"))?;
    fs::write(project.join("Cargo.toml"), format!("{MANIFEST}\ngifreplay = {{ {source} }}\n"))?;
    fs::write(project.join("src/main.rs"), GAME)?;
    shared_cargo(outside, "run").current_dir(project).run()?;
    check_gif(&project.join("replays/boss.gif"))
}

/// Commits the files as they are now to a new repository, and gives its URL.
fn commit_checkout(repository: &Path) -> Result<String> {
    command("git").args(["init", "--quiet"]).arg(repository).run()?;
    let git = |arguments: &str| {
        let mut git = command("git");
        git.env("GIT_DIR", repository.join(".git")).env("GIT_WORK_TREE", root());
        git.args(["-c", "user.name=xtask", "-c", "user.email=", "-c", "commit.gpgsign=false"]);
        git.args(arguments.split(' ')).run()
    };
    git("add --all")?;
    git("commit --quiet --message Test")?;
    Ok(format!("file://{}", repository.display()))
}

fn install_command(outside: &Path, url: &str) -> Result<()> {
    shared_cargo(outside, "install gifreplay-cli --locked --debug --root . --git")
        .arg(url)
        .current_dir(outside)
        .run()?;
    let pixels: Vec<u8> = (0..20).flat_map(|frame| [frame * 10; 64 * 36 * 4]).collect();
    fs::write(outside.join("frames.rgba"), pixels)?;
    command(outside.join("bin/gifreplay").with_extension(env::consts::EXE_EXTENSION))
        .args(["encode", "frames.rgba", "--size", "64x36", "-o", "out.gif"])
        .current_dir(outside)
        .run()?;
    check_gif(&outside.join("out.gif"))
}

/// Both programs save twenty frames of 64x36 in one second.
fn check_gif(path: &Path) -> Result<()> {
    let decoder = gif::Decoder::new(fs::File::open(path)?)?;
    let size = (decoder.width(), decoder.height());
    let delays = decoder.into_iter().map(|frame| Ok(frame?.delay)).collect::<Result<Vec<_>>>()?;
    ensure!(size == (64, 36) && delays == [5; 20], "{path:?} is {size:?} with delays {delays:?}");
    Ok(())
}
