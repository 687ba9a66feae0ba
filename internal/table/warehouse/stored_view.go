package warehouse

import (
	"errors"
	"fmt"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/syntax"
)

type storedView struct {
	Text         string             `json:"text"`
	Database     string             `json:"database"`
	Settings     map[string]string  `json:"settings,omitempty"`
	QueryColumns []string           `json:"query_columns,omitempty"`
	Mode         catalog.SchemaMode `json:"schema_mode"`
	Folder       string             `json:"folder,omitempty"`
}

func storeView(v *catalog.View) *storedView {
	captured := v.Settings.Capture()
	return &storedView{Text: v.Text, Database: captured.Database, Settings: captured.Values, QueryColumns: v.QueryColumns, Mode: v.Mode, Folder: v.Folder}
}

// loadInto gives the table a Fault if its query no longer parses. It can then still be dropped or replaced.
func (s *storedView) loadInto(t *catalog.Table) error {
	if len(t.Columns) != len(s.QueryColumns) {
		return errors.New("the view's lists of columns differ in length")
	} else if s.Mode != catalog.SchemaBinding && s.Mode != catalog.SchemaCompensation && !s.Mode.Evolves() {
		return fmt.Errorf("%q is not a schema mode", s.Mode)
	}
	v := &catalog.View{Text: s.Text, QueryColumns: s.QueryColumns, Mode: s.Mode, Folder: s.Folder}
	var err error
	if v.Settings, err = (conf.Captured{Database: s.Database, Values: s.Settings}).Settings(); err == nil {
		v.Query, err = syntax.DialectOf(&v.Settings).ParseQuery(s.Text)
	}
	if t.View = v; err != nil {
		// The cause's place is in the view's text and not in the script, so it is not wrapped.
		t.Fault = fmt.Errorf("the stored view %s can no longer be read, so replace or drop it: %s", t.Name, err.Error())
	}
	return nil
}
