// A sentence beside its sources.

/** Every second piece is a word in which the claim and the source differ. */
const stressed = (pieces) => pieces.map((piece, i) => (i % 2 ? html('mark', {}, piece) : piece));

const quotes = (opinion) =>
  opinion.quotes.map((pieces) => html('blockquote', {dir: 'auto'}, stressed(pieces)));

const badge = (level) => html('span.badge', {'data-level': level}, sign(level), capital(level));

function headline(sentence) {
  return html('h2.finding', {'data-level': sentence.level},
    badge(sentence.level),
    sentence.isNew && html('span.tag', {}, 'New'),
    html('span', {}, capital(sentence.finding)));
}

/** The link's text is cut short, so it starts with the host that the browser will really go to. */
function sourceLink(citation, blind) {
  const href = blind ? citation.url : citation.link;
  const target = citation.web && html('a', {href}).host;
  if (!target) return html('p.url', {}, citation.url ?? 'No URL');
  const link = html('a', {href, target: '_blank', rel: 'noreferrer', title: citation.url});
  const words = href === citation.url ? 'Open the source' : 'Open at this passage';
  return html('p.url', {}, fill(link, {}, [words]), html('span', {}, link.host + link.pathname));
}

/** `alone` says that the headline already gives its finding. */
function judgment(citation, alone) {
  return [
    !alone && html('p.result', {'data-level': citation.level},
      sign(citation.level), html('b', {}, capital(citation.finding))),
    citation.reason && html('p.reason', {}, capital(citation.reason)),
    citation.notes.map((note) => html('p.note', {}, capital(note))),
    quotes(citation),
  ];
}

function excerpt(citation, blind) {
  if (!citation.excerpt) return blind && html('p.note', {}, 'No text was read from this source.');
  return html('details.excerpt', {open: blind ? '' : undefined},
    html('summary', {}, 'Source text',
      !blind && citation.p !== null &&
        html('span', {}, `${Math.round(citation.p * 100)}% chance of support`)),
    html('div', {dir: 'auto', tabindex: 0}, citation.excerpt));
}

function labelButtons(citation, onLabel) {
  return citation.id && html('div.choices', {role: 'group', 'aria-label': 'Your label'},
    CHOICES.map((choice) => {
      const pressed = choiceOf(citation) === choice;
      const onclick = () => onLabel(pressed ? undefined : choice);
      return html('button', {'aria-pressed': pressed, 'data-key': choice.key, onclick},
        html('kbd', {}, choice.key), choice.name);
    }));
}

function sourceCard(sentence, index, {blind, current, onFocus, onLabel}) {
  const citation = sentence.citations[index];
  const alone = sentence.citations.length === 1 && citation.finding === sentence.finding;
  const onpointerdown = () => onFocus(index);
  return html('section.source', {'aria-current': index === current, onpointerdown},
    html('h3', {dir: 'auto'},
      citation.marker?.length < 12 && html('span.marker', {}, citation.marker),
      citation.title ?? citation.url ?? citation.marker ?? 'Source'),
    !blind && judgment(citation, alone),
    sourceLink(citation, blind),
    excerpt(citation, blind),
    labelButtons(citation, (choice) => onLabel(index, choice)));
}

function jointCard(joint) {
  return html('section.joint', {},
    html('h3', {}, 'All its sources together'),
    html('p.reason', {}, capital(joint.reason)),
    quotes(joint));
}

/** `state` has `blind`, the `current` citation's index, and the handlers `onFocus` and `onLabel`. */
function evidenceOf(sentence, state) {
  const {citations, joint} = sentence;
  const pieces = !state.blind && sentence.level !== 'supported' && citations[state.current]?.claim;
  const sources = citations.map((_, index) => sourceCard(sentence, index, state));
  const together =
    joint && !state.blind && !citations.some((c) => c.level === 'supported') && jointCard(joint);
  return [
    !state.blind && headline(sentence),
    sentence.context && (state.blind || !sentence.inDocument) &&
      html('p.context', {dir: 'auto'}, sentence.context),
    html('p.claim', {dir: 'auto'}, pieces ? stressed(pieces) : sentence.claim),
    !state.blind && sentence.advice && html('p.advice', {}, sentence.advice),
    together && sentence.level === 'supported' ? [together, sources] : [sources, together],
  ];
}

/** The same for paper, where nothing can be clicked. */
function printedEvidenceOf(sentence, blind) {
  return html('li', {},
    !blind && headline(sentence),
    html('p.claim', {}, sentence.line > 0 && html('span.line', {}, `Line ${sentence.line}`),
      sentence.claim),
    sentence.citations.map((citation) => [
      html('p.note', {}, citation.url ?? citation.marker,
        !blind && citation.reason && `: ${citation.reason}`),
      !blind && quotes(citation),
    ]));
}
