package transfer

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/color"
	"image/gif"
	"image/jpeg"
	"image/png"
	"slices"
	"testing"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/all"
	"session-absorb/absorb/session"
)

func encodeImage(t *testing.T, format string, width int) []byte {
	picture := image.NewPaletted(image.Rect(0, 0, width, 1), color.Palette{color.Black, color.White})
	var data bytes.Buffer
	var err error
	switch format {
	case "png":
		err = png.Encode(&data, picture)
	case "jpeg":
		err = jpeg.Encode(&data, picture, nil)
	case "gif":
		err = gif.Encode(&data, picture, nil)
	case "animation":
		err = gif.EncodeAll(&data, &gif.GIF{Image: []*image.Paletted{picture, picture}, Delay: []int{1, 1}})
	}
	if err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

func labelled(mediaType string, data []byte) session.Image {
	return session.Image{MediaType: mediaType, Base64: session.Inline(base64.StdEncoding.EncodeToString(data))}
}

// fitImages returns the types of the images that a CLI is given of one prompt.
func fitImages(t *testing.T, target session.Source, images ...session.Image) (types []string, report Report) {
	providers := all.Providers(host.At(t.TempDir()))
	i := slices.IndexFunc(providers, func(p provider.Provider) bool { return p.CLI().Source == target })
	o := options(0)
	o.Accepts = providers[i].(provider.Importer).Accepts(t.TempDir())
	fitted, report := Fit(numbered(session.Turn{Role: session.User, Images: images}), o)
	for _, kept := range fitted.Turns[0].Images {
		types = append(types, kept.MediaType)
	}
	if report.Carried.Images != len(types) || report.Dropped.Images != len(images)-len(types) {
		t.Errorf("%d of %d images were kept, and the report is %+v", len(types), len(images), report)
	}
	return types, report
}

func TestAnImageIsJudgedByItsBytes(t *testing.T) {
	small := encodeImage(t, "png", 4)
	photo := encodeImage(t, "jpeg", 4)
	webp, _ := base64.StdEncoding.DecodeString("UklGRhoAAABXRUJQVlA4TA0AAAAvAAAAEAcQERGIiP4HAA==")
	for _, test := range []struct {
		name   string
		target session.Source
		image  session.Image
		want   string // "" if it is left out
	}{
		{"PNG", "claude", labelled("image/png", small), "image/png"},
		{"PNG called JPEG", "claude", labelled("image/jpeg", small), "image/png"},
		{"JPEG called image/jpg", "gemini", labelled("image/jpg", photo), "image/jpeg"},
		{"WebP without a type", "codex", labelled("", webp), "image/webp"},
		{"SVG called PNG", "codex", labelled("image/png", []byte(`<svg xmlns="http://www.w3.org/2000/svg"/>`)), ""},
		{"not base64", "claude", session.Image{MediaType: "image/png", Base64: session.Inline("?")}, ""},
		{"empty", "claude", labelled("image/png", nil), ""},
		{"PNG cut off", "claude", labelled("image/png", small[:len(small)-15]), ""},
		{"JPEG cut off", "claude", labelled("image/jpeg", photo[:len(photo)-3]), ""},
		{"WebP cut off", "claude", labelled("image/webp", webp[:len(webp)-4]), ""},
		{"too heavy", "claude", labelled("image/png", slices.Concat(small, make([]byte, 4<<20))), ""},
		{"8,000 wide", "claude", labelled("image/png", encodeImage(t, "png", 8000)), "image/png"},
		{"8,001 wide", "claude", labelled("image/png", encodeImage(t, "png", 8001)), ""},
		{"8,001 wide for any vendor", "opencode", labelled("image/png", encodeImage(t, "png", 8001)), ""},
		{"GIF", "codex", labelled("image/gif", encodeImage(t, "gif", 4)), "image/gif"},
		{"GIF for Gemini", "gemini", labelled("image/png", encodeImage(t, "gif", 4)), ""},
		{"animation", "claude", labelled("image/gif", encodeImage(t, "animation", 4)), "image/gif"},
		{"animation for Codex", "codex", labelled("image/gif", encodeImage(t, "animation", 4)), ""},
	} {
		types, report := fitImages(t, test.target, test.image)
		if test.want == "" && types != nil || test.want != "" && !slices.Equal(types, []string{test.want}) {
			t.Errorf("%s: got %q, want %q", test.name, types, test.want)
		}
		if relabelled := test.want != "" &&
			test.want != test.image.MediaType; relabelled != (report.Carried.Relabelled == 1) {
			t.Errorf("%s: %+v", test.name, report)
		}
	}
}

func TestAmongManyImagesOnlySmallOnesAreCarried(t *testing.T) {
	wide := labelled("image/jpeg", encodeImage(t, "jpeg", 2001))
	images := slices.Repeat([]session.Image{labelled("image/png", encodeImage(t, "png", 2000))}, 25)
	types, _ := fitImages(t, "claude", slices.Insert(images, 0, wide)...)
	if len(types) != maxImages || slices.Contains(types, "image/jpeg") {
		t.Errorf("carried %q", types)
	}
}
