package claude

import (
	"slices"
	"strings"

	"github.com/go-faster/jx"

	"session-absorb/absorb/internal/jsonl"
)

// message is the API message in a user or assistant record.
type message struct {
	id, model, stopReason []byte
	blocks                []block
}

type blockKind uint8

const (
	otherBlock blockKind = iota
	textBlock
	thinkingBlock
	imageBlock
	callBlock
	resultBlock
)

type block struct {
	kind      blockKind
	id, name  []byte
	isError   bool
	value     []byte // JSON: the text, image data, input or result
	mediaType []byte
}

func (m *message) decode(d *jx.Decoder) error {
	return jsonl.Object(d, func(d *jx.Decoder, key []byte) (err error) {
		switch string(key) {
		case "id":
			m.id, err = jsonl.Bytes(d)
		case "model":
			m.model, err = jsonl.Bytes(d)
		case "stop_reason":
			m.stopReason, err = jsonl.Bytes(d)
		case "content":
			m.blocks, err = appendBlocks(m.blocks, d)
		default:
			err = d.Skip()
		}
		return err
	})
}

func (m *message) has(kind blockKind) bool { return hasBlock(m.blocks, kind) }

func hasBlock(blocks []block, kind blockKind) bool {
	return slices.ContainsFunc(blocks, func(b block) bool { return b.kind == kind })
}

// isSynthetic reports a reply that the CLI made up.
func (m *message) isSynthetic() bool { return string(m.model) == "<synthetic>" }

// appendBlocks reads content, which is a string or a list of blocks.
func appendBlocks(blocks []block, d *jx.Decoder) ([]block, error) {
	element := func(d *jx.Decoder) (err error) {
		var b block
		if d.Next() == jx.String {
			b.kind = textBlock
			b.value, err = d.Raw()
		} else {
			err = jsonl.Object(d, b.decodeField)
		}
		if b.kind != otherBlock {
			blocks = append(blocks, b)
		}
		return err
	}
	var err error
	if d.Next() == jx.Array {
		err = d.Arr(element)
	} else {
		err = element(d)
	}
	return blocks, err
}

// blocksOf reads content that was skipped once, and so is well formed.
func blocksOf(content []byte) []block {
	if content == nil {
		return nil
	}
	blocks, _ := appendBlocks(nil, jx.DecodeBytes(content))
	return blocks
}

func (b *block) decodeField(d *jx.Decoder, key []byte) (err error) {
	switch string(key) {
	case "type":
		var name []byte
		name, err = jsonl.Bytes(d)
		b.kind = blockKindOf(name)
	case "id", "tool_use_id":
		b.id, err = jsonl.Bytes(d)
	case "name":
		b.name, err = jsonl.Bytes(d)
	case "is_error":
		b.isError, err = jsonl.Bool(d)
	case "text", "input", "content":
		b.value, err = jsonl.Raw(d)
	case "source":
		err = jsonl.Object(d, b.decodeSource)
	default:
		err = d.Skip()
	}
	return err
}

func (b *block) decodeSource(d *jx.Decoder, key []byte) (err error) {
	switch {
	case string(key) == "media_type":
		b.mediaType, err = jsonl.Bytes(d)
	case string(key) == "data" && d.Next() == jx.String:
		b.value, err = d.Raw()
	default:
		err = d.Skip()
	}
	return err
}

func blockKindOf(name []byte) blockKind {
	switch string(name) {
	case "text":
		return textBlock
	case "thinking", "redacted_thinking":
		return thinkingBlock
	case "image":
		return imageBlock
	case "tool_use":
		return callBlock
	case "tool_result":
		return resultBlock
	}
	return otherBlock
}

func (b *block) startsWith(first byte) bool { return len(b.value) > 0 && b.value[0] == first }

// text joins the text blocks as they are.
func (r *record) text(blocks []block) string {
	var texts []string
	for i := range blocks {
		if blocks[i].kind == textBlock {
			texts = appendText(texts, r.unquote(blocks[i].value))
		}
	}
	return joinTexts(texts)
}

func appendText(texts []string, text string) []string {
	if text == "" {
		return texts
	}
	return append(texts, text)
}

func joinTexts(texts []string) string { return strings.Join(texts, "\n\n") }
