mod chaos;
mod node;
mod rooms;
mod saves;
mod seats;

use super::Wish;
use node::Node;

const ANY: Wish = Wish::Any(None);

fn mode(name: &str) -> Wish {
    Wish::Any(Some(name.into()))
}

/// The room that a connection is in.
fn beside(node: &Node, line: u64) -> Wish {
    Wish::Room(code(node, line))
}

fn code(node: &Node, line: u64) -> String {
    node.room_of(line).expect("the connection is in a room").code.clone()
}
