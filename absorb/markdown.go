package absorb

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"session-absorb/absorb/atomicfile"
	"session-absorb/absorb/generated"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
	"session-absorb/absorb/termtext"
)

// Markdown is the target that writes HANDOFF.md, for a tool of any kind.
const Markdown session.Source = "markdown"

type markdownPage struct{ digest string }

func (*markdownPage) Accepts(string) provider.Accepts { return provider.Accepts{Characters: 60_000} }

func (m *markdownPage) Import(_ context.Context, s *session.Session, scratch string) (provider.Imported, error) {
	path := filepath.Join(cmp.Or(scratch, s.Cwd), "HANDOFF.md")
	if err := requireOwnPage(filepath.Join(s.Cwd, "HANDOFF.md")); err != nil {
		return provider.Imported{}, err
	}
	var page strings.Builder
	page.WriteString("<!-- " + generated.Mark + " -->\n" + m.digest + "\n# The conversation\n")
	for _, turn := range s.Turns[:len(s.Turns)-1] { // the last only answers the closing note
		fmt.Fprintf(&page, "\n**%s**\n%s\n", turn.Role, termtext.Quote(turn.Text))
	}
	atomicfile.RemoveAbandoned(filepath.Dir(path), ".")
	return provider.Imported{Path: path}, atomicfile.Publish(path, func(out io.Writer) error {
		_, err := io.WriteString(out, generated.WithChecksum(page.String()))
		return err
	})
}

func requireOwnPage(path string) error {
	info, err := os.Lstat(path)
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	if err == nil && info.Mode().IsRegular() {
		if content, _ := os.ReadFile(path); generated.IsUnedited(string(content)) {
			return nil
		}
	}
	return fmt.Errorf("%s was not written by session-absorb, or has been edited, and was left as it is. "+
		"Move it away, or choose another folder with --target-cwd", path)
}
