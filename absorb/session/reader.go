package session

// FileBacking is a Backing whose payloads lie one after another in its File.
type FileBacking interface {
	// Ahead is Raw, except that it returns less at the end of the file.
	Ahead(buf []byte, offset int64, size int) []byte
	// DecodeWithin is Decode, with the text of the whole JSON value.
	DecodeWithin(raw []byte) (text, whole string)
}

// readAhead is how much is read at once: a read costs about as much as copying 10 kB.
const readAhead = 128 << 10

// A Reader loads many payloads of one session, with few reads if they come in
// the order of the transcript. The zero value is ready.
type Reader struct {
	file   string
	offset int64
	window []byte
	other  []byte // for payloads that lie in no file
}

// Raw is Payload.Raw. The result is valid until the next call.
func (r *Reader) Raw(p Payload) []byte {
	backing, ok := p.backing.(FileBacking)
	file, offset := p.Location()
	if !ok || file == "" {
		r.other = p.Raw(r.other)
		return r.other
	}
	start := offset - r.offset
	size := p.size
	if file == r.file && start >= 0 {
		if start+int64(size) <= int64(len(r.window)) {
			return r.window[start:][:size]
		}
		if start < int64(len(r.window))+readAhead {
			size = max(size, readAhead)
		}
	}
	r.file = file
	r.offset = offset
	r.window = backing.Ahead(r.window, offset, size)
	return r.window[:min(p.size, len(r.window))]
}

// Text is Payload.Text.
func (r *Reader) Text(p Payload) string {
	if _, isInline := p.backing.(inline); isInline || p.backing == nil {
		return p.Text()
	}
	return p.backing.Decode(r.Raw(p))
}

// TextWithin is Text, with that of the whole JSON value at the payload's Location,
// in which a CLI may have wrapped it. whole is "" if it has no Location.
func (r *Reader) TextWithin(p Payload) (text, whole string) {
	if backing, ok := p.backing.(FileBacking); ok && p.backing.File() != "" {
		return backing.DecodeWithin(r.Raw(p))
	}
	return r.Text(p), ""
}
