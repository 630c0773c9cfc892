//! Figures and the report.

mod browser;
mod figures;
mod plot;
mod report;
mod report_in_browser;
mod tree_in_browser;
