package rank

import (
	"strings"
	"sync"
)

// stopWords carry grammar, not a subject. They count only in a query that has
// nothing else.
const stopWords = `a about above after again against all also am an and any are aren as at be because been
before being below between both but by can could couldn d did didn do does doesn doing don done during each
either else ever few for from further had hadn has hasn have haven having he her here hers herself him himself
his how i if in into is isn it its itself just ll m many may me might more most much must my myself no nor not
of off on once only or other our ours ourselves out over own please re s same shall she should shouldn so some
such t than that the their theirs them themselves then there these they this those through to too under until
up us ve very was wasn we were weren what when where whether which while who whom whose why will with would
wouldn you your yours yourself`

// framingWords put a question without naming its subject. They add to a score,
// but are neither needed nor enough for a hit.
const framingWords = `ago agree ask conclude conclusion decide decided decision describe discuss discussed
discussion earlier exactly explain explained find found get got happen happened kind know likely mention
mentioned recently remember said say says sort talk talked tell thing things think told type use used want`

// irregularForms lists each base with the forms that no stemmer can reach. Forms
// that are more often another word in code (bit, left, bound) are left out.
const irregularForms = `arise arose arisen,awake awoke awoken,become became,begin began begun,bend bent
bite bitten,bleed bled,blow blew blown,break broke broken,bring brought,build built,burn burnt,buy bought
catch caught,choose chose chosen,come came,creep crept,deal dealt,die dying,dig dug,draw drew drawn
dream dreamt,drink drank drunk,drive drove driven,eat ate eaten,fall fell fallen,feed fed,feel felt
fight fought,find found,flee fled,fly flew flown,forbid forbade forbidden,forget forgot forgotten
forgive forgave forgiven,freeze froze frozen,get got gotten,give gave given,go went gone goes,grow grew grown
hang hung,hear heard,hide hid hidden,hold held,keep kept,know knew known,lay laid,lead led,learn learnt
lend lent,lie lying,lose lost,make made,mean meant,meet met,mislead misled,mistake mistook mistaken
overcome overcame,override overrode overridden,overwrite overwrote overwritten,pay paid,rebuild rebuilt
rerun reran,rewind rewound,rewrite rewrote rewritten,ride rode ridden,ring rang rung,rise risen,run ran
say said,see saw seen,seek sought,sell sold,send sent,shake shook shaken,shoot shot,show shown
shrink shrank shrunk,sing sang sung,sink sank sunk,sit sat,sky skies,sleep slept,slide slid,speak spoke spoken
spend spent,spin spun,stand stood,steal stole stolen,stick stuck,strike struck,sweep swept,swim swam swum
take took taken,teach taught,tear tore torn,tell told,think thought,throw threw thrown,tie tying
understand understood,undo undid undone,wake woke woken,wear wore worn,win won,withdraw withdrew withdrawn
write wrote written,child children,foot feet,index indices,man men,matrix matrices,mouse mice,person people
tooth teeth,vertex vertices,woman women`

// irregularBases holds the base of each irregular form.
var irregularBases = sync.OnceValue(func() map[string]string {
	bases := make(map[string]string, 200)
	for group := range strings.FieldsFuncSeq(irregularForms, func(r rune) bool { return r == ',' || r == '\n' }) {
		base, forms, _ := strings.Cut(group, " ")
		for form := range strings.FieldsSeq(forms) {
			bases[form] = base
		}
	}
	return bases
})

// isAmong looks a word up in a list. A query has too few words to repay a map.
func isAmong(list, word string) bool { return word != "" && indexPhrase(list, word, 0) >= 0 }

// beginnings returns strings of which every spelling of a term starts with one.
// The stemmer rewrites a few endings: happy to happi, hoping to hope, ability to abl.
func beginnings(term string) []string {
	shared := term
	if len(term) > 2 && strings.ContainsAny(term[len(term)-1:], "iey") {
		shared = term[:len(term)-1]
	}
	if len(shared) > 2 && strings.HasSuffix(shared, "bl") {
		shared = shared[:len(shared)-1]
	}
	found := []string{shared}
	for form, base := range irregularBases() {
		if strings.HasPrefix(base, shared) && !strings.HasPrefix(form, shared) && stem(form) == term {
			found = append(found, form)
		}
	}
	return found
}
