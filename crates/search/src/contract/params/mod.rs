//! Parameters, declared once where they are read.

mod duration;
mod error;
mod nested;
mod reader;
mod spec;
mod tabled;
mod unread;
mod value;

pub use duration::parse_duration;
pub use error::{ParamError, suggest};
pub(crate) use reader::{Demands, Kinds};
pub use reader::{Parameter, Params};
pub use spec::Spec;
pub use value::Value;
