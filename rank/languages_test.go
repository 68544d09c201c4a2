package rank

import (
	"slices"
	"testing"
)

func TestAWordFindsItsInflectionsInEachLanguage(t *testing.T) {
	for _, c := range []struct{ query, text string }{
		{"Rechnung", "Bitte prüfe, warum die Rechnungen nicht verschickt werden."},
		{"Rechnungen", "Die Rechnung ist doppelt."},
		{"Rechnung", "Rechnungen exportieren"},
		{"Haus", "Die Häuser fehlen noch in der Liste."},
		{"conexión", "Las conexiones se cierran porque el servidor no responde."},
		{"facturar", "Hay que revisar la facturación de los clientes."},
		{"supprimer", "Nous avons supprimé les fichiers dans le dossier."},
		{"configuração", "As configurações não foram salvas pelo servidor."},
		{"ошибка", "Мы исправили все ошибки."},
		{"новая", "Это новый сервер."},
		{"fattura", "Le fatture non sono state inviate."},
		{"betaling", "De betalingen worden niet verwerkt."},
		{"betalning", "Betalningarna går inte att genomföra."},
		{"betaling", "Betalingerne kan ikke gennemføres."},
		{"betaling", "Betalingene kan ikke gjennomføres."},
		{"tiedosto", "Virhe on tiedostossa, mutta se ei näy."},
		{"szerver", "A szerverek nem indultak el."},
		{"factura", "Facturile nu sunt trimise pentru clienți."},
		{"kitap", "Bu kitaplar neden gönderilmedi?"},
		{"bád", "Tá an bádaíocht go maith agus tá sé anseo."},
		{"كتاب", "الكتاب هنا"},
		{"கோப்பு", "கோப்புகள் இங்கே"},
	} {
		if got := search(t, c.query, said(chatter, c.text)); !slices.Equal(got, []string{"0:1"}) {
			t.Errorf("%q in %q gives %v", c.query, c.text, got)
		}
		checkAgreement(t, parse(t, c.query), c.text)
	}
}

func TestEnglishIsNotStemmedAsAnotherLanguage(t *testing.T) {
	for query, text := range map[string]string{
		"serve": "Restart server",
		"count": "The counter is reset by the job.",
		"lock":  "Put it in the locker, as the man did in the war.",
	} {
		wantOrder(t, search(t, query, said(text)))
	}
}

func TestQuestionWordsDoNotSinkAQuery(t *testing.T) {
	for question, text := range map[string]string{
		"Warum haben wir uns denn für Redis entschieden?": "Redis hält Sperren.",
		"¿Por qué decidimos que fue con Redis?":           "Redis guarda bloqueos.",
		"Pourquoi est-ce que nous avons Redis ?":          "Redis garde verrous.",
		"Por que você não está com o Redis?":              "Redis guarda travas.",
		"Почему мы решили, что это Redis?":                "Redis хранит блокировки.",
		"我们为什么在这个的缓存呢":                                    "缓存保存锁。",
		"どうしてキャッシュについてですか":                                "キャッシュ導入。",
		"우리는 왜 캐시를 어떻게 했나요":                               "캐시 도입.",
	} {
		if got := search(t, question, said(chatter, text)); !slices.Equal(got, []string{"0:1"}) {
			t.Errorf("%q gives %v", question, got)
		}
	}
}

func TestEnglishWordsThatAreStopWordsElsewhereStayInAQuery(t *testing.T) {
	for _, query := range []string{"MIT license", "comment parser", "war file", "os error", "DER certificate"} {
		if terms := parse(t, query).Terms(); len(terms) != 2 {
			t.Errorf("%q has the terms %q", query, terms)
		}
	}
}
