// Fit writes the weights with which sentences are scored:
//
//	go run ./cmd/fit FOLDER > weights.txt && mv weights.txt rank/sentence
//
// FOLDER holds labelled sessions, as docs/digests.md describes. On standard error
// it reports how well each repository's sessions do with weights fitted without them.
package main

import (
	"fmt"
	"io"
	"os"
	"slices"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: fit FOLDER")
		os.Exit(2)
	}
	if err := run(os.Args[1], os.Stdout, os.Stderr); err != nil {
		fmt.Fprintln(os.Stderr, "fit:", err)
		os.Exit(1)
	}
}

func run(folder string, table, report io.Writer) error {
	scratch, err := os.MkdirTemp("", "fit")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	sessions, err := load(folder, scratch)
	if err != nil {
		return err
	}
	var repos []string
	for _, s := range sessions {
		defer s.Close()
		repos = append(repos, s.Repo)
	}
	slices.Sort(repos)

	var total tally
	for _, repo := range slices.Compact(repos) {
		var others, own []*labelled
		for _, s := range sessions {
			if s.Repo == repo {
				own = append(own, s)
			} else {
				others = append(others, s)
			}
		}
		weights := fit(others)
		fmt.Fprintf(report, "%-28s %s\n", repo, evaluate(own, weights, &total))
	}
	fmt.Fprintf(report, "%-28s %s\n", "each left out in turn", total)
	weights := fit(sessions)
	fmt.Fprintf(report, "%-28s %s\n", "none left out", evaluate(sessions, weights, new(tally)))
	_, err = fmt.Fprint(table, weights)
	return err
}
