//! What a script's data costs outside Luau.

use pincer_room::limits::MAX_ROOM_FIELD_BYTES;

use crate::table::{ADA, FIELD, Table};

/// Each `fill` gives `fields` to one more dummy, out of Ada's sight.
fn table_that_sets(fields: &str) -> Table {
    let script = format!(
        r#"pincer.on.message("fill", function()
            local dummy = pincer.spawn("dummy", {{ at = {{ 38, 18 }} }})
            pincer.state.first = pincer.state.first or dummy
            {fields}
        end)
        pincer.on.message("shrink", function()
            print(pincer.set_field(pincer.state.first, "1", 0), pincer.field(pincer.state.first, "1"))
        end)"#
    );
    Table::with_ada(FIELD, &script)
}

#[test]
fn tiny_fields_are_refused_before_they_outgrow_the_limit() {
    let mut table =
        table_that_sets("for key = 1, 2000 do pincer.set_field(dummy, tostring(key), 10) end");
    let mut refusal = None;
    let used = allocation_counter::measure(|| {
        refusal = (0..100).find_map(|_| {
            table.send(ADA, "fill");
            table.errors().pop()
        });
    });
    assert!(refusal.unwrap().contains("a room's entities may have 16777216 bytes of fields"));
    assert!(used.bytes_current < MAX_ROOM_FIELD_BYTES as i64, "{used:?}");

    table.send(ADA, "shrink");
    assert_eq!(table.printed(), ["true 0"]);
}

#[test]
fn a_field_of_many_small_tables_takes_little_more_than_its_json() {
    const JSON_BYTES: i64 = 500 * r#"{"a":1},"#.len() as i64;
    let mut table = table_that_sets("pincer.set_field(dummy, '1', table.create(500, { a = 1 }))");
    let used = allocation_counter::measure(|| (0..100).for_each(|_| table.send(ADA, "fill")));
    assert_eq!(table.errors(), [""; 0]);
    // It is kept once for the script, and once as clients are sent it.
    assert!(used.bytes_current < 100 * 4 * JSON_BYTES, "{used:?}");
}

#[test]
fn writes_that_wait_for_the_store_take_little_more_than_their_json() {
    const JSON_BYTES: i64 = 2 * 100 * r#"{"a":1},"#.len() as i64;
    let mut table = table_that_sets(
        "local list = table.create(100, { a = 1 }) pincer.store.set('key', list, 'done', list)",
    );
    let used = allocation_counter::measure(|| (0..100).for_each(|_| table.send(ADA, "fill")));
    assert_eq!((table.errors().len(), table.outputs().len()), (0, 100));
    assert!(used.bytes_current < 100 * 4 * JSON_BYTES, "{used:?}");
}
