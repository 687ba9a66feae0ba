package session

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/syntax"
)

const (
	// VariablePrefix starts the key of a setting that is only a variable for ${name}.
	VariablePrefix = "hivevar:"
	undefined      = "<undefined>"
)

// settings is a value: its maps are replaced and never changed.
type settings struct {
	conf.Settings
	// given holds every key that has been set, known to Tenon or not, with its value as written.
	given map[string]string
	// gaps holds the offsets, in a value that SET gave, at which a variable was empty.
	gaps map[Setting][]int
}

func (s *settings) value(key string) (string, bool) {
	if value, ok := s.given[key]; ok {
		return value, true
	}
	if value, ok := s.Get(key); ok {
		return value, true
	}
	return conf.SparkDefault(key)
}

func (s *settings) apply(setting Setting) error {
	if _, err := s.Set(setting.Key, setting.Value); err != nil {
		return err
	}
	given := map[string]string{}
	maps.Copy(given, s.given)
	given[setting.Key] = setting.Value
	s.given = given
	return nil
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

// set changes a setting. A cluster judges its own, so only a local session refuses those that Tenon does not obey.
func (s *Session) set(setting Setting) error {
	setting.Key = conf.Canonical(setting.Key)
	defaults := conf.Default()
	if _, obeyed := defaults.Get(setting.Key); !obeyed && s.remote == nil {
		warning, err := conf.CheckUnobeyed(setting.Key, setting.Value)
		if err != nil {
			return err
		}
		if warning != "" {
			s.options.Warn(warning)
		}
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.settings.apply(setting)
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
		return s.settings.apply(Setting{key, value})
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
