package conf

// Tables holds the settings that say how values enter a table.
type Tables struct {
	// CharAsString makes CHAR and VARCHAR plain strings.
	CharAsString bool
	// LegacyStoreAssignment lets INSERT make any cast, with NULL or a wrapped value where one fails.
	LegacyStoreAssignment bool
}

func (s *Tables) fields() []field {
	return []field{
		{"spark.sql.legacy.charVarcharAsString", "CHAR and VARCHAR have no length", boolean(&s.CharAsString, false)},
		{"spark.sql.storeAssignmentPolicy", "LEGACY lets INSERT make any cast, without errors", either(&s.LegacyStoreAssignment, "ANSI", "LEGACY")},
	}
}
