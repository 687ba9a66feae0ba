package finding

import "fmt"

// Spot is where a position of a plan is written, which may be in a view that another file defines.
type Spot struct {
	Place
	Excerpt string
	// Before is the SQL up to there, and Rest that from there on.
	Before, Rest string
	// Within is a sentence that names the view or the function, or is empty. Recurs says that the place is in that one's text.
	Within string
	Recurs bool
}

// PutAt gives the finding its place.
func (f *Finding) PutAt(spot Spot) {
	if f.Place, f.Excerpt, f.Recurs = spot.Place, spot.Excerpt, spot.Recurs; spot.Within != "" {
		f.Evidence = append(f.Evidence, spot.Within)
	}
}

// UncheckedJoins is the evidence on a statement that was not planned.
func UncheckedJoins(n int) string {
	if n == 0 {
		return "it seems to have no join of its own"
	}
	return fmt.Sprintf("it has %s, left unchecked", counted(n, "join"))
}
