//! Networks: from weights files, and from recipes that are trained into the cache or into a file.

mod cached;
mod curve;
mod to_file;
mod training;
mod weights;

pub(crate) use cached::{cache_file, cached};
pub(crate) use curve::curve_file;
pub(crate) use to_file::{Output, train_to_file};
pub(crate) use training::Schedule;
pub(crate) use weights::{WEIGHTS, load};
