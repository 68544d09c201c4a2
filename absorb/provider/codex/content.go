package codex

import (
	"strings"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// block is an element of a message's content.
type block struct{ text, imageURL value }

// blocks yields the blocks of an array. A string is one block of text.
func (v value) blocks(yield func(int, block) bool) {
	if v.isString() {
		yield(0, block{text: v})
		return
	}
	if !v.isArray() {
		return
	}
	i := 0
	for element := range v.members {
		if !yield(i, element.block()) {
			return
		}
		i++
	}
}

func (v value) block() (b block) {
	if len(v) == 0 || v[0] != '{' {
		return block{}
	}
	var key value
	for member := range v.members {
		switch {
		case key == nil:
			key = member
			continue
		case string(member) == "null":
		case key.is("text"):
			b.text = member
		case key.is("image_url"):
			b.imageURL = member
		}
		key = nil
	}
	return b
}

// prose returns a message's text.
func (r *record) prose() string {
	body := r.content
	if body == nil {
		body = r.message
	}
	var texts []string
	for _, b := range body.blocks {
		if text := b.text.text(); text != "" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "\n\n")
}

// blockKinds says where each block came from. Older versions do not record it.
func (r *record) blockKinds() (kinds []string) {
	for kind := range r.passthrough.get("content_item_kinds").elements {
		kinds = append(kinds, kind.text())
	}
	return kinds
}

func (c *conversation) imagesIn(r *record, content value) (images []session.Image) {
	for _, b := range content.blocks {
		images = c.appendImage(images, r, b.imageURL)
	}
	return images
}

func (c *conversation) appendImage(images []session.Image, r *record, url value) []session.Image {
	mediaType, found := provider.DataURLType(url.start())
	if !found {
		return images
	}
	return append(images, session.Image{MediaType: mediaType, Base64: c.part.images.Payload(r.line, url)})
}

// enclosingTag returns the name of the element that is all of text, if any is.
func enclosingTag(text string) string {
	text = strings.TrimSpace(text)
	end := strings.IndexAny(text, "> ")
	if end > 1 && text[0] == '<' && strings.HasSuffix(text, "</"+text[1:end]+">") {
		return text[1:end]
	}
	return ""
}

// between returns what lies between two strings, or "" if text lacks the first.
func between(text, start, end string) string {
	_, text, _ = strings.Cut(text, start)
	text, _, _ = strings.Cut(text, end)
	return text
}
