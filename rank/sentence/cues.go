package sentence

import (
	"strings"
	"sync"
)

// Cue is a set of kinds of wording.
type Cue uint32

const (
	rule Cue = 1 << iota
	negation
	wish
	decision
	cause
	reversal
	openItem
	git
	success
	failure
	narration
	offer
	change
	caveat
	hedge
	// Assent is a sentence that opens with yes or no, and so answers another.
	Assent
	refersBack
	// asks opens a question, with or without its mark.
	asks
	// filler words ask for nothing by themselves.
	filler
	// order is a rule that opens its sentence, or is put too strongly to be a description.
	order
	// receipt opens a note that something was saved.
	receipt
	// abandonment is a reversal that leaves no doubt.
	abandonment
	// personal opens a sentence about its writer.
	personal
	// vague words stand for something that was said elsewhere.
	vague
	// desire words make an order of "I don't".
	desire
	// report words make a following "don't" a description, not an order.
	report
	// method words make a rule that may only say how to do one task.
	method
	// firm marks a rule by other words than those of method.
	firm
	// interim words tell of a wait.
	interim
	// notYet words tell of a state that is expected to change.
	notYet
)

// cueLists hold the words of each cue, in English, German, Spanish, French, Portuguese,
// Russian, Chinese, Japanese and Korean. "_" joins two words, and "^" ties one to the
// start of a sentence. Words of the last three languages match anywhere in a run of text.
var cueLists = []struct {
	cue   Cue
	words string
}{
	{rule, `never always must mustn't don't dont do_not shouldn't should_not avoid prefer instead make_sure ^keep
		^leave ^use ^only only_use ^stop ^remember ^important now_on no_new no_more not_allowed please_keep
		please_use but_keep and_keep keep_it should_stay not_to rather_than under_no without_asking
		without_changing ^ask_me we_use nie niemals immer kein keine keinen keinem keiner darf darfst dürfen muss
		müssen stets vermeide statt ^nicht ^nur ^verwende ^benutze ^nutze ^lass ^lasse ^behalte bitte_nicht
		bitte_nur ab_jetzt nicht_ändern nicht_anfassen ausschließlich unverändert nunca jamás siempre debe debes
		deben evita ^usa ^utiliza ^mantén ^deja ^solo ^sólo ^nada_de ^sin no_uses no_toques no_cambies
		no_modifiques no_añadas no_agregues no_hagas no_borres prohibido jamais toujours ^ne ^n ^pas ^aucun ^aucune
		doit doivent dois évite ^utilise ^garde ^laisse uniquement interdit sempre deve devem evite ^mantenha
		^deixe ^apenas ^somente ^sem não_use não_altere não_mude não_mexa não_adicione proibido никогда всегда
		нельзя должен должна должны обязательно избегай только никаких ^не ^без ^используй ^оставь 不要 不能 不得
		不许 不准 不用 别改 别动 别用 别加 请勿 必须 禁止 始终 总是 永远 务必 只用 只能 一律 保持 避免 ないで
		ないこと 必ず 常に 絶対 だめ ダメ べき のみ してはいけ 지마 지_마 마세요 말고 말아 말것 항상 반드시 절대
		금지 유지 야_합니다`},
	{negation, `no not don't dont doesn't isn't didn't won't can't cannot never without nicht kein keine pas não не
		нет 不 没 ない 않`},
	{wish, `want wanted need should let's lets please we like soll sollte möchte bitte quiero deberíamos veux faut
		quero нужно надо хочу давай 需要 请 ください 주세요`},
	{decision, `decided decision agree agreed chose choose go_with going_with option approach recommend
		recommendation instead rather intentionally deliberately design prefer entschieden stattdessen decidimos
		decidí décidé choisi decidi решили решил вместо 决定 采用 改用 決定 代わり 결정 대신`},
	{cause, `because cause caused causes culprit reason found means turns_out the_problem the_issue the_bug
		real_bug why since so_the so_it confirmed weil ursache grund porque causa parce car pois потому причина
		原因 因为 发现 ため 때문 원인`},
	{reversal, `revert reverted reverting roll_back rolled_back undo abandoned dropped removed wrong
		actually correction mistake no_longer doesn't_work didn't_work superseded obsolete earlier falsch zurück
		rückgängig revertir revertido annulé errado откатил неверно 撤销 回滚 不对 戻し 되돌`},
	{openItem, `remaining remains still todo later follow_up followup next pending deferred yet left blocked
		separate open until uncommitted unresolved future for_now noch offen später pendiente todavía falta reste
		encore pendente ainda осталось ещё позже 还没 剩下 待办 まだ 残り 아직 남은`},
	{git, `commit committed commits push pushed merged merge pr branch branches rebase rebased pull_request git
		draft staged unstaged uncommitted коммит 提交 コミット 커밋`},
	{success, `pass passes passed passing green clean verified works worked succeeded grün bestanden pasan passent
		passam проходят 通过 成功 통과`},
	{failure, `fail fails failed failing failure error errors broken conflict conflicts fehler falla échoue erreur
		falha erro ошибка падает 失败 错误 失敗 エラー 실패 오류`},
	{narration, `let_me i'll i_will i'm ^now ^let's ^checking ^running ^looking ^adding ^updating ^also_update
		i_need ich_werde ich_schaue voy_a je_vais vou сейчас 让我 我来 します 겠습니다`},
	{offer, `want_me should_i shall_i would_you if_you you_can you_want me_know tell_me ready soll_ich quieres
		veux_tu voulez quer хотите 要不要 ましょうか 까요`},
	{change, `now added fixed updated done created implemented changed renamed moved jetzt erledigt behoben ahora
		listo maintenant corrigé agora corrigido теперь готово исправил 已经 完成 修正 완료 수정`},
	{caveat, `however but note caveat important only unless except although warning risk aber jedoch pero mais mas
		porém но однако 但是 注意 ただし 하지만`},
	{hedge, `maybe might probably likely could perhaps seems think would vielleicht wahrscheinlich quizás peut
		talvez возможно 可能 かも 아마`},
	{Assent, `^yes ^yeah ^yep ^yup ^y ^no ^nope ^nah ^sure ^ok ^okay ^agreed ^option ^both ^go_ahead ^do_it
		^do_that ^make_it ^let's_do ^sounds ^ja ^nein ^sí ^oui ^non ^sim ^да ^нет 好的 是的 はい いいえ`},
	{refersBack, `^this ^that ^it ^it's ^that's ^these ^those ^they ^so ^but ^then ^otherwise ^instead ^both ^or
		^das ^dies ^eso ^esto ^cela ^isso ^это`},
	{asks, `^why ^how ^what ^what's ^where ^which ^is ^are ^does ^did ^do_we ^do_you ^should ^wait_why ^also_why
		^and_why ^warum ^wieso ^pourquoi ^por_qué ^почему`},
	{filler, `hi hello hey there ok okay k yes y yep yeah sure go on ahead continue proceed resume please thanks
		thank you do it looks sounds good great nice cool excellent perfect awesome work job lgtm keep going carry
		morning next hallo guten morgen tag moin servus weiter weitermachen mach bitte danke ja gut super passt
		vielen dank fortfahren hola buenos buenas días tardes sigue continúa continua continuar adelante por favor
		gracias sí si vale perfecto bien bonjour salut continuez continuer vas merci oui d accord parfait s il te
		vous plaît olá ola oi bom boa dia tarde prossiga siga segue pode obrigado obrigada sim certo perfeito
		привет здравствуй здравствуйте добрый день доброе утро продолжай продолжайте продолжить дальше далее давай
		пожалуйста спасибо да ок хорошо отлично 你好 您好 早上好 继续 繼續 请 吧 谢谢 好的 好 是的 可以 嗯
		こんにちは こんばんは おはよう 続けて 続き 続行 つづけて 次 を ください お願いします ありがとう ございます
		はい 안녕하세요 안녕 계속 진행 해줘 해 줘 주세요 하세요 감사합니다 고마워 네 응 좋아요 좋아`},
	{order, `must mustn't make_sure muss müssen debe deben doit doivent deve devem должен`},
	{receipt, `^committed ^commit ^pushed`},
	{abandonment, `revert reverted reverting roll_back rolled_back abandoned ruled_out dead_end doesn't_work didn't_work
		not_work won't_work rejected rückgängig verworfen revertido descartado abandonné откатил 撤销 回滚 放弃`},
	{personal, `^i ^i've ^i'm`},
	{vague, `it them this that these those again so rest`},
	{desire, `want like`},
	{method, `instead rather_than make_sure ^use ^stop statt ^verwende ^benutze ^nutze ^usa ^utiliza ^utilise
		^используй`},
	{notYet, `yet still noch_nicht todavía_no aún_no pas_encore ainda_não ещё_не 还没 まだ 아직`},
	{interim, `waiting holding awaiting is_running are_running still_running in_progress in_flight`},
	{report, `i they it that which who these those tests still`},
}

