//! The one door to the lab. The command line, Python and users' programs all come through it, so
//! whatever decides a result is written once.

mod config;
mod files;
mod lab;
mod players;
mod plotting;
mod preparing;
mod replay;
mod results;
mod running;
#[cfg(test)]
mod tests;
mod timeline;
mod training;

pub use self::config::{Config, Plan};
pub use self::files::{read_boards, read_network, write_network};
pub use self::lab::Lab;
pub use self::plotting::PlotOptions;
pub use self::results::{AgentSummary, Results};
pub use self::running::RunOptions;
pub use crate::analysis::Options as CompareOptions;
pub use crate::experiment::advisor::Advisor;
pub use crate::experiment::book::shuffled as book_position;
pub use crate::show::plots::ImageFormat;
pub use crate::show::tables::Format;

// Only the command line needs these so far.
pub(crate) use self::replay::Replay;
pub(crate) use self::running::TuneOptions;
pub(crate) use self::timeline::Timeline;
pub(crate) use self::training::{TrainOptions, Trained, Trainee};
pub(crate) use crate::experiment::advisor::Question;
pub(crate) use crate::experiment::config::{BookRecipe, Moment};
pub(crate) use crate::experiment::folder::{Environment, Shard};
pub(crate) use crate::experiment::resources::cache_folder;
pub(crate) use crate::show::position::tree::{Tree, TreeFile};
pub(crate) use crate::show::position::{Assessment, TileColours};
