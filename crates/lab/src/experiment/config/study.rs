//! The `study` key: each game is one decision from a book, judged by a reference.

use engine::Rules;
use search::Registry;

use super::Variant;
use super::document::Node;
use super::networks::{self, Recipes};
use crate::base::error::Result;
use crate::base::matching::without_game;

/// The reference of the `study` in a `config`: one of its `variants`, or else a typed agent.
pub(super) fn reference(
    study: &Node,
    config: &Node,
    variants: &[Variant],
    rules: Rules,
    recipes: &Recipes,
    registry: &Registry,
) -> Result<Variant> {
    study.allow_only("study", &["reference"])?;
    if config.get("book").is_none() {
        let help = "add a line such as book = { agent = \"greedy\", positions = 1000 }";
        return Err(study.place.refuse("a study needs a `book` of positions").with_help(help));
    }
    if let Some(goal) = config.get("goal") {
        return Err(goal.place.refuse("each game of a study is one move, so it has no `goal`"));
    }
    let node = study.required("study", "reference")?;
    let name = node.text("study.reference")?;
    let is_named =
        |it: &&Variant| it.table == name || it.name == name || without_game(&it.name) == name;
    match Vec::from_iter(variants.iter().filter(is_named))[..] {
        [variant] => Ok(variant.clone()),
        [first, ..] => {
            let help = format!("name one of them, such as `{}`", without_game(&first.name));
            Err(node.place.refuse(format!("`{name}` has several variants")).with_help(help))
        }
        [] => {
            let typed = Variant::of_spec(name, rules, registry).map_err(|cause| {
                let help = "name an agent of the config, or write KIND[:path=value,...]";
                node.place.refuse(format!("the study's reference: {cause}")).with_help(help)
            })?;
            networks::check_named(&typed, node, recipes).map(|()| typed)
        }
    }
}