// cueTable is cueLists, ready for looking up.
type cueTable struct {
	// spaced is keyed by the hash of a word or pair, and opening by that of a sentence's first.
	spaced, opening map[uint64]Cue
	// pairs holds the first word of each pair.
	pairs map[uint64]bool
	// unspaced is keyed by the first character.
	unspaced map[rune][]unspacedCue
}

type unspacedCue struct {
	text string
	cue  Cue
}

var cues = sync.OnceValue(func() *cueTable {
	t := &cueTable{make(map[uint64]Cue, 700), map[uint64]Cue{}, map[uint64]bool{}, map[rune][]unspacedCue{}}
	for _, list := range cueLists {
		for entry := range strings.FieldsSeq(list.words) {
			t.add(entry, list.cue)
		}
	}
	return t
})

func (t *cueTable) add(entry string, cue Cue) {
	entry, opens := strings.CutPrefix(entry, "^")
	if first := firstRune(entry); isUnspaced(first) {
		t.unspaced[first] = append(t.unspaced[first], unspacedCue{strings.ReplaceAll(entry, "_", " "), cue})
		return
	}
	first, second, isPair := strings.Cut(entry, "_")
	key := hashOf(first)
	if isPair {
		t.pairs[key] = true
		key = pairOf(key, hashOf(second))
	}
	if opens {
		t.opening[key] |= cue
	} else {
		t.spaced[key] |= cue
	}
}

// unspacedAt returns the cues that text starts with, and the length of the longest filler among them.
func (t *cueTable) unspacedAt(text string) (found Cue, fillerSize int) {
	for _, candidate := range t.unspaced[firstRune(text)] {
		if strings.HasPrefix(text, candidate.text) {
			found |= candidate.cue
			if candidate.cue == filler {
				fillerSize = max(fillerSize, len(candidate.text))
			}
		}
	}
	return found, fillerSize
}

// IsFiller is true of a greeting, thanks or "continue": a prompt that asks for nothing new.
func IsFiller(text string) bool {
	const longest = 60
	if len(text) > longest {
		return false
	}
	for w := nextWord(text, 0); w.start < len(text); w = nextWord(text, w.end) {
		if w.unspaced {
			_, size := cues().unspacedAt(text[w.start:])
			if size == 0 {
				return false
			}
			w.end = w.start + size
		} else if cues().spaced[w.hash]&filler == 0 {
			return false
		}
	}
	return true
}
