//! A tree as nested JSON, for scripts.

use search::{TreeNode, TreeStep};
use serde_json::{Value as Json, json};

use super::top::Tree;

const FORMAT_VERSION: u32 = 1;

pub(super) fn begins(start: &str) -> bool {
    start.starts_with("{\n  \"format_version\"") && start.contains("\n  \"agent\": ")
}

pub(super) fn render(tree: &Tree) -> String {
    let file = json!({
        "format_version": FORMAT_VERSION,
        "agent": tree.agent,
        "size": tree.size.to_string(),
        "root": node(&tree.root),
    });
    format!("{file:#}\n")
}

fn node(from: &TreeNode) -> Json {
    let mut entry = match from.step {
        TreeStep::Move { direction, reward, .. } => {
            json!({ "step": "move", "move": direction.name(), "reward": reward })
        }
        TreeStep::Spawn { probability, .. } => {
            json!({ "step": "spawn", "probability": probability })
        }
        _ => json!({ "step": "root" }),
    };
    entry["board"] = json!(from.board.to_string());
    entry["value"] = json!(from.value);
    entry["visits"] = json!(from.visits);
    entry["hidden_children"] = json!(from.hidden_children);
    entry["children"] = from.children.iter().map(node).collect();
    entry
}
