package sink

import (
	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/data/textvalue"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// styledBinaries spells binaries in a style before a text format sees them.
type styledBinaries struct {
	encoder
	style conf.BinaryStyle
	// as is the type under which the format prints bytes as they are.
	as   types.Type
	text []byte
}

// withBinaryStyle leaves alone the formats that have one way to hold a binary.
func withBinaryStyle(e encoder, o Options) encoder {
	switch {
	case o.Binary == conf.BinaryUnset || o.Format == JSON || o.Format.isBinary():
		return e
	case o.Format == SparkSQL: // it would put a string in an array in quotes
		return &styledBinaries{encoder: e, style: o.Binary, as: types.Binary}
	}
	return &styledBinaries{encoder: e, style: o.Binary, as: types.String}
}

func (s *styledBinaries) write(b *vector.Batch) error {
	return s.encoder.write(&vector.Batch{Len: b.Len, Cols: s.styled(b.Cols)})
}

func (s *styledBinaries) styled(columns []*vector.Vector) (styled []*vector.Vector) {
	for _, v := range columns {
		if v.Type.Kind == types.KindBinary {
			v = s.spelled(v)
		} else if len(v.Children) > 0 {
			parent := *v
			parent.Children, v = s.styled(v.Children), &parent
		}
		styled = append(styled, v)
	}
	return styled
}

func (s *styledBinaries) spelled(v *vector.Vector) *vector.Vector {
	out := vector.New(s.as)
	out.Reset(v.Len)
	out.Nulls = v.Nulls
	for row := range v.Len {
		if !v.IsNull(row) {
			s.text = textvalue.AppendBinary(s.text[:0], vector.ViewBytes(v.StringAt(row)), s.style)
			out.Strings()[row] = out.Keep(vector.View(s.text))
		}
	}
	return out
}
