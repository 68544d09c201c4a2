package catalog

import (
	"bytes"
	"os"
	"reflect"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"pgregory.net/rapid"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// countingCLI makes each header from its Ref, and counts how many it makes.
type countingCLI struct {
	provider.Provider
	revision int
	reads    atomic.Int64
}

func (p *countingCLI) CLI() provider.CLI { return provider.CLI{Source: "test", Revision: p.revision} }

func (p *countingCLI) Header(ref provider.Ref) (session.Header, error) {
	p.reads.Add(1)
	return headerFor(ref), nil
}

func headerFor(ref provider.Ref) session.Header {
	title := "title " + ref.ID + " " + strconv.FormatUint(fingerprint(&ref), 10)
	return session.Header{Key: ref.Key, Path: ref.Path, Title: title, UpdatedAt: ref.ModTime, HasPrompt: true}
}

func someRefs(count int) []provider.Ref {
	refs := make([]provider.Ref, count)
	for i := range refs {
		id := strconv.Itoa(i)
		key := session.Key{Source: "test", ID: id}
		refs[i] = provider.Ref{Key: key, Path: "/" + id, ModTime: time.Unix(1e9, 0).UTC()}
	}
	return refs
}

type cacheTest struct {
	*Catalog
	cli *countingCLI
}

func newCacheTest(t *testing.T) cacheTest {
	cli := &countingCLI{}
	warn := func(err error) { t.Error(err) }
	return cacheTest{New(Options{Env: host.At(t.TempDir()), Providers: provider.Registry{cli}, Warn: warn}), cli}
}

// reads checks the headers of refs, and returns how many were not cached.
func (c cacheTest) reads(t interface{ Errorf(string, ...any) }, refs []provider.Ref) int {
	before := c.cli.reads.Load()
	headers := c.Headers([]Scan{{Provider: c.cli, Refs: refs}})
	if len(headers) != len(refs) {
		t.Errorf("%d headers for %d transcripts", len(headers), len(refs))
	}
	for _, h := range headers {
		if want := headerFor(*h.Ref); !reflect.DeepEqual(*h.Header, want) {
			t.Errorf("got %+v, want %+v", *h.Header, want)
		}
	}
	return int(c.cli.reads.Load() - before)
}

func (c cacheTest) file() string { return c.cacheOf(c.cli.CLI()).path }

func TestOnlyWhatChangedIsReadAgain(t *testing.T) {
	c := newCacheTest(t)
	rapid.Check(t, func(r *rapid.T) {
		refs := someRefs(4)
		c.reads(r, refs)
		change := func(alter func(*provider.Ref)) func(*rapid.T) {
			return func(r *rapid.T) {
				ref := &refs[rapid.IntRange(0, len(refs)-1).Draw(r, "session")]
				oldTitle := headerFor(*ref).Title
				alter(ref)
				if reads := c.reads(r, refs); reads != 1 {
					r.Fatalf("%d headers were read", reads)
				}
				if data, _ := os.ReadFile(c.file()); bytes.Contains(data, []byte(oldTitle)) {
					r.Fatal("the old title is still in the cache")
				}
			}
		}
		changes := []func(*rapid.T){
			change(func(ref *provider.Ref) { ref.Size++ }),
			change(func(ref *provider.Ref) { ref.Path += "x" }),
			change(func(ref *provider.Ref) { ref.Stamp++ }),
			change(func(ref *provider.Ref) { ref.ModTime = ref.ModTime.Add(-time.Hour) }),
		}
		for range 3 {
			changes[rapid.IntRange(0, len(changes)-1).Draw(r, "change")](r)
		}
	})
}

// A field that is added to Ref must be added to its fingerprint.
func TestEveryFieldOfARefIsInItsFingerprint(t *testing.T) {
	original := someRefs(1)[0]
	for _, field := range reflect.VisibleFields(reflect.TypeFor[provider.Ref]()) {
		changed := original
		switch value := reflect.ValueOf(&changed).Elem().FieldByIndex(field.Index); {
		case field.Anonymous:
			continue
		case value.Kind() == reflect.String:
			value.SetString("other")
		case value.Kind() == reflect.Bool:
			value.SetBool(true)
		case value.CanInt():
			value.SetInt(7)
		case value.CanUint():
			value.SetUint(7)
		default:
			value.SetZero()
		}
		if fingerprint(&changed) == fingerprint(&original) {
			t.Errorf("%s does not count", field.Name)
		}
	}
}

func TestADamagedOrOutdatedCacheIsReplaced(t *testing.T) {
	refs := someRefs(3)
	for name, spoil := range map[string]func(c cacheTest, data []byte) []byte{
		"empty": func(cacheTest, []byte) []byte { return nil },
		"cut":   func(_ cacheTest, data []byte) []byte { return data[:len(data)-20] },
		"one letter": func(_ cacheTest, data []byte) []byte {
			return bytes.Replace(data, []byte("title"), []byte("tatle"), 1)
		},
		"another reader": func(c cacheTest, data []byte) []byte {
			c.cli.revision++
			return data
		},
	} {
		c := newCacheTest(t)
		c.reads(t, refs)
		data, _ := os.ReadFile(c.file())
		if err := os.WriteFile(c.file(), spoil(c, data), 0o600); err != nil {
			t.Fatal(err)
		}
		first := c.reads(t, refs)
		second := c.reads(t, refs)
		if first != len(refs) || second != 0 {
			t.Errorf("%s: read %d and then %d headers", name, first, second)
		}
	}
}

func TestTheLastDeletedSessionLeavesTheCacheToo(t *testing.T) {
	c := newCacheTest(t)
	c.reads(t, someRefs(1))
	c.reads(t, nil)
	if data, _ := os.ReadFile(c.file()); bytes.Contains(data, []byte("title 0")) {
		t.Error("its title is still there")
	}
}

func TestWritersAtOnceNeverCauseAWrongHeader(t *testing.T) {
	c := newCacheTest(t)
	var writers sync.WaitGroup
	for i := range 4 {
		writers.Go(func() {
			refs := someRefs(4)
			for range 20 {
				refs[i].Size++
				c.reads(t, refs)
			}
		})
	}
	writers.Wait()
}
