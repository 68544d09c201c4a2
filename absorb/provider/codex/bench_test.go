package codex_test

import (
	"fmt"
	"strings"
	"testing"

	"session-absorb/absorb/session"
)

// largeSession repeats one request up to a size, in today's or the legacy shapes.
func largeSession(b *testing.B, size int, today bool) store {
	prose := strings.Repeat("The lease expires before the \"send\" is over.\n", 12)
	log := strings.Repeat("ok  \tshop/internal/cart\t0.012s coverage: 81.5% of statements\n", 80)
	request := []string{
		event("task_started", ""), line("turn_context", `"cwd":"/p","model":"m"`), message("user", prose),
	}
	mode := ""
	if today {
		mode = paginated
		request = append(request, item("UserMessage", `,"content":[{"type":"text","text":`+quote(prose)+`}]`))
	} else {
		request = append(request, typed(prose))
	}
	for i := range 6 {
		id := fmt.Sprint("call_", i)
		request = append(request,
			line("response_item", `"type":"reasoning","encrypted_content":"`+strings.Repeat("b3Bh", 300)+`"`))
		if today {
			request = append(request, custom(id, "exec", `text(await tools.exec_command({cmd:"go test ./..."}))`),
				ran("exec-"+id, "go test ./...", 0, log), scriptOutput(id, "completed", quote(log)))
		} else {
			request = append(request, function(id, "exec_command", `{"cmd":"go test ./..."}`),
				output(id, "Process exited with code 0\nOutput:\n"+log))
		}
	}
	block := strings.Join(append(request, said(prose), message("assistant", prose), event("task_complete", "")),
		"\n") + "\n"
	s := newStore(b)
	s.write("a", meta("a", mode), strings.Repeat(block, size/len(block)))
	return s
}

func BenchmarkRead(b *testing.B) {
	for _, shapes := range []string{"legacy", "today"} {
		b.Run(shapes, func(b *testing.B) {
			s := largeSession(b, 100<<20, shapes == "today")
			ref, _ := s.Locate("a")
			b.SetBytes(ref.Size)
			b.ReportAllocs()
			for b.Loop() {
				read, err := s.Read(ref)
				must(b, err)
				must(b, read.Close())
			}
		})
	}
}

func BenchmarkHeader(b *testing.B) {
	for _, megabytes := range []int{1, 100} {
		b.Run(fmt.Sprint(megabytes, "MB"), func(b *testing.B) {
			s := largeSession(b, megabytes<<20, true)
			for b.Loop() {
				s.header("a")
			}
		})
	}
}

func BenchmarkScan(b *testing.B) {
	s := newStore(b)
	for i := range 2000 {
		name := fmt.Sprintf("sessions/2025/%02d/%02d/rollout-2025-01-01T10-00-00-%036d.jsonl", 1+i%7, 1+i%25, i)
		s.put(s.path(name), meta("a", `,"source":"cli"`))
	}
	for b.Loop() {
		_, err := s.Scan()
		must(b, err)
	}
}

func BenchmarkAnnotate(b *testing.B) {
	s := newStore(b, "testdata/home")
	headers := []*session.Header{s.header(discountID), s.header(forkID)}
	for b.Loop() {
		must(b, s.Annotate(headers))
	}
}

func BenchmarkImport(b *testing.B) {
	s := largeSession(b, 5<<20, false)
	source := s.read("a")
	scratch := b.TempDir()
	for b.Loop() {
		_, err := s.Import(b.Context(), source, scratch)
		must(b, err)
	}
}
