package finding

import (
	"fmt"
	"strings"
)

// Accepted counts the findings that are left out of a report.
type Accepted struct {
	Ignored    int `json:"ignored"`
	InBaseline int `json:"in_baseline"`
}

func (a Accepted) String() string {
	var parts []string
	if a.Ignored > 0 {
		parts = append(parts, fmt.Sprint(a.Ignored, " ignored by comments"))
	}
	if a.InBaseline > 0 {
		parts = append(parts, fmt.Sprint(a.InBaseline, " in the baseline"))
	}
	return "Not shown: " + strings.Join(parts, ", ") + "."
}
