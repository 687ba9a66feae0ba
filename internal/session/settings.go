package session

import (
	"maps"
	"time"

	"github.com/tenon-sql/tenon/internal/base/conf"
)

// VariablePrefix starts the key of a setting that is only a variable for ${name}.
const VariablePrefix = "hivevar:"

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

// GivenSettings returns every key that has been set, with its value as written. The map is read-only.
func (s *Session) GivenSettings() map[string]string { return s.currentSettings().given }

// AdoptSettings gives the statement and its session the values that the backend has, without counting them as given.
func (st *Statement) AdoptSettings(values map[string]string) {
	s := st.session
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for key, value := range values {
		_, _ = s.settings.Set(key, value) // a value that Tenon cannot read only makes its predictions worse
	}
	st.settings.Settings = s.settings.Settings
}

// Use makes a database the current one.
func (s *Session) Use(database string) { s.ResolveIn(database, database) }

// ResolveIn is Use for a backend whose names of one part may be sought in another catalog.
func (s *Session) ResolveIn(database, qualifier string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.settings.Database, s.settings.Resolving = database, qualifier
}

// AdoptDatabase is ResolveIn for the statement too.
func (st *Statement) AdoptDatabase(database, qualifier string) {
	st.session.ResolveIn(database, qualifier)
	st.settings.Database, st.settings.Resolving = database, qualifier
}

func (s *Session) set(setting Setting) error {
	setting.Key = conf.Canonical(setting.Key)
	defaults := conf.Default()
	if _, obeyed := defaults.Get(setting.Key); !obeyed {
		warning, err := s.backend.CheckUnobeyed(setting)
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
		database := s.settings.Database
		s.settings = s.initial
		s.settings.Database, s.settings.Resolving = database, database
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
