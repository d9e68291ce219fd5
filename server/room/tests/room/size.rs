//! A room's estimate of its own size.

use crate::table::{ADA, FIELD, Table};

#[test]
fn what_a_script_keeps_in_any_way_counts_and_a_timer_that_has_gone_does_not() {
    let script = r#"
        local hoard, text = {}, string.rep("x", 4000)
        local function times(count, act) return function() for n = 1, count do act(n) end end end
        pincer.on.message("tables", times(16, function(n) hoard[n] = buffer.create(2 ^ 16) end))
        pincer.on.message("timers", times(100, function() pincer.after(1, "ring", text) end))
    "#;
    let mut table = Table::with_ada(FIELD, script);
    for (message, least) in [("tables", 800_000), ("timers", 200_000)] {
        let before = table.room.memory();
        table.send(ADA, message);
        let after = table.room.memory();
        assert!(after > before + least, "{message}: from {before} to {after}");
    }
    let with_timers = table.room.memory();
    table.run(25);
    assert!(table.room.memory() < with_timers - 200_000);
}

#[test]
fn monsters_count() {
    let crowded = format!("{FIELD}spawns = [{{ kind = 'dummy', count = 100 }}]");
    let [few, many] = [FIELD, &crowded].map(|game| Table::with_ada(game, "").room.memory());
    assert!(many > few + 80_000, "from {few} to {many}");
}
