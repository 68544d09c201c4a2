package digest

import (
	"fmt"
	"strings"
	"testing"

	"session-absorb/absorb/session"
)

// Each language has a greeting, a goal, four rules, an acknowledgement, a small
// request, its reply, and "continue". The last rule has no word that marks it as one.
var languages = map[string]string{
	"German": `Hallo|Baue einen Export der Rechnungen als CSV.|Ändere niemals das Schema.|` +
		`Keine neuen Abhängigkeiten.|` +
		`Nur Tabs zum Einrücken.|Kommentare auf Englisch.|Verstanden.|Benenne die Spalte %d der Tabelle um.|` +
		`Die Spalte %d heißt jetzt anders, und ihre Aufrufer sind angepasst.|weiter`,
	"Spanish": `¡Hola!|Crea una exportación de facturas a CSV.|Nunca cambies el esquema.|No añadas dependencias.|` +
		`Usa tabuladores.|Comentarios en inglés.|Entendido.|Renombra la columna %d de la tabla.|` +
		`La columna %d tiene otro nombre y sus usos están actualizados.|continúa`,
	"French": `Bonjour|Crée un export des factures en CSV.|Ne modifie jamais le schéma.|Pas de nouvelle dépendance.|` +
		`Utilise des tabulations.|Commentaires en anglais.|Compris.|Renomme la colonne %d de la table.|` +
		`La colonne %d porte un autre nom et ses appels sont à jour.|vas-y, continue`,
	"Portuguese": `Olá, bom dia|Crie uma exportação de faturas em CSV.|Não altere o esquema.|Sem novas dependências.|` +
		`Sempre rode os testes.|Comentários em inglês.|Entendido.|Renomeie a coluna %d da tabela.|` +
		`A coluna %d tem outro nome e seus usos foram atualizados.|pode continuar`,
	"Russian": `Привет|Сделай экспорт счетов в CSV.|Никогда не меняй схему.|Не добавляй зависимости.|` +
		`Используй табуляцию.|Комментарии пиши по-английски.|Понял.|Переименуй столбец %d в таблице.|` +
		`Столбец %d переименован, и все вызовы обновлены.|продолжай`,
	"Chinese": `你好|把发票导出为CSV文件。|不要修改数据库结构。|禁止添加新的依赖。|必须先运行测试。|注释写英文。|明白了。|` +
		`重命名表里的第%d列。|第%d列已经改名，所有调用的地方也都更新了。|继续`,
	"Japanese": `こんにちは|請求書をCSVに書き出す機能を作って。|スキーマは変更しないでください。|依存の追加は禁止です。|` +
		`必ずテストを実行して。|コメントは英語で。|了解しました。|表の%d列目の名前を変えて。|` +
		`%d列目の名前を変更し、呼び出し元も更新しました。|続けて`,
	"Korean": `안녕하세요|청구서를 CSV로 내보내는 기능을 만들어 줘.|스키마를 바꾸지 마세요.|새 의존성 추가는 금지입니다.|` +
		`항상 테스트를 실행해.|주석은 영어로.|알겠습니다.|표의 %d번째 열 이름을 바꿔 줘.|` +
		`%d번째 열의 이름을 바꾸고 호출하는 곳도 고쳤습니다.|계속해 줘`,
}

func TestOtherLanguagesKeepTheGoalTheRequestAndTheRules(t *testing.T) {
	for name, phrases := range languages {
		t.Run(name, func(t *testing.T) {
			p := strings.Split(phrases, "|")
			greeting, goal, rules, understood, request, done, goOn := p[0], p[1], p[2:6], p[6], p[7], p[8], p[9]
			changed := edit(session.Modified, "/p/export.go", session.Succeeded)
			parts := []any{user(greeting), agent(greeting), user(goal), changed, agent(understood)}
			for _, rule := range rules {
				parts = append(parts, user(rule), agent(understood))
			}
			for i := range 80 {
				parts = append(parts, user(fmt.Sprintf(request, i)), changed, agent(fmt.Sprintf(done, i)))
			}
			s := story(append(parts, user(goOn), agent(understood))...)

			for _, budget := range []int{DefaultBudget, 1500} {
				d := Build(s, Options{Budget: budget})
				if d.Goal != goal || d.Latest.Text != fmt.Sprintf(request, 79) {
					t.Errorf("the goal is %q, and the latest request %q", d.Goal, d.Latest.Text)
				}
				listed := fmt.Sprintf("wins)\nt6 %q\nt8 %q\nt10 %q\nt12 %q\n\n", rules[0], rules[1], rules[2], rules[3])
				expect(t, d.Markdown(Label{}), goal, listed, "!"+`"`+goOn)
			}
			expect(t, Remind(s, "", Options{}).Instructions, rules...)
		})
	}
}
