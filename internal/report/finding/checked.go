package finding

import "fmt"

// Checked counts the joins that were examined, of all that the scripts or the event logs hold.
type Checked struct {
	Joins int `json:"joins"`
	Of    int `json:"of"`
	Files int `json:"files"`
	// Logs says that the files are event logs.
	Logs bool `json:"-"`
}

// String is the line that ends a run. SQL from the command line is in no file.
func (c Checked) String() string {
	line := fmt.Sprintf("checked %d of %s", c.Joins, counted(c.Of, "join"))
	switch {
	case c.Logs:
		return line + " in " + counted(c.Files, "log")
	case c.Files > 0:
		return line + " in " + counted(c.Files, "file")
	}
	return line
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
