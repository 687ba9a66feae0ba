package warehouse

import (
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
)

// longestName is Hive's limit, and leaves room for an ending within a file system's.
const longestName = 128

// IsValidName reports whether a database, table, view or function can have a name. Such a name is safe as a folder's.
func IsValidName(name string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
	return name != "" && len(name) <= longestName && strings.Trim(name, allowed) == ""
}

// CheckName is IsValidName as an error.
func CheckName(name string) error {
	if IsValidName(name) {
		return nil
	}
	return diag.InvalidSchemaOrRelationName.With(name).Errorf("%.60q cannot name anything in a warehouse: use up to %d ASCII letters, digits and _", name, longestName)
}
