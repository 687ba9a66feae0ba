package encodings

import (
	"errors"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/chars"
	"github.com/tenon-sql/tenon/internal/expr/encodings/charset"
)

// transcoder returns the kernel of encode, or of decode.
func transcoder(encoding bool) expr.Builder {
	return expr.WithState(func(sets *expr.ParseCache[*charset.Charset]) expr.Builder {
		return expr.Texts(func(r *expr.Row) ([]byte, error) { return transcode(r, sets, encoding) })
	})
}

func transcode(r *expr.Row, sets *expr.ParseCache[*charset.Charset], encoding bool) ([]byte, error) {
	set, err := sets.Get(r.Str(1), func(name string) (*charset.Charset, error) {
		find, others := charset.Standard, "spark.sql.legacy.javaCharsets adds more"
		if r.Mode.JavaCharsets {
			find, others = charset.Java, "of the others, Tenon supports under spark.sql.legacy.javaCharsets only the usual ones of one byte"
		}
		if set := find(name); set != nil {
			return set, nil
		}
		return nil, errors.New(others)
	})
	if err != nil {
		return nil, r.Fail(diag.InvalidCharset.With("charset", r.Name, charset.StandardNames, r.Str(1)), "%s is not one of %s; %v", r.Shown(1), charset.StandardNames, err)
	}
	var text []byte
	var ok bool
	if encoding {
		if text = r.Room; len(r.Str(0)) > expr.LongestCopied {
			if text, err = r.Reserve(text, int64(chars.Count(r.Str(0))*set.Narrowest())); err != nil {
				return nil, err
			}
		}
		text, ok = set.Encode(text, r.Str(0))
	} else {
		text, ok = set.Decode(r.Room, r.Bytes(0))
	}
	if !ok && !r.Mode.ReplaceMiscoded {
		return nil, r.Fail(diag.MalformedCharacterCoding.With(r.Name, r.Str(1)), "%s has a character that is not in %s", r.Shown(0), r.Shown(1))
	}
	return text, nil
}
