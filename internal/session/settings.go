package session

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/agnivade/levenshtein"

	"github.com/tenon-sql/tenon/internal/conf"
	"github.com/tenon-sql/tenon/internal/syntax"
)

const (
	// VariablePrefix starts the key of a setting that is only a variable for ${name}.
	VariablePrefix = "hivevar:"
	substituteKey  = "spark.sql.variable.substitute"
	undefined      = "<undefined>"
)

// settings is a value: its map is replaced and never changed.
type settings struct {
	conf.Settings
	// given holds every key that has been set, known to Tenon or not, with its value as written.
	given map[string]string
}

func (s *settings) value(key string) (string, bool) {
	if value, ok := s.given[key]; ok {
		return value, true
	}
	return s.Get(key)
}

func (s *settings) apply(setting Setting) (known bool, err error) {
	if known, err = s.Set(setting.Key, setting.Value); err == nil {
		given := map[string]string{}
		maps.Copy(given, s.given)
		given[setting.Key] = setting.Value
		s.given = given
	}
	return known, err
}

// currentSettings returns the settings of a statement that starts now.
func (s *Session) currentSettings() settings {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	current := s.settings
	current.Now = time.Now()
	return current
}

// Settings returns the session's settings as they are now.
func (s *Session) Settings() conf.Settings { return s.currentSettings().Settings }

func (s *Session) set(setting Setting) error {
	s.mutex.Lock()
	known, err := s.settings.apply(setting)
	s.mutex.Unlock()
	if !known && s.remote == nil && setting.Key != substituteKey && !strings.HasPrefix(setting.Key, VariablePrefix) {
		s.options.Warn(ignoredSetting(setting.Key))
	}
	return err
}

func ignoredSetting(key string) string {
	const typos, longestCompared = 3, 128
	message := fmt.Sprintf("the setting %s is ignored: Tenon does not use it", key)
	defaults := conf.Default()
	for _, entry := range defaults.List() {
		if len(key) < longestCompared && levenshtein.ComputeDistance(strings.ToLower(key), strings.ToLower(entry.Key)) <= typos {
			return message + "; did you mean " + entry.Key + "?"
		}
	}
	return message
}

// reset returns one key, or all if key is empty, to what it was when the session started.
func (s *Session) reset(key string) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if key == "" {
		s.settings = s.initial
		return nil
	}
	if value, ok := s.initial.given[key]; ok {
		_, err := s.settings.apply(Setting{key, value})
		return err
	}
	s.settings.Reset(key)
	s.settings.given = maps.Clone(s.settings.given)
	delete(s.settings.given, key)
	return nil
}

// showSettings answers SET, SET -v and SET key.
func (st *Statement) showSettings(set *syntax.Set) *Result {
	var rows [][]string
	switch set.Key {
	case "-v":
		for _, entry := range st.settings.List() {
			rows = append(rows, []string{entry.Key, entry.Value, entry.Meaning})
		}
		return st.listing([]string{"key", "value", "meaning"}, rows)
	case "":
		for _, key := range slices.Sorted(maps.Keys(st.settings.given)) {
			rows = append(rows, []string{key, redact(key, st.settings.given[key])})
		}
	default:
		value, ok := st.settings.value(set.Key)
		if !ok {
			value = undefined
		}
		rows = [][]string{{set.Key, redact(set.Key, value)}}
	}
	return st.listing([]string{"key", "value"}, rows)
}

// redact hides the value of a key that names a secret, as Spark's SET does.
func redact(key, value string) string {
	for _, word := range []string{"secret", "password", "token", "access.key", "accesskey"} {
		if strings.Contains(strings.ToLower(key), word) {
			return "*********(redacted)"
		}
	}
	return value
}
