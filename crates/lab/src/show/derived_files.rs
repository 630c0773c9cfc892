//! Putting summaries, plots and reports into files, for a run and for every other caller.

use std::fs;
use std::path::{Path, PathBuf};

use crate::analysis::Options;
use crate::analysis::comparison::Comparison;
use crate::base::error::{Error, Result};
use crate::base::files::{FileKind, Ledger, check_replaceable, is_same_file, replace};
use crate::base::watch::Watch;
use crate::experiment::folder::{Finished, layout, shown_in};
use crate::show::plots::{self, Figure, FigureSpec, ImageFormat};
use crate::show::report;
use crate::show::tables::{self, Format};

/// Compares the games of a folder, and writes its summary, plots and report unless all are there.
pub(crate) fn finish(
    mut folder: Finished,
    specs: &[FigureSpec],
    watch: &Watch,
) -> Result<Comparison> {
    let path = folder.path.clone();
    let comparison = Comparison::read(&[&path], &Options::default())?;
    if !folder.has_derived_files() {
        let figures = plots::with_standard(&comparison, specs, plots::USUAL_COUNT, watch);
        let (games, plots_folder) = (Some(&comparison), &path.join(layout::PLOTS_FOLDER));
        let names = images(&figures, &[]).map(name_and_kind);
        folder.start_deriving(&checked(games, plots_folder, names, watch)?, watch)?;
        replace(&path.join(layout::SUMMARY), watch, tables::render(&comparison, Format::Csv))?;
        match place(games, &figures, plots_folder, Some(&path), &[], watch) {
            // With the report there, only a picture is missing, which must not fail the run.
            Err(error) if path.join(layout::REPORT).exists() => {
                watch.warn(error.to_string().replace("\n ", ";"))
            }
            outcome => drop(outcome?),
        }
        watch.note(format!("Results are in {}", path.display()));
    }
    Ok(comparison)
}

/// Writes each figure of `games` into `plots_folder`, which is made if need be, then their report
/// if that has a folder, and returns the files. It writes nothing if a file of the user's own, or
/// one of another run, is in the way. A picture that cannot be drawn is an error once the rest is there.
pub(crate) fn place(
    games: Option<&Comparison>,
    figures: &[Figure],
    plots_folder: &Path,
    report_folder: Option<&Path>,
    formats: &[ImageFormat],
    watch: &Watch,
) -> Result<Vec<PathBuf>> {
    let names = images(figures, formats).map(name_and_kind);
    let mut files = checked(games, plots_folder, names, watch)?;
    let report = games.zip(report_folder);
    if let Some((_, folder)) = report {
        files.extend(checked(games, folder, [(layout::REPORT.into(), report::KIND)], watch)?);
    }
    fs::create_dir_all(plots_folder).map_err(Error::writing(plots_folder))?;
    let (mut ledger, mut undrawn) = (Ledger::open(plots_folder, watch), None);
    for ((figure, format), file) in images(figures, formats).zip(&files) {
        match figure.image(format) {
            Ok(image) => ledger.write(file, image)?,
            Err(error) => {
                undrawn.get_or_insert(error);
                ledger.remove(file)?;
            }
        }
    }
    if let Some((games, folder)) = report {
        replace(&folder.join(layout::REPORT), watch, report::page(games, figures))?;
    }
    undrawn.map_or(Ok(files), Err)
}

/// The paths of `files` in `folder`, unless one of them must be left as it is.
fn checked(
    games: Option<&Comparison>,
    folder: &Path,
    files: impl IntoIterator<Item = (String, FileKind)>,
    watch: &Watch,
) -> Result<Vec<PathBuf>> {
    let (ledger, (run, of_run)) =
        (Ledger::open(folder, watch), shown_in(folder).unwrap_or_default());
    let source = games.and_then(Comparison::only_folder).map(|it| Path::new(".").join(it));
    let is_own_run = source.is_some_and(|source| is_same_file(&source, &run));
    let check = |(name, kind)| {
        let file = folder.join(name);
        if of_run.contains(&file) && !is_own_run {
            let problem = "it belongs to the run in that folder, and these are other games";
            let error = Error::input(format!("will not write {}: {problem}", file.display()));
            return Err(error.with_help("give --out, or name another folder"));
        }
        if file.exists() && !of_run.contains(&file) && !ledger.knows(&file) {
            check_replaceable(&file, kind, &[])?;
        }
        Ok(file)
    };
    files.into_iter().map(check).collect()
}

fn name_and_kind((figure, format): (&Figure, ImageFormat)) -> (String, FileKind) {
    (format!("{}.{}", figure.name, format.extension()), format.kind())
}

fn images<'a>(
    figures: &'a [Figure],
    formats: &'a [ImageFormat],
) -> impl Iterator<Item = (&'a Figure, ImageFormat)> {
    figures.iter().flat_map(|figure| figure.formats(formats).map(move |format| (figure, format)))
}
