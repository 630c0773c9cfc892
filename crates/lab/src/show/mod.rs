//! A comparison or a position in, text or bytes out.

pub(crate) mod derived_files;
pub(crate) mod forecast;
pub(crate) mod plots;
pub(crate) mod position;
pub(crate) mod report;
pub(crate) mod tables;
pub(crate) mod tuned;
