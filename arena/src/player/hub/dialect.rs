//! The two versions of Hub. Version 1, which Scan 2.0 speaks, is translated to and from version 2.

use damier_protocol::hub::{Command, Identity, Info, Level, Reply, first_word};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Hub1,
    Hub2,
}

impl Dialect {
    /// The version that a line of an engine's greeting gives away.
    pub fn of_greeting(line: &str) -> Option<Self> {
        match first_word(line) {
            "name" => Some(Self::Hub1),
            "id" => Some(Self::Hub2),
            _ => None,
        }
    }

    /// The lines of a command, each with its ending.
    pub fn write(self, command: &Command) -> String {
        match command {
            _ if self == Self::Hub2 => format!("{command}\n"),
            Command::SetParam { name, value } => format!("set {name} {value}\n"),
            Command::NewGame => "new\n".to_owned(),
            Command::Pos { start, moves } => {
                let mut board = start.to_hub();
                board[..1].make_ascii_lowercase();
                moves.iter().fold(format!("pos {board}\n"), |lines, mv| lines + "move " + mv + "\n")
            }
            Command::Level(level) => write_old_level(level),
            Command::Go(_) => "go\n".to_owned(),
            _ => format!("{command}\n"),
        }
    }

    /// None for a line that means nothing, of which engines write many.
    pub fn read(self, line: &str) -> Option<Reply> {
        if self == Self::Hub2 {
            return line.parse().ok();
        }
        let words: Vec<&str> = line.split_whitespace().collect();
        Some(match words.as_slice() {
            ["name", name @ ..] => Reply::Id(Identity { name: name.join(" "), ..Identity::default() }),
            ["move", moves @ ..] => Reply::Done { best: moves.first().map(|&best| best.to_owned()), ponder: None },
            ["info", depth, _mean_depth, score, nodes, ..] => Reply::Info(Info {
                depth: depth.parse().ok(),
                score: score.parse::<i32>().ok().map(|score| f64::from(score) / 100.0),
                nodes: nodes.parse().ok(),
                ..Info::default()
            }),
            _ => line.parse().ok()?,
        })
    }
}

fn write_old_level(level: &Level) -> String {
    let millis = |seconds: f64| (seconds * 1000.0).round() as i32;
    let (moves, increment) = (level.moves.unwrap_or(0), millis(level.inc.unwrap_or(0.0)));
    let lines = [
        level.depth.map(|depth| format!("depth {depth}\n")),
        level.time.map(|time| format!("level {moves} {} {increment}\n", millis(time))),
        level.move_time.map(|time| format!("time {}\n", millis(time).max(1))),
    ];
    lines.into_iter().flatten().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn version_1_has_positional_arguments_and_milliseconds() {
        let old = |line: &str| Dialect::Hub1.write(&line.parse().unwrap());
        assert_eq!(old("level time=12.5 inc=0.1 depth=9"), "depth 9\nlevel 0 12500 100\n");
        assert_eq!(old("level move-time=0.1"), "time 100\n");
        let board = "bbbbbbbbbbbbbbbbbbbbeeeeeeeeeewwwwwwwwwwwwwwwwwwww";
        assert_eq!(old("pos moves=\"32-28 19-23\""), format!("pos w{board}\nmove 32-28\nmove 19-23\n"));
    }

    #[test]
    fn version_1_scores_are_hundredths() {
        let read = Dialect::Hub1.read("info 12 11.4 -25 81234 0.03 2.6 32-28 19-23\r");
        assert_eq!(read, "info depth=12 score=-0.25 nodes=81234".parse().ok());
    }
}
