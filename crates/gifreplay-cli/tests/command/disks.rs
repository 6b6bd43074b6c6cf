//! Saving where disks and systems differ.

use crate::harness::Folder;

#[test]
fn long_and_non_ascii_paths() {
    let folder = Folder::new();
    let deep = ["Déjà-vu_リプレイ_🎮"; 24].join("/");
    assert!(deep.chars().count() > 300);
    folder.write(format!("{deep}/入力.raw"), &crate::harness::numbered(3));
    for flag in ["", "", "--force"] {
        let words = format!("encode {deep}/入力.raw --size 4x2 -o {deep}/new/Ñ.gif --json {flag}");
        assert_eq!(folder.result(folder.pipe(&words, &[])).frames.len(), 3);
    }
    assert_eq!(folder.path(deep).join("new").read_dir().unwrap().count(), 2);
}

/// exFAT and shared folders refuse both the rename that never overwrites, and hard links.
#[cfg(target_os = "linux")]
#[test]
fn a_disk_with_only_the_plain_rename() {
    let folder = Folder::with_frames(3);
    for error in ["EOPNOTSUPP", "EINVAL"] {
        let mut strace = std::process::Command::new("strace");
        strace.args(["-fqq", "-o/dev/null", "--inject=link,linkat:error=EPERM"]);
        strace.arg(format!("--inject=renameat2:error={error}"));
        strace.arg(env!("CARGO_BIN_EXE_gifreplay")).current_dir(folder.path(""));
        let output = strace.args("encode in.raw --size 4x2 -o out.gif --json".split(' ')).output();
        assert_eq!(folder.result(output.expect("strace is installed")).frames.len(), 3);
    }
    assert_eq!(folder.names(), ["in.raw", "out.gif", "out_001.gif"]);
}
