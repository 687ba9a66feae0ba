package conf

import "time"

// zoneKey's default depends on the machine.
const zoneKey = "spark.sql.session.timeZone"

// Captured is the settings of a stored view or function, in a form that another process can read.
type Captured struct {
	// Database is the one in which names of one part are sought.
	Database string
	// Values holds the time zone if it has a name, and the settings that are not at their defaults.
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
	if s.Zone == time.Local { // which Go may call just "Local"
		delete(c.Values, zoneKey)
		if id, named := LocalZoneID(); named {
			c.Values[zoneKey] = id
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
