//! Users' text as a file's name.

/// Leaves room for an extension and a number within the usual limit of 255 bytes.
const MAX_BYTES: usize = 200;

/// `text` as the name of one visible file or folder, valid on every system. Use it on a name that a player
/// has typed, so that it cannot choose a folder.
pub fn safe_file_name(text: &str) -> String {
    let is_forbidden = |char: char| char.is_control() || r#"/\:*?"<>|"#.contains(char);
    let short = text.char_indices().take_while(|&(at, _)| at < MAX_BYTES);
    let name: String = short.map(|(_, char)| if is_forbidden(char) { '_' } else { char }).collect();
    let name = name.trim_matches(['.', ' ']);
    if name.is_empty() || is_windows_device(name) { format!("_{name}") } else { name.into() }
}

fn is_windows_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).trim_end().to_ascii_uppercase();
    let port = stem.strip_suffix(char::is_numeric);
    matches!(&*stem, "CON" | "PRN" | "AUX" | "NUL" | "CONIN$" | "CONOUT$")
        || matches!(port, Some("COM" | "LPT"))
}
