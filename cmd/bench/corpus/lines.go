package corpus

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
)

// lines appends a draft's records to the file at its Path.
type lines struct {
	*draft
	file    *os.File
	buffer  *bufio.Writer
	written int64
	err     error
}

// openLines keeps its error for close, as the writes do.
func openLines(d *draft) *lines {
	l := &lines{draft: d}
	l.err = os.MkdirAll(filepath.Dir(d.Path), 0o700)
	if l.err == nil {
		l.file, l.err = os.OpenFile(d.Path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	}
	l.buffer = bufio.NewWriterSize(l.file, 64<<10)
	return l
}

func (l *lines) add(format string, values ...any) {
	size, _ := fmt.Fprintf(l.buffer, format+"\n", values...) // Flush returns the error
	l.written += int64(size)
	l.Bytes += int64(size)
}

// beside writes a whole file in the transcript's folder.
func (l *lines) beside(name, format string, values ...any) {
	path := filepath.Join(filepath.Dir(l.Path), name)
	l.fail(os.WriteFile(path, fmt.Appendf(nil, format, values...), 0o600))
}

func (l *lines) fail(err error) { l.err = errors.Join(l.err, err) }

func (l *lines) close() error {
	l.fail(errors.Join(l.buffer.Flush(), l.file.Close()))
	if l.err != nil || l.end.IsZero() {
		return l.err
	}
	return os.Chtimes(l.Path, l.end, l.end)
}

// lastMatch returns the group of the last match near the end of a file.
func lastMatch(path, pattern string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	_, _ = file.Seek(-256<<10, io.SeekEnd) // a shorter file is read from its start
	tail, err := io.ReadAll(file)
	if err != nil {
		return "", err
	}
	matches := regexp.MustCompile(pattern).FindAllSubmatch(tail, -1)
	if matches == nil {
		return "", fmt.Errorf("cannot continue %s: its end has no %s", path, pattern)
	}
	return string(matches[len(matches)-1][1]), nil
}
