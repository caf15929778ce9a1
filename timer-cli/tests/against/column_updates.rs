// Updates to the type `Row` of a SpacetimeDB column, with what becomes of a stored row:
//   Kept     the server takes the update, and the row means what it did
//   Manual   the server refuses the update
//   Misread  the server takes the update, and the row fails to decode or means something else
// tests/validator and tests/host check each outcome with the server's planner and with its engine, on
// the row after `with`.
updates! {
    nothing_changes: Kept
        { struct Row { GameTimer A; } } => { struct Row { GameTimer A = 2s; } };
    a_type_is_renamed: Kept
        { struct Row { Old A; } struct Old { Int32 B; } }
        => { struct Row { New A; } [FormerlySerializedAs("Old")] struct New { Int32 B; } };
    a_variant_is_added_at_the_end: Kept
        { struct Row { E A; } enum E { X, Y } } => { struct Row { E A; } enum E { X, Y, Z } }
        with Row { a: E::Y };
    variants_get_other_numbers: Kept
        { struct Row { E A; } enum E { X, Y } } => { struct Row { E A; } enum E { X = 5, Y = 2 } }
        with Row { a: E::Y };
    a_member_of_the_same_size_is_added_to_a_union: Kept
        { union Row { Int64 A; } } => { union Row { Int64 A; FP B; } } with Row::A(3);
    members_that_fit_a_timers_room_are_added_to_a_union: Kept
        { union Row { GameTimer A; } }
        => { union Row { GameTimer A; FPVector3 B; Span? C; P E; }
             struct P { Byte X; Int64 Y; Int32 Z; Int32 W; } };
    more_collections_that_fit_are_added_to_a_union: Kept
        { union Row { GameTimer A; String B; } }
        => { union Row { GameTimer A; String B; list<u128> D; P E; }
             struct P { Byte X; Int64 Y; String Z; Int32 W; } };
    a_field_is_respelled_as_the_server_spells_it: Kept
        { struct Row { Int32 Hp2; } } => { struct Row { [FormerlySerializedAs("Hp2")] Int32 Hp_2; } };
    a_flag_is_added_to_a_mask: Kept
        { [Flags] enum Row { X = 1, Y = 2, All = 3 } }
        => { [Flags] enum Row { X = 1, Y = 2, Z = 4, All = 7 } } with Row::All;
    an_array_becomes_a_list_of_longer_texts: Kept
        { struct Row { array<QStringUtf8<8>>[1] A; } } => { struct Row { list<QString<14>> A; } };
    a_flag_is_added_at_the_end: Kept
        { struct Row { F A; } flags F { X, Y } } => { struct Row { F A; } flags F { X, Y, Z } }
        with Row { a: F::all() };
    a_flag_is_renamed: Kept
        { struct Row { F A; } flags F : Byte { X, Y } }
        => { struct Row { F A; } flags F { X, [FormerlySerializedAs("Y")] Z } }
        with Row { a: F::all() };
    a_text_grows: Kept
        { struct Row { QString<8> A; } } => { struct Row { QString<16> A; } }
        with Row { a: "abc".parse().unwrap() };
    a_bitset_grows_within_its_bytes: Kept
        { struct Row { bitset[12] A; } } => { struct Row { bitset[16] A; } };
    an_array_becomes_a_list: Kept
        { struct Row { array<Int32>[2] A; array<Byte>[2] B; } }
        => { struct Row { list<Int32> A; list<Byte> B; } }
        with Row { a: [1, 2], b: [3, 4] };
    a_field_of_a_recursive_type_is_renamed: Kept
        { struct Row { Int16 A; list<Row> B; } }
        => { struct Row { [FormerlySerializedAs("A")] Int32 C; list<Row> B; } }
        with Row { a: i16::MIN, b: vec![Row::default()] };

    a_field_is_added: Manual
        { struct Row { Int32 A; } } => { struct Row { Int32 A; Int32 B; } };
    a_field_is_removed: Manual
        { struct Row { Int32 A; Int32 B; } } => { [Removed("B")] struct Row { Int32 A; } };
    a_field_is_renamed: Manual
        { struct Row { Int32 A; } } => { struct Row { [FormerlySerializedAs("A")] Int32 B; } };
    fields_are_reordered: Manual
        { struct Row { Int32 A; Int32 B; } } => { struct Row { Int32 B; Int32 A; } };
    an_integer_is_widened: Manual
        { struct Row { Int16 A; } } => { struct Row { Int32 A; } };
    bytes_are_widened: Manual
        { struct Row { list<Byte> A; } } => { struct Row { list<Int32> A; } };
    a_game_timer_becomes_a_local_timer: Manual
        { struct Row { GameTimer A; } } => { struct Row { LocalTimer A; } };
    a_field_becomes_optional: Manual
        { struct Row { Int32 A; } } => { struct Row { Int32? A; } };
    a_variant_is_inserted: Manual
        { enum Row { X, Z } } => { enum Row { X, Y, Z } };
    a_variant_is_renamed: Manual
        { enum Row { X, Y } } => { enum Row { X, [FormerlySerializedAs("Y")] Z } };
    a_larger_member_is_added_to_a_union: Manual
        { union Row { Int32 A; } } => { union Row { Int32 A; GameTimer B; } };
    a_member_of_another_alignment_is_added_to_a_union: Manual
        { union Row { String A; } } => { union Row { String A; Int32 B; } };
    a_member_that_padding_makes_larger_is_added_to_a_union: Manual
        { union Row { FPVector2 A; } }
        => { union Row { FPVector2 A; P B; } struct P { Byte X; Int64 Y; Byte Z; } };
    a_union_gains_its_first_collection: Manual
        { union Row { GameTimer A; } } => { union Row { GameTimer A; list<u128> B; } };
    a_field_is_split_into_two_words: Manual
        { struct Row { Int32 Hpmax; } } => { struct Row { [FormerlySerializedAs("Hpmax")] Int32 HpMax; } };
    a_variant_is_split_into_two_words: Manual
        { enum Row { Hpmax } } => { enum Row { [FormerlySerializedAs("Hpmax")] HpMax } };
    a_timer_changes_beside_a_new_field: Manual
        { struct Row { FrameTimer A; } } => { struct Row { GameTimer A; Int32 B; } };
    a_type_becomes_recursive: Manual
        { struct Row { Int32 A; } } => { struct Row { Int32 A; list<Row> B; } };

    a_frame_timer_becomes_a_game_timer: Misread
        { struct Row { FrameTimer A; } } => { struct Row { GameTimer A; } }
        with Row { a: FrameTimer::from_frames(&Frame::new(60), 120) };
    a_game_timer_becomes_a_frame_timer: Misread
        { struct Row { dictionary<Int32, U> A; } union U { GameTimer? B; } }
        => { struct Row { dictionary<Int32, U> A; } union U { FrameTimer? B; } }
        with Row { a: [(1, U::B(Some(GameTimer::from_ticks(&Frame::new(60), 120))))].into() };
    a_flag_is_inserted: Misread
        { struct Row { F A; } flags F { X, Z } } => { struct Row { F A; } flags F { X, Y, Z } }
        with Row { a: F::Z };
    a_flag_is_replaced: Misread
        { flags Row { X, Y } } => { flags Row { X, Z } } with Row::Y;
    an_array_grows: Misread
        { struct Row { array<Int32>[2] A; } } => { struct Row { array<Int32>[3] A; } };
    an_array_shrinks: Misread
        { struct Row { array<Byte>[3] A; } } => { struct Row { array<Byte>[2] A; } };
    a_bitset_gains_a_byte: Misread
        { struct Row { bitset[8] A; } } => { struct Row { bitset[9] A; } };
    a_text_shrinks: Misread
        { struct Row { QString<16> A; } } => { struct Row { QString<8> A; } }
        with Row { a: "abcdefg".parse().unwrap() };
    a_text_is_counted_in_bytes: Misread
        { struct Row { QString<8> A; } } => { struct Row { QStringUtf8<10> A; } }
        with Row { a: "€€€".parse().unwrap() };
    a_list_becomes_a_set: Misread
        { struct Row { list<Int32> A; } } => { struct Row { hash_set<Int32> A; } }
        with Row { a: vec![1, 1] };
    a_list_becomes_an_array: Misread
        { struct Row { list<Int32> A; } } => { struct Row { array<Int32>[2] A; } };
    a_number_becomes_a_reference: Misread
        { struct Row { UInt64 A; } } => { struct Row { entity_ref A; } };
    bytes_become_a_bitset: Misread
        { struct Row { list<Byte> A; } } => { struct Row { bitset[8] A; } };
    a_renamed_variant_leaves_its_name_to_a_new_one: Misread
        { enum Row { X, Y } } => { enum Row { X, Y, [FormerlySerializedAs("Y")] Z } } with Row::Y;
    a_recursive_type_gains_a_field: Misread
        { struct Row { list<Row> A; } } => { struct Row { list<Row> A; Int32 B; } };
    a_byte_of_a_recursive_type_is_widened: Misread
        { struct Row { list<Row> A; Byte B; } } => { struct Row { list<Row> A; UInt16 B; } }
        with Row { a: vec![], b: 8 };
    an_array_of_a_recursive_type_becomes_a_list: Misread
        { struct Row { list<Row> A; array<Int32>[1] B; } } => { struct Row { list<Row> A; list<Int32> B; } };
    a_type_inside_a_recursive_one_is_reordered: Misread
        { struct Row { list<Row> A; P B; } struct P { Int32 X; Int32 Y; } }
        => { struct Row { list<Row> A; P B; } struct P { Int32 Y; Int32 X; } }
        with Row { a: vec![], b: P { x: 1, y: 2 } };
}
