//! The changelog's upgrade steps. Each `diff` block is one: what follows its `- ` marks becomes
//! what follows its `+ ` marks.

use anyhow::{Result, ensure};

pub fn apply(changelog: &str, mut text: String) -> Result<String> {
    for step in changelog.split("```").filter_map(|block| block.strip_prefix("diff")) {
        let side = |mark| {
            let lines = step.lines().filter_map(|line| line.trim_start().strip_prefix(mark));
            lines.collect::<Vec<_>>().join("\n")
        };
        ensure!(!side("- ").is_empty(), "this step in CHANGELOG.md replaces nothing:{step}");
        text = text.replace(&side("- "), &side("+ "));
    }
    Ok(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_diff_blocks_change_the_text() {
        let changelog = "- b\n```diff\n- a(1)\n+ c(1)\n```\n```diff\n- --old\n```";
        assert_eq!(apply(changelog, "a(1) b --old".into()).unwrap(), "c(1) b ");
        assert!(apply("```diff\n+ a\n```", String::new()).is_err());
    }
}
