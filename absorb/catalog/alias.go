package catalog

import (
	"fmt"
	"slices"
	"strings"

	"session-absorb/absorb/session"
	"session-absorb/absorb/store"
)

const maxCode = 8

func (c *Catalog) records(keys ...session.Key) map[session.Key]store.Record {
	if len(keys) == 0 {
		return nil
	}
	return fromStore(c, func(data *store.Store) (map[session.Key]store.Record, error) { return data.Records(keys...) })
}

func (c *Catalog) byAlias(code string) (store.Record, bool) {
	record := fromStore(c, func(data *store.Store) (store.Record, error) {
		record, _, err := data.ByAlias(strings.Trim(code, "[] "))
		return record, err
	})
	return record, record.ID != ""
}

// Alias returns a session's alias, or "" if it has none yet.
func (c *Catalog) Alias(key session.Key) string { return c.records(key)[key].Alias }

// AssignAliases saves an alias for each entry that has none, the oldest first, and
// remembers their projects. Call it on entries that are about to be shown. It fills
// them in and returns them. If nothing can be saved, they go by their ids.
func (c *Catalog) AssignAliases(entries []Entry) []Entry {
	data, err := c.store()
	if err != nil || len(entries) == 0 {
		return entries // finding them has warned of it
	}
	folders := c.loadFolders()
	var unnamed []*Entry
	for i := range entries {
		if entries[i].Alias == "" {
			unnamed = append(unnamed, &entries[i])
		}
	}
	slices.SortStableFunc(unnamed, func(a, b *Entry) int { return a.CreatedAt.Compare(b.CreatedAt) })
	records := make([]store.Record, len(unnamed))
	for i, e := range unnamed {
		records[i] = folders.newRecord(e.Key, e.Cwd)
	}
	if len(records) > 0 {
		aliases, err := data.Assign(records...)
		c.warn(err)
		for i, alias := range aliases {
			unnamed[i].Alias = alias
		}
	}
	for _, e := range entries {
		if next := e.ContinuedAs; next != nil && next.Alias == "" {
			next.Alias, _ = c.assign(folders.newRecord(next.Key, e.Cwd)) // failing that, it goes by its id
		}
	}
	c.warn(folders.remember(entries))
	return entries
}

// AssignAlias is AssignAliases for one entry.
func (c *Catalog) AssignAlias(e Entry) Entry { return c.AssignAliases([]Entry{e})[0] }

// newRecord takes the letters of an alias from the project, not from a subfolder or a worktree.
func (f *folders) newRecord(key session.Key, cwd string) store.Record {
	name := strings.TrimSuffix(f.project(cwd).MainRoot(), ".git")
	return store.Record{Key: key, Cwd: cwd, Alias: store.Letters(name)}
}

// Register returns the alias of a session that runs in cwd. It saves one if need be,
// and remembers the project. The transcript need not exist yet.
func (c *Catalog) Register(key session.Key, cwd string) (string, error) {
	folders := c.loadFolders()
	c.warn(folders.save(folders.project(cwd)))
	if alias := c.Alias(key); alias != "" {
		return alias, nil
	}
	return c.assign(folders.newRecord(key, cwd))
}

// RegisterCopy is Register for a session that a transfer has just made of origin.
func (c *Catalog) RegisterCopy(key session.Key, cwd string, origin session.Key) (string, error) {
	folders := c.loadFolders()
	c.warn(folders.save(folders.project(cwd)))
	record := folders.newRecord(key, cwd)
	record.Origin = origin
	data, err := c.store()
	if err != nil {
		return "", err
	}
	return data.AddCopy(record, c.env.Now())
}

func (c *Catalog) assign(record store.Record) (string, error) {
	data, err := c.store()
	if err != nil {
		return "", err
	}
	aliases, err := data.Assign(record)
	if err != nil {
		return "", err
	}
	return aliases[0], nil
}

// SaveName gives a session a code and a title of the user's choice. Either may be
// empty. Its earlier codes keep leading to it.
func (c *Catalog) SaveName(e Entry, code, title string) (Entry, error) {
	code = strings.ToUpper(strings.TrimSpace(code))
	if err := checkCode(code); err != nil {
		return e, err
	}
	data, err := c.store()
	if err != nil {
		return e, err
	}
	_, err = data.Name(store.Record{Key: e.Key, Alias: code, Cwd: e.Cwd, Title: c.line(title, MaxTitle)})
	if err != nil {
		return e, err
	}
	if _, isNumber := MenuNumber(code); isNumber {
		c.warn(fmt.Errorf(`%s now always means this session. For that line of a menu, use "sa pick %[1]s"`, code))
	}
	return c.Entry(e.Key)
}

func checkCode(code string) error {
	isForeign := func(r rune) bool { return (r < 'A' || r > 'Z') && (r < '0' || r > '9') }
	if len(code) > maxCode || strings.ContainsFunc(code, isForeign) {
		return fmt.Errorf("the code %q is not 1 to %d letters or digits. Choose one such as AUTH2", code, maxCode)
	}
	if code == "SELF" || code == "LATEST" || code == "HERE" {
		return fmt.Errorf("the code %s already has a meaning. Choose another", code)
	}
	return nil
}
