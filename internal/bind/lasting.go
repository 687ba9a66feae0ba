package bind

import (
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
)

// storedObject is a VIEW or a FUNCTION that outlives the session.
type storedObject struct {
	kind string
	name catalog.Identifier
}

// checkLasting refuses a temporary VIEW, FUNCTION or VARIABLE in the text of what the statement stores.
func (b *binder) checkLasting(kind string, temporary catalog.Identifier, at placed) error {
	if b.storing == nil || b.viewUse != 0 {
		return nil
	}
	c := diag.InvalidTempObjReference.With(b.storing.kind, diag.Parts(b.storing.name), kind, diag.Parts(temporary))
	return b.raise(at, c, "the %s %s would outlive the temporary %s %s; make both temporary, or neither",
		strings.ToLower(b.storing.kind), b.storing.name, strings.ToLower(kind), temporary)
}
