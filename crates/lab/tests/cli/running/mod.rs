//! Playing experiments into result folders.

mod books;
mod earlier_formats;
mod export;
mod growth;
mod identity;
mod lost_files;
mod resume;
mod rules;
mod run;
mod shards;
mod stop;
mod studies;
mod swept_games;
