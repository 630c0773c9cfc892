//! Reading results and comparing them.

mod compare;
mod like_with_like;
mod one_table;
mod other_programs;
mod saved_files;
mod units;
