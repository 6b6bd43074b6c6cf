//! The text of the file's comment block: the caller's template, with its variables filled in.

use super::Summary;
use crate::{
    error::{Error, Result},
    template::Template,
};

/// Variables that have a value only if the caller gives one.
const GIVEN: [&str; 2] = ["project_name", "timestamp"];
/// Variables whose values are known only once the last frame has arrived.
const TOTALS: [&str; 3] = ["duration", "fps", "frames"];
const RESOLUTION: &str = "resolution";

pub struct Comment {
    template: Template,
    variables: Vec<(String, String)>,
}

impl Comment {
    /// Fails if the template uses a variable that has no value.
    pub fn new(template: &str, variables: &[(String, String)]) -> Result<Self> {
        let own = || variables.iter().map(|(name, _)| name.as_str());
        let mut known: Vec<&str> = GIVEN.into_iter().chain([RESOLUTION]).chain(TOTALS).collect();
        let others: Vec<&str> = own().filter(|name| !known.contains(name)).collect();
        known.extend(others);
        let template = Template::parse(template, &known)?;
        match GIVEN.into_iter().find(|&name| template.uses(name) && own().all(|set| set != name)) {
            Some(name) => {
                Err(Error::invalid("comment", format_args!("it uses {{{name}}}, which is not set")))
            }
            None => Ok(Self { template, variables: variables.to_vec() }),
        }
    }

    /// Whether the text cannot be written until the last frame has arrived.
    pub fn needs_totals(&self) -> bool {
        TOTALS.iter().any(|name| self.template.uses(name))
    }

    pub fn text(&self, summary: &Summary) -> String {
        self.template.expand(|name| match self.variables.iter().find(|(set, _)| set == name) {
            Some((_, value)) => value.clone(),
            None => match name {
                "duration" => hundredths(summary.centiseconds()),
                "fps" => {
                    let rate = hundredths((summary.fps() * 100.0 + 0.5) as u64);
                    rate.trim_end_matches('0').trim_end_matches('.').into()
                }
                "frames" => summary.frames.to_string(),
                _ => format!("{}x{}", summary.width, summary.height),
            },
        })
    }
}

/// Writes 1234 as "12.34". Formatting a float would add many kilobytes to the wasm download.
fn hundredths(value: u64) -> String {
    format!("{}.{:02}", value / 100, value % 100)
}
