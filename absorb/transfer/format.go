package transfer

import (
	"time"

	"session-absorb/absorb/session"
)

// An export is JSON Lines: an opening record with the format and the header,
// one record for each part of the session, and an end record that shows that
// nothing was cut off. A released version's fields never change their meaning.
const (
	formatName    = "session-absorb"
	formatVersion = 1
)

type record struct {
	Format   string          `json:"format,omitempty"`
	Version  int             `json:"version,omitempty"`
	Session  *headerRecord   `json:"session,omitempty"`
	Turn     *turnRecord     `json:"turn,omitempty"`
	Shell    *shellRecord    `json:"shell,omitempty"`
	Absorbed *absorbedRecord `json:"absorbed,omitempty"`
	Rewound  *rewindRecord   `json:"rewound,omitempty"`
	End      *endRecord      `json:"end,omitempty"`
}

type headerRecord struct {
	Source    session.Source `json:"source"`
	ID        string         `json:"session_id"`
	Title     string         `json:"title"`
	Cwd       string         `json:"cwd"`
	Branch    string         `json:"branch,omitempty"`
	CreatedAt time.Time      `json:"created_at"`
	UpdatedAt time.Time      `json:"updated_at"`
	Stop      session.Stop   `json:"stop,omitempty"`
}

type turnRecord struct {
	Role   session.Role `json:"role"`
	Time   time.Time    `json:"time,omitzero"`
	Text   string       `json:"text"`
	Branch string       `json:"branch,omitempty"`
	// Peer marks the words of another agent, which has no role of its own in format 1.
	Peer      bool          `json:"peer,omitempty"`
	MidTurn   bool          `json:"mid_turn,omitempty"`
	Reasoning int           `json:"reasoning,omitempty"`
	Keeps     int           `json:"keeps,omitempty"`
	Images    []imageRecord `json:"images,omitempty"`
	Calls     []callRecord  `json:"calls,omitempty"`
}

type imageRecord struct {
	MediaType string `json:"media_type"`
	Base64    string `json:"base64"`
}

type callRecord struct {
	ID        string           `json:"id"`
	Name      string           `json:"name"`
	Kind      session.Kind     `json:"kind"`
	Status    session.Status   `json:"status"`
	Subject   string           `json:"subject,omitempty"`
	Exit      int              `json:"exit,omitempty"`
	Changes   []session.Change `json:"changes,omitempty"`
	Input     string           `json:"input"`
	Output    string           `json:"output"`
	Dir       string           `json:"dir,omitempty"`
	Tasks     []session.Task   `json:"tasks,omitempty"`
	Choices   []session.Choice `json:"choices,omitempty"`
	Feedback  string           `json:"feedback,omitempty"`
	Plan      string           `json:"plan,omitempty"`
	Namespace string           `json:"namespace,omitempty"`
	Origin    session.Key      `json:"origin,omitzero"`
	Images    []imageRecord    `json:"images,omitempty"`
	Subagent  []turnRecord     `json:"subagent,omitempty"`
}

type shellRecord struct {
	After int        `json:"after"`
	Call  callRecord `json:"call"`
}

type absorbedRecord struct {
	After int    `json:"after"`
	Text  string `json:"text"`
	Own   bool   `json:"own,omitempty"`
}

type rewindRecord struct {
	After   int              `json:"after"`
	Turns   int              `json:"turns"`
	Changes []session.Change `json:"changes,omitempty"`
}

type endRecord struct {
	Turns int `json:"turns"`
}

func convert[From, To any](values []From, to func(From) To) []To {
	if len(values) == 0 {
		return nil
	}
	converted := make([]To, len(values))
	for i, value := range values {
		converted[i] = to(value)
	}
	return converted
}
