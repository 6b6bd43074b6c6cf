//! Keeps the folder of reports within its limit.
//!
//! Only what a report lists as its own is removed. So a file that the player has put there stays, and so
//! does a report that they have renamed.

use std::{
    fs,
    path::{Path, PathBuf},
};

use crate::safe_file_name;

const MAX_REPORTS: usize = 20;
const MAX_BYTES: u64 = 200_000_000;

pub(super) const TEXT_NAME: &str = "report.txt";
/// The text's last section, which has a name on each line.
pub(super) const FILES_HEADING: &str = "\nFiles:\n";

/// Local time, in a form that sorts and that suits a file name.
pub(crate) fn timestamp() -> String {
    jiff::ZonedDateTime::now().strftime("%Y-%m-%d_%H-%M-%S").to_string()
}

/// Removes the oldest, and never `newest`, even if the clock has been set back.
pub(super) fn remove_old_reports(folder: &Path, newest: &Path) {
    let folders = fs::read_dir(folder).into_iter().flatten().flatten();
    let folders = folders.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
    let mut reports: Vec<_> =
        folders.filter_map(|entry| Some((entry.path(), files_of(&entry.path())?))).collect();
    reports.sort_by(|(a, _), (b, _)| (b == newest, b).cmp(&(a == newest, a)));
    let mut bytes = 0;
    for (newer, (report, files)) in reports.iter().enumerate() {
        bytes += files.iter().flat_map(fs::metadata).map(|file| file.len()).sum::<u64>();
        if newer >= MAX_REPORTS || (newer > 0 && bytes > MAX_BYTES) {
            files.iter().for_each(|file| _ = fs::remove_file(file));
            _ = fs::remove_dir(report);
        }
    }
}

/// `None` unless the folder is one of our reports.
fn files_of(report: &Path) -> Option<Vec<PathBuf>> {
    let is_timestamp = |name: &str| name.chars().all(|it| matches!(it, '0'..='9' | '-' | '_'));
    report.file_name()?.to_str().filter(|name| is_timestamp(name))?;
    let text = fs::read_to_string(report.join(TEXT_NAME)).ok()?;
    let names =
        text.rsplit_once(FILES_HEADING)?.1.lines().filter(|&name| safe_file_name(name) == name);
    Some(names.chain([TEXT_NAME]).map(|name| report.join(name)).collect())
}
