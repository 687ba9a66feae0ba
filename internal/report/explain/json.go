package explain

import (
	"encoding/json"
	"io"
)

// WriteJSON prints the report as one object.
func (r *Report) WriteJSON(w io.Writer) error { return newEncoder(w).Encode(r) }

// WriteJSON prints the decision as one object, with the fields of a join in a report.
func (d *Decision) WriteJSON(w io.Writer) error { return newEncoder(w).Encode(d) }

func newEncoder(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder
}
