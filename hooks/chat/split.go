package chat

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/kballard/go-shellquote"
)

// MaxText is the most that may follow a chat command, in bytes: room for three
// notes of the largest size.
const MaxText = 256 << 10

// These stand in for characters that are text rather than quoting, while the text is split.
const (
	plainApostrophe = '\x00'
	plainBackslash  = '\x01'
)

// Split breaks typed text into words by a shell's quoting rules, with nothing
// expanded or run. People also type prose here, so the apostrophe of "what's"
// and the backslashes of a Windows path stay as they are.
func Split(text string) ([]string, error) {
	if len(text) > MaxText {
		return nil, fmt.Errorf("the command is longer than %d KiB. Shorten it", MaxText>>10)
	}
	text = strings.NewReplacer("\r\n", "\n", string(plainApostrophe), "", string(plainBackslash), "").Replace(text)
	words, err := shellquote.Split(hideLiterals(text, !opensSingleQuote(text)))
	if err != nil {
		words, err = shellquote.Split(hideLiterals(text, true))
	}
	if err != nil {
		words = strings.Fields(text)
		// In prose, and after a number as in 27", a lone mark is text.
		opensQuote := func(word string) bool { return word[0] == '"' || strings.Contains(word, `="`) }
		if slices.ContainsFunc(words, isFlag) && slices.ContainsFunc(words, opensQuote) {
			return nil, errors.New(`a quotation mark is not closed. Close it, or write \" for the mark itself`)
		}
	}
	restore := strings.NewReplacer(string(plainApostrophe), "'", string(plainBackslash), `\`)
	for i, word := range words {
		words[i] = restore.Replace(word)
	}
	return words, nil
}

func opensSingleQuote(text string) bool {
	return strings.Contains(text, `\'`) || strings.Contains(text, "='") ||
		slices.ContainsFunc(strings.Fields(text), func(word string) bool { return word[0] == '\'' })
}

func hideLiterals(text string, everyApostrophe bool) string {
	runes := []rune(" " + text + "\x00") // so that each has two neighbours
	inWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	for i := 1; i < len(runes)-1; i++ {
		switch before, after := runes[i-1], runes[i+1]; {
		case runes[i] == '\'' && (everyApostrophe || inWord(before) && inWord(after)):
			runes[i] = plainApostrophe
		case runes[i] == '\\' && after == '\\':
			i++
		case runes[i] == '\\' && !strings.ContainsRune("\"'$` \n", after):
			runes[i] = plainBackslash
		}
	}
	return string(runes[1 : len(runes)-1])
}
