//! Text with `{name}` variables.

use crate::error::{Error, Result};

/// A template whose variables are all known, so expanding it cannot fail.
#[derive(Clone, Debug, Default)]
pub struct Template {
    parts: Vec<Token>,
}

#[derive(Clone, Debug)]
enum Token {
    Text(String),
    Variable(String),
}

impl Template {
    /// `{{` and `}}` stand for braces. A lone `}` cannot be misread, so it is text too.
    pub fn parse(source: &str, known: &[&str]) -> Result<Self> {
        let mut parts = Vec::new();
        let mut text = String::new();
        let mut chars = source.chars();
        while let Some(next) = chars.next() {
            let rest = chars.as_str();
            if matches!(next, '{' | '}') && rest.starts_with(next) {
                chars.next();
                text.push(next);
            } else if next == '{' {
                let (name, after) = rest.split_once('}').ok_or_else(|| {
                    Error::invalid("template", "a `{` is never closed; write `{{` for a brace")
                })?;
                if !known.contains(&name) {
                    let known = known.iter().map(|&name| name.into()).collect();
                    return Err(Error::UnknownVariable { name: name.into(), known });
                }
                parts
                    .extend([Token::Text(std::mem::take(&mut text)), Token::Variable(name.into())]);
                chars = after.chars();
            } else {
                text.push(next);
            }
        }
        parts.push(Token::Text(text));
        Ok(Self { parts })
    }

    pub(crate) fn uses(&self, name: &str) -> bool {
        self.parts.iter().any(|part| matches!(part, Token::Variable(used) if used == name))
    }

    /// A value is text: braces in it are never expanded.
    pub fn expand(&self, value_of: impl Fn(&str) -> String) -> String {
        let mut expanded = String::new();
        for part in &self.parts {
            match part {
                Token::Text(text) => expanded.push_str(text),
                Token::Variable(name) => expanded.push_str(&value_of(name)),
            }
        }
        expanded
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn expand(source: &str) -> Result<String> {
        let template = Template::parse(source, &["level", "héros"])?;
        Ok(template.expand(|name| if name == "level" { "{héros}" } else { "Zoë" }.into()))
    }

    #[test]
    fn values_are_never_expanded_again() {
        assert_eq!(expand("{héros} in {level}!").unwrap(), "Zoë in {héros}!");
    }

    #[test]
    fn doubled_braces_are_text() {
        assert_eq!(expand("{{level}} {{{héros}}} :}").unwrap(), "{level} {Zoë} :}");
        assert!(!Template::parse("{{level}}", &["level"]).unwrap().uses("level"));
        assert!(Template::parse("{level}", &["level"]).unwrap().uses("level"));
    }

    #[test]
    fn an_unknown_name_lists_the_known_ones() {
        assert_eq!(
            expand("{lvl}").unwrap_err().to_string(),
            r#"unknown template variable "lvl"; the known ones are: level, héros"#
        );
    }

    #[test]
    fn an_open_brace_is_an_error() {
        assert!(expand("{level").unwrap_err().to_string().contains("never closed"));
    }
}
