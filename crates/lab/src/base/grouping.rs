//! Sorting items into groups, without changing their order.

use std::hash::Hash;

use indexmap::IndexMap;

/// The items that share each key, in the order in which the keys first appear.
pub(crate) fn grouped<T, K: Eq + Hash>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Vec<(K, Vec<T>)> {
    let mut groups = IndexMap::<K, Vec<T>>::new();
    items.into_iter().for_each(|item| groups.entry(key(&item)).or_default().push(item));
    groups.into_iter().collect()
}
