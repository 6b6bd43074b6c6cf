//! The stated limit on a tape's memory. It is a program of its own, since it reads its process's peak.

#![cfg(target_os = "linux")]

use std::fs;

use gifreplay_tape::Tape;

const JSON_BYTES: usize = 60_000_000;

fn peak_bytes() -> usize {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
    line.trim_end_matches("kB").trim().parse::<usize>().unwrap() * 1024
}

#[test]
fn no_json_takes_much_over_the_limit_before_it_is_refused() {
    // `#` stands for a number that is never the same.
    for (start, item, end) in [
        ("", "0", ""),
        ("", r#"{"end":0,"axes":{"a":0,"b":0,"c":0,"d":0}}"#, ""),
        ("", r##"{"end":0,"axes":{"#":0}}"##, ""),
        (r#"{"end":0,"buttons":{"a":["#, r#""press""#, "]}}"),
        (r#"{"end":0,"axes":{"#, r##""#":0"##, "}}"),
        (r#"{"end":0,"events":["#, r#"{"name":"a","data":0}"#, "]}"),
    ] {
        let mut json = String::with_capacity(JSON_BYTES + 100);
        json += &format!(r#"{{"format":"gifreplay-tape","version":1,"frames":[{start}"#);
        let (before, after) = item.split_once('#').unwrap_or((item, ""));
        while json.len() < JSON_BYTES {
            let number = if after.is_empty() { String::new() } else { json.len().to_string() };
            json.extend([before, &number, after, ","]);
        }
        json.pop();
        json.extend([end, "]}"]);
        assert!(Tape::from_json(&json).is_err(), "{item}");
        assert!(peak_bytes() < JSON_BYTES + 290_000_000, "{item}: {}", peak_bytes());
    }
}
