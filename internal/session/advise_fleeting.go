package session

import (
	"strings"
	"unicode"

	"github.com/tenon-sql/tenon/internal/data/datetime"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
)

// isFleeting reports whether a constant may be another on another run, as it comes from the clock or a variable.
// It goes by the value, since a view keeps no trace of the ${name} that it was written with.
func (st *Statement) isFleeting(constant *logical.Literal) bool {
	if constant.Value.Null {
		return false
	}
	now := st.Settings().Now.UnixMicro()
	local := datetime.ToLocal(now, st.Settings().Zone)
	clock := map[types.Kind]int64{types.KindTimestamp: now, types.KindTimestampNTZ: local, types.KindDate: datetime.FloorDiv(local, datetime.Day)}
	clock[types.KindTime] = datetime.FloorMod(local, datetime.Day) * datetime.NanosPerMicro
	if value, ok := clock[constant.Type.Kind]; ok && value == constant.Value.Int {
		return true
	}
	for _, variable := range st.variables {
		// The binder gives each use of a variable this strength, which a written constant lacks.
		if constant.Strength == logical.ImplicitStrength && variable.Value.Value.Identical(constant.Value) {
			return true
		}
	}
	return st.session.wasSubstituted(spell.Literal(constant.Type, constant.Value))
}

func (s *Session) rememberSubstituted(value string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.substituted == nil {
		s.substituted = map[string]bool{}
	}
	s.substituted[value] = true
}

// wasSubstituted reports whether a ${name} has stood for a part of a constant, or for a list or a predicate that holds it.
func (s *Session) wasSubstituted(constant string) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	own := words(constant)
	for value := range s.substituted {
		if given := words(value); own != "" && given != "" && (strings.Contains(own, given) || strings.ContainsAny(value, " ,=") && strings.Contains(given, own)) {
			return true
		}
	}
	return false
}

// words returns a text's runs of letters and digits, each between spaces.
func words(text string) string {
	runs := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if len(runs) == 0 {
		return ""
	}
	return " " + strings.Join(runs, " ") + " "
}
