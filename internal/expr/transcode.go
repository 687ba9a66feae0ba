package expr

import (
	"errors"

	"github.com/tenon-sql/tenon/internal/expr/charset"
)

// transcode computes both encode and decode.
func transcode(r *row, encoding bool) ([]byte, error) {
	set, err := r.charset.get(r.str(1), func(name string) (*charset.Charset, error) {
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
		return nil, r.fail("INVALID_PARAMETER_VALUE.CHARSET", "%s is not one of %s; %v", r.shown(1), charset.StandardNames, err)
	}
	var text []byte
	var ok bool
	if encoding {
		if text = r.room; len(r.str(0)) > longestCopied {
			if text, err = r.reserve(text, int64(countChars(r.str(0))*set.Narrowest())); err != nil {
				return nil, err
			}
		}
		text, ok = set.Encode(text, r.str(0))
	} else {
		text, ok = set.Decode(r.room, r.bytes(0))
	}
	if !ok && !r.Mode.ReplaceMiscoded {
		return nil, r.fail("MALFORMED_CHARACTER_CODING", "%s has a character that is not in %s", r.shown(0), r.shown(1))
	}
	return text, nil
}
