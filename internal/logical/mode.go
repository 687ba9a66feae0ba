package logical

import (
	"time"

	"github.com/tenon-sql/tenon/internal/base/conf"
)

// Mode is the settings that a call's result depends on, as they were when it was bound. A view's may differ from
// those of the statement that reads it. The zero Mode, for a call that a rewrite makes, stands for the statement's.
type Mode struct {
	ANSI bool
	Zone *time.Location
	conf.Functions
	// Into names the column, if the call is an INSERT's cast of a number for one. Its overflow is then another error.
	Into string
	// Updates says that the cast is that of an UPDATE or a MERGE, whose error is Delta's.
	Updates bool
}

// ModeOf returns the mode of calls that are bound under s.
func ModeOf(s *conf.Settings) Mode { return Mode{ANSI: s.ANSI, Zone: s.Zone, Functions: s.Functions} }

// Or returns m, or the mode of s if m is zero.
func (m Mode) Or(s *conf.Settings) Mode {
	if m.Zone == nil {
		return ModeOf(s)
	}
	return m
}

// Agrees reports whether calls that are written alike in the two modes have one value.
func (m Mode) Agrees(other Mode) bool {
	return m == other || m.Zone == nil || other.Zone == nil ||
		m.ANSI == other.ANSI && m.Functions == other.Functions && m.Zone.String() == other.Zone.String()
}
