//! The comment stored in the file.

use super::{GifOptions, Summary};
use crate::{
    error::{Error, Result},
    template::Template,
};

/// Only the caller can know these.
const GIVEN: [&str; 2] = ["project_name", "timestamp"];
/// Only the end of the input settles these.
const TOTALS: [&str; 3] = ["duration", "fps", "frames"];
const RESOLUTION: &str = "resolution";

pub struct Comment {
    template: Template,
    variables: Vec<(String, String)>,
}

impl Comment {
    pub fn new(options: &GifOptions) -> Result<Self> {
        let own = || options.variables.iter().map(|(name, _)| name.as_str());
        let mut known: Vec<&str> = GIVEN.into_iter().chain([RESOLUTION]).chain(TOTALS).collect();
        let others: Vec<&str> = own().filter(|name| !known.contains(name)).collect();
        known.extend(others);
        let template = Template::parse(&options.comment, &known)?;
        match GIVEN.into_iter().find(|&name| template.uses(name) && own().all(|set| set != name)) {
            Some(name) => {
                Err(Error::invalid("comment", format_args!("it uses {{{name}}}, which is not set")))
            }
            None => Ok(Self { template, variables: options.variables.clone() }),
        }
    }

    /// Whether it must wait until the last frame is known.
    pub fn needs_totals(&self) -> bool {
        TOTALS.iter().any(|name| self.template.uses(name))
    }

    pub fn text(&self, summary: &Summary) -> String {
        self.template.expand(|name| match self.variables.iter().find(|(set, _)| set == name) {
            Some((_, value)) => value.clone(),
            None => match name {
                "duration" => hundredths(summary.centiseconds),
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

/// Formatting a float would add many kilobytes to the wasm download.
fn hundredths(value: u64) -> String {
    format!("{}.{:02}", value / 100, value % 100)
}
