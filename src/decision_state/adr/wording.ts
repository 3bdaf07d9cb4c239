// The words that records use for their parts and statuses. Each list runs through English, German, French, Spanish,
// Portuguese, Italian, Dutch, the Scandinavian languages, Polish, Russian, Ukrainian, Chinese, Japanese and Korean.
import type { Status } from "../model/entry.ts";
import { foldText } from "../text_index/words.ts";

/** What a heading or a label may introduce. A name that ends in `*` also matches longer ones that start with it. */
const PARTS = {
  title: "title, titel, titre, título, titolo, tittel, tytuł, название, заголовок, назва, 标题, 標題, タイトル, 제목",
  status: "status, current status, decision status, adr status, zustand, statut, état, estado, estatus, situação, " +
    "stato, stan, статус, состояние, стан, 状态, 狀態, ステータス, 状態, 상태",
  date: "date, decision date, decided on, datum, fecha, data, dato, дата, 日期, 日付, 決定日, 날짜, 일자",
  created: "created, created on, creation date, last updated, last modified, updated, erstellt, date de création, " +
    "作成日, 작성일",
  changelog: "changelog, change log, change history, revision history, status history, version history, revisions, " +
    "history, änderungshistorie, änderungsverlauf, historie, historique*, historial*, histórico*, cronologia, " +
    "история изменений, 变更记录, 修订历史, 変更履歴, 更新履歴, 변경 이력",
  tags: "tags",
  supersededBy: "superseded by, superceded by, replaced by, obsoleted by, ersetzt durch, abgelöst durch, " +
    "remplacé par, remplacée par, reemplazado por, reemplazada por, sustituido por, sustituida por, " +
    "substituído por, substituída por, substituído pelo, substituída pela, sostituito da, sostituita da, " +
    "vervangen door, ersatt av, erstattet av, erstattet af, zastąpiony przez, zastąpiona przez, заменено, заменён",
  supersedes: "supersedes, supercedes, replaces, ersetzt, remplace, reemplaza a, reemplaza, sustituye a, sustituye, " +
    "substitui, sostituisce, vervangt, ersätter, erstatter, zastępuje, заменяет",
  /** Holds labelled values, which otherwise stand under the title. */
  facts: "meta*, metadata, metadaten, métadonnées, overview, header, details, info, information, document info*, " +
    "decision info*",
  /** Says nothing of what was decided. */
  boilerplate: "table of contents, contents, toc, author, authors, deciders, decision makers, references, links, " +
    "autoren, entscheider, auteurs, décideurs, autores, decisores",
  context: "context*, problem*, background*, issue*, motivation*, kontext*, hintergrund, ausgangslage, contexte*, " +
    "contexto*, contesto*, kontekst*, bakgrund, bakgrunn, контекст*, 背景*, 上下文*, コンテキスト*, 文脈, 맥락, 배경*, 컨텍스트",
  decision: "decision, decisions, the decision, decision outcome, decision outcomes, outcome, resolution, " +
    "entscheidung, entscheidungen, entscheidungsergebnis, ergebnis der entscheidung, beschluss, " +
    "résultat de la décision, décision prise, decisión, decisiones, resultado de la decisión, decisão, decisões, " +
    "resultado da decisão, decisione, besluit, beslissing, beslut, beslutning, decyzja, решение, принятое решение, " +
    "рішення, 决策, 决定, 决策结果, 決策, 決定, 決定事項, 決定内容, 意思決定, 결정, 결정 사항",
  rationale: "rationale, justification, reasoning, decision drivers, decision driver, begründung, " +
    "entscheidungstreiber, facteurs de décision, raisons, justificación, justificativa, motivazione, uzasadnienie, " +
    "обоснование, 理由, 根拠, 근거",
  proposal: "decision*, proposal*, proposed*, solution*, chosen*, conclusion*, what, lösung, vorschlag, proposition, " +
    "propuesta, solución, proposta, solução, soluzione, предложение, 方案, 结论, 結論, 提案",
  summary: "summary*, abstract, zusammenfassung, résumé, resumen, resumo, 摘要, 概要, 요약",
  alternatives: "considered options, considered alternatives, options, options considered, alternatives, " +
    "alternatives considered, rejected alternatives, alternativen, optionen, betrachtete optionen, " +
    "betrachtete alternativen, options envisagées, options considérées, alternatives envisagées, " +
    "alternatives considérées, alternativas*, opciones consideradas, opções consideradas, alternative, " +
    "alternative considerate, alternatieven, alternativ, alternatywy, альтернативы, рассмотренные варианты, 备选方案, " +
    "替代方案, 代替案, 選択肢, 検討した選択肢, 대안",
  consequences: "consequences, positive consequences, negative consequences, konsequenzen, auswirkungen, folgen, " +
    "conséquences positives, conséquences négatives, consecuencias, consequências, conseguenze, gevolgen, " +
    "consequenties, konsekvenser, konsekwencje, последствия, наслідки, 后果, 後果, 影响, 影響, 结果, 結果, 결과",
};

export type Part = keyof typeof PARTS;

