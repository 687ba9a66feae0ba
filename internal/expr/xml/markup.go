package xml

import (
	"fmt"
	"strconv"
	"unicode"
	"unicode/utf8"
)

// markup writes tags and texts, with their escapes and indentation.
type markup struct {
	indent      string
	checksNames bool

	text  []byte
	fault error
	depth int
	// inTag says that the last tag may still get attributes, and hasChildren that the open element has an element within it.
	inTag, hasChildren bool
}

func (m *markup) begin(room []byte) {
	m.text, m.fault, m.depth, m.inTag, m.hasChildren = room, nil, 0, false, false
}

func (m *markup) fail(format string, args ...any) {
	if m.fault == nil {
		m.fault = fmt.Errorf(format, args...)
	}
}

func (m *markup) endTag() {
	if m.inTag {
		m.text, m.inTag = append(m.text, '>'), false
	}
}

func (m *markup) newLine() {
	if m.indent != "" {
		m.text = append(m.text, '\n')
		for range m.depth {
			m.text = append(m.text, m.indent...)
		}
	}
}

func (m *markup) open(name string) {
	if m.endTag(); m.depth > 0 {
		m.newLine()
	}
	m.text = append(m.text, '<')
	m.name(name)
	m.depth, m.inTag, m.hasChildren = m.depth+1, true, false
}

func (m *markup) close(name string) {
	if m.depth--; m.hasChildren {
		m.newLine()
	}
	if m.inTag {
		m.text = append(m.text, "/>"...)
	} else {
		m.text = append(append(append(m.text, "</"...), name...), '>')
	}
	m.inTag, m.hasChildren = false, true
}

func (m *markup) name(name string) {
	if m.text = append(m.text, name...); m.checksNames && !isName(name) {
		m.fail("%q is not a name in XML; the option validateName turns this check off", name)
	}
}

func isName(name string) bool {
	for i, r := range name {
		if !unicode.IsLetter(r) && r != '_' && (i == 0 || !unicode.IsDigit(r) && !unicode.IsMark(r) && r != '-' && r != '.' && r != '·') {
			return false
		}
	}
	return name != ""
}

func (m *markup) attribute(name, value string) {
	if !m.inTag {
		m.fail("the attribute %s comes after the content of its element", name)
	}
	m.text = append(m.text, ' ')
	m.name(name)
	m.text = append(m.text, `="`...)
	m.escape(value, true)
	m.text = append(m.text, '"')
}

func (m *markup) characters(text string) {
	m.endTag()
	m.escape(text, false)
}

func (m *markup) escape(text string, inAttribute bool) {
	for i, r := range text {
		switch {
		case r == '<':
			m.text = append(m.text, "&lt;"...)
		case r == '&':
			m.text = append(m.text, "&amp;"...)
		case r == '"' && inAttribute:
			m.text = append(m.text, "&quot;"...)
		case r == '>' && !inAttribute && (i == 0 || text[i-1] == ']'): // It might end a ]]>.
			m.text = append(m.text, "&gt;"...)
		case r < ' ' && r != '\t' && r != '\n' && r != '\r', r == 0xfffe, r == 0xffff:
			m.fail("XML cannot hold the character %U", r)
		case r == '\r', r < ' ' && inAttribute, r >= 0x7f && r <= 0x9f && !inAttribute:
			m.text = append(strconv.AppendInt(append(m.text, "&#x"...), int64(r), 16), ';')
		default:
			m.text = utf8.AppendRune(m.text, r)
		}
	}
}
