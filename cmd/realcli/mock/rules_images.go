package mock

import (
	"encoding/base64"
	"image"
	_ "image/gif" // these four register the formats that image.Decode knows
	_ "image/jpeg"
	_ "image/png"
	"slices"
	"strings"

	_ "golang.org/x/image/webp"
)

// decode reads every pixel, as an API does. The format is "" if that fails.
func (p Part) decode() (size image.Point, format string) {
	picture, format, err := image.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(p.Text)))
	if err != nil {
		return image.Point{}, ""
	}
	return picture.Bounds().Size(), format
}

func imageOtherThan(formats ...string) func(Request) bool {
	return anyPart(Image, func(p Part) bool {
		_, format := p.decode()
		return !slices.Contains(formats, format)
	})
}

var mislabelledImage = anyPart(Image, func(p Part) bool {
	_, format := p.decode()
	return format != "" && p.MediaType != "image/"+format
})

// sideOver applies to a request that has more than a number of images.
func sideOver(pixels, images int) func(Request) bool {
	isLarge := anyPart(Image, func(p Part) bool {
		size, _ := p.decode()
		return max(size.X, size.Y) > pixels
	})
	return func(r Request) bool { return len(r.Parts(Image)) > images && isLarge(r) }
}
