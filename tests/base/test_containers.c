// Ranges, rows, maps and quantities.
#include "support.h"

#include "base/quantity.h"
#include "base/row.h"

TEST(ranges_agree_with_a_bitmap) {
    for (int trial = 0; trial < 2000; trial++) {
        struct ranges set = {0};
        uint64_t bitmap = 0;
        for (int i = 0; i < 8; i++) {
            struct range added = {random_below(50), random_below(8)},
                         within = {random_below(50), random_below(14)}, gap = within;
            uint64_t bits = ((UINT64_C(1) << added.count) - 1) << added.first, how = random_below(5);
            struct ranges one = {0};
            ranges_add(how > 1 ? &set : &one, added);
            if (how)
                ranges_remove_all(&set, &one);
            else
                ranges_remove(&set, added);
            ranges_clear(&one);
            bitmap = how > 1 ? bitmap | bits : bitmap & ~bits;
            assert_int_equal(ranges_size(&set), __builtin_popcountll(bitmap));
            assert_int_equal(set.list.count, __builtin_popcountll(bitmap & ~(bitmap << 1)));

            while (gap.first < range_end(within) && bitmap >> gap.first & 1)
                gap.first++;
            for (gap.count = 0; range_end(gap) < range_end(within) && !(bitmap >> range_end(gap) & 1);)
                gap.count++;
            struct range got = ranges_first_gap(&set, within);
            assert_true(got.count == gap.count && (!gap.count || got.first == gap.first));
        }
        ranges_clear(&set);
    }
}

TEST(no_value_can_forge_a_field_or_a_row) {
    struct text rows = {0};
    row_put(&rows, "number", "%s", "7\tfinal=true\nentry=x");
    row_put_count(&rows, "n", 12);
    row_end(&rows);
    row_put_count(&rows, "later", 1);
    assert_string_equal(row_label(rows.chars, "number").chars, "7 final=true entry=x");
    assert_int_equal(row_count(rows.chars, "n"), 12);
    assert_false(row_has(rows.chars, "final") || row_has(rows.chars, "num") || row_has(rows.chars, "later"));
    assert_string_equal(row_next(rows.chars), "later=1");
    text_clear(&rows);
}

TEST(a_map_keeps_every_key_as_it_grows) {
    static char values[5000];
    struct map map = {0};
    for (size_t i = 0; i < sizeof values; i++)
        map_put(&map, key_of(&i, sizeof i), &values[i]);
    for (size_t i = 0; i < 2 * sizeof values; i++)
        assert_ptr_equal(map_get(&map, key_of(&i, sizeof i)), i < sizeof values ? &values[i] : NULL);
    map_clear(&map);
}

TEST(quantities_are_read_as_people_write_them) {
    static const char *const eleven_million[] = {"11000000", "11e6",   "11M",  "1.1e7",
                                                 "11000k",   "0.011G", "11E+6"};
    static const char *const not_counts[] = {"",    "-1",    "1.5", "11X", "0x10", "nan",
                                             "inf", "1,000", " 1",  "1e",  "11MM"};
    uint64_t count;
    for (size_t i = 0; i < COUNT_OF(eleven_million); i++) {
        assert_ok(parse_count(&count, eleven_million[i], &test_error));
        assert_int_equal(count, 11000000);
    }
    for (size_t i = 0; i < COUNT_OF(not_counts); i++)
        assert_fails(parse_count(&count, not_counts[i], &test_error), "not a whole number");
    assert_fails(parse_count(&count, "1e30", &test_error), "too large");
    assert_true(parse_size(&count, "1.5GiB", &test_error) && count == UINT64_C(3) << 29);
    assert_fails(parse_size(&count, "4 gigs", &test_error), "not a size");

    double seconds;
    assert_true(parse_duration(&seconds, "10m", &test_error) && seconds == 600);
    assert_true(parse_duration(&seconds, "0.25", &test_error) && seconds == 0.25);
    assert_fails(parse_duration(&seconds, "1:30:00", &test_error), "not a duration");
    assert_fails(parse_duration(&seconds, "0", &test_error), "above zero");
    assert_string_equal(duration_label(93784).chars, "1d02h");
}

RUN_TESTS(CASE(ranges_agree_with_a_bitmap), CASE(no_value_can_forge_a_field_or_a_row),
          CASE(a_map_keeps_every_key_as_it_grows), CASE(quantities_are_read_as_people_write_them))
