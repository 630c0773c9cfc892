//! One arena of a plan, with all that its games need.

use search::{Registry, Setup};

use super::collect::{EarlierBook, book_of};
use super::game::Conditions;
use super::judge::Judge;
use super::{Examiner, Machine, reference};
use crate::base::error::Result;
use crate::base::watch::Watch;
use crate::experiment::book::Book;
use crate::experiment::config::Plan;

pub(crate) struct Prepared {
    /// One of a plan's [parts](Plan::parts).
    pub(crate) plan: Plan,
    pub(crate) setup: Setup,
    pub(crate) book: Option<Book>,
    pub(crate) judge: Option<Judge>,
}

impl Prepared {
    /// Collects the book, trains, solves and asks the reference, as far as the cache lacks those.
    pub(crate) fn new(
        plan: Plan,
        earlier: Option<EarlierBook>,
        registry: &Registry,
        machine: &Machine,
        watch: &Watch,
    ) -> Result<Self> {
        let book = book_of(&plan, earlier, registry, machine, watch)?;
        let setup = machine.prepare(&plan, watch)?;
        let judge = plan.reference.as_ref().zip(book.as_ref()).map(|(reference, book)| {
            let plan = &Plan { variants: vec![reference.clone()], ..plan.clone() };
            reference::consult(&Examiner { plan, registry, setup: &setup, machine, watch }, book)
        });
        let judge = judge.transpose()?;
        Ok(Self { plan, setup, book, judge })
    }

    pub(crate) fn conditions(&self) -> Conditions<'_> {
        let Self { plan, setup, book, judge } = self;
        Conditions { plan, setup, book: book.as_ref(), judge: judge.as_ref() }
    }
}
