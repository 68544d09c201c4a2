package main

import (
	"context"

	"github.com/tidwall/gjson"
)

// handedOff makes sure that a handoff waits in the workspace.
func (b *bench) handedOff(ctx context.Context) error {
	return b.do(ctx, b.handingOff(b.probes[0], b.workspace))
}

func (b *bench) inboxJobs() []job {
	return []job{
		{name: "`inbox`", call: call{argv: sa("inbox"), want: []string{"frontend wiring"}}, first: b.handedOff, target: timesEmpty(6)},
		{name: "`ack`", call: call{want: []string{"is acknowledged"}}, before: func(ctx context.Context, ack *call) error {
			_, output, err := b.runCall(ctx, b.handingOff(b.probes[0], b.workspace))
			ack.argv = sa("ack", gjson.GetBytes(output, "id").String())
			return err
		}},
	}
}
