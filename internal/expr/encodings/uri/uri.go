// Package uri cuts a URI into its parts as Java's URI does. Unlike net/url it decodes nothing, and takes an odd authority to have no host.
package uri

import (
	"net/netip"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Part is a part of the text, which may be there though it is empty.
type Part struct {
	Text    string
	Present bool
}

// URI is the parts of one. File is the path with the query.
type URI struct{ Scheme, Authority, User, Host, Path, File, Query, Fragment Part }

// The signs that each part may have, beside letters, digits, escapes and those of unreserved.
const (
	unreserved    = "_-!.~'()*"
	userSigns     = ";:&=+$,"
	registrySigns = userSigns + "@"
	pathSigns     = registrySigns + "/"
	querySigns    = pathSigns + "?[]"
)

func isLetter(c byte) bool       { return c|0x20-'a' < 26 }
func isAlphanumeric(c byte) bool { return isLetter(c) || c-'0' <= 9 }
func isHex(c byte) bool          { return c-'0' <= 9 || c|0x20-'a' < 6 }

// hasOnly reports whether s is made of letters, digits and some signs.
func hasOnly(s, signs string) bool {
	for _, c := range []byte(s) {
		if !isAlphanumeric(c) && strings.IndexByte(signs, c) < 0 {
			return false
		}
	}
	return true
}

// fits reports whether s has only what any part may have, and some signs.
func fits(s, signs string) bool {
	for i, c := range s {
		switch {
		case c >= utf8.RuneSelf:
			if unicode.In(c, unicode.Z, unicode.Cc) {
				return false
			}
		case c == '%':
			if i+2 >= len(s) || !isHex(s[i+1]) || !isHex(s[i+2]) {
				return false
			}
		case !isAlphanumeric(byte(c)) && !strings.ContainsRune(unreserved, c) && !strings.ContainsRune(signs, c):
			return false
		}
	}
	return true
}

// Parse cuts s, and reports whether it is a URI.
func Parse(s string) (u URI, ok bool) {
	if s, u.Fragment.Text, u.Fragment.Present = strings.Cut(s, "#"); !fits(u.Fragment.Text, querySigns) {
		return u, false
	}
	if end := strings.IndexAny(s, ":/?"); end >= 0 && s[end] == ':' {
		if !isLetter(s[0]) || !hasOnly(s[:end], "+-.") {
			return u, false
		}
		if u.Scheme, s = (Part{s[:end], true}), s[end+1:]; !strings.HasPrefix(s, "/") {
			return u, s != "" && fits(s, querySigns)
		}
	}
	if rest, hasAuthority := strings.CutPrefix(s, "//"); hasAuthority {
		end := strings.IndexAny(rest, "/?")
		if end < 0 {
			end = len(rest)
		}
		if s = rest[end:]; rest == "" && !u.Fragment.Present || end > 0 && !u.readAuthority(rest[:end]) {
			return u, false
		}
	}
	u.File, u.Path.Present = Part{s, true}, true
	u.Path.Text, u.Query.Text, u.Query.Present = strings.Cut(s, "?")
	return u, fits(u.Path.Text, pathSigns) && fits(u.Query.Text, querySigns)
}

func (u *URI) readAuthority(s string) bool {
	u.Authority = Part{s, true}
	var user Part
	host := s
	if before, after, found := strings.Cut(s, "@"); found {
		user, host = Part{before, true}, after
	}
	port := ""
	if colon := strings.LastIndexByte(host, ':'); colon > strings.LastIndexByte(host, ']') {
		host, port = host[:colon], host[colon+1:]
	}
	if fits(user.Text, userSigns) && isHost(host) && isPort(port) {
		u.User, u.Host = user, Part{host, true}
		return true
	}
	return fits(s, registrySigns)
}

func isPort(s string) bool {
	if s == "" {
		return true
	}
	_, err := strconv.ParseUint(s, 10, 31)
	return err == nil
}

func isHost(s string) bool {
	if inner, bracketed := strings.CutPrefix(s, "["); bracketed {
		inner, closed := strings.CutSuffix(inner, "]")
		address, err := netip.ParseAddr(inner)
		return closed && err == nil && address.Is6() && hasOnly(address.Zone(), "_.")
	}
	labels, bytes, last := 0, 0, ""
	for last = range strings.SplitSeq(strings.TrimSuffix(s, "."), ".") {
		if labels++; last == "" || !hasOnly(last, "-") || last[0] == '-' || last[len(last)-1] == '-' {
			return false
		} else if !isLetter(last[0]) {
			if _, err := strconv.ParseUint(last, 10, 8); err == nil {
				bytes++
			}
		}
	}
	return labels == 1 || isLetter(last[0]) || labels == 4 && bytes == 4 && !strings.HasSuffix(s, ".")
}
