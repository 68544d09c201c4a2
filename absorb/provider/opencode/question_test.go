package opencode

import (
	"database/sql"
	"strings"
	"testing"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider/providertest"
)

func TestAThrowawayForkIsAHiddenCopyWithoutTools(t *testing.T) {
	s := sampleStore(t, host.At(t.TempDir()))
	s.exec(
		`UPDATE part SET data = json_set(data, '$.tail_start_id', (SELECT min(id) FROM message WHERE session_id = `+
			`?)) WHERE data ->> 'type' = 'compaction'`,
		compactID,
	)
	for _, id := range []string{fixID, undoID, compactID} {
		fork := "ses_fork" + id
		if err := transact(
			t.Context(),
			s.path,
			func(tx *sql.Tx) error { return copySession(tx, id, fork) },
		); err != nil {
			t.Fatal(err)
		}
		providertest.Equal(
			t,
			"outline",
			providertest.Outline(providertest.Read(t, s, fork).Turns),
			providertest.Outline(providertest.Read(t, s, id).Turns),
		)
		providertest.Equal(t, "permission", s.value("SELECT permission FROM session WHERE id = ?", fork), denyAll)
	}
	providertest.Equal(
		t,
		"replies to another session's prompt",
		s.value(
			"SELECT count(*) FROM message m JOIN message p ON p.id = m.data ->> 'parentID' WHERE p.session_id != "+
				"m.session_id",
		),
		"0",
	)
	wantScan(t, s.Provider, 5, "")
}

func TestAnOldSessionCannotBeQuestioned(t *testing.T) {
	p := New(host.At(providertest.Home(t, "testdata/legacy-home")))
	if _, err := p.Question(
		t.Context(),
		providertest.Read(t, p, legacyID).Header,
		"Why?",
	); err == nil ||
		!strings.Contains(err.Error(), "Transfer") {
		t.Errorf("Question = %v, want the way out", err)
	}
}
