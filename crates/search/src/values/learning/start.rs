//! The weights that a training starts with: all alike, or those of another network.

use std::io::Read;

use engine::Symmetry;

use super::error::LearnError;
use super::file::{self, Header};
use super::network::Network;
use super::patterns::{Pattern, marked};
use super::recipe::Recipe;

/// The settings that say what weights mean.
const INHERITED: [&str; 6] = ["size", "four_chance", "patterns", "reward", "downgrade", "endgame"];

impl Recipe {
    /// Like [`Recipe::new`], for a training that starts from a weights file, of which only the
    /// header is read. Its hash becomes `from`. The settings that say what its weights mean have
    /// its values as their defaults.
    pub fn starting_from<'a>(
        mut weights: impl Read,
        given: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Result<Self, LearnError> {
        let header = Header::read(&mut weights, file::NETWORK)?;
        let (origin, hash) = (header.recipe()?, header.field::<String>("checksum")?);
        let mut settings =
            Vec::from_iter(INHERITED.iter().flat_map(|&it| Some((it, origin.get(it)?))));
        given.into_iter().for_each(|setting| settings.push(setting));
        // A clash is named before the settings that it would make invalid.
        check_alike(&origin, |name| settings.iter().rfind(|it| it.0 == name).map(|it| it.1))?;
        let recipe = Self::new(settings.into_iter().chain([("from", hash.as_str())]))?;
        origin.patterns.iter().try_for_each(|part| holder_of(part, &recipe).map(drop))?;
        Ok(recipe)
    }
}

/// Sets the zeroed `weights` of a training so that every afterstate has its `initial` value, or the
/// one that the `origin` gives it. Redundant tables stay at zero.
pub(super) fn fill(
    weights: &mut [f32],
    recipe: &Recipe,
    origin: Option<&Network>,
) -> Result<(), LearnError> {
    if origin.map(Network::hash) != recipe.get("from") {
        let cause = "the trainer was not given the network that its recipe names as `from`";
        return Err(LearnError::Unsuitable(cause.into()));
    }
    // Pages that are never written take no memory.
    if recipe.initial > 0.0 {
        let each = recipe.initial / (8 * recipe.patterns.len()) as f64;
        weights[..recipe.patterns.weight_count() as usize].fill(each as f32);
    }
    let Some(origin) = origin else { return Ok(()) };
    check_alike(origin.recipe(), |name| recipe.get(name))?;
    let (known, size) = (origin.weights(), recipe.rules.size);
    for part in origin.recipe().patterns.iter() {
        // A value takes every symmetry, so a table that is turned gives the same sum.
        let (holder, turn) = holder_of(part, recipe)?;
        for (index, board) in holder.entries() {
            weights[index] += known[part.index_of(turn.board(board, size))];
        }
    }
    Ok(())
}

/// Values of another board, or in another unit, are no start.
fn check_alike<'a>(
    origin: &Recipe,
    wanted: impl Fn(&str) -> Option<&'a str>,
) -> Result<(), LearnError> {
    let size = wanted("size").and_then(|text| text.parse::<engine::Size>().ok());
    let size = size.map(|size| size.to_string());
    for (name, wanted) in [("size", size.as_deref()), ("reward", wanted("reward"))] {
        if let Some((was, is)) = origin.get(name).zip(wanted).filter(|(was, is)| was != is) {
            let cause = format!("the weights of `from` were trained with {name} {was}, not {is}");
            return Err(LearnError::setting(name, cause));
        }
    }
    Ok(())
}

/// The smallest of the recipe's patterns that covers `part`, and how it must be turned to do so.
fn holder_of<'a>(
    part: &Pattern,
    recipe: &'a Recipe,
) -> Result<(&'a Pattern, Symmetry), LearnError> {
    let (size, cells) = (recipe.rules.size, marked(part.cells()).bits());
    let covers = |(holder, turn): &(&Pattern, Symmetry)| {
        turn.board(marked(holder.cells()), size).bits() & cells == cells
    };
    let all = Symmetry::all(size).flat_map(|turn| recipe.patterns.iter().map(move |it| (it, turn)));
    all.filter(covers).min_by_key(|(holder, _)| holder.cells().len()).ok_or_else(|| {
        let cause = format!("the pattern `{part}` of `from` lies within none of `patterns`");
        LearnError::setting("patterns", cause)
    })
}
