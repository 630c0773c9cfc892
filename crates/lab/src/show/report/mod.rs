//! `report.html`: a comparison as one page that needs no other file and no network.
//!
//! This module gathers what the page says, and the templates in `assets/` lay it out.

mod decisions;
mod html;
mod provenance;
mod replays;

use std::collections::BTreeSet;

use engine::FourChance;
use minijinja::{Value, context};

use self::html::Room;
use crate::analysis::comparison::{Comparison, Summary};
use crate::analysis::reading::Input;
use crate::base::files::FileKind;
use crate::base::grouping::grouped;
use crate::base::matching::without_game;
use crate::base::text::human;
use crate::experiment::folder::Recordings;
use crate::show::plots::Figure;
use crate::show::tables::{self, Cell, TextTable};

const STYLE: &str = include_str!("assets/report.css");
const SCRIPT: &str = concat!(
    include_str!("assets/tables.js"),
    include_str!("assets/figures.js"),
    include_str!("assets/game.js"),
    include_str!("assets/viewer.js"),
);
/// Every release begins the page with this comment.
pub(crate) const KIND: FileKind = FileKind {
    name: "a report that lab wrote",
    begins: |start| start.lines().take(2).eq(["<!doctype html>", "<!-- 2048 lab report -->"]),
};

/// What the sections may take. The rest of 5 MB is for the page around them.
const CONTENT_BYTES: usize = 4_800_000;
const FINDINGS_BYTES: usize = 200_000;
const PROVENANCE_BYTES: usize = 600_000;
const TABLES_BYTES: usize = 1_600_000;
const PLOTS_BYTES: usize = 1_200_000;

pub(crate) fn page(comparison: &Comparison, figures: &[Figure]) -> String {
    let mut room = Room(FINDINGS_BYTES);
    let tables = tables::tables(comparison);
    let plot = |figure: &Figure| {
        let label = if figure.title.is_empty() { &figure.name } else { &figure.title };
        context!(label, svg => Value::from_safe_string(figure.svg()))
    };
    let sections = context! {
        method => comparison.method(),
        findings => room.take(comparison.findings().iter()),
        notes => room.take(comparison.notes.iter()),
        tables => Value::from_iter(tables.iter().map(|each| table(each, TABLES_BYTES / tables.len()))),
        plots => Room(PLOTS_BYTES).take(figures.iter().map(plot)),
        provenance => provenance::section(&comparison.inputs, &comparison.options, Room(PROVENANCE_BYTES)),
    };
    let room = Room(CONTENT_BYTES.saturating_sub(html::bytes(&sections)));
    let is_study = comparison.is_study();
    html::render(context! {
        heading => heading(comparison),
        is_study,
        games => recorded(comparison, room),
        tiles => replays::tile_colours(),
        style => Value::from_safe_string(STYLE.into()),
        script => Value::from_safe_string(SCRIPT.into()),
        ..sections
    })
}

/// What was compared: its name, its own description, and its dimensions.
fn heading(comparison: &Comparison) -> Value {
    let Comparison { agents, inputs, .. } = comparison;
    let mut facts = vec![
        human::counted(agents.len() as u64, "agent"),
        human::span(agents.iter().map(Summary::games), "game") + " each",
    ];
    let sizes = BTreeSet::from_iter(agents.iter().filter_map(|each| each.agent.size.as_deref()));
    if !sizes.is_empty() {
        facts.push(Vec::from_iter(sizes).join(" and ") + " board");
    }
    if comparison.is_partial() {
        facts.push("partial run".into());
    }
    // Runs of one experiment share its name, but not their labels.
    let Some(manifest) = inputs[0].run().filter(|_| inputs.len() == 1) else {
        let labels = Vec::from_iter(inputs.iter().map(|input| input.label.as_str()));
        return context!(title => labels.join(", "), description => "", facts);
    };
    let chances = grouped(manifest.all_arenas(), |(_, arena)| arena.four_chance.to_string());
    let chances = Vec::from_iter(chances.into_iter().map(|it| it.0));
    if chances != [FourChance::STANDARD.to_string()] {
        facts.push(format!("four_chance {}", human::abridged(chances, 8).join(", ")));
    }
    let study = manifest.all_arenas().find_map(|(_, arena)| arena.study.as_ref());
    facts.extend(study.map(|study| format!("judged by {}", without_game(&study.reference))));
    facts.push(format!("seed {}", manifest.seed));
    context!(title => &manifest.name, description => &manifest.description, facts)
}

/// Each agent's notable games, or in a study its worst decisions. The best agents come first, so it
/// is the weakest that are left out for want of room.
fn recorded(comparison: &Comparison, mut room: Room) -> Value {
    let show = if comparison.is_study() { decisions::worst } else { replays::notable };
    let open = |input: &Input| input.run().and(input.folder.as_deref()).map(Recordings::open);
    let recordings = Vec::from_iter(comparison.inputs.iter().map(open));
    let (mut shown, mut failures) = (Vec::new(), Vec::new());
    let (mut unrecorded, mut rest) = (0, 0);
    for summary in comparison.ranked(comparison.metric) {
        let (origin, name) = (&summary.agent.origin, comparison.labels.of(summary.name()));
        match recordings[origin.input].as_ref().filter(|_| origin.notable_games.is_some()) {
            None => unrecorded += 1,
            Some(Err(error)) => failures.push(error.to_string()),
            _ if rest > 0 => rest += 1,
            Some(Ok(run)) => match show(run, summary).map(|games| context!(name, games)) {
                Ok(agent) if room.admits(&agent) => shown.push(agent),
                Ok(_) => rest += 1,
                Err(error) => failures.push(error.to_string()),
            },
        }
    }
    context!(shown, rest, unrecorded, failures)
}

fn table(TextTable { title, header, rows, .. }: &TextTable, bytes: usize) -> Value {
    let cell = |cell: &Cell| context!(text => &cell.text, value => cell.value);
    let rows = Room(bytes).take(rows.iter().map(|cells| Value::from_iter(cells.iter().map(cell))));
    context!(title, header => Value::from_iter(header), rows)
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    #[test]
    fn without_room_for_all_the_weakest_agent_is_left_out() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/run-v1/finished");
        let comparison = Comparison::read(&[folder], &Default::default()).unwrap();
        let part = |room, name| recorded(&comparison, Room(room)).get_attr(name).unwrap();
        let all = part(usize::MAX, "shown");
        assert_eq!((all.len(), part(usize::MAX, "rest")), (Some(2), 0.into()));

        let (cut, best) = (html::bytes(&all) - 1, all.get_item_by_index(0).unwrap());
        assert_eq!(
            best.get_attr("name").unwrap(),
            comparison.ranked(comparison.metric)[0].name().into()
        );
        assert_eq!((part(cut, "shown"), part(cut, "rest")), (vec![best].into(), 1.into()));
    }
}
