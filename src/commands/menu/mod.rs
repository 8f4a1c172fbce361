//! What a double click on the program shows. Its window closes when the program ends, so an error leads back here.

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;
use damier_protocol::dxp::DEFAULT_PORT;
pub use damier_system::console::was_double_clicked;

const CHOICES: &str = "
  1  Play in the browser
  2  How to plug Damier into a draughts program
  3  Wait for a game over DXP (Dam 2.2, Turbo Dambase)
  4  Quit

Type a number, then press Enter: ";

pub fn run() -> anyhow::Result<ExitCode> {
    let read_line = || io::stdin().lines().next().transpose();
    offer(&mut io::stdout(), read_line, |words| command(words)?.run())?;
    Ok(ExitCode::SUCCESS)
}

fn command(words: &[&str]) -> anyhow::Result<super::Command> {
    let cli = crate::Cli::try_parse_from(["damier"].iter().chain(words))?;
    cli.command.ok_or_else(|| anyhow::anyhow!("no command was given"))
}

fn offer(
    out: &mut impl Write,
    mut read_line: impl FnMut() -> io::Result<Option<String>>,
    mut start: impl FnMut(&[&str]) -> anyhow::Result<ExitCode>,
) -> io::Result<()> {
    writeln!(out, "Damier {}, an engine for international draughts", env!("CARGO_PKG_VERSION"))?;
    loop {
        write!(out, "{CHOICES}")?;
        out.flush()?;
        let words: &[&str] = match read_line()?.as_deref().map(str::trim) {
            Some("1") => &["serve", "--open"],
            Some("2") => {
                explain_guis(out)?;
                continue;
            }
            Some("3") => &["dxp", "--listen"],
            Some("4" | "q" | "quit") | None => return Ok(()),
            Some(_) => continue,
        };
        writeln!(out, "\nKeep this window open while you play, and close it to stop.")?;
        match start(words) {
            Ok(_) => return Ok(()),
            Err(error) => writeln!(out, "error: {error:#}\nIs Damier running in another window already?")?,
        }
    }
}

fn explain_guis(out: &mut impl Write) -> io::Result<()> {
    let program = std::env::current_exe().unwrap_or_else(|_| "damier.exe".into());
    writeln!(out, "\nThe Hub GUI, ZGUI and lidraughts-bot start the engine themselves. Where they")?;
    writeln!(out, "ask for an engine, choose the Hub protocol and give this file:\n\n  {}\n", program.display())?;
    writeln!(out, "Dam 2.2 and Turbo Dambase speak DXP (DamExchange). Choose 3 here, then have")?;
    writeln!(out, "them connect to 127.0.0.1, port {DEFAULT_PORT}, and propose a game.\n")?;
    writeln!(out, "See GUIDE.txt for more, or run `damier --help` in a command prompt.")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What is shown, and the commands that are started. Only the DXP one works.
    fn answer(typed: &[&str]) -> (String, Vec<String>) {
        let (mut shown, mut started, mut typed) = (Vec::new(), Vec::new(), typed.iter());
        let start = |words: &[&str]| {
            command(words).unwrap();
            started.push(words.join(" "));
            if words[0] == "dxp" { Ok(ExitCode::SUCCESS) } else { anyhow::bail!("the port is taken") }
        };
        offer(&mut shown, || Ok(typed.next().map(ToString::to_string)), start).unwrap();
        (String::from_utf8(shown).unwrap(), started)
    }

    #[test]
    fn an_error_stays_on_screen_above_the_menu() {
        let (shown, started) = answer(&["1\r", " 3", "1"]);
        assert_eq!(started, ["serve --open", "dxp --listen"]);
        assert!(shown.split_once("error: the port is taken").unwrap().1.contains(CHOICES));
    }

    #[test]
    fn help_and_stray_answers_start_nothing() {
        let (shown, started) = answer(&["2", "", "yes", "4", "1"]);
        assert!(shown.contains("port 27531") && started.is_empty());
        assert_eq!(shown.matches(CHOICES).count(), 4);
    }

    #[test]
    fn the_end_of_input_ends_the_menu() {
        assert_eq!(answer(&[]).0.matches(CHOICES).count(), 1);
    }
}
