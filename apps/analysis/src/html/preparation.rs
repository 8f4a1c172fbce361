//! The report that prepares against one player.

use std::cmp::Reverse;
use std::io::{self, Write};
use std::ops::Add;

use damier_board::{Move, Position, Side};
use damier_pdn::{Line, MoveNumber};
use maud::{Markup, html};

use super::game::turning_point;
use super::moves::variation;
use super::{begin_page, diagram, percent, variant_name};
use crate::Language;
use crate::preparation::{Branch, OPENING_PLIES, Occurrence, Preparation, Tally, WeakLine};

const STYLE: &str = concat!(include_str!("report.css"), include_str!("preparation.css"));
const MAX_MISTAKES: usize = 12;
const MAX_ROWS: usize = 20;
const MAX_LISTED_GAMES: usize = 5;

pub struct PreparationPage<'a> {
    pub preparation: &'a Preparation,
    pub language: Language,
    /// The address of a game after some plies, by the game's id, if it can be opened.
    pub link: &'a dyn Fn(u64, usize) -> Option<String>,
}

impl PreparationPage<'_> {
    pub fn write(&self, mut out: impl Write) -> io::Result<()> {
        let Self { preparation, language, .. } = *self;
        let word = language.choose("Preparation", "Préparation", "Voorbereiding");
        begin_page(&mut out, &format!("{word} · {}", preparation.player), STYLE, language)?;
        let page = html! {
            main.preparation {
                header { h1 { (word) " · " bdi { (preparation.player) } } p { (self.basis()) } }
                @for side in Side::BOTH { (self.colour(side)) }
            }
        };
        writeln!(out, "{}</body></html>", page.0)
    }

    /// What the report rests on.
    fn basis(&self) -> String {
        let Self { preparation: Preparation { games, left_out, choices, judged, variant, .. }, language, .. } = *self;
        let years = games.iter().filter_map(|game| game.year);
        let span = years.clone().min().zip(years.max());
        let span = span.map(|(first, last)| if first == last { format!("{first}") } else { format!("{first}–{last}") });
        let facts = [Some(language.games(games.len())), span, variant_name(*variant).map(str::to_owned)];
        let (few, moves, others) = (Tally::FEW, OPENING_PLIES / 2, language.games(*left_out));
        let left_out = (*left_out > 0).then(|| {
            language.choose(
                format!("Left out, as older or of another variant: {others}. "),
                format!("Laissé de côté, car plus ancien ou d’une autre variante\u{a0}: {others}. "),
                format!("Weggelaten, want ouder of van een andere spelsoort: {others}. "),
            )
        });
        let method = language.choose(
            format!("Scores are the player’s. One with a * rests on fewer than {few} results, and may well be chance. The engine has judged {judged} of the player’s {choices} different choices up to move {moves}."),
            format!("Les scores sont ceux du joueur. Marqué d’un *, un score repose sur moins de {few} résultats et peut tenir au hasard. Le moteur a jugé {judged} de ses {choices} choix différents jusqu’au {moves}e temps."),
            format!("De scores zijn die van de speler. Een score met * berust op minder dan {few} uitslagen en kan toeval zijn. De engine heeft {judged} van de {choices} verschillende keuzes tot en met zet {moves} beoordeeld."),
        );
        let facts = facts.into_iter().flatten().collect::<Vec<_>>().join(" · ");
        format!("{facts}. {}{method}", left_out.unwrap_or_default())
    }

    fn colour(&self, side: Side) -> Markup {
        let Self { preparation, language, .. } = *self;
        let (tally, tree) = (preparation.tally(preparation.games_with(side)), preparation.repertoire(side));
        let heading = match side {
            Side::White => language.choose("With White", "Avec les Blancs", "Met wit"),
            Side::Black => language.choose("With Black", "Avec les Noirs", "Met zwart"),
        };
        html! {
            article {
                h2 { span class={ "disc " (side.to_string().to_lowercase()) } {} (heading) }
                p.note { (self.summary(tally)) }
                @if !tree.is_empty() {
                    h3 { (language.choose("Repertoire", "Répertoire", "Repertoire")) }
                    table.tree { (self.head(language.choose("Line", "Suite", "Variant"))) tbody { (self.rows(&tree, 0)) } }
                    (self.weak_lines(side))
                    (self.mistakes(side))
                }
                @if tally.games > 0 { (self.results(side)) }
            }
        }
    }

    fn summary(&self, tally: Tally) -> Markup {
        html! {
            (self.language.games(tally.games))
            @if tally.finished() > 0 { " · " (outcomes(tally)) " · " (score(tally)) }
        }
    }

    fn head(&self, first: &str) -> Markup {
        let games = self.language.choose("Games", "Parties", "Partijen");
        html! { thead { tr { th { (first) } th { (games) } th { "+ = −" } th { "Score" } } } }
    }

    fn rows(&self, branches: &[Branch], depth: usize) -> Markup {
        html! {
            @for Branch { position, ply, moves, tally, branches } in branches {
                tr.first[depth == 0] {
                    td style={ "--depth:" (depth) } {
                        (line(position, *ply, moves))
                        @if moves.is_empty() { i { (self.language.choose("other moves", "autres coups", "andere zetten")) } }
                    }
                    (cells(*tally))
                }
                (self.rows(branches, depth + 1))
            }
        }
    }

    fn weak_lines(&self, side: Side) -> Markup {
        let (language, lines) = (self.language, self.preparation.weak_lines(side));
        let none = language.choose(
            "No position of two games or more scores worse than the whole.",
            "Aucune position de deux parties ou plus n’a un score inférieur à l’ensemble.",
            "Geen stand uit twee of meer partijen scoort slechter dan het geheel.",
        );
        html! {
            h3 { (language.choose("Where the score is worst", "Où le score est le plus faible", "Waar de score het laagst is")) }
            @if lines.is_empty() { p.note { (none) } }
            .turning-points {
                @for WeakLine { moves, position, tally, occurrences } in &lines {
                    figure {
                        (diagram(position, Vec::new()))
                        figcaption {
                            h3 { (self.summary(*tally)) }
                            p { (line(&self.preparation.variant.start(), 0, moves)) }
                            (self.sources(occurrences))
                        }
                    }
                }
            }
        }
    }

    fn mistakes(&self, side: Side) -> Markup {
        let (language, mistakes) = (self.language, self.preparation.mistakes(side));
        let (count, shown) = (mistakes.len(), mistakes.len().min(MAX_MISTAKES));
        let note = match count {
            0 => language
                .choose(
                    "The engine has found none.",
                    "Le moteur n’en a trouvé aucune.",
                    "De engine heeft er geen gevonden.",
                )
                .to_owned(),
            _ => language.choose(
                format!("{shown} of {count}, the most repeated first. Evaluations are in men, for White."),
                format!(
                    "{shown} sur {count}, les plus répétées d’abord. Les évaluations sont en pions, pour les Blancs."
                ),
                format!("{shown} van {count}, de vaakst herhaalde eerst. De waardering is in schijven, vanuit Wit."),
            ),
        };
        html! {
            h3 { (language.choose("Early mistakes", "Erreurs en début de partie", "Vroege fouten")) }
            p.note { (note) }
            .turning-points {
                @for mistake in &mistakes[..shown] {
                    @let tally = self.preparation.tally(mistake.occurrences.iter().map(|it| it.game));
                    @let games = html! { p { b { (self.summary(tally)) } } (self.sources(&mistake.occurrences)) };
                    (turning_point(&mistake.reviewed, &games, language))
                }
            }
        }
    }

    /// The latest of the games in which a position arose.
    fn sources(&self, occurrences: &[Occurrence]) -> Markup {
        let more = occurrences.len().saturating_sub(MAX_LISTED_GAMES);
        html! {
            ul.sources {
                @for &Occurrence { game, ply } in occurrences.iter().take(MAX_LISTED_GAMES) {
                    @let game = &self.preparation.games[game];
                    @let year = game.year.map(|year| year.to_string()).filter(|year| !game.event.contains(year));
                    li {
                        a href=[(self.link)(game.id, ply)] target="_top" { bdi { (known(&game.opponent)) } }
                        @if !game.event.is_empty() { ", " bdi { (game.event) } }
                        @if let Some(year) = year { ", " (year) }
                        ", " span.move { (game.result) }
                    }
                }
                @if more > 0 { li { "+ " (self.language.games(more)) } }
            }
        }
    }

    fn results(&self, side: Side) -> Markup {
        let Self { preparation, language, .. } = *self;
        let mut opponents = preparation.results_by(side, |game| known(&game.opponent).to_owned());
        opponents.sort_by_key(|(_, tally)| Reverse(tally.games));
        let years = preparation.results_by(side, |game| game.year).into_iter().rev();
        let years: Vec<_> =
            years.map(|(year, tally)| (year.map_or_else(|| "?".to_owned(), |it| it.to_string()), tally)).collect();
        html! {
            h3 { (language.choose("Results", "Résultats", "Uitslagen")) }
            .results {
                (self.table(language.choose("Opponent", "Adversaire", "Tegenstander"), &opponents))
                (self.table(language.choose("Year", "Année", "Jaar"), &years))
            }
        }
    }

    /// The first rows, and one for all the others.
    fn table(&self, title: &str, rows: &[(String, Tally)]) -> Markup {
        let (shown, rest) = rows.split_at(rows.len().min(MAX_ROWS));
        html! {
            table {
                (self.head(title))
                @for (name, tally) in shown { tr { td { bdi { (name) } } (cells(*tally)) } }
                @if let Some(sum) = rest.iter().map(|row| row.1).reduce(Add::add) {
                    tr { td { i { (self.language.choose("others", "autres", "overige")) " (" (rest.len()) ")" } } (cells(sum)) }
                }
            }
        }
    }
}

fn known(name: &str) -> &str {
    if name.is_empty() { "?" } else { name }
}

fn line(position: &Position, ply: usize, moves: &[Move]) -> Markup {
    variation(&Line::of(position, moves), MoveNumber::first(Side::White).after(ply))
}

fn cells(tally: Tally) -> Markup {
    html! { td { (tally.games) } td { (outcomes(tally)) } td { (score(tally)) } }
}

fn outcomes(Tally { wins, draws, losses, .. }: Tally) -> String {
    format!("+{wins}\u{a0}={draws}\u{a0}−{losses}")
}

fn score(tally: Tally) -> Markup {
    let is_few = tally.finished() < Tally::FEW;
    html! { @if let Some(share) = tally.score() { span.few[is_few] { (percent(share)) @if is_few { "*" } } } @else { "–" } }
}
