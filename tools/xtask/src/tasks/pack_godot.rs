//! `cargo xtask pack-godot`: the Godot add-on's scripts and libraries, as one zip.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Result, ensure};
use tempfile::TempDir;

use super::{pack, translations};
use crate::{
    artifacts::Artifacts,
    manual, notices,
    platform::Platform,
    shell::{Run, cargo_target, command, copy_folder, new_folder, root},
    tools::{godot::ZIP, node::Node, windows},
};

pub const PACKAGE: &str = "gifreplay-godot";
pub const HOST_ONLY: &str = "--host-only";
const VERSION: &str = env!("CARGO_PKG_VERSION");
/// The add-on has each of its files for a game twice: without the video codecs, and in `video` with.
pub const VARIANTS: [(&str, bool); 2] = [("", false), ("video/", true)];
/// Godot's installer strips the folder of a zip that has nothing else at its top.
const SECOND_ENTRY: &str = "gifreplay-README.md";

pub fn run(arguments: &[String]) -> Result<()> {
    let is_host_only = matches!(arguments, [flag] if flag == HOST_ONLY);
    ensure!(arguments.is_empty() || is_host_only, "`pack-godot` takes only {HOST_ONLY}");
    let mut addon = Addon::new()?;
    addon.build(&Platform::local(None)?)?;
    if cfg!(not(windows)) && !is_host_only {
        match windows::cargo("rustc") {
            Ok(_) => addon.build(&Platform::portable(windows::TARGET))?,
            Err(error) => eprintln!(
                "warning: the zip has no Windows library, which needs `rustup target add {}` and MinGW: {error:#}",
                windows::TARGET
            ),
        }
    }
    addon.pack(&release_zip())?;
    println!("{}", release_zip().display());
    Ok(())
}

pub fn release_zip() -> PathBuf {
    cargo_target().join(format!("godot/gifreplay-{VERSION}.zip"))
}

/// The add-on, as it gathers its libraries.
pub struct Addon {
    stage: TempDir,
    /// Rust's names for the libraries' platforms.
    pub targets: Vec<String>,
}

impl Addon {
    pub fn new() -> Result<Self> {
        let addon = Self { stage: TempDir::new()?, targets: Vec::new() };
        fs::create_dir_all(addon.bin().join("video"))?;
        Ok(addon)
    }

    /// The folder of the libraries. Each is named `gifreplay.FEATURES.ENDING`, by Godot's features.
    pub fn bin(&self) -> PathBuf {
        self.folder().join("bin")
    }

    pub fn build(&mut self, platform: &Platform) -> Result<()> {
        self.build_with(platform, || platform.build(PACKAGE))
    }

    /// Adds a platform's libraries. `cargo` gives the command that builds one, and reports in JSON.
    pub fn build_with(
        &mut self,
        platform: &Platform,
        cargo: impl Fn() -> Result<Command>,
    ) -> Result<()> {
        for (variant, has_video) in VARIANTS {
            let mut build = cargo()?;
            build.arg("--lib").args(has_video.then_some("--features=video"));
            let built = Artifacts::build(build.args(["--", "-Cstrip=symbols"]), "gifreplay_godot")?;
            let (_, file) = built.find(&[".so", ".dylib", ".dll"])?;
            let (features, ending) = (platform.names().join("."), file.extension());
            let name = format!("gifreplay.{features}.{}", ending.unwrap_or_default().display());
            fs::copy(file, self.bin().join(variant).join(name))?;
        }
        self.targets.push(platform.target.clone());
        Ok(())
    }

    pub fn pack(self, zip: &Path) -> Result<()> {
        let folder = self.folder();
        copy_folder(&root().join("crates").join(PACKAGE).join("addon"), &folder)?;
        let (libraries, dependencies) = self.entries()?;
        for file in ["gifreplay.gdextension", "plugin.cfg"].map(|name| folder.join(name)) {
            let text = fs::read_to_string(&file)?.replace("@VERSION@", VERSION);
            let text = text.replace("@LIBRARIES@", &libraries);
            fs::write(file, text.replace("@DEPENDENCIES@", &dependencies))?;
        }
        translations::write(&folder.join(translations::NAME))?;
        self.add_scripts_and_notices()?;
        manual::copy_for("godot", &folder)?;
        // Or the editor would import the manual's pictures, and export them with the game.
        fs::write(folder.join("docs/.gdignore"), "")?;
        let pointer = "[The manual](addons/gifreplay/README.md) is in the add-on. Delete this file if you like.\n";
        fs::write(self.stage.path().join(SECOND_ENTRY), pointer)?;

        fs::create_dir_all(zip.with_file_name(""))?;
        // `zip` adds to an archive that exists.
        _ = fs::remove_file(zip);
        let mut archive = command(ZIP.ensure()?);
        archive.current_dir(&self.stage).arg("-qrX").arg(zip).args(["addons", SECOND_ENTRY]).run()
    }

    fn folder(&self) -> PathBuf {
        self.stage.path().join("addons/gifreplay")
    }

    /// The extension file's libraries, and the notices that Godot exports with each.
    fn entries(&self) -> Result<(String, String)> {
        let (mut libraries, mut dependencies) = (Vec::new(), Vec::new());
        for file in fs::read_dir(self.bin())? {
            let name = file?.file_name().display().to_string();
            let parts = name.strip_prefix("gifreplay.").and_then(|rest| rest.rsplit_once('.'));
            let Some((features, _)) = parts else { continue };
            libraries.push(format!("{features} = \"bin/{name}\""));
            libraries.push(format!("{features}.editor = \"bin/video/{name}\""));
            // A signed app may have only code in its other folders.
            let place = if features.starts_with("macos") { "Contents/Resources" } else { "" };
            dependencies
                .push(format!("{features} = {{ \"bin/{}\": {place:?} }}", notices::BESIDE_A_GAME));
        }
        libraries.sort();
        dependencies.sort();
        Ok((libraries.join("\n"), dependencies.join("\n")))
    }

    fn add_scripts_and_notices(&self) -> Result<()> {
        let web = self.folder().join("web");
        new_folder(web.join("video"))?;
        let scripts = pack::staged(&Node::ensure()?)?.join("dist");
        for script in ["gifreplay.auto.js", "gifreplay.godot.js", "gifreplay.video.js"] {
            fs::copy(scripts.join(script), web.join(script))?;
        }
        let targets: Vec<_> = self.targets.iter().map(String::as_str).collect();
        for (variant, has_video) in VARIANTS {
            let file = format!("{variant}{}", notices::BESIDE_A_GAME);
            fs::write(
                self.bin().join(&file),
                notices::third_party(&[PACKAGE], &targets, has_video)?,
            )?;
            fs::write(web.join(file), notices::for_the_web(has_video)?)?;
        }
        Ok(())
    }
}
