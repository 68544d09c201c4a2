package changes

import (
	"path/filepath"
	"strings"
	"testing"

	"session-absorb/absorb/session"
)

func describe(script string, status session.Status, output string) string {
	var parts []string
	for _, change := range Of(&session.Call{Kind: session.CommandTool, Subject: script, Status: status, Output: session.Inline(output)}, "/p") {
		parts = append(parts, strings.TrimSpace(string(change.Operation[:1])+" "+change.Path+" "+change.From))
	}
	return filepath.ToSlash(strings.Join(parts, ", "))
}

func TestChangesOfCommandsThatSucceeded(t *testing.T) {
	for script, want := range map[string]string{
		`rm -f a "b c"`:                        "d /p/a, d /p/b c",
		"cd sub && sudo mv a.go ../lib/":       "r /p/lib/a.go /p/sub/a.go",
		"git rm a; git rm --cached b":          "d /p/a",
		"cat > a.go <<EOF\nrm b\nEOF":          "m /p/a.go",
		"sed -i -e s/a/b/ -e s/c/d/ a b":       "m /p/a, m /p/b",
		"cp a b | tee /tmp/log >/dev/null":     "a /p/b",
		`echo "rm a"; rm $FILE *.o ~/x $(pwd)`: "",
		"test -f a || touch a":                 "",
		"(cd a && rm x); rm y":                 "d /p/a/x, d /p/y",
		"pushd a; rm x; popd; rm y":            "d /p/a/x",
		"cd $D && rm ../x /p/y; cd; rm z":      "d /p/y",
		"cd a; cd -; rm x; cd /p/b; rm y":      "d /p/b/y",
		"{ echo a; echo b; } > c":              "m /p/c",
		"for i in 1 2; do echo; done >> c":     "m /p/c",
		"sed -E -i '' s/a/b/ c; sed -n 1p d":   "m /p/c",
		"touch -d yesterday a":                 "m /p/a",
		"cp -t lib a b":                        "a /p/lib/a, a /p/lib/b",
		"mv Makefile.new Makefile; mv a.go b":  "r /p/Makefile /p/Makefile.new, r /p/b/a.go /p/a.go",
		"rm 'unclosed":                         "",
	} {
		if got := describe(script, session.Succeeded, ""); got != want {
			t.Errorf("%s: got %q, want %q", script, got, want)
		}
	}
}

func TestChangesOfCommandsThatFailed(t *testing.T) {
	for _, c := range []struct{ script, output, want string }{
		{"rm a && go test", "FAIL", "d /p/a"},
		{"go test && rm a && echo", "FAIL", ""},
		{"rm a && go test", "rm: cannot remove", ""},
		{"rm a", "", ""},
	} {
		if got := describe(c.script, session.Failed, c.output); got != c.want {
			t.Errorf("%s: got %q, want %q", c.script, got, c.want)
		}
	}
	if got := describe("rm a", session.Refused, ""); got != "" {
		t.Errorf("a refused command changed %s", got)
	}
}

func FuzzOf(f *testing.F) {
	f.Add("cd a && (timeout 5 mv b{1,2} c/ || rm -- \"$d\") >e")
	f.Add("rm " + strings.Repeat("$(", 9000))
	f.Fuzz(func(t *testing.T, script string) {
		if got := describe(script, session.Succeeded, ""); strings.ContainsAny(got, "\x00*") {
			t.Errorf("%q is not a real path", got)
		}
	})
}
