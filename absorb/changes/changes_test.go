package changes

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"session-absorb/absorb/session"
)

func describe(script string, status session.Status, output string) string {
	var parts []string
	call := &session.Call{Kind: session.CommandTool, Subject: script, Status: status, Output: session.Inline(output)}
	for _, change := range Of(call, "/p") {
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
		"perl -0pi -e 's/a/b/' a.go":           "m /p/a.go",
		"perl -Mstrict -e 'print 1' a.go":      "",
		"gofmt -w a.go; gofmt -l b.go":         "m /p/a.go",
		"npx prettier --write src/a.ts":        "m /p/src/a.ts",
		"git -C sub mv a.go b.go":              "r /p/sub/b.go /p/sub/a.go",
		"git checkout main -- a.go":            "m /p/a.go",
		"git checkout -- a.go; git checkout b": "",
		`bash -lc 'cd a && rm x'; rm y`:        "d /p/a/x, d /p/y",
		`D=lib; rm "$D/a" ${D}/b ${D:-c}`:      "d /p/lib/a, d /p/lib/b",
		"if true; then rm a; fi":               "",
		"git apply <<'E'\n--- a/x.go\n+++ b/x.go\n@@\n--- /dev/null\n+++ b/y.go\nE": "m /p/x.go, a /p/y.go",
		"rm 'unclosed": "",
	} {
		if got := describe(script, session.Succeeded, ""); got != want {
			t.Errorf("%s: got %q, want %q", script, got, want)
		}
	}
}

func TestEditsWhoseFilesCannotBeNamed(t *testing.T) {
	for script, want := range map[string]bool{
		"sed -i s/a/b/ *.go":                        true,
		"for f in a b; do sed -i s/a/b/ $f; done":   true,
		"grep -l a -r . | xargs perl -pi -e s/a/b/": true,
		"find . -name '*.go' -exec gofmt -w {} +":   true,
		"git apply fix.patch":                       true,
		"patch -p1 < fix.patch":                     true,
		"cargo fmt":                                 true,
		"mise run fmt":                              true,
		"npm run lint -- --fix":                     true,
		"black .":                                   true,
		"go generate ./...":                         true,
		"python scripts/codemod.py":                 true,
		"python3 - <<E\nopen(p, 'w').write(s)\nE":   true,
		"python3 -c 'print(open(p).read())'":        false,
		"git apply --check fix.patch":               false,
		"cargo fmt --check":                         false,
		"npm run format:check":                      false,
		"git commit -m fix":                         false,
		"grep -rn format .":                         false,
		"go test ./gen/... > $LOG":                  false,
		"cd /tmp/try && cargo fmt":                  false,
	} {
		steps := Steps(&session.Call{Kind: session.CommandTool, Subject: script, Status: session.Succeeded}, "/p")
		got := slices.ContainsFunc(steps, func(step Step) bool { return step.Unlisted })
		if got != want || got && !MayChangeFiles(script) {
			t.Errorf("%s: unlisted is %v, and MayChangeFiles %v", script, got, MayChangeFiles(script))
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
