package types

import (
	"slices"
	"strings"
)

// Collation says which strings are equal, and how they are ordered. It is a base and some modifiers, and zero is UTF8_BINARY.
// Its number may change between versions, so only its name is ever stored.
type Collation uint32

// The bases that have no locale. Those that have one follow Unicode.
const (
	UTF8Binary Collation = iota
	UTF8Lowercase
	// Indeterminate is the collation of a mix of two implicit ones. Such strings can be passed on, but not compared.
	Indeterminate
	// StatedBinary is UTF8_BINARY where a declared type names it, so that no default takes its place. Plain removes it.
	StatedBinary
	Unicode
)

// The modifiers. Only TrimRight goes with a base that comes before Unicode.
const (
	IgnoreCase Collation = 1 << (16 + iota)
	IgnoreAccents
	TrimRight
)

var baseNames = [...]string{"UTF8_BINARY", "UTF8_LCASE", "null", "UTF8_BINARY", "UNICODE"}

// locales has the locales that Spark names.
var locales = [...]string{
	"af", "am", "ar", "ar_SAU", "as", "az", "be", "bg", "bn", "bo", "br", "bs", "bs_Cyrl", "ca", "ceb", "chr", "cs", "cy", "da", "de", "de_AUT",
	"dsb", "dz", "ee", "el", "en", "en_USA", "eo", "es", "et", "fa", "fa_AFG", "ff", "ff_Adlm", "fi", "fil", "fo", "fr", "fr_CAN", "fy", "ga",
	"gl", "gu", "ha", "haw", "he", "he_ISR", "hi", "hr", "hsb", "hu", "hy", "id", "id_IDN", "ig", "is", "it", "ja", "ka", "kk", "kl", "km",
	"kn", "ko", "kok", "ku", "ky", "lb", "lij", "lkt", "ln", "lo", "lt", "lv", "mk", "ml", "mn", "mr", "ms", "mt", "my", "nb", "nb_NOR", "ne",
	"nl", "nn", "no", "nso", "om", "or", "pa", "pa_Guru", "pa_Guru_IND", "pl", "ps", "pt", "ro", "ru", "sa", "se", "si", "sk", "sl", "smn",
	"sq", "sr", "sr_Cyrl", "sr_Cyrl_BIH", "sr_Cyrl_MNE", "sr_Cyrl_SRB", "sr_Latn", "sr_Latn_BIH", "sr_Latn_SRB", "st", "sv", "sw", "ta", "te",
	"th", "tk", "tn", "to", "tr", "ug", "uk", "ur", "uz", "vi", "wae", "wo", "xh", "yi", "yo", "zh", "zh_Hans", "zh_Hans_CHN", "zh_Hans_SGP",
	"zh_Hant", "zh_Hant_HKG", "zh_Hant_MAC", "zh_Hant_TWN", "zu",
}

// BaseCollations lists the collations that have a name without modifiers.
func BaseCollations() []Collation {
	bases := []Collation{UTF8Binary, UTF8Lowercase}
	for i := range Collation(len(locales) + 1) {
		bases = append(bases, Unicode+i)
	}
	return bases
}

// Base returns c without its modifiers.
func (c Collation) Base() Collation { return c & (IgnoreCase - 1) }

// IsBinary reports whether equality and order are by bytes.
func (c Collation) IsBinary() bool { return c == UTF8Binary || c == StatedBinary }

// IsLowercase reports whether c is UTF8_LCASE, with or without RTRIM.
func (c Collation) IsLowercase() bool { return c.Base() == UTF8Lowercase }

// IsICU reports whether c follows the Unicode Collation Algorithm.
func (c Collation) IsICU() bool { return c.Base() >= Unicode }

// IgnoresCase reports whether c is UTF8_LCASE or has CI.
func (c Collation) IgnoresCase() bool { return c&IgnoreCase != 0 || c.IsLowercase() }

// IgnoresAccents reports whether c has AI.
func (c Collation) IgnoresAccents() bool { return c&IgnoreAccents != 0 }

// TrimsRight reports whether spaces at the end of a string do not count.
func (c Collation) TrimsRight() bool { return c&TrimRight != 0 }

// Locale returns a locale as Spark spells it, such as sr_Cyrl_SRB. It is empty for UNICODE and the UTF8 collations.
func (c Collation) Locale() string {
	if c.Base() <= Unicode {
		return ""
	}
	return locales[c.Base()-Unicode-1]
}

// String returns Spark's normal form of the name.
func (c Collation) String() string {
	parts := []string{c.Locale()}
	if parts[0] == "" {
		parts[0] = baseNames[c.Base()]
	}
	for i, modifier := range [...]string{"CI", "AI", "RTRIM"} {
		if c&(IgnoreCase<<i) != 0 {
			parts = append(parts, modifier)
		}
	}
	return strings.Join(parts, "_")
}

// Collated returns STRING COLLATE c.
func Collated(c Collation) Type { return Type{Kind: KindString, Collation: c} }

// HasCollation reports whether a string in t, at any depth, is compared other than by its bytes.
func (t Type) HasCollation() bool {
	for i := range t.Fields {
		if t.Fields[i].Type.HasCollation() {
			return true
		}
	}
	return !t.Collation.IsBinary()
}

// MapStrings returns t with each string type in it, at any depth, replaced.
func (t Type) MapStrings(replace func(Type) Type) Type {
	if t.Kind == KindString {
		return replace(t)
	}
	t.Fields = slices.Clone(t.Fields)
	for i, f := range t.Fields {
		t.Fields[i].Type = f.Type.MapStrings(replace)
	}
	return t
}

// WithCollation returns t with c for each string in it.
func (t Type) WithCollation(c Collation) Type {
	return t.MapStrings(func(s Type) Type {
		s.Collation = c
		return s
	})
}

// WithDefaultCollation returns a declared type with c for each STRING in it that names no collation, and without StatedBinary.
func (t Type) WithDefaultCollation(c Collation) Type {
	return t.MapStrings(func(s Type) Type {
		if s.Collation == UTF8Binary && s.Fit == AnyLength {
			s.Collation = c
		}
		if s.Collation == StatedBinary {
			s.Collation = UTF8Binary
		}
		return s
	})
}
