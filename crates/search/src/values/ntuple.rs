//! Values from a trained n-tuple network.

use std::sync::Arc;

use engine::Rules;

use crate::contract::error::{AgentError, Stopped};
use crate::contract::evaluator::{Batch, Evaluator};
use crate::contract::params::{ParamError, Params};
use crate::contract::recipe::EvaluatorRecipe;
use crate::contract::setup::{Need, NetworkSource, Setup};
use crate::contract::turn::Turn;
use crate::values::learning::{Network, Recall};

pub(super) fn configure(params: &mut Params) -> Result<EvaluatorRecipe, ParamError> {
    let weights = params.text("weights", "A file written by `lab train`")?;
    let recipe = params.text("network", "The name of a `[networks.NAME]` recipe")?;
    let source = match (weights, recipe) {
        (Some(file), None) => NetworkSource::File(file),
        (None, Some(name)) => NetworkSource::Recipe(name),
        (None, None) => {
            params.defer(params.refuse("kind", "is `ntuple`: give `weights` or `network`"));
            NetworkSource::File(String::new())
        }
        _ => return Err(params.refuse("network", "and `weights` both name a network: give one")),
    };
    let (NetworkSource::File(name) | NetworkSource::Recipe(name)) = source.clone();
    let need = Need::Network(source);
    params.need(need.clone());
    // A network sees no tile above 32768, so the largest tile is all the same to it.
    let games = [params.rules(), params.game];
    let games = games.map(|rules| rules.with_largest_tile(Rules::STANDARD.largest_tile));
    let network = move |setup: &Setup| -> Result<Arc<Network>, AgentError> {
        let network = setup.get::<Network>(&need)?;
        match network.recipe().rules() {
            learned if games.contains(&learned) => Ok(network),
            learned => {
                Err(format!("`{name}` was trained on {learned}, not on {}", games[0]).into())
            }
        }
    };
    let of_meaning = network.clone();
    let recipe = EvaluatorRecipe::new(move |setup| Ok(Recall::new(network(setup)?)));
    Ok(recipe.with_meaning_from(move |setup| Ok(of_meaning(setup)?.recipe().meaning())))
}

impl Evaluator for Recall {
    fn evaluate(&mut self, batch: Batch<'_>, _: &mut Turn) -> Result<(), Stopped> {
        self.fill(batch.afterstates, batch.values);
        // A network may predict less than nothing, which would make losing look better.
        batch.values.iter_mut().for_each(|value| *value = value.max(0.0));
        Ok(())
    }
}
