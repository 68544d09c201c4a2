package codex

import (
	"bytes"
	"time"

	"session-absorb/absorb/internal/jsonl"
	"session-absorb/absorb/provider"
)

// usageWindow is how much of a rollout's end is searched. The limits are written after each reply.
const usageWindow = 64 << 10

// Usage implements provider.UsageRecorder.
func (*Provider) Usage(transcript string) []provider.Usage {
	file, err := jsonl.Open(transcript)
	if err != nil {
		return nil
	}
	defer file.Close()
	var last []provider.Usage
	for line := range file.Lines(file.Size()-usageWindow, file.Size()) {
		if !bytes.Contains(line.Data, []byte(`"token_count"`)) {
			continue
		}
		if usage := usageIn(provider.ParseValue(string(line.Data)).Get("payload.rate_limits")); len(usage) > 0 {
			last = usage
		}
	}
	return last
}

func usageIn(rateLimits provider.Value) []provider.Usage {
	var usage []provider.Usage
	for _, limit := range []provider.Value{rateLimits.Get("primary"), rateLimits.Get("secondary")} {
		if limit.IsObject() {
			usage = append(usage, provider.Usage{
				Percent:  limit.Get("used_percent").Int(),
				Window:   time.Duration(limit.Get("window_minutes").Int()) * time.Minute,
				ResetsAt: limit.Get("resets_at").Time(),
			})
		}
	}
	return usage
}
