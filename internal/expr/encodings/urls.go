package encodings

import (
	"net/url"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/wellformed"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/encodings/uri"
	"github.com/tenon-sql/tenon/internal/expr/javaregex"
	"github.com/tenon-sql/tenon/internal/expr/param"
	"github.com/tenon-sql/tenon/internal/logical"
)

// URLFunctions lists the functions of URLs.
func URLFunctions() []expr.Scalar {
	ofString, ofURL := expr.Returns(types.String, param.String), expr.Returns(types.String, param.String, param.String, param.String.Maybe())
	return []expr.Scalar{
		{Usage: "url_encode(s)", Summary: "s as a form encodes it.", Resolve: ofString, Kernel: expr.Texts(encodeURL), Traits: logical.Safe | logical.MayBeNull},
		{Usage: "url_decode(s)", Summary: "The inverse of url_encode.", Resolve: ofString, Kernel: expr.NewStrs(decodeURL), Traits: logical.MayBeNull},
		{Usage: "try_url_decode(s)", Summary: "url_decode, or NULL for a malformed value.", Resolve: ofString, Kernel: expr.NewStrs(decodeURL), Traits: logical.Trying},
		{Usage: "parse_url(url, part[, key])", Summary: "The PROTOCOL, AUTHORITY, USERINFO, HOST, PATH, FILE, QUERY or REF of a URL, or one key of its QUERY.",
			Resolve: ofURL, Kernel: partsOfURLs, Traits: logical.MayBeNull},
		{Usage: "try_parse_url(url, part[, key])", Summary: "parse_url, or NULL for a malformed URL.", Resolve: ofURL, Kernel: partsOfURLs, Traits: logical.Trying},
	}
}

func encodeURL(r *expr.Row) ([]byte, error) {
	const digits = "0123456789ABCDEF"
	text := r.Room
	for _, c := range []byte(wellformed.String(r.Str(0))) {
		switch {
		case r.Overruns(text):
			return nil, r.TooLarge()
		case c|0x20-'a' < 26, c-'0' <= 9, strings.IndexByte(".-*_", c) >= 0:
			text = append(text, c)
		case c == ' ':
			text = append(text, '+')
		default:
			text = append(text, '%', digits[c>>4], digits[c&15])
		}
	}
	return text, nil
}

func decodeURL(r *expr.Row) (string, error) {
	decoded, err := url.QueryUnescape(r.Str(0))
	if err != nil {
		return "", r.Fail(diag.CannotDecodeURL.With(r.Shown(0).Bare()), "%s has a %% without two hexadecimal digits", r.Shown(0))
	}
	return wellformed.String(decoded), nil
}

func partsOfURLs(s *expr.Site) expr.Kernel {
	var keys expr.ParseCache[*javaregex.Regex]
	return expr.Strs(func(r *expr.Row) (string, error) {
		keyed := len(r.Vectors) == 3
		if keyed && r.Str(1) != "QUERY" {
			return "", expr.ErrNull
		}
		u, ok := uri.Parse(r.Str(0))
		if !ok {
			return "", r.Invalid(diag.InvalidURL.With(r.Shown(0).Bare()), "%s is not a URL; try_parse_url gives NULL instead", r.Shown(0))
		}
		part := partOf(&u, r.Str(1))
		if !part.Present {
			return "", expr.ErrNull
		} else if keyed {
			return queryValue(r, part.Text, &keys)
		}
		return part.Text, nil
	})(s)
}

func partOf(u *uri.URI, name string) uri.Part {
	switch name {
	case "PROTOCOL":
		return u.Scheme
	case "AUTHORITY":
		return u.Authority
	case "USERINFO":
		return u.User
	case "HOST":
		return u.Host
	case "PATH":
		return u.Path
	case "FILE":
		return u.File
	case "QUERY":
		return u.Query
	case "REF":
		return u.Fragment
	}
	return uri.Part{}
}

// queryValue finds the value of a key, which Spark takes for a regular expression.
func queryValue(r *expr.Row, query string, keys *expr.ParseCache[*javaregex.Regex]) (string, error) {
	key := r.Str(2)
	if !strings.ContainsAny(key, `\.+*?()|[]{}^$&=`) {
		for pair := range strings.SplitSeq(query, "&") {
			if name, value, ok := strings.Cut(pair, "="); ok && name == key {
				return value, nil
			}
		}
		return "", expr.ErrNull
	}
	value, missing := "", expr.ErrNull
	regex, err := keys.Get(key, func(key string) (*javaregex.Regex, error) { return javaregex.Compile("(&|^)" + key + "=([^&]*)") })
	if err == nil {
		err = regex.Each(r.Limits.Context, query, func(m *javaregex.Match) bool {
			if regex.Groups >= 2 { // a key may quote the rest
				value, missing = m.Group(2), nil
			}
			return false
		})
	}
	if err != nil && !r.Limits.Cancelled() {
		return "", r.Fail(diag.InvalidRegex.With("key", r.Name, r.Shown(2)), "the key %s is a regular expression, which cannot be used: %v", r.Shown(2), err)
	}
	return value, missing
}
