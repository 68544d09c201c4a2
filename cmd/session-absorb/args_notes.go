package main

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/urfave/cli/v2"
	"github.com/xrash/smetrics"

	"session-absorb/handoff"
)

// joinNotes makes one argument of each note that was typed without quotes, as in
// "handoff --pending finish the test". A note runs up to the command's next flag.
func joinNotes(command *cli.Command, args []string) []string {
	if command.Name != "handoff" && command.Name != "ack" {
		return args
	}
	var joined []string
	hasID := false
	for len(args) > 0 {
		word := args[0]
		flag, valued := flagNamed(command, word)
		if word == "--" {
			return append(joined, args...)
		}
		if flag != nil {
			joined = append(joined, word)
			args = args[1:]
		}
		isNote := valued && slices.Contains([]string{"done", "pending", "blocked", "note"}, nameOf(flag))
		isProse := flag == nil && command.Name == "handoff"
		switch {
		case len(args) == 0 || flag != nil && (!valued || isFlagOf(command, args[0])):
		case isNote && command.Name == "ack" && !hasID && endsInID(args):
			joined = append(joined, args[0])
			args = args[1:]
		case isNote || isProse:
			length := noteLength(command, args)
			joined = append(joined, strings.Join(args[:length], " "))
			args = args[length:]
		default:
			hasID = hasID || flag == nil
			joined = append(joined, args[0])
			args = args[1:]
		}
	}
	return joined
}

// endsInID reports "thanks 3", of which only the first word is the note.
func endsInID(args []string) bool {
	if len(args) < 2 || len(args) > 2 && !looksLikeFlag(args[2]) {
		return false
	}
	_, err := handoff.ParseID(args[1])
	return err == nil
}

// noteLength counts the words of the note that starts args.
func noteLength(command *cli.Command, args []string) int {
	wasQuoted := strings.ContainsFunc(args[0], unicode.IsSpace)
	if wasQuoted || looksLikeFlag(args[0]) || args[0] == "-h" {
		return 1
	}
	for i, word := range args {
		if command.Name == "handoff" && isMentioned(command, args[i:]) {
			continue
		}
		// After two words, "--watch" is part of the sentence. "--pendng" is still a mistake.
		if word == "--" || looksLikeFlag(word) && (i < 2 || resemblesFlagOf(command, word)) {
			return max(i, 1)
		}
	}
	return len(args)
}

// isMentioned reports that args start with one of the command's flags which the note
// speaks of, as in "add a --dry-run flag": the next word cannot be its value.
func isMentioned(command *cli.Command, args []string) bool {
	if len(args) < 2 || !isFlagOf(command, args[0]) || strings.HasPrefix(args[1], "-") {
		return false
	}
	flag, valued := flagNamed(command, args[0])
	if _, isCount := flag.(*cli.IntFlag); isCount && valued {
		_, err := strconv.Atoi(args[1])
		return err != nil
	}
	return !flag.(cli.DocGenerationFlag).TakesValue()
}

func resemblesFlagOf(command *cli.Command, word string) bool {
	name, _, _ := strings.Cut(strings.TrimPrefix(word, "--"), "=")
	return name == "help" || slices.ContainsFunc(command.Flags, func(flag cli.Flag) bool {
		return smetrics.JaroWinkler(name, nameOf(flag), 0.7, 4) > 0.9
	})
}
