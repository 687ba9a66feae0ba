package conf

// Tables holds the settings that say how values enter a table.
type Tables struct {
	// CharAsString makes CHAR and VARCHAR plain strings.
	CharAsString bool
	Assignment   Assignment
}

// Assignment says which casts INSERT makes.
type Assignment uint8

// The policies of assignment.
const (
	AssignANSI   Assignment = iota // reasonable casts, with an error where one fails
	AssignLegacy                   // any cast, with NULL or a wrapped value where one fails
	AssignStrict                   // only casts that lose nothing
)

func (s *Tables) fields() []field {
	return []field{
		{"spark.sql.legacy.charVarcharAsString", "CHAR and VARCHAR have no length", flag(&s.CharAsString)},
		{"spark.sql.storeAssignmentPolicy", "LEGACY lets INSERT make any cast, without errors", oneOf(&s.Assignment, "ANSI", "LEGACY", "STRICT")},
	}
}
