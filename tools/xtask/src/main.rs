//! `cargo xtask TASK`: this workspace's chores. Each task installs the tools that it needs.

mod artifacts;
mod manual;
mod notices;
mod platform;
mod release;
mod shell;
mod tasks;
mod tools;
mod workspace;

use std::{env, process::ExitCode};

use tasks::TASKS;

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let name = arguments.first().map_or("help", String::as_str);
    if matches!(name, "help" | "--help" | "-h") {
        println!("{}", usage());
        return ExitCode::SUCCESS;
    }
    let Some(task) = TASKS.iter().find(|task| task.name == name) else {
        eprintln!("error: there is no task named {name:?}\n\n{}", usage());
        return ExitCode::FAILURE;
    };
    match (task.run)(&arguments[1..]) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn usage() -> String {
    let lines = TASKS
        .iter()
        .map(|task| format!("\n  {:<32}{}", [task.name, task.arguments].join(" "), task.summary));
    format!("Usage: cargo xtask TASK\n{}", lines.collect::<String>())
}
