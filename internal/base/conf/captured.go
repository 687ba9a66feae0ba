package conf

// zoneKey's default depends on the machine.
const zoneKey = "spark.sql.session.timeZone"

// Captured is the settings of a stored view or function, in a form that another process can read.
type Captured struct {
	// Database is the one in which names of one part are sought.
	Database string
	// Values holds the time zone, and the settings that are not at their defaults.
	Values map[string]string
}

// Capture returns what gives a stored query its meaning.
func (s *Settings) Capture() Captured {
	c := Captured{Database: s.Resolving, Values: map[string]string{}}
	for _, entry := range s.List() {
		if entry.Changed || entry.Key == zoneKey {
			c.Values[entry.Key] = entry.Value
		}
	}
	return c
}

// Settings undoes Capture.
func (c Captured) Settings() (Settings, error) {
	s := Default()
	s.Resolving = c.Database
	for key, value := range c.Values {
		if _, err := s.Set(key, value); err != nil {
			return s, err
		}
	}
	return s, nil
}
