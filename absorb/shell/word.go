package shell

import (
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// maxValue keeps variables that repeat one another from growing without bound.
const maxValue = 4096

// assign remembers the variables that are certainly set to a known value.
func (w *walker) assign(assignments []*syntax.Assign, step Step) {
	for _, assignment := range assignments {
		if assignment.Name == nil || assignment.Naked {
			continue
		}
		value := Unknown
		if assignment.Value != nil && !assignment.Append && !step.Conditional {
			value = w.expand(assignment.Value)
		}
		if value == Unknown || len(value) > maxValue {
			delete(w.variables, assignment.Name.Value)
			continue
		}
		if w.variables == nil {
			w.variables = map[string]string{}
		}
		w.variables[assignment.Name.Value] = value
	}
}

// expand returns a word's value, or Unknown.
func (w *walker) expand(word *syntax.Word) string {
	text := word.Lit()
	if text != "" && !strings.ContainsAny(text, `\~`) {
		return text
	}
	// Expanding a tilde would look up users.
	if strings.HasPrefix(text, "~") || !w.isKnown(word) {
		return Unknown
	}
	// The empty quotes stop tilde expansion; without ReadDir nothing is globbed.
	quoted := &syntax.Word{Parts: append([]syntax.WordPart{&syntax.SglQuoted{}}, word.Parts...)}
	config := &expand.Config{Env: expand.FuncEnviron(func(name string) string { return w.variables[name] })}
	var fields []string
	for field, err := range expand.FieldsSeq(config, quoted) {
		fields = append(fields, field)
		if err != nil || len(fields) > 1 {
			return Unknown
		}
	}
	return strings.Join(fields, "")
}

// isKnown reports a word made only of text and of plain uses of known variables.
func (w *walker) isKnown(word *syntax.Word) bool {
	known := true
	syntax.Walk(word, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.ParamExp:
			known = known && node.Param != nil && w.variables[node.Param.Value] != "" && isPlainUse(node)
		case *syntax.CmdSubst, *syntax.ArithmExp, *syntax.ProcSubst:
			known = false
		}
		return known
	})
	return known
}

// isPlainUse is true of $name and ${name}.
func isPlainUse(use *syntax.ParamExp) bool {
	length := int(use.End().Offset() - use.Pos().Offset())
	return length == len("$"+use.Param.Value) || length == len("${"+use.Param.Value+"}")
}

// hereDocument returns the literal text of a here-document, which is nil if it is empty.
func hereDocument(word *syntax.Word) string {
	if word == nil {
		return ""
	}
	var text strings.Builder
	for _, part := range word.Parts {
		if literal, ok := part.(*syntax.Lit); ok {
			text.WriteString(literal.Value)
		}
	}
	return text.String()
}
