package rank

import (
	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/danish"
	"github.com/blevesearch/snowballstem/dutch"
	"github.com/blevesearch/snowballstem/finnish"
	"github.com/blevesearch/snowballstem/french"
	"github.com/blevesearch/snowballstem/german"
	"github.com/blevesearch/snowballstem/hungarian"
	"github.com/blevesearch/snowballstem/irish"
	"github.com/blevesearch/snowballstem/italian"
	"github.com/blevesearch/snowballstem/norwegian"
	"github.com/blevesearch/snowballstem/portuguese"
	"github.com/blevesearch/snowballstem/romanian"
	"github.com/blevesearch/snowballstem/spanish"
	"github.com/blevesearch/snowballstem/swedish"
	"github.com/blevesearch/snowballstem/turkish"
)

type language struct {
	code string
	// stem is nil for a language with its own script, whose words are stemmed in any text.
	stem func(*snowballstem.Env) bool
	// stopWords tell a text's language, and are left out of a query in it.
	stopWords string
}

var languages = [...]language{
	{"de", german.Stem, `aber alle als also am an auch auf aus bei beim bin bis bitte da damit dann das dass
		dem den denn der des die diese diesem diesen dieser dieses doch du durch ein eine einem einen einer eines
		er es für gibt hab habe haben hast hat hatte hatten ich ihr im in ist jetzt kann kannst kein keine man
		mich mir mit muss nach nicht noch nur ob oder schon sich sie sind so soll sollte über um und uns unser
		unsere vom von vor wann war waren warum was wegen weil welche welchem welchen welcher welches wenn wer
		werden weshalb wie wieso wir wird wo wofür woher womit worden wurde wurden zu zum zur besprochen
		entschieden gesagt`},
	{"es", spanish.Stem, `a al algo como con cual cuales cuando cuanto cuantos de del desde donde el ella en
		entre era es esa ese eso esta están estas este esto estos favor fue fueron ha había han hay hemos la las
		le lo los más me mi muy no nos nuestra nuestro o para pero por porque puede que quien se ser si sin sobre
		son su sus también tiene todas todos un una unas unos y ya decidimos dijimos hablamos`},
	{"fr", french.Stem, `a à ai au aussi aux avec avez avons c ce cela ces cet cette combien comme comment d
		dans de des donc du elle en est et été était être faut il ils j je l la le les leur mais mes n ne nos
		notre nous on ont ou où par pas peut plus pour pourquoi qu quand que quel quelle quelles quels qui quoi s
		sa sans se ses son sont sur t tous tout toutes tu un une vous y décidé discuté`},
	{"pt", portuguese.Stem, `a ao aos as até com como da das de do dos e é ela ele em entre era essa esse esta
		está estão este eu favor foi foram há isso isto já mais mas na não nas no nos nós nossa nosso o onde os ou
		para pela pelo por porque quais qual quando quanto que quem são se sem ser seu sobre sua também tem todas
		todos um uma você decidimos falamos`},
	{"ru", nil, `а без бы был была были было в во вот все вы где да для до его если есть же за зачем и из или
		их к как какая какие какое какой когда кто ли мне мы на над нас наш не нет но о об он она они от по под
		пожалуйста почему при про с сколько со так там то ты у уже чем что чтобы это этот я обсуждали решили`},
	{"it", italian.Stem, `abbiamo al alla anche che chi come con cosa da dei del della delle di dove e è gli ha
		i il in la le lo ma nel nella non per perché più quale quando questa questo se si sono su sul tutte tutti
		un una`},
	{"nl", dutch.Stem, `aan alle als bij dat de deze die dit een en er geen heb hebben heeft het hoe ik in is
		je maar met moet naar niet nog of om ook op te uit van voor waar waarom wanneer wat we welke wij worden
		wordt zijn`},
	{"sv", swedish.Stem, `alla är att av de den det detta du efter eller en ett för från har hur i inte jag kan
		med men när och om på ska som till vad var varför vi vilken`},
	{"da", danish.Stem, `af alle at de den der det du efter eller en er et for fra har hvad hvilken hvor
		hvordan hvorfor hvornår i ikke jeg kan med men og om på skal som til vi`},
	{"no", norwegian.Stem, `å alle at av de den det du eller en er et etter for fra har hva hvilken hvor
		hvordan hvorfor i ikke jeg kan med men når og om på skal som til vi`},
	{"fi", finnish.Stem, `ei että ja jos joka kaikki kanssa koska kuin kun miksi mikä milloin minä missä miten
		mitä mutta myös nyt ole olen oli on ovat se sitten tai tämä tämän voi`},
	{"hu", hungarian.Stem, `a az azt csak de egy és ez ezt ha hogy hogyan hol is kell kérem már meg még melyik
		mert mi miért mikor minden mit nem nincs vagy van volt`},
	{"ro", romanian.Stem, `această acest cu care când ce cum dacă dar de despre din după este fost în la mai nu
		o pe pentru să sau se și sunt toate un unde`},
	{"tr", turkish.Stem, `ama bir bu bütün çok da daha de değil gibi hangi için ile lütfen mi nasıl ne neden
		nerede olarak sonra şu tüm var ve veya yok`},
	{"ga", irish.Stem, `ach ag agus an ar atá bhfuil bhí cad cén conas é faoi go í is le leis na nach ní níl sé
		seo sin tá`},
}

// lookalikes are foreign stop words that English prose or code uses too. They say nothing of a
// text's language, and stay in a query unless its other words show that it is foreign.
const lookalikes = `c e j l n o y af ag ai al ao ar av az bin ce com comment con cu da den di die dos du el
em en entre er era es et eu favor fi go ha hat hay il im ja kun le lo ma man meg men met mi min na ne net nu
ob om op os par pe per plus pour sa se sem ser si sin son su sur te til till um un van var ve vi volt war`

// unspacedStopWords are Chinese and Japanese question words and particles. A word stands before its own parts.
const unspacedStopWords = `为什么 為什麼 怎么样 怎麼樣 怎么 怎麼 什么 什麼 如何 哪里 哪裡 哪个 哪個 哪些 是否
我们 我們 你们 这个 這個 那个 关于 關於 请问 的 了 吗 嗎 呢 是 在 どうして どうやって どのように どんな
なぜ どう どこ どれ について ましたか ました ませんか ますか ます でしたか でした ですか です ください したの
した する して れた 何 は が を に の で と か`

const koreanStopWords = `왜 어떻게 무엇 무엇을 무엇이 뭐 뭐가 뭘 어디 어디서 어디에 언제 누가 어떤 무슨 우리
우리가 우리는 그 이 저 좀 대해 대한 했나요 했어 인가요 있나요`

// koreanEndings are particles and polite verb endings. An ending stands before its own last part.
const koreanEndings = `했나요 했어요 했습니까 합니까 하나요 되었나요 됐나요 되나요 인가요 나요 에서 으로 에게 은
는 이 가 을 를 에 의 로 와 과 도`