/** Here `*` stands for a word's ending, such as that of its gender. A word with `!` counts only by itself. */
const STATUS_WORDS: Record<Exclude<Status, "unknown">, string> = {
  accepted:
    "accepted, implemented, approved, adopted, decided!, agreed!, active!, done!, final!, akzeptiert, angenommen, " +
    "beschlossen, entschieden, genehmigt, umgesetzt, accepté, acceptée, adopté, adoptée, approuvé*, validé, validée, " +
    "aceptad*, aprobad*, implementad*, aceit*, aprovad*, accettat*, approvat*, geaccepteerd, aanvaard, goedgekeurd, " +
    "accepterad, godkänd, godkjent, godkendt, akseptert, zaakceptowan*, przyjęt*, принят*, утвержд*, одобрен*, " +
    "прийнят*, 接受, 确认, 实施, 采纳, 採納, 批准, 通过, 承認, 採用, 採択, 受理, 決定, 승인, 채택, 수락",
  proposed: "proposed, proposal!, pending, draft, review!, in review, under review, in discussion, under discussion, " +
    "vorgeschlagen, vorschlag, entwurf, proposé, proposée, brouillon, propuest*, borrador, pendiente, propost*, " +
    "rascunho, pendente, bozza, voorgesteld, föreslagen, foreslått, foreslået, proponowan*, zaproponowan*, " +
    "предложен*, черновик, запропонован*, 提议, 提議, 提案, 草案, 草稿, 待定, 承認待ち, 検討中, 제안, 초안, 승인 대기",
  rejected: "rejected, declined, reverted, withdrawn, abandoned, cancelled, canceled, refused, denied, " +
    "rolled back, abgelehnt, verworfen, zurückgezogen, rejeté*, refusé, refusée, abandonné*, annulé*, rechazad*, " +
    "descartad*, rejeitad*, recusad*, rifiutat*, respint*, afgewezen, verworpen, avvisad, avvist, afvist, " +
    "odrzucon*, отклон*, отменен*, відхилен*, 拒绝, 拒絕, 否决, 驳回, 却下, 否認, 棄却, 不採用, 採用しない, 採用見送り, 撤回, 거부, 거절, 기각, 반려",
  deprecated: "deprecated, obsolete, obsoleted, retired, outdated, veraltet, überholt, déprécié*, caduc, caduque, " +
    "obsolet, obsoleto, obsoleta, deprecad*, depreciad*, descontinuad*, deprecato, deprecata, verouderd, föråldrad, " +
    "utdatert, forældet, przestarzał*, wycofan*, устарел*, устаревш*, застаріл*, 弃用, 棄用, 废弃, 廢棄, 废止, 过时, " +
    "非推奨, 廃止, 폐기, 사용 중단",
  superseded: "superseded, superceded, replaced, ersetzt, abgelöst, remplacé, remplacée, reemplazad*, sustituid*, " +
    "substituíd*, superad*, sostituit*, superat*, vervangen, ersatt, erstattet, zastąpion*, заменен*, замінен*, " +
    "取代, 替代, 替换, 置換, 置き換え, 대체",
};

export const TEMPLATE_WORD =
  /^(template|vorlage|modele|gabarit|plantilla|modelo|modello|sjabloon|szablon|шаблон|模板|テンプレート|템플릿)$/;

/** Without letter case and accents, as names are compared. */
export function comparable(text: string): string {
  return foldText(text).toLowerCase();
}

const NAMES = Object.entries(PARTS)
  .flatMap(([part, names]) => comparable(names).split(", ").map((name) => ({ name, part: part as Part })));
const WHOLE_NAMES = new Map(NAMES.map(({ name, part }) => [name.replace("*", ""), part] as const).reverse());
const OPEN_NAMES = NAMES.filter(({ name }) => name.endsWith("*"));

/** What a heading or a label introduces, whatever its numbering and emphasis. It may be in two languages at once. */
export function partNamed(heading: string): Part | undefined {
  const names = comparable(heading).split(/[/(:]/, 2).map((name) => name.match(/\p{L}+/gu)?.join(" ") ?? "");
  const opens = (name: string): Part | undefined =>
    OPEN_NAMES.find((open) =>
      name.startsWith(open.name.slice(0, -1)) && !/^[a-z]/.test(name.slice(open.name.length - 1))
    )?.part;
  const [first = "", second = ""] = names;
  // After a colon comes a value, as in "Status: Accepted".
  return WHOLE_NAMES.get(first) ?? opens(first) ?? (heading.includes(":") ? undefined : WHOLE_NAMES.get(second));
}

/** The names of a part as alternatives in a pattern. */
export function namesOf(part: Part): string {
  return PARTS[part].replaceAll(", ", "|");
}

/** The longest first, so that "approval pending" in Japanese is not read as "approval". */
const STATUS_PATTERNS = Object.entries(STATUS_WORDS)
  .flatMap(([status, words]) => comparable(words).split(", ").map((word) => ({ status: status as Status, word })))
  .sort((left, right) => right.word.length - left.word.length)
  .map(({ status, word }) => {
    const pattern = word.replace("*", "[a-zа-яіїє]{0,3}").replace("!", "(?! [a-z])");
    return { status, pattern: new RegExp(`^${pattern}(?![a-zа-я])`) };
  });

/** The status whose word `text` starts with, and what follows that word. `text` must be `comparable`. */
export function statusAtStart(text: string): { status: Status; rest: string } | undefined {
  const found = STATUS_PATTERNS.find(({ pattern }) => pattern.test(text));
  return found && { status: found.status, rest: text.replace(found.pattern, "") };
}
