package transfer

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"image"
	_ "image/gif" // these four register the formats that image.DecodeConfig knows
	_ "image/jpeg"
	_ "image/png"
	"slices"

	_ "golang.org/x/image/webp"

	"session-absorb/absorb/session"
)

// Limits that keep a request within what every hosted API takes. Sizes are of the base64.
const (
	maxImages     = 20
	maxImageSize  = 5 << 20
	maxImageTotal = 15 << 20
	// fewImages leaves the user room to add as many again before a request has many.
	fewImages = maxImages / 2
)

// sideLimit is the longest side that the target takes in a history with these images.
func (f *fitter) sideLimit(messages []message) int {
	count := 0
	for _, m := range messages {
		count += len(m.Images)
		for i := range m.Calls {
			count += len(m.Calls[i].Details().Images)
		}
	}
	if count > fewImages && f.Images.SideAmongMany > 0 {
		return f.Images.SideAmongMany
	}
	return f.Images.Side
}

// images returns those that the target takes, each with the type that its bytes have.
func (f *fitter) images(images []session.Image, accepted bool) []session.Image {
	if !accepted {
		f.Dropped.Images += len(images)
		return nil
	}
	var kept []session.Image
	for _, source := range images {
		checked, ok := f.checkImage(source)
		if !ok {
			f.Dropped.Images++
			continue
		}
		kept = append(kept, checked)
		f.imageBytes += checked.Base64.Size()
		f.Carried.Images++
		if checked.MediaType != source.MediaType {
			f.Carried.Relabelled++
		}
	}
	return kept
}

func (f *fitter) checkImage(source session.Image) (session.Image, bool) {
	size := source.Base64.Size()
	if f.Carried.Images == maxImages || size > maxImageSize || f.imageBytes+size > maxImageTotal {
		return session.Image{}, false
	}
	data, err := base64.StdEncoding.DecodeString(source.Base64.Text())
	if err != nil {
		return session.Image{}, false
	}
	config, format, err := image.DecodeConfig(bytes.NewReader(data))
	switch {
	case err != nil, !slices.Contains(f.Images.Formats, format), isTruncated(format, data):
	case min(config.Width, config.Height) == 0, f.maxSide > 0 && max(config.Width, config.Height) > f.maxSide:
	case f.Images.StillOnly && format == "gif" && bytes.Contains(data, []byte(gifLoopExtension)):
	default:
		// Encoding again drops line breaks, which Go's decoder accepts and the APIs may not.
		encoded := base64.StdEncoding.EncodeToString(data)
		return session.Image{MediaType: "image/" + format, Base64: session.Inline(encoded)}, true
	}
	return session.Image{}, false
}

// gifLoopExtension opens the block that makes a GIF an animation.
const gifLoopExtension = "NETSCAPE2.0"

// isTruncated looks for the end of the format, since decoding every pixel would take
// longer than the rest of a transfer.
func isTruncated(format string, data []byte) bool {
	switch format {
	case "png":
		return !bytes.Contains(data, []byte("IEND\xae\x42\x60\x82"))
	case "jpeg": // the end of the image must follow the start of its last scan
		return bytes.LastIndex(data, []byte{0xff, 0xd9}) <= bytes.LastIndex(data, []byte{0xff, 0xda})
	case "gif":
		return !bytes.HasSuffix(bytes.TrimRight(data, "\x00\r\n"), []byte("\x00;"))
	}
	const riffHeader = 8 // a WebP file gives the length of what follows this
	return int64(len(data)-riffHeader) < int64(binary.LittleEndian.Uint32(data[4:]))
}
