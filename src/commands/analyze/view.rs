//! What `damier analyze` prints.

use std::io::{self, Write};
use std::time::Duration;

use anstyle::Style;
use damier_analysis::{Analysis, Evaluation, ScoredLine, WrittenMove};
use damier_board::{Position, Side};
use damier_engine::book::{BookMove, Variety};
use damier_engine::endgame::{Tablebases, Wdl};
use damier_engine::{Config, Report, Score};
use damier_pdn::numbered_moves;
use serde_json::{Value, json};

use super::subject::Subject;
use crate::diagram;

/// Iterations that end sooner than this are not printed, since they would only scroll the board away.
const FIRST_SHOWN_AFTER: Duration = Duration::from_millis(20);
const PLIES_SHOWN: usize = 10;

pub struct View<'a> {
    subject: &'a Subject,
    tables: &'a Tablebases,
    position: Position,
    table: Option<Wdl>,
    book: Vec<BookMove>,
    last_shown: Option<Analysis>,
}

impl<'a> View<'a> {
    pub fn new(subject: &'a Subject, config: &'a Config) -> Self {
        let (position, tables) = (*subject.game.position(), &*config.tables);
        let table = tables.probe_with_rules(&position, subject.game.counters());
        let book = config.book().candidates(&position, Variety::default());
        Self { subject, tables, position, table, book, last_shown: None }
    }

    pub fn introduce(&self, out: &mut impl Write) -> io::Result<()> {
        let (position, turn) = (&self.position, self.position.turn());
        diagram::draw(out, position, Side::White)?;
        writeln!(out, "\nFEN: {position}\nto move: {turn}")?;
        if let Some(mv) = self.subject.played {
            writeln!(out, "played: {}", numbered_moves(position, self.subject.number, &[mv]))?;
        }
        if let Some(ending) = self.subject.game.ending() {
            writeln!(out, "the game is over: {ending}")?;
        } else if let Some(outcome) = self.table {
            writeln!(out, "tables: {outcome} for {turn}")?;
        }
        if !self.book.is_empty() {
            let listed = |book: &BookMove| format!("{} ({:+})", position.pdn_move(book.mv), book_score(book));
            writeln!(out, "book: {}", self.book.iter().map(listed).collect::<Vec<_>>().join(", "))?;
        }
        if position.has_move() {
            writeln!(out, "\ndepth  seconds       score   win draw loss  line (scores and chances for {turn})")?;
        }
        Ok(())
    }

    pub fn show_progress(&mut self, out: &mut impl Write, report: &Report) -> io::Result<()> {
        if report.elapsed < FIRST_SHOWN_AFTER { Ok(()) } else { self.show(out, report) }
    }

    pub fn conclude(&mut self, out: &mut impl Write, report: &Report) -> io::Result<()> {
        let lines = self.analysis(report).lines;
        if self.last_shown.as_ref().is_none_or(|shown| shown.lines != lines || shown.depth != report.depth) {
            self.show(out, report)?;
        }
        writeln!(out)?;
        for line in &lines {
            if let Some(shot) = line.shot {
                writeln!(out, "shot: {} {shot}", line.moves[0].pdn)?;
            }
        }
        writeln!(out, "best {}", report.best_move().map_or_else(|| "none".to_owned(), |mv| mv.to_string()))
    }

    pub fn json(&self, report: &Report) -> Value {
        let written = |mv| WrittenMove::new(&self.position, mv);
        let book_move = |book: &BookMove| json!({ "move": written(book.mv), "score": book_score(book).men() });
        let mut value = json!(self.analysis(report));
        value["turn"] = json!(self.position.turn().to_string().to_lowercase());
        let game = &self.subject.game;
        value["variant"] = json!(game.variant().name());
        value["verdict"] = json!(game.ending().map_or_else(|| game.verdict().to_string(), |ending| ending.to_string()));
        value["table"] = json!(self.table.map(|outcome| outcome.to_string()));
        value["book"] = self.book.iter().map(book_move).collect();
        value["played"] = json!(self.subject.played.map(written));
        value["best"] = json!(report.best_move().map(|mv| mv.to_string()));
        value
    }

    /// The analysis to print. In a position of the endgame tables, a score of 0 is shown as a certain draw.
    fn analysis(&self, report: &Report) -> Analysis {
        let mut analysis = Analysis::new(&self.subject.game, report, self.tables);
        for line in
            analysis.lines.iter_mut().filter(|line| self.table.is_some() && line.evaluation.score == Score::DRAW)
        {
            line.evaluation = Evaluation::DRAW;
        }
        analysis
    }

    fn show(&mut self, out: &mut impl Write, report: &Report) -> io::Result<()> {
        let analysis = self.analysis(report);
        for (rank, line) in analysis.lines.iter().enumerate() {
            let (when, style) = match rank {
                0 => (format!("{:5} {:8.2}", analysis.depth, analysis.seconds), Style::new().bold()),
                _ => (String::new(), Style::new()),
            };
            writeln!(out, "{when:14} {style}{}{style:#}", self.row(line))?;
        }
        self.last_shown = Some(analysis);
        Ok(())
    }

    fn row(&self, line: &ScoredLine) -> String {
        let [win, draw, loss] = line.evaluation.chances.percents();
        let moves = numbered_moves(&self.position, self.subject.number, &line.shown(&self.position, PLIES_SHOWN));
        format!("{:>11}  {win:3}% {draw:3}% {loss:3}%  {moves}", line.evaluation)
    }
}

fn book_score(book: &BookMove) -> Score {
    Score::new(book.score.into())
}
